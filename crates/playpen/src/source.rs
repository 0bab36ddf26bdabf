//! The options that say where levels come from.

use std::path::PathBuf;
use std::sync::Arc;

use playpen_content::{Library, Pack};

/// Flattened into every command that names a level.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Source {
    /// Takes the levels from a folder of sources, not from the built-in game
    #[arg(long, value_name = "DIR")]
    pub pack: Option<PathBuf>,
    /// Takes the levels from your own copy of SLUS-00650; not yet run on a retail disc
    #[arg(long, value_name = "IMAGE", conflicts_with = "pack")]
    pub disc: Option<PathBuf>,
}

impl Source {
    pub fn open(&self) -> miette::Result<Arc<dyn Library>> {
        if let Some(image) = &self.disc {
            return Ok(Arc::new(crate::commands::disc::open_retail(image)?));
        }
        Ok(Arc::new(match &self.pack {
            Some(folder) => Pack::open(folder)?,
            None => Pack::built_in()?,
        }))
    }
}
