//! `--disc`, `disc check` and `disc export`, end to end, on a stand-in for the retail disc.

#[allow(dead_code, reason = "the reader's own tests use the rest")]
#[path = "../../playpen-retail/src/tests/stand_in.rs"]
mod stand_in;
#[path = "../../playpen-retail/src/tests/writer/mod.rs"]
mod writer;

use std::process::Command;

use tempfile::TempDir;

use self::stand_in::StandIn;
use self::writer::{Poke, Press, at};

/// A program with routines where the profile looks for the game's.
fn add_program(press: &mut Press) {
    const RETURN: [u32; 2] = [0x03e0_0008, 0];
    const SKIPPED: [u32; 4] = [0x8003_0010, 0x8008_b230, 0x8008_b27c, 0x8008_b0b4];
    let jump = |to: u32| [0x0800_0000 | ((to >> 2) & 0x03ff_ffff), 0];
    let call = |to: u32| [jump(to)[0] | 0x0400_0000, 0];
    let mut code = |address: u32, parts: &[[u32; 2]]| {
        let words: Vec<_> = parts.concat().iter().map(|it| it.cast_signed()).collect();
        press.text.words(at(address), &words);
    };
    // The legal still and the logos never end, so only the profile's hooks get past them.
    for address in SKIPPED {
        code(address, &[jump(address)]);
    }
    let (title, runner, loader, set_dt) = (0x8003_d884, 0x8001_7c0c, 0x8004_54dc, 0x8001_ce48);
    let (after_camera, boundary) = (0x8001_8db4, 0x8001_9038);
    code(
        0x8009_77e8,
        &[&SKIPPED.map(call)[..], &[call(title), jump(runner)]].concat(),
    );
    for address in [title, loader, set_dt] {
        code(address, &[RETURN]);
    }
    // The runner shows the level that it is given as the health, and the character as the state.
    let show = [
        [0x3c08_800e, 0x3c0a_800c],
        [0x8d49_5680, 0xa504_2cec],
        [0xa109_2cd4, 0],
    ];
    code(
        runner,
        &[&[call(loader)][..], &show[..], &[jump(after_camera)]].concat(),
    );
    // A frame counts down from 0x20000.
    let wait = [[0x3c08_0002, 0x1500_ffff], [0x2508_ffff, 0]];
    code(
        after_camera,
        &[&wait[..], &[call(set_dt), jump(boundary)]].concat(),
    );
    code(boundary, &[jump(after_camera)]);
    // The terrain's query finds a floor at 1024 everywhere.
    code(
        0x8002_b240,
        &[[0x2408_0400, 0xacc8_0000], [0xace8_0000, 0], RETURN],
    );
}

/// A folder with `game.cue`, whose only level is number 7: won by reaching room 6.
fn folder() -> TempDir {
    let (folder, mut press) = (TempDir::new().unwrap(), StandIn::new(7, 9).press());
    add_program(&mut press);
    press.disc().save(folder.path().join("game.cue")).unwrap();
    folder
}

/// The exit status, and stdout followed by stderr.
fn playpen(folder: &TempDir, arguments: &str) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_playpen"))
        .args(arguments.split(' '))
        .current_dir(folder.path())
        .output()
        .unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

#[test]
fn a_discs_levels_are_listed_and_the_walker_wins_one() {
    let folder = folder();
    let (_, listed) = playpen(&folder, "levels --disc game.cue");
    assert!(
        listed.starts_with("level-7") && listed.contains("(rules partial)"),
        "{listed}"
    );
    let (status, said) = playpen(&folder, "walk level-7 --disc game.cue");
    assert_eq!(status, 0, "{said}");
}

#[test]
fn a_stand_in_fails_the_check_and_is_exported() {
    let folder = folder();
    let (status, report) = playpen(&folder, "disc check game.cue");
    assert!(
        status == 1 && report.contains("pass  level-7's rules fit"),
        "{report}"
    );
    assert_eq!(playpen(&folder, "disc export game.cue -o out").0, 0);
    assert!(folder.path().join("out/level-7/character-9.glb").is_file());
}

#[test]
fn the_profile_boots_into_a_level_and_puts_the_player() {
    let folder = folder();
    let scenario = "level = 'level-7'\npad = '2 up'\n[compare]\n\
        steps = 'put(5000, -245, 4000, 1024, 2)'\nfields = 'health, state, x, heading, floor'";
    std::fs::write(folder.path().join("put.toml"), scenario).unwrap();
    let (status, said) = playpen(
        &folder,
        "compare put.toml --disc game.cue --no-cache --record put.csv",
    );
    assert_eq!(status, 0, "{said}");
    let trace = std::fs::read_to_string(folder.path().join("put.csv")).unwrap();
    assert!(trace.contains(",7,9,5000,1024,1024"), "{trace}");
}
