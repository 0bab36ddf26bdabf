//! Threads, and the exceptions that are not interrupts: both work on a thread's saved registers.

use super::layout::*;
use super::{FAILED, events, halt};
use crate::cpu::Cpu;
use crate::cpu::cop0::{BRANCH_TAKEN, Exception, IN_DELAY_SLOT, status};
use crate::fault::Cause;
use crate::isa::{Instruction, Op, Reg};
use crate::machine::Machine;

const FREE: u32 = 0x1000;
const IN_USE: u32 = 0x4000;
const FIRST_HANDLE: u32 = 0xff00_0000;

const EXCEPTION_CLASS: u32 = 0xf000_0010;
/// The bits of a saved status that let interrupts in once the exception has returned.
const OUTSIDE_CRITICAL_SECTION: u32 = status::INTERRUPTS_ON << 2 | status::HARDWARE_LINE;

/// What `begin_trap` tells `end_trap`.
const NOT_A_TRAP: u32 = 0;
const DONE: u32 = 1;
const UNRESOLVED: u32 = 2;

/// The address of a thread's saved registers.
#[derive(Clone, Copy)]
struct Saved(u32);

impl Saved {
    fn of(thread: u32) -> Self {
        Self(thread.wrapping_add(THREAD_REGISTERS))
    }

    fn current(m: &Machine) -> Self {
        Self::of(m.field(m.field(PROCESS, 0), 0))
    }

    fn reg(self, m: &Machine, reg: Reg) -> u32 {
        if reg == Reg::ZERO {
            0
        } else {
            m.field(self.0, 4 * reg.index() as u32)
        }
    }

    fn set_reg(self, m: &mut Machine, reg: Reg, value: u32) {
        m.set_field(self.0, 4 * reg.index() as u32, value);
    }

    fn exception_code(self, m: &Machine) -> u32 {
        m.field(self.0, SAVED_CAUSE) >> 2 & 31
    }

    /// The address of the instruction that raised the exception.
    fn culprit(self, m: &Machine) -> u32 {
        let in_slot = m.field(self.0, SAVED_CAUSE) & IN_DELAY_SLOT != 0;
        m.field(self.0, SAVED_PC)
            .wrapping_add(4 * u32::from(in_slot))
    }

    /// Makes the thread resume after the instruction that raised the exception.
    fn step_over(self, m: &mut Machine) {
        let next = match m.field(self.0, SAVED_CAUSE) & BRANCH_TAKEN {
            0 => self.culprit(m).wrapping_add(4),
            _ => m.cpu.cop0.branch_target,
        };
        m.set_field(self.0, SAVED_PC, next);
    }
}

/// The CPU as the last exception found it.
pub(crate) fn interrupted_context(m: &Machine) -> Cpu {
    let saved = Saved::current(m);
    let mut cpu = m.cpu.clone();
    for reg in Reg::all() {
        cpu.set_reg(reg, saved.reg(m, reg));
    }
    cpu.hi = m.field(saved.0, SAVED_HI);
    cpu.lo = m.field(saved.0, SAVED_LO);
    cpu.cop0.status = m.field(saved.0, SAVED_STATUS) & status::WRITABLE;
    cpu.cop0.leave();
    cpu.jump(m.field(saved.0, SAVED_PC));
    cpu
}

pub(super) fn boot(m: &mut Machine) {
    for (index, thread) in m.blocks(THREADS, THREAD_SIZE).enumerate() {
        m.set_field(thread, 0, if index == 0 { IN_USE } else { FREE });
    }
    m.set_field(m.field(PROCESS, 0), 0, m.field(THREADS, 0));
}

