//! Memory cards: their files' headers, and reading and changing their directories.

#![no_main]

use libfuzzer_sys::fuzz_target;
use playpen_fuzz::{file_of, seeds, shown, sparse};
use psx_disc::MemoryCard;

fn seed() {
    let mut card = MemoryCard::formatted();
    for (name, blocks) in [("BASLUS-00001A", 1), ("BASLUS-00001B", 3), ("GONE", 2)] {
        card.create(name, blocks).unwrap();
    }
    card.write_file("BASLUS-00001A", b"SC\x11\x01\x82\x60 title")
        .unwrap();
    card.delete("GONE").unwrap();
    let headed =
        |magic: &[u8], size: usize| [magic, &vec![0; size - magic.len()], card.as_bytes()].concat();
    let samples = [
        headed(b"", 0),
        headed(b"123-456-STD", 0xf40),
        headed(b"VgsM", 64),
        card.as_bytes().repeat(2),
        [&card.as_bytes()[128..256], &card.as_bytes()[8192..16384]].concat(),
        b"#RZIPv\x01#\0\0\x02\0\x01\0\0\0\0\0\0\0\x09\0\0\0x\x9cc\0\0\0\x01\0\x01".to_vec(),
    ];
    seeds::sow("card", samples.map(|it| sparse::pack(&it)));
}

fuzz_target!(init: seed(), |bytes: &[u8]| {
    let Some(mut card) = shown(MemoryCard::open(file_of(&sparse::unpack(bytes)))) else {
        return;
    };
    _ = card.damage();
    _ = card.undelete("GONE");
    for file in card.files() {
        _ = (card.read_file(&file.name), card.title(&file.name));
        _ = card.rename(&file.name, "OTHER");
    }
    _ = card.delete("OTHER");
    if card.write_file("NEW", &[7; 9000]).is_ok() {
        assert_eq!(card.read_file("NEW").unwrap()[..9000], [7; 9000]);
    }
});
