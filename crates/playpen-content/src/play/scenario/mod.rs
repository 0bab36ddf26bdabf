//! Scenarios: one TOML file that is a test case, a replay, a comparison script and a bug report.

mod arena;
mod recording;
mod run_file;
mod write;

use std::path::Path;
use std::sync::Arc;

use playpen_sim::Level;
use playpen_sim::level::Place;
use psx_files::toml::{OneOrMany, Table, Value, Word};
use psx_files::{Origin, Result};
use psx_math::Heading;
use psx_pad::Script;

pub use self::arena::Arena;
pub(crate) use self::recording::Checker;
pub use self::recording::{Departure, Recording};
pub use self::run_file::{Kept, RunFile};
use crate::compile::coordinates;
use crate::compile::draft::{SHORT, amend};
use crate::{Detail, Library, Request};

/// The newest version of the format.
const VERSION: u32 = 1;
/// The keys of a level's source that a scenario may have too.
const ADDITIONS: [&str; 12] = [
    "objects", "changes", "groups", "places", "routes", "spots", "settings", "counters", "goal",
    "tally", "rules", "stages",
];

/// A setting, and the input to play in it.
///
/// It displays as the text of its file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scenario {
    /// Where it is played.
    pub setting: Setting,
    /// It follows exits from level to level, where otherwise the first would end it.
    pub campaign: bool,
    /// The number of the character that is played in the first level, if not that level's own.
    pub character: Option<u8>,
    /// What the random state is made from; 0 gives the original's at power-on.
    pub seed: u32,
    /// Where the player stands before frame 1, if not at the level's start.
    pub put: Option<Place>,
    /// How the camera is reset before frame 1, if it is.
    pub camera: Option<CameraReset>,
    /// The input.
    pub pad: Script,
    /// What happened when it was recorded.
    pub recorded: Option<Arc<Recording>>,
    /// Its `[compare]` table, which is not read here.
    pub compare: Option<Value>,
    source: Option<Value>,
}

/// Where a scenario is played.
#[derive(Clone, Debug)]
pub enum Setting {
    /// The level that a new game starts in.
    Hub,
    /// The level with this name or number.
    Level(String),
    /// An arena.
    Arena(Box<Arena>),
}

/// A scenario's `[camera]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CameraReset {
    /// The eye's height over the look-at point.
    pub height: i32,
    /// The heading that the stick is turned by from then on, if not the camera's own.
    pub heading: Option<Heading>,
}

impl Scenario {
    /// A run of one level from its start, with no input yet.
    pub fn of_level(level: &Level) -> Self {
        Self {
            setting: Setting::Level(level.name.clone()),
            campaign: false,
            ..Self::of_campaign()
        }
    }

    /// A new game, with no input yet.
    pub fn of_campaign() -> Self {
        Self {
            setting: Setting::Hub,
            campaign: true,
            character: None,
            seed: 0,
            put: None,
            camera: None,
            pad: Script::default(),
            recorded: None,
            compare: None,
            source: None,
        }
    }

    /// Reads a file.
    ///
    /// # Errors
    /// If it cannot be read, or is no scenario.
    pub fn open(path: &Path) -> Result<Self> {
        Self::read(Value::open(path)?)
    }

