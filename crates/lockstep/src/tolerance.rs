//! How far a field may differ.

use std::fmt;

use lockstep_port::Value;
use psx_files::{Result, toml};

/// What a scenario forgives in one field. The default forgives nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tolerance {
    /// The largest difference allowed.
    pub by: u32,
    /// For how many frames the original may lag behind the port.
    pub late: u32,
    /// If given, all that is compared is whether the field has this value.
    pub only: Option<i64>,
}

/// How far the port's value is above the original's, the short way round if the field wraps.
pub(crate) fn difference(original: Value, port: Value, wraps: Option<u32>) -> Option<i128> {
    let plain = i128::from(port.0?) - i128::from(original.0?);
    // A value outside one turn is a fault of its own, and must not pass for its remainder.
    let within = |turn: &i128| plain.abs() < *turn;
    Some(match wraps.map(i128::from).filter(within) {
        Some(turn) => (plain + turn / 2).rem_euclid(turn) - turn / 2,
        None => plain,
    })
}

impl Tolerance {
    pub(crate) const KEYS: [&str; 3] = ["by", "late", "only"];

    pub(crate) fn read(value: &toml::Value) -> Result<Self> {
        if !value.is_table() {
            return Ok(Self {
                by: value.read()?,
                ..Self::default()
            });
        }
        value.table(|table| {
            Ok(Self {
                by: table.or("by", 0)?,
                late: table.within("late", 0..=16, 0)?,
                only: table.get("only")?,
            })
        })
    }

    /// Whether it forgives nothing.
    pub fn is_exact(self) -> bool {
        self == Self::default()
    }

    /// Whether two values agree, leaving lateness aside.
    pub(crate) fn allows(self, original: Value, port: Value, wraps: Option<u32>) -> bool {
        if self.only.is_some() {
            return (original.0 == self.only) == (port.0 == self.only);
        }
        let near = |apart: i128| apart.abs() <= self.by.into();
        original == port || difference(original, port, wraps).is_some_and(near)
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            (self.by > 0).then(|| format!("±{}", self.by)),
            (self.late > 0).then(|| format!("up to {} late", self.late)),
            self.only.map(|value| format!("only whether {value}")),
            self.is_exact().then(|| "exact".to_owned()),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
