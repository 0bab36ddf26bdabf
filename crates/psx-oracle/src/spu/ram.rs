//! Sound memory, and the address in it that raises an interrupt.

use serde::{Deserialize, Serialize};

use crate::memory::Memory;

/// Halfwords of sound memory. Addresses here count halfwords, and the chip's registers count fours of them.
pub(super) const SIZE: u32 = 0x4_0000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct SoundRam {
    cells: Memory<i16, { SIZE as usize }>,
    /// The interrupt's address, while it is enabled and has not yet been reached.
    pub irq_address: Option<u32>,
    /// Whether it has been reached.
    pub irq_reached: bool,
}

impl SoundRam {
    /// Whether the interrupt's address is among `count` halfwords from `address`.
    #[inline]
    pub fn holds_irq_address(&self, address: u32, count: u32) -> bool {
        self.irq_address
            .is_some_and(|irq_address| irq_address.wrapping_sub(address) % SIZE < count)
    }

    /// Notes that the chip has used `count` halfwords from `address`.
    #[inline]
    pub fn touch(&mut self, address: u32, count: u32) {
        if self.holds_irq_address(address, count) {
            self.irq_address = None;
            self.irq_reached = true;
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
