//! `playpen replay`.

use std::path::PathBuf;

use miette::miette;
use playpen_content::{Departure, Detail, Run, RunFile, Scenario, Verdict};
use serde_json::json;

use crate::output::{Answer, print, tell};
use crate::source::Source;

/// Plays a scenario with no window; prints `won`, `lost` or `unfinished`, the frames and a state hash
///
/// The exit status is 0 if it was won without departing from its recording, and otherwise 1.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playpen replay runs/attic.toml")]
pub struct Replay {
    /// A scenario's TOML file
    scenario: PathBuf,
    /// First writes what happens now into the scenario's `[recorded]` table
    #[arg(long)]
    update: bool,
    /// Prints a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
}

impl Replay {
    pub fn run(self) -> miette::Result<Answer> {
        let mut scenario = Scenario::open(&self.scenario)?;
        let library = self.source.open_for(&scenario)?;
        if self.update {
            if let Some(kept) = RunFile::open(&self.scenario)?.save(&scenario, &library)? {
                return Err(miette!(
                    help = "give the --pack or --disc that it was recorded with, or remove its [recorded] table",
                    "{} {kept}",
                    self.scenario.display()
                ));
            }
            scenario = Scenario::open(&self.scenario)?;
        }
        let mut run = Run::start(library, &scenario, Detail::Rules)?;
        run.play(&scenario.pad)?;
        let departure = run.final_departure();
        report_recording(&scenario, departure.as_ref());
        let verdict = run.verdict();
        let hash = format!("{:016x}", run.game().state_hash());
        let summary = json!({
            "result": verdict.to_string(),
            "frames": run.frames(),
            "hash": hash,
            "level": run.level().name,
            "departs_at": departure.as_ref().map(|departure| departure.frame),
            "changed_level": departure.as_ref().map(|departure| &departure.level),
        });
        print(|out| {
            if self.json {
                writeln!(out, "{summary:#}")
            } else {
                writeln!(out, "{verdict} {} frames {hash}", run.frames())
            }
        })?;
        Ok((verdict == Verdict::Won && departure.is_none()).into())
    }
}

/// Says on stderr where a run left its recording, or that it has one which cannot be checked.
pub fn report_recording(scenario: &Scenario, departure: Option<&Departure>) {
    if let Some(departure) = departure {
        tell(departure);
        tell(
            "if the pad or the level was meant to change, `playpen replay --update` records it again",
        );
    }
    if scenario.has_level_hash() {
        tell(
            "this run's `level_hash` cannot be checked; `playpen replay --update` puts a recording in its place",
        );
    }
}
