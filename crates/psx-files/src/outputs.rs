//! The one rule for every output of every command.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use crate::text::{decode, read};
use crate::whole::{Destination, NewFile, destination, folder_of};
use crate::{Error, ErrorKind, Result};

/// How much of a file's start is shown to a [`FileKind`].
const HEAD_BYTES: usize = 1 << 16;

/// A kind of file, and how to tell one by its content.
#[derive(Clone, Copy, Debug)]
pub struct FileKind {
    name: &'static str,
    recognise: fn(&Path, &[u8]) -> bool,
}

impl FileKind {
    /// A PNG picture.
    pub const PNG: Self = Self::new("a PNG picture", |_, head| head.starts_with(b"\x89PNG"));
    /// A WAV sound file.
    pub const WAV: Self = Self::new("a WAV file", |_, head| {
        head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WAVE")
    });
    /// A web page.
    pub const HTML: Self = Self::new("a web page", |_, head| {
        let text = opening(head);
        text.starts_with("<!doctype html") || text.starts_with("<html")
    });
    /// An SVG drawing.
    pub const SVG: Self = Self::new("an SVG drawing", |_, head| {
        let text = opening(head);
        text.starts_with("<svg") || text.starts_with("<?xml") && text.contains("<svg")
    });
    /// A JSON object, or a list of them.
    pub const JSON: Self = Self::new("a JSON file", |_, head| {
        let text: String = opening(head).split_whitespace().collect();
        ["{\"", "{}", "[{", "[]"]
            .iter()
            .any(|start| text.starts_with(start))
    });

    /// A kind called `name`, as in "a snapshot". `recognise` is given the path of a file that is not
    /// empty, and its first 64 KiB.
    pub const fn new(name: &'static str, recognise: fn(&Path, &[u8]) -> bool) -> Self {
        Self { name, recognise }
    }
}

/// The start of some text, in lower case.
fn opening(head: &[u8]) -> String {
    decode(head).trim_start().to_ascii_lowercase()
}

/// The files that a command reads and writes, declared and checked before it does any work.
///
/// ```
/// use psx_files::{FileKind, Files};
///
/// let mut files = Files::default();
/// files.reads(["game.bin"]).writes(["./game.bin"], FileKind::PNG);
/// assert!(files.check().is_err());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Files {
    inputs: Vec<PathBuf>,
    outputs: Vec<(PathBuf, FileKind)>,
}

impl Files {
    /// Declares inputs. An `Option` of a path will do.
    pub fn reads(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> &mut Self {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned());
        self.inputs.extend(paths);
        self
    }

    /// Declares outputs of one kind. A file that is read in order to be brought up to date, such as
    /// a memory card, is declared here alone.
    pub fn writes(
        &mut self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        kind: FileKind,
    ) -> &mut Self {
        let paths = paths
            .into_iter()
            .map(|path| (path.as_ref().to_owned(), kind));
        self.outputs.extend(paths);
        self
    }

    /// Refuses an output that would replace an input, another output or a file of another kind,
    /// or that cannot be written. It changes nothing.
    pub fn check(&self) -> Result<()> {
        let mut taken = HashMap::new();
        for input in &self.inputs {
            taken.extend(Identity::of(input).map(|identity| (identity, (input, "reads"))));
        }
        for (path, kind) in &self.outputs {
            let refuse = |cause: String, remedy: &str| {
                ErrorKind::WouldLose
                    .error(format!("cannot write {}: {cause}", path.display()), remedy)
            };
            let unwritable = |error: io::Error| Error::unwritable(path, &error);
            if let Some(identity) = Identity::of(path)
                && let Some((other, verb)) = taken.insert(identity, (path, "also writes"))
            {
                let cause = format!(
                    "it would replace {}, which this command {verb}",
                    other.display()
                );
                return Err(refuse(cause, "choose another name"));
            }
            NewFile::check(path).map_err(unwritable)?;
            if is_of_another_kind(path, *kind).map_err(unwritable)? {
                let cause = format!(
                    "the file that is there is not {}, and will not be written over",
                    kind.name
                );
                return Err(refuse(cause, "choose another name, or move it away"));
            }
        }
        Ok(())
    }
}

fn is_of_another_kind(path: &Path, kind: FileKind) -> io::Result<bool> {
    if !path.is_file() || matches!(destination(path)?, Destination::Stream(_)) {
        return Ok(false);
    }
    let head = read(path, HEAD_BYTES - 1)?;
    Ok(!head.is_empty() && !(kind.recognise)(path, &head))
}

/// Whether two paths lead to one file, which need not be there yet.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    Identity::of(first).is_some_and(|identity| Identity::of(second) == Some(identity))
}

/// What is the same for every path to one file.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    #[cfg(unix)]
    Inode { device: u64, inode: u64 },
    /// In lower case, since many file systems do not tell cases apart.
    Path { folder: PathBuf, name: String },
}

impl Identity {
    /// A device has none, since any number of outputs may go to `/dev/null`.
    fn of(path: &Path) -> Option<Self> {
        match path.metadata() {
            Ok(found) if !found.is_file() => return None,
            #[cfg(unix)]
            Ok(found) => {
                use std::os::unix::fs::MetadataExt;
                return Some(Self::Inode {
                    device: found.dev(),
                    inode: found.ino(),
                });
            }
            _ => {}
        }
        let Ok(Destination::File(path)) = destination(path) else {
            return None;
        };
        let path = path.canonicalize().unwrap_or(path);
        Some(Self::Path {
            folder: folder_of(&path).canonicalize().ok()?,
            name: path.file_name()?.to_string_lossy().to_lowercase(),
        })
    }
}
