//! Reading the ISO 9660 file system, with its XA attributes.

use std::collections::HashSet;

use crate::address::Lba;
use crate::disc::Disc;
use crate::error::{Result, damaged, missing, printable, too_large, unsupported};
use crate::limits;
use crate::sector::Sector;

/// Where the primary volume descriptor is.
pub(crate) const DESCRIPTOR: Lba = Lba(16);
/// How a primary volume descriptor begins.
pub(crate) const DESCRIPTOR_MAGIC: &[u8] = b"\x01CD001";
/// Bytes of a directory record before its name.
pub(crate) const RECORD_HEAD: usize = 33;

/// What a disc says about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Volume {
    /// `PLAYSTATION`, on a disc made for it.
    pub system: String,
    /// The volume's name.
    pub id: String,
    /// Who published it.
    pub publisher: String,
    /// The day it was made, as `1998-11-01`.
    pub created: Option<String>,
    /// The sectors that it claims to have.
    pub sectors: u32,
    /// The root directory.
    pub root: Entry,
}

/// What a directory entry stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// An ordinary file, 2048 bytes to a sector.
    Data,
    /// XA sound or a movie: Form 2 or interleaved sectors, which have to be read raw.
    Stream,
    /// A name for an audio track.
    Audio,
    /// A directory.
    Directory,
}

/// A file or directory on a disc.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// From the root, as `/DATA/FONT.TIM`, with no version. No part of it is empty, `.` or `..`.
    pub path: String,
    /// Its first sector.
    pub lba: Lba,
    /// Its bytes. A stream counts 2048 for each sector.
    pub size: u32,
    /// What it stands for.
    pub storage: Storage,
}

impl Entry {
    /// The last part of the path.
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Whether it is a directory.
    pub fn is_dir(&self) -> bool {
        self.storage == Storage::Directory
    }

    /// The sectors that it takes.
    pub fn sectors(&self) -> u32 {
        self.size.div_ceil(Sector::DATA_SIZE as u32)
    }

    /// The sector after its last.
    pub fn end(&self) -> Lba {
        self.lba + self.sectors()
    }

    /// Reads a directory record, which the caller has checked to hold all of its name.
    fn from_record(record: &[u8], path: String) -> Self {
        let name_size = usize::from(record[32]);
        let attributes = match record.get(RECORD_HEAD + (name_size | 1)..) {
            Some([_, _, _, _, high, _, b'X', b'A', ..]) => *high,
            _ => 0,
        };
        let storage = match attributes {
            _ if record[25] & 2 != 0 => Storage::Directory,
            _ if attributes & 0x40 != 0 => Storage::Audio,
            _ if attributes & 0x30 != 0 => Storage::Stream,
            _ => Storage::Data,
        };
        // The data follows the extended attribute record, if there is one.
        let lba = Lba(u32_at(record, 2)) + u32::from(record[1]);
        Self {
            path,
            lba,
            size: u32_at(record, 10),
            storage,
        }
    }
}

pub(crate) fn u32_at(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}

/// Text of no stated encoding, a character for each byte.
pub(crate) fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// A name without its `;1`, or the dot that ISO 9660 adds to a name with no extension.
fn bare(name: &str) -> &str {
    name.split(';')
        .next()
        .unwrap_or_default()
        .trim_end_matches('.')
}

/// A name from a directory record, as one harmless part of a path.
fn path_part(name: &[u8]) -> String {
    let name = printable(bare(&latin1(name))).replace(['/', '\\'], "_");
    if name.is_empty() { "_".into() } else { name }
}

impl Disc {
    /// Reads the primary volume descriptor.
    pub fn volume(&self) -> Result<Volume> {
        let sector = if DESCRIPTOR < self.end() {
            self.sector(DESCRIPTOR)?
        } else {
            Sector::ZERO
        };
        let data = sector.data();
        if !data.starts_with(DESCRIPTOR_MAGIC) {
            return Err(unsupported(
                self.name(),
                "sector 16 is not the start of an ISO 9660 file system",
                "if the disc comes as several files, give its .cue; a music disc has no files",
            ));
        }
        let text = |at: usize, size: usize| {
            printable(latin1(&data[at..at + size]).trim_end_matches([' ', '\0']))
        };
        let date = &data[813..821];
        let dated = date.iter().all(u8::is_ascii_digit) && !date.starts_with(b"0000");
        Ok(Volume {
            system: text(8, 32),
            id: text(40, 32),
            publisher: text(318, 128),
            created: dated.then(|| format!("{}-{}-{}", text(813, 4), text(817, 2), text(819, 2))),
            sectors: u32_at(data, 80),
            root: Entry {
                storage: Storage::Directory,
                ..Entry::from_record(&data[156..190], "/".into())
            },
        })
    }

