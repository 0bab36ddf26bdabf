//! Sources as people keep them, and packs in folders.

use std::fs;

use playpen_content::{Detail, Library, Pack, STARTER};
use playpen_sim::Level;
use playpen_sim::level::{Campaign, LevelNumber};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::compile::{ROOM, compile};

const SOURCE: &str = "title = 'Café’s'
start = '@'
map = '''
# # # # #
# .@.c2 #
/ . > 1 #
'''
objects = [{ kind = 'hinged-door', at = 'c', two_way = true, name = 'gate' }]
rules = [{ on = 'use gate', do = ['stop-clock', 'win'] }]
";

fn saved(path: &str, bytes: &[u8]) -> Level {
    let folder = tempfile::Builder::new()
        .prefix("my pâck ")
        .tempdir()
        .unwrap();
    let path = folder.path().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    fs::write(path.with_file_name("._den.toml"), [0, 5, 22, 7]).unwrap();
    Pack::open(folder.path())
        .unwrap()
        .load("DEN", Detail::Rules)
        .unwrap()
}

#[test]
fn a_source_reads_the_same_however_it_was_saved() {
    let clean = saved("levels/den.toml", SOURCE.as_bytes());
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{SOURCE}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let variants: [Vec<u8>; 8] = [
        format!("\u{feff}{}", SOURCE.replace('\n', "\r\n")).into(),
        SOURCE.replace('\n', "\r").into(),
        SOURCE.replace('\n', "  \n\n\t").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [b"# caf\xe9\n", SOURCE.as_bytes()].concat(),
        SOURCE
            .replace("two_way", "Two-Way")
            .replace("hinged-door", "Hinged Door")
            .into(),
        SOURCE
            .replace("use gate", " USE  Gate")
            .replace("stop-clock", "stop clock")
            .into(),
    ];
    for variant in variants {
        assert!(
            saved("Levels/Den.TOML", &variant) == clean,
            "{}",
            String::from_utf8_lossy(&variant)
        );
    }
}

#[test]
fn levels_without_a_number_take_the_free_ones_and_the_hub_is_first() {
    let pack = Pack::from_files([
        ("levels/attic.toml", ROOM),
        ("levels/yard.toml", "number = 2"),
        ("levels/hub.toml", ROOM),
        (
            "pack.toml",
            "pieces = 3\nfinale = 'yard'\nbonus_levels = { 2 = 'attic' }",
        ),
    ])
    .unwrap();
    let listed: Vec<_> = pack
        .levels()
        .iter()
        .map(|it| (it.name.as_str(), it.number.0))
        .collect();
    assert_eq!(listed, [("hub", 1), ("yard", 2), ("attic", 3)]);
    let campaign = Campaign {
        pieces: 3,
        keepsakes_per_piece: 0,
        finale: Some(LevelNumber(2)),
        bonus_levels: vec![(2, LevelNumber(3))],
    };
    assert_eq!(
        pack.load("3", Detail::Rules).unwrap().settings.campaign,
        campaign
    );
}

#[test]
fn an_unlisted_level_is_still_found_by_name() {
    let lab = format!("listed = false\n{ROOM}");
    let pack = Pack::from_files([("levels/hub.toml", ROOM), ("levels/lab.toml", &lab)]).unwrap();
    assert_eq!((pack.levels().len(), pack.all_levels().len()), (1, 2));
    assert_eq!(
        pack.load("lab", Detail::Rules).unwrap().number,
        LevelNumber(2)
    );
}

#[test]
fn a_pack_knows_when_its_folder_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("levels")).unwrap();
    fs::write(folder.path().join("levels/den.toml"), ROOM).unwrap();
    let pack = Pack::open(folder.path()).unwrap();
    fs::write(folder.path().join("notes.txt"), "no source").unwrap();
    assert!(!pack.has_changed());
    fs::write(folder.path().join("levels/den.toml"), SOURCE).unwrap();
    assert!(pack.has_changed());
}

#[test]
fn a_folder_with_no_sources_is_no_pack() {
    let folder = tempfile::tempdir().unwrap();
    let error = Pack::open(folder.path()).map(drop).unwrap_err();
    assert!(error.remedy().contains("playpen new"), "{error}");
}

#[test]
fn the_starter_pack_builds_and_has_a_goal() {
    let pack = Pack::from_files(STARTER.iter().copied()).unwrap();
    assert!(pack.load("first", Detail::Full).unwrap().rules.has_goal());
}

#[test]
fn a_source_under_a_name_that_would_not_be_read_is_an_error() {
    for (path, meant) in [
        ("levels/den.toml.txt", Some("`levels/den.toml`")),
        ("Level/den.toml", Some("`levels/den.toml`")),
        ("kit/props.toml", Some("`kits/props.toml`")),
        ("levels/notes.txt", None),
        ("runs/den.toml", None),
    ] {
        let folder = tempfile::tempdir().unwrap();
        for path in ["levels/hub.toml", path].map(|it| folder.path().join(it)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, ROOM).unwrap();
        }
        let remedy = Pack::open(folder.path())
            .err()
            .map(|it| it.remedy().to_owned());
        let wanted = meant.map(|it| format!("rename it to {it}, or take it out of the pack"));
        assert_eq!(remedy, wanted, "{path}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_source_with_slips_in_it_is_a_sound_level_or_an_error_with_a_place(
        slips in prop::collection::vec((0..SOURCE.chars().count(), "[ #./\\\\O<>^v+:0-9@cé\n-]"), 1..3),
    ) {
        let mut text: Vec<String> = SOURCE.chars().map(String::from).collect();
        for (place, slip) in slips {
            text[place] = slip;
        }
        match compile(&text.concat(), Detail::Rules) {
            Ok(level) => prop_assert_eq!(level.check(), Ok(())),
            Err(error) => prop_assert!(error.place().is_some(), "{}", error),
        }
    }
}
