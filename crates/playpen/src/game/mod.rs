//! The commands that list levels, play scenarios with no window and start packs.

mod levels;
mod new;
mod replay;
mod source;
mod trace;

use playpen_content::Run;

pub use self::source::Source;
use crate::output::{Answer, tell};

#[derive(clap::Subcommand)]
pub enum Command {
    Levels(levels::Levels),
    Trace(trace::Trace),
    Replay(replay::Replay),
    New(new::New),
}

impl Command {
    pub fn run(self) -> miette::Result<Answer> {
        match self {
            Self::Levels(command) => command.run(),
            Self::Trace(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::New(command) => command.run(),
        }
    }
}

/// Says on stderr if a recorded run has met a level that is no longer as it was.
pub fn report_changed_level(run: &Run) {
    if let Some(name) = run.changed_level() {
        tell(format_args!(
            "warning: level `{name}` has changed since this run was recorded, so the run may go \
             differently; record it again, or remove `level_hash`"
        ));
    }
}
