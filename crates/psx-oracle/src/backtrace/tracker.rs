//! An exact call stack, kept by watching every instruction.

use std::collections::VecDeque;

use super::context_of;
use super::unwind::{Context, code};
use crate::cpu::{Cpu, Slot};
use crate::isa::Instruction;
use crate::machine::Machine;

/// Calls that never return are forgotten, oldest first, beyond this many.
const DEEPEST: usize = 256;
const EXCEPTION_VECTOR: u32 = 0x8000_0080;
const RFE: Instruction = Instruction(0x4200_0010);

#[derive(Clone, Debug)]
pub(super) struct TrackedCall {
    pub function: u32,
    /// `None` for an exception.
    pub arguments: Option<[u32; 4]>,
    pub caller: Context,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tracker {
    calls: VecDeque<TrackedCall>,
}

impl Tracker {
    pub(super) fn innermost_first(&self) -> impl Iterator<Item = &TrackedCall> {
        self.calls.iter().rev()
    }

    /// Takes note of one instruction or interrupt, given the CPU before it.
    pub fn observe(&mut self, before: &Cpu, m: &Machine) {
        let now = context_of(&m.cpu);
        if now.pc == before.pc.wrapping_add(4) && before.slot == Slot::None {
            return;
        }
        let branch = before.pc.wrapping_sub(4);
        let arrived = matches!(before.slot, Slot::Taken { target, .. } if target == now.pc);
        if arrived && code(&m.ram, branch).is_some_and(|branch| branch.link().is_some()) {
            self.push(now.pc, Some(m.cpu.arguments()), now.at_call(branch));
        } else if now.pc == EXCEPTION_VECTOR && before.pc != now.pc {
            self.push(now.pc, None, context_of(before));
        } else if code(&m.ram, before.pc) == Some(RFE) {
            self.leave(|call| call.arguments.is_none());
        } else {
            self.arrive(m);
        }
    }

    /// Takes note of a jump to `pc`, which may be a return.
    pub fn arrive(&mut self, m: &Machine) {
        let now = context_of(&m.cpu);
        self.leave(|call| {
            call.arguments.is_some()
                && call.caller.pc.wrapping_add(8) == now.pc
                && call.caller.sp <= now.sp
        });
    }

    fn push(&mut self, function: u32, arguments: Option<[u32; 4]>, caller: Context) {
        if self.calls.len() == DEEPEST {
            self.calls.pop_front();
        }
        self.calls.push_back(TrackedCall {
            function,
            arguments,
            caller,
        });
    }

    /// Ends the innermost call that matches, and any inside it that never returned.
    fn leave(&mut self, matches: impl Fn(&TrackedCall) -> bool) {
        if let Some(depth) = self.calls.iter().rposition(matches) {
            self.calls.truncate(depth);
        }
    }
}
