//! The picture decoder's arithmetic: from run-length codes to coefficients, to samples, to colours.
//!
//! psx-spx gives the steps but not their rounding. That is fitted here to a picture decoded by a real
//! console (`mdec/frame` of JaCzekanski/ps1-tests), which it matches in every recorded bit.

use serde::{Deserialize, Serialize};

/// Ends a block, and pads the space between blocks.
pub const END_OF_BLOCK: u16 = 0xfe00;

/// The place in a block, row by row, of each coefficient in the order that they are sent.
pub(crate) const ZIGZAG: [u8; 64] = {
    let mut order = [0; 64];
    let mut sent = 0;
    let mut diagonal = 0;
    while diagonal < 15 {
        let mut step = 0;
        while step <= diagonal {
            let row = if diagonal % 2 == 1 {
                step
            } else {
                diagonal - step
            };
            if row < 8 && diagonal - row < 8 {
                order[sent] = row * 8 + diagonal - row;
                sent += 1;
            }
            step += 1;
        }
        diagonal += 1;
    }
    order
};

/// Eight rows of eight.
pub type Block<T> = [[T; 8]; 8];

/// The quantiser that the SDK loads, in the order that coefficients are sent: MPEG-1's, but for the first.
pub const STANDARD_QUANTISER: Block<u8> = [
    [2, 16, 16, 19, 16, 19, 22, 22],
    [22, 22, 22, 22, 26, 24, 26, 27],
    [27, 27, 26, 26, 26, 26, 27, 27],
    [27, 29, 29, 29, 34, 34, 34, 29],
    [29, 29, 27, 27, 29, 29, 32, 32],
    [34, 34, 37, 38, 37, 35, 35, 34],
    [35, 38, 38, 40, 40, 40, 48, 48],
    [46, 46, 56, 56, 58, 69, 69, 83],
];

/// The cosines that the SDK loads, in 65536ths: a row for each frequency.
pub const STANDARD_COSINES: Block<i16> = [
    [23170, 23170, 23170, 23170, 23170, 23170, 23170, 23170],
    [32138, 27245, 18204, 6392, -6393, -18205, -27246, -32139],
    [30273, 12539, -12540, -30274, -30274, -12540, 12539, 30273],
    [27245, -6393, -32139, -18205, 18204, 32138, 6392, -27246],
    [23170, -23171, -23171, 23170, 23170, -23171, -23171, 23170],
    [18204, -32139, 6392, 27245, -27246, -6393, 32138, -18205],
    [12539, -30274, 30273, -12540, -12540, 30273, -30274, 12539],
    [6392, -18205, 27245, -32139, 32138, -27246, 18204, -6393],
];

/// The low ten bits of a code, as a signed number.
pub(crate) fn level_of(code: u16) -> i32 {
    i32::from((code << 6) as i16 >> 6)
}

/// Gathers one block after another from a stream of codes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BlockReader {
    /// In halves.
    coefficients: Block<i16>,
    scale: u8,
    /// The number of the last coefficient, once a block has begun.
    last: Option<u8>,
}

impl BlockReader {
    /// Takes a code, and gives the block's samples if it was the last. A block's first code is a scale of
    /// 6 bits and a level of 10; each of the others is a count of zeros to skip and a level.
    #[inline]
    pub fn push(
        &mut self,
        code: u16,
        quantiser: &Block<u8>,
        cosines: &Block<i16>,
    ) -> Option<Block<i8>> {
        let high = (code >> 10) as u8;
        let number = match self.last {
            None if code == END_OF_BLOCK => return None,
            None => {
                self.scale = high;
                0
            }
            Some(last) => usize::from(last) + usize::from(high) + 1,
        };
        if let Some(&step) = quantiser.as_flattened().get(number) {
            let level = level_of(code);
            let step = i32::from(step);
            let (place, halves) = match (self.scale, number) {
                // A scale of 0 turns off both the quantiser and the zigzag.
                (0, _) => (number, level * 4),
                (_, 0) => (0, odd_toward_zero(level * step * 2)),
                (scale, _) => (
                    ZIGZAG[number].into(),
                    odd_toward_zero((level * step * i32::from(scale)) >> 2),
                ),
            };
            self.coefficients.as_flattened_mut()[place] = halves.clamp(-2048, 2047) as i16;
        }
        self.last = (number < 63).then_some(number as u8);
        if self.last.is_some() {
            return None;
        }
        let coefficients = std::mem::take(&mut self.coefficients);
        Some(inverse_transform(&coefficients, cosines))
    }
}

/// MPEG-1's guard against drift, here applied to halves.
fn odd_toward_zero(value: i32) -> i32 {
    if value & 1 == 0 {
        value - value.signum()
    } else {
        value
    }
}

/// Columns and then rows, with 13 bits of each cosine and then 12. Every product drops its low 7 bits.
fn inverse_transform(halves: &Block<i16>, cosines: &Block<i16>) -> Block<i8> {
    // No sum passes 2^23, so the wrapping operations never wrap: they only spare the checks.
    let add = |sums: &mut [i32; 8], value: i32, row: &[i16; 8], dropped: u8| {
        for (sum, &cosine) in sums.iter_mut().zip(row) {
            *sum = sum.wrapping_add(value.wrapping_mul((cosine >> dropped).into()) >> 7);
        }
    };
    let mut rows = [[0; 8]; 8];
    for (column, across) in cosines.iter().enumerate() {
        if halves.iter().all(|row| row[column] == 0) {
            continue;
        }
        let mut sums = [0; 8];
        for (row, down) in halves.iter().zip(cosines) {
            add(&mut sums, row[column].into(), down, 3);
        }
        for (row, sum) in rows.iter_mut().zip(sums) {
            add(row, sum >> 4, across, 4);
        }
    }
    // The result wraps at nine bits before it is limited to eight.
    rows.map(|row| row.map(|sum| ((sum.wrapping_add(128) >> 8) << 23 >> 23).clamp(-128, 127) as i8))
}

/// One of red, green and blue before it is rounded: in eighths, about 0 for mid grey.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Component(i16);

impl Component {
    /// A sample of a monochrome block.
    pub fn grey(sample: i8) -> Self {
        Self(i16::from(sample) * 8)
    }

    /// The nearest unsigned value of `bits` bits, 8 at most.
    #[inline]
    pub fn rounded(self, bits: u8) -> u8 {
        let dropped = 11 - bits;
        ((self.0 + 1024 + (1 << (dropped - 1))) >> dropped).clamp(0, (1 << bits) - 1) as u8
    }
}

/// The 16 by 16 pixels, row by row, of six blocks: Cr, Cb, and the four quarters' brightness.
pub fn colours(blocks: &[Block<i8>; 6]) -> [[Component; 3]; 256] {
    let mut pixels = [[Component::default(); 3]; 256];
    for index in 0..64 {
        let cr = i32::from(blocks[0].as_flattened()[index]);
        let cb = i32::from(blocks[1].as_flattened()[index]);
        let tints = [
            (359 * cr) >> 5,
            ((-88 * cb) >> 5) + ((-183 * cr) >> 5),
            (454 * cb) >> 5,
        ];
        for corner in 0..4 {
            let x = index % 8 * 2 + corner % 2;
            let y = index / 8 * 2 + corner / 2;
            let brightness = Component::grey(blocks[2 + y / 8 * 2 + x / 8][y % 8][x % 8]);
            pixels[y * 16 + x] = tints.map(|tint| Component(brightness.0 + tint as i16));
        }
    }
    pixels
}
