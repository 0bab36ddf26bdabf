//! Truncated and corrupt files.

use std::sync::Arc;

use playpen_content::{Detail, Library, Result};
use playpen_sim::level::{Behaviour, Hinge, Travel};
use playpen_sim::{Game, Progress, Random, Ticks};
use playpen_stand_in::sound::{ORGAN, tone};
use playpen_stand_in::{Poke, Press, StandIn};
use psx_pad::Script;

use super::fixtures::hex;
use super::fixtures::media::{BANK, SAVE, SONGS, movie_sectors};
use super::open;
use crate::disc::bytes::Bytes;
use crate::format::{movie, save, song, sound};
use crate::sound::{Instruments, Repeat, perform};

const FILES: [(u16, &str); 9] = [
    (239, "TEMPLATE.BIN"),
    (245, "DB03MOD.BIN"),
    (277, "DB03ANM.BIN"),
    (309, "DB03FRM.BIN"),
    (341, "DB03ROT.BIN"),
    (373, "DB03HIE.BIN"),
    (405, "DB03LP.BIN"),
    (437, "LEVEL03.BIN"),
    (469, "LEVEL03.COL"),
];

fn press() -> Press {
    let mut level = StandIn::new(3, 1);
    level.add(1, Behaviour::HingedDoor(Hinge::default()), 1);
    level.add(2, Behaviour::Mover(Travel::default()), 1);
    level.someone(3, 2, 1).route = level.goal(2);
    level.scattered(4, 0..3, true);
    level.press()
}

fn refusal(press: &Press) -> String {
    open(press).load("3", Detail::Full).unwrap_err().to_string()
}

#[test]
fn a_truncated_file_is_named_with_the_offset() {
    let whole = press();
    for (number, name) in FILES {
        let mut press = whole.clone();
        let file = press.files.get_mut(&number).unwrap();
        file.truncate(file.len() - 7);
        let error = refusal(&press);
        assert!(
            error.starts_with(&format!("{name} at offset 0x")),
            "{error}"
        );
    }
}

#[test]
fn a_huge_count_is_refused_before_anything_is_allocated() {
    let whole = press();
    let cases = [
        (405, 0, "DB03LP.BIN at offset 0x4"),
        (437, 4, "LEVEL03.BIN at offset 0x8"),
        (469, 0x20, "LEVEL03.COL at"),
    ];
    for (number, at, place) in cases {
        let mut press = whole.clone();
        press.files.get_mut(&number).unwrap().words(at, &[-1]);
        assert!(refusal(&press).starts_with(place), "{}", refusal(&press));
    }
    let mut press = whole;
    press.files.insert(245, vec![0; (2 << 20) + 1]);
    assert!(refusal(&press).starts_with("DB03MOD.BIN is said to have 2097153 bytes"));
}

#[test]
fn a_corrupt_level_is_refused_or_can_be_played() {
    let (whole, mut random, mut played) = (press(), Random(7), 0);
    let pad: Script = "20 up\n1 cross\n20 up+left".parse().unwrap();
    for (number, _) in FILES.repeat(6) {
        let mut press = whole.clone();
        let file = press.files.get_mut(&number).unwrap();
        for _ in 0..4 {
            // Counts and offsets are mostly near the start.
            let at = usize::from(u16::from_le_bytes([random.draw(), random.draw()]))
                >> (random.draw() % 12);
            let at = at % file.len();
            file[at] = random.draw();
        }
        if let Ok(level) = open(&press).load("3", Detail::Full) {
            let mut game = Game::new(&level, Progress::seeded(0));
            pad.frames()
                .for_each(|frame| _ = game.step(&level, frame.pad, Ticks::FRAME));
            played += 1;
        }
    }
    assert!((1..54).contains(&played), "{played} were played");
}

fn songs(data: &[u8]) -> Result<Vec<song::Song>> {
    song::read(Bytes::new("F", data))?.into_iter().collect()
}

