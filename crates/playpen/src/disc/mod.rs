//! The disc commands.

use crate::output::Answer;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> miette::Result<Answer> {
        match self {}
    }
}
