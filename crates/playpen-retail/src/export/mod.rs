//! Writing a disc's levels, characters, pictures and sounds in formats that other programs read.

mod gltf;
mod models;
mod pictures;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use playpen_content::{Detail, Error, LevelEntry, Library, Result};
use psx_disc::Extractor;
use psx_media::{bs, spu, wav};

use self::pictures::Textures;
use crate::Retail;
use crate::bytes::REMEDY;
use crate::files::{File, Part};
use crate::format::{sound, speech};

/// The most that one export writes. A file table can name the same sectors any number of times.
const MAX_BYTES: u64 = 8 << 30;

/// What [`Retail::export`] did.
#[derive(Debug, Default)]
#[non_exhaustive]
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
        let refused = |error: psx_disc::Error| Error::new(error.to_string(), error.remedy());
        self.bytes += bytes.len() as u64;
        if self.bytes > MAX_BYTES {
            return Err(Error::new(
                format!("the export is over {MAX_BYTES} bytes"),
                REMEDY,
            ));
        }
        let mut extractor = match self.folders.remove(folder) {
            Some(known) => known,
            None => Extractor::new(self.root.join(folder), self.replace).map_err(refused)?,
        };
        extractor.file(name, bytes).map_err(refused)?;
        self.folders.insert(folder.into(), extractor);
        self.done.files += 1;
        Ok(())
    }

    /// Exports one thing. If it cannot be read the others still are.
    fn attempt(&mut self, export: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let skipped = export(self).err();
        self.done.skipped.extend(skipped);
        self.failure.take().map_or(Ok(()), Err)
    }
}

impl Retail {
    /// Writes levels and animated characters as glTF, textures and stills as PNG, and sounds as WAV. Each
    /// file is written whole or not at all; one that is there and differs is kept unless `replace` is set.
    ///
    /// # Errors
    /// If a file cannot be written. What cannot be read is [skipped](Exported::skipped).
    pub fn export(&self, folder: &Path, replace: bool) -> Result<Exported> {
        let (folders, done) = Default::default();
        let mut out = Output {
            root: folder,
            replace,
            folders,
            bytes: 0,
            done,
            failure: None,
        };
        let mut spoken = BTreeSet::new();
        for entry in self.levels() {
            out.attempt(|out| self.export_level(entry, out))?;
            // Levels share files of speech.
            if let Ok(extent) = self.image.extent(Part::Speech.of(entry.number.0))
                && spoken.insert(extent.lba)
            {
                out.attempt(|out| self.export_speech(entry, out))?;
            }
        }
        for file in File::STILLS.into_iter().filter(|it| self.image.has(*it)) {
            out.attempt(|out| self.export_still(file, out))?;
        }
        for (samples, header) in File::banks().filter(|it| self.image.has(it.0)) {
            out.attempt(|out| self.export_bank(samples, header, out))?;
        }
        Ok(out.done)
    }

    fn export_level(&self, entry: &LevelEntry, out: &mut Output<'_>) -> Result<()> {
        let level = self.decode(entry, Detail::Full.into())?.0.level;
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

    fn export_speech(&self, entry: &LevelEntry, out: &mut Output<'_>) -> Result<()> {
        let (database, folder) = (entry.number.0, format!("{}/speech", entry.name));
        for line in speech::lines(self.image.read(Part::SpeechTable.of(database))?.bytes())? {
            let sectors = self
                .image
                .stream(Part::Speech.of(database), line.start, line.sectors)?;
            let (frames, rate) = speech::sound(sectors, line.channel)?;
            out.write(
                &folder,
                &format!("{}.wav", line.number),
                &wav::stereo(&frames, rate),
            )?;
        }
        Ok(())
    }

    fn export_still(&self, file: File, out: &mut Output<'_>) -> Result<()> {
        let picture = bs::decode(&self.image.read(file)?.data, 512, 240);
        let picture = picture.map_err(|error| Error::new(format!("{file}: {error}"), REMEDY))?;
        let pixels: Vec<_> = picture
            .pixels()
            .iter()
            .map(|[r, g, b]| [*r, *g, *b, 255])
            .collect();
        out.write(
            "stills",
            &format!("{}.png", file.0),
            &pictures::png(picture.width(), &pixels)?,
        )
    }

    /// A sample has no rate of its own. An effect's is that of its note; any other plays at its centre note.
    fn export_bank(&self, samples: File, header: File, out: &mut Output<'_>) -> Result<()> {
        let (body, bank) = (
            self.image.read(samples)?,
            sound::bank(self.image.read(header)?.bytes())?,
        );
        let mut rates = BTreeMap::new();
        if samples >= File::FIRST_EFFECTS {
            for [program, tone, note] in self.image.exe.effects()? {
                let tone = bank
                    .programs
                    .get(usize::from(program))
                    .and_then(|it| it.get(usize::from(tone)));
                rates.extend(
                    tone.filter(|_| note != 0)
                        .map(|it| (it.sample, it.rate(note))),
                );
            }
        }
        for (number, range) in (1..).zip(bank.samples) {
            let sample = spu::decode(body.bytes().part(range.start, range.len())?.data);
            let sound = wav::mono(
                &sample.samples,
                rates.get(&number).copied().unwrap_or(44_100),
            );
            out.write(
                &format!("sounds/bank-{}", samples.0),
                &format!("{number}.wav"),
                &sound,
            )?;
        }
        Ok(())
    }
}
