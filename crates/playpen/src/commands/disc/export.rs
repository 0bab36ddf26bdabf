//! `playpen disc export`.

use std::path::PathBuf;

use crate::output::{Answer, print, tell};

/// Writes your own retail disc's levels and characters as glTF, pictures as PNG, and sounds and songs as WAV
#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 if something was skipped.\n\n\
Example:\n  playpen disc export game.cue -o out")]
pub struct Export {
    /// An image of SLUS-00650
    image: PathBuf,
    /// The folder to write into; it is made if need be
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// Replace files that are there already and differ
    #[arg(long)]
    force: bool,
}

impl Export {
    pub fn run(self) -> miette::Result<Answer> {
        let done = super::open_retail(&self.image)?.export(&self.out, self.force)?;
        for error in &done.skipped {
            tell(format_args!("skipped: {error}"));
        }
        print(|out| writeln!(out, "wrote {} files to {}", done.files, self.out.display()))?;
        Ok(done.skipped.is_empty().into())
    }
}
