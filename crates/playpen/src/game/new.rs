//! `playpen new`.

use std::fs;
use std::path::PathBuf;

use miette::miette;
use playpen_content::STARTER;

use crate::output::{Answer, print, save};

/// Starts a pack: a folder of level sources, with one small level to change
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playpen new my-pack\n  playpen play first --pack my-pack")]
pub struct New {
    /// The folder to make; it may exist, but nothing in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl New {
    pub fn run(self) -> miette::Result<Answer> {
        let files: Vec<_> = STARTER
            .iter()
            .map(|(path, text)| (self.folder.join(path), text))
            .collect();
        if let Some((path, _)) = files
            .iter()
            .find(|(path, _)| path.symlink_metadata().is_ok())
        {
            let help = "give a new folder, or use this one with --pack";
            return Err(miette!(help = help, "{} is there already", path.display()));
        }
        for (path, text) in &files {
            let folder = path.parent().unwrap_or(&self.folder);
            fs::create_dir_all(folder).map_err(|error| {
                miette!(
                    help = "give a place that you may write to",
                    "cannot make {}: {error}",
                    folder.display()
                )
            })?;
            save(path, text.as_bytes())?;
        }
        print(|out| {
            files
                .iter()
                .try_for_each(|(path, _)| writeln!(out, "wrote {}", path.display()))?;
            writeln!(
                out,
                "play it with: playpen play first --pack {:?}",
                self.folder
            )
        })?;
        Ok(Answer::Yes)
    }
}
