//! Contact sheets: our picture on the left of each pair, and the one it is judged by on the right.

use font8x8::{BASIC_FONTS, UnicodeFonts};
use psx_oracle::Picture;

const CELL: [usize; 2] = [320, 240];
const CAPTION: usize = 14;
const GAP: usize = 8;
const COLUMNS: usize = 3;
const BACKGROUND: u8 = 0x30;
/// The pairs that fit on a sheet.
pub const PAIRS: usize = 12;

/// Two pictures and what to call them.
pub struct Pair {
    pub caption: String,
    pub ours: Picture,
    pub theirs: Option<Picture>,
}

struct Sheet(Picture);

impl Sheet {
    fn put(&mut self, x: usize, y: usize, colour: [u8; 3]) {
        let width = usize::from(self.0.width());
        self.0.pixels_mut()[y * width + x] = colour;
    }

    fn write(&mut self, [left, top]: [usize; 2], text: &str) {
        let glyphs = text.chars().filter_map(|letter| BASIC_FONTS.get(letter));
        for (n, glyph) in glyphs.take(2 * CELL[0] / 8).enumerate() {
            for bit in (0..64).filter(|bit| glyph[bit / 8] >> (bit % 8) & 1 != 0) {
                self.put(left + 8 * n + bit % 8, top + bit / 8, [0xff; 3]);
            }
        }
    }

    /// Stretches a picture over one cell, as a television would.
    fn paste(&mut self, [left, top]: [usize; 2], picture: &Picture) {
        let [width, height] = [picture.width(), picture.height()].map(usize::from);
        for y in 0..CELL[1] {
            for x in 0..CELL[0] {
                let source = y * height / CELL[1] * width + x * width / CELL[0];
                self.put(left + x, top + y, picture.pixels()[source]);
            }
        }
    }
}

pub fn compose(pairs: &[Pair]) -> Picture {
    let pitch = [2 * CELL[0] + 2 + GAP, CELL[1] + CAPTION];
    let (width, height) = (COLUMNS * pitch[0], pairs.len().div_ceil(COLUMNS) * pitch[1]);
    let mut sheet = Sheet(Picture::from_fn(width as u16, height as u16, |_, _| {
        [BACKGROUND; 3]
    }));
    for (n, pair) in pairs.iter().enumerate() {
        let (left, top) = (n % COLUMNS * pitch[0], n / COLUMNS * pitch[1]);
        sheet.write([left, top + 4], &pair.caption);
        sheet.paste([left, top + CAPTION], &pair.ours);
        if let Some(theirs) = &pair.theirs {
            sheet.paste([left + CELL[0] + 2, top + CAPTION], theirs);
        }
    }
    sheet.0
}
