//! A retail song played on a bank. The first byte chooses which of their three files is replaced.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use playpen_fuzz::{retail, seeds, shown, sparse};
use playpen_retail::fuzzing::play;

/// The songs, the bank's header and its samples.
static FILES: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    let files = retail::press().files;
    [211, 110, 109].map(|number| files[&number].clone())
});

fn seed() {
    play(&FILES[0], &FILES[1], &FILES[2]).unwrap();
    let sample = |(which, file): (u8, &Vec<u8>)| [vec![which], sparse::pack(file)].concat();
    seeds::sow("retail_sound", (0..).zip(&*FILES).map(sample));
}

fuzz_target!(init: seed(), |bytes: &[u8]| {
    if let [which, packed @ ..] = bytes {
        let mut files = FILES.clone();
        files[usize::from(*which) % 3] = sparse::unpack(packed);
        shown(play(&files[0], &files[1], &files[2]));
    }
});
