//! Bare images, ECM, CHD and zip files, and ISO 9660 in them. Extracting stays inside its folder.

#![no_main]

use std::fs;

use libfuzzer_sys::fuzz_target;
use playpen_fuzz::{file_of, seeds, shown, sparse};
use psx_disc::{Disc, Extractor};
use zip::CompressionMethod;

/// A Mode 2 image as an ECM file: each sector's header as bytes, and the rest as Form 1.
fn ecm(raw: &[u8]) -> Vec<u8> {
    let record = |it: &[u8]| [&[15 << 2], &it[..16], &[2], &it[20..0x818]].concat();
    let records: Vec<u8> = raw.chunks(2352).flat_map(record).collect();
    [b"ECM\0", &records[..], b"\xfc\xff\xff\xff\x3f"].concat()
}

fn seed() {
    // The CHD decompressors panic on some damage, which the reader catches. Anything uncaught still aborts.
    drop(std::panic::take_hook());
    let disc = seeds::disc();
    let short = |part: std::ops::Range<usize>| {
        seeds::image(&disc, part.clone())[..32 * part.len()].to_vec()
    };
    let (raw, iso) = (short(0..2352), short(24..2072));
    let samples = [
        fs::read(seeds::path("crates/psx-disc/tests/data/three-tracks.chd")).unwrap(),
        seeds::zipped(CompressionMethod::DEFLATE, &[("a/game.iso", &iso)]),
        ecm(&raw),
        raw,
        iso,
    ];
    seeds::sow("image", samples.map(|it| sparse::pack(&it)));
}

fn run(bytes: &[u8]) -> Option<()> {
    let path = file_of(&sparse::unpack(bytes));
    let disc = shown(Disc::open(&path))?;
    _ = (shown(disc.boot()), disc.region(), shown(disc.fingerprint()));
    let entries = shown(disc.entries())?;
    // Each file is synced to the disk, which is slow.
    if bytes.iter().fold(0, |all, byte| all ^ byte) < 16 {
        _ = disc.verify(drop);
        let mut extractor = Extractor::new(path.with_file_name("out"), false).unwrap();
        for entry in entries.iter().take(20) {
            shown(extractor.entry(&disc, entry));
        }
        assert_eq!(fs::read_dir(path.parent()?).unwrap().count(), 2);
    }
    for entry in entries {
        let is_plain = |part: &str| !["", ".", ".."].contains(&part) && !part.contains('\\');
        assert!(entry.path[1..].split('/').all(is_plain), "{entry:?}");
    }
    Some(())
}

fuzz_target!(init: seed(), |bytes: &[u8]| {
    run(bytes);
});
