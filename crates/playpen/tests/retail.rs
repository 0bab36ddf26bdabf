//! `--disc`, `disc check` and `disc export`, end to end, on a stand-in for the retail disc.

#[allow(dead_code, reason = "the reader's own tests use the rest")]
#[path = "../../playpen-retail/src/tests/stand_in.rs"]
mod stand_in;
#[path = "../../playpen-retail/src/tests/writer/mod.rs"]
mod writer;

use std::process::Command;

use tempfile::TempDir;

use self::stand_in::StandIn;

/// A folder with `game.cue`, whose only level is number 7: won by reaching room 6.
fn folder() -> TempDir {
    let (folder, press) = (TempDir::new().unwrap(), StandIn::new(7, 9).press());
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
        listed.starts_with("level-7") && !listed.contains("(rules"),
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
