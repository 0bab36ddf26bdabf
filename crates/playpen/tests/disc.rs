//! `playpen disc info`, `ls` and `extract`, end to end.

use std::fs;
use std::process::Command;

use psx_disc::{DiscBuilder, Exe, MemoryCard};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder with `game.cue`, `game.bin` and `card.mcr`.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let exe = Exe::new(0x8001_0000, 0x8001_0004, vec![0; 8]);
    let builder = DiscBuilder::new("DEMO")
        .boot("MAIN.EXE", &exe)
        .file("DATA/A.TXT", b"hello".to_vec());
    builder
        .build()
        .unwrap()
        .save(folder.path().join("game.cue"))
        .unwrap();
    let mut card = MemoryCard::formatted();
    card.write_file("BASLUS-00000Test", b"SC\x11\x01My save")
        .unwrap();
    card.save(folder.path().join("card.mcr")).unwrap();
    folder
}

/// The exit status, stdout and stderr.
fn disc(folder: &TempDir, arguments: &str) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_playpen"))
        .arg("disc")
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn info_gives_the_volume_and_what_boots() {
    let (status, out, errors) = disc(&folder(), "info game.cue --json");
    let info: Value = serde_json::from_str(&out).unwrap();
    assert_eq!((status, errors.as_str()), (0, ""));
    assert_eq!(
        [
            &info["volume"],
            &info["boot"],
            &info["entry"],
            &info["files"]
        ],
        [
            &json!("DEMO"),
            &json!("/MAIN.EXE"),
            &json!(0x8001_0004_u32),
            &json!(3)
        ]
    );
}

#[test]
fn verifying_a_damaged_image_answers_no() {
    let folder = folder();
    assert_eq!(disc(&folder, "info game.bin --verify").0, 0);
    let mut bytes = fs::read(folder.path().join("game.bin")).unwrap();
    bytes[100 * 2352 + 500] ^= 1;
    fs::write(folder.path().join("game.bin"), bytes).unwrap();
    let (status, out, _) = disc(&folder, "info game.bin --verify");
    assert!(status == 1 && out.contains("the first 100"), "{out}");
}

#[test]
fn a_repair_goes_to_stderr_and_leaves_the_listing_alone() {
    let folder = folder();
    let (_, clean, _) = disc(&folder, "ls game.cue data");
    assert_eq!(
        clean,
        "/DATA              2048      23  directory\n/DATA/A.TXT           5      27  file\n"
    );
    fs::rename(
        folder.path().join("game.bin"),
        folder.path().join("renamed.bin"),
    )
    .unwrap();
    let (status, out, errors) = disc(&folder, "ls game.cue data");
    assert_eq!((status, out), (0, clean));
    assert!(
        errors.starts_with("repaired: ") && errors.contains("renamed.bin"),
        "{errors}"
    );
}

#[test]
fn a_missing_track_is_bad_input() {
    let folder = folder();
    fs::remove_file(folder.path().join("game.bin")).unwrap();
    let (status, out, errors) = disc(&folder, "ls game.cue");
    assert!(
        status == 2 && out.is_empty() && errors.contains("game.bin"),
        "{errors}"
    );
}

#[test]
fn extracting_from_a_short_image_saves_what_is_there_and_answers_no() {
    let folder = folder();
    assert_eq!(disc(&folder, "extract game.cue -o all").0, 0);
    assert_eq!(
        fs::read(folder.path().join("all/DATA/A.TXT")).unwrap(),
        b"hello"
    );
    fs::File::options()
        .write(true)
        .open(folder.path().join("game.bin"))
        .unwrap()
        .set_len(27 * 2352)
        .unwrap();
    let (status, _, errors) = disc(&folder, "extract game.cue -o some");
    assert!(
        status == 1 && errors.contains("left out /DATA/A.TXT"),
        "{errors}"
    );
    assert!(folder.path().join("some/MAIN.EXE").exists());
}

#[test]
fn a_card_lists_its_saves_with_their_titles() {
    assert_eq!(
        disc(&folder(), "ls card.mcr").1,
        "BASLUS-00000Test        8192  My save\n"
    );
}

#[test]
fn what_has_no_error_codes_does_not_pass_verifying() {
    let folder = folder();
    let raw = fs::read(folder.path().join("game.bin")).unwrap();
    let cooked: Vec<u8> = raw
        .chunks(2352)
        .flat_map(|sector| sector[24..2072].to_vec())
        .collect();
    fs::write(folder.path().join("plain.iso"), cooked).unwrap();
    disc(&folder, "extract game.cue MAIN.EXE -o .");
    for name in ["plain.iso", "MAIN.EXE"] {
        assert_eq!(disc(&folder, &format!("info {name}")).0, 0);
        assert_eq!(disc(&folder, &format!("info {name} --verify")).0, 2);
    }
}

#[test]
fn a_damaged_save_fails_verifying_and_is_not_extracted_in_part() {
    let folder = folder();
    assert_eq!(disc(&folder, "info card.mcr --verify").0, 0);
    let mut card = MemoryCard::formatted();
    card.write_file("LONG", &[1; 3 * 8192]).unwrap();
    card.frame_mut(1).unwrap()[8] = 0xff;
    card.save(folder.path().join("card.mcr")).unwrap();
    assert_eq!(disc(&folder, "info card.mcr --verify").0, 1);
    assert_eq!(disc(&folder, "extract card.mcr -o out").0, 1);
    assert!(!folder.path().join("out/LONG").exists());
}

#[test]
fn every_disc_of_a_set_is_extracted_with_its_audio_tracks() {
    let folder = folder();
    let second = DiscBuilder::new("TWO").audio_track(&[[1, 2]; 588]).build();
    second.unwrap().save(folder.path().join("two.cue")).unwrap();
    fs::write(folder.path().join("set.m3u"), "game.cue\ntwo.cue").unwrap();
    assert_eq!(disc(&folder, "extract set.m3u -o out").0, 0);
    for file in ["out/disc1/MAIN.EXE", "out/disc2/Track 02.wav"] {
        assert!(folder.path().join(file).exists(), "{file}");
    }
}

#[test]
fn even_by_force_extracting_never_replaces_the_image() {
    let folder = folder();
    let image = DiscBuilder::new("V")
        .file("V.BIN", vec![1])
        .build()
        .unwrap();
    image.save(folder.path().join("V.cue")).unwrap();
    fs::rename(folder.path().join("V.bin"), folder.path().join("V.BIN")).unwrap();
    let (status, _, errors) = disc(&folder, "extract V.cue -o . --force");
    assert!(
        status == 2 && errors.contains("replace the image"),
        "{errors}"
    );
    assert_eq!(disc(&folder, "info V.cue --verify").0, 0);
}
