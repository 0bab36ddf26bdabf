//! BizHawk's movies: whole archives, and the header and the input log inside one.

#![no_main]

use std::io::Cursor;
use std::num::NonZeroUsize;

use libfuzzer_sys::fuzz_target;
use lockstep::Movie;
use playpen_fuzz::seeds::{self, zipped};
use playpen_fuzz::shown;
use zip::CompressionMethod;

/// It is a header and a log at once, since each passes over the other's lines.
const SAMPLE: &str = "Platform PSX\nStartsFromSaveRam True\n[Input]\n\
    LogKey:#Previous Disk|Reset|#P1 LStick X|P1 LStick Y|P1 D-Pad Up|P1 △|P2 X|\n\
    |..|32768,  0,U..|\n|.r|  128,255,.△X|\n[/Input]\n";

fn archive(method: CompressionMethod, text: &[u8]) -> Vec<u8> {
    zipped(method, &[("Header.txt", text), ("Input Log.txt", text)])
}

fn seed() {
    let whole = archive(CompressionMethod::DEFLATE, SAMPLE.as_bytes());
    seeds::sow("movie", [SAMPLE.into(), whole]);
}

fuzz_target!(init: seed(), |bytes: &[u8]| {
    let file = match bytes {
        [b'P', b'K', ..] => bytes.to_vec(),
        _ => archive(CompressionMethod::STORE, bytes),
    };
    if let Some(movie) = shown(Movie::read("run.bk2", Cursor::new(file))) {
        let script = movie.script(0, NonZeroUsize::MIN);
        movie.losses(1, NonZeroUsize::MIN.saturating_add(1));
        assert_eq!(script.len(), movie.blanks());
        assert_eq!(script.to_string().parse().ok(), Some(script));
    }
});