pub(super) fn open(m: &mut Machine, pc: u32, stack: u32, gp: u32) -> u32 {
    let number = first_free(m);
    let Some(thread) = m.blocks(THREADS, THREAD_SIZE).nth(number as usize) else {
        return FAILED;
    };
    m.set_field(thread, 0, IN_USE);
    let saved = Saved::of(thread);
    for (reg, value) in [(Reg::SP, stack), (Reg::FP, stack), (Reg::GP, gp)] {
        saved.set_reg(m, reg, value);
    }
    m.set_field(saved.0, SAVED_PC, pc);
    // The console leaves the status to chance. Ours is the opener's, as an exception saves it.
    let status = m.cpu.cop0.status;
    m.set_field(saved.0, SAVED_STATUS, status & !0x3f | status << 2 & 0x3f);
    FIRST_HANDLE + number
}

/// The number of the block that `open` would take.
pub(super) fn first_free(m: &mut Machine) -> u32 {
    let free = m
        .blocks(THREADS, THREAD_SIZE)
        .position(|thread| m.field(thread, 0) == FREE);
    free.map_or(FAILED, |number| number as u32)
}

pub(super) fn close(m: &mut Machine, handle: u32) -> u32 {
    if let Some(thread) = m.blocks(THREADS, THREAD_SIZE).nth(handle as usize & 0xffff) {
        m.set_field(thread, 0, FREE);
    }
    1
}

/// The kernel's entry in the first chain.
pub(super) fn begin_trap(m: &mut Machine) -> u32 {
    let saved = Saved::current(m);
    match saved.exception_code(m) {
        code if code == Exception::Interrupt.code() => NOT_A_TRAP,
        code if code == Exception::Syscall.code() => {
            syscall(m, saved);
            DONE
        }
        _ => {
            events::deliver(m, EXCEPTION_CLASS, 0x1000);
            UNRESOLVED
        }
    }
}

fn syscall(m: &mut Machine, saved: Saved) {
    saved.step_over(m);
    let status = m.field(saved.0, SAVED_STATUS);
    match saved.reg(m, Reg::A0) {
        0 => {}
        1 => {
            let was_outside = status & OUTSIDE_CRITICAL_SECTION == OUTSIDE_CRITICAL_SECTION;
            saved.set_reg(m, Reg::V0, was_outside.into());
            m.set_field(saved.0, SAVED_STATUS, status & !OUTSIDE_CRITICAL_SECTION);
        }
        2 => m.set_field(saved.0, SAVED_STATUS, status | OUTSIDE_CRITICAL_SECTION),
        3 => {
            saved.set_reg(m, Reg::V0, 1);
            m.set_field(m.field(PROCESS, 0), 0, saved.reg(m, Reg::A1));
        }
        _ => events::deliver(m, EXCEPTION_CLASS, 0x4000),
    }
}

/// Where the console would hang. The run stops with the CPU back at the instruction at fault.
pub(super) fn unresolved(m: &mut Machine) {
    let saved = Saved::current(m);
    let code = saved.exception_code(m);
    let instruction = Instruction(m.field(saved.culprit(m), 0));
    if code == Exception::Overflow.code() {
        return forgive_overflow(m, saved, instruction);
    }
    let cause = Cause::of_exception(code, instruction, m.cpu.cop0.bad_address);
    m.cpu = interrupted_context(m);
    halt(m, cause);
}

/// Lets an `add`, `addi` or `sub` wrap, and leaves a note. Emulators that never trap have run
/// many games, and one wrong bit in a device is not worth a whole run.
fn forgive_overflow(m: &mut Machine, saved: Saved, instruction: Instruction) {
    let s = saved.reg(m, instruction.rs());
    let t = saved.reg(m, instruction.rt());
    let result = match instruction.op() {
        Op::Add => s.wrapping_add(t),
        Op::Sub => s.wrapping_sub(t),
        _ => s.wrapping_add(instruction.signed()),
    };
    let at = saved.culprit(m);
    m.text.note(format!(
        "arithmetic overflow at {at:#010x} would hang a console; the result has wrapped"
    ));
    saved.set_reg(m, instruction.destination(), result);
    saved.step_over(m);
}
