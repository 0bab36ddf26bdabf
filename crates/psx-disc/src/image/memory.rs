//! Files that are in memory, as in a browser.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::file_system::{FileSystem, Listing};
use crate::error::{Result, reading};
use crate::store::Store;

pub(super) struct Memory(pub BTreeMap<PathBuf, Store>);

impl FileSystem for Memory {
    fn describe(&self, path: &Path) -> String {
        Path::new("the files given")
            .join(path)
            .display()
            .to_string()
    }

    fn list(&self, folder: &Path) -> Result<Listing> {
        Ok(Listing::among(&self.0, folder))
    }

    fn open(&self, file: &Path) -> Result<Store> {
        let store = self.0.get(file).cloned();
        store.ok_or_else(|| reading(file.display(), &io::ErrorKind::NotFound.into()))
    }
}
