//! The CPU's own clock, and when the CPU looks up from its work.
//!
//! Due events run and interrupts are taken only at *check points*: on arriving from a backward
//! branch or a jump through a register, and after an exception, a COP0 instruction or an access
//! to a device. Every loop has one. The interpreter, the recompiler and the skipping of idle
//! loops all follow this one rule, and the same [costs](super::cost), so they agree to the cycle.

use std::ops::{Add, AddAssign, Sub};

use serde::{Deserialize, Serialize};

/// A span of the CPU's own clock, which differs from [`Cycles`](crate::Cycles) when it is overclocked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[repr(transparent)]
pub(crate) struct Ticks(pub u64);

impl Ticks {
    pub const NEVER: Self = Self(u64::MAX);
}

impl Add for Ticks {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Ticks {
    /// Advances a clock, which would take thousands of years to wrap.
    fn add_assign(&mut self, other: Self) {
        self.0 = self.0.wrapping_add(other.0);
    }
}

impl Sub for Ticks {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

/// Refilling the pipeline from an exception's vector.
pub(crate) const EXCEPTION: Ticks = Ticks(2);

/// Whether taking a direct branch to `target`, with its delay slot at `slot`, is a check point.
pub(crate) fn branch_checks(slot: u32, target: u32) -> bool {
    target <= slot
}
