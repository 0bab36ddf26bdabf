//! Each of the retail disc's readers by itself, chosen by the first byte.

#![no_main]

use libfuzzer_sys::fuzz_target;
use playpen_fuzz::{retail, seeds, shown, sparse};
use playpen_retail::fuzzing::READERS;
use psx_media::movie::Frame;
use psx_media::{Picture, bs};

/// The writer's files and the tests' fixtures, each with every reader that takes it.
fn seed() {
    let fixtures = seeds::texts("playpen-retail/src/tests/", ".rs").concat();
    let mut files: Vec<Vec<u8>> = fixtures.split('"').filter_map(hexadecimal).collect();
    files.extend(
        retail::press()
            .files
            .into_values()
            .filter(|it| it.len() < 1 << 17),
    );
    let picture = Picture::from_fn(16, 16, |x, _| [x as u8; 3]);
    let frame = Frame {
        number: 1,
        width: 16,
        height: 16,
        bytes: bs::encode(&picture, bs::Version::V2, 4),
    };
    files.push(frame.to_sectors(1)[0][..256].to_vec());
    let mut samples: Vec<Vec<u8>> = Vec::new();
    for (number, read) in (0..).zip(READERS) {
        let taken = files.iter().filter(|file| read(file).is_ok());
        samples.extend(taken.map(|file| [vec![number], sparse::pack(file)].concat()));
        samples.push(vec![number]);
    }
    samples.retain(|sample| sample.len() < 1 << 13);
    seeds::sow("retail_formats", samples);
}

/// The bytes of a fixture, if this is one.
fn hexadecimal(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for word in text.split_whitespace() {
        if let Some(offset) = word.strip_prefix('@') {
            bytes.resize(usize::from_str_radix(offset, 16).ok()?, 0);
            continue;
        }
        for at in (0..word.len()).step_by(2) {
            bytes.push(u8::from_str_radix(word.get(at..at + 2)?, 16).ok()?);
        }
    }
    (bytes.len() >= 8).then_some(bytes)
}

fuzz_target!(init: seed(), |bytes: &[u8]| {
    if let [number, rest @ ..] = bytes {
        shown(READERS[usize::from(*number) % READERS.len()](&sparse::unpack(rest)));
    }
});
