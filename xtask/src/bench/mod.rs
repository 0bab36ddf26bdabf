//! Measures the project against its speed targets. docs/performance.md gives the method.

mod commands;
mod growth;
mod oracle;
mod simulation;
mod table;

use std::path::PathBuf;
use std::time::Duration;

use cpu_time::ProcessTime;
use miette::Result;

use crate::outside::catalogue::Folder;
use crate::peer::Peer;
use table::Table;

/// Prints a table of speeds and their targets
///
/// Times are CPU time, so a busy machine disturbs them little. Each is the median of several runs.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  cargo xtask bench ~/psx-programs --peer pcsx_rearmed_libretro.so"
)]
pub struct Command {
    /// The folder of outside programs, as for `outside`; the rows that need them are left out without it
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    peer: Option<Peer>,
    /// Only these parts of the table
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    only: Vec<Part>,
    /// How many runs each figure is the median of
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// The program to time, in place of a release build of it
    #[arg(long, value_name = "FILE")]
    playpen: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    /// Whole processes: memory, a comparison, the walker
    Commands,
    /// The five workloads, beside the peer
    Workloads,
    /// Every homebrew program, beside the peer; not run unless named
    Homebrew,
    /// A second thread, busy code and snapshots
    Oracle,
    /// Stepping and cloning the game
    Simulation,
    /// Time and memory at ten times the usual input; not run unless named
    Growth,
}

/// How many times to repeat a measurement.
#[derive(Clone, Copy, Debug)]
struct Runs(u8);

impl Runs {
    /// The median of each of the `N` figures that `measure` gives. They are taken in turn, so
    /// whatever else the machine is doing weighs on all of them alike.
    fn medians<const N: usize>(
        self,
        mut measure: impl FnMut() -> Result<[f64; N]>,
    ) -> Result<[f64; N]> {
        let runs = (0..self.0).map(|_| measure()).collect::<Result<Vec<_>>>()?;
        Ok(std::array::from_fn(|figure| {
            let mut values: Vec<f64> = runs.iter().map(|run| run[figure]).collect();
            values.sort_by(f64::total_cmp);
            values[values.len() / 2]
        }))
    }
}

/// The CPU time that `work` takes.
fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<Duration, E> {
    let start = ProcessTime::now();
    let result = work()?;
    let time = start.elapsed();
    std::hint::black_box(result);
    Ok(time)
}

impl Command {
    /// Returns whether every target that was measured is met.
    pub fn run(self) -> Result<bool> {
        let wants = |part| {
            self.only.contains(&part)
                || self.only.is_empty() && ![Part::Homebrew, Part::Growth].contains(&part)
        };
        let runs = Runs(self.runs);
        let peer = self.peer.as_ref();
        let mut table = Table::start();
        // First, while this process is small: a child's peak memory starts from its parent's.
        if wants(Part::Growth) {
            growth::measure(self.playpen.as_deref(), runs, &mut table)?;
        }
        if wants(Part::Commands) {
            commands::measure(self.playpen.as_deref(), runs, &mut table)?;
        }
        match &self.folder {
            Some(root) => {
                let folder = Folder::search(root, None)?;
                if wants(Part::Workloads) {
                    oracle::workloads(&folder, peer, runs, &mut table)?;
                }
                if wants(Part::Homebrew) {
                    oracle::homebrew(&folder, peer, runs, &mut table)?;
                }
                if wants(Part::Oracle) {
                    oracle::second_thread(&folder, runs, &mut table)?;
                    oracle::busy_code(&folder, runs, &mut table)?;
                    oracle::snapshots(&folder, runs, &mut table)?;
                }
            }
            None => table.absent("The oracle's speed", "name a folder of outside programs"),
        }
        if wants(Part::Simulation) {
            simulation::measure(runs, &mut table)?;
        }
        Ok(table.all_met())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_figure_has_a_median_of_its_own() {
        let mut runs = [[9.0, 1.0], [1.0, 2.0], [5.0, 30.0]].into_iter();
        assert_eq!(
            Runs(3).medians(|| Ok(runs.next().unwrap())).unwrap(),
            [5.0, 2.0]
        );
    }
}
