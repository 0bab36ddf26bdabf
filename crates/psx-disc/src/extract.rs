//! Copying files from a disc or a card to a folder, and to nowhere else.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use psx_files::NewFile;

use crate::address::Lba;
use crate::disc::{Disc, Track, TrackKind};
use crate::error::{Error, ErrorKind, Result, damaged, error_at, too_large};
use crate::iso::{Entry, Storage};
use crate::limits;
use crate::sector::Sector;

/// How a file was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    /// As a directory.
    Directory,
    /// As its bytes.
    Data,
    /// As whole sectors of 2352 bytes, since it is sound or a movie. FFmpeg reads those as they are.
    RawSectors,
    /// As 2048 bytes of each sector, which is all that the image has. Its XA sound is lost.
    Cut,
    /// As it is in the image, where this sector of it is damaged.
    Damaged(Lba),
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
    /// The files that are being read, which are never replaced.
    inputs: Vec<PathBuf>,
}

impl Extractor {
    /// Makes the folder if need be. A file that is there already with other content is an error, unless `replace` is set.
    pub fn new(folder: impl AsRef<Path>, replace: bool) -> Result<Self> {
        let folder = folder.as_ref().to_path_buf();
        fs::create_dir_all(&folder).map_err(|error| Error::unwritable(&folder, &error))?;
        Ok(Self {
            folder,
            replace,
            names: HashSet::new(),
            sectors: 0,
            inputs: Vec::new(),
        })
    }

    /// Names files that must not be replaced even on request, such as the image's own.
    #[must_use]
    pub fn sparing(mut self, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.inputs
            .extend(inputs.into_iter().map(|input| input.as_ref().to_owned()));
        self
    }

    /// Writes one of a disc's entries at its own path.
    pub fn entry(&mut self, disc: &Disc, entry: &Entry) -> Result<Written> {
        let mut parts: Vec<&str> = entry
            .path
            .split('/')
            .filter(|part| !part.is_empty())
            .collect();
        if entry.is_dir() {
            self.directory(&parts)?;
            return Ok(Written::Directory);
        }
        disc.check_range(entry.lba, entry.sectors())?;
        if !disc.holds(entry) {
            return Err(damaged(
                disc.name(),
                "the data track ends before the file does",
            ));
        }
        self.sectors += u64::from(entry.sectors());
        if self.sectors > limits::EXTRACTED_SECTORS {
            return Err(too_large(
                disc.name(),
                "sectors of files",
                limits::EXTRACTED_SECTORS,
            ));
        }
        let name = parts.pop().unwrap_or_default();
        let path = self.unused(&self.directory(&parts)?, name);
        let sectors = || disc.sectors(entry.lba, entry.sectors());
        let is_audio = disc
            .track_at(entry.lba)
            .is_some_and(|track| track.kind == TrackKind::Audio);
        let mut has_form_2 = false;
        let mut first_damaged = None;
        let mut first_blank = None;
        if !is_audio && disc.keeps_streams() {
            for (lba, sector) in (entry.lba.0..).map(Lba).zip(sectors()) {
                let sector = sector?;
                has_form_2 |= sector.is_form2();
                if first_damaged.is_none() && !sector.is_sound_at(lba) {
                    first_damaged = Some(lba);
                }
                if first_blank.is_none() && sector.is_blank() {
                    first_blank = Some(lba);
                }
            }
        }
        // Not every disc marks its streams, and Form 2 does not fit in 2048 bytes.
        let is_raw =
            is_audio || disc.keeps_streams() && (entry.storage != Storage::Data || has_form_2);
        let starts = (0..entry.size as usize).step_by(Sector::DATA_SIZE);
        self.write(
            &path,
            sectors().zip(starts).map(|(sector, start)| {
                let size = Sector::DATA_SIZE.min(entry.size as usize - start);
                Ok(if is_raw {
                    sector?.0.to_vec()
                } else {
                    sector?.data()[..size].to_vec()
                })
            }),
        )?;
        Ok(match (first_damaged, first_blank) {
            (Some(lba), _) if disc.has_codes() => Written::Damaged(lba),
            (_, Some(lba)) if !is_raw && disc.marks_data() => Written::Damaged(lba),
            _ if is_raw => Written::RawSectors,
            _ if entry.storage != Storage::Data => Written::Cut,
            _ => Written::Data,
        })
    }

