//! The disc commands.

mod check;
mod export;
mod extract;
mod info;
mod ls;

use std::path::Path;

use miette::miette;
use playpen_retail::Retail;
use psx_disc::Image;

use crate::output::{Answer, tell};

/// Looks into a disc image, a PlayStation executable or a memory card
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  playpen master -o disc && playpen disc ls disc/playpen.cue")]
pub enum Command {
    Info(info::Info),
    Ls(ls::List),
    Extract(extract::Extract),
    Check(check::Check),
    Export(export::Export),
}

impl Command {
    pub fn run(self) -> miette::Result<Answer> {
        match self {
            Self::Info(info) => info.run(),
            Self::Ls(list) => list.run(),
            Self::Extract(extract) => extract.run(),
            Self::Check(check) => check.run(),
            Self::Export(export) => export.run(),
        }
    }
}

/// Opens an image of any kind, and says on stderr what had to be repaired.
pub fn open(path: &Path) -> miette::Result<Image> {
    let image = psx_disc::open(path)?;
    image
        .repairs()
        .iter()
        .for_each(|repair| tell(format_args!("repaired: {repair}")));
    Ok(image)
}

/// Opens the retail disc, and says on stderr what its image lacks.
pub fn open_retail(path: &Path) -> miette::Result<Retail> {
    let retail = Retail::open(path)?;
    retail.notes().iter().for_each(tell);
    Ok(retail)
}

/// A bar on stderr, which is drawn only on a terminal.
fn progress(sectors: u64) -> indicatif::ProgressBar {
    indicatif::ProgressBar::new(sectors).with_finish(indicatif::ProgressFinish::AndClear)
}

fn has_no_files(path: &Path) -> miette::Report {
    miette!(
        help = "`playpen disc info` describes it",
        "{} is an executable, and has no files in it",
        path.display()
    )
}
