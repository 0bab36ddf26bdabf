//! `playpen disc extract`.

use std::path::PathBuf;

use psx_disc::{Disc, ErrorKind, Extractor, Image, Written};

use super::ls::{chosen, chosen_saves};
use crate::output::{Answer, tell};

/// Copies the files of a disc or a memory card into a folder
#[derive(clap::Args)]
#[command(
    after_help = "Movies and XA sound are written as whole sectors of 2352 bytes, which FFmpeg plays.\n\
The exit status is 1 if some files could not be read.\n\n\
Examples:\n  playpen disc extract game.cue -o files\n  playpen disc extract game.chd SYSTEM.CNF DATA/SOUND -o files"
)]
pub struct Extract {
    /// A disc image or a memory card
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

impl Extract {
    pub fn run(self) -> miette::Result<Answer> {
        match super::open(&self.image)? {
            Image::Disc(disc) => self.disc(&disc),
            Image::Card(card) => {
                let files = chosen_saves(&card, &self.paths)?;
                let mut extractor = Extractor::new(&self.out, self.force)?;
                for file in &files {
                    extractor.file(
                        file.name.trim_end(),
                        &card.read_file(&file.name).unwrap_or_default(),
                    )?;
                }
                self.report(files.len(), 0);
                Ok(Answer::Yes)
            }
            Image::Exe(_) => Err(super::has_no_files(&self.image)),
        }
    }

    fn disc(&self, disc: &Disc) -> miette::Result<Answer> {
        let entries = chosen(disc, &self.paths)?;
        let mut extractor = Extractor::new(&self.out, self.force)?;
        let bar = super::progress(entries.iter().map(|entry| u64::from(entry.sectors())).sum());
        let (mut files, mut raw, mut whole) = (0, 0, true);
        for entry in &entries {
            match extractor.entry(disc, entry) {
                Ok(written) => {
                    files += usize::from(written != Written::Directory);
                    raw += usize::from(written == Written::RawSectors);
                }
                // One damaged file is no reason to leave the others.
                Err(error) if error.kind() == ErrorKind::Invalid => {
                    whole = false;
                    bar.suspend(|| {
                        tell(format_args!(
                            "left out {}: {error}; {}",
                            entry.path,
                            error.remedy()
                        ))
                    });
                }
                Err(error) if error.kind() == ErrorKind::Exists => {
                    return Err(miette::miette!(
                        help = "choose another folder, or pass --force",
                        "{error}"
                    ));
                }
                Err(error) => return Err(error.into()),
            }
            bar.inc(entry.sectors().into());
        }
        drop(bar);
        self.report(files, raw);
        Ok(whole.into())
    }

    fn report(&self, files: usize, raw: usize) {
        let raw = if raw > 0 {
            format!(", {raw} of them as raw sectors")
        } else {
            String::new()
        };
        tell(format_args!(
            "{files} file{} in {}{raw}",
            if files == 1 { "" } else { "s" },
            self.out.display()
        ));
    }
}
