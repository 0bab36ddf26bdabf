//! The instruction cache, for its timing. It holds no code, so changed code takes effect at once.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::ram::Place;

/// Bytes in a line.
pub(crate) const LINE: u32 = 16;
/// Ticks to fill a line from RAM, as in `PipelineInstructionCache` of RobertPeip/PSX.
pub(crate) const MISS: u32 = 5;
/// What each instruction from uncached RAM adds, as in `PipelineInstructionNoCache`.
const UNCACHED: u32 = 5;
/// What each instruction from a console's ROM adds, as in `PipelineInstructionBIOS`.
pub(crate) const ROM: u32 = 32;
const KSEG1: u32 = 0xa000_0000;

/// How the instructions of one stretch of memory reach the CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fetch {
    Cached,
    /// Each adds this many ticks.
    Direct(u32),
}

impl Fetch {
    #[inline(always)]
    pub fn of(address: u32, place: Place, rom_wait: u32) -> Self {
        if place.is_rom() {
            Self::Direct(rom_wait)
        } else if address >= KSEG1 {
            Self::Direct(UNCACHED)
        } else {
            Self::Cached
        }
    }
}

/// The line that holds `address`.
pub(crate) fn line(address: u32) -> usize {
    (address / LINE) as u8 as usize
}

/// A tag is one byte, so that recompiled code checks four lines at once. Code that is exactly a
/// megabyte from what the line holds is therefore taken for a hit.
pub(crate) fn tag(address: u32) -> u8 {
    (address >> 12) as u8
}

/// The address of each line that the instructions in `code` lie in.
#[inline(always)]
pub(crate) fn lines(code: Range<u32>) -> impl Iterator<Item = u32> {
    let end = if code.is_empty() {
        0
    } else {
        code.end.div_ceil(LINE)
    };
    (code.start / LINE..end).map(|number| number * LINE)
}

/// The tags of the 256 lines, in arrays short enough for serde.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[repr(C, align(4))]
pub(crate) struct InstructionCache([[u8; 32]; 8]);

impl InstructionCache {
    #[inline(always)]
    fn tag_mut(&mut self, address: u32) -> &mut u8 {
        &mut self.0.as_flattened_mut()[line(address)]
    }

    #[inline(always)]
    pub fn holds(&self, address: u32) -> bool {
        self.0.as_flattened()[line(address)] == tag(address)
    }

    /// Brings in the line of `address`, and returns the ticks that this took.
    #[inline(always)]
    pub fn fetch(&mut self, address: u32) -> u32 {
        let wait = if self.holds(address) { 0 } else { MISS };
        *self.tag_mut(address) = tag(address);
        wait
    }

    /// Empties the line of `address`, by giving it to the top of RAM, where the stack is.
    pub fn invalidate(&mut self, address: u32) {
        *self.tag_mut(address) = u8::MAX;
    }
}
