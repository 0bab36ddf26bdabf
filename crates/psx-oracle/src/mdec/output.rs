//! Decoded pixels, packed into words, and the two orders in which they are read.

use psx_media::mdec::{self, Block, Component};
use serde::{Deserialize, Serialize};

/// The bits of a decode command that say how pixels are packed.
#[derive(Clone, Copy)]
pub(super) struct Format(pub u32);

impl Format {
    /// Bits in each of red, green and blue, or in a grey.
    fn bits(self) -> u8 {
        [4, 8, 8, 5][(self.0 >> 27 & 3) as usize]
    }

    /// The words in a macroblock, if the pixels are in colour.
    pub fn macroblock_words(self) -> Option<usize> {
        [None, None, Some(192), Some(128)][(self.0 >> 27 & 3) as usize]
    }

    #[inline]
    fn pack(self, component: Component, bits: u8) -> u8 {
        let signed = (self.0 >> 26 & 1) as u8;
        component.rounded(bits) ^ signed << (bits - 1)
    }

    fn mask_bit(self) -> u16 {
        ((self.0 >> 25 & 1) << 15) as u16
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Output {
    /// A macroblock is kept as 16 whole rows.
    bytes: Vec<u8>,
    /// Words read so far.
    taken: usize,
}

impl Output {
    /// Words left.
    pub fn len(&self) -> usize {
        (self.bytes.len() / 4).saturating_sub(self.taken)
    }

    pub fn push_macroblock(&mut self, blocks: &[Block<i8>; 6], format: Format) {
        self.drop_taken();
        let pixels = mdec::colours(blocks);
        if format.bits() == 8 {
            let components = pixels.as_flattened().iter();
            self.bytes
                .extend(components.map(|&part| format.pack(part, 8)));
        } else {
            self.bytes.extend(pixels.into_iter().flat_map(|pixel| {
                let [red, green, blue] =
                    pixel.map(|component| u16::from(format.pack(component, 5)));
                (red | green << 5 | blue << 10 | format.mask_bit()).to_le_bytes()
            }));
        }
    }

    pub fn push_grey_block(&mut self, block: &Block<i8>, format: Format) {
        self.drop_taken();
        let bits = format.bits();
        for pixels in block.as_flattened().chunks_exact(usize::from(8 / bits)) {
            let packed = pixels
                .iter()
                .zip([0, 4])
                .map(|(&pixel, place)| format.pack(Component::grey(pixel), bits) << place);
            self.bytes.push(packed.sum());
        }
    }

    /// The next word as DMA takes it, which puts the four blocks of a macroblock side by side.
    pub fn next_by_rows(&mut self) -> u32 {
        self.take(self.taken)
    }

    /// The next word as the data register gives it, one block of 8 by 8 after another.
    pub fn next_by_blocks(&mut self, format: Format) -> u32 {
        let Some(words) = format.macroblock_words() else {
            return self.next_by_rows();
        };
        let across = words / 32;
        let block = self.taken / (8 * across);
        let row = self.taken / across % 8;
        let word = self.taken % across;
        self.take((block / 2 * 8 + row) * 2 * across + block % 2 * across + word)
    }

    fn take(&mut self, index: usize) -> u32 {
        let (words, _) = self.bytes.as_chunks();
        match words.get(index) {
            Some(&word) if self.len() > 0 => {
                self.taken += 1;
                u32::from_le_bytes(word)
            }
            _ => 0,
        }
    }

    fn drop_taken(&mut self) {
        self.bytes.drain(..self.bytes.len().min(4 * self.taken));
        self.taken = 0;
    }
}
