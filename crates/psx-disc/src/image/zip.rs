//! The files in a zip archive, read where they lie.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use zip::{CompressionMethod, ZipArchive};

use super::inflate;
use super::shelf::{Listing, PEEK, Shelf};
use crate::error::{Error, ErrorKind, Result};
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

/// A file as the archive keeps it.
struct Member {
    bytes: Store,
    deflated: bool,
    size: u64,
    crc: u32,
}

impl Archive {
    pub fn open(store: Store) -> Result<Self> {
        let directory =
            ZipArchive::new(store.reader()).map_err(|error| Error::damaged(store.name(), error))?;
        if directory.len() > limits::ENTRIES {
            return Err(Error::too_large(store.name(), "files", limits::ENTRIES));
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

    fn member(&self, file: &Path, most: u64) -> Result<Member> {
        let name = self.describe(file);
        let &index = self
            .files
            .get(file)
            .ok_or_else(|| Error::reading(&name, &std::io::ErrorKind::NotFound.into()))?;
        let mut directory = self.directory.borrow_mut();
        let entry = directory
            .by_index_raw(index)
            .map_err(|error| Error::damaged(&name, error))?;
        if entry.encrypted()
            || ![CompressionMethod::STORE, CompressionMethod::DEFLATE]
                .contains(&entry.compression())
        {
            let cause = if entry.encrypted() {
                "it is protected by a password"
            } else {
                "it is packed by another method than Deflate"
            };
            return Err(Error::new(
                ErrorKind::Unsupported,
                name,
                cause,
                super::UNPACK,
            ));
        }
        if entry.size() > limits::IMAGE_BYTES {
            return Err(Error::too_large(name, "bytes", limits::IMAGE_BYTES));
        }
        self.unpacked
            .set(self.unpacked.get() + entry.size().min(most));
        if self.unpacked.get() > limits::ARCHIVE_BYTES {
            return Err(Error::too_large(
                self.store.name(),
                "bytes unpacked",
                limits::ARCHIVE_BYTES,
            ));
        }
        let bytes = self
            .store
            .slice(
                entry.data_start().unwrap_or(u64::MAX),
                entry.compressed_size(),
            )
            .renamed(&name);
        Ok(Member {
            bytes,
            deflated: entry.compression() == CompressionMethod::DEFLATE,
            size: entry.size(),
            crc: entry.crc32(),
        })
    }
}

impl Shelf for Archive {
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
        let mut listing = Listing::default();
        for inside in self
            .files
            .range(folder.to_path_buf()..)
            .map_while(|(path, _)| path.strip_prefix(folder).ok())
        {
            let mut parts = inside.iter();
            let first = parts.next().map(|first| folder.join(first));
            if parts.next().is_some() {
                &mut listing.folders
            } else {
                &mut listing.files
            }
            .extend(first);
        }
        Ok(listing.tidied())
    }

    /// Reads the file through once, to check it and so that any part of it can be found again.
    fn open(&self, file: &Path) -> Result<Store> {
        let Member {
            bytes,
            deflated,
            size,
            crc,
        } = self.member(file, u64::MAX)?;
        let store = if deflated {
            inflate::inflated(bytes, size)
        } else {
            bytes
        };
        let mut hasher = crc32fast::Hasher::new();
        for offset in (0..store.len()).step_by(1 << 18) {
            hasher.update(&store.read(offset, 1 << 18)?);
        }
        if hasher.finalize() != crc {
            return Err(Error::damaged(
                store.name(),
                "its checksum is not the one in the archive",
            ));
        }
        Ok(store)
    }

    fn peek(&self, file: &Path) -> Result<Store> {
        let Member {
            bytes,
            deflated,
            size,
            ..
        } = self.member(file, PEEK)?;
        Ok(if deflated {
            inflate::inflated(bytes, size)
        } else {
            bytes
        }
        .slice(0, PEEK))
    }
}
