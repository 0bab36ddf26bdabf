//! A level being compiled: all that a source lays on the terrain.

mod assets;
mod behaviour;
mod groups;
mod objects;
mod places;
mod routes;
mod settings;
mod templates;

use playpen_sim::Level;
use playpen_sim::level::{CharacterId, LevelNumber, MAX_OBJECTS};
use psx_files::toml::{Table, Value, Word};
use psx_files::{Error, Result};

pub(crate) use assets::Assets;
pub(crate) use behaviour::{MODES, SHORT};
pub(crate) use groups::Groups;
pub(crate) use objects::add_box;
pub(crate) use places::Places;

use crate::LevelEntry;
use crate::compile::rules;
use crate::compile::terrain::Site;
use crate::play::library::level_number;

/// The names that a level's `music` may have.
pub const TUNES: [&str; 13] = [
    "home", "kitchen", "garden", "seaside", "bath", "attic", "night", "shop", "space", "chase",
    "finale", "title", "ending",
];

/// Lays a scenario's settings, objects, routes and rules on a finished level.
///
/// There is no map, so places are given by `position`. A group may be named by an object's name or its
/// template's, and a room or a character by its name or its number.
///
/// # Errors
/// If the source is at fault, or the level then fails its [check](Level::check).
pub(crate) fn amend<'v>(
    level: Level,
    source: &mut Table<'v>,
    levels: &'v [LevelEntry],
) -> Result<Level> {
    let mut draft = Draft::new(level, levels, None, None);
    draft.read(source)?;
    check(&draft.level, source.source())?;
    Ok(draft.level)
}

/// The safety net under the readers' own checks, which know the line.
pub(crate) fn check(level: &Level, source: &Value) -> Result<()> {
    level.check().map_err(|fault| {
        let file = source.origin.file();
        Error::new(
            format!("{file}: {fault}"),
            "change it, or have less in the level",
        )
    })
}

/// A level so far, and the names that its source has given.
pub(crate) struct Draft<'v> {
    pub level: Level,
    pub levels: &'v [LevelEntry],
    /// The names of the campaign's flags.
    pub flags: &'v [String],
    pub assets: Option<Assets<'v>>,
    pub places: Places<'v>,
    pub groups: Groups,
    templates: templates::Shared,
}

impl<'v> Draft<'v> {
    pub fn new(
        level: Level,
        levels: &'v [LevelEntry],
        site: Option<&'v Site<'v>>,
        assets: Option<Assets<'v>>,
    ) -> Self {
        Self {
            groups: Groups::of(&level),
            level,
            levels,
            flags: &[],
            assets,
            places: Places::new(site),
            templates: templates::Shared::default(),
        }
    }

    /// Reads all of a level's keys that are not about its terrain or its looks.
    pub fn read(&mut self, source: &mut Table<'v>) -> Result<()> {
        if let Some(title) = source.get("title")? {
            self.level.title = title;
        }
        if let Some(music) = source.value("music") {
            let tune = music.choose("tune", &TUNES.map(|tune| (tune, tune)))?;
            self.level.scenery.music = Some(tune.into());
        }
        if let Some(player) = source.get("player")? {
            self.level.player = self.character(&player)?;
        }
        source.table("settings", |keys| {
            settings::read(keys, &mut self.level.settings)
        })?;
        places::read(source, self)?;
        routes::read(source, self)?;
        objects::add(source.list("objects", MAX_OBJECTS)?, self)?;
        self.groups.read(source)?;
        objects::change(source, self)?;
        rules::read(source, self)
    }

    /// The character with this name or number, which is added to the level if need be.
    pub fn character(&mut self, word: &Word<'_>) -> Result<CharacterId> {
        if let Some(assets) = &mut self.assets {
            let found = assets.character(word.text, &mut self.level);
            return found.map_err(|error| error.at(&word.origin));
        }
        let numbered = word
            .text
            .parse()
            .ok()
            .and_then(|number| self.level.character_numbered(number));
        let names = self
            .level
            .characters
            .iter()
            .map(|character| character.name.as_str());
        numbered.map_or_else(|| word.index("character", names).map(CharacterId::new), Ok)
    }

    /// The level with this name or number.
    pub fn level_number(&self, word: &Word<'_>) -> Result<LevelNumber> {
        level_number(self.levels, word)
    }
}
