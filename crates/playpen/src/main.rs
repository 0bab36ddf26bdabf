//! The `playpen` command line. It only wires the library crates together.

mod compare;
mod disc;
mod game;
mod master;
mod oracle;
mod output;
mod walk;
mod window;

use std::process::ExitCode;

use clap::Parser;

use crate::output::Answer;

/// A frame-exact port of a 1998 PlayStation game's engine, and the means to prove it.
///
/// With no command it opens the game.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Window(window::Command),
    #[command(flatten)]
    Game(game::Command),
    #[command(flatten)]
    Walk(walk::Command),
    #[command(flatten)]
    Compare(compare::Command),
    #[command(flatten)]
    Oracle(oracle::Command),
    #[command(flatten)]
    Disc(disc::Command),
    #[command(flatten)]
    Master(master::Command),
}

fn run(cli: Cli) -> miette::Result<Answer> {
    match cli.command {
        None => window::open(),
        Some(Command::Window(command)) => command.run(),
        Some(Command::Game(command)) => command.run(),
        Some(Command::Walk(command)) => command.run(),
        Some(Command::Compare(command)) => command.run(),
        Some(Command::Oracle(command)) => command.run(),
        Some(Command::Disc(command)) => command.run(),
        Some(Command::Master(command)) => command.run(),
    }
}

fn main() -> ExitCode {
    quiet_mesa();
    output::finish(run(Cli::parse()))
}

/// Outside a desktop session, Mesa prints a Wayland "error" while it chooses among its adapters.
fn quiet_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: this is the first thing that the program does, and no thread has been started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
