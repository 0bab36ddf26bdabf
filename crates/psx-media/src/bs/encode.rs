//! Making a BS picture. It uses integers only, so every machine makes the same bytes.

use super::codes::{self, Code};
use super::{MAGIC, Version, macroblocks, plane_of};
use crate::Picture;
use crate::mdec::{Block, STANDARD_COSINES, STANDARD_QUANTISER, ZIGZAG};

/// The weights of red, green and blue in Cr, Cb and brightness, in 65536ths.
const PLANES: [[i64; 3]; 3] = [
    [32768, -27439, -5329],
    [-11059, -21709, 32768],
    [19595, 38470, 7471],
];

/// Encodes a picture. `scale` is held to 1, the best, to 62, the smallest. A picture whose sides are not
/// multiples of 16 is filled out with its last row and column.
pub fn encode(picture: &Picture, version: Version, scale: u8) -> Vec<u8> {
    let mut packer = Packer {
        version,
        scale: scale.clamp(1, 62),
        words: Vec::new(),
        bits: 0,
        previous: [0; 3],
        codes: 0,
    };
    for (left, top) in macroblocks(picture.width(), picture.height()) {
        for block in 0..6 {
            packer.block(block, &transform(&samples(picture, left, top, block)));
        }
    }
    packer.put(if version == Version::V2 {
        codes::END_OF_PICTURE
    } else {
        codes::END_OF_PICTURE_V3
    });
    packer
        .words
        .resize(packer.words.len().next_multiple_of(2), 0);
    // The unpacked size is in 32-bit words, rounded up to the 32 that one DMA block moves.
    let unpacked = u16::try_from(packer.codes.next_multiple_of(64) / 2).unwrap_or(u16::MAX);
    let header = [
        unpacked,
        MAGIC,
        packer.scale.into(),
        if version == Version::V2 { 2 } else { 3 },
    ];
    header
        .into_iter()
        .chain(packer.words)
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// One of a macroblock's six blocks, in 65536ths.
fn samples(picture: &Picture, left: usize, top: usize, block: usize) -> Block<i64> {
    let width = usize::from(picture.width());
    let height = usize::from(picture.height());
    let at = |x: usize, y: usize| -> i64 {
        let pixel = picture.pixels()[(top + y).min(height - 1) * width + (left + x).min(width - 1)];
        pixel
            .into_iter()
            .zip(PLANES[plane_of(block).0])
            .map(|(value, weight)| (i64::from(value) - 128) * weight)
            .sum()
    };
    std::array::from_fn(|y| {
        std::array::from_fn(|x| match block.checked_sub(2) {
            Some(quarter) => at(quarter % 2 * 8 + x, quarter / 2 * 8 + y),
            None => {
                (0..4)
                    .map(|corner| at(2 * x + corner % 2, 2 * y + corner / 2))
                    .sum::<i64>()
                    / 4
            }
        })
    })
}

/// The discrete cosine transform, in the same units.
fn transform(samples: &Block<i64>) -> Block<i64> {
    let pass = |block: &Block<i64>| {
        STANDARD_COSINES.map(|cosines| {
            block.map(|row| {
                row.into_iter()
                    .zip(cosines)
                    .map(|(value, cosine)| value * i64::from(cosine))
                    .sum::<i64>()
                    >> 16
            })
        })
    };
    pass(&pass(samples))
}

fn nearest(value: i64, step: i64) -> i64 {
    (value + value.signum() * step / 2) / step
}

struct Packer {
    version: Version,
    scale: u8,
    words: Vec<u16>,
    bits: usize,
    /// The last first level of each plane, in steps of four.
    previous: [i64; 3],
    /// Run-length codes so far.
    codes: usize,
}

impl Packer {
    fn put(&mut self, (value, length): Code) {
        for bit in (0..length).rev() {
            self.words.resize(self.bits / 16 + 1, 0);
            self.words[self.bits / 16] |= (value as u16 >> bit & 1) << (15 - self.bits % 16);
            self.bits += 1;
        }
    }

    fn first_level(&mut self, block: usize, coefficient: i64) {
        let step = i64::from(STANDARD_QUANTISER[0][0]) << 16;
        if self.version == Version::V2 {
            // 511 would end the picture.
            return self.put((nearest(coefficient, step).clamp(-512, 510) as u32, 10));
        }
        let (plane, sizes) = plane_of(block);
        let level = nearest(coefficient, 4 * step).clamp(-128, 127);
        let difference = level - self.previous[plane];
        self.previous[plane] = level;
        let size = (i64::BITS - difference.abs().leading_zeros()) as u8;
        self.put(sizes[usize::from(size)]);
        self.put(((difference - i64::from(difference < 0)) as u32, size));
    }

    fn block(&mut self, block: usize, coefficients: &Block<i64>) {
        self.first_level(block, coefficients[0][0]);
        let mut run = 0;
        for (&place, &step) in ZIGZAG.iter().zip(STANDARD_QUANTISER.as_flattened()).skip(1) {
            let step = (i64::from(step) * i64::from(self.scale)) << 13;
            let level =
                nearest(coefficients.as_flattened()[usize::from(place)], step).clamp(-511, 511);
            if level == 0 {
                run += 1;
                continue;
            }
            if let Some(code) = u8::try_from(level.abs())
                .ok()
                .and_then(|size| codes::code_for((run, size)))
            {
                self.put(code);
                self.put(((level < 0).into(), 1));
            } else {
                self.put(codes::ESCAPE);
                self.put((u32::from(run) << 10 | level as u32 & 0x3ff, 16));
            }
            self.codes += 1;
            run = 0;
        }
        self.put(codes::END_OF_BLOCK);
        self.codes += 2;
    }
}
