//! The interrupt controller.

use serde::{Deserialize, Serialize};

/// A source of interrupts, numbered as its bit in `I_STAT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Irq {
    VBlank = 0,
    Gpu = 1,
    Cdrom = 2,
    Dma = 3,
    Timer0 = 4,
    Timer1 = 5,
    Timer2 = 6,
    /// A pad or memory card acknowledged a byte.
    Controller = 7,
    Spu = 9,
}

impl Irq {
    /// The bits of the three root counters.
    pub const TIMERS: u32 = Self::Timer0.bit() | Self::Timer1.bit() | Self::Timer2.bit();

    pub const fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// `I_STAT` and `I_MASK`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Interrupts {
    /// Sources that have had a rising edge since they were last acknowledged.
    pub status: u32,
    /// Sources that may interrupt the CPU.
    pub mask: u32,
}

impl Interrupts {
    /// Latches a rising edge of `irq`.
    pub fn raise(&mut self, irq: Irq) {
        self.status |= irq.bit();
    }

    /// Whether `irq` is latched, masked or not.
    pub fn is_raised(&self, irq: Irq) -> bool {
        self.status & irq.bit() != 0
    }

    /// The level of the CPU's one hardware interrupt line.
    pub fn line(&self) -> bool {
        self.status & self.mask != 0
    }
}
