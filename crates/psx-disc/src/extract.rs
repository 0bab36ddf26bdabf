//! Copying files from a disc or a card to a folder, and to nowhere else.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use psx_files::NewFile;

use crate::atomic::{self, Sink};
use crate::disc::Disc;
use crate::error::{Error, ErrorKind, Result};
use crate::iso::{Entry, Storage};
use crate::limits;
use crate::sector::Sector;

/// How a file was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Written {
    /// As a directory.
    Directory,
    /// As its bytes.
    Data,
    /// As whole sectors of 2352 bytes, since it is sound or a movie. FFmpeg reads those as they are.
    RawSectors,
}

/// Writes files into one folder. Each is written whole or not at all, no link is followed, and a name
/// that some system would refuse or would take for another is changed.
#[derive(Debug)]
pub struct Extractor {
    folder: PathBuf,
    replace: bool,
    /// The files written, in lower case.
    names: HashSet<String>,
    sectors: u64,
}

impl Extractor {
    /// Makes the folder if need be. A file that is there already with other content is an error, unless `replace` is set.
    pub fn new(folder: impl AsRef<Path>, replace: bool) -> Result<Self> {
        let folder = folder.as_ref().to_path_buf();
        fs::create_dir_all(&folder).map_err(|error| Error::writing(folder.display(), &error))?;
        Ok(Self {
            folder,
            replace,
            names: HashSet::new(),
            sectors: 0,
        })
    }

    /// Writes one of a disc's entries at its own path.
    pub fn entry(&mut self, disc: &Disc, entry: &Entry) -> Result<Written> {
        let mut parts: Vec<&str> = entry
            .path
            .split('/')
            .filter(|part| !part.is_empty())
            .collect();
        if entry.is_dir() {
            return self.directory(&parts).map(|_| Written::Directory);
        }
        disc.check_range(entry.lba, entry.sectors())?;
        self.sectors += u64::from(entry.sectors());
        if self.sectors > limits::EXTRACTED_SECTORS {
            return Err(Error::too_large(
                disc.name(),
                "sectors of files",
                limits::EXTRACTED_SECTORS,
            ));
        }
        let name = parts.pop().unwrap_or_default();
        let path = self.unused(&self.directory(&parts)?, name);
        let sectors = || disc.sectors(entry.lba, entry.sectors());
        // Not every disc marks its streams, and Form 2 does not fit in 2048 bytes.
        let raw = disc.keeps_streams()
            && (entry.storage != Storage::Data
                || sectors().any(|sector| sector.is_ok_and(|sector| sector.is_form2())));
        self.write(&path, |write| {
            for (sector, left) in
                sectors().zip((1..=entry.size as usize).rev().step_by(Sector::DATA_SIZE))
            {
                let sector = sector?;
                write(if raw {
                    &sector.0
                } else {
                    &sector.data()[..left.min(Sector::DATA_SIZE)]
                })?;
            }
            Ok(())
        })?;
        Ok(if raw {
            Written::RawSectors
        } else {
            Written::Data
        })
    }

    /// An extractor for a folder inside this one, which it makes. `path` has `/` between its parts,
    /// and none of them can be a link or lead outside.
    pub fn inside(&self, path: &str) -> Result<Self> {
        let parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
        Self::new(self.directory(&parts)?, self.replace)
    }

    /// Writes a file at the top of the folder.
    pub fn file(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.unused(&self.folder.clone(), name);
        self.write(&path, |write| write(bytes))
    }

    fn directory(&self, parts: &[&str]) -> Result<PathBuf> {
        let mut path = self.folder.clone();
        for part in parts {
            path.push(portable(part));
            match path.symlink_metadata() {
                Ok(found) if found.is_dir() => {}
                Ok(_) => {
                    return Err(Error::new(
                        ErrorKind::Io,
                        path.display(),
                        "a file or a link is in a directory's place",
                        "move it, or choose another folder",
                    ));
                }
                Err(_) => {
                    fs::create_dir(&path).map_err(|error| Error::writing(path.display(), &error))?
                }
            }
        }
        Ok(path)
    }

    /// A path for `name` that no earlier file has had. A disc may hold two versions of one file.
    fn unused(&mut self, directory: &Path, name: &str) -> PathBuf {
        let mut path = directory.join(portable(name));
        while !self.names.insert(path.to_string_lossy().to_lowercase()) {
            path.as_mut_os_string()
                .push(format!("~{}", self.names.len()));
        }
        path
    }

    fn write(&self, path: &Path, fill: impl Fn(&mut Sink<'_>) -> Result<()>) -> Result<()> {
        let Some(found) = path.symlink_metadata().ok().filter(|_| !self.replace) else {
            return atomic::write(path, NewFile::in_place_of, fill);
        };
        let differs = || {
            Error::new(
                ErrorKind::Exists,
                path.display(),
                "a different file is there already",
                "choose another folder, or ask for files to be replaced",
            )
        };
        let file = found
            .is_file()
            .then(|| File::open(path).ok())
            .flatten()
            .ok_or_else(differs)?;
        let mut there = BufReader::new(file);
        fill(&mut |bytes| {
            let mut part = vec![0; bytes.len()];
            there
                .read_exact(&mut part)
                .ok()
                .filter(|()| part == bytes)
                .ok_or_else(differs)
        })?;
        there.bytes().next().map_or(Ok(()), |_| Err(differs()))
    }
}

/// One part of a path, as every system will take it: for an ordinary file inside its folder.
fn portable(name: &str) -> String {
    let mut name = name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
    if name.is_empty() || name.ends_with(['.', ' ']) {
        name.push('_');
    }
    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end()
        .to_ascii_uppercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | b"CONIN$"
            | b"CONOUT$"
            | [b'C', b'O', b'M', b'0'..=b'9']
            | [b'L', b'P', b'T', b'0'..=b'9']
            // Windows takes ¹, ² and ³ for digits here.
            | [b'C', b'O', b'M', 0xc2, 0xb9 | 0xb2 | 0xb3]
            | [b'L', b'P', b'T', 0xc2, 0xb9 | 0xb2 | 0xb3]
    );
    if is_device { format!("_{name}") } else { name }
}
