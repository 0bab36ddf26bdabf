//! The one error type: a kind, a place, a cause and a remedy.

use std::fmt::{self, Display};
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use miette::{
    Diagnostic, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents,
};

use crate::Origin;

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done, and what to do about it.
///
/// ```
/// use psx_files::ErrorKind;
///
/// let error = psx_files::toml::Value::parse("a.toml", b"\nx = True").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Syntax);
/// assert_eq!(error.place(), Some(("a.toml", 2)));
/// assert_eq!(error.remedy(), "write true and false in lower case");
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

/// The sorts of [`Error`] that a program may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io,
    /// Text is not in its format or encoding.
    Syntax,
    /// A key, level, button, field or other name is not known.
    Unknown,
    /// Something that is needed was not given.
    Missing,
    /// A value is of the wrong type, out of range, or at odds with another.
    Invalid,
    /// Input is past a limit.
    Limit,
    /// A file is of a later version of its format.
    Version,
    /// Writing a file would lose what it holds.
    WouldLose,
    /// The original program crashed, exited or never got where it was expected.
    Original,
    /// A port died, hung or refused a request.
    Port,
}

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    cause: String,
    remedy: String,
    origin: Option<Origin>,
    /// Made only when shown, since finding a line takes a pass over the file.
    excerpt: OnceLock<Excerpt>,
}

/// The line at fault, cut to a length that can be shown.
#[derive(Clone)]
struct Excerpt {
    file: String,
    line: usize,
    column: usize,
    text: String,
    span: SourceSpan,
}

impl ErrorKind {
    /// An error of this kind, with no place in a file.
    pub fn error(self, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        Error(Box::new(Details {
            kind: self,
            cause: printable_lines(&cause.into()),
            remedy: printable_lines(&remedy.into()),
            origin: None,
            excerpt: OnceLock::new(),
        }))
    }
}

impl Error {
    /// An [invalid](ErrorKind::Invalid) input, with no place in a file.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        ErrorKind::Invalid.error(cause, remedy)
    }

    /// A file that could not be read.
    pub fn unreadable(path: &Path, error: &io::Error) -> Self {
        ErrorKind::Io.error(
            format!("cannot read {}: {error}", path.display()),
            "check the file's name, and that you may read it",
        )
    }

    /// A file that could not be written.
    pub fn unwritable(path: &Path, error: &io::Error) -> Self {
        ErrorKind::Io.error(
            format!("cannot write {}: {error}", path.display()),
            "check that the folder exists, may be written to and has room",
        )
    }

    /// Another crate's error, with its help as the remedy.
    pub fn from_diagnostic(kind: ErrorKind, error: &dyn Diagnostic) -> Self {
        let remedy = error.help().map(|help| help.to_string());
        kind.error(error.to_string(), remedy.unwrap_or_default())
    }

    /// The same error, of another kind.
    #[must_use]
    pub fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Says in front of the cause what was being done.
    #[must_use]
    pub fn during(mut self, what: impl Display) -> Self {
        self.0.cause = printable_lines(&format!("{what}: {}", self.0.cause));
        self
    }

    /// Adds a line to the cause.
    #[must_use]
    pub fn noting(mut self, line: impl Display) -> Self {
        self.0.cause = printable_lines(&format!("{}\n{line}", self.0.cause));
        self
    }

    /// Gives the error a place, unless it has one.
    #[must_use]
    pub fn at(mut self, origin: &Origin) -> Self {
        self.0.origin.get_or_insert_with(|| origin.clone());
        self
    }

    /// Moves an error in some text to the place that `locate` gives for the same bytes.
    pub(crate) fn moved(self, locate: impl FnOnce(Range<usize>) -> Origin) -> Self {
        let origin = locate(self.origin().map(Origin::span).unwrap_or_default());
        self.kind().error(self.0.cause, self.0.remedy).at(&origin)
    }

    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The text at fault, if it is in a file.
    pub fn origin(&self) -> Option<&Origin> {
        self.0.origin.as_ref()
    }

    /// The file and the line, counted from 1.
    pub fn place(&self) -> Option<(&str, usize)> {
        let excerpt = self.excerpt()?;
        Some((&excerpt.file, excerpt.line))
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// How to put it right.
    pub fn remedy(&self) -> &str {
        &self.0.remedy
    }

    fn excerpt(&self) -> Option<&Excerpt> {
        let origin = self.origin()?;
        Some(self.0.excerpt.get_or_init(|| Excerpt::of(origin)))
    }
}

/// Keeps a source's control characters from reaching a terminal.
fn printable(text: impl Iterator<Item = char>) -> String {
    text.map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// The same for a message, which may quote any amount of a user's text.
fn printable_lines(text: &str) -> String {
    const MAX_LINES: usize = 60;
    const MAX_WIDTH: usize = 600;
    let lines = text.lines().take(MAX_LINES);
    let lines: Vec<String> = lines
        .map(|line| printable(line.chars().take(MAX_WIDTH)))
        .collect();
    lines.join("\n")
}

impl Excerpt {
    fn of(origin: &Origin) -> Self {
        const SHOWN: usize = 120;
        let [before, here, after] = origin.first_line();
        let column = before.chars().count();
        let before = printable(before.chars().skip(column.saturating_sub(SHOWN)));
        let [here, after] = [here, after].map(|part| printable(part.chars().take(SHOWN)));
        Self {
            file: printable(origin.file().chars()),
            line: origin.line(),
            column,
            span: (before.len(), here.len()).into(),
            text: before + &here + &after + " ",
        }
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        Ok(Box::new(MietteSpanContents::new_named(
            self.file.clone(),
            self.text.as_bytes(),
            (0, self.text.len()).into(),
            self.line - 1,
            self.column,
            1,
        )))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((file, line)) = self.place() {
            write!(f, "{file}:{line}: ")?;
        }
        f.write_str(self.cause())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self} ({})", self.kind(), self.remedy())
    }
}

impl std::error::Error for Error {}

impl Diagnostic for Error {
    fn help(&self) -> Option<Box<dyn Display + '_>> {
        if self.remedy().is_empty() {
            return None;
        }
        Some(Box::new(self.remedy()))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpt()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = LabeledSpan::underline(self.excerpt()?.span);
        Some(Box::new([label].into_iter()))
    }
}
