//! The files in a zip archive, read where they lie.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use zip::{CompressionMethod, ZipArchive};

use super::file_system::{FileSystem, Listing, PEEK};
use super::inflate;
use crate::error::{Result, damaged, reading, too_large, unsupported};
use crate::limits;
use crate::store::{Reader, Store};

pub(super) struct Archive {
    store: Store,
    directory: RefCell<ZipArchive<Reader>>,
    /// Each file's number in the directory.
    files: BTreeMap<PathBuf, usize>,
    /// Bytes unpacked so far.
    unpacked: Cell<u64>,
}

impl Archive {
    pub fn open(store: Store) -> Result<Self> {
        let directory =
            ZipArchive::new(store.reader()).map_err(|error| damaged(store.name(), error))?;
        if directory.len() > limits::ENTRIES {
            return Err(too_large(store.name(), "files", limits::ENTRIES));
        }
        // Names are only ever looked up, never written to, so they need no other care.
        let names = directory
            .file_names()
            .enumerate()
            .filter_map(|(index, name)| Some((name.ok()?.replace('\\', "/"), index)));
        let files = names
            .filter(|(name, _)| !name.ends_with('/'))
            .map(|(name, index)| (name.split('/').filter(|&part| part != ".").collect(), index));
        let files = files.collect();
        Ok(Self {
            store,
            directory: directory.into(),
            files,
            unpacked: Cell::new(0),
        })
    }

    /// A file of which up to `most` bytes will be read, and its checksum.
    fn member(&self, file: &Path, most: u64) -> Result<(Store, u32)> {
        let name = self.describe(file);
        let &index = self
            .files
            .get(file)
            .ok_or_else(|| reading(&name, &std::io::ErrorKind::NotFound.into()))?;
        let mut directory = self.directory.borrow_mut();
        let entry = directory
            .by_index_raw(index)
            .map_err(|error| damaged(&name, error))?;
        let refuse = |cause: &str| Err(unsupported(&name, cause, super::UNPACK));
        let is_deflated = entry.compression() == CompressionMethod::DEFLATE;
        if entry.encrypted() {
            return refuse("it is protected by a password");
        }
        if !is_deflated && entry.compression() != CompressionMethod::STORE {
            return refuse("it is packed by another method than Deflate");
        }
        if entry.size() > limits::IMAGE_BYTES {
            return Err(too_large(name, "bytes", limits::IMAGE_BYTES));
        }
        self.unpacked
            .set(self.unpacked.get() + entry.size().min(most));
        if self.unpacked.get() > limits::ARCHIVE_BYTES {
            return Err(too_large(
                self.store.name(),
                "bytes unpacked",
                limits::ARCHIVE_BYTES,
            ));
        }
        let start = entry.data_start().unwrap_or(u64::MAX);
        let mut store = self
            .store
            .slice(start, entry.compressed_size())
            .renamed(&name);
        if is_deflated {
            store = inflate::inflated(store, entry.size());
        }
        Ok((store, entry.crc32()))
    }
}

impl FileSystem for Archive {
    fn is_archive(&self) -> bool {
        true
    }

    fn describe(&self, path: &Path) -> String {
        let parts = Path::new(self.store.name())
            .components()
            .chain(path.components());
        parts.collect::<PathBuf>().display().to_string()
    }

    fn list(&self, folder: &Path) -> Result<Listing> {
        Ok(Listing::among(&self.files, folder))
    }

    /// Reads the file through once, to check it and so that any part of it can be found again.
    fn open(&self, file: &Path) -> Result<Store> {
        let (store, crc) = self.member(file, u64::MAX)?;
        let mut hasher = crc32fast::Hasher::new();
        for offset in (0..store.len()).step_by(1 << 18) {
            hasher.update(&store.read(offset, 1 << 18)?);
        }
        if hasher.finalize() != crc {
            return Err(damaged(
                store.name(),
                "its checksum is not the one in the archive",
            ));
        }
        Ok(store)
    }

    fn peek(&self, file: &Path) -> Result<Store> {
        let (store, _) = self.member(file, PEEK)?;
        Ok(store.slice(0, PEEK))
    }
}
