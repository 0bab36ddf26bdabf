//! Writing a disc's levels, characters, pictures and sounds in formats that other programs read.

mod gltf;
mod models;
mod movies;
mod pictures;
mod sounds;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use playpen_content::{Detail, Error, ErrorKind, LevelEntry, Library, Result};
use psx_disc::Extractor;
use psx_files::{FileKind, Files};

use self::pictures::Textures;
use crate::Retail;
use crate::disc::bytes::bad_image;
use crate::disc::files::{File, Part};

/// The most that one export writes. A file table can name the same sectors any number of times.
const MAX_BYTES: u64 = 8 << 30;

/// What [`Retail::export`] did.
#[derive(Debug, Default)]
pub struct Exported {
    /// How many files it wrote.
    pub files: usize,
    /// Why some things were left out.
    pub skipped: Vec<Error>,
}

/// The folders being written.
struct Output<'p> {
    root: &'p Path,
    replace: bool,
    /// The image's own files.
    inputs: &'p [PathBuf],
    folders: BTreeMap<String, Extractor>,
    bytes: u64,
    done: Exported,
    /// The first failure to write, which ends the export.
    failure: Option<Error>,
}

impl Output<'_> {
    fn write(&mut self, folder: &str, name: &str, bytes: &[u8]) -> Result<()> {
        self.try_write(folder, name, bytes)
            .inspect_err(|error| self.failure = Some(error.clone()))
    }

    fn try_write(&mut self, folder: &str, name: &str, bytes: &[u8]) -> Result<()> {
        self.bytes += bytes.len() as u64;
        if self.bytes > MAX_BYTES {
            return Err(bad_image(format!("the export is over {MAX_BYTES} bytes")));
        }
        let mut extractor = match self.folders.remove(folder) {
            Some(known) => known,
            None => Extractor::new(self.root, self.replace)?.inside(folder)?,
        };
        if self.replace {
            let path = self.root.join(folder).join(name);
            Files::default()
                .reads(self.inputs)
                .writes([path], kind_of(name))
                .check()?;
        }
        extractor.file(name, bytes)?;
        self.folders.insert(folder.into(), extractor);
        self.done.files += 1;
        Ok(())
    }

    /// Exports one thing. If it cannot be read the others still are.
    fn attempt(&mut self, export: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let skipped = export(self).err();
        self.failure.clone().map_or(Ok(()), Err)?;
        self.done.skipped.extend(skipped);
        Ok(())
    }
}

fn kind_of(name: &str) -> FileKind {
    match name.rsplit('.').next() {
        Some("png") => FileKind::PNG,
        Some("wav") => FileKind::WAV,
        _ => FileKind::new("a glTF file", |_, head| head.starts_with(b"glTF")),
    }
}

impl Retail {
    /// Writes levels and animated characters as glTF, textures, stills and sheets of movies' frames as
    /// PNG, and samples, songs, speech and movies' sound as WAV. Each file is written whole or not at all; one that is there and differs is kept unless `replace` is set.
    ///
    /// # Errors
    /// If a file cannot be written. What cannot be read is [skipped](Exported::skipped).
    pub fn export(&self, folder: &Path, replace: bool) -> Result<Exported> {
        let mut retail = self.clone();
        retail.image.verifies = true;
        let mut out = Output {
            root: folder,
            replace,
            inputs: self.image.disc.files(),
            folders: BTreeMap::new(),
            bytes: 0,
            done: Exported::default(),
            failure: None,
        };
        let image = &retail.image;
        let streams = image.disc.keeps_streams();
        out.done.skipped.extend(image.need_streams().err());
        if self.levels().is_empty() {
            out.done
                .skipped
                .push(bad_image("the disc's file table lists no levels"));
        }
        let mut spoken = BTreeSet::new();
        for entry in self.levels() {
            out.attempt(|out| retail.export_level(entry, out))?;
            // Levels share files of speech.
            let is_new = match image.extent(Part::Speech.of(entry.number.0)) {
                Ok(extent) => spoken.insert(extent.lba),
                Err(_) => image.has(Part::SpeechTable.of(entry.number.0)),
            };
            if streams && is_new {
                out.attempt(|out| sounds::speech(image, entry, out))?;
            }
        }
        for file in File::STILLS.into_iter().filter(|file| image.has(*file)) {
            out.attempt(|out| movies::still(image, file, out))?;
        }
        for file in File::MOVIES
            .map(File)
            .filter(|file| streams && image.has(*file))
        {
            out.attempt(|out| movies::movie(image, file, out))?;
        }
        for body in File::banks().filter(|file| image.has(*file)) {
            out.attempt(|out| sounds::bank(image, body, out))?;
        }
        let mut played = BTreeSet::new();
        for set in image.exe.sound_sets() {
            out.attempt(|out| match set? {
                set if set.count > 0 && played.insert((set.songs, set.music)) => {
                    sounds::songs(image, set.songs, set.music, out)
                }
                _ => Ok(()),
            })?;
        }
        Ok(out.done)
    }

    fn export_level(&self, entry: &LevelEntry, out: &mut Output<'_>) -> Result<()> {
        let (scene, _) = self.decode(entry, Detail::Full.into())?;
        if let Some(error) = scene
            .opening
            .filter(|error| error.kind() != ErrorKind::Missing)
        {
            out.done
                .skipped
                .push(error.during(format_args!("{}'s opening cinematic", entry.name)));
        }
        let level = scene.level;
        let mut textures = Textures::new(&level.scenery.video);
        out.write(
            &entry.name,
            "level.glb",
            &models::level(&level, &mut textures)?,
        )?;
        for who in &level.characters {
            out.write(
                &entry.name,
                &format!("{}.glb", who.name),
                &models::character(&level, who, &mut textures)?,
            )?;
        }
        let folder = format!("{}/textures", entry.name);
        textures
            .made()
            .try_for_each(|(name, png)| out.write(&folder, &format!("{name}.png"), png))
    }
}
