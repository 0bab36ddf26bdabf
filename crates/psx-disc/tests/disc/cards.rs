//! Memory cards. The layout expected is psx-spx's.

use std::fs;

use psx_disc::{CardError, Image, MemoryCard};

use crate::samples::*;

const NAME: &str = "BASLUS-00000Test   ";

fn card() -> MemoryCard {
    let mut card = MemoryCard::formatted();
    card.write_file(NAME, &pattern(3 * 8192)).unwrap();
    card
}

#[test]
fn the_directory_links_a_files_blocks_and_keeps_its_checksums() {
    let card = card();
    let head = |frame: u16| card.frame(frame).unwrap()[..10].to_vec();
    assert_eq!(head(1), [0x51, 0, 0, 0, 0, 0x60, 0, 0, 1, 0]);
    assert_eq!(head(2), [0x52, 0, 0, 0, 0, 0, 0, 0, 2, 0]);
    assert_eq!(head(3), [0x53, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff]);
    assert_eq!(head(4), [0xa0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff]);
    assert!((0..36).all(|frame| {
        card.frame(frame)
            .unwrap()
            .iter()
            .fold(0, |sum, byte| sum ^ byte)
            == 0
    }));
    assert_eq!(
        (card.frame(0).unwrap()[127], card.free_blocks()),
        (0x0e, 12)
    );
}

#[test]
fn a_file_may_be_scattered_over_freed_blocks() {
    let mut card = card();
    card.create("B", 1).unwrap();
    card.delete(NAME).unwrap();
    card.write_file("C", &pattern(4 * 8192)).unwrap();
    let file = card.find("C").unwrap();
    assert_eq!(
        (
            file.frame_at(3 * 8192 + 128),
            file.frame_at(4 * 8192),
            file.blocks
        ),
        (Some(5 * 64 + 1), None, vec![1, 2, 3, 5])
    );
    assert_eq!(card.read_file("C").unwrap(), pattern(4 * 8192));
}

#[test]
fn a_deleted_file_comes_back_until_its_blocks_are_used() {
    let mut changed = card();
    changed.delete(NAME).unwrap();
    assert_eq!((changed.files().len(), changed.free_blocks()), (0, 15));
    changed.undelete(NAME).unwrap();
    assert_eq!(changed, card());
    changed.rename(NAME, "B").unwrap();
    changed.delete("B").unwrap();
    changed.create("C", 1).unwrap();
    assert_eq!(changed.undelete("B"), Err(CardError::NotFound));
}

#[test]
fn a_write_that_fails_leaves_the_old_file() {
    let mut changed = card();
    assert_eq!(
        changed.write_file(NAME, &pattern(15 * 8192 + 1)),
        Err(CardError::Full)
    );
    assert_eq!(changed.create(NAME, 1), Err(CardError::Exists));
    assert_eq!(
        changed.create("twenty-one characters", 1),
        Err(CardError::BadName)
    );
    assert_eq!(changed, card());
}

#[test]
fn a_chain_that_loops_ends() {
    let mut card = card();
    card.frame_mut(3).unwrap()[8..10].copy_from_slice(&[1, 0]);
    assert_eq!(card.find(NAME).unwrap().blocks, [1, 2, 3]);
}

#[test]
fn a_title_is_read_from_shift_jis() {
    let mut card = card();
    card.write_file("B", b"SC\x11\x01\x82\x60\x81\x40\x83\x5c\0")
        .unwrap();
    assert_eq!(
        (card.title("B").as_deref(), card.title(NAME)),
        (Some("A ソ"), None)
    );
}

#[test]
fn a_card_opens_under_any_extension_and_keeps_its_header() {
    let folder = Folder::new();
    for (name, magic, size) in [
        ("a.mcd", "", 0),
        ("b.srm", "", 0),
        ("raw.gme", "", 0),
        ("c.gme", "123-456-STD", 0xf40),
        ("blank.gme", "", 0xf40),
        ("d.mem", "VgsM", 64),
    ] {
        let mut header = Vec::from(magic);
        header.resize(size, 0);
        let path = folder.put(name, [&header, card().as_bytes()].concat());
        assert!(
            matches!(psx_disc::open(&path).unwrap(), Image::Card(read) if read == card()),
            "{name}"
        );
        MemoryCard::formatted().save(&path).unwrap();
        assert!(
            fs::read(path).unwrap() == [&header, MemoryCard::formatted().as_bytes()].concat(),
            "{name}"
        );
    }
}

