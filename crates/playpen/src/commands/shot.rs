//! `playpen shot`: pictures with no window.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use miette::miette;
use playpen_app::Playback;
use playpen_app::shot::{self, Subject};
use playpen_content::{Library, Scenario, Setting};
use playpen_render::{Look, OffscreenTarget, Size};
use psx_files::{FileKind, Files};
use psx_math::Vec3;
use psx_pad::Script;

use crate::output::{self, Answer, file_of, tell};
use crate::source::Source;

/// What stands for a frame's number in the name of one of several pictures.
const NUMBER: &str = "{}";
/// The farthest that a point may be along an axis: sixteen times the reach of any level.
const FARTHEST: i32 = 1 << 24;

/// The contact sheets, which choose their own cameras and have captions in place of the game's figures.
const SHEETS: [&str; 5] = ["room", "rooms", "props", "cast", "character"];
/// Those that show models by themselves, and nothing of the moment.
const MODEL_SHEETS: [&str; 3] = ["props", "cast", "character"];

/// Draws one picture, with no window
///
/// The exit status is 1 if the scenario has departed from its recording by then.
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
    #[arg(long, value_name = "N", value_parser = frames(0))]
    frame: Option<usize>,
    /// Draws every Nth frame up to that one, each in a file with its number in place of {} in the name
    #[arg(long, value_name = "N", value_parser = frames(1))]
    every: Option<usize>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720")]
    size: Size,
    /// Draws about 240 dithered lines, as the console does
    #[arg(long)]
    dithered: bool,
    /// Adds the figures, prompts and messages that a player would see
    #[arg(long, conflicts_with_all = SHEETS)]
    hud: bool,
    /// Adds the collision near the player, and his probes
    #[arg(long, conflicts_with_all = MODEL_SHEETS)]
    collision: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    views: Views,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Other views than the game's camera")]
struct Views {
    /// Looks from this point, in world units (y grows downward)
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, group = "view")]
    eye: Option<Vec3>,
    /// With --eye: looks at this point, and not at the player
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "eye")]
    look: Option<Vec3>,
    /// The field of view across a 4:3 picture
    #[arg(long, value_name = "DEGREES", value_parser = clap::value_parser!(u8).range(5..=150), conflicts_with = "above", conflicts_with_all = SHEETS)]
    lens: Option<u8>,
    /// Draws a plan of the whole level, with north up
    #[arg(long, group = "view")]
    above: bool,
    /// With --above: leaves out what is higher than this y, to see a lower storey
    #[arg(long, value_name = "Y", allow_hyphen_values = true, requires = "above", value_parser = clap::value_parser!(i32).range(-i64::from(FARTHEST)..=i64::from(FARTHEST)))]
    cut: Option<i32>,
    /// Draws one room from each of its corners
    #[arg(long, value_name = "NAME", group = "view")]
    room: Option<String>,
    /// Draws a sheet of all the rooms, each from two corners
    #[arg(long, group = "view")]
    rooms: bool,
    /// Draws a sheet of the level's objects, or of those whose name contains a word
    #[arg(long, value_name = "WORD", num_args = 0..=1, default_missing_value = "", group = "view")]
    props: Option<String>,
    /// Draws a sheet of the level's characters
    #[arg(long, group = "view")]
    cast: bool,
    /// Draws one of the level's characters from all sides
    #[arg(long, value_name = "NAME", group = "view")]
    character: Option<String>,
    /// With --character: draws a row for each of these clips
    #[arg(
        long,
        value_name = "A,B,…",
        value_delimiter = ',',
        requires = "character"
    )]
    clip: Vec<String>,
}

fn frames(least: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=Script::MAX_FRAMES as u64)
}

fn point(text: &str) -> Result<Vec3, &'static str> {
    let numbers: Result<Vec<i32>, _> = text.split(',').map(|n| n.trim().parse()).collect();
    let is_far = |c: &i32| !(-FARTHEST..=FARTHEST).contains(c);
    match numbers.as_deref() {
        Ok(all) if all.iter().any(is_far) => Err("keep each number from -16777216 to 16777216"),
        Ok(&[x, y, z]) => Ok(Vec3::new(x, y, z)),
        _ => Err("write three whole numbers, as in 5000,-1200,9000"),
    }
}

