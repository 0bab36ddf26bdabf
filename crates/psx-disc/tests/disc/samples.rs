//! The discs that the tests use, and a folder to keep them in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use psx_disc::{Disc, DiscBuilder, Error, Exe, Lba, StreamSector};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

pub const ONE_TRACK: &str =
    "FILE \"game.bin\" BINARY\n  TRACK 01 MODE2/2352\n    INDEX 01 00:00:00\n";

pub fn pattern(size: usize) -> Vec<u8> {
    (0..size).map(|index| (index % 251) as u8).collect()
}

pub fn exe() -> Exe {
    Exe::new(0x8001_0000, 0x8001_0008, pattern(4096))
}

pub fn builder() -> DiscBuilder {
    let stream = vec![
        StreamSector::audio(1, 2, 1, pattern(2324)),
        StreamSector::data(1, 2, pattern(100)),
        StreamSector::empty(),
    ];
    DiscBuilder::new("SAMPLE")
        .boot("SLES_000.01", &exe())
        .file("DATA/A.BIN", pattern(5000))
        .file("DATA/EMPTY", Vec::new())
        .stream("DATA/XA/TALK.XA", stream)
}

pub fn one_track() -> Disc {
    builder().build().unwrap()
}

/// With two audio tracks of 3 and 5 sectors.
pub fn three_tracks() -> Disc {
    let ramp = |sectors: i16| {
        (0..588 * sectors)
            .map(|index| [index % 32 * 1000, -(index % 49)])
            .collect::<Vec<_>>()
    };
    builder()
        .audio_track(&ramp(3))
        .audio_track(&ramp(5))
        .build()
        .unwrap()
}

pub fn raw_range(disc: &Disc, from: Lba, to: Lba) -> Vec<u8> {
    disc.sectors(from, to.0 - from.0)
        .map(|sector| sector.unwrap().0)
        .collect::<Vec<_>>()
        .concat()
}

pub fn raw(disc: &Disc) -> Vec<u8> {
    raw_range(disc, Lba(0), disc.end())
}

/// A disc with one file for each track, each with the gap before it, and its cue sheet.
pub fn split(disc: &Disc, name: &str) -> Vec<(String, Vec<u8>)> {
    let mut cue = String::new();
    let mut files = Vec::new();
    for track in disc.tracks() {
        let (number, file) = (track.number, format!("{name} (Track {}).bin", track.number));
        let indices = if number == 1 {
            "MODE2/2352\n  INDEX 01 00:00:00"
        } else {
            "AUDIO\n  INDEX 00 00:00:00\n  INDEX 01 00:02:00"
        };
        cue += &format!("FILE \"{file}\" BINARY\n TRACK {number:02} {indices}\n");
        files.push((file, raw_range(disc, track.pregap, track.end)));
    }
    files.push((format!("{name}.cue"), cue.into()));
    files
}

pub fn zipped(files: &[(String, Vec<u8>)], method: zip::CompressionMethod) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let level = (method != zip::CompressionMethod::STORE).then_some(1);
    for (name, bytes) in files {
        writer
            .start_file(
                name.as_str(),
                SimpleFileOptions::default()
                    .compression_method(method)
                    .compression_level(level),
            )
            .unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[track_caller]
pub fn assert_same(read: &Disc, made: &Disc) {
    assert_eq!(read.tracks(), made.tracks());
    assert!(raw(read) == raw(made), "the sectors differ");
    assert_eq!(read.fingerprint().unwrap(), made.fingerprint().unwrap());
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(
            tempfile::Builder::new()
                .prefix("mes jeux à moi ")
                .tempdir()
                .unwrap(),
        )
    }

    pub fn with(files: &[(String, Vec<u8>)]) -> Self {
        let folder = Self::new();
        for (name, bytes) in files {
            folder.put(name, bytes);
        }
        folder
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    #[track_caller]
    pub fn disc(&self, name: &str) -> Disc {
        Disc::open(self.path(name)).unwrap()
    }

    /// The message and the remedy for a file that is refused.
    #[track_caller]
    pub fn refusal(&self, name: &str) -> String {
        told(psx_disc::open(self.path(name)).unwrap_err())
    }
}

pub fn told(error: Error) -> String {
    format!("{error}; {}", error.remedy())
}

#[track_caller]
pub fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "`{text}` does not say `{part}`");
}
