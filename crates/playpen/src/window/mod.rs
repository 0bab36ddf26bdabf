//! The commands that draw: `play` and `shot`.

mod shot;

use crate::output::Answer;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Draws one picture, with no window
    #[command(after_help = "Examples:
  playpen shot hub -o hub.png
  playpen shot hub -o plan.png --above
  playpen shot hub -o run.png --character pip --clip run,jump")]
    Shot(shot::Shot),
}

impl Command {
    pub fn run(self) -> miette::Result<Answer> {
        match self {
            Self::Shot(shot) => shot.run(),
        }
    }
}

/// What `playpen` does with no command.
pub fn open() -> miette::Result<Answer> {
    miette::bail!("this build has no window")
}
