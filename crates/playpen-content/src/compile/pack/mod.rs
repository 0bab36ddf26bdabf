//! A campaign as text sources: the built-in game, or a folder.

mod folder;
mod level;
mod manifest;
mod sources;
mod starter;

use std::path::Path;
use std::sync::OnceLock;

use include_dir::{Dir, include_dir};
use playpen_sim::Level;
use playpen_sim::level::LevelNumber;
use psx_files::toml::Value;
use psx_files::{Error, Result};

use self::folder::Folder;
use self::manifest::Manifest;
use self::sources::{Role, Sources};
pub use self::starter::{STARTER, starter};
use crate::art::Art;
use crate::compile::draft::Assets;
use crate::{Arena, LevelEntry, Library, Request};

/// The newest version of a pack's files.
const VERSION: u32 = 1;
/// The built-in game, which is one folder deep.
static GAME: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/game");

/// The built-in game's sources, each with its path within the pack.
pub(crate) fn built_in_files() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let files = GAME.files().chain(GAME.dirs().flat_map(Dir::files));
    files.filter_map(|file| Some((file.path().to_str()?, file.contents())))
}

/// A set of sources. Every pack can use the built-in game's props, styles and characters.
///
/// ```
/// use playpen_content::{Detail, Library, Pack};
///
/// let source = "start = '@'\nmap = '. .@. . '";
/// let pack = Pack::from_files([("levels/yard.toml", source)])?;
/// assert_eq!(pack.load("yard", Detail::Rules)?.rooms.len(), 1);
/// # Ok::<(), playpen_content::Error>(())
/// ```
pub struct Pack {
    manifest: Manifest,
    all: Vec<LevelEntry>,
    listed: Vec<LevelEntry>,
    /// In the order of `all`.
    sources: Vec<Value>,
    built_in: Sources,
    own: Sources,
    art: OnceLock<Result<Art>>,
    folder: Option<Folder>,
}

impl Pack {
    /// Playpen's own game.
    ///
    /// # Errors
    /// Only if this build's own sources are at fault.
    pub fn built_in() -> Result<Self> {
        let campaign = |role: &Role| matches!(role, Role::Manifest | Role::Level(_));
        Self::new(Sources::of(built_in_files(), campaign)?, None)
    }

    /// Reads a folder of sources. Its levels are compiled when they are asked for.
    ///
    /// # Errors
    /// If it is no pack, is too large, or has a file that is not TOML.
    pub fn open(path: &Path) -> Result<Self> {
        let folder = Folder::list(path)?;
        let sources = folder.read()?;
        if sources.levels.is_empty() && sources.manifest.is_none() {
            return Err(Error::new(
                format!(
                    "{} is no pack: it has no pack.toml and no levels/*.toml",
                    path.display()
                ),
                "give the folder that holds levels/, or start one with `playpen new DIR`",
            ));
        }
        Self::new(sources, Some(folder))
    }

    /// A pack of files in memory, each with its path within the pack, such as `levels/yard.toml`.
    ///
    /// # Errors
    /// If one of them is not TOML.
    pub fn from_files<'f>(files: impl IntoIterator<Item = (&'f str, &'f str)>) -> Result<Self> {
        let files = files
            .into_iter()
            .map(|(path, text)| (path, text.as_bytes()));
        Self::new(Sources::of(files, |_| true)?, None)
    }

    /// Whether a source has been added to its folder, removed or written since it was opened.
    pub fn has_changed(&self) -> bool {
        self.folder.as_ref().is_some_and(Folder::has_changed)
    }

    /// Compiles a source in the place of the first level's, with the kits indexed only once.
    #[cfg(fuzzing)]
    pub fn compile(&self, source: &Value, detail: crate::Detail) -> Result<Level> {
        level::compile(self, self.hub()?, source, detail.into())
    }

    fn new(mut own: Sources, folder: Option<Folder>) -> Result<Self> {
        let shared = |role: &Role| matches!(role, Role::Kit | Role::Art);
        let (levels, sources): (Vec<_>, Vec<_>) =
            number(std::mem::take(&mut own.levels))?.into_iter().unzip();
        let mut listed = Vec::new();
        for (level, source) in levels.iter().zip(&sources) {
            if source.peek("listed").map_or(Ok(true), Value::read)? {
                listed.push(level.clone());
            }
        }
        Ok(Self {
            listed,
            manifest: Manifest::read(own.manifest.as_ref(), &levels)?,
            all: levels,
            sources,
            built_in: Sources::of(built_in_files(), shared)?,
            own,
            art: OnceLock::new(),
            folder,
        })
    }

    fn assets(&self) -> Result<Assets<'_>> {
        let art = self
            .art
            .get_or_init(|| Art::load(&self.built_in.art, &self.own.art));
        let mut assets = Assets::new(art.as_ref().map_err(Error::clone)?);
        for kit in self.built_in.kits.iter().chain(&self.own.kits) {
            kit.table(|keys| {
                keys.version(VERSION)?;
                assets.add_props(keys)
            })?;
        }
        Ok(assets)
    }
}

impl Library for Pack {
    fn title(&self) -> &str {
        &self.manifest.title
    }

    fn levels(&self) -> &[LevelEntry] {
        &self.listed
    }

    fn all_levels(&self) -> &[LevelEntry] {
        &self.all
    }

    fn build(&self, entry: &LevelEntry, request: Request) -> Result<Level> {
        let number = self.find(&entry.name)?.number;
        let index = self.all.partition_point(|entry| entry.number < number);
        level::compile(self, &self.all[index], &self.sources[index], request)
    }

    fn left_out(&self) -> Result<Vec<Error>> {
        self.folder
            .as_ref()
            .map_or(Ok(Vec::new()), Folder::left_out)
    }

    fn build_arena(&self, arena: &Arena, request: Request) -> Result<Level> {
        level::compile_arena(self, arena, request)
    }
}

/// Lists levels by number. Those that give none take the lowest that are free, `hub` first.
fn number(mut levels: Vec<(String, Value)>) -> Result<Vec<(LevelEntry, Value)>> {
    const LAST: u8 = LevelNumber::COUNT as u8 - 1;
    levels.sort_by_key(|(name, source)| {
        (source.peek("number").is_none(), name != "hub", name.clone())
    });
    let mut listed: Vec<(LevelEntry, Value)> = Vec::new();
    for (name, source) in levels {
        let owner = |number: u8| listed.iter().find(|(entry, _)| entry.number.0 == number);
        let number = match source.peek("number") {
            Some(number) => Some(number.within(1..=LAST)?),
            None => (1..=LAST).find(|free| owner(*free).is_none()),
        };
        let Some(number) = number else {
            return Err(
                source.over_limit("the pack has too many levels", format!("keep to {LAST}"))
            );
        };
        if let Some((other, _)) = owner(number) {
            let cause = format!("level `{}` has number {number} too", other.name);
            return Err(source
                .peek("number")
                .unwrap_or(&source)
                .error(cause, "give each level its own"));
        }
        if listed.iter().any(|(entry, _)| entry.name == name)
            || name.parse::<u8>().is_ok_and(|named| named != number)
        {
            let cause = format!("`{name}` could be taken for another level's name or number");
            return Err(source.error(cause, "rename this file"));
        }
        let title = source.peek("title").map_or(Ok(name.clone()), Value::read)?;
        listed.push((LevelEntry::new(name, LevelNumber(number), title), source));
    }
    listed.sort_by_key(|(entry, _)| entry.number);
    Ok(listed)
}
