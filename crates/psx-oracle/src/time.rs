//! The console's one clock.

use std::fmt;
use std::ops::{Add, AddAssign, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A span of the system clock, or the moment that long after power-on.
///
/// Arithmetic saturates, so anything added to [`Cycles::NEVER`] is still never.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[repr(transparent)]
pub struct Cycles(pub u64);

impl Cycles {
    /// Power-on, or no time at all.
    pub const ZERO: Self = Self(0);
    /// The time of an event that is not scheduled.
    pub const NEVER: Self = Self(u64::MAX);
    /// One second: 768 cycles for each of 44,100 sound samples.
    pub const SECOND: Self = Self(33_868_800);

    /// `micros` microseconds, rounded down.
    pub const fn from_micros(micros: u64) -> Self {
        Self(micros.saturating_mul(Self::SECOND.0) / 1_000_000)
    }
}

impl Add for Cycles {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Cycles {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Cycles {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<u64> for Cycles {
    type Output = Self;

    fn mul(self, times: u64) -> Self {
        Self(self.0.saturating_mul(times))
    }
}

impl fmt::Display for Cycles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