    /// The entries of one directory, in the disc's order, without `.` and `..`.
    pub fn list(&self, directory: &Entry) -> Result<Vec<Entry>> {
        let place = || format!("{}, directory {}", self.name(), directory.path);
        if !directory.is_dir() {
            return Ok(Vec::new());
        }
        if directory.sectors() > limits::DIRECTORY_SECTORS {
            return Err(too_large(
                place(),
                "sectors of directories",
                limits::DIRECTORY_SECTORS,
            ));
        }
        let mut entries = Vec::new();
        for sector in self.sectors(directory.lba, directory.sectors()) {
            let sector = sector?;
            let mut rest = sector.data();
            while let Some(&size @ 1..) = rest.first() {
                let record = rest.split_off(..usize::from(size));
                let name = record.and_then(|record| {
                    record.get(RECORD_HEAD..RECORD_HEAD + usize::from(*record.get(32)?))
                });
                let (Some(record), Some(name)) = (record, name) else {
                    return Err(damaged(
                        place(),
                        "a record is too short for its name or too long for its sector",
                    ));
                };
                if matches!(name, [0 | 1]) {
                    continue;
                }
                let path = format!(
                    "{}/{}",
                    directory.path.trim_end_matches('/'),
                    path_part(name)
                );
                if path.len() > limits::PATH_BYTES {
                    return Err(too_large(place(), "bytes in a path", limits::PATH_BYTES));
                }
                entries.push(Entry::from_record(record, path));
            }
            if entries.len() > limits::ENTRIES {
                return Err(too_large(place(), "files", limits::ENTRIES));
            }
        }
        Ok(entries)
    }

    /// Every file and directory but the root, each directory just before what it holds.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        let mut seen = HashSet::new();
        let mut sectors = 0_u32;
        let mut waiting = vec![(self.volume()?.root, 0)];
        while let Some((entry, depth)) = waiting.pop() {
            if entry.is_dir() && entry.size > 0 {
                if !seen.insert(entry.lba) {
                    return Err(damaged(
                        self.name(),
                        format_args!("directory {} leads back to another", entry.path),
                    ));
                }
                if depth > limits::DIRECTORY_DEPTH {
                    return Err(too_large(
                        self.name(),
                        "levels of directories",
                        limits::DIRECTORY_DEPTH,
                    ));
                }
                sectors = sectors.saturating_add(entry.sectors());
                if sectors > limits::DIRECTORY_SECTORS {
                    return Err(too_large(
                        self.name(),
                        "sectors of directories",
                        limits::DIRECTORY_SECTORS,
                    ));
                }
                waiting.extend(
                    self.list(&entry)?
                        .into_iter()
                        .rev()
                        .map(|child| (child, depth + 1)),
                );
            }
            if depth > 0 {
                entries.push(entry);
            }
            if entries.len() + waiting.len() > limits::ENTRIES {
                return Err(too_large(self.name(), "files", limits::ENTRIES));
            }
        }
        Ok(entries)
    }

    /// Looks a path up. Letter case, the kind of slash, `cdrom:` and `;1` make no difference.
    pub fn find(&self, path: &str) -> Result<Option<Entry>> {
        let path = path.rsplit(':').next().unwrap_or_default();
        let mut entry = self.volume()?.root;
        let parts = path
            .split(['/', '\\'])
            .map(bare)
            .filter(|part| !part.is_empty());
        for (depth, part) in parts.enumerate() {
            let child = self
                .list(&entry)?
                .into_iter()
                .find(|child| child.name().eq_ignore_ascii_case(part));
            match child {
                Some(child) if depth <= limits::DIRECTORY_DEPTH => entry = child,
                _ => return Ok(None),
            }
        }
        Ok(Some(entry))
    }

    /// Reads a whole file, named as for [`find`](Self::find).
    pub fn read_file(&self, path: &str) -> Result<Vec<u8>> {
        let entry = self.find_file(path)?;
        self.read(entry.lba, entry.size)
    }

    pub(crate) fn find_file(&self, path: &str) -> Result<Entry> {
        self.find(path)?
            .filter(|entry| !entry.is_dir())
            .ok_or_else(|| {
                missing(
                    self.name(),
                    format_args!("the disc has no file {path}"),
                    "check that it is the right disc",
                )
            })
    }
}
