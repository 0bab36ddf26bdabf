//! Finding a function's caller from its code alone, since retail programs have no tables for it.

use std::collections::HashSet;

use crate::isa::{Instruction, Op, Reg};
use crate::ram::{Place, Ram};

/// Instructions looked at for one frame, in each direction.
const SEARCH: usize = 4096;

/// As much of the CPU as unwinding needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Context {
    pub pc: u32,
    pub sp: u32,
    pub fp: u32,
    /// `None` once a call has overwritten it.
    pub ra: Option<u32>,
}

/// One way through the rest of a function.
#[derive(Clone, Copy)]
struct Path {
    at: Context,
    /// What a prologue on this way would save, and memory therefore does not hold yet.
    saved_ra: Option<u32>,
    saved_fp: Option<u32>,
}

fn word(ram: &Ram, address: u32) -> Option<u32> {
    let place = Place::of(address)?;
    address.is_multiple_of(4).then(|| ram.word(place))
}

pub(super) fn code(ram: &Ram, address: u32) -> Option<Instruction> {
    word(ram, address).map(Instruction)
}

impl Context {
    /// The same stack at the call at `pc`, which has overwritten `ra`.
    pub fn at_call(self, pc: u32) -> Self {
        Self {
            pc,
            ra: None,
            ..self
        }
    }

    /// The caller, at its call.
    pub fn caller(self, ram: &Ram) -> Option<Self> {
        let at_call = |returned: Self| {
            let pc = returned.ra?.wrapping_sub(8);
            let is_call = code(ram, pc)?.link().is_some();
            let moved = (pc, returned.sp) != (self.pc, self.sp);
            (is_call && moved).then_some(returned.at_call(pc))
        };
        (self.run_to_return(ram).and_then(at_call))
            .or_else(|| self.undo_prologue(ram).and_then(at_call))
            .or_else(|| at_call(self))
    }

    /// Follows the code to a `jr ra`, doing only what moves the stack.
    fn run_to_return(mut self, ram: &Ram) -> Option<Self> {
        if self.ra.is_some()
            && code(ram, self.pc.wrapping_sub(4)).is_some_and(|before| before.op().is_branch())
        {
            self.pc = self.pc.wrapping_sub(4);
        }
        let mut paths = vec![Path {
            at: self,
            saved_ra: None,
            saved_fp: None,
        }];
        let mut seen = HashSet::new();
        while seen.len() < SEARCH
            && let Some(mut path) = paths.pop()
        {
            let pc = path.at.pc;
            let slot = pc.wrapping_add(4);
            let instruction = match code(ram, pc) {
                Some(instruction) if seen.insert(pc) => instruction,
                _ => continue,
            };
            let op = instruction.op();
            path.apply(code(ram, if op.is_branch() { slot } else { pc })?, ram);
            let after = pc.wrapping_add(8);
            let target = instruction.target(slot);
            let always = op == Op::J || op == Op::Beq && instruction.rs() == instruction.rt();
            let next: &[u32] = match op {
                _ if instruction == Instruction::RETURN => return Some(path.at),

                _ if instruction.link().is_some() => {
                    path.at.ra = None;
                    &[after]
                }
                Op::Jr | Op::Reserved => &[],
                _ if always => &[target],
                _ if op.is_branch() => &[target, after],
                _ => &[slot],
            };
            paths.extend(next.iter().map(|&pc| Path {
                at: Self { pc, ..path.at },
                ..path
            }));
        }
        None
    }

    /// For a function that never returns: looks back for where it made its frame and saved `ra`.
    fn undo_prologue(self, ram: &Ram) -> Option<Self> {
        let mut ra = self.ra;
        for back in (4..).step_by(4).take(SEARCH) {
            let i = code(ram, self.pc.wrapping_sub(back))?;
            match (i.op(), i.rt(), i.rs()) {
                (Op::Sw, Reg::RA, Reg::SP) => ra = word(ram, self.sp.wrapping_add(i.signed())),
                (Op::Addiu | Op::Addi, Reg::SP, Reg::SP) if (i.signed() as i32) < 0 => {
                    let sp = self.sp.wrapping_sub(i.signed());
                    return Some(Self { sp, ra, ..self });
                }
                _ if i == Instruction::RETURN => return None,
                _ => {}
            }
        }
        None
    }
}

impl Path {
    fn apply(&mut self, i: Instruction, ram: &Ram) {
        let at = &mut self.at;
        let on_stack = word(ram, at.sp.wrapping_add(i.signed()));
        match (i.op(), i.rt(), i.rs()) {
            (Op::Addiu | Op::Addi, Reg::SP, Reg::SP) => at.sp = at.sp.wrapping_add(i.signed()),
            (Op::Sw, Reg::RA, Reg::SP) => self.saved_ra = at.ra,
            (Op::Sw, Reg::FP, Reg::SP) => self.saved_fp = Some(at.fp),
            (Op::Lw, Reg::RA, Reg::SP) => at.ra = self.saved_ra.or(on_stack),
            (Op::Lw, Reg::FP, Reg::SP) => at.fp = self.saved_fp.or(on_stack).unwrap_or(at.fp),
            (Op::Addu | Op::Or, Reg::ZERO, Reg::FP) if i.rd() == Reg::SP => at.sp = at.fp,
            (Op::Addu | Op::Or, Reg::ZERO, Reg::SP) if i.rd() == Reg::FP => at.fp = at.sp,
            _ => {}
        }
    }
}
