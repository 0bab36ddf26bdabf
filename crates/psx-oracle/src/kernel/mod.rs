//! A kernel of our own, in the place of the BIOS.
//!
//! Whatever waits or calls the program back is MIPS code (`rom.s`), so a snapshot can be taken
//! anywhere inside it. Everything else is a function here that runs in one step: the ROM holds a
//! reserved instruction for each, and [`enter`] is what that instruction does.

mod boot;
pub(crate) mod calls;
mod card;
mod cd;
mod events;
mod files;
pub(crate) mod firmware;
mod graphics;
mod guest;
mod heap;
mod interrupts;
mod layout;
mod numbers;
mod pads;
mod printf;
mod strings;
mod threads;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

pub(crate) use boot::boot;
pub(crate) use threads::interrupted_context;

use crate::cpu::cop0::Exception;
use crate::cpu::timing::Ticks;
use crate::fault::Cause;
use crate::isa::{Instruction, Reg};
use crate::machine::Machine;
use crate::ram::Place;
use calls::{Body, FUNCTIONS};

/// What any function costs.
const CALL: Ticks = Ticks(24);

/// The −1 by which most functions fail.
const FAILED: u32 = u32::MAX;

/// Why the kernel has stopped the run.
#[derive(Clone, Debug)]
pub(crate) enum Halt {
    Fault(Cause),
    /// A function that the user called has returned.
    Returned,
}

/// The kernel's variables, other than those that programs look for in RAM.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Kernel {
    heap: heap::Heap,
    own_heap: heap::Heap,
    interrupts: interrupts::Settings,
    pads: pads::Driver,
    cards: card::Driver,
    cd: cd::Driver,
    files: files::Files,
    /// Callbacks of delivered events that have yet to run.
    callbacks: VecDeque<u32>,
    /// The time that the running function has used, beyond [`CALL`].
    spent: Ticks,
    random: u32,
    /// Where `strtok` goes on from.
    next_token: u32,
    stack_top: u32,
    /// What the program gave to `exit`, or returned.
    pub exit_code: Option<i32>,
}

/// Runs the function that `instruction` names, and returns from it.
#[inline(never)]
pub(crate) fn enter(m: &mut Machine, instruction: Instruction) -> Result<(), Exception> {
    let function = FUNCTIONS.get(instruction.unsigned() as usize);
    let in_rom = Place::of(m.cpu.pc).is_some_and(Place::is_rom);
    let body = match function.map(|function| &function.body) {
        Some(Body::Rust(body)) if in_rom => body,
        _ => return Err(Exception::Reserved),
    };
    m.cpu.land_load();
    m.catch_up();
    let queued = m.kernel.callbacks.len();
    let result = body(m);
    m.request_check();
    if m.halt.is_some() {
        return Ok(());
    }
    m.cpu.set_reg(Reg::V0, result);
    m.cpu.ticks += CALL;
    let turns = u32::try_from(std::mem::take(&mut m.kernel.spent).0 / 2).unwrap_or(u32::MAX);
    let next = if m.kernel.callbacks.len() > queued {
        m.cpu.set_reg(Reg::T9, turns);
        firmware::label("run_callbacks")
    } else if turns > 0 {
        m.cpu.set_reg(Reg::T9, turns);
        firmware::label("spend")
    } else {
        m.cpu.reg(Reg::RA)
    };
    m.cpu.jump(next);
    Ok(())
}

fn halt(m: &mut Machine, cause: Cause) {
    m.halt = Some(Halt::Fault(cause));
}
