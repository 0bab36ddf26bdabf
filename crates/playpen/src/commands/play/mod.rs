//! `playpen play`: the game in a window.

mod demo;

use std::path::PathBuf;
use std::sync::Arc;

use playpen_app::{Launch, PlayError, Start};
use playpen_content::{Library, Pack, Scenario};
use playpen_render::GraphicsError;

use crate::interrupt;
use crate::output::{Answer, file_of, tell};
use crate::source::Source;

/// Opens the game
#[derive(Default, clap::Args)]
#[command(after_help = "Examples:
  playpen play
  playpen play hub --record run.toml
  playpen play --replay run.toml
  playpen play --disc game.cue --card card.mcd
  playpen play --pack my-game")]
pub struct Play {
    /// Opens in this level and not at the title, leaving the saved game alone
    level: Option<String>,
    /// Writes the run as a scenario. With no level it is of a new game, which is not saved
    #[arg(long, value_name = "FILE", value_parser = file_of("toml"))]
    record: Option<PathBuf>,
    /// Plays a scenario, and then hands over the controls
    #[arg(long, value_name = "FILE", conflicts_with = "level")]
    replay: Option<PathBuf>,
    /// Goes on from the original's save on this memory card, which is only read. It becomes the saved
    /// game unless there is one already
    #[arg(long, value_name = "FILE", requires = "disc", conflicts_with_all = ["level", "record", "replay", "pack"])]
    card: Option<PathBuf>,
    /// Which of the card's games [default: the one last used]
    #[arg(long, value_name = "N", requires = "card", value_parser = clap::value_parser!(u8).range(1..=15))]
    slot: Option<u8>,
    #[command(flatten)]
    source: Source,
}

impl Play {
    pub fn run(self) -> miette::Result<Answer> {
        let (library, start): (Arc<dyn Library>, _) = match (&self.source.disc, &self.card) {
            (Some(image), Some(card)) => {
                let retail = crate::commands::disc::open_retail(image)?;
                let progress = Box::new(retail.saved_game(card, self.slot)?);
                (Arc::new(retail), Start::Imported(progress))
            }
            _ => (self.source.open()?, Start::Title),
        };
        let replay = self.replay.as_deref().map(Scenario::open).transpose()?;
        self.record
            .as_deref()
            .map(playpen_content::RunFile::open)
            .transpose()?;
        let mut launch = Launch::new(Arc::clone(&library));
        launch.start = start;
        if let Some(level) = &self.level {
            launch.start = Start::Level(library.find(level)?.name.clone());
        }
        if let Some(scenario) = &replay {
            launch.start = Start::Replay(Box::new(scenario.clone()));
        }
        let names_another_run =
            self.level.is_some() || self.source.pack.is_some() || self.source.disc.is_some();
        let records = self.record.is_some();
        launch.pack = self.source.pack;
        launch.record = self.record;
        launch.report = |error| tell(format_args!("{:?}", miette::Report::new(error)));
        launch.should_quit = interrupt::is_pending;
        interrupt::defer();
        match playpen_app::play(launch) {
            Ok(()) => Ok(Answer::Yes),
            Err(why @ (PlayError::NoDisplay | PlayError::Graphics(GraphicsError::NoAdapter))) => {
                tell(format_args!(
                    "playpen: {why}; playing a recorded run with no window"
                ));
                if replay.is_none() && names_another_run {
                    tell(
                        "playpen: this is the built-in demo; `playpen shot` and `playpen walk` show other levels",
                    );
                }
                if records {
                    tell("playpen: --record needs a window, so nothing is recorded");
                }
                match replay {
                    Some(scenario) => demo::play(library, &scenario),
                    None => demo::play(
                        Arc::new(Pack::built_in()?),
                        &Scenario::parse("demo.toml", demo::DEMO)?,
                    ),
                }
            }
            Err(error) => Err(error.into()),
        }
    }
}
