//! `playpen replay`.

use std::path::PathBuf;

use playpen_content::{Detail, Run, Scenario, Verdict};
use serde_json::json;

use crate::output::{Answer, print};
use crate::source::Source;

/// Plays a scenario with no window; prints `won`, `lost` or `unfinished`, the frames and a state hash
///
/// The exit status is 0 if it was won, and otherwise 1.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playpen replay runs/attic.toml")]
pub struct Replay {
    /// A scenario's TOML file
    scenario: PathBuf,
    /// Prints a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
}

impl Replay {
    pub fn run(self) -> miette::Result<Answer> {
        let scenario = Scenario::open(&self.scenario)?;
        let mut run = Run::start(self.source.open()?, &scenario, Detail::Rules)?;
        run.play(&scenario.pad)?;
        report_changed_level(&run);
        let (verdict, frames) = (run.verdict(), run.frames());
        let hash = format!("{:016x}", run.game().state_hash());
        let summary = json!({
            "result": verdict.to_string(),
            "frames": frames,
            "hash": hash,
            "level": run.level().name,
            "changed_level": run.changed_level(),
        });
        print(|out| {
            if self.json {
                writeln!(out, "{summary:#}")
            } else {
                writeln!(out, "{verdict} {frames} frames {hash}")
            }
        })?;
        Ok((verdict == Verdict::Won).into())
    }
}

/// Says on stderr if a recorded run has met a level that is no longer as it was.
pub fn report_changed_level(run: &playpen_content::Run) {
    if let Some(name) = run.changed_level() {
        crate::output::tell(format_args!(
            "warning: level `{name}` has changed since this run was recorded, so the run may go \
             differently; record it again, or remove `level_hash`"
        ));
    }
}