    /// Reads a file's text. Errors call the file `name`.
    ///
    /// # Errors
    /// If it is no scenario.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        Self::read(Value::parse(name, text.as_bytes())?)
    }

    /// Whether it has release 1's `level_hash`, which cannot be checked.
    pub fn has_level_hash(&self) -> bool {
        self.source
            .as_ref()
            .is_some_and(|source| source.peek("level_hash").is_some())
    }

    /// The whole text that it was read from, if it was.
    pub fn text(&self) -> Option<&str> {
        Some(self.source.as_ref()?.origin.file_text())
    }

    /// Builds its first level, with whatever it adds to it.
    ///
    /// # Errors
    /// If there is no such level or character, or a source is at fault.
    pub fn build(&self, library: &dyn Library, detail: Detail) -> Result<Level> {
        let request = Request {
            player: self.character,
            ..detail.into()
        };
        let entry = match &self.setting {
            Setting::Arena(arena) => {
                return library
                    .build_arena(arena, request)
                    .map_err(self.blame("character"));
            }
            Setting::Hub => library.hub()?,
            Setting::Level(name) => library.find(name).map_err(self.blame("level"))?,
        };
        let level = library
            .build(entry, request)
            .map_err(self.blame("character"))?;
        match self.additions() {
            Some(additions) => additions.table(|keys| amend(level, keys, library.all_levels())),
            None => Ok(level),
        }
    }

    fn read(source: Value) -> Result<Self> {
        let scenario = source.table(Self::read_keys)?;
        Ok(Self {
            source: Some(source),
            ..scenario
        })
    }

    fn read_keys(keys: &mut Table<'_>) -> Result<Self> {
        keys.version(VERSION)?;
        check_nothing_has_slipped(keys.source())?;
        keys.allow(&ADDITIONS);
        keys.allow(&["level_hash"]);
        let mut scenario = Self {
            setting: Setting::Hub,
            campaign: keys.or("campaign", false)?,
            character: keys.get("character")?,
            seed: keys.or("seed", 0)?,
            put: keys.table("put", read_put)?,
            camera: keys.table("camera", read_camera)?,
            pad: keys.with("pad", read_pad)?.unwrap_or_default(),
            recorded: keys.table("recorded", Recording::read)?.map(Arc::new),
            compare: keys.value("compare").cloned(),
            source: None,
        };
        match (keys.get::<Word<'_>>("level")?, keys.value("arena")) {
            (Some(level), Some(_)) => {
                return Err(
                    level.error("this scenario has an arena too", "keep `level` or [arena]")
                );
            }
            (Some(level), None) => scenario.setting = Setting::Level(level.text.to_owned()),
            (None, Some(arena)) => {
                let additions = keys.source().only(&ADDITIONS);
                let arena = arena.table(|keys| Arena::read(keys, scenario.put, additions))?;
                scenario.setting = Setting::Arena(Box::new(arena));
            }
            (None, None) if scenario.campaign => {}
            (None, None) => {
                keys.check()?;
                return Err(keys.error(
                    "this scenario does not say where it is played",
                    "add `level = \"hub\"`, an [arena] or `campaign = true`",
                ));
            }
        }
        Ok(scenario)
    }

    fn additions(&self) -> Option<Value> {
        let additions = self.source.as_ref()?.only(&ADDITIONS);
        additions
            .entries()
            .is_ok_and(|entries| !entries.is_empty())
            .then_some(additions)
    }

    /// Points an error that has no place yet at one of the scenario's keys.
    pub(crate) fn blame(&self, key: &str) -> impl Fn(crate::Error) -> crate::Error + use<> {
        let origin: Option<Origin> = self
            .source
            .as_ref()
            .and_then(|source| Some(source.peek(key)?.origin.clone()));
        move |error| origin.iter().fold(error, crate::Error::at)
    }
}

/// TOML puts whatever follows a table's heading into that table, and not every table is read.
fn check_nothing_has_slipped(file: &Value) -> Result<()> {
    const OWN: [&str; 6] = ["pad", "level", "campaign", "seed", "level_hash", "version"];
    for name in ["arena", "put", "camera", "compare", "objects", "recorded"] {
        let tables = file.peek(name).map(Value::read::<OneOrMany<&Value>>);
        for table in tables.transpose()?.unwrap_or_default().0 {
            if let Some((key, value)) = OWN.iter().find_map(|key| Some((key, table.peek(key)?))) {
                return Err(value.error(
                    format!("`{key}` comes after the heading of `{name}`, and so is part of it"),
                    "move it above the first [table]",
                ));
            }
        }
    }
    Ok(())
}

fn read_put(keys: &mut Table<'_>) -> Result<Place> {
    let heading = keys
        .with("heading", coordinates::heading)?
        .unwrap_or_default();
    Ok(Place {
        position: coordinates::point(keys.require("position")?)?,
        heading,
    })
}

fn read_camera(keys: &mut Table<'_>) -> Result<CameraReset> {
    Ok(CameraReset {
        height: keys.within("height", SHORT, 1024)?,
        heading: keys.with("heading", coordinates::heading)?,
    })
}

fn read_pad(source: &Value) -> Result<Script> {
    /// The buttons for the game's actions. The pad's own reader knows `jump`.
    const ACTIONS: [(&str, &str); 5] = [
        ("grab", "circle"),
        ("use", "triangle"),
        ("throw", "triangle"),
        ("walk", "square"),
        ("camera", "r1"),
    ];
    source.parse_code().map_err(|error: crate::Error| {
        let Some(place) = error.origin() else {
            return error;
        };
        match ACTIONS
            .iter()
            .find(|(action, _)| action.eq_ignore_ascii_case(place.text()))
        {
            Some((_, button)) => error
                .kind()
                .error(error.cause(), format!("did you mean `{button}`?"))
                .at(place),
            None => error,
        }
    })
}
