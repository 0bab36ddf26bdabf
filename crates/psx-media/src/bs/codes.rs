//! The variable-length codes of a BS picture, which are MPEG-1's.

use std::sync::LazyLock;

/// A code: its value and its length in bits.
pub type Code = (u32, u8);

pub const END_OF_BLOCK: Code = (0b10, 2);
/// Followed by the 16 bits of any run and level.
pub const ESCAPE: Code = (0b00_0001, 6);
/// In the place of a macroblock, in versions 1 and 2.
pub const END_OF_PICTURE: Code = (0x1ff, 10);
/// The same in version 3.
pub const END_OF_PICTURE_V3: Code = (0x3ff, 10);

/// In version 3, the code for each size of difference between one block's first level and the last's.
pub const CHROMA_SIZES: [Code; 9] = [
    (0, 2),
    (1, 2),
    (2, 2),
    (6, 3),
    (14, 4),
    (30, 5),
    (62, 6),
    (126, 7),
    (254, 8),
];
pub const LUMA_SIZES: [Code; 9] = [
    (4, 3),
    (0, 2),
    (1, 2),
    (5, 3),
    (6, 3),
    (14, 4),
    (30, 5),
    (62, 6),
    (126, 7),
];

/// A count of zeros, and the size of the level after them.
pub type RunLevel = (u8, u8);

/// The first code of each length, and what it and those after it stand for. A sign bit follows each.
#[rustfmt::skip]
const RUN_LEVELS: [(Code, &[RunLevel]); 13] = [
    ((3, 2), &[(0, 1)]),
    ((3, 3), &[(1, 1)]),
    ((4, 4), &[(0, 2), (2, 1)]),
    ((5, 5), &[(0, 3), (4, 1), (3, 1)]),
    ((4, 6), &[(7, 1), (6, 1), (1, 2), (5, 1)]),
    ((4, 7), &[(2, 2), (9, 1), (0, 4), (8, 1)]),
    ((32, 8), &[(13, 1), (0, 6), (12, 1), (11, 1), (3, 2), (1, 3), (0, 5), (10, 1)]),
    ((8, 10), &[(16, 1), (5, 2), (0, 7), (2, 3), (1, 4), (15, 1), (14, 1), (4, 2)]),
    ((16, 12), &[(0, 11), (8, 2), (4, 3), (0, 10), (2, 4), (7, 2), (21, 1), (20, 1),
                 (0, 9), (19, 1), (18, 1), (1, 5), (3, 3), (0, 8), (6, 2), (17, 1)]),
    ((16, 13), &[(10, 2), (9, 2), (5, 3), (3, 4), (2, 5), (1, 7), (1, 6), (0, 15),
                 (0, 14), (0, 13), (0, 12), (26, 1), (25, 1), (24, 1), (23, 1), (22, 1)]),
    ((16, 14), &[(0, 31), (0, 30), (0, 29), (0, 28), (0, 27), (0, 26), (0, 25), (0, 24),
                 (0, 23), (0, 22), (0, 21), (0, 20), (0, 19), (0, 18), (0, 17), (0, 16)]),
    ((16, 15), &[(0, 40), (0, 39), (0, 38), (0, 37), (0, 36), (0, 35), (0, 34), (0, 33),
                 (0, 32), (1, 14), (1, 13), (1, 12), (1, 11), (1, 10), (1, 9), (1, 8)]),
    ((16, 16), &[(1, 18), (1, 17), (1, 16), (1, 15), (6, 3), (16, 2), (15, 2), (14, 2),
                 (13, 2), (12, 2), (11, 2), (31, 1), (30, 1), (29, 1), (28, 1), (27, 1)]),
];

fn all() -> impl Iterator<Item = (Code, RunLevel)> {
    RUN_LEVELS
        .into_iter()
        .flat_map(|((first, length), meanings)| {
            (first..)
                .zip(meanings)
                .map(move |(value, &meaning)| ((value, length), meaning))
        })
}

/// The length and meaning of the code that 16 bits begin with.
pub fn read_run_level(bits: u16) -> Option<(u8, RunLevel)> {
    // Codes of more than 8 bits begin with six zeros, so two small tables hold them all.
    fn slot(bits: u32) -> usize {
        (if bits < 0x400 {
            0x100 + bits
        } else {
            bits >> 8
        }) as usize
    }
    static TABLE: LazyLock<[Option<(u8, RunLevel)>; 0x500]> = LazyLock::new(|| {
        let mut table = [None; 0x500];
        for ((value, length), meaning) in all() {
            let first = value << (16 - length);
            table[slot(first)..=slot(first | 0xffff >> length)].fill(Some((length, meaning)));
        }
        table
    });
    TABLE[slot(bits.into())]
}

/// The code for a run and a level, if they have one.
pub fn code_for(wanted: RunLevel) -> Option<Code> {
    all().find_map(|(code, meaning)| (meaning == wanted).then_some(code))
}
