//! What instructions cost, and when the CPU looks up from its work.
//!
//! An instruction's cost follows from its word and, for a load, from the region that it reads.
//! There is no instruction cache, and the multiplier and the GTE do not overlap with the CPU.
//!
//! Due events run and interrupts are taken only at *check points*: on arriving from a backward
//! branch or a jump through a register, and after an exception, a COP0 instruction or an access
//! to a device. Every loop has one. The interpreter, the recompiler and the skipping of idle
//! loops all follow this one rule, which is why they agree to the cycle.

use std::ops::{Add, AddAssign, Sub};

use serde::{Deserialize, Serialize};

use crate::gte::Gte;
use crate::isa::{Instruction, Op};
use crate::time::Cycles;

/// A span of the CPU's own clock, which runs faster than [`Cycles`] when it is overclocked.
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

/// CPU ticks in one cycle of the system clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Overclock(pub u32);

impl Overclock {
    pub fn ticks(self, cycles: Cycles) -> Ticks {
        Ticks(cycles.0.saturating_mul(self.0.into()))
    }

    pub fn cycles(self, ticks: Ticks) -> Cycles {
        match self.0 {
            0 | 1 => Cycles(ticks.0),
            factor => Cycles(ticks.0 / u64::from(factor)),
        }
    }
}

/// What a load from RAM or ROM adds to its instruction. Back to back, hardware takes 6; about 2 of
/// them hide behind the instructions that follow. The scratchpad adds nothing.
pub(crate) const RAM_WAIT: Ticks = Ticks(4);

/// What a read of a device adds. Overclocking does not shorten it.
pub(crate) const DEVICE_WAIT: Cycles = Cycles(4);

/// Refilling the pipeline from an exception's vector.
pub(crate) const EXCEPTION: Ticks = Ticks(2);

/// The cost of `instruction`, whose operation is `op`, less any wait for memory.
#[inline(always)]
pub(crate) fn cost(op: Op, instruction: Instruction) -> Ticks {
    Ticks(match op {
        Op::Mult | Op::Multu => 7,
        Op::Div | Op::Divu => 36,
        Op::GteCommand => Gte::cycles(instruction.gte_command()).max(1).into(),
        _ => 1,
    })
}

/// Whether taking a direct branch to `target`, with its delay slot at `slot`, is a check point.
pub(crate) fn branch_checks(slot: u32, target: u32) -> bool {
    target <= slot
}
