//! The `playpen` command line. It only wires the library crates together.

mod commands;
mod interrupt;
mod output;
mod source;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;

/// A frame-exact port of a 1998 PlayStation game's engine, and the means to prove it.
///
/// With no command it opens the game.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  playpen
  playpen walk toy-town --out runs && playpen replay runs/toy-town.toml

Exit status: 0 for success, 1 when the answer is no, 2 for bad input."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

fn main() -> ExitCode {
    quiet_mesa();
    interrupt::survive_size_limit();
    let answer = match Cli::try_parse() {
        Ok(cli) => cli.command.unwrap_or_default().run(),
        Err(misuse) if misuse.use_stderr() => misuse.exit(),
        // Help and the version are results, and it is an error if they cannot be written.
        Err(help) => output::print(|_| help.print()).map(|()| output::Answer::Yes),
    };
    let status = output::finish(answer);
    interrupt::resume();
    status
}

/// Outside a desktop session, Mesa prints a Wayland "error" while it chooses among its adapters.
fn quiet_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: this is the first thing that the program does, and no thread has been started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use super::Cli;

    fn check_examples(command: &clap::Command, path: &str) {
        let help = command.get_after_help().unwrap_or_default().to_string();
        let examples = help.lines().filter_map(|line| line.strip_prefix("  "));
        let lines = examples.flat_map(|line| line.split(['|', '&']));
        let lines = lines.map(|line| line.split('>').next().unwrap().trim());
        let lines: Vec<_> = lines.filter(|line| line.starts_with("playpen")).collect();
        assert!(
            lines.iter().any(|line| line.starts_with(path)),
            "`{path}` has no example"
        );
        for line in lines {
            if let Err(error) = Cli::try_parse_from(shlex::split(line).unwrap()) {
                panic!("{line}: {error}");
            }
        }
        for inner in command.get_subcommands() {
            check_examples(inner, &format!("{path} {}", inner.get_name()));
        }
    }

    #[test]
    fn every_command_has_an_example_and_every_example_is_understood() {
        check_examples(&Cli::command(), "playpen");
    }
}