#[test]
fn a_short_dexdrive_file_is_filled_out_unless_a_save_is_cut() {
    let folder = Folder::new();
    let short = |size: usize| {
        folder.put(
            "a.gme",
            [b"123-456-STD", &[0; 0xf35][..], &card().as_bytes()[..size]].concat(),
        )
    };
    assert_eq!(MemoryCard::open(short(4 * 8192)).unwrap(), card());
    assert_says(
        &told(MemoryCard::open(short(4 * 8192 - 1)).unwrap_err()),
        "middle of a save",
    );
}

#[test]
fn an_unreadable_card_is_never_formatted_or_written_over() {
    let folder = Folder::new();
    let mut damaged = card().as_bytes().to_vec();
    damaged[0] = 0;
    for bytes in [
        damaged,
        card().as_bytes()[..100_000].to_vec(),
        b"notes".to_vec(),
    ] {
        let path = folder.put("card.mcd", &bytes);
        assert_says(
            &told(MemoryCard::open_or_formatted(&path).unwrap_err()),
            "left as it is",
        );
        assert_says(&told(card().save(&path).unwrap_err()), "left as it is");
        assert!(fs::read(path).unwrap() == bytes);
    }
    assert_eq!(
        MemoryCard::open_or_formatted(folder.path("new.mcd")).unwrap(),
        MemoryCard::formatted()
    );
}

#[test]
fn damage_to_the_directory_is_named() {
    assert_eq!(card().damage(), [""; 0]);
    for (frame, at, value, message) in [
        (1, 8, 0xff, "should have 24576 bytes"),
        (2, 0, 0xa0, "should have 24576 bytes"),
        (1, 0, 0x52, "belongs to no save"),
        (
            1,
            12,
            b'?',
            "frame 1 of the directory has the wrong checksum",
        ),
    ] {
        let mut card = card();
        card.frame_mut(frame).unwrap()[at] = value;
        assert_says(&card.damage().join("\n"), message);
    }
}

#[test]
fn joined_and_packed_cards_keep_their_form_and_their_other_cards() {
    let folder = Folder::new();
    let two = [MemoryCard::formatted().as_bytes(), card().as_bytes()].concat();
    let stream = miniz_oxide::deflate::compress_to_vec_zlib(&two, 1);
    let size = 2 * 131_072_u64;
    let packed = [
        b"#RZIPv\x01#",
        &size.to_le_bytes()[..4],
        &size.to_le_bytes(),
        &(stream.len() as u32).to_le_bytes(),
        &stream,
    ]
    .concat();
    for bytes in [two, packed] {
        let path = folder.put("two.SaveRAM", &bytes);
        let mut first = MemoryCard::open_or_formatted(&path).unwrap();
        first.write_file("NEW", b"new").unwrap();
        first.save(&path).unwrap();
        let images = psx_disc::open_all(&path).unwrap();
        assert!(
            matches!(&images[..], [Image::Card(one), Image::Card(two)] if *one == first && *two == card())
        );
        assert_eq!(fs::read(path).unwrap()[..8], bytes[..8]);
    }
}

#[test]
fn a_single_save_is_read_but_never_written_to() {
    let folder = Folder::new();
    let mut save = pattern(3 * 8192);
    save[..3].copy_from_slice(b"SC\x11");
    let header = |size: usize, magic: &[u8], name_at: usize| {
        let mut header = vec![0; size];
        header[..magic.len()].copy_from_slice(magic);
        header[name_at..][..NAME.len()].copy_from_slice(NAME.as_bytes());
        header
    };
    for header in [
        card().frame(1).unwrap().to_vec(),
        header(54, b"", 0),
        header(0x84, b"\0VSP", 0x64),
        Vec::new(),
    ] {
        let path = folder.put(&format!("{NAME}.save"), [header, save.clone()].concat());
        assert!(
            matches!(psx_disc::open(&path).unwrap(), Image::Card(read) if read.read_file(NAME) == Some(save.clone()))
        );
        assert_says(&told(card().save(&path).unwrap_err()), "single save");
    }
}
