//! The crate's error: a place, a cause and a remedy.

use std::fmt::Display;
use std::io;

/// The result of anything that reads or writes a disc.
pub type Result<T> = std::result::Result<T, Error>;

/// The sort of an [`Error`], for callers that treat some sorts specially.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The host could not read or write a file.
    Io,
    /// A file is missing, on the host or on the disc.
    NotFound,
    /// A file that would have been written over is there already.
    Exists,
    /// The input is not of a kind that can be read here.
    Unsupported,
    /// The input is of a known kind, but breaks its rules.
    Invalid,
    /// The input is past one of the [`limits`](crate::limits).
    TooLarge,
}

/// Why a disc, an executable or a card could not be read or written.
#[derive(Clone, Debug, thiserror::Error, miette::Diagnostic)]
#[error("{place}: {cause}")]
pub struct Error {
    kind: ErrorKind,
    place: String,
    cause: String,
    #[help]
    remedy: String,
}

impl Error {
    pub(crate) fn new(
        kind: ErrorKind,
        place: impl Display,
        cause: impl Display,
        remedy: impl Display,
    ) -> Self {
        Self {
            kind,
            place: printable(&place.to_string()),
            cause: printable(&cause.to_string()),
            remedy: printable(&remedy.to_string()),
        }
    }

    pub(crate) fn damaged(place: impl Display, cause: impl Display) -> Self {
        Self::new(
            ErrorKind::Invalid,
            place,
            cause,
            "the file is damaged or incomplete: copy or dump it again",
        )
    }

    pub(crate) fn too_large(place: impl Display, what: &str, limit: impl Display) -> Self {
        Self::new(
            ErrorKind::TooLarge,
            place,
            format_args!("more than {limit} {what}"),
            "nothing made for the PlayStation is this large: check that it is the right file",
        )
    }

    pub(crate) fn reading(place: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::new(
                ErrorKind::NotFound,
                place,
                "no such file or folder",
                "check the path's spelling",
            ),
            io::ErrorKind::UnexpectedEof => Self::damaged(place, "the file ends too soon"),
            io::ErrorKind::InvalidData => Self::damaged(place, error),
            _ => Self::new(
                ErrorKind::Io,
                place,
                format_args!("cannot be read: {error}"),
                "check the file's permissions and its drive",
            ),
        }
    }

    pub(crate) fn writing(place: impl Display, error: &io::Error) -> Self {
        Self::new(
            ErrorKind::Io,
            place,
            format_args!("cannot be written: {error}"),
            "check that the folder exists, may be written to and has room",
        )
    }

    /// The same error, said to be at `place`: a file's name in the place of "the executable".
    #[must_use]
    pub fn at(mut self, place: impl Display) -> Self {
        self.place = printable(&place.to_string());
        self
    }

    /// The sort of error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What the user can do about it.
    pub fn remedy(&self) -> &str {
        &self.remedy
    }
}

impl From<Error> for psx_files::Error {
    fn from(error: Error) -> Self {
        Self::new(error.to_string(), error.remedy)
    }
}

/// Text from a file, with the control characters that could drive a terminal replaced.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
