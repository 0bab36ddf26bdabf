//! `playpen master`: the console edition's disc.

use std::path::PathBuf;

use miette::miette;
use playpen_compare::console;
use playpen_content::{Detail, Library};
use playpen_sim::level::LevelNumber;
use psx_disc::Disc;
use psx_files::Files;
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
        let library = self.source.open_whole()?;
        if !library
            .levels()
            .iter()
            .any(|level| level.number == LevelNumber::HUB)
        {
            return Err(miette!(
                help = "give the level that comes first `number = 1`",
                "the console edition starts in level 1, and {} has none",
                library.title()
            ));
        }
        let sheet = self.out.join("playpen.cue");
        output::make_folder(&self.out)?;
        let mut files = Files::default();
        if let Some(image) = &self.source.disc {
            files.reads([image]).reads(Disc::open(image)?.files());
        }
        files.writes([&sheet], Disc::SHEET_KIND);
        files.writes([sheet.with_extension("bin")], console::TRACK_KIND);
        files.check()?;
        let disc = whole_disc(&*library)?;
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
    let levels: Vec<_> = levels.collect::<Result<_, _>>()?;
    Ok(console::disc(&levels)?)
}
