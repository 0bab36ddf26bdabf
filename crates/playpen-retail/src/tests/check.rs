//! The check of a disc. A stand-in fails most of it, as it should.

use playpen_sim::level::Behaviour;
use playpen_stand_in::sound::movie;
use playpen_stand_in::{Poke, StandIn, at};
use psx_media::Picture;
use psx_media::bs::Version;

use crate::disc::files::File;
use crate::{Report, Verdict};

fn verdict(report: &Report, subject: &str) -> Verdict {
    report
        .findings
        .iter()
        .find(|it| it.subject == subject)
        .unwrap()
        .verdict
}

#[test]
fn each_figure_passes_or_fails_by_itself() {
    let mut hub = StandIn::new(1, 1);
    hub.add(200, Behaviour::Prop, 1);
    let mut press = hub.press();
    // Training has none of the objects that its rules name.
    for (number, file) in StandIn::new(16, 1).press().files {
        press.files.entry(number).or_insert(file);
    }
    let sines: Vec<_> = (0..=1024).map(psx_math::sin).collect();
    press.text.shorts(at(0x800b_cd50), &sines);
    let roots: Vec<_> = (64..256).map(|it| ((1_i32 << 30) / it).isqrt()).collect();
    press.text.shorts(at(0x800b_d584), &roots);
    press.text.shorts(at(0x800b_7d60) + 2, &[1]);
    press
        .text
        .words(at(0x800b_b4e8) + 4, &[0x8002_0000_u32 as i32]);
    press.text.put(at(0x8002_0000), b"The game's own words");
    press.files.get_mut(&239).unwrap().put(56 * 200 + 4, &[6]);
    let report = super::open(&press).check();
    let passes = [
        "CRC-32 of the sine table",
        "CRC-32 of the reciprocal root table",
        "SLUS_006.50's size",
        "entries that match no file of the directory",
        "DB01's rooms",
        "LEVEL01.BIN's spare bytes and spare textures",
        "DB01MOD.BIN's spare bytes",
        "character 1's standing height in DB01",
        "hub builds",
    ];
    for subject in passes {
        assert_eq!(verdict(&report, subject), Verdict::Passed, "{subject}");
    }
    let text = report.to_string();
    let lines = [
        "FAIL  CRC-32 of the arc tangent table: expected \"522a946b\"; found \"",
        "FAIL  DB05's rooms: expected 76; found LEVEL05.BIN is not in the disc's file table",
        "FAIL  level-16's rules fit: expected true; found the disc has no object of type 121",
        "warn  SHA-1 of the raw image",
        "warn  hub, inert objects by type: expected {}; found {200: 1}",
    ];
    for line in lines {
        assert!(text.contains(line), "no `{line}` in\n{text}");
    }
    assert!(!text.contains("own words"));
}

#[test]
fn songs_movies_and_a_levels_sounds_are_read_through() {
    let mut press = StandIn::new(3, 1).press();
    press.bank(109, &[]);
    press.sound_set(Some(3), &[&[0, 0xff, 0x2f, 0]], 0);
    press.place(3, &[6, 0, 4 << 24]);
    let frames = vec![Picture::from_fn(320, 240, |_, _| [9; 3]); 2];
    press.streams.insert(92, movie(&frames, Version::V3, &[]));
    let lba = super::open(&press).image.extent(File(92)).unwrap().lba;
    press.text.words(at(0x800b_ae4c), &[2, lba.0 as i32]);
    let text = super::open(&press).check().to_string();
    let lines = [
        "pass  each song of file 211 (SEP) ends at its length",
        "FAIL  each song of file 212 (SEP) ends at its length",
        "pass  movie 0 decodes, and its size",
        "pass  movie 0's version: 3",
        "warn  movie 0 has all of its 101 frames, and sound: expected (101, true); found (2, false)",
        "FAIL  level-3's sounds load: expected true; found file 152 (VH) is not in",
        "warn  level-3, sounds that are asked for and absent: expected {}; found {\"song 3\"}",
    ];
    for line in lines {
        assert!(text.contains(line), "no `{line}` in\n{text}");
    }
}
