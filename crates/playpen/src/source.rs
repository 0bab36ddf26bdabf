//! The options that say where levels come from.

use std::path::PathBuf;
use std::sync::Arc;

use miette::miette;
use playpen_content::{Library, Pack, Scenario, Setting};

use crate::output::tell;

/// Flattened into every command that names a level.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Source {
    /// Takes the levels from a folder of sources, not from the built-in game
    #[arg(long, value_name = "DIR")]
    pub pack: Option<PathBuf>,
    /// Takes the levels from your own copy of SLUS-00650
    #[arg(long, value_name = "IMAGE", conflicts_with = "pack")]
    pub disc: Option<PathBuf>,
}

impl Source {
    /// For work on levels that are named. A file of the pack that is not read gets a warning.
    pub fn open(&self) -> miette::Result<Arc<dyn Library>> {
        let library = self.read()?;
        for error in library.left_out()? {
            tell(format_args!("warning: {error}; {}", error.remedy()));
        }
        Ok(library)
    }

    /// For work on every level. A file of the pack that is not read is an error.
    pub fn open_whole(&self) -> miette::Result<Arc<dyn Library>> {
        let library = self.read()?;
        match library.left_out()?.into_iter().next() {
            Some(error) => Err(error.into()),
            None => Ok(library),
        }
    }

    /// For playing a scenario.
    pub fn open_for(&self, scenario: &Scenario) -> miette::Result<Arc<dyn Library>> {
        if self.disc.is_some()
            && matches!(scenario.setting, Setting::Arena(_))
            && !scenario.campaign
        {
            return Err(miette!(
                help = "leave out --disc, or give the scenario a `level`",
                "an arena takes nothing from the disc"
            ));
        }
        self.open()
    }

    fn read(&self) -> miette::Result<Arc<dyn Library>> {
        if let Some(image) = &self.disc {
            return Ok(Arc::new(crate::commands::disc::open_retail(image)?));
        }
        Ok(Arc::new(match &self.pack {
            Some(folder) => Pack::open(folder)?,
            None => Pack::built_in()?,
        }))
    }
}
