//! A source file's text, and places within it.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::{Error, Result};

/// The largest source file that is read.
pub const MAX_FILE_BYTES: usize = 8 << 20;

struct File {
    name: String,
    text: String,
}

/// A stretch of a source file.
#[derive(Clone)]
pub struct Origin {
    file: Arc<File>,
    span: Range<usize>,
}

impl Origin {
    /// The whole of a file, decoded as an editor on any system may have saved it.
    ///
    /// # Errors
    /// If it is too large, or is not text.
    pub fn whole(name: &str, bytes: &[u8]) -> Result<Self> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Error::new(
                format!("{name} is over {} MiB", MAX_FILE_BYTES >> 20),
                "check that this is the right file, or split it",
            ));
        }
        let text = psx_files::decode(bytes);
        if text.contains('\0') {
            return Err(Error::new(
                format!("{name} is not a text file"),
                "give a TOML file, saved as UTF-8",
            ));
        }
        let (name, span) = (name.to_owned(), 0..text.len());
        let file = Arc::new(File { name, text });
        Ok(Self { file, span })
    }

    /// An error that points here.
    pub fn error(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        Error::new(cause, remedy).at(self)
    }

    /// The name of the file.
    pub fn file(&self) -> &str {
        &self.file.name
    }

    /// The line on which it starts, counted from 1.
    pub fn line(&self) -> usize {
        1 + self.before().matches('\n').count()
    }

    /// The text as it was written.
    pub fn text(&self) -> &str {
        self.file.text.get(self.span.clone()).unwrap_or_default()
    }

    /// The whole file's text.
    pub fn file_text(&self) -> &str {
        &self.file.text
    }

    /// Some bytes of this stretch, counted from its start.
    #[must_use]
    pub fn part(&self, bytes: Range<usize>) -> Self {
        let place = |offset: usize| self.file.text.floor_char_boundary(self.span.start + offset);
        Self {
            file: Arc::clone(&self.file),
            span: place(bytes.start)..place(bytes.end),
        }
    }

    /// How far into the file it starts.
    pub(super) fn offset(&self) -> usize {
        self.span.start
    }

    /// Its first line, as what comes before it, the stretch itself and what comes after.
    pub(super) fn first_line(&self) -> [&str; 3] {
        let before = self.before().rsplit('\n').next().unwrap_or_default();
        let rest = self.file.text[self.span.start..].split('\n').next();
        let rest = rest.unwrap_or_default();
        let (here, after) = rest.split_at(self.span.len().min(rest.len()));
        [before, here, after]
    }

    fn before(&self) -> &str {
        &self.file.text[..self.span.start]
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file(), self.line())
    }
}

/// A file's bytes, or one more than [`MAX_FILE_BYTES`] of them.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    psx_files::read(path, MAX_FILE_BYTES).map_err(|error| {
        Error::new(
            format!("cannot read {}: {error}", path.display()),
            "give the path of a TOML file that you may read",
        )
    })
}
