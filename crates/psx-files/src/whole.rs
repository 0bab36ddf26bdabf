//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Writes all of a [`NewFile`] at once.
pub fn write(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let mut file = NewFile::create(path)?;
    file.write_all(bytes.as_ref())?;
    file.finish()
}

/// A file that takes its place only when it is [finished](Self::finish), with the permissions of the
/// one that was there. Until then that one is untouched, and dropping this leaves nothing behind.
///
/// On Linux it has no name until it is whole, so even a process that is killed leaves nothing.
/// Elsewhere its name is a dot, the final name and a random ending.
#[derive(Debug)]
pub struct NewFile {
    file: BufWriter<File>,
    /// What puts it in its place. A device or a pipe has none, and is written directly.
    #[cfg(not(target_family = "wasm"))]
    pending: Option<atomic_write_file::AtomicWriteFile>,
}

impl NewFile {
    /// Starts the file that `path` leads to, through any links. A read-only file is refused.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        match destination(path.as_ref())? {
            Destination::File(path) => Self::in_place_of(path),
            Destination::Stream(path) => open_stream(&path).map(Self::direct),
        }
    }

    /// Starts a file at `path` itself: a link that is there is removed, not followed.
    pub fn in_place_of(path: impl AsRef<Path>) -> io::Result<Self> {
        match path.as_ref().symlink_metadata() {
            Ok(old) if old.is_symlink() => fs::remove_file(&path)?,
            Ok(old) if old.is_dir() => {
                return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder"));
            }
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::new(
                    ErrorKind::PermissionDenied,
                    "it is read-only",
                ));
            }
            _ => {}
        }
        cfg_select! {
            target_family = "wasm" => Err(ErrorKind::Unsupported.into()),
            _ => {
                let pending = atomic_write_file::AtomicWriteFile::open(path)?;
                let mut file = Self::direct(pending.try_clone()?);
                file.pending = Some(pending);
                Ok(file)
            }
        }
    }

    /// Fails as [`create`](Self::create) would, and changes nothing: for use before long work.
    pub fn check(path: impl AsRef<Path>) -> io::Result<()> {
        match destination(path.as_ref())? {
            Destination::File(path) => Self::in_place_of(path).map(drop),
            // To open and close a pipe would end it.
            Destination::Stream(_) => Ok(()),
        }
    }

    /// Puts the file on the disk, and then in its place.
    pub fn finish(mut self) -> io::Result<()> {
        self.file.flush()?;
        #[cfg(not(target_family = "wasm"))]
        if let Some(pending) = self.pending {
            pending.commit()?;
        }
        Ok(())
    }

    fn direct(file: File) -> Self {
        Self {
            file: BufWriter::with_capacity(1 << 16, file),
            #[cfg(not(target_family = "wasm"))]
            pending: None,
        }
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// For a header that is filled in last. A pipe cannot seek.
impl Seek for NewFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

pub(crate) enum Destination {
    File(PathBuf),
    Stream(PathBuf),
}

/// Follows links one by one, since the last may lead to a file that is not there yet.
pub(crate) fn destination(path: &Path) -> io::Result<Destination> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        // An open descriptor may stand for a file, which its owner is still writing.
        if path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") {
            return Ok(Destination::Stream(path));
        }
        match path.symlink_metadata() {
            Ok(found) if found.is_symlink() => path = folder_of(&path).join(path.read_link()?),
            Ok(found) if !found.is_file() && !found.is_dir() => {
                return Ok(Destination::Stream(path));
            }
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => return Ok(Destination::File(path)),
        }
    }
    Err(io::Error::other("its links lead round in a circle"))
}

fn open_stream(path: &Path) -> io::Result<File> {
    // Opened afresh, stdout would have a position of its own, and be written over.
    #[cfg(unix)]
    if path == Path::new("/dev/fd/1") || path == Path::new("/proc/self/fd/1") {
        use std::os::fd::AsFd;
        return io::stdout().as_fd().try_clone_to_owned().map(File::from);
    }
    File::options().append(true).open(path)
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}
