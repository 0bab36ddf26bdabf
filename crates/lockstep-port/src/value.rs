//! What a field holds.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

/// A field's value: an integer, or none for something absent, such as an object that has gone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value(pub Option<i64>);

impl Value {
    /// Absent.
    pub const NONE: Self = Self(None);
}

impl<T: Into<i64>> From<T> for Value {
    fn from(number: T) -> Self {
        Self(Some(number.into()))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(number) => number.fmt(f),
            None => f.pad("none"),
        }
    }
}

impl FromStr for Value {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        if text.eq_ignore_ascii_case("none") {
            return Ok(Self::NONE);
        }
        text.parse::<i64>().map(Self::from)
    }
}
