//! Finding and reading the sources in a folder.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use psx_files::toml::MAX_FILE_BYTES;
use psx_files::{Error, ErrorKind, Result, fold};

use super::sources::{Role, Sources};

/// The most files and folders, of any kind, that are looked at.
const MAX_ENTRIES: usize = 10_000;
/// How many folders deep sources are read.
const MAX_DEPTH: usize = 4;
/// The most bytes in all of a pack's sources.
const MAX_BYTES: u64 = 16 << 20;
/// The most keys and values in all of them, with the words of `.kit` files. Each is kept in memory.
const MAX_WORDS: usize = 500_000;
/// How much of a file with no role is searched for a level's map.
const SNIFFED_BYTES: usize = 64 << 10;

/// A folder's sources as they were when it was listed.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Folder {
    root: PathBuf,
    files: Vec<SourceFile>,
}

#[derive(Debug, PartialEq, Eq)]
struct SourceFile {
    path: PathBuf,
    role: Role,
    bytes: u64,
    written: Option<SystemTime>,
}

/// Something in a pack's folder, other than a folder.
struct Found {
    path: PathBuf,
    /// Its path within the pack, with `/` between the parts.
    within: String,
}

impl Folder {
    pub fn list(root: &Path) -> Result<Self> {
        let mut files = Vec::new();
        for found in walk(root)? {
            files.extend(found.as_source()?);
        }
        let bytes = files
            .iter()
            .fold(0, |sum: u64, file| sum.saturating_add(file.bytes));
        if bytes > MAX_BYTES {
            return Err(too_large(
                root,
                &format!("{} MiB of sources", MAX_BYTES >> 20),
            ));
        }
        Ok(Self {
            root: root.to_owned(),
            files,
        })
    }

    pub fn read(&self) -> Result<Sources> {
        let mut sources = Sources::default();
        for SourceFile { path, role, .. } in &self.files {
            let bytes = psx_files::read(path, MAX_FILE_BYTES)
                .map_err(|error| Error::unreadable(path, &error))?;
            sources.add(role.clone(), &path.display().to_string(), &bytes)?;
            if sources.words > MAX_WORDS {
                let cause = format!(
                    "with {}, the pack has over {MAX_WORDS} keys, values and words",
                    path.display()
                );
                return Err(ErrorKind::Limit.error(cause, "split the pack"));
            }
        }
        Ok(sources)
    }

    /// An error for each file that looks like a source and is not read.
    pub fn left_out(&self) -> Result<Vec<Error>> {
        Ok(walk(&self.root)?
            .iter()
            .filter_map(Found::why_left_out)
            .collect())
    }

    pub fn has_changed(&self) -> bool {
        Self::list(&self.root).ok().as_ref() != Some(self)
    }
}

impl Found {
    fn is_too_deep(&self) -> bool {
        self.within.matches('/').count() > MAX_DEPTH
    }

    fn as_source(&self) -> Result<Option<SourceFile>> {
        let facts = match self.path.metadata() {
            Ok(facts) if facts.is_file() && !self.is_too_deep() => facts,
            _ => return Ok(None),
        };
        let role = Role::of(&self.within);
        if role.is_none()
            && let Some(meant) = Role::meant_by(&self.within)
        {
            return Err(Error::new(
                format!("{} would not be read under that name", self.path.display()),
                format!("rename it to `{meant}`, or take it out of the pack"),
            ));
        }
        Ok(role.map(|role| SourceFile {
            path: self.path.clone(),
            role,
            bytes: facts.len(),
            written: facts.modified().ok(),
        }))
    }

    fn why_left_out(&self) -> Option<Error> {
        let remedy = match Role::of(&self.within) {
            Some(_) if !self.path.is_file() => {
                "it is no plain file, or a link to none: mend it".to_owned()
            }
            Some(_) if self.is_too_deep() => format!("keep it within {MAX_DEPTH} folders"),
            None if self.looks_like_a_level() => {
                format!(
                    "move it to `levels/{}.toml`",
                    self.path.file_stem()?.display()
                )
            }
            _ => return None,
        };
        Some(Error::new(
            format!("{} is not read as part of the pack", self.path.display()),
            format!("{remedy}; or start its name, or its folder's, with a dot"),
        ))
    }

    /// Editors' backups, such as `a.toml~` and `a.toml.bak`, do not count.
    fn looks_like_a_level(&self) -> bool {
        let extension = fold(&self.path.extension().unwrap_or_default().to_string_lossy());
        if !["", "toml", "tml", "tom", "txt"].contains(&&*extension) || !self.path.is_file() {
            return false;
        }
        let head = psx_files::read(&self.path, SNIFFED_BYTES).unwrap_or_default();
        let is_map = |line: &str| {
            line.split_once('=')
                .is_some_and(|(key, _)| fold(key) == "map")
        };
        psx_files::decode(&head).lines().any(is_map)
    }
}

/// Everything under `root` that is not hidden, in the order of its paths.
fn walk(root: &Path) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    let mut seen = 0;
    let mut folders = vec![(root.to_owned(), String::new())];
    while let Some((folder, prefix)) = folders.pop() {
        let unreadable = |error| {
            ErrorKind::Io.error(
                format!("cannot list {}: {error}", folder.display()),
                "give a folder of sources; `playpen new DIR` starts one",
            )
        };
        for entry in folder.read_dir().map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            seen += 1;
            if seen > MAX_ENTRIES {
                return Err(too_large(root, &format!("{MAX_ENTRIES} files")));
            }
            // Editors and file managers leave hidden files beside real ones.
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            let file = Found {
                path: entry.path(),
                within: format!("{prefix}{}", entry.file_name().display()),
            };
            // A link to a folder may lead round in a circle.
            let follows_links = prefix.matches('/').count() < MAX_DEPTH;
            if file.path.is_dir() && (follows_links || !file.path.is_symlink()) {
                folders.push((file.path, file.within + "/"));
            } else {
                found.push(file);
            }
        }
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(found)
}

fn too_large(root: &Path, what: &str) -> Error {
    ErrorKind::Limit.error(
        format!("{} holds over {what}", root.display()),
        "check that this is the pack's own folder, or split the pack",
    )
}
