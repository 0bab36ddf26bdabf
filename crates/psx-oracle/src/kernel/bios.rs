//! A ROM of the user's own, in the place of our kernel.
//!
//! The ROM runs untouched from its reset vector. We watch a few addresses, which psx-spx gives for
//! every kernel, to see the program start, print, exit and crash.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use psx_disc::Exe;
use serde::{Deserialize, Serialize};

use super::calls::Table;
use super::layout::{A_TABLE, USER_RAM};
use super::{Halt, boot, graphics, printf, threads};
use crate::cpu::cop0::status;
use crate::cpu::timing::Ticks;
use crate::error::{Error, Result};
use crate::isa::Reg;
use crate::machine::Machine;
use crate::ram::{Place, ROM_SIZE, mark};

const RESET: u32 = 0xbfc0_0000;
/// Where a kernel, once it is set up, starts the logos and the menu.
const SHELL: u32 = 0x8003_0000;

// Return addresses of our own. They are in the ROM's header, which never runs.
pub(super) const RETURN_TO_HOST: u32 = 0xbfc0_0100;
const PROGRAM_RETURNED: u32 = 0xbfc0_0104;
const DRIVE_READY: u32 = 0xbfc0_0108;

const PUTCHAR: u32 = 0x3c;
/// More than `putchar` can have on the stack when it calls itself.
const PUTCHAR_STACK: u32 = 0x100;
const EXIT: u32 = 0x3a;
const CD_INIT: u32 = 0x71;
/// The bytes at a disc's entry point by which its program is told from the shell.
const SIGNATURE: usize = 32;

/// A PlayStation's ROM, for [`Image::with_bios`](crate::Image::with_bios). It clones cheaply.
#[derive(Clone, PartialEq, Eq)]
pub struct Bios(Arc<[u8]>);

impl fmt::Debug for Bios {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bios({} bytes)", self.0.len())
    }
}

impl Bios {
    /// Reads a raw image of 512 KB.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let place = path.as_ref().display();
        let bytes = psx_files::read(path.as_ref(), ROM_SIZE as usize)
            .map_err(|error| Error::input(&place, error, "check the file's name"))?;
        Self::named(place, &bytes)
    }

    /// Takes the bytes of a raw image of 512 KB.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::named("the ROM", bytes)
    }

    fn named(place: impl fmt::Display, bytes: &[u8]) -> Result<Self> {
        if bytes.len() != ROM_SIZE as usize {
            let cause = format!("it is not the {ROM_SIZE} bytes of a PlayStation's ROM");
            let remedy = "give a raw dump of the ROM, unpacked; a PlayStation 2's will not do";
            return Err(Error::input(place, cause, remedy));
        }
        Ok(Self(bytes.into()))
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }
}

/// Where a call returns to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Caller {
    ra: u32,
    sp: u32,
}

/// How far the ROM has got.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Stage {
    /// This executable is to run in the place of the shell.
    AwaitingShell { exe: Vec<u8> },
    /// The ROM is to load the disc's program, which begins with `signature`.
    AwaitingEntry { entry: u32, signature: Vec<u8> },
    /// All of the ROM's own printing goes through its `putchar`, which calls itself to expand line
    /// ends and tabs. `printing` is the outer call, while there is one.
    Running {
        putchar: u32,
        printing: Option<Caller>,
    },
}

/// Leaves the console at the ROM's first instruction. Unless `exe` is the disc's own program, we
/// load it ourselves.
pub(crate) fn power_on(m: &mut Machine, exe: &Exe, is_on_disc: bool) {
    m.kernel.bios = Some(if is_on_disc {
        Stage::AwaitingEntry {
            entry: exe.entry,
            signature: exe.bytes_at(exe.entry, SIGNATURE).unwrap_or(&[]).to_vec(),
        }
    } else {
        Stage::AwaitingShell {
            exe: exe.to_bytes(),
        }
    });
    m.cpu.cop0.status = status::VECTORS_IN_ROM;
    m.cpu.jump(RESET);
    mark_stops(m);
}

/// Makes the run loop call [`follow`] at the addresses that matter at this stage.
pub(super) fn mark_stops(m: &mut Machine) {
    let addresses = match m.kernel.bios {
        None => return,
        Some(Stage::AwaitingShell { .. }) => vec![SHELL, DRIVE_READY],
        Some(Stage::AwaitingEntry { entry, .. }) => vec![entry],
        Some(Stage::Running { putchar, printing }) => {
            vec![
                putchar,
                printing.map_or(putchar, |caller| caller.ra),
                Table::A.address(),
                Table::B.address(),
                PROGRAM_RETURNED,
            ]
        }
    };
    for place in addresses
        .into_iter()
        .chain([RETURN_TO_HOST])
        .filter_map(Place::of)
    {
        if m.ram.marks(place) & mark::STOP == 0 {
            m.ram.invalidate_code(place);
            *m.ram.marks_mut(place) |= mark::STOP;
        }
    }
}

