//! `playpen master`: the console edition's disc.

use std::path::PathBuf;

use playpen_content::{Detail, Library};
use psx_disc::Disc;
use rayon::prelude::*;

use crate::game::Source;
use crate::output::{self, Answer};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Writes the console edition, the same game built for the PlayStation, as playpen.cue and .bin
    #[command(
        after_help = "Example:\n  playpen master -o disc && playpen oracle run disc/playpen.cue --frames 600 --screenshot hub.png"
    )]
    Master {
        /// The folder to write to; it is made if need be
        #[arg(short, long = "out", alias = "output", value_name = "DIR")]
        output: PathBuf,
        #[command(flatten)]
        source: Source,
    },
}

impl Command {
    pub fn run(self) -> miette::Result<Answer> {
        let Self::Master {
            output: folder,
            source,
        } = self;
        let disc = whole_disc(&*source.open()?)?;
        output::make_folder(&folder)?;
        let sheet = folder.join("playpen.cue");
        disc.save(&sheet)?;
        output::print(|out| writeln!(out, "{}", sheet.display()))?;
        Ok(Answer::Yes)
    }
}

/// The console edition with every level of a library.
pub fn whole_disc(library: &dyn Library) -> miette::Result<Disc> {
    let levels = library
        .all_levels()
        .par_iter()
        .map(|entry| library.build(entry, Detail::Full.into()));
    Ok(playpen_console::disc(
        &levels.collect::<Result<Vec<_>, _>>()?,
    )?)
}