    /// Writes a whole track at the top of the folder: sound as `Track 02.wav`, and data as raw
    /// sectors in `Track 02.bin`.
    pub fn track(&mut self, disc: &Disc, track: &Track) -> Result<()> {
        let count = track.end.0 - track.start.0;
        let (extension, header) = match track.kind {
            TrackKind::Audio => ("wav", wav_header(count * Sector::SIZE as u32)),
            TrackKind::Mode1 | TrackKind::Mode2 => ("bin", Vec::new()),
        };
        let path = self.unused(
            &self.folder.clone(),
            &format!("Track {:02}.{extension}", track.number),
        );
        let sectors = disc
            .sectors(track.start, count)
            .map(|sector| Ok(sector?.0.to_vec()));
        self.write(&path, [Ok(header)].into_iter().chain(sectors))
    }

    /// An extractor for a folder inside this one, which it makes. `path` has `/` between its parts,
    /// and none of them can be a link or lead outside.
    pub fn inside(&self, path: &str) -> Result<Self> {
        let parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
        Ok(Self::new(self.directory(&parts)?, self.replace)?.sparing(&self.inputs))
    }

    /// Writes a file at the top of the folder.
    pub fn file(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.unused(&self.folder.clone(), name);
        self.write(&path, [Ok(bytes)])
    }

    fn directory(&self, parts: &[&str]) -> Result<PathBuf> {
        let mut path = self.folder.clone();
        for part in parts {
            path.push(portable(part));
            match path.symlink_metadata() {
                Ok(found) if found.is_dir() => {}
                Ok(_) => {
                    return Err(error_at(
                        ErrorKind::Io,
                        path.display(),
                        "a file or a link is in a directory's place",
                        "move it, or choose another folder",
                    ));
                }
                Err(_) => {
                    fs::create_dir(&path).map_err(|error| Error::unwritable(&path, &error))?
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

    fn write(
        &self,
        path: &Path,
        parts: impl IntoIterator<Item = Result<impl AsRef<[u8]>>>,
    ) -> Result<()> {
        let is_input = |input: &PathBuf| psx_files::is_same_file(path, input);
        if path.is_file() && self.inputs.iter().any(is_input) {
            let cause = "it would replace the image that is being read";
            return Err(error_at(
                ErrorKind::Io,
                path.display(),
                cause,
                "choose another folder",
            ));
        }
        if self.replace || path.symlink_metadata().is_err() {
            let unwritable = |error| Error::unwritable(path, &error);
            let mut file = NewFile::in_place_of(path).map_err(unwritable)?;
            for part in parts {
                file.write_all(part?.as_ref()).map_err(unwritable)?;
            }
            return file.finish().map_err(unwritable);
        }
        if has_content(path, parts)? {
            return Ok(());
        }
        let remedy = "choose another folder, or ask for files to be replaced";
        Err(error_at(
            ErrorKind::WouldLose,
            path.display(),
            "a different file is there already",
            remedy,
        ))
    }
}

/// Whether there is an ordinary file at `path` that is just these parts.
fn has_content(
    path: &Path,
    parts: impl IntoIterator<Item = Result<impl AsRef<[u8]>>>,
) -> Result<bool> {
    if path.is_symlink() || !path.is_file() {
        return Ok(false);
    }
    let mut file =
        BufReader::new(File::open(path).map_err(|error| Error::unreadable(path, &error))?);
    for part in parts {
        let part = part?;
        let mut there = vec![0; part.as_ref().len()];
        if file.read_exact(&mut there).is_err() || there != part.as_ref() {
            return Ok(false);
        }
    }
    Ok(file.fill_buf().is_ok_and(<[u8]>::is_empty))
}

/// The start of a WAV file of `size` bytes of CD audio. It is written first, where a library would go back for it.
fn wav_header(size: u32) -> Vec<u8> {
    // The length of this part; PCM in two channels; frames and bytes a second; 4 bytes a frame and 16 bits a sample.
    let format = [16, 1 | 2 << 16, 44_100, 4 * 44_100, 4 | 16 << 16].map(u32::to_le_bytes);
    [
        &b"RIFF"[..],
        &(size + 36).to_le_bytes(),
        b"WAVEfmt ",
        format.as_flattened(),
        b"data",
        &size.to_le_bytes(),
    ]
    .concat()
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
