//! A retail disc with one file replaced, chosen by the first two bytes: built with its sound, and played.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{Corpus, fuzz_target};
use playpen_content::{Detail, Library};
use playpen_fuzz::retail::{self, LEVEL, Press};
use playpen_fuzz::{if_accepted, play, seeds, shown, sparse};
use playpen_retail::Retail;

/// Stands for the executable, in the place of a file's number.
const EXECUTABLE: u16 = u16::MAX;

static WHOLE: LazyLock<Press> = LazyLock::new(retail::press);

fn seed() {
    let files = WHOLE.files.iter().chain([(&EXECUTABLE, &WHOLE.text)]);
    let sample = |(number, bytes): (&u16, &Vec<u8>)| {
        [&number.to_le_bytes()[..], &sparse::pack(bytes)].concat()
    };
    seeds::sow("retail_level", files.map(sample));
}

fn run(bytes: &[u8]) -> Option<()> {
    let (number, packed) = bytes.split_first_chunk()?;
    let (mut press, mut file) = (WHOLE.clone(), sparse::unpack(packed));
    match u16::from_le_bytes(*number) {
        EXECUTABLE => {
            file.resize(press.text.len(), 0);
            press.text = file;
        }
        number => *press.files.get_mut(&number)? = file,
    }
    let disc = shown(Retail::new(press.disc()))?;
    let level = shown(disc.load(&LEVEL.to_string(), Detail::Full))?;
    disc.soundtrack(Some(&level));
    play(&level);
    Some(())
}

fuzz_target!(init: seed(), |bytes: &[u8]| -> Corpus { if_accepted(run(bytes)) });
