//! A crash of the program, where a console would hang.

use std::fmt;

use crate::backtrace::Backtrace;
use crate::cpu::cop0::Exception;
use crate::isa::Instruction;
use crate::kernel::calls::Table;

/// What the program did wrong, or asked for in vain.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// It called a kernel function that does not exist, or that our kernel lacks.
    #[error("unknown kernel call {table}:{number:02X} from {caller:#010x}")]
    UnknownCall {
        /// The table.
        table: Table,
        /// The number in `t1`.
        number: u32,
        /// The call whose return address is in `ra`.
        caller: u32,
    },
    /// It ran a `break`.
    #[error("`break {code:#x}`{}", match code { 0x1c00 => ", a division by zero", 0x1800 => ", a division's overflow", _ => "" })]
    Break {
        /// The instruction's 20 spare bits.
        code: u32,
    },
    /// It used an address that is unaligned, or forbidden in user mode.
    #[error("an access to the unaligned or forbidden address {address:#010x}")]
    BadAddress {
        /// That address.
        address: u32,
    },
    /// It read, wrote or jumped to where there is nothing.
    #[error("a bus error: nothing is at the address used")]
    BusError,
    /// It ran a word that is no instruction, or one for a coprocessor that is off.
    #[error("the instruction {word:#010x} is reserved, or its coprocessor is off")]
    BadInstruction {
        /// That word.
        word: u32,
    },
    /// It asked the kernel to go on with an executable that cannot be read.
    #[error("a failure to load the executable {name}")]
    NoExecutable {
        /// Its name, as the program gave it.
        name: String,
    },
    /// The user's ROM never started it.
    #[error(
        "a ROM that has not started the program; a retail ROM starts only discs of its own region"
    )]
    NotStarted,
    /// It called the kernel's `SystemError`.
    #[error("SystemError({kind:?}, {code:#x})")]
    SystemError {
        /// `B` for booting, `D` for the disc.
        kind: char,
        /// The program's own number.
        code: u32,
    },
}

impl Cause {
    pub(crate) fn of_exception(code: u32, instruction: Instruction, address: u32) -> Self {
        let is = |exceptions: &[Exception]| exceptions.iter().any(|known| known.code() == code);
        if is(&[Exception::Break]) {
            let code = instruction.0 >> 6 & 0xf_ffff;
            Self::Break { code }
        } else if is(&[Exception::LoadAddress(0), Exception::StoreAddress(0)]) {
            Self::BadAddress { address }
        } else if is(&[Exception::FetchBus, Exception::DataBus]) {
            Self::BusError
        } else {
            Self::BadInstruction {
                word: instruction.0,
            }
        }
    }
}

/// A crash. The CPU is left at the instruction at fault, and running on meets the fault again.
#[derive(Clone, Debug, PartialEq, Eq, miette::Diagnostic)]
#[diagnostic(help("disassemble at these addresses, or stop before them in a debugger"))]
#[non_exhaustive]
pub struct Fault {
    /// What happened.
    pub cause: Cause,
    /// The vertical blanks that had begun.
    pub blanks: u64,
    /// Where it happened, and how the program got there.
    pub backtrace: Backtrace,
}

impl std::error::Error for Fault {}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            cause,
            blanks,
            backtrace,
        } = self;
        write!(
            f,
            "the program stopped after {blanks} blanks on {cause}\n{backtrace}"
        )
    }
}
