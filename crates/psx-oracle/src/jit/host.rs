//! Where the guest's state is while recompiled code runs, and how to move it about.
//!
//! | Host register | Holds |
//! |---|---|
//! | `rax`, `rcx` | Scratch |
//! | `rbp` | The [`Machine`], plus [`BIAS`] |
//! | `r14` | The start of [`Ram`](crate::ram::Ram)'s allocation |
//! | `r15` | The ticks left to the horizon, signed |
//! | the other ten | [`RESIDENTS`] |

use std::mem::offset_of;

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynasmApi, VecAssembler};

use crate::isa::Reg;
use crate::machine::Machine;

pub(super) type Assembler = VecAssembler<X64Relocation>;

/// Assembles x86-64 into an [`Assembler`].
macro_rules! x64 {
    ($ops:expr; $($code:tt)*) => { dynasmrt::dynasm!($ops; .arch x64; $($code)*) };
}

/// `$op Rd($to), $operand`, for an instruction that has a form with a short constant.
macro_rules! combine {
    ($ops:expr, $op:ident, $to:expr, $operand:expr) => {
        match $operand {
            Operand::Constant(value) => match i8::try_from(value as i32) {
                Ok(short) => x64!($ops; $op Rd($to), BYTE short as _),
                Err(_) => x64!($ops; $op Rd($to), DWORD value as i32),
            },
            Operand::Host(from) => x64!($ops; $op Rd($to), Rd(from)),
            Operand::Memory(at) => x64!($ops; $op Rd($to), [BYTE rbp + at]),
        }
    };
}

pub(super) use {combine, x64};

pub(super) use Host::{RAX, RBX, RCX, RDX};
pub(super) use dynasmrt::x64::Rq as Host;

/// The guest registers that compiled code uses most. A call into Rust overwrites the first
/// seven of their host registers.
const RESIDENTS: [(Reg, Host); 10] = [
    (Reg::T0, RDX),
    (Reg::A0, Host::RSI),
    (Reg::A1, Host::RDI),
    (Reg::A2, Host::R8),
    (Reg::A3, Host::R9),
    (Reg::S0, Host::R10),
    (Reg::S1, Host::R11),
    (Reg::V0, RBX),
    (Reg::V1, Host::R12),
    (Reg::SP, Host::R13),
];

/// With `rbp` this far into the machine, one signed byte reaches every guest register.
pub(super) const BIAS: i32 = 128;

/// The distance from `rbp` to a field of the machine.
macro_rules! field {
    ($($path:tt)*) => { offset_of!(Machine, $($path)*) as i32 - BIAS };
}

pub(super) const HI: i8 = field!(cpu.hi) as i8;
pub(super) const LO: i8 = field!(cpu.lo) as i8;
pub(super) const PC: i8 = field!(cpu.pc) as i8;
pub(super) const LOADED: i8 = field!(cpu.load.value) as i8;
pub(super) const STATUS: i32 = field!(cpu.cop0.status);
pub(super) const ICACHE: i32 = field!(cpu.icache);
pub(super) const GTE: i32 = field!(gte.regs);

const _: () = assert!(
    field!(cpu.regs) == -BIAS && field!(cpu.load.value) <= i8::MAX as i32 && field!(gte) == GTE
);

/// A 32-bit value that an instruction can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operand {
    Constant(u32),
    Host(Host),
    /// At this distance from `rbp`.
    Memory(i8),
}

impl Operand {
    /// Where a guest register is kept.
    pub fn home(reg: Reg) -> Self {
        match RESIDENTS.iter().find(|&&(resident, _)| resident == reg) {
            Some(&(_, host)) => Self::Host(host),
            None if reg == Reg::ZERO => Self::Constant(0),
            None => Self::Memory(slot(reg)),
        }
    }

    /// The operand's host register, or `scratch` if it is not in one.
    pub fn host_or(self, scratch: Host) -> Host {
        match self {
            Self::Host(host) => host,
            _ => scratch,
        }
    }
}

fn slot(reg: Reg) -> i8 {
    (4 * reg.index() as i32 - BIAS) as i8
}

/// Moves a value, through `ecx` from memory to memory. The flags are kept. A constant as the
/// destination is register `zero`, and takes nothing.
pub(super) fn copy(ops: &mut Assembler, to: Operand, from: Operand) {
    use Operand::{Constant, Host, Memory};
    match (to, from) {
        _ if to == from => {}
        (Constant(_), _) => {}
        (Host(to), Constant(value)) => x64!(ops; mov Rd(to), value as i32),
        (Host(to), Host(from)) => x64!(ops; mov Rd(to), Rd(from)),
        (Host(to), Memory(at)) => x64!(ops; mov Rd(to), [BYTE rbp + at]),
        (Memory(at), Constant(value)) => x64!(ops; mov DWORD [BYTE rbp + at], value as i32),
        (Memory(at), Host(from)) => x64!(ops; mov [BYTE rbp + at], Rd(from)),
        (Memory(to), Memory(from)) => {
            x64!(ops; mov ecx, [BYTE rbp + from]; mov [BYTE rbp + to], ecx)
        }
    }
}

/// The host register that holds `value`, which is `scratch` if it had to be loaded.
pub(super) fn in_register(ops: &mut Assembler, value: Operand, scratch: Host) -> Host {
    let host = value.host_or(scratch);
    copy(ops, Operand::Host(host), value);
    host
}

/// Which of the resident registers to move: so many from the first.
#[derive(Clone, Copy)]
pub(super) enum Residents {
    All = RESIDENTS.len() as isize,
    CallerSaved = 7,
}

impl Residents {
    fn each(self) -> impl Iterator<Item = (Operand, Operand)> {
        let residents = RESIDENTS.into_iter().take(self as usize);
        residents.map(|(reg, host)| (Operand::Host(host), Operand::Memory(slot(reg))))
    }

    pub fn save(self, ops: &mut Assembler) {
        self.each().for_each(|(host, slot)| copy(ops, slot, host));
    }

    pub fn restore(self, ops: &mut Assembler) {
        self.each().for_each(|(host, slot)| copy(ops, host, slot));
    }
}

/// An instruction that ends in a 32-bit distance, to code outside the block.
#[derive(Clone, Copy)]
pub(super) enum Transfer {
    Jump = 0xe9,
    Call = 0xe8,
}
