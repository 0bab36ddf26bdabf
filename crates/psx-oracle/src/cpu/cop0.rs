//! The system control coprocessor: exceptions, privilege and the debug registers.

use serde::{Deserialize, Serialize};

use super::Slot;

/// Why an instruction did not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exception {
    Interrupt,
    /// A load or fetch from this unaligned or forbidden address.
    LoadAddress(u32),
    StoreAddress(u32),
    FetchBus,
    DataBus,
    Syscall,
    Break,
    /// A match of the debug registers, which has a vector of its own.
    Debug,
    Reserved,
    CoprocessorUnusable,
    Overflow,
}

impl Exception {
    /// The number in bits 2 to 6 of `CAUSE`.
    pub const fn code(self) -> u32 {
        match self {
            Self::Interrupt => 0,
            Self::LoadAddress(_) => 4,
            Self::StoreAddress(_) => 5,
            Self::FetchBus => 6,
            Self::DataBus => 7,
            Self::Syscall => 8,
            Self::Break | Self::Debug => 9,
            Self::Reserved => 10,
            Self::CoprocessorUnusable => 11,
            Self::Overflow => 12,
        }
    }
}

/// How an address is used, as the debug registers tell uses apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Fetch,
    Read,
    Write,
}

/// Bits of the status register.
pub(crate) mod status {
    pub const INTERRUPTS_ON: u32 = 1;
    pub const USER_MODE: u32 = 1 << 1;
    /// The mask bit of the one hardware interrupt line; the same bit of `CAUSE` is its level.
    pub const HARDWARE_LINE: u32 = 1 << 10;
    /// Stores go to the cache and not to memory.
    pub const CACHE_ISOLATED: u32 = 1 << 16;
    pub const VECTORS_IN_ROM: u32 = 1 << 22;
    pub const GTE_ON: u32 = 1 << 30;
    pub const WRITABLE: u32 = 0xf27f_ff3f;
}

/// `CAUSE`: the exception came in a delay slot, and `EPC` is the branch.
pub(crate) const IN_DELAY_SLOT: u32 = 1 << 31;
/// `CAUSE`: that branch was taken, and `TAR` is its target.
pub(crate) const BRANCH_TAKEN: u32 = 1 << 30;
const SOFTWARE_INTERRUPTS: u32 = 0x300;

const DEBUG_ON: u32 = 1 << 23;
const DEBUG_TRAPS: u32 = 1 << 31;
const DEBUG_WRITABLE: u32 = 0xff80_f03f;

/// Matches the addresses that have the bits of `address` wherever `mask` is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Breakpoint {
    address: u32,
    mask: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cop0 {
    /// `SR`.
    pub status: u32,
    /// `CAUSE`, less the level of the hardware line.
    pub cause: u32,
    /// `EPC`: where to resume.
    pub return_address: u32,
    /// `BadVaddr`: the address of the last address error.
    pub bad_address: u32,
    /// `TAR`.
    pub branch_target: u32,
    /// `DCIC`.
    debug: u32,
    /// `BPC` and `BPCM`.
    code_break: Breakpoint,
    /// `BDA` and `BDAM`.
    data_break: Breakpoint,
}

impl Cop0 {
    /// `mfc0`, given the level of the interrupt line.
    pub fn read(&self, number: usize, line: bool) -> Result<u32, Exception> {
        Ok(match number {
            3 => self.code_break.address,
            5 => self.data_break.address,
            6 => self.branch_target,
            7 => self.debug,
            8 => self.bad_address,
            9 => self.data_break.mask,
            11 => self.code_break.mask,
            12 => self.status,
            13 => self.cause_with(line),
            14 => self.return_address,
            15 => 2,
            // Nothing drives these; this is what hardware most often gives.
            16.. => 0x20,
            _ => return Err(Exception::Reserved),
        })
    }

