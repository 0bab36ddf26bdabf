//! First inputs, from the repository's files and from its own writers.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use psx_disc::{Disc, DiscBuilder, Exe, Lba, StreamSector};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// Adds `seeds` to a target's corpus. libFuzzer reads that only after the target's `init`.
pub fn sow(target: &str, seeds: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    let corpus = path("fuzz/corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for (number, seed) in seeds.into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}

/// A path from the repository's root.
pub fn path(within: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(within)
}

/// A file of the repository.
pub fn text(file: &str) -> String {
    fs::read_to_string(path(file)).unwrap()
}

/// Every file under `crates/` whose path holds `part` and ends with `end`.
pub fn texts(part: &str, end: &str) -> Vec<String> {
    let (mut waiting, mut found) = (vec![path("crates")], Vec::new());
    while let Some(next) = waiting.pop() {
        let name = next.to_string_lossy().replace('\\', "/");
        if next.is_dir() {
            waiting.extend(fs::read_dir(&next).unwrap().map(|it| it.unwrap().path()));
        } else if name.contains(part) && name.ends_with(end) {
            found.push(fs::read_to_string(&next).unwrap());
        }
    }
    assert!(!found.is_empty(), "there is no *{part}*{end}");
    found.sort();
    found
}

/// The examples between the fences of a page of the manual.
pub fn examples(page: &str) -> Vec<String> {
    let text = text(page);
    let fenced = text.split("```").skip(1).step_by(2);
    let body = |block: &str| Some(block.split_once('\n')?.1.to_owned());
    fenced.filter_map(body).collect()
}

/// A small program.
pub fn exe() -> Exe {
    Exe::new(0x8001_0000, 0x8001_0000, vec![0; 2048])
}

/// A small disc with a program, directories and a stream.
pub fn disc() -> Disc {
    DiscBuilder::new("SAMPLE")
        .boot("SLES_000.01", &exe())
        .file("DATA/A.BIN", b"some bytes".to_vec())
        .file("DATA/EMPTY", Vec::new())
        .stream(
            "DATA/XA/TALK.XA",
            vec![StreamSector::audio(1, 2, 1, vec![0; 2324])],
        )
        .build()
        .unwrap()
}

/// The same part of each of a disc's sectors.
pub fn image(disc: &Disc, part: std::ops::Range<usize>) -> Vec<u8> {
    let sectors = disc.sectors(Lba(0), disc.end().0);
    (sectors.flat_map(|sector| sector.unwrap().0[part.clone()].to_vec())).collect()
}

/// A zip archive.
pub fn zipped(method: CompressionMethod, files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = SimpleFileOptions::default().compression_method(method);
        writer.start_file(*name, options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}
