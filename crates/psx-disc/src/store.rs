//! Bytes that can be read at any offset, from any thread: a file, memory, or something unpacked as it is read.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::{Result, reading, too_large, unsupported};

/// A source of bytes.
pub(crate) trait Bytes: Send + Sync {
    /// Fills `into` from `offset`. The caller has checked that all of it is inside.
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()>;

    /// Checks a checksum of the whole, if there is one that reading does not check.
    fn verify(&self) -> io::Result<()> {
        Ok(())
    }
}

impl Bytes for Vec<u8> {
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        into.copy_from_slice(&self[offset as usize..][..into.len()]);
        Ok(())
    }
}

impl Bytes for Mutex<File> {
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        let mut file = lock(self);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(into)
    }
}

/// Locks a reader's cache. Each leaves its cache valid at every step, so a poisoned lock is harmless.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A named range of [`Bytes`], cheap to clone.
#[derive(Clone)]
pub(crate) struct Store {
    name: Arc<str>,
    bytes: Arc<dyn Bytes>,
    start: u64,
    len: u64,
}

impl Store {
    pub fn new(name: &str, len: u64, bytes: impl Bytes + 'static) -> Self {
        Self {
            name: name.into(),
            bytes: Arc::new(bytes),
            start: 0,
            len,
        }
    }

    pub fn memory(name: &str, bytes: Vec<u8>) -> Self {
        Self::new(name, bytes.len() as u64, bytes)
    }

    pub fn file(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let unreadable = |error| reading(&name, &error);
        // Asked before opening, which would wait for ever on a pipe with no writer.
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(unsupported(
                &name,
                "not an ordinary file",
                "give the path of a file, and not of a folder, a pipe or a drive",
            ));
        }
        let file = File::open(path).map_err(unreadable)?;
        Ok(Self::new(&name, metadata.len(), Mutex::new(file)))
    }

    /// What to call it in a message.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// As much of `len` bytes from `start` as there is.
    pub fn slice(&self, start: u64, len: u64) -> Self {
        let start = start.min(self.len);
        Self {
            start: self.start + start,
            len: len.min(self.len - start),
            ..self.clone()
        }
    }

    pub fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        if offset.saturating_add(into.len() as u64) > self.len {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.bytes.read_at(self.start + offset, into)
    }

    pub fn verify(&self) -> Result<()> {
        self.bytes
            .verify()
            .map_err(|error| reading(self.name(), &error))
    }

    /// All of the bytes, which may not be more than `limit` of `what`.
    pub fn read_whole(&self, limit: u64, what: &str) -> Result<Vec<u8>> {
        if self.len > limit {
            return Err(too_large(self.name(), what, limit));
        }
        self.read(0, limit)
    }

    /// The same bytes under another name.
    pub fn renamed(self, name: &str) -> Self {
        Self {
            name: name.into(),
            ..self
        }
    }

    /// A stream over the bytes, for readers that want one.
    pub fn reader(&self) -> Reader {
        BufReader::new(Cursor {
            store: self.clone(),
            position: 0,
        })
    }

    /// The first `most` bytes from `offset`, or all that there are.
    pub fn read(&self, offset: u64, most: u64) -> Result<Vec<u8>> {
        let part = self.slice(offset, most);
        let mut bytes = vec![0; part.len as usize];
        part.read_at(0, &mut bytes)
            .map_err(|error| reading(self.name(), &error))?;
        Ok(bytes)
    }
}

pub(crate) type Reader = BufReader<Cursor>;

/// A place in a [`Store`].
pub(crate) struct Cursor {
    store: Store,
    position: u64,
}

impl Read for Cursor {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let part = self.store.slice(self.position, into.len() as u64);
        part.read_at(0, &mut into[..part.len as usize])?;
        self.position += part.len;
        Ok(part.len as usize)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.store.len.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(self.position)
    }
}

/// An error for bytes that break their format's rules.
pub(crate) fn invalid_data(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}

/// Splits a read at the boundaries of pages: `read` is given a page's number, the offset in it, and the part to fill.
pub(crate) fn by_pages(
    mut offset: u64,
    mut into: &mut [u8],
    page_size: u64,
    mut read: impl FnMut(u64, usize, &mut [u8]) -> io::Result<()>,
) -> io::Result<()> {
    while !into.is_empty() {
        let start = offset % page_size;
        let (part, rest) = into.split_at_mut(into.len().min((page_size - start) as usize));
        read(offset / page_size, start as usize, part)?;
        offset += part.len() as u64;
        into = rest;
    }
    Ok(())
}
