//! Where levels come from: the built-in game, a folder of sources or a disc.

use std::path::Path;

use playpen_sim::Level;
use playpen_sim::level::LevelNumber;
use psx_files::nearest;
use psx_files::toml::Word;
use psx_files::{Error, ErrorKind, Result, fold, suggest};

use crate::play::soundtrack::Soundtrack;
use crate::{Arena, Pack};

/// A set of levels that make one campaign.
pub trait Library: Send + Sync {
    /// Its name, as a player reads it.
    fn title(&self) -> &str;

    /// Its levels, in the order of their numbers.
    fn levels(&self) -> &[LevelEntry];

    /// The same with any that are kept off the list, such as a proving ground for tests.
    fn all_levels(&self) -> &[LevelEntry] {
        self.levels()
    }

    /// Builds one of [`Self::all_levels`], and [checks](Level::check) it.
    ///
    /// # Errors
    /// If the level's data is at fault, or has no such player.
    fn build(&self, level: &LevelEntry, request: Request) -> Result<Level>;

    /// Builds all of a level, and refuses one that [`Self::build`] would make do with.
    ///
    /// # Errors
    /// If anything of it is at fault.
    fn check_level(&self, level: &LevelEntry) -> Result<Level> {
        self.build(level, Detail::Full.into())
    }

    /// An error for each file that looks like part of it and is not read.
    ///
    /// # Errors
    /// If its files cannot be listed.
    fn left_out(&self) -> Result<Vec<Error>> {
        Ok(Vec::new())
    }

    /// Builds a scenario's arena. Unless a library has its own, it uses the built-in characters.
    ///
    /// # Errors
    /// If one of its objects is at fault, or there is no such player.
    fn build_arena(&self, arena: &Arena, request: Request) -> Result<Level> {
        Pack::built_in()?.build_arena(arena, request)
    }

    /// The recordings that go with a level that it has built or, given none, with the title. Unless a
    /// library has its own there are none, and the built-in sounds and tunes are heard.
    fn soundtrack(&self, _level: Option<&Level>) -> Soundtrack {
        Soundtrack::default()
    }

    /// The level with this name or number.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    fn find(&self, name: &str) -> Result<&LevelEntry> {
        find(self.all_levels(), name)
    }

    /// The level that a new game starts in: number 1, or else the first.
    ///
    /// # Errors
    /// If there are no levels.
    fn hub(&self) -> Result<&LevelEntry> {
        let hub = self
            .levels()
            .iter()
            .find(|entry| entry.number == LevelNumber::HUB);
        hub.or(self.levels().first()).ok_or_else(|| {
            Error::new(
                format!("{} has no levels", self.title()),
                "add one as levels/NAME.toml",
            )
        })
    }

    /// Builds the level with this name or number.
    ///
    /// # Errors
    /// As [`Self::find`] and [`Self::build`].
    fn load(&self, name: &str, detail: Detail) -> Result<Level> {
        self.build(self.find(name)?, detail.into())
    }

    /// Builds the level that an exit leads to.
    ///
    /// # Errors
    /// As [`Self::load`].
    fn load_numbered(&self, number: LevelNumber, detail: Detail) -> Result<Level> {
        self.load(&number.0.to_string(), detail)
    }
}

/// What is known of a level without building it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelEntry {
    /// The name that commands and scenarios use.
    pub name: String,
    /// Its place in the campaign.
    pub number: LevelNumber,
    /// The name that a player reads.
    pub title: String,
    /// What its rules leave out, if it is a port of another game's level.
    pub lacks: Vec<String>,
}

impl LevelEntry {
    /// An entry.
    pub fn new(name: impl Into<String>, number: LevelNumber, title: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            number,
            title: title.into(),
            lacks: Vec::new(),
        }
    }
}

/// How much of a level is wanted. A game plays the same with either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// What the rules read. The scenery may be left out, which is much quicker.
    Rules,
    /// The scenery too, for drawing.
    Full,
}

/// How to build a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// How much of it is wanted.
    pub detail: Detail,
    /// The number of the character to play, if not the level's own.
    pub player: Option<u8>,
    /// Objects start where the level's opening cinematic leaves them, if it has one, and not as placed.
    pub cinematics: bool,
}

impl From<Detail> for Request {
    fn from(detail: Detail) -> Self {
        Self {
            detail,
            player: None,
            cinematics: true,
        }
    }
}

fn find<'l>(levels: &'l [LevelEntry], name: &str) -> Result<&'l LevelEntry> {
    let folded = fold(name);
    let number = name.trim().parse().ok().map(LevelNumber);
    let numbered = levels.iter().find(|entry| Some(entry.number) == number);
    let found = numbered.or_else(|| levels.iter().find(|entry| fold(&entry.name) == folded));
    found.ok_or_else(|| {
        let names = levels.iter().map(|entry| &entry.name);
        let remedy = match Path::new(name) {
            _ if nearest(name, names.clone()).is_some() => suggest(name, names),
            path if path.is_dir() => "a folder of levels is given with `--pack DIR`".into(),
            path if path.is_file()
                && path
                    .extension()
                    .is_some_and(|extension| extension == "toml") =>
            {
                "a level's source is named without its folder, after `--pack DIR`; a run is given \
                 to `play --replay` or `walk --from`"
                    .into()
            }
            path if path.is_file() => "a disc is given with `--disc IMAGE`".into(),
            _ => format!(
                "{}; or say where it is, with `--pack` or `--disc`",
                suggest(name, names)
            ),
        };
        ErrorKind::Unknown.error(format!("there is no level `{name}`"), remedy)
    })
}

/// The number of the level that a source names.
pub(crate) fn level_number(levels: &[LevelEntry], word: &Word<'_>) -> Result<LevelNumber> {
    let found = find(levels, word.text).map_err(|error| error.at(&word.origin));
    found.map(|entry| entry.number)
}
