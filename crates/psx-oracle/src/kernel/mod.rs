//! A kernel of our own, in the place of the BIOS.
//!
//! Whatever calls the program back is MIPS code (`rom.s`), and whatever takes long goes in steps,
//! so a snapshot can be taken anywhere inside it. Everything else is a function here that runs in
//! one step: the ROM holds a reserved instruction for each, and [`enter`] is what that does.
//! [`calls`] lists them all.

pub(crate) mod bios;
mod boot;
pub(crate) mod calls;
mod card;
mod cd;
mod events;
mod files;
pub(crate) mod firmware;
mod font;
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

use psx_disc::Region;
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

/// Where a function goes on to.
enum Flow {
    /// To its caller with this in `v0`, once its time has passed and its events' callbacks have run.
    Return(u32),
    /// To more code, which returns for it.
    Jump(u32),
}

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
    /// Where `strtok` goes on from.
    next_token: u32,
    /// The one that the ROM names.
    region: Option<Region>,
    /// With a ROM of the user's own, how far that has got. Nothing above is then used.
    bios: Option<bios::Stage>,
    /// What the program gave to `exit`, or returned.
    pub exit_code: Option<i32>,
}

impl Kernel {
    /// Whether the ROM is ours, and not the user's.
    pub fn is_ours(&self) -> bool {
        self.bios.is_none()
    }

    /// False while a ROM of the user's has yet to start the program.
    pub fn has_started(&self) -> bool {
        matches!(self.bios, None | Some(bios::Stage::Running { .. }))
    }

    /// The return address that ends a call by the host.
    pub fn return_to_host(&self) -> u32 {
        if self.is_ours() {
            firmware::label("return_to_host")
        } else {
            bios::RETURN_TO_HOST
        }
    }
}

/// Puts right what follows from the kernel's state and is in no snapshot.
pub(crate) fn after_restore(m: &mut Machine) {
    boot::write_region_letter(m);
    bios::mark_stops(m);
}

/// Runs the function that `instruction` names, and returns from it.
#[inline(never)]
pub(crate) fn enter(m: &mut Machine, instruction: Instruction) -> Result<(), Exception> {
    let function = FUNCTIONS.get(instruction.unsigned() as usize);
    let in_rom = Place::of(m.cpu.pc).is_some_and(Place::is_rom);
    let body = match function.map(|function| &function.body) {
        Some(Body::Rust(body)) if in_rom && m.kernel.is_ours() => body,
        _ => return Err(Exception::Reserved),
    };
    m.cpu.land_load();
    m.catch_up();
    let queued = m.kernel.callbacks.len();
    let flow = body(m);
    let spent = std::mem::take(&mut m.kernel.spent);
    if m.halt.is_none() {
        let next = match flow {
            Flow::Return(result) => leave(m, result, spent, m.kernel.callbacks.len() > queued),
            Flow::Jump(address) => {
                m.cpu.ticks += spent;
                address
            }
        };
        m.cpu.ticks += CALL;
        m.cpu.jump(next);
    }
    m.request_check();
    Ok(())
}

/// Lets the function's time pass up to the next event, and gives where the CPU goes next.
fn leave(m: &mut Machine, result: u32, spent: Ticks, has_callbacks: bool) -> u32 {
    m.cpu.set_reg(Reg::V0, result);
    let left = spent - m.time_slice();
    m.cpu.ticks += spent - left;
    if !has_callbacks && left == Ticks(0) {
        return m.cpu.reg(Reg::RA);
    }
    m.cpu
        .set_reg(Reg::T9, u32::try_from(left.0).unwrap_or(u32::MAX));
    firmware::label(if has_callbacks {
        "run_callbacks"
    } else {
        "spend"
    })
}

/// Goes on with the time in `t9`, after any interrupt has been served.
fn spend(m: &mut Machine) -> u32 {
    m.kernel.spent = Ticks(m.cpu.reg(Reg::T9).into());
    m.cpu.reg(Reg::V0)
}

fn halt(m: &mut Machine, cause: Cause) {
    m.halt = Some(Halt::Fault(cause));
}

fn system_error(m: &mut Machine, kind: u32, code: u32) {
    let kind = char::from(kind as u8);
    halt(m, Cause::SystemError { kind, code });
}
