//! `playpen disc extract`.

use std::fmt::Display;
use std::path::PathBuf;

use miette::miette;
use psx_disc::{CardFile, Disc, Entry, ErrorKind, Extractor, MemoryCard, Written};

use super::chosen::{self, Chosen};
use crate::output::{Answer, tell};

/// Copies the files of a disc or a memory card into a folder
#[derive(clap::Args)]
#[command(
    after_help = "Movies and XA sound are written as whole sectors of 2352 bytes, which FFmpeg plays, and a track\n\
that no file stands for as `Track 02.wav`. The exit status is 1 if something is missing, cut or damaged.\n\n\
Examples:\n  playpen disc extract game.cue -o files\n  playpen disc extract game.chd SYSTEM.CNF DATA/SOUND -o files"
)]
pub struct Extract {
    /// A disc image, a playlist or a memory card
    image: PathBuf,
    /// Only these files and directories
    paths: Vec<String>,
    /// The folder to write into; it is made if need be
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// Replace files that are there already and differ
    #[arg(long)]
    force: bool,
}

/// What has been written so far.
#[derive(Default)]
struct Tally {
    files: usize,
    raw: usize,
    faults: usize,
}

impl Tally {
    fn fault(&mut self, message: impl Display) {
        self.faults += 1;
        tell(message);
    }

    /// One damaged file is no reason to leave the others.
    fn attempt<T>(&mut self, name: &str, result: psx_disc::Result<T>) -> miette::Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.kind() == ErrorKind::Invalid => {
                self.fault(format_args!("left out {name}: {error}; {}", error.remedy()));
                Ok(None)
            }
            Err(error) if error.kind() == ErrorKind::WouldLose => Err(miette!(
                help = "choose another folder, or pass --force",
                "{error}"
            )),
            Err(error) => Err(error.into()),
        }
    }

    fn entries(
        &mut self,
        disc: &Disc,
        entries: &[Entry],
        extractor: &mut Extractor,
    ) -> miette::Result<()> {
        let bar = super::progress(entries.iter().map(|entry| u64::from(entry.sectors())).sum());
        for entry in entries {
            let path = &entry.path;
            let result = extractor.entry(disc, entry);
            bar.inc(entry.sectors().into());
            match bar.suspend(|| self.attempt(path, result))? {
                None | Some(Written::Directory) => continue,
                Some(Written::Data) => {}
                Some(Written::RawSectors) => self.raw += 1,
                Some(Written::Cut) => bar.suspend(|| {
                    self.fault(format_args!(
                        "{path} is cut: an image of 2048 bytes a sector cannot hold XA sound; use a .cue and .bin or a .chd"
                    ));
                }),
                Some(Written::Damaged(lba)) => bar.suspend(|| {
                    self.fault(format_args!("{path} is damaged, first in sector {lba}; copy or dump the disc again"));
                }),
            }
            self.files += 1;
        }
        Ok(())
    }

    /// Writes the tracks that no file stands for, and tells of what the image itself lacks.
    fn rest_of(
        &mut self,
        disc: &Disc,
        entries: &[Entry],
        extractor: &mut Extractor,
    ) -> miette::Result<()> {
        let has_files = disc.volume().is_ok();
        for track in &disc.tracks()[usize::from(has_files)..] {
            if !entries
                .iter()
                .any(|entry| entry.lba <= track.start && track.end <= entry.end())
            {
                let written = self.attempt(
                    &format!("track {}", track.number),
                    extractor.track(disc, track),
                )?;
                self.files += usize::from(written.is_some());
            }
        }
        if let Err(error) = disc.verify_checksums() {
            self.fault(format_args!("{error}; {}", error.remedy()));
        }
        self.faults += usize::from(disc.is_incomplete());
        Ok(())
    }

    fn saves(
        &mut self,
        card: &MemoryCard,
        saves: &[CardFile],
        extractor: &mut Extractor,
    ) -> miette::Result<()> {
        for save in saves {
            let name = save.name.trim_end();
            if let Some(damage) = card.damage_to(save) {
                self.fault(format_args!(
                    "left out: {damage}; repair a copy of the card with a card editor"
                ));
            } else if self
                .attempt(name, extractor.file(name, &card.bytes_of(save)))?
                .is_some()
            {
                self.files += 1;
            }
        }
        Ok(())
    }
}

impl Extract {
    pub fn run(self) -> miette::Result<Answer> {
        let all = chosen::open(&self.image, &self.paths)?;
        let mut tally = Tally::default();
        for (number, chosen) in (1..).zip(&all) {
            let mut extractor = Extractor::new(&self.out, self.force)?.sparing([&self.image]);
            if all.len() > 1 {
                extractor = extractor.inside(&format!("{}{number}", chosen.kind()))?;
            }
            match chosen {
                Chosen::Disc(disc, entries) => {
                    extractor = extractor.sparing(disc.files());
                    tally.entries(disc, entries, &mut extractor)?;
                    if self.paths.is_empty() {
                        tally.rest_of(disc, entries, &mut extractor)?;
                    }
                }
                Chosen::Card(card, saves) => {
                    tally.saves(card, saves, &mut extractor)?;
                    if self.paths.is_empty() {
                        for block in card.lost_blocks() {
                            tally.fault(format_args!(
                                "left out: block {block}, which is in use but belongs to no save"
                            ));
                        }
                    }
                }
            }
        }
        let plural = if tally.files == 1 { "" } else { "s" };
        let mut summary = format!("{} file{plural} in {}", tally.files, self.out.display());
        if tally.raw > 0 {
            summary += &format!(", {} of them as raw sectors", tally.raw);
        }
        tell(summary);
        Ok((tally.faults == 0).into())
    }
}