/// Takes note of the instruction that is about to run. It may send the CPU elsewhere, or halt.
pub(crate) fn follow(m: &mut Machine) {
    let here = Place::of(m.cpu.pc);
    let is_at = |address: u32| Place::of(address) == here;
    if let Some(Stage::Running { printing, .. }) = &mut m.kernel.bios {
        printing.take_if(|caller| is_at(caller.ra));
    }
    let Some(stage) = &m.kernel.bios else {
        return;
    };
    match stage {
        _ if is_at(RETURN_TO_HOST) => m.halt = Some(Halt::Returned),
        _ if is_at(PROGRAM_RETURNED) => {
            m.cpu.set_reg(Reg::A0, m.cpu.settled_reg(Reg::V0));
            call(m, EXIT);
        }
        // A kernel sets up the drive only after its shell.
        Stage::AwaitingShell { .. } if is_at(SHELL) && m.disc.is_some() => {
            m.cpu.set_reg(Reg::RA, DRIVE_READY);
            call(m, CD_INIT);
        }
        Stage::AwaitingShell { exe } if is_at(SHELL) || is_at(DRIVE_READY) => {
            if let Ok(exe) = Exe::parse(exe) {
                graphics::boot(m);
                boot::start(m, &exe, boot::stack_of(&exe));
                begin_running(m);
            }
        }
        Stage::AwaitingEntry { entry, signature } if is_at(*entry) => {
            let mut bytes = (0..).zip(signature);
            if bytes.all(|(offset, &byte)| m.byte(entry.wrapping_add(offset)) == byte) {
                begin_running(m);
            }
        }
        &Stage::Running { putchar, printing } if is_at(putchar) => {
            follow_putchar(m, putchar, printing)
        }

        Stage::Running { .. } if is_at(Table::A.address()) => follow_call(m, Table::A),
        Stage::Running { .. } if is_at(Table::B.address()) => follow_call(m, Table::B),
        _ => {}
    }
    // Our functions have charged for work that is none of the console's.
    m.kernel.spent = Ticks(0);
}

/// Goes to a function of the A table.
fn call(m: &mut Machine, number: u32) {
    m.cpu.set_reg(Reg::T1, number);
    m.cpu.jump(Table::A.address());
}

fn begin_running(m: &mut Machine) {
    m.cpu.set_reg(Reg::RA, PROGRAM_RETURNED);
    run_on(m, m.field(A_TABLE, 4 * PUTCHAR), None);
}

fn run_on(m: &mut Machine, putchar: u32, printing: Option<Caller>) {
    m.kernel.bios = Some(Stage::Running { putchar, printing });
    mark_stops(m);
}

fn follow_putchar(m: &mut Machine, putchar: u32, outer: Option<Caller>) {
    let caller = Caller {
        ra: m.cpu.settled_reg(Reg::RA),
        sp: m.cpu.settled_reg(Reg::SP),
    };
    match outer {
        Some(outer) if outer.sp.wrapping_sub(caller.sp) < PUTCHAR_STACK => return,
        // An interrupt's handler is printing, on a stack of its own.
        Some(_) => {}
        None => run_on(m, putchar, Some(caller)),
    }
    printf::putchar(m, m.cpu.settled_reg(Reg::A0));
}

fn follow_call(m: &mut Machine, table: Table) {
    let [a0, a1, a2, _] = m.cpu.arguments();
    let back = m.cpu.settled_reg(Reg::RA);
    // The ROM's `putchar`, which has been seen already, goes on to `write`.
    let by_program = !is_own_call(m);
    match (table, m.cpu.settled_reg(Reg::T1)) {
        (Table::A, 0x03) | (Table::B, 0x35) if a0 == 1 && by_program => {
            let bytes = m.bytes(a1, a2);
            m.text.print(&bytes);
        }
        (Table::A, 0x09) | (Table::B, 0x3b) if a1 == 1 && by_program => m.text.print(&[a0 as u8]),
        (Table::A, 0x06) | (Table::B, 0x38) => boot::record_exit(m, a0),
        (Table::A, EXIT) if m.kernel.exit_code.is_none() => boot::record_exit(m, a0),
        (Table::A, 0xa1) => super::system_error(m, a0, a1),
        (Table::A, 0x40) => {
            threads::unresolved(m);
            if m.halt.is_none() {
                m.cpu.jump(back);
            }
        }
        _ => {}
    }
}

/// At a table's address: whether a user's ROM is calling itself, as our kernel never does.
pub(crate) fn is_own_call(m: &Machine) -> bool {
    let back = m.cpu.settled_reg(Reg::RA);
    let in_kernel = Place::of(back).is_some_and(|place| place.is_rom() || place.0 < USER_RAM);
    m.kernel.bios.is_some() && in_kernel && ![RETURN_TO_HOST, PROGRAM_RETURNED].contains(&back)
}
