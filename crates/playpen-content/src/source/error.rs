//! The one error of the crate: a place, a cause and a remedy.

use std::fmt;
use std::sync::OnceLock;

use miette::{
    Diagnostic, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents,
};

use super::Origin;

/// The result of reading or compiling a source.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a source cannot be used, and what to do about it.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    cause: String,
    remedy: String,
    origin: Option<Origin>,
    /// Made only when shown, since finding a line takes a pass over the file.
    excerpt: OnceLock<Excerpt>,
}

/// The line at fault, cut to a length that can be shown.
#[derive(Clone, Debug)]
struct Excerpt {
    file: String,
    line: usize,
    column: usize,
    text: String,
    span: SourceSpan,
}

impl Error {
    /// An error with no place in a file.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        const LONGEST: usize = 600;
        Self(Box::new(Details {
            cause: printable(cause.into().chars().take(LONGEST)),
            remedy: printable(remedy.into().chars().take(LONGEST)),
            origin: None,
            excerpt: OnceLock::new(),
        }))
    }

    /// Gives the error a place, unless it has one.
    #[must_use]
    pub fn at(mut self, origin: &Origin) -> Self {
        self.0.origin.get_or_insert_with(|| origin.clone());
        self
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
        let origin = self.0.origin.as_ref()?;
        Some(self.0.excerpt.get_or_init(|| Excerpt::of(origin)))
    }
}

/// Keeps a source's control characters from reaching a terminal.
fn printable(text: impl Iterator<Item = char>) -> String {
    text.map(|c| if c.is_control() { ' ' } else { c }).collect()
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

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((file, line)) = self.place() {
            write!(f, "{file}:{line}: ")?;
        }
        f.write_str(self.cause())
    }
}

impl std::error::Error for Error {}

impl Diagnostic for Error {
    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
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
