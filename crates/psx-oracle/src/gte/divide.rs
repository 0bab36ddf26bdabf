//! The perspective divider, which is not quite a division.

/// The largest quotient, just under 2 in 16.16.
pub const LARGEST: u32 = 0x1_ffff;

/// First guesses at the reciprocal of a divisor's top nine bits.
const GUESSES: [u16; 257] = {
    let mut table = [0; 257];
    let mut i = 0;
    while i < table.len() {
        let guess = (0x4_0000 / (i + 0x100)).div_ceil(2);
        table[i] = if guess > 0x101 { guess as u16 } else { 0x101 };
        i += 1;
    }
    table
};

/// `distance / depth` in 16.16, by a table and one Newton-Raphson step. `None` if it is 2 or more.
#[inline(always)]
pub fn perspective(distance: u16, depth: u16) -> Option<u32> {
    if u32::from(distance) >= 2 * u32::from(depth) {
        return None;
    }
    let shift = u32::from(depth).leading_zeros() - 16;
    let divisor = u32::from(depth) << shift;
    let guess = u32::from(GUESSES[((divisor & 0x7fff) + 0x40) as usize >> 7]);
    let correction = (0x200_0080 - divisor * guess) >> 8;
    let reciprocal = (0x80 + correction * guess) >> 8;
    let quotient = ((u64::from(distance) << shift) * u64::from(reciprocal) + 0x8000) >> 16;
    Some((quotient as u32).min(LARGEST))
}
