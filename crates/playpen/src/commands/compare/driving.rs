//! The options that say how the original is driven, for `compare` and `trace`.

use std::path::PathBuf;

use playpen_compare::Options;

use crate::output::tell;
use crate::source::Source;

/// Names the folder of the cache, in place of the system's.
const CACHE_VARIABLE: &str = "PLAYPEN_CACHE";

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Driving the original")]
pub struct Driving {
    /// A profile in the place of the built-in one
    #[arg(long, value_name = "FILE")]
    pub profile: Option<PathBuf>,
    /// Lays a file's keys over the profile's; may be repeated
    #[arg(long, value_name = "FILE")]
    pub amend: Vec<PathBuf>,
    /// Boots afresh, and keeps nothing in the cache (PLAYPEN_CACHE names its folder)
    #[arg(long)]
    pub no_cache: bool,
    /// Prints what scripts log and what the original prints
    #[arg(long)]
    pub verbose: bool,
}

impl Driving {
    pub fn options(&self, source: &Source) -> Options {
        Options {
            pack: source.pack.clone(),
            disc: source.disc.clone(),
            profile: self.profile.clone(),
            amendments: self.amend.clone(),
            cache: if self.no_cache { None } else { cache_folder() },
            verbose: self.verbose,
            tell: |message| tell(message),
            ..Options::default()
        }
    }
}

/// Where Playpen keeps what it can make again.
fn cache_folder() -> Option<PathBuf> {
    match std::env::var_os(CACHE_VARIABLE).filter(|folder| !folder.is_empty()) {
        Some(folder) => Some(folder.into()),
        None => {
            directories::ProjectDirs::from("", "", "playpen").map(|dirs| dirs.cache_dir().into())
        }
    }
}