#[test]
fn songs_banks_and_saves_that_are_cut_anywhere_give_the_offset() {
    let [all_songs, bank, save] = [SONGS, BANK, SAVE].map(|it| hex(it).data);
    // Cut before a song, or in the zero that starts its number, a file only has fewer.
    let cuts = (0..all_songs.len()).filter(|it| ![6, 7, 8, 9, 23, 24].contains(it));
    let errors = cuts
        .map(|it| songs(&all_songs[..it]).err())
        .chain((0..0xa26).map(|it| sound::bank(Bytes::new("F", &bank[..it])).err()))
        .chain((0..0x1790).map(|it| save::read(Bytes::new("F", &save[..it])).err()));
    for (index, error) in errors.enumerate() {
        let named = error.is_some_and(|it| it.cause().starts_with("F at offset 0x"));
        assert!(named, "cut {index}");
    }
}

#[test]
fn a_fault_in_a_song_is_placed() {
    let cases = [
        (
            0x20,
            "ffffffff",
            "0x24: 4294967295 bytes are needed, and 33 are there",
        ),
        (0x19, "0000", "0x19: a quarter note has no pulses"),
        (0x25, "05", "0x25: the first event is of no kind"),
        (0x25, "f0", "0x25: 0xf0 is no kind of event"),
        (0x2d, "bc", "0x2d: the value 188 is over 127"),
        (0x2f, "81818181", "0x32: a time has over four bytes"),
        (0x39, "2f", "0x3a: the song ends 10 bytes early"),
    ];
    for (at, bytes, cause) in cases {
        let mut file = hex(SONGS).data;
        file.put(at, &hex(bytes).data);
        assert_eq!(
            songs(&file).unwrap_err().cause(),
            format!("F at offset {cause}")
        );
    }
}

#[test]
fn a_fault_in_a_movie_is_placed() {
    let refusal = |sectors: Vec<_>| {
        let read = movie::read("F", sectors.into_iter(), |_, _| ());
        read.unwrap_err().cause().to_owned()
    };
    let cases = [
        (
            2,
            4,
            "02",
            "2, at offset 0x4: this is piece 2 of frame 1, and piece 1 of frame 1 is due",
        ),
        (
            0,
            6,
            "ffff",
            "0, at offset 0x6: a frame cannot have 65535 pieces",
        ),
        (
            0,
            16,
            "ffff",
            "0, at offset 0x10: a frame of this movie cannot be 65535 by 16",
        ),
        (
            0,
            38,
            "09",
            "0, at offset 0x26: the BS picture is of version 9",
        ),
        (
            0,
            16,
            "20",
            "0, at offset 0x32: the picture is cut short or damaged in macroblock 2 of 2",
        ),
    ];
    for (sector, at, bytes, cause) in cases {
        let (mut sectors, bytes) = (movie_sectors(), hex(bytes).data);
        sectors[sector].as_mut().unwrap().0[24 + at..][..bytes.len()].copy_from_slice(&bytes);
        assert_eq!(refusal(sectors), format!("F, sector {cause}"));
    }
    let cut = "F, sector 0, at offset 0x6: the movie ends before this frame does";
    assert_eq!(refusal(movie_sectors()[..2].to_vec()), cut);
}

#[test]
fn a_corrupt_song_on_a_corrupt_bank_is_refused_or_can_be_played() {
    let (mut press, mut random, mut played) = (press(), Random(11), 0);
    press.bank(109, &vec![vec![tone(1, [0, 127], ORGAN)]; 6]);
    let (head, body) = (&press.files[&110], &press.files[&109]);
    for _ in 0..300 {
        let mut corrupt = |file: &[u8], from: usize, length: usize, count: usize| {
            let mut file = file.to_vec();
            for _ in 0..count {
                file[from + usize::from(random.draw()) % length] = random.draw();
            }
            file
        };
        let (head, body) = (corrupt(head, 0x1220, 32, 6), corrupt(body, 0, 256, 20));
        let Ok(mut all) = songs(&corrupt(&hex(SONGS).data, 0x19, 44, 1)) else {
            continue;
        };
        let bank = sound::bank(Bytes::new("F", &head)).unwrap();
        let samples = bank.decode(Bytes::new("F", &body)).unwrap();
        let (song, instruments) = (
            Arc::new(all.remove(1)),
            Arc::new(Instruments { bank, samples }),
        );
        let frames = perform(&song, &instruments, Repeat::ForEver).take(3000);
        assert_eq!(frames.count(), 3000);
        played += 1;
    }
    assert!((1..300).contains(&played), "{played} were played");
}
