//! `playpen play`: the game in a window.

use std::path::PathBuf;
use std::sync::Arc;

use miette::{Diagnostic, miette};
use playpen_app::{DEMO, Playback, Start};
use playpen_content::{Library, RunFile, Scenario};
use playpen_host::{Display, Launch, WindowError};
use playpen_render::{OffscreenTarget, Size};
use psx_files::{FileKind, Files};

use crate::interrupt;
use crate::output::{self, Answer, file_of, tell};
use crate::source::Source;

/// [`RunFile`] judges what a file holds, and says more of it than the rule for outputs could.
const RUN: FileKind = FileKind::new("a run", |_, _| true);

/// Opens the game
///
/// The exit status is 1 if a replay departs from its recording, or a new run had to be put beside the file
/// that was named.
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
    #[arg(long, value_name = "N", requires = "card", conflicts_with_all = ["level", "record", "replay", "pack"], value_parser = clap::value_parser!(u8).range(1..=15))]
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
        // The run that is replayed may be carried on in its own file, and so is not among the inputs.
        Files::default()
            .reads(&self.source.disc)
            .writes(&self.record, RUN)
            .check()?;
        let record = self.record.as_deref().map(RunFile::open).transpose()?;
        let mut answer = Answer::Yes;
        if let Some(scenario) = &replay {
            let departure = playpen_app::departure(&library, scenario)?;
            super::replay::report_recording(scenario, departure.as_ref());
            answer = departure.is_none().into();
        }
        let start = match (&self.level, &replay) {
            (Some(level), _) => Start::Level(library.find(level)?.name.clone()),
            (None, Some(scenario)) => Start::Replay(Box::new(scenario.clone())),
            (None, None) => start,
        };
        let display = match Display::connect() {
            Ok(display) => display,
            Err(why @ WindowError::NoDisplay) => {
                if let Some(flag) = self.needs_window() {
                    return Err(miette!(
                        help = "run it on a desktop; with no window there are `playpen shot`, `replay` and `walk`",
                        "{why}, which {flag} needs"
                    ));
                }
                tell(format!(
                    "playpen: {why}; playing a recorded run with no window"
                ));
                let scenario = replay.map_or_else(|| Scenario::parse("demo.toml", DEMO), Ok)?;
                without_window(library, &scenario)?;
                return Ok(answer);
            }
            Err(error) => return Err(error.into()),
        };
        let launch = Launch {
            library,
            start,
            pack: self.source.pack,
            record,
            report: |error| tell(format_args!("{:?}", miette::Report::new(error))),
            should_quit: interrupt::is_pending,
        };
        interrupt::defer();
        if let Some(diversion) = playpen_host::play(display, launch)? {
            tell(&diversion);
            if diversion.beside.is_some() {
                answer = Answer::No;
            }
        }
        Ok(answer)
    }

    /// What has been asked for that playing a recorded run would pass over.
    fn needs_window(&self) -> Option<&'static str> {
        let has_source = self.source.pack.is_some() || self.source.disc.is_some();
        if self.record.is_some() {
            Some("--record")
        } else if self.level.is_some() || (has_source && self.replay.is_none()) {
            Some("playing a level")
        } else {
            None
        }
    }
}

/// Plays a scenario and, if anything can draw, writes pictures of it in a new temporary folder.
fn without_window(library: Arc<dyn Library>, scenario: &Scenario) -> miette::Result<()> {
    let mut playback = Playback::new(library, scenario)?;
    let views = playback.highlights(Size::new(960, 540))?;
    let run = playback.run();

    let summary = format!("{} frames of {}", run.frames(), run.level().name);
    output::print(|out| writeln!(out, "played {summary}: {}", run.verdict()))?;

    let mut target = match OffscreenTarget::new() {
        Ok(target) => target,
        Err(error) => {
            let remedy = error.help().map(|help| format!("; for pictures, {help}"));
            tell(format!("playpen: {error}{}", remedy.unwrap_or_default()));
            return Ok(());
        }
    };
    let folder = tempfile::TempDir::with_prefix("playpen-demo-").map_err(|error| {
        miette!(
            help = "name a folder that may be written to in TMPDIR",
            "cannot make a folder for the pictures: {error}"
        )
    })?;
    let folder = folder.keep();
    tell("playpen: pictures of it are in these files:");
    for (frame, view) in views {
        let path = folder.join(format!("frame-{frame:04}.png"));
        output::save(&path, &target.draw(&view)?.to_png())?;
        output::print(|out| writeln!(out, "{}", path.display()))?;
    }
    Ok(())
}
