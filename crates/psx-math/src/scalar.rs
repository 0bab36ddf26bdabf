//! Products of 4.12 fractions.

/// 1.0, the length of a unit vector, and a full turn.
pub const ONE: i32 = 4096;

/// `a·b / 4096` rounded down, as the SDK and the GTE do. The product wraps.
#[inline]
pub const fn mul_down(a: i32, b: i32) -> i32 {
    a.wrapping_mul(b) >> 12
}

/// `a·b / 4096` rounded toward zero, as compiled C does. The product wraps.
#[inline]
pub const fn mul_toward_zero(a: i32, b: i32) -> i32 {
    a.wrapping_mul(b) / ONE
}
