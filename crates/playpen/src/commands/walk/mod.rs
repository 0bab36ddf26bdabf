//! `playpen walk`.

mod report;

use std::path::PathBuf;
use std::time::Duration;

use indicatif::ProgressBar;
use playpen_content::Scenario;
use playpen_sim::Level;
use playpen_walker::{Jobs, Walker, Watcher};

use crate::output::{Answer, file_of, progress, seconds};
use crate::source::Source;

/// The longest that `--optimize` may be asked to search: a week.
const MOST_SECONDS: f64 = 604_800.0;

/// Wins levels with nothing but the pad, and writes each run as a scenario
///
/// It knows no level: it plans from the geometry and the rules, and the same seed always gives the same
/// run. The exit status is 1 if a level was not won, or has no goal; it then says what it could not do,
/// and from where.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  playpen walk --out runs\n  \
    playpen walk first --pack my-levels --out runs --map first.svg\n  \
    playpen walk --from runs/first.toml --pack my-levels --optimize 10 --out faster\n  \
    playpen walk --campaign --out runs")]
pub struct Walk {
    /// The levels to win; with none, every level but the hub
    #[arg(value_name = "LEVEL")]
    levels: Vec<String>,
    /// What the game's random state is made from
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Walks each level on this many seeds, counting up from --seed
    #[arg(long, value_name = "COUNT", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    seeds: u32,
    /// Writes each run as DIR/LEVEL.toml, and each failure as DIR/LEVEL.unfinished.toml and .svg
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Draws the level from above with the route; of several runs, each as FILE.LEVEL.svg
    #[arg(long, value_name = "FILE.svg", value_parser = file_of("svg"))]
    map: Option<PathBuf>,
    /// Then searches this long for a faster run of each level; Ctrl-C ends the search and keeps the best
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| seconds(text, 0.0, MOST_SECONDS))]
    optimize: Option<Duration>,
    /// Starts from a recorded run: finishes it if it stops short, and improves it with --optimize
    #[arg(long, value_name = "SCENARIO", conflicts_with_all = ["levels", "seed", "seeds"])]
    from: Option<PathBuf>,
    /// Plays a new game through the hub to its ending, as one run: DIR/campaign.toml
    #[arg(long, conflicts_with_all = ["levels", "from", "seeds", "optimize"])]
    campaign: bool,
    /// Gives a level up after simulating this many frames
    #[arg(long, value_name = "FRAMES", default_value_t = Walker::EFFORT, value_parser = clap::value_parser!(u64).range(..=100_000_000_000))]
    effort: u64,
    /// Lists each errand on stderr as it is begun
    #[arg(long, short)]
    verbose: bool,
    /// Prints a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
}

impl Walk {
    pub fn run(self) -> miette::Result<Answer> {
        let library = if self.levels.is_empty() && self.from.is_none() {
            self.source.open_whole()?
        } else {
            self.source.open()?
        };
        report::prepare(&self)?;
        if self.optimize.is_some() {
            crate::interrupt::defer();
            if self.out.is_none() {
                crate::output::tell("with no --out DIR, the faster run will not be kept");
            }
        }
        let meter = Meter {
            bar: progress(0, "{bar:24} {pos}/{len} {wide_msg}"),
            verbose: self.verbose,
        };
        let jobs = Jobs {
            library: &*library,
            effort: self.effort,
            optimize: self.optimize,
            watcher: &meter,
        };
        let results = if self.campaign {
            jobs.campaign(self.seed)
        } else if let Some(path) = &self.from {
            jobs.finish(Scenario::open(path)?)
        } else {
            let seeds = (0..self.seeds).map(|count| self.seed.wrapping_add(count));
            jobs.levels(&self.levels, &seeds.collect::<Vec<_>>())
        };
        meter.bar.finish_and_clear();
        report::deliver(&self, &library, &results?)
    }
}

/// Progress on stderr: a bar if that is a terminal, and with `--verbose` a line for each errand.
struct Meter {
    bar: ProgressBar,
    verbose: bool,
}

impl Watcher for Meter {
    fn expect(&self, walks: usize) {
        self.bar.set_length(walks as u64);
    }

    fn count_one(&self) {
        self.bar.inc(1);
    }

    fn tell(&self, level: &Level, doing: &str) {
        let line = format!("{}: {doing}", level.name);
        if self.verbose {
            self.bar.suspend(|| crate::output::tell(&line));
        }
        self.bar.set_message(line);
    }

    fn is_interrupted(&self) -> bool {
        crate::interrupt::is_pending()
    }
}
