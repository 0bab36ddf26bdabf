//! 3×3 matrices of 4.12 fractions.

use core::ops::Mul;

use serde::{Deserialize, Serialize};

use crate::{ONE, Vec3, mul_toward_zero};

/// A rotation, by rows, acting on column vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Matrix(pub [[i16; 3]; 3]);

impl Matrix {
    /// No rotation.
    pub const IDENTITY: Self = Self([[4096, 0, 0], [0, 4096, 0], [0, 0, 4096]]);

    /// A matrix of the given rows, cut to 16 bits.
    #[inline]
    pub fn from_rows([a, b, c]: [Vec3; 3]) -> Self {
        let short = |row: Vec3| [row.x as i16, row.y as i16, row.z as i16];
        Self([short(a), short(b), short(c)])
    }

    /// The three rows.
    #[inline]
    pub fn rows(&self) -> [Vec3; 3] {
        [self.0[0].into(), self.0[1].into(), self.0[2].into()]
    }

    /// Rows and columns exchanged.
    #[doc(alias = "TransposeMatrix")]
    #[must_use]
    #[inline]
    pub fn transposed(&self) -> Self {
        let [[a, b, c], [d, e, f], [g, h, i]] = self.0;
        Self([[a, d, g], [b, e, h], [c, f, i]])
    }

    /// Rebuilt with square rows of about unit length, from the first two rows.
    #[doc(alias = "MatrixNormal", alias = "0x8009f398")]
    #[must_use]
    pub fn normalized(&self) -> Self {
        let [first, second, _] = self.rows();
        let third = cross(first, second);
        let first = cross(second, third.map(saturate));
        Self::from_rows([first.normalized(), second.normalized(), third.normalized()])
    }

    /// The matrix from the world to an upright camera that looks along `direction`.
    #[doc(alias = "0x800211e8")]
    pub fn looking_along(direction: Vec3) -> Self {
        let ahead @ Vec3 { x, y, z } = direction.normalized();
        let down = Vec3::new(
            -mul_toward_zero(x, y),
            (x * x + z * z) / ONE,
            -mul_toward_zero(y, z),
        );
        Self::from_rows([Vec3::new(z, 0, -x), down, ahead]).normalized()
    }

    /// [`Self::normalized`] of a turn about y, whose two cross products are exact.
    #[inline]
    pub(crate) fn about_y(sin: i32, cos: i32) -> Self {
        let right = Vec3::new(cos, 0, sin);
        let normalize = right.normalizer();
        let ahead = Vec3::new(-sin, 0, cos);
        Self::from_rows([right.map(normalize), Vec3::down(ONE), ahead.map(normalize)])
    }
}

impl Default for Matrix {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The SDK's `ApplyMatrixLV` (0x8009f6f8), rounding down. Exact for components under 2^30.
impl Mul<Vec3> for Matrix {
    type Output = Vec3;

    #[inline]
    fn mul(self, vector: Vec3) -> Vec3 {
        let [a, b, c] = self.rows();
        let apply = |row: Vec3| (row.dot_wide(vector) >> 12) as i32;
        Vec3::new(apply(a), apply(b), apply(c))
    }
}

/// The SDK's `MulMatrix0` (0x8009f488): one shift after each sum, then saturated.
impl Mul for Matrix {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let [a, b, c] = other.transposed().rows();
        let column = |column: Vec3| (self * column).map(saturate);
        Self::from_rows([column(a), column(b), column(c)]).transposed()
    }
}

#[inline]
fn saturate(value: i32) -> i32 {
    value.clamp(i16::MIN.into(), i16::MAX.into())
}

/// The GTE's outer product of 16-bit vectors.
#[inline]
fn cross(a: Vec3, b: Vec3) -> Vec3 {
    let minor = |p: i32, q: i32, r: i32, s: i32| (p * q).wrapping_sub(r * s) >> 12;
    Vec3::new(
        minor(a.y, b.z, a.z, b.y),
        minor(a.z, b.x, a.x, b.z),
        minor(a.x, b.y, a.y, b.x),
    )
}
