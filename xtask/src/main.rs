//! Playpen's build, benchmark and release chores.

mod bench;
mod cargo;
mod console;
mod dist;
mod files;
mod font;
mod mutants;
mod outside;
mod peer;
mod picture;

use std::process::ExitCode;

use clap::Parser;

/// Playpen's build, benchmark and release chores.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    Console(console::Command),
    Dist(dist::Command),
    Bench(bench::Command),
    Mutants(mutants::Command),
    Outside(outside::Command),
    Kernels(outside::kernels::Command),
    Font(font::Command),
    Peer(peer::Command),
}

/// Exits with 0 for success, 1 for a failed check, and 2 for bad input.
fn main() -> ExitCode {
    let passed = match Command::parse() {
        Command::Console(command) => command.run(),
        Command::Dist(command) => command.run().map(|()| true),
        Command::Bench(command) => command.run(),
        Command::Mutants(command) => command.run(),
        Command::Outside(command) => command.run(),
        Command::Kernels(command) => command.run(),
        Command::Font(command) => command.run(),
        Command::Peer(command) => command.run().map(|()| true),
    };
    match passed {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(report) => {
            eprintln!("{report:?}");
            ExitCode::from(2)
        }
    }
}
