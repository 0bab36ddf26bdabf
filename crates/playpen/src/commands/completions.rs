//! `playpen completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::output::{Answer, print};

/// Prints a script with which a shell completes commands and options
#[derive(clap::Args)]
#[command(after_help = "Examples:
  playpen completions bash > playpen.bash    # then `source` it from ~/.bashrc
  playpen completions zsh > _playpen         # then move it to a folder of $fpath
  playpen completions fish > playpen.fish    # then move it to ~/.config/fish/completions")]
pub struct Completions {
    /// The shell to write it for
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> miette::Result<Answer> {
        // The generator panics if it cannot write, which memory always can.
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut crate::Cli::command(),
            "playpen",
            &mut script,
        );
        print(|out| out.write_all(&script)).map(|()| Answer::Yes)
    }
}
