//! `playpen new`.

use std::fs;
use std::path::PathBuf;

use miette::miette;
use playpen_content::starter;
use psx_files::shell;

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
        // Saves are kept by the pack's title, so each pack needs its own.
        let folder = std::path::absolute(&self.folder).unwrap_or_default();
        let title = folder
            .file_name()
            .map_or("My pack".into(), |name| name.to_string_lossy());
        let files = starter(&title).map(|(path, text)| (self.folder.join(path), text));
        if let Some((path, _)) = files
            .iter()
            .find(|(path, _)| path.symlink_metadata().is_ok())
        {
            let help = "give a new folder, or use this one with --pack";
            return Err(miette!(help = help, "{} is there already", path.display()));
        }
        for (count, (path, text)) in files.iter().enumerate() {
            let folder = make_folder(path.parent().unwrap_or(&self.folder));
            if let Err(error) = folder.and_then(|()| save(path, text.as_bytes())) {
                // Half a pack would be refused as one that is there already.
                for (written, _) in &files[..count] {
                    let _ = fs::remove_file(written);
                }
                return Err(error);
            }
        }
        print(|out| {
            for (path, _) in &files {
                writeln!(out, "wrote {}", path.display())?;
            }
            writeln!(
                out,
                "play it with: playpen play first --pack {}",
                shell::path(&self.folder)
            )
        })?;
        Ok(Answer::Yes)
    }
}
