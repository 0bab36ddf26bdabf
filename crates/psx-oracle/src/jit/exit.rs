//! The ways out of recompiled code.
//!
//! An exit's code only gives its number. All that was known when it was compiled is in its
//! record, from which the CPU is put right.

use std::ops::Range;

use crate::cpu::timing::Ticks;
use crate::cpu::{Cpu, Load, Slot, icache};
use crate::engine::Next;
use crate::isa::Reg;

/// An address to go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Fixed(u32),
    /// From a register. The code has put it in the CPU's `pc`.
    Computed,
}

/// A branch that is under way, as a [`Slot`] is to the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Branch {
    None,
    NotTaken,
    Taken { target: Target, checks: bool },
}

#[derive(Clone, Debug)]
pub(super) struct Exit {
    pub pc: Target,
    pub branch: Branch,
    /// The register that a load is in flight to; the code has put its value in the CPU's `load`.
    pub loading: Reg,
    /// What the block has used and not yet taken off its budget.
    pub uncharged: u32,
    /// The instructions that it has run and not yet looked up in the instruction cache.
    pub fetched: Range<u32>,
    pub at_check_point: bool,
    pub next: Next,
}

impl Exit {
    /// Arriving at `pc` with nothing under way.
    pub fn arrival(pc: Target, at_check_point: bool) -> Self {
        Self {
            pc,
            branch: Branch::None,
            loading: Reg::ZERO,
            uncharged: 0,
            fetched: 0..0,
            at_check_point,
            next: Next::Anything,
        }
    }

    #[inline]
    pub fn apply(&self, cpu: &mut Cpu) -> Next {
        let computed = cpu.pc;
        let address = |target: Target| match target {
            Target::Fixed(address) => address,
            Target::Computed => computed,
        };
        cpu.pc = address(self.pc);
        cpu.slot = match self.branch {
            Branch::None => Slot::None,
            Branch::NotTaken => Slot::NotTaken,
            Branch::Taken { target, checks } => Slot::Taken {
                target: address(target),
                checks,
            },
        };
        cpu.load = match self.loading {
            Reg::ZERO => Load::default(),
            reg => Load { reg, ..cpu.load },
        };
        let lines = icache::lines(self.fetched.clone());
        let misses: u32 = lines.map(|line| cpu.icache.fetch(line)).sum();
        cpu.ticks += Ticks((self.uncharged + misses).into());
        cpu.at_check_point = self.at_check_point;
        self.next
    }
}
