//! A sector's error detection and correction codes, as ECMA-130 defines them.

use crc::{CRC_32_CD_ROM_EDC, Crc, Table};

/// The error detection code.
pub(crate) static EDC: Crc<u32, Table<16>> = Crc::<u32, Table<16>>::new(&CRC_32_CD_ROM_EDC);

/// Multiplies by α in GF(2^8), whose polynomial is x^8 + x^4 + x^3 + x^2 + 1.
const fn times_alpha(value: u8) -> u8 {
    (value << 1) ^ ((value >> 7) * 0x1d)
}

/// Division by α + 1.
static OVER_ALPHA_PLUS_ONE: [u8; 256] = {
    let mut table = [0; 256];
    let mut value = 0;
    while value < 256 {
        table[value ^ times_alpha(value as u8) as usize] = value as u8;
        value += 1;
    }
    table
};

/// The two bytes that end a Reed-Solomon word so that it is zero as a polynomial at both 1 and α.
fn parity(word: impl Iterator<Item = u8>) -> [u8; 2] {
    let (at_one, at_alpha) = word.fold((0, 0), |(at_one, at_alpha), byte| {
        (at_one ^ byte, times_alpha(at_alpha) ^ byte)
    });
    let first = OVER_ALPHA_PLUS_ONE[usize::from(times_alpha(times_alpha(at_alpha)) ^ at_one)];
    [first, first ^ at_one]
}

/// Fills in the P and Q parity of a raw sector. Its bytes from the header on are laid out as rows of
/// 43 words; P protects the columns, and Q the diagonals, P included.
pub(crate) fn write_parity(sector: &mut [u8; 2352]) {
    const ROW: usize = 86;
    const P: usize = 24 * ROW;
    const Q: usize = 26 * ROW;
    let bytes = &mut sector[12..];
    for column in 0..ROW {
        [bytes[P + column], bytes[P + ROW + column]] =
            parity((0..24).map(|row| bytes[row * ROW + column]));
    }
    for diagonal in 0..52 {
        let start = diagonal / 2 * ROW + diagonal % 2;
        [bytes[Q + diagonal], bytes[Q + 52 + diagonal]] =
            parity((0..43).map(|step| bytes[(start + step * (ROW + 2)) % Q]));
    }
}
