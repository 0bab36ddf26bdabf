//! The commands that set a port beside its original.

mod bench;
mod edition;
mod fuzz;
mod import;
mod ports;
mod results;
mod run;
mod serve;
mod subject;
mod survey;
mod trace;

pub use self::trace::OfTheOriginal;
use crate::output::Answer;

#[derive(clap::Subcommand)]
pub enum Command {
    Compare(Box<run::Compare>),
    Serve(serve::Serve),
    Import(import::Import),
}

impl Command {
    pub fn run(self) -> miette::Result<Answer> {
        match self {
            Self::Compare(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Import(command) => command.run(),
        }
    }
}
