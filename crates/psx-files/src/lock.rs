//! Taking turns with other processes at a file that each reads, changes and writes back.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::whole::{Destination, destination};

/// The sole right to change a file, until it is dropped. Take it, read the file afresh, and
/// [`write`](crate::write) the result. Those who only read need none.
///
/// Writing replaces the file itself, so the lock is on an empty one beside it, `.NAME.lock`.
#[derive(Debug)]
#[must_use = "the lock ends when this is dropped"]
pub struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    /// Waits for the turn at the file that `path` leads to, which need not be there yet.
    pub fn take(path: impl AsRef<Path>) -> io::Result<Self> {
        let (Destination::File(file) | Destination::Stream(file)) = destination(path.as_ref())?;
        let mut name = OsString::from(".");
        name.push(file.file_name().unwrap_or_default());
        name.push(".lock");
        let path = file.with_file_name(name);
        loop {
            let file = File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path)?;
            // On a file system that has no locks, saving without one is better than not saving.
            if let Err(error) = file.lock()
                && error.kind() != ErrorKind::Unsupported
            {
                return Err(error);
            }
            // Whoever had the turn before has removed the file that this one waited on.
            let held = Handle::from_file(file)?;
            match Handle::from_path(&path) {
                Ok(there) if there == held => return Ok(Self { path, _held: held }),
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that is left behind is harmless, and goes after the next turn.
        let _ = fs::remove_file(&self.path);
    }
}
