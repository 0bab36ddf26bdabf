//! The window commands.

use crate::output::Answer;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> miette::Result<Answer> {
        match self {}
    }
}

/// What `playpen` does with no command.
pub fn open() -> miette::Result<Answer> {
    miette::bail!("this build has no window")
}
