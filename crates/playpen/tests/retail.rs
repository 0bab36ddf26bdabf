//! `--disc`, `disc check` and `disc export`, end to end, on a stand-in for the retail disc.

use std::process::Command;

use playpen_sim::level::{Behaviour, Flight, Hinge};
use playpen_stand_in::StandIn;
use tempfile::TempDir;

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

/// Stand-ins with what each of these levels is won by.
fn winnable(number: u8) -> StandIn {
    let player = [(5, 3), (6, 2), (12, 44)]
        .iter()
        .find(|it| it.0 == number)
        .map_or(1, |it| it.1);
    let mut level = StandIn::new(number, player);
    level.character(1);
    match number {
        3 => {
            level.thing(564, Flight::Splats, 0);
            level.someone(590, 16, 19);
            level.add(873, Behaviour::Prop, 21);
        }
        5 => _ = level.thing(828, Flight::Held, 0),
        6 => _ = level.add(355, Behaviour::Prop, 12),
        12 => {
            level.thing(933, Flight::Held, 0);
            level.character(45);
            level.someone(9, 6, 43);
            let hinge = Hinge {
                rate: 1024,
                open: 1024,
                two_way: true,
            };
            level.add(226, Behaviour::HingedDoor(hinge), 1);
            level.spots(20..33, None);
            level.spots(2..8, None);
        }
        _ => (0..6).for_each(|set| {
            level.add(1102, Behaviour::Prop, 1 + set);
            level.scattered(845 + set as usize, 7..9, false);
        }),
    }
    level
}

#[test]
fn the_walker_wins_levels_by_their_rule_files_and_a_partial_one_says_what_it_lacks() {
    for number in [3, 5, 6, 12, 15] {
        let folder = TempDir::new().unwrap();
        let disc = winnable(number).press().disc();
        disc.save(folder.path().join("game.cue")).unwrap();
        let (status, said) = playpen(&folder, "walk --disc game.cue");
        assert_eq!(status, 0, "{said}");
        let (_, listed) = playpen(&folder, "levels --disc game.cue");
        assert_eq!(
            listed.contains("(rules partial)  lacks "),
            number < 12,
            "{listed}"
        );
    }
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
fn a_card_with_no_save_is_refused_before_a_window_opens() {
    let folder = folder();
    let card = psx_disc::MemoryCard::formatted();
    card.save(folder.path().join("empty.mcd")).unwrap();
    let (status, said) = playpen(&folder, "play --disc game.cue --card empty.mcd");
    assert!(
        status == 2 && said.contains("empty.mcd has no save"),
        "{said}"
    );
}

#[test]
fn a_damaged_sector_fails_the_check_and_the_export() {
    let folder = folder();
    assert!(
        playpen(&folder, "disc check game.cue")
            .1
            .contains("pass  damaged sectors")
    );
    let path = folder.path().join("game.bin");
    let mut bytes = std::fs::read(&path).unwrap();
    // The first file is the font, whose every value can be read.
    bytes[400 * 2352 + 30] ^= 1;
    std::fs::write(path, bytes).unwrap();
    assert!(
        playpen(&folder, "disc check game.cue")
            .1
            .contains("FAIL  damaged sectors")
    );
    let (status, said) = playpen(&folder, "disc export game.cue -o out");
    assert!(
        status == 1 && said.contains("PHOUSE.FNT at offset 0x0: this sector is damaged"),
        "{said}"
    );
}

#[test]
fn a_forced_export_replaces_no_file_of_another_kind() {
    let folder = folder();
    let mine = folder.path().join("out/level-7/level.glb");
    std::fs::create_dir_all(mine.parent().unwrap()).unwrap();
    std::fs::write(&mine, "mine").unwrap();
    assert_eq!(playpen(&folder, "disc export game.cue -o out --force").0, 2);
    assert_eq!(std::fs::read(mine).unwrap(), b"mine");
}

#[test]
fn rules_that_do_not_fit_fail_a_check_of_the_levels_and_an_arena_takes_no_disc() {
    let folder = TempDir::new().unwrap();
    let disc = StandIn::new(16, 1).press().disc();
    disc.save(folder.path().join("game.cue")).unwrap();
    assert_eq!(playpen(&folder, "levels --disc game.cue").0, 0);
    assert_eq!(playpen(&folder, "levels --disc game.cue --check").0, 2);
    std::fs::write(folder.path().join("a.toml"), "arena = {}").unwrap();
    assert_eq!(playpen(&folder, "trace a.toml").0, 0);
    assert_eq!(playpen(&folder, "trace a.toml --disc game.cue").0, 2);
}
