//! The crate's one error type, and the places in files that it points to.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use miette::{Diagnostic, LabeledSpan, NamedSource, SourceCode};

/// What the crate's functions return.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a comparison could not be made: the cause, the remedy and, for a file, the place in it.
///
/// A divergence is not an error; it is part of an [`Outcome`](crate::Outcome).
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    cause: String,
    remedy: String,
    place: Option<Place>,
}

impl Error {
    /// An error that belongs to no place in a file.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self(Box::new(Details {
            cause: cause.into(),
            remedy: remedy.into(),
            place: None,
        }))
    }

    /// What went wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// How to put it right.
    pub fn remedy(&self) -> &str {
        &self.0.remedy
    }

    /// Gives the error a place, unless it has one.
    pub(crate) fn at(mut self, place: &Place) -> Self {
        self.0.place.get_or_insert_with(|| place.clone());
        self
    }

    /// Says in front of the cause what was being done.
    pub(crate) fn during(mut self, what: impl fmt::Display) -> Self {
        self.0.cause = format!("{what}: {}", self.0.cause);
        self
    }

    /// Adds a line to the cause.
    pub(crate) fn noting(mut self, line: impl fmt::Display) -> Self {
        self.0.cause += &format!("\n{line}");
        self
    }
}

impl From<lockstep_port::Error> for Error {
    fn from(error: lockstep_port::Error) -> Self {
        use lockstep_port::Error::{Lost, Unsupported};
        match error {
            Lost { cause, remedy } => Self::new(cause, remedy),
            Unsupported(_) => Self::new(
                error.to_string(),
                "add that request to the port, or take out the step that needs it",
            ),
            _ => Self::new(
                format!("the port refused: {error}"),
                "the port must know the same fields, parameters and actions as the profile",
            ),
        }
    }
}

impl From<psx_disc::Error> for Error {
    fn from(error: psx_disc::Error) -> Self {
        psx_oracle::Error::from(error).into()
    }
}

impl From<psx_oracle::Error> for Error {
    fn from(error: psx_oracle::Error) -> Self {
        let remedy = error.help().map(|help| help.to_string());
        Self::new(error.to_string(), remedy.unwrap_or_default())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.place {
            Some(place) => write!(f, "{place}: {}", self.0.cause),
            None => f.write_str(&self.0.cause),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({})", self.0.remedy)
    }
}

impl std::error::Error for Error {}

impl Diagnostic for Error {
    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        (!self.0.remedy.is_empty()).then(|| Box::new(&self.0.remedy) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        let place = self
            .0
            .place
            .as_ref()
            .filter(|place| place.fits_a_screen())?;
        Some(&*place.file)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let range = self.0.place.as_ref()?.range.clone();
        Some(Box::new([LabeledSpan::underline(range)].into_iter()))
    }
}

/// Some bytes of a file.
#[derive(Clone)]
pub(crate) struct Place {
    file: Arc<NamedSource<String>>,
    pub range: Range<usize>,
}

impl Place {
    /// The start of a file.
    pub fn new(name: &str, text: String) -> Self {
        let file = Arc::new(NamedSource::new(name, text));
        Self { file, range: 0..0 }
    }

    /// Other bytes of the same file.
    pub fn part(&self, range: Range<usize>) -> Self {
        let file = Arc::clone(&self.file);
        Self { file, range }
    }

    pub fn file_name(&self) -> &str {
        self.file.name()
    }

    pub fn file_text(&self) -> &str {
        self.file.inner()
    }

    pub fn text(&self) -> &str {
        self.file_text().get(self.range.clone()).unwrap_or_default()
    }

    pub fn error(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        Error::new(cause, remedy).at(self)
    }

    /// The line on which the place starts.
    pub fn line_text(&self) -> &str {
        let line = self.file_text().lines().nth(self.line() - 1);
        line.unwrap_or_default()
    }

    /// Whether the lines round the place are short enough to be shown.
    fn fits_a_screen(&self) -> bool {
        let lines = self.file_text().lines().skip(self.line().saturating_sub(2));
        self.range.len() < 2000 && lines.take(3).all(|line| line.len() < 400)
    }

    fn line(&self) -> usize {
        let before = self.file_text().bytes().take(self.range.start);
        1 + before.filter(|&byte| byte == b'\n').count()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file_name(), self.line())
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// As much of the user's text as a message should repeat.
pub(crate) fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(80)]
}
