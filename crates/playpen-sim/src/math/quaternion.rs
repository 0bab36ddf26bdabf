//! Rotations as animations store them.

use psx_math::{Matrix, ONE, Vec3, mul_toward_zero, sin};
use serde::{Deserialize, Serialize};

use super::ArcCosine;

/// Above this cosine two keys are close enough to blend along a straight line.
const LINEAR_BLEND_COSINE: i32 = 3841;

/// A quaternion x, y, z, w of about length 4096. All zeros also means no rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Quaternion(pub [i16; 4]);

impl Quaternion {
    /// No rotation.
    pub const IDENTITY: Self = Self([0, 0, 0, 4096]);

    /// The rotation a fraction `t` (0..=4096) of the way to `to`, along the shorter arc.
    #[doc(alias = "0x800202ec")]
    #[must_use]
    pub fn blend(self, to: Self, t: i32, arcs: &ArcCosine) -> Self {
        let cosine = self.dot(to);
        let arc = arcs.acos(cosine.abs());
        let (from_weight, to_weight) = if cosine.abs() >= LINEAR_BLEND_COSINE || sin(arc) == 0 {
            (ONE - t, t)
        } else {
            let gone = mul_toward_zero(t, arc);
            (sin(arc - gone) * ONE / sin(arc), sin(gone) * ONE / sin(arc))
        };
        let to_weight = if cosine < 0 { -to_weight } else { to_weight };
        Self(core::array::from_fn(|i| {
            let from = from_weight.wrapping_mul(self.0[i].into());
            (from.wrapping_add(to_weight.wrapping_mul(to.0[i].into())) / ONE) as i16
        }))
    }

    /// The matrix from a part's frame to its parent's: the *transpose* of the textbook matrix.
    #[doc(alias = "0x8001fc48")]
    pub fn to_parent(self) -> Matrix {
        let [x, y, z, w] = self.0.map(i32::from);
        let scale = (1_i32 << 24).checked_div(self.dot(self)).unwrap_or(0);
        let mul = mul_toward_zero;
        let [sx, sy, sz] = [x, y, z].map(|c| mul(c, scale));
        let [xx, xy, xz] = [sx, sy, sz].map(|c| mul(x, c));
        let [yy, yz] = [sy, sz].map(|c| mul(y, c));
        let zz = mul(z, sz);
        let [wx, wy, wz] = [sx, sy, sz].map(|c| mul(w, c));
        Matrix::from_rows([
            Vec3::new(ONE - 2 * (yy + zz), 2 * (xy + wz), 2 * (xz - wy)),
            Vec3::new(2 * (xy - wz), ONE - 2 * (xx + zz), 2 * (yz + wx)),
            Vec3::new(2 * (xz + wy), 2 * (yz - wx), ONE - 2 * (xx + yy)),
        ])
        .normalized()
    }

    fn dot(self, other: Self) -> i32 {
        let term = |i: usize| i32::from(self.0[i]) * i32::from(other.0[i]);
        (0..4).map(term).fold(0, i32::wrapping_add) / ONE
    }
}
