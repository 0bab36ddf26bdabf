//! Copying a disc's files out.

use std::fs;

use psx_disc::{Disc, DiscBuilder, ErrorKind, Extractor, Result};

use crate::samples::*;

fn extract(disc: &Disc, folder: &Folder, replace: bool) -> Result<()> {
    let mut extractor = Extractor::new(folder.path("out"), replace)?;
    disc.entries()?
        .iter()
        .try_for_each(|entry| extractor.entry(disc, entry).map(drop))
}

fn names_in(folder: &Folder, name: &str) -> Vec<String> {
    let mut names: Vec<String> = fs::read_dir(folder.path(name))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn files_are_written_as_bytes_and_streams_as_raw_sectors() {
    let (disc, folder) = (one_track(), Folder::new());
    extract(&disc, &folder, false).unwrap();
    let read = |path: &str| fs::read(folder.path("out").join(path)).unwrap();
    let stream = disc.find("DATA/XA/TALK.XA").unwrap().unwrap().lba;
    assert_eq!(
        (read("DATA/A.BIN"), read("DATA/EMPTY")),
        (pattern(5000), Vec::new())
    );
    assert_eq!(
        read("DATA/XA/TALK.XA"),
        raw_range(&disc, stream, stream + 3)
    );
}

#[test]
fn a_different_file_is_replaced_only_on_request() {
    let (disc, folder) = (one_track(), Folder::new());
    extract(&disc, &folder, false).unwrap();
    extract(&disc, &folder, false).unwrap();
    for size in [4999, 5001] {
        let path = folder.put("out/DATA/A.BIN", pattern(size));
        assert_eq!(
            extract(&disc, &folder, false).unwrap_err().kind(),
            ErrorKind::WouldLose
        );
        assert_eq!(fs::read(&path).unwrap(), pattern(size));
        extract(&disc, &folder, true).unwrap();
        assert_eq!(fs::read(&path).unwrap(), pattern(5000));
    }
}

#[test]
fn no_name_on_a_disc_leads_out_of_the_folder() {
    let swaps = [
        ("AAAAAAA", "../../X"),
        ("BBBBB", r"C:\.."),
        ("DD", ".."),
        ("EEEE", "/tmp"),
        ("FFF", "NUL"),
        ("GGGGGG", "hhhhhh"),
    ];
    let builder = DiscBuilder::new("V")
        .file("AAAAAAA", pattern(1))
        .file("BBBBB", pattern(1))
        .file("DD/X", pattern(1))
        .file("EEEE/X", pattern(1));
    let mut bytes = raw(&builder
        .file("FFF.A", pattern(1))
        .file("GGGGGG", pattern(1))
        .file("HHHHHH", pattern(2))
        .build()
        .unwrap());
    let root = &mut bytes[22 * 2352..][..2072];
    for (from, to) in swaps {
        let at = root
            .windows(from.len())
            .position(|window| window == from.as_bytes())
            .unwrap();
        root[at..at + to.len()].copy_from_slice(to.as_bytes());
    }
    let folder = Folder::with(&[("game.bin".into(), bytes)]);
    extract(&folder.disc("game.bin"), &folder, false).unwrap();
    assert_eq!(names_in(&folder, ""), ["game.bin", "out"]);
    assert_eq!(
        names_in(&folder, "out"),
        [
            ".._.._X", "C__", "HHHHHH~6", "_", "_NUL.A", "_tmp", "hhhhhh"
        ]
    );
}

#[cfg(unix)]
#[test]
fn a_link_in_the_folder_is_not_followed() {
    let folder = Folder::new();
    let precious = folder.put("elsewhere/precious", "kept");
    fs::create_dir(folder.path("out")).unwrap();
    std::os::unix::fs::symlink(folder.path("elsewhere"), folder.path("out/DATA")).unwrap();
    std::os::unix::fs::symlink(&precious, folder.path("out/SYSTEM.CNF")).unwrap();
    assert_says(
        &told(extract(&one_track(), &folder, true).unwrap_err()),
        "a link is in a directory's place",
    );
    fs::remove_file(folder.path("out/DATA")).unwrap();
    extract(&one_track(), &folder, true).unwrap();
    assert_eq!(
        (
            names_in(&folder, "elsewhere"),
            fs::read_to_string(precious).unwrap()
        ),
        (vec!["precious".into()], "kept".into())
    );
}

#[test]
fn no_name_of_a_save_or_of_an_inner_folder_leads_out_or_to_a_device() {
    let folder = Folder::new();
    let mut extractor = Extractor::new(folder.path("out"), false).unwrap();
    let mut names = [
        ("", "_"),
        ("..", ".._"),
        ("../a", ".._a"),
        ("/b", "_b"),
        (r"\\?\C:\c", "____C__c"),
        ("d:stream", "d_stream"),
        ("aux .txt", "_aux .txt"),
        ("CONIN$", "_CONIN$"),
        ("com¹", "_com¹"),
        ("LPT³.A", "_LPT³.A"),
    ];
    names.sort_by_key(|(_, safe)| *safe);
    for (name, _) in names {
        extractor.file(name, b"1").unwrap();
    }
    assert_eq!(names_in(&folder, "out"), names.map(|(_, safe)| safe));
    extractor
        .inside("/x/../..")
        .unwrap()
        .file("e", b"1")
        .unwrap();
    assert_eq!(names_in(&folder, "out/x/.._/.._"), ["e"]);
    assert_eq!(names_in(&folder, ""), ["out"]);
}

#[test]
fn an_audio_track_is_written_as_a_wav_file() {
    let (disc, folder) = (three_tracks(), Folder::new());
    let track = disc.tracks()[2];
    Extractor::new(folder.root(), false)
        .unwrap()
        .track(&disc, &track)
        .unwrap();
    let mut wav = hound::WavReader::open(folder.path("Track 03.wav")).unwrap();
    assert_eq!((wav.spec().channels, wav.spec().sample_rate), (2, 44_100));
    let samples = wav
        .samples::<i16>()
        .flat_map(|sample| sample.unwrap().to_le_bytes());
    assert!(samples.eq(raw_range(&disc, track.start, track.end)));
}
