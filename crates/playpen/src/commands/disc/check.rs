//! `playpen disc check`.

use std::path::PathBuf;

use playpen_retail::Verdict;

use crate::output::{Answer, print};

/// Tests your own retail disc against every figure that is known of it
#[derive(clap::Args)]
#[command(after_help = "Please report what it prints. The report\n\
holds none of the game's content. The exit status is 1 if a figure fails or cannot be read.\n\n\
Example:\n  playpen disc check game.cue")]
pub struct Check {
    /// An image of SLUS-00650
    image: PathBuf,
}

impl Check {
    pub fn run(self) -> miette::Result<Answer> {
        let report = super::open_retail(&self.image)?.check();
        print(|out| write!(out, "{report}"))?;
        Ok((report.count(Verdict::Failed) == 0).into())
    }
}
