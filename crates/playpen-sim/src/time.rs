//! Game time.

use core::ops::{AddAssign, SubAssign};

use psx_math::{ONE, Vec3};
use serde::{Deserialize, Serialize};

/// A length of time in 1/300 s. A vertical blank is 5.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[repr(transparent)]
pub struct Ticks(pub i32);

impl Ticks {
    /// No time.
    pub const ZERO: Self = Self(0);
    /// One vertical blank.
    pub const BLANK: Self = Self(5);
    /// A frame at full speed, 30 to the second.
    pub const FRAME: Self = Self(10);
    /// The longest frame: the original counts at most eight blanks.
    pub const LONGEST_FRAME: Self = Self(40);
    /// One second.
    pub const SECOND: Self = Self(300);

    /// So many seconds.
    pub(crate) fn seconds(count: impl Into<i32>) -> Self {
        Self(count.into() * Self::SECOND.0)
    }

    /// The time in seconds as a 4.12 fraction, rounded down: 136 for a frame.
    pub(crate) const fn fraction(self) -> i32 {
        self.0 * ONE / Self::SECOND.0
    }

    /// The whole vertical blanks in it.
    pub(crate) const fn blanks(self) -> i32 {
        self.0 / Self::BLANK.0
    }

    /// How much a rate given per 64 ticks comes to, rounded down.
    pub(crate) const fn of_rate(self, rate: i32) -> i32 {
        rate.wrapping_mul(self.0) >> 6
    }

    /// Counts a timer down to zero and no further; true if it is there.
    pub(crate) fn run_down(&mut self, dt: Self) -> bool {
        self.0 = self.0.saturating_sub(dt.0).max(0);
        self.0 == 0
    }

    /// Moves a point under a steady acceleration. Velocities are in units per 64 ticks.
    #[doc(alias = "0x8004fbb4")]
    pub(crate) fn advance(self, point: &mut Vec3, velocity: &mut Vec3, acceleration: Vec3) {
        let dt = self.0;
        *point += ((acceleration * dt * dt).map(|c| c >> 1) + *velocity * dt).map(|c| c >> 6);
        *velocity += acceleration * dt;
    }
}

impl From<u8> for Ticks {
    fn from(ticks: u8) -> Self {
        Self(ticks.into())
    }
}

impl AddAssign for Ticks {
    fn add_assign(&mut self, other: Self) {
        self.0 = self.0.wrapping_add(other.0);
    }
}

impl SubAssign for Ticks {
    fn sub_assign(&mut self, other: Self) {
        self.0 = self.0.wrapping_sub(other.0);
    }
}
