//! Memory, registers and symbols.

use std::sync::Arc;

use bytemuck::Pod;

use super::Oracle;
use crate::asm::{self, Line};
use crate::backtrace::Backtrace;
use crate::error::{Error, Result};
use crate::isa::Reg;
use crate::kernel::firmware::FIRMWARE;
use crate::ram::Place;
use crate::symbols::Symbols;

/// Memory: RAM, the scratchpad and, to read, the kernel's ROM. Devices are out of reach, so
/// looking changes nothing. Nothing need be aligned.
impl Oracle {
    /// Reads an integer, an array, or any `#[repr(C)]` struct that is [`Pod`].
    ///
    /// ```
    /// # use psx_oracle::*;
    /// # let mut psx = Oracle::boot(&Image::from_asm("nop")?);
    /// psx.write(0x8010_0000, [1_i32, -2, 3])?;
    /// assert_eq!(psx.read::<[i16; 2]>(0x8010_0004)?, [-2, -1]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn read<T: Pod>(&self, address: u32) -> Result<T> {
        self.read_bytes(address, size_of::<T>())
            .map(bytemuck::pod_read_unaligned)
    }

    /// Writes what [`read`](Self::read) reads. Code may be written as freely as data.
    pub fn write<T: Pod>(&mut self, address: u32, value: T) -> Result<()> {
        self.write_bytes(address, bytemuck::bytes_of(&value))
    }

    /// The `size` bytes at `address`.
    pub fn read_bytes(&self, address: u32, size: usize) -> Result<&[u8]> {
        Ok(self.machine.ram.bytes(self.span(address, size)?, size))
    }

    /// All 2 MiB of RAM.
    pub fn ram(&self) -> &[u8] {
        bytemuck::cast_slice(self.machine.ram.main())
    }

    /// Writes all of `bytes`, or none.
    pub fn write_bytes(&mut self, address: u32, bytes: &[u8]) -> Result<()> {
        let start = self.span(address, bytes.len())?;
        if start.is_rom() {
            return Err(Error::Address {
                address,
                needed: "RAM",
            });
        }
        for (at, &byte) in (start.0..).zip(bytes) {
            self.machine.ram.write(Place(at), 1, byte.into(), None);
        }
        Ok(())
    }

    /// Assembles `source` over the code at `address`. It may use the program's symbols.
    ///
    /// ```
    /// # use psx_oracle::*;
    /// # let mut psx = Oracle::boot(&Image::from_asm("level: jr ra; li v0, 1")?);
    /// let level = psx.symbol("level")?;
    /// psx.patch(level + 4, "li v0, 17")?;
    /// assert_eq!(psx.call(level, &[])?, 17);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn patch(&mut self, address: u32, source: &str) -> Result<()> {
        let program = asm::assemble_with(address, source, &self.symbols)?;
        self.write_bytes(address, program.bytes())
    }

    /// The instruction at `address`, with its target named if a symbol does.
    pub fn disassemble(&self, address: u32) -> Result<Line> {
        let mut line = asm::disassemble(address, self.read(address)?);
        if let Some(name) = line.target.and_then(|target| self.name_of(target)) {
            line.text = format!("{}  # {name}", line.text);
        }
        Ok(line)
    }

    /// The place of `address`, if `size` bytes of one kind of memory start there.
    pub(super) fn span(&self, address: u32, size: usize) -> Result<Place> {
        let missing = |address: u32| Error::Address {
            address,
            needed: "memory",
        };
        let place = Place::of(address).ok_or_else(|| missing(address))?;
        if size > place.room() as usize {
            return Err(missing(address + place.room()));
        }
        Ok(place)
    }
}

/// The CPU.
impl Oracle {
    /// The address of the next instruction.
    pub fn pc(&self) -> u32 {
        self.machine.cpu.pc
    }

    /// Carries on from `address`, dropping any branch that is under way.
    pub fn set_pc(&mut self, address: u32) {
        self.machine.cpu.jump(address);
        self.hooks_ran_at = None;
        if let Some(tracker) = &mut self.tracker {
            tracker.arrive(&self.machine);
        }
    }

    /// A register. If a load is on its way to it, this is the loaded value.
    pub fn reg(&self, reg: Reg) -> u32 {
        self.machine.cpu.settled_reg(reg)
    }

    /// Sets a register, overriding any load that is on its way to it.
    pub fn set_reg(&mut self, reg: Reg, value: u32) {
        self.machine.cpu.set_reg(reg, value);
    }

    /// At a function's first instruction, its argument numbered from 0.
    pub fn argument(&self, index: usize) -> Result<u32> {
        match Reg::ARGUMENTS.get(index) {
            Some(&reg) => Ok(self.reg(reg)),
            None => self.read(
                self.reg(Reg::SP)
                    .wrapping_add((index as u32).wrapping_mul(4)),
            ),
        }
    }

    /// The GTE's 32 data registers, then its 32 control registers.
    pub fn gte_registers(&self) -> [u32; 64] {
        std::array::from_fn(|number| self.machine.gte.read(number as u32))
    }

    /// The functions under way. Frames that were not [tracked](Self::track_calls) are worked out
    /// from the code and the stack, which can stop short in hand-written assembly.
    pub fn backtrace(&self) -> Backtrace {
        self.backtrace_from(self.pc())
    }

    pub(super) fn backtrace_from(&self, pc: u32) -> Backtrace {
        Backtrace::take(&self.machine, pc, self.tracker.as_ref(), |at| {
            self.name_of(at)
        })
    }

    /// Follows every call and return from now on, so that backtraces are exact and have
    /// arguments. It changes no result, but interprets, and so is for a few frames at a time.
    pub fn track_calls(&mut self, on: bool) {
        self.tracker = on.then(|| self.tracker.take().unwrap_or_default());
    }
}

/// Symbols.
impl Oracle {
    /// Adds to the names that the console knows.
    pub fn add_symbols(&mut self, symbols: Symbols) {
        Arc::make_mut(&mut self.symbols).merge(symbols);
    }

    /// The names that the console knows.
    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// The address of the symbol `name`.
    pub fn symbol(&self, name: &str) -> Result<u32> {
        self.symbols.address(name)
    }

    /// `address` for a message, as `0x80010008 (main+0x8)`, or bare if no symbol covers it.
    pub fn describe(&self, address: u32) -> String {
        match self.name_of(address) {
            Some(name) => format!("{address:#010x} ({name})"),
            None => format!("{address:#010x}"),
        }
    }

    pub(super) fn name_of(&self, address: u32) -> Option<String> {
        let (symbols, prefix) = if Place::of(address)?.is_rom() && self.machine.kernel.is_ours() {
            (&FIRMWARE.symbols, "kernel:")
        } else {
            (&*self.symbols, "")
        };
        Some(format!("{prefix}{}", symbols.describe(address)?))
    }
}
