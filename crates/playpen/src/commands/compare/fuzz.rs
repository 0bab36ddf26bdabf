//! The options of `playpen compare --fuzz`.

use std::path::PathBuf;

use lockstep::Fuzz;
use playpen_compare::{Entry, random};

use crate::output::{file_of, tell};

#[derive(clap::Args)]
#[command(next_help_heading = "Random pads")]
pub struct Fuzzing {
    /// Plays N random pads, shared among the scenarios, and shrinks the first that diverges
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    fuzz: Option<u32>,
    /// Frames in each pad; as the profile says if absent
    #[arg(long, value_name = "N", requires = "fuzz", value_parser = clap::value_parser!(u32).range(1..=i64::from(lockstep::limits::FRAMES)))]
    frames: Option<u32>,
    /// Chooses the pads
    #[arg(long, value_name = "N", requires = "fuzz", default_value_t = 1)]
    pub seed: u64,
    /// Where the shrunk scenario goes; a new file in this folder if absent
    #[arg(short, long, value_name = "FILE", requires = "fuzz", conflicts_with_all = ["record", "against"], value_parser = file_of("toml"))]
    pub out: Option<PathBuf>,
}

impl Fuzzing {
    /// Each scenario's random pads, if any are asked for.
    pub fn shares(&self, entries: &[Entry]) -> miette::Result<Option<Vec<Option<Fuzz>>>> {
        let Some(pads) = self.fuzz else {
            return Ok(None);
        };
        let mut all = Fuzz::new(pads);
        all.frames = self.frames;
        all.seed = self.seed;
        let shares = random::share(&all, entries);
        match random::count(&shares) {
            0 => miette::bail!(
                help = "give a scenario that is not a known failure",
                "there is no scenario to start random pads from"
            ),
            count if count > pads.into() => {
                tell(format_args!(
                    "playing {count} random pads, so that each scenario has one"
                ));
            }
            _ => {}
        }
        Ok(Some(shares))
    }
}
