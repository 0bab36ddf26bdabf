//! `playpen master`: the console edition's disc.

use std::path::PathBuf;

use playpen_content::{Detail, Library};
use psx_disc::Disc;
use rayon::prelude::*;

use crate::output::{self, Answer};
use crate::source::Source;

/// Writes the console edition, the same game built for the PlayStation, as playpen.cue and .bin
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  playpen master -o disc && playpen oracle run disc/playpen.cue --frames 600 --screenshot hub.png"
)]
pub struct Master {
    /// The folder to write to; it is made if need be
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    source: Source,
}

impl Master {
    pub fn run(self) -> miette::Result<Answer> {
        let disc = whole_disc(&*self.source.open_whole()?)?;
        output::make_folder(&self.out)?;
        let sheet = self.out.join("playpen.cue");
        disc.save(&sheet)?;
        output::print(|out| writeln!(out, "{}", sheet.display()))?;
        Ok(Answer::Yes)
    }
}

/// The console edition with every level of a library.
fn whole_disc(library: &dyn Library) -> miette::Result<Disc> {
    let levels = library
        .all_levels()
        .par_iter()
        .map(|entry| library.build(entry, Detail::Full.into()));
    Ok(playpen_compare::console::disc(
        &levels.collect::<Result<Vec<_>, _>>()?,
    )?)
}
