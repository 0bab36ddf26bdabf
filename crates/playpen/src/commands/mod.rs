//! One module for each command, named as it is typed.

mod compare;
mod completions;
pub mod disc;
mod import;
mod levels;
mod master;
mod new;
mod oracle;
mod play;
mod replay;
mod serve;
mod shot;
mod trace;
mod walk;

use crate::output::Answer;

#[derive(clap::Subcommand)]
pub enum Command {
    Play(play::Play),
    Shot(Box<shot::Shot>),
    Levels(levels::Levels),
    Trace(trace::Trace),
    Replay(replay::Replay),
    New(new::New),
    Walk(walk::Walk),
    Compare(Box<compare::Compare>),
    Serve(serve::Serve),
    Import(import::Import),
    #[command(subcommand)]
    Oracle(oracle::Command),
    #[command(subcommand)]
    Disc(disc::Command),
    Master(master::Master),
    Completions(completions::Completions),
}

impl Default for Command {
    fn default() -> Self {
        Self::Play(play::Play::default())
    }
}

impl Command {
    pub fn run(self) -> miette::Result<Answer> {
        match self {
            Self::Play(command) => command.run(),
            Self::Shot(command) => command.run(),
            Self::Levels(command) => command.run(),
            Self::Trace(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::New(command) => command.run(),
            Self::Walk(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Oracle(command) => command.run(),
            Self::Disc(command) => command.run(),
            Self::Master(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
