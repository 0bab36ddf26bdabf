//! A campaign as text sources: the built-in game, or a folder.

mod compile;
mod folder;
mod manifest;
mod starter;

use std::path::Path;
use std::sync::OnceLock;

use playpen_sim::Level;
use playpen_sim::level::LevelNumber;
use psx_files::toml::{MAX_FILE_BYTES, Table, Value};
use psx_files::{Error, Origin, Result, fold};

use self::folder::Folder;
use self::manifest::Manifest;
pub use self::starter::STARTER;
use crate::art::Art;
use crate::draft::Workshop;
use crate::{Arena, LevelEntry, Library, Request};

/// The newest version of a pack's files.
const VERSION: u32 = 1;
/// The files of `game/`, by their paths within it.
const BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/game.rs"));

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
    built_in: Shelf,
    own: Shelf,
    art: OnceLock<Result<Art>>,
    folder: Option<Folder>,
}

/// A pack's files by what they are for.
#[derive(Default)]
struct Shelf {
    manifest: Option<Value>,
    levels: Vec<(String, Value)>,
    kits: Vec<Value>,
    art: Vec<Origin>,
}

/// What a file of a pack is for.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Role {
    Manifest,
    Level(String),
    Kit,
    Art,
}

impl Role {
    /// The role of the file at a path within a pack, with `/` between its parts.
    fn of(path: &str) -> Option<Self> {
        let path = path.to_lowercase();
        let (stem, extension) = path.rsplit_once('.')?;
        match (extension, stem.split_once('/')) {
            ("kit", _) => Some(Self::Art),
            ("toml", None) if stem == "pack" => Some(Self::Manifest),
            ("toml", Some(("levels", name))) if !name.contains('/') => {
                Some(Self::Level(fold(name)))
            }
            ("toml", Some(("kits", _))) => Some(Self::Kit),
            _ => None,
        }
    }

    /// The path that a file with no role was surely meant to have: Notepad adds `.txt` to a name.
    fn meant_by(path: &str) -> Option<String> {
        let lower = path.to_lowercase();
        let meant = match (lower.strip_suffix(".txt"), lower.split_once('/')) {
            (Some(shorter), _) => shorter.to_owned(),
            (None, Some((folder, rest))) => {
                format!("{}/{rest}", psx_files::nearest(folder, ["levels", "kits"])?)
            }
            (None, None) => return None,
        };
        Self::of(&meant).map(|_| meant)
    }
}

impl Shelf {
    fn add(&mut self, role: Role, name: &str, bytes: &[u8]) -> Result<()> {
        let parse = || {
            let source = Value::parse(name, bytes)?;
            Table::new(&source)?.version(VERSION)?;
            Ok(source)
        };
        match role {
            Role::Manifest => self.manifest = Some(parse()?),
            Role::Level(level) => self.levels.push((level, parse()?)),
            Role::Kit => self.kits.push(parse()?),
            Role::Art => self.art.push(Origin::decode(name, bytes, MAX_FILE_BYTES)?),
        }
        Ok(())
    }

    /// The keys, values or words in the last file that was added for a role.
    fn words_in_last(&self, role: &Role) -> usize {
        let count = match role {
            Role::Manifest => self.manifest.as_ref().map(Value::count),
            Role::Level(_) => self.levels.last().map(|(_, it)| it.count()),
            Role::Kit => self.kits.last().map(Value::count),
            Role::Art => self
                .art
                .last()
                .map(|it| it.text().split_whitespace().count()),
        };
        count.unwrap_or(0)
    }

    fn of<'f>(
        files: impl Iterator<Item = (&'f str, &'f [u8])>,
        wanted: impl Fn(&Role) -> bool,
    ) -> Result<Self> {
        let mut shelf = Self::default();
        for (path, bytes) in files {
            if let Some(role) = Role::of(path).filter(&wanted) {
                shelf.add(role, path, bytes)?;
            }
        }
        Ok(shelf)
    }
}

impl Pack {
    /// Playpen's own game.
    ///
    /// # Errors
    /// Only if this build's own sources are at fault.
    pub fn built_in() -> Result<Self> {
        let campaign = |role: &Role| matches!(role, Role::Manifest | Role::Level(_));
        Self::new(Shelf::of(BUILT_IN.iter().copied(), campaign)?, None)
    }

    /// Reads a folder of sources. Its levels are compiled when they are asked for.
    ///
    /// # Errors
    /// If it is no pack, is too large, or has a file that is not TOML.
    pub fn open(path: &Path) -> Result<Self> {
        let folder = Folder::list(path)?;
        let shelf = folder.read()?;
        if shelf.levels.is_empty() && shelf.manifest.is_none() {
            return Err(Error::new(
                format!(
                    "{} is no pack: it has no pack.toml and no levels/*.toml",
                    path.display()
                ),
                "give the folder that holds levels/, or start one with `playpen new DIR`",
            ));
        }
        Self::new(shelf, Some(folder))
    }

    /// A pack of files in memory, each with its path within the pack, such as `levels/yard.toml`.
    ///
    /// # Errors
    /// If one of them is not TOML.
    pub fn from_files<'f>(files: impl IntoIterator<Item = (&'f str, &'f str)>) -> Result<Self> {
        let files = files
            .into_iter()
            .map(|(path, text)| (path, text.as_bytes()));
        Self::new(Shelf::of(files, |_| true)?, None)
    }

    /// Whether a source has been added to its folder, removed or written since it was opened.
    pub fn has_changed(&self) -> bool {
        self.folder.as_ref().is_some_and(Folder::has_changed)
    }

    /// Compiles a source in the place of the first level's, with the kits indexed only once.
    #[cfg(fuzzing)]
    pub fn compile(&self, source: &Value, detail: crate::Detail) -> Result<Level> {
        compile::level(self, self.hub()?, source, detail.into())
    }

    fn new(mut own: Shelf, folder: Option<Folder>) -> Result<Self> {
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
            built_in: Shelf::of(BUILT_IN.iter().copied(), shared)?,
            own,
            art: OnceLock::new(),
            folder,
        })
    }

    fn workshop(&self) -> Result<Workshop<'_>> {
        let art = self
            .art
            .get_or_init(|| Art::load(&self.built_in.art, &self.own.art));
        let mut workshop = Workshop::new(art.as_ref().map_err(Error::clone)?);
        for kit in self.built_in.kits.iter().chain(&self.own.kits) {
            kit.table(|keys| {
                keys.version(VERSION)?;
                workshop.add_props(keys)
            })?;
        }
        Ok(workshop)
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

    fn build(&self, level: &LevelEntry, request: Request) -> Result<Level> {
        let number = self.find(&level.name)?.number;
        let index = self.all.partition_point(|it| it.number < number);
        compile::level(self, &self.all[index], &self.sources[index], request)
    }

    fn build_arena(&self, arena: &Arena, request: Request) -> Result<Level> {
        compile::arena(self, arena, request)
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
        let owner = |number: u8| listed.iter().find(|(it, _)| it.number.0 == number);
        let number = match source.peek("number") {
            Some(number) => Some(number.within(1..=LAST)?),
            None => (1..=LAST).find(|it| owner(*it).is_none()),
        };
        let Some(number) = number else {
            return Err(source.error("the pack has too many levels", format!("keep to {LAST}")));
        };
        if let Some((other, _)) = owner(number) {
            let cause = format!("level `{}` has number {number} too", other.name);
            return Err(source
                .peek("number")
                .unwrap_or(&source)
                .error(cause, "give each level its own"));
        }
        if listed.iter().any(|(it, _)| it.name == name)
            || name.parse::<u8>().is_ok_and(|it| it != number)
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
