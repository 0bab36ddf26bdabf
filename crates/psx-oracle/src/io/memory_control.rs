//! The registers that set the size of RAM and the speed of the external bus, and that bus's timing.
//!
//! The formulas are fitted to `Timing`, `ExtBus` and `DMA` in RobertPeip/PSX. The registers' bits
//! are from psx-spx, "Memory Control".

use serde::{Deserialize, Serialize};

use crate::time::Cycles;

/// The offsets of the registers that lie apart from the nine at 0x1F801000.
pub(super) const RAM_SIZE: u32 = 36;
pub(super) const CACHE_CONTROL: u32 = 40;
const COM_DELAY: u32 = 32;

/// What the BIOS leaves in the registers.
#[rustfmt::skip]
const AT_BOOT: [u32; 11] = [
    0x1f00_0000, 0x1f80_2000, 0x0013_243f, 0x0000_3022, 0x0013_243f, 0x2009_31e1, 0x0002_0843,
    0x0007_0777, 0x0003_1125, 0x0000_0b88, 0x0001_e988,
];

/// Bits of a region's delay register.
mod delay {
    pub const WRITE_AT: u32 = 0;
    pub const READ_AT: u32 = 4;
    pub const RECOVERY: u32 = 1 << 8;
    pub const HOLD: u32 = 1 << 9;
    pub const FLOAT: u32 = 1 << 10;
    pub const PRE_STROBE: u32 = 1 << 11;
    pub const SIXTEEN_BITS: u32 = 1 << 12;
    pub const DMA_OVERRIDE: u32 = 1 << 29;
}

/// What is on the external bus, by the offset of its delay register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Region {
    Expansion1 = 8,
    Expansion3 = 12,
    Rom = 16,
    Spu = 20,
    Cdrom = 24,
    Expansion2 = 28,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MemoryControl {
    registers: [u32; AT_BOOT.len()],
    /// When the last write has left the external bus.
    pub free_at: Cycles,
}

impl Default for MemoryControl {
    fn default() -> Self {
        Self {
            registers: AT_BOOT,
            free_at: Cycles::ZERO,
        }
    }
}

impl MemoryControl {
    pub fn read(&self, offset: u32) -> u32 {
        self.registers[offset as usize / 4]
    }

    pub fn write(&mut self, offset: u32, value: u32) {
        self.registers[offset as usize / 4] = match offset {
            // The two base addresses keep their top byte.
            0..8 => value & 0x00ff_ffff | 0x1f00_0000,
            _ => value,
        };
    }

    /// The first address that DMA finds no RAM at.
    pub fn ram_end(&self) -> u32 {
        [1, 4, 2, 8, 2, 8, 4, 16][self.read(RAM_SIZE) as usize >> 9 & 7] << 20
    }

    /// The period of `COM_DELAY` that `bit` turns on, if the region uses it.
    fn period(&self, region: Region, bit: u32) -> u32 {
        if self.read(region as u32) & bit == 0 {
            return 0;
        }
        self.read(COM_DELAY) >> (4 * (bit / delay::RECOVERY).ilog2()) & 15
    }

    fn recovery(&self, region: Region) -> u32 {
        self.period(region, delay::RECOVERY).saturating_sub(1)
    }

    /// How many transfers `size` bytes take.
    fn transfers(&self, region: Region, size: u32) -> u32 {
        let is_wide = self.read(region as u32) & delay::SIXTEEN_BITS != 0;
        size.div_ceil(1 + u32::from(is_wide))
    }

    /// The delay in the four bits from `shift`, which is never less than the pre-strobe period.
    fn delay(&self, region: Region, shift: u32) -> u32 {
        let delay = self.read(region as u32) >> shift & 15;
        delay.max(self.period(region, delay::PRE_STROBE))
    }

    /// From one transfer of a read to the next.
    fn read_period(&self, region: Region) -> u32 {
        let read_delay = self.delay(region, delay::READ_AT);
        2 + read_delay + self.recovery(region) + self.period(region, delay::FLOAT)
    }

    fn write_period(&self, region: Region) -> u32 {
        let write_delay = self.delay(region, delay::WRITE_AT);
        2 + write_delay + self.recovery(region) + self.period(region, delay::HOLD)
    }

    /// What a read adds to its instruction.
    pub fn read_wait(&self, region: Region, size: u32) -> Cycles {
        let later = (self.transfers(region, size) - 1) * self.read_period(region);
        Cycles((5 + self.delay(region, delay::READ_AT) + later).into())
    }

    /// The write queue takes a write while the bus is still recovering from the one before.
    pub fn writable_at(&self, region: Region) -> Cycles {
        self.free_at - Cycles(self.recovery(region).into())
    }

    /// Keeps the bus busy with a write, which the CPU does not wait for.
    pub fn post_write(&mut self, region: Region, size: u32, now: Cycles) {
        let time = self.transfers(region, size) * self.write_period(region);
        self.free_at = self.free_at.max(now) + Cycles(time.into());
    }

    /// The cycles in which DMA moves one word.
    pub fn dma_period(&self, region: Region, is_write: bool) -> u32 {
        let delays = self.read(region as u32);
        let period = if delays & delay::DMA_OVERRIDE != 0 {
            2 + (delays >> 24 & 15)
        } else if is_write {
            self.write_period(region)
        } else {
            self.read_period(region)
        };
        self.transfers(region, 4) * period
    }
}
