//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;
const UNFINISHED: &str = ".unfinished-";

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
#[derive(Debug)]
pub struct NewFile {
    file: BufWriter<File>,
    /// Where it goes; nowhere if it is a device or a pipe, which is written directly.
    target: Option<PathBuf>,
    name: Option<TempPath>,
}

impl NewFile {
    /// Starts the file that `path` leads to, through any links. A read-only file is refused.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        match destination(path.as_ref())? {
            Destination::File(path) => Self::in_place_of(path),
            Destination::Stream(path) => Ok(Self::new(open_stream(&path)?, None, None)),
        }
    }

    /// Starts a file at `path` itself: a link that is there is replaced, not followed.
    pub fn in_place_of(path: impl Into<PathBuf>) -> io::Result<Self> {
        let path = path.into();
        let old = path.symlink_metadata().ok();
        if old.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder"));
        }
        let permissions = old.filter(fs::Metadata::is_file).map(|it| it.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            let refusal = io::Error::new(ErrorKind::PermissionDenied, "it is read-only");
            return Err(refusal);
        }
        let (file, name) = match nameless::create(folder_of(&path)) {
            Some(file) => (file, None),
            None => {
                let (file, name) = beside(&path, |name| File::create_new(name))?.into_parts();
                (file, Some(name))
            }
        };
        if let Some(permissions) = permissions {
            // Some file systems have none to set.
            let _ = file.set_permissions(permissions);
        }
        Ok(Self::new(file, Some(path), name))
    }

    /// Fails as [`create`](Self::create) would, and changes nothing: for use before long work.
    pub fn check(path: impl AsRef<Path>) -> io::Result<()> {
        match destination(path.as_ref())? {
            Destination::File(path) => Self::in_place_of(path).map(drop),
            // To open and close a pipe would end it.
            Destination::Stream(_) => Ok(()),
        }
    }

    /// Whether `path` is that of a file being written, or of one whose writer was killed.
    pub fn is_unfinished(path: impl AsRef<Path>) -> bool {
        let name = path.as_ref().file_name().unwrap_or_default();
        name.to_string_lossy().starts_with(UNFINISHED)
    }

    /// Puts the file on the disk, and then in its place.
    pub fn finish(self) -> io::Result<()> {
        let file = self.file.into_inner().map_err(|it| it.into_error())?;
        let Some(target) = self.target else {
            return Ok(());
        };
        file.sync_all()?;
        let name = match self.name {
            Some(name) => name,
            None => beside(&target, |name| nameless::link(&file, name))?.into_temp_path(),
        };
        drop(file);
        // Unlike `TempPath::persist`, on Windows this can replace a file that somebody has open.
        fs::rename(&name, target)
    }

    fn new(file: File, target: Option<PathBuf>, name: Option<TempPath>) -> Self {
        let file = BufWriter::with_capacity(1 << 16, file);
        Self { file, target, name }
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

enum Destination {
    File(PathBuf),
    Stream(PathBuf),
}

/// Follows links one by one, since the last may lead to a file that is not there yet.
fn destination(path: &Path) -> io::Result<Destination> {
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

fn folder_of(path: &Path) -> &Path {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}

/// Has `make` take an unused name in the folder of `path`.
fn beside<F>(
    path: &Path,
    make: impl FnMut(&Path) -> io::Result<F>,
) -> io::Result<NamedTempFile<F>> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(UNFINISHED).make_in(folder_of(path), make)
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, PathBuf, io};

    fn handle(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    /// None on a file system that has no such files.
    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, Mode::from(0o666)).ok()?;
        Some(File::from(file)).filter(|file| handle(file).exists())
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        rustix::fs::linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)
            .map_err(io::Error::from)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::{ErrorKind, File, Path, io};

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}