    /// `mtc0`.
    pub fn write(&mut self, number: usize, value: u32) {
        match number {
            3 => self.code_break.address = value,
            5 => self.data_break.address = value,
            7 => self.debug = value & DEBUG_WRITABLE,
            9 => self.data_break.mask = value,
            11 => self.code_break.mask = value,
            12 => self.status = value & status::WRITABLE,
            13 => self.cause = self.cause & !SOFTWARE_INTERRUPTS | value & SOFTWARE_INTERRUPTS,
            _ => {}
        }
    }

    pub fn cause_with(&self, line: bool) -> u32 {
        self.cause | if line { status::HARDWARE_LINE } else { 0 }
    }

    pub fn wants_interrupt(&self, line: bool) -> bool {
        self.status & status::INTERRUPTS_ON != 0
            && self.cause_with(line) & self.status & 0xff00 != 0
    }

    pub fn in_user_mode(&self) -> bool {
        self.status & status::USER_MODE != 0
    }

    pub fn is_enabled(&self, coprocessor: u32) -> bool {
        self.status >> (28 + coprocessor) & 1 != 0
    }

    /// Whether addresses need no looking at: kernel mode, the cache in place, no debugging.
    #[inline(always)]
    pub fn is_ordinary(&self) -> bool {
        self.status & (status::USER_MODE | status::CACHE_ISOLATED) | self.debug & DEBUG_ON == 0
    }

    /// Records an exception at `pc`, and returns its vector.
    pub fn enter(&mut self, exception: Exception, opcode: u32, pc: u32, slot: Slot) -> u32 {
        // The coprocessor field takes the opcode's low bits whatever the exception.
        self.cause = self.cause & SOFTWARE_INTERRUPTS | exception.code() << 2 | (opcode & 3) << 28;
        self.return_address = pc;
        if slot != Slot::None {
            self.cause |= IN_DELAY_SLOT;
            self.return_address = pc.wrapping_sub(4);
        }
        if let Slot::Taken { target, .. } = slot {
            self.cause |= BRANCH_TAKEN;
            self.branch_target = target;
        }
        if let Exception::LoadAddress(address) | Exception::StoreAddress(address) = exception {
            self.bad_address = address;
        }
        self.status = self.status & !0x3f | self.status << 2 & 0x3f;
        let base = match self.status & status::VECTORS_IN_ROM {
            0 => 0x8000_0000,
            _ => 0xbfc0_0100,
        };
        match exception {
            Exception::Debug => base + 0x40,
            _ => base + 0x80,
        }
    }

    /// `rfe`: pops the stack of modes, whose oldest entry stays.
    pub fn leave(&mut self) {
        self.status = self.status & !0xf | self.status >> 2 & 0xf;
    }

    /// Applies privilege and the debug registers to one use of an address.
    pub fn guard(&mut self, address: u32, how: Use) -> Result<(), Exception> {
        if self.in_user_mode() && address >= 0x8000_0000 {
            return Err(match how {
                Use::Write => Exception::StoreAddress(address),
                _ => Exception::LoadAddress(address),
            });
        }
        let (breakpoint, enables, reports) = match how {
            Use::Fetch => (self.code_break, 1 << 24, 0b0_0011),
            Use::Read => (self.data_break, 1 << 25 | 1 << 26, 0b0_1101),
            Use::Write => (self.data_break, 1 << 25 | 1 << 27, 0b1_0101),
        };
        // Bit 30 is documented as the enable for user mode, but PCSX-Redux's tests use it in kernel mode.
        let modes = if self.in_user_mode() {
            1 << 30
        } else {
            3 << 29
        };
        let enables = enables | DEBUG_ON;
        if self.debug & enables == enables
            && self.debug & modes != 0
            && (address ^ breakpoint.address) & breakpoint.mask == 0
        {
            self.debug |= reports;
            if self.debug & DEBUG_TRAPS != 0 {
                return Err(Exception::Debug);
            }
        }
        Ok(())
    }
}
