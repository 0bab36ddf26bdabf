//! A file's text, and places within it.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use crate::{Error, ErrorKind, Result, decode, read};

struct File {
    name: String,
    text: String,
}

/// A stretch of a text file. It displays as the file's name and the line.
#[derive(Clone)]
pub struct Origin {
    file: Arc<File>,
    span: Range<usize>,
}

impl Origin {
    /// The whole of some text, which errors call `name`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let file = Arc::new(File {
            name: name.into(),
            text: text.into(),
        });
        Self {
            span: 0..file.text.len(),
            file,
        }
    }

    /// Reads the whole of a text file.
    ///
    /// # Errors
    /// If it cannot be read, is over `max_bytes`, or is not text.
    pub fn open(path: &Path, max_bytes: usize) -> Result<Self> {
        let name = path.display().to_string();
        let size = path.metadata().map_or(0, |file| file.len());
        check_size(&name, size, max_bytes)?;
        let bytes = read(path, max_bytes).map_err(|error| Error::unreadable(path, &error))?;
        Self::decode(&name, &bytes, max_bytes)
    }

    /// The whole of a file, from its bytes.
    ///
    /// # Errors
    /// If it is over `max_bytes`, or is not text.
    pub fn decode(name: &str, bytes: &[u8], max_bytes: usize) -> Result<Self> {
        check_size(name, bytes.len() as u64, max_bytes)?;
        let text = decode(bytes);
        if text.contains('\0') {
            return Err(ErrorKind::Syntax.error(
                format!("{name} is not a text file"),
                "check that it is the right file, and save it as UTF-8",
            ));
        }
        Ok(Self::new(name, text))
    }

    /// Parses its text, such as a pad script, with any error placed in this file.
    ///
    /// # Errors
    /// If it is no `T`.
    pub fn parse<T: FromStr<Err = Error>>(&self) -> Result<T> {
        self.text()
            .parse()
            .map_err(|error: Error| error.moved(|bytes| self.part(bytes)))
    }

    /// An error that points here.
    pub fn error(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        Error::new(cause, remedy).at(self)
    }

    /// An error that points here, for input that is past a limit.
    pub fn over_limit(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        ErrorKind::Limit.error(cause, remedy).at(self)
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

    /// Its bytes within the file.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// Its first line, as what comes before it, the stretch itself and what comes after.
    pub(crate) fn first_line(&self) -> [&str; 3] {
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

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file(), self.line())
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

fn check_size(name: &str, size: u64, max_bytes: usize) -> Result<()> {
    if size > max_bytes as u64 {
        return Err(ErrorKind::Limit.error(
            format!("{name} is over {} MiB", max_bytes >> 20),
            "check that this is the right file, or split it",
        ));
    }
    Ok(())
}
