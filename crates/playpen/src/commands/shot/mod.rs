//! `playpen shot`: pictures with no window.

mod views;

use std::path::{Path, PathBuf};

use miette::miette;
use playpen_app::Film;
use playpen_content::{Detail, Library, Run, Scenario, Setting};
use playpen_render::{Canvas, Darkroom, Look, Picture, Size};
use psx_pad::{Frame, Script};

use self::views::View;
use crate::output::{self, Answer, file_of, tell};
use crate::source::Source;

/// What stands for a frame's number in the name of one of several pictures.
const NUMBER: &str = "{}";

/// Draws one picture, with no window
#[derive(clap::Args)]
#[command(after_help = "Examples:
  playpen shot hub -o hub.png
  playpen shot run.toml -o run.png --frame 90 --hud
  playpen shot hub -o plan.png --above
  playpen shot hub -o clips.png --character pip --clip run,jump")]
pub struct Shot {
    /// A level's name, or a scenario's file
    #[arg(value_name = "LEVEL|SCENARIO")]
    subject: PathBuf,
    /// The picture to write
    #[arg(short, long = "out", value_name = "FILE.png", value_parser = file_of("png"))]
    output: PathBuf,
    /// Draws the moment after this frame, with nothing held once the pad has run out
    /// [default: a scenario's last, a level's first]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=Script::MAX_FRAMES as u64))]
    frame: Option<u64>,
    /// Draws every Nth frame up to that one, each in a file with its number in place of {} in the name
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720")]
    size: Size,
    /// Draws about 240 dithered lines, as the console does
    #[arg(long)]
    dithered: bool,
    /// Adds the figures, prompts and messages that a player would see
    #[arg(long)]
    hud: bool,
    /// Adds the collision near the player, and his probes
    #[arg(long)]
    collision: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    view: View,
}

impl Shot {
    pub fn run(self) -> miette::Result<Answer> {
        let library = self.source.open()?;
        let scenario = self.scenario(&*library)?;
        let mut film = Film::new(Run::start(library, &scenario, Detail::Full)?);
        let name = self.output.to_string_lossy();
        if self.every.is_some() && !name.contains(NUMBER) {
            return Err(miette!(
                help = format!(
                    "put {NUMBER} where the frame's number should go, as in frames/{NUMBER}.png"
                ),
                "--every writes several pictures, but {name} is the name of one"
            ));
        }
        let last = self.frame.unwrap_or(scenario.pad.len().max(1) as u64);
        if let Some(every) = self.every.filter(|every| *every > last) {
            return Err(miette!(
                help = "lower --every, or give a later --frame",
                "--every {every} would draw nothing, since the last frame is {last}"
            ));
        }
        let mut darkroom = Darkroom::new()?;
        if self.dithered {
            darkroom.look = Look::Dithered;
        }
        let frames = scenario.pad.frames().chain(std::iter::repeat(Frame::IDLE));
        for (number, frame) in (1..=last).zip(frames) {
            film.step(frame)?;
            if self.every.is_some_and(|every| number % every == 0) {
                let path = name.replace(NUMBER, &format!("{number:05}"));
                output::save(
                    Path::new(&path),
                    &self.picture(&film, &mut darkroom)?.to_png(),
                )?;
            }
            if film.run().is_over() {
                break;
            }
        }
        super::replay::report_recording(&scenario, film.run().departure());
        let (played, scripted) = (film.run().frames(), scenario.pad.len());
        if self.frame.is_some() && (played as u64) < last {
            tell(format_args!(
                "warning: the run is over at frame {played}, so no later one is drawn"
            ));
        } else if scripted > 0 && played > scripted {
            tell(format_args!(
                "warning: the pad ends at frame {scripted}; nothing is held after it"
            ));
        }
        if self.every.is_none() {
            output::save(&self.output, &self.picture(&film, &mut darkroom)?.to_png())?;
        }
        Ok(Answer::Yes)
    }

    /// The level that is named or, failing that, the scenario if the name could be a file's.
    fn scenario(&self, library: &dyn Library) -> miette::Result<Scenario> {
        let path = &self.subject;
        match library.find(&path.to_string_lossy()) {
            Ok(entry) => {
                let mut scenario = Scenario::of_campaign();
                (scenario.setting, scenario.campaign) = (Setting::Level(entry.name.clone()), false);
                Ok(scenario)
            }
            Err(_)
                if path.exists() || path.extension().is_some() || path.components().count() > 1 =>
            {
                Ok(Scenario::open(path)?)
            }
            Err(error) => Err(error.into()),
        }
    }

    fn picture(&self, film: &Film, darkroom: &mut Darkroom) -> miette::Result<Picture> {
        let (level, game, mut scene) = (film.run().level(), film.run().game(), film.scene());
        if self.collision {
            scene.show_collision(level, game);
        }
        if let Some(sheet) = self.view.sheet(level, &scene)? {
            return Ok(sheet.draw(darkroom, self.size)?);
        }
        self.view
            .aim(level, &mut scene, game.player().position(), self.size);
        let canvas = if self.hud {
            film.hud(&scene, self.size)
        } else {
            Canvas::new(self.size)
        };
        Ok(darkroom.picture(level, &scene, &canvas, self.size)?)
    }
}
