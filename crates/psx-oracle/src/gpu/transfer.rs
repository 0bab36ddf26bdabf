//! A rectangle of pixels on its way between the CPU and video memory.

use serde::{Deserialize, Serialize};

use super::vram::{Masking, Region, Vram, WIDTH};

/// The rectangle that a transfer command's position and size words name. A size of 0 is the largest.
pub fn region(position: u32, size: u32) -> Region {
    Region {
        x: position as u16 & 0x3ff,
        y: (position >> 16) as u16 & 0x1ff,
        width: ((size as u16).wrapping_sub(1) & 0x3ff) + 1,
        height: (((size >> 16) as u16).wrapping_sub(1) & 0x1ff) + 1,
    }
}

/// A transfer, and how far it has come.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Transfer {
    pub region: Region,
    column: usize,
    row: usize,
}

impl Transfer {
    pub fn new(region: Region) -> Self {
        Self {
            region,
            column: 0,
            row: 0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.row >= self.region.height.into()
    }

    fn position(&self) -> (usize, usize) {
        let Region { x, y, .. } = self.region;
        (usize::from(x) + self.column, usize::from(y) + self.row)
    }

    fn left_in_row(&self) -> usize {
        usize::from(self.region.width).saturating_sub(self.column)
    }

    fn advance(&mut self, pixels: usize) {
        self.column += pixels;
        if self.left_in_row() == 0 {
            self.column = 0;
            self.row += 1;
        }
    }

    /// Reads the next two pixels.
    pub fn read(&mut self, vram: &Vram) -> u32 {
        let mut next = || {
            let (x, y) = self.position();
            self.advance(1);
            u32::from(vram.get(x, y))
        };
        next() | next() << 16
    }

    /// Writes as many of `words` as belong to the rectangle, and returns how many that was.
    pub fn write(&mut self, words: &[u32], vram: &mut Vram, masking: Masking) -> usize {
        let pixels: &[u16] = bytemuck::cast_slice(words);
        let mut taken = 0;
        while taken < pixels.len() && !self.is_done() {
            let length = self.left_in_row().min(pixels.len() - taken).min(WIDTH);
            let (x, y) = self.position();
            vram.write(x, y, &pixels[taken..][..length], masking);
            self.advance(length);
            taken += length;
        }
        taken.div_ceil(2)
    }
}
