//! `playpen new`.

use std::fs;
use std::path::PathBuf;

use miette::miette;
use playpen_content::STARTER;

use crate::output::{Answer, make_folder, print, save};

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
        for (count, (path, text)) in files.iter().enumerate() {
            let folder = make_folder(path.parent().unwrap_or(&self.folder));
            // Half a pack would be refused as one that is there already.
            let undo = |_: &_| {
                files[..count]
                    .iter()
                    .for_each(|it| _ = fs::remove_file(&it.0))
            };
            (folder.and_then(|()| save(path, text.as_bytes()))).inspect_err(undo)?;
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
