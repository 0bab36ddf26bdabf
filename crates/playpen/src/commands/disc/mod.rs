//! The disc commands.

mod check;
mod chosen;
mod export;
mod extract;
mod info;
mod ls;

use std::path::Path;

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

/// Opens each image at `path`, and says on stderr what had to be repaired.
fn open(path: &Path) -> miette::Result<Vec<Image>> {
    let images = psx_disc::open_all(path)?;
    for repair in images.iter().flat_map(Image::repairs) {
        tell(format_args!("repaired: {repair}"));
    }
    Ok(images)
}

/// Opens the retail disc, and says on stderr what its image lacks.
pub fn open_retail(path: &Path) -> miette::Result<Retail> {
    let retail = Retail::open(path)?;
    retail.notes().iter().for_each(tell);
    Ok(retail)
}

/// A bar that counts sectors.
fn progress(sectors: u64) -> indicatif::ProgressBar {
    crate::output::progress(sectors, "{wide_bar} {pos}/{len}")
}
