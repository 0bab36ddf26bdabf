//! Where an image's files are found: the host's folders, or an archive's.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::error::{ErrorKind, Result, reading, too_large};
use crate::limits;
use crate::store::Store;

/// Enough of a file's start to tell what it is: up to a volume descriptor that follows a lead-in.
pub(super) const PEEK: u64 = (150 + 17) * 2448;

/// What a folder holds, each in order of name.
#[derive(Default)]
pub(super) struct Listing {
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
}

impl Listing {
    /// What `folder` holds, where `files` has the whole path of every file.
    pub fn among<T>(files: &BTreeMap<PathBuf, T>, folder: &Path) -> Self {
        let mut listing = Self::default();
        let paths = files.range(folder.to_path_buf()..);
        for inside in paths.map_while(|(path, _)| path.strip_prefix(folder).ok()) {
            let mut parts = inside.iter();
            let first = parts.next().map(|first| folder.join(first));
            match parts.next() {
                Some(_) => listing.folders.extend(first),
                None => listing.files.extend(first),
            }
        }
        listing.tidied()
    }

    /// Sorts what has been gathered, and drops the resource forks that macOS leaves beside files.
    fn tidied(mut self) -> Self {
        for paths in [&mut self.files, &mut self.folders] {
            paths.retain(|path| !name_of(path).starts_with("._") && name_of(path) != "__MACOSX");
            paths.sort();
            paths.dedup();
        }
        self
    }
}

pub(super) trait FileSystem {
    fn is_archive(&self) -> bool {
        false
    }

    /// What to call a path in a message.
    fn describe(&self, path: &Path) -> String {
        path.display().to_string()
    }

    fn list(&self, folder: &Path) -> Result<Listing>;

    fn open(&self, file: &Path) -> Result<Store>;

    /// The first [`PEEK`] bytes of a file, which may be far cheaper than opening it.
    fn peek(&self, file: &Path) -> Result<Store> {
        Ok(self.open(file)?.slice(0, PEEK))
    }

    /// Whether anything is there, even if it cannot be read.
    fn has(&self, file: &Path) -> bool {
        !self
            .peek(file)
            .is_err_and(|error| error.kind() == ErrorKind::Missing)
    }
}

#[derive(Default)]
pub(super) struct Host {
    /// The files that have been opened, and not only peeked at.
    pub opened: RefCell<BTreeSet<PathBuf>>,
}

impl FileSystem for Host {
    fn list(&self, folder: &Path) -> Result<Listing> {
        let here = if folder.as_os_str().is_empty() {
            Path::new(".")
        } else {
            folder
        };
        let unreadable = |error| reading(here.display(), &error);
        let mut listing = Listing::default();
        for (count, entry) in here.read_dir().map_err(unreadable)?.enumerate() {
            if count == limits::ENTRIES {
                return Err(too_large(here.display(), "files", limits::ENTRIES));
            }
            let path = folder.join(entry.map_err(unreadable)?.file_name());
            if path.is_dir() {
                listing.folders.push(path);
            } else {
                listing.files.push(path);
            }
        }
        Ok(listing.tidied())
    }

    fn open(&self, file: &Path) -> Result<Store> {
        self.opened.borrow_mut().insert(file.into());
        Store::file(file)
    }

    fn peek(&self, file: &Path) -> Result<Store> {
        Ok(Store::file(file)?.slice(0, PEEK))
    }
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| {
        extensions
            .iter()
            .any(|wanted| found.eq_ignore_ascii_case(wanted))
    })
}
