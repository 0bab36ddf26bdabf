//! The console's video memory, and how it samples a texture there.

use std::ops::RangeInclusive;

use playpen_sim::level::VideoBlock;

const WIDTH: usize = 1024;
const HEIGHT: usize = 512;

/// A texture page with the palette that it is seen through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Page {
    x: usize,
    y: usize,
    /// A word holds 2 to this power of texels.
    packing: usize,
    palette_x: usize,
    palette_y: usize,
}

impl Page {
    /// Decodes the GPU's texture page and palette words.
    pub fn new(page: u16, palette: u16) -> Self {
        let page = usize::from(page);
        let packing = [2, 1, 0, 0][page >> 7 & 3];
        // A page of direct colours has no palette.
        let palette = if packing == 0 {
            0
        } else {
            usize::from(palette)
        };
        Self {
            x: 64 * (page & 15),
            y: 256 * (page >> 4 & 1),
            packing,
            palette_x: 16 * (palette & 63),
            palette_y: palette >> 6 & 511,
        }
    }

    /// Whether a texel in `rows` could be changed by what `block` writes.
    pub fn may_read(&self, rows: RangeInclusive<u8>, block: &VideoBlock) -> bool {
        let height = block.words.len().div_ceil(block.width.max(1).into());
        let written = |y: usize| (y + HEIGHT - usize::from(block.y) % HEIGHT) % HEIGHT < height;
        written(self.palette_y) || rows.into_iter().any(|v| written(self.y + usize::from(v)))
    }
}

/// 1024 × 512 words, wrapping at the edges.
#[derive(Clone)]
pub(super) struct Vram(Vec<u16>);

impl Vram {
    pub fn new(blocks: &[VideoBlock]) -> Self {
        let mut vram = Self(vec![0; WIDTH * HEIGHT]);
        blocks.iter().for_each(|block| vram.copy_in(block));
        vram
    }

    pub fn copy_in(&mut self, block: &VideoBlock) {
        for (row, words) in block.words.chunks(block.width.max(1).into()).enumerate() {
            for (column, word) in words.iter().enumerate() {
                self.0[index(usize::from(block.x) + column, usize::from(block.y) + row)] = *word;
            }
        }
    }

    /// The colour word of a texel.
    pub fn texel(&self, page: Page, u: u8, v: u8) -> u16 {
        let [u, v] = [u, v].map(usize::from);
        let word = self.0[index(page.x + (u >> page.packing), page.y + v)];
        if page.packing == 0 {
            return word;
        }
        let bits = 16 >> page.packing;
        let entry = usize::from(word) >> (u * bits % 16) & ((1 << bits) - 1);
        self.0[index(page.palette_x + entry, page.palette_y)]
    }
}

fn index(x: usize, y: usize) -> usize {
    y % HEIGHT * WIDTH + x % WIDTH
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_depth_reads_its_leftmost_texel_from_the_lowest_bits() {
        let row = |x, y, words: Vec<u16>| VideoBlock {
            x,
            y,
            width: words.len() as u16,
            words,
        };
        let palette = (0..256).map(|entry| 0x1000 + entry).collect();
        let vram = Vram::new(&[row(128, 259, vec![0x4321, 0x8765]), row(32, 7, palette)]);
        let read = |depth: u16, u| vram.texel(Page::new(0x12 | depth << 7, 7 << 6 | 2), u, 3);
        assert_eq!([0, 3, 4].map(|u| read(0, u)), [0x1001, 0x1004, 0x1005]);
        assert_eq!([0, 1, 2].map(|u| read(1, u)), [0x1021, 0x1043, 0x1065]);
        assert_eq!([0, 1].map(|u| read(2, u)), [0x4321, 0x8765]);
    }
}