impl Views {
    fn subject(self) -> miette::Result<Subject> {
        // clap waives a flag that is required if one that conflicts with it has been given.
        let dependents = [
            ("--look", "--eye", self.look.is_some() && self.eye.is_none()),
            ("--cut", "--above", self.cut.is_some() && !self.above),
            (
                "--clip",
                "--character",
                !self.clip.is_empty() && self.character.is_none(),
            ),
        ];
        if let Some((flag, needed, _)) = dependents.iter().find(|(.., is_alone)| *is_alone) {
            return Err(miette!(
                help = format!("leave it out, or choose the view {needed}"),
                "{flag} acts only with {needed}"
            ));
        }
        let asked = [
            self.eye.map(|eye| Subject::From(eye, self.look)),
            self.above.then_some(Subject::Above(self.cut)),
            self.room.map(Subject::Room),
            self.rooms.then_some(Subject::Rooms),
            self.props.map(Subject::Props),
            self.cast.then_some(Subject::Cast),
            self.character
                .map(|name| Subject::Character(name, self.clip)),
        ];
        Ok(asked.into_iter().flatten().next().unwrap_or(Subject::Game))
    }
}

impl Shot {
    pub fn run(self) -> miette::Result<Answer> {
        let library = self.source.open()?;
        let scenario = self.scenario(&*library)?;
        let mut playback = Playback::new(library, &scenario)?;
        let pictures = self.pictures(&playback, &scenario)?;
        let mut files = Files::default();
        files.reads([&self.subject]).reads(&self.source.disc);
        files
            .writes(pictures.iter().map(|(_, path)| path), FileKind::PNG)
            .check()?;
        let shot = shot::Shot {
            lens: self.views.lens,
            subject: self.views.subject()?,
            size: self.size,
            look: if self.dithered {
                Look::Dithered
            } else {
                Look::Sharp
            },
            hud: self.hud,
            collision: self.collision,
        };
        let mut target = OffscreenTarget::new()?;
        for (frame, path) in &pictures {
            playback.play_to(*frame)?;
            output::save(path, &shot.draw(&playback, &mut target)?.to_png())?;
        }
        let run = playback.run();
        let scripted = scenario.pad.len();
        let departure = if run.frames() >= scripted {
            playpen_app::departure(run.library(), &scenario)?
        } else {
            run.departure().cloned()
        };
        super::replay::report_recording(&scenario, departure.as_ref());
        if scripted > 0 && run.frames() > scripted {
            tell(format!(
                "the pad ends at frame {scripted}; nothing is held after it"
            ));
        }
        Ok(departure.is_none().into())
    }

    /// Each frame to draw, and its file.
    fn pictures(
        &self,
        playback: &Playback,
        scenario: &Scenario,
    ) -> miette::Result<Vec<(usize, PathBuf)>> {
        let Views {
            props,
            cast,
            character,
            ..
        } = &self.views;
        let shows_models = props.is_some() || *cast || character.is_some();
        // In a campaign the frame chooses the level.
        if shows_models && !scenario.campaign && self.frame.or(self.every).is_some() {
            return Err(miette!(
                help = "leave out --frame and --every",
                "a sheet of objects or characters is the same at every frame"
            ));
        }
        let last = playback.last_frame(self.frame.unwrap_or(scenario.pad.len().max(1)))?;
        if let Some(frame) = self.frame
            && last < frame
        {
            return Err(miette!(
                help = "give an earlier --frame, or none for the last",
                "there is no frame {frame}, since the run is over at frame {last}"
            ));
        }
        let Some(every) = self.every else {
            return Ok(vec![(last, self.output.clone())]);
        };
        let Some(name) = self.output.to_str().filter(|name| name.contains(NUMBER)) else {
            return Err(miette!(
                help = format!(
                    "put {NUMBER} where the frame's number should go, as in frames/{NUMBER}.png"
                ),
                "--every writes several pictures, but {} is the name of one",
                self.output.display()
            ));
        };
        if every > last {
            return Err(miette!(
                help = "lower --every, or give a later --frame",
                "--every {every} would draw nothing, since the last frame is {last}"
            ));
        }
        let picture = |frame| (frame, name.replace(NUMBER, &format!("{frame:05}")).into());
        Ok((every..=last).step_by(every).map(picture).collect())
    }

    /// The level that is named or, failing that, the scenario if the name could be a file's.
    fn scenario(&self, library: &dyn Library) -> miette::Result<Scenario> {
        let path = &self.subject;
        match library.find(&path.to_string_lossy()) {
            Ok(entry) => {
                let mut scenario = Scenario::of_campaign();
                scenario.setting = Setting::Level(entry.name.clone());
                scenario.campaign = false;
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
}
