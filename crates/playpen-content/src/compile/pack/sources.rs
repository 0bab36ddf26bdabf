//! A pack's files, by what they are for.

use psx_files::toml::{MAX_FILE_BYTES, Table, Value};
use psx_files::{Origin, Result, fold};

use super::VERSION;

/// What a file of a pack is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Manifest,
    Level(String),
    Kit,
    Art,
}

impl Role {
    /// The role of the file at a path within a pack, with `/` between its parts.
    pub fn of(path: &str) -> Option<Self> {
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
    pub fn meant_by(path: &str) -> Option<String> {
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

/// The files that have been read.
#[derive(Default)]
pub(super) struct Sources {
    pub manifest: Option<Value>,
    pub levels: Vec<(String, Value)>,
    pub kits: Vec<Value>,
    pub art: Vec<Origin>,
    /// The keys, values and words in them all.
    pub words: usize,
}

impl Sources {
    /// Reads those of some files in memory whose role is `wanted`.
    pub fn of<'f>(
        files: impl Iterator<Item = (&'f str, &'f [u8])>,
        wanted: impl Fn(&Role) -> bool,
    ) -> Result<Self> {
        let mut sources = Self::default();
        for (path, bytes) in files {
            match Role::of(path) {
                Some(role) if wanted(&role) => sources.add(role, path, bytes)?,
                None if path.to_lowercase().ends_with(".toml") => {
                    return Err(psx_files::Error::new(
                        format!("{path} would not be read under that name"),
                        "name it `pack.toml`, `levels/NAME.toml` or `kits/NAME.toml`",
                    ));
                }
                _ => {}
            }
        }
        Ok(sources)
    }

    pub fn add(&mut self, role: Role, name: &str, bytes: &[u8]) -> Result<()> {
        if role == Role::Art {
            let kit = Origin::decode(name, bytes, MAX_FILE_BYTES)?;
            self.words += kit.text().split_whitespace().count();
            self.art.push(kit);
            return Ok(());
        }
        let source = Value::parse(name, bytes)?;
        Table::new(&source)?.version(VERSION)?;
        self.words += source.count();
        match (role, &self.manifest) {
            (Role::Level(level), _) => self.levels.push((level, source)),
            (Role::Manifest, None) => self.manifest = Some(source),
            (Role::Manifest, Some(first)) => {
                return Err(source.error(
                    format!("{} is the pack's manifest too", first.origin.file()),
                    "remove one of the two",
                ));
            }
            _ => self.kits.push(source),
        }
        Ok(())
    }
}
