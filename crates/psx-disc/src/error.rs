//! The errors that this crate gives most often.

use std::fmt::Display;
use std::io;

pub use psx_files::{Error, ErrorKind, Result};

/// An error at a place that is a file's name, with a line or a sector if that helps.
pub(crate) fn error_at(
    kind: ErrorKind,
    place: impl Display,
    cause: impl Display,
    remedy: impl Display,
) -> Error {
    kind.error(printable(&format!("{place}: {cause}")), remedy.to_string())
}

/// A file that is not of a kind that can be read here.
pub(crate) fn unsupported(place: impl Display, cause: impl Display, remedy: impl Display) -> Error {
    error_at(ErrorKind::Syntax, place, cause, remedy)
}

pub(crate) fn invalid(place: impl Display, cause: impl Display, remedy: impl Display) -> Error {
    error_at(ErrorKind::Invalid, place, cause, remedy)
}

pub(crate) fn missing(place: impl Display, cause: impl Display, remedy: impl Display) -> Error {
    error_at(ErrorKind::Missing, place, cause, remedy)
}

pub(crate) fn damaged(place: impl Display, cause: impl Display) -> Error {
    invalid(
        place,
        cause,
        "the file is damaged or incomplete: copy or dump it again",
    )
}

pub(crate) fn too_large(place: impl Display, what: &str, limit: impl Display) -> Error {
    let remedy = "nothing made for the PlayStation is this large: check that it is the right file";
    error_at(
        ErrorKind::Limit,
        place,
        format_args!("more than {limit} {what}"),
        remedy,
    )
}

pub(crate) fn reading(place: impl Display, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => {
            missing(place, "no such file or folder", "check the path's spelling")
        }
        io::ErrorKind::UnexpectedEof => damaged(place, "the file ends too soon"),
        io::ErrorKind::InvalidData => damaged(place, error),
        _ => {
            let cause = format!("cannot be read: {error}");
            error_at(
                ErrorKind::Io,
                place,
                cause,
                "check the file's permissions and its drive",
            )
        }
    }
}

/// Text from a file, with the control characters that could drive a terminal replaced.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
