//! The commands that draw: `play` and `shot`.

mod demo;
mod play;
mod shot;
mod views;

use crate::output::Answer;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Opens the game
    #[command(after_help = "Examples:
  playpen play
  playpen play hub --record run.toml
  playpen play --replay run.toml
  playpen play --disc game.cue --card card.mcd
  playpen play --pack my-game")]
    Play(play::Play),
    /// Draws one picture, with no window
    #[command(after_help = "Examples:
  playpen shot hub -o hub.png
  playpen shot run.toml -o run.png --frame 90 --hud
  playpen shot hub -o plan.png --above
  playpen shot hub -o clips.png --character pip --clip run,jump")]
    Shot(Box<shot::Shot>),
}

impl Command {
    pub fn run(self) -> miette::Result<Answer> {
        match self {
            Self::Play(play) => play.run(),
            Self::Shot(shot) => shot.run(),
        }
    }
}

/// What `playpen` does with no command.
pub fn open() -> miette::Result<Answer> {
    Command::Play(play::Play::default()).run()
}
