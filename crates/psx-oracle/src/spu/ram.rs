//! Sound memory, and the address in it that raises an interrupt.

use serde::{Deserialize, Serialize};

use crate::memory::Memory;

/// Halfwords of sound memory. Addresses here count halfwords, and the chip's registers count fours of them.
pub(super) const SIZE: u32 = 0x4_0000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct SoundRam {
    cells: Memory<i16, { SIZE as usize }>,
    /// The interrupt's address, while it is enabled and has not yet been reached.
    pub trap: Option<u32>,
    /// Whether it has been reached.
    pub sprung: bool,
}

impl SoundRam {
    /// Whether the trap is among `count` halfwords from `address`.
    #[inline]
    pub fn is_trapped(&self, address: u32, count: u32) -> bool {
        self.trap
            .is_some_and(|trap| trap.wrapping_sub(address) % SIZE < count)
    }

    /// Notes that the chip has used `count` halfwords from `address`.
    #[inline]
    pub fn touch(&mut self, address: u32, count: u32) {
        if self.is_trapped(address, count) {
            self.trap = None;
            self.sprung = true;
        }
    }

    #[inline]
    pub fn get(&self, address: u32) -> i16 {
        self.cells[(address % SIZE) as usize]
    }

    #[inline]
    pub fn set(&mut self, address: u32, value: i16) {
        self.cells[(address % SIZE) as usize] = value;
    }

    /// Stores `values`, which do not run past the end of memory.
    pub fn fill_from(&mut self, address: u32, values: &[i16]) {
        self.cells[address as usize..][..values.len()].copy_from_slice(values);
    }

    /// The ADPCM block at `address`.
    #[inline]
    pub fn block(&self, address: u32) -> [u8; 16] {
        bytemuck::cast::<[[u8; 2]; 8], _>(std::array::from_fn(|index| {
            self.get(address + index as u32).to_le_bytes()
        }))
    }
}
