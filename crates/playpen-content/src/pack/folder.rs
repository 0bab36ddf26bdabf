//! Finding and reading the sources in a folder.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use psx_files::toml::MAX_FILE_BYTES;
use psx_files::{Error, Result};

use super::{Role, Shelf};

/// The most files and folders, of any kind, that are looked at.
const MAX_ENTRIES: usize = 10_000;
/// How many folders deep sources are looked for.
const MAX_DEPTH: usize = 4;
/// The most bytes in all of a pack's sources.
const MAX_BYTES: u64 = 16 << 20;
/// The most keys and values in all of them, with the words of `.kit` files. Each is kept in memory.
const MAX_WORDS: usize = 500_000;

/// A folder's sources as they were when it was listed.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Folder {
    root: PathBuf,
    files: Vec<Listed>,
}

#[derive(Debug, PartialEq, Eq)]
struct Listed {
    path: PathBuf,
    role: Role,
    bytes: u64,
    written: Option<SystemTime>,
}

impl Folder {
    pub fn list(root: &Path) -> Result<Self> {
        let too_large = |what: String| {
            let remedy = "check that this is the pack's own folder, or split the pack";
            Error::new(format!("{} holds over {what}", root.display()), remedy)
        };
        let (mut files, mut seen) = (Vec::new(), 0);
        let mut folders = vec![(root.to_owned(), String::new(), 0)];
        while let Some((folder, prefix, depth)) = folders.pop() {
            let unreadable = |error| {
                let cause = format!("cannot list {}: {error}", folder.display());
                Error::new(
                    cause,
                    "give a folder of sources; `playpen new DIR` starts one",
                )
            };
            for entry in folder.read_dir().map_err(unreadable)? {
                let path = entry.map_err(unreadable)?.path();
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                seen += 1;
                if seen > MAX_ENTRIES {
                    return Err(too_large(format!("{MAX_ENTRIES} files")));
                }
                // Editors and file managers leave hidden files, and links to nothing, beside real ones.
                let Some(facts) = path.metadata().ok().filter(|_| !name.starts_with('.')) else {
                    continue;
                };
                let within = format!("{prefix}{name}");
                if facts.is_dir() && depth < MAX_DEPTH {
                    folders.push((path, within + "/", depth + 1));
                } else if let Some(role) = Role::of(&within).filter(|_| facts.is_file()) {
                    files.push(Listed {
                        path,
                        role,
                        bytes: facts.len(),
                        written: facts.modified().ok(),
                    });
                } else if let Some(meant) = Role::meant_by(&within).filter(|_| facts.is_file()) {
                    return Err(Error::new(
                        format!("{} would not be read under that name", path.display()),
                        format!("rename it to `{meant}`, or take it out of the pack"),
                    ));
                }
            }
        }
        if files
            .iter()
            .fold(0, |all: u64, it| all.saturating_add(it.bytes))
            > MAX_BYTES
        {
            return Err(too_large(format!("{} MiB of sources", MAX_BYTES >> 20)));
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Self {
            root: root.to_owned(),
            files,
        })
    }

    pub fn read(&self) -> Result<Shelf> {
        let (mut shelf, mut words) = (Shelf::default(), 0);
        for Listed { path, role, .. } in &self.files {
            let (name, bytes) = (
                path.display().to_string(),
                psx_files::read(path, MAX_FILE_BYTES)
                    .map_err(|error| Error::unreadable(path, &error))?,
            );
            shelf.add(role.clone(), &name, &bytes)?;
            words += shelf.words_in_last(role);
            if words > MAX_WORDS {
                let cause =
                    format!("with {name}, the pack has over {MAX_WORDS} keys, values and words");
                return Err(Error::new(cause, "split the pack"));
            }
        }
        Ok(shelf)
    }

    pub fn has_changed(&self) -> bool {
        Self::list(&self.root).ok().as_ref() != Some(self)
    }
}
