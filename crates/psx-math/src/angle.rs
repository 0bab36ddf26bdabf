//! Angles, 4096 to the turn.

use core::ops::{Add, AddAssign, Neg};

use serde::{Deserialize, Serialize};

use crate::tables::{ARC_TANGENT, SINE};
use crate::{Matrix, ONE, Vec3, mul_toward_zero};

/// The SDK's sine of any angle, −4096..=4096.
#[doc(alias = "rsin", alias = "0x8009efd8")]
#[inline]
pub fn sin(angle: i32) -> i32 {
    let in_half = (angle & 2047) as usize;
    let size = i32::from(SINE[in_half.min(2048 - in_half)]);
    if angle & 2048 == 0 { size } else { -size }
}

/// The SDK's cosine of any angle.
#[doc(alias = "rcos", alias = "0x8009f0a8")]
#[inline]
pub fn cos(angle: i32) -> i32 {
    sin(angle.wrapping_add(1024))
}

/// The SDK's angle of (x, y) from the x axis, −2048..=2048 with both ends possible.
#[doc(alias = "ratan2", alias = "0x800a0328")]
#[inline]
pub fn atan2(y: i32, x: i32) -> i32 {
    let rise = y.unsigned_abs();
    let run = x.unsigned_abs();
    let smaller = rise.min(run);
    let larger = rise.max(run);
    if larger == 0 {
        return 0;
    }
    let ratio = if smaller < 1 << 21 {
        (smaller << 10) / larger
    } else {
        smaller / (larger >> 10)
    };
    let in_octant = i32::from(ARC_TANGENT[ratio.min(1024) as usize]);
    let in_quadrant = if rise < run {
        in_octant
    } else {
        1024 - in_octant
    };
    let in_half = if x < 0 {
        2048 - in_quadrant
    } else {
        in_quadrant
    };
    if y < 0 { -in_half } else { in_half }
}

/// The distance to a screen 320 wide that fills `field_of_view`, which is clamped to 2..=2047.
#[doc(alias = "0x8001dfb8")]
pub fn projection_distance(field_of_view: i32) -> i32 {
    let half = field_of_view.clamp(2, 2047) / 2;
    let tangent = (sin(half) * ONE / cos(half)) as i16;
    i32::from(655_360_i32.checked_div(tangent.into()).unwrap_or(0) as i16)
}

/// A direction on the ground, 0..4096: 0 looks along +z and 1024 along +x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "u16")]
#[repr(transparent)]
pub struct Heading(u16);

/// A signed change of heading. Positive turns right, from +z toward +x.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[repr(transparent)]
pub struct Turn(pub i32);

impl Heading {
    /// The heading of any angle.
    #[inline]
    pub const fn new(angle: i32) -> Self {
        Self((angle & 4095) as u16)
    }

    /// The heading along `direction`, whose y plays no part.
    #[inline]
    pub fn of(direction: Vec3) -> Self {
        Self::new(atan2(direction.x, direction.z))
    }

    /// The heading as a number, 0..4096.
    #[inline]
    pub const fn get(self) -> i32 {
        self.0 as i32
    }

    /// [`Angles::to_world`] of a level body.
    #[inline]
    pub fn to_world(self) -> Matrix {
        Matrix::about_y(sin(self.get()), cos(self.get()))
    }

    /// [`Angles::to_local`] of a level body.
    #[inline]
    pub fn to_local(self) -> Matrix {
        Matrix::about_y(-sin(self.get()), cos(self.get()))
    }
}

impl From<u16> for Heading {
    fn from(angle: u16) -> Self {
        Self::new(angle.into())
    }
}

impl Add<Turn> for Heading {
    type Output = Self;

    #[inline]
    fn add(self, turn: Turn) -> Self {
        Self::new(self.get().wrapping_add(turn.0))
    }
}

impl AddAssign<Turn> for Heading {
    fn add_assign(&mut self, turn: Turn) {
        *self = *self + turn;
    }
}

impl Turn {
    /// No turn.
    pub const NONE: Self = Self(0);

    /// How far, whichever way.
    #[inline]
    pub const fn size(self) -> i32 {
        self.0.saturating_abs()
    }
}

impl Neg for Turn {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

/// An orientation: from the body's frame to the world it applies roll, then pitch, then heading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Angles {
    /// About y.
    pub heading: Heading,
    /// About x; positive looks up, toward −y.
    pub pitch: i16,
    /// About z.
    pub roll: i16,
}

impl Angles {
    /// The matrix from the body's frame to the world's.
    ///
    /// It is transposed before it is normalised, so it is not quite the transpose of [`Self::to_local`].
    #[doc(alias = "0x80020d10")]
    pub fn to_world(self) -> Matrix {
        if self.is_level() {
            self.heading.to_world()
        } else {
            self.raw().transposed().normalized()
        }
    }

    /// The matrix from the world's frame to the body's.
    #[doc(alias = "0x80020ee0")]
    pub fn to_local(self) -> Matrix {
        if self.is_level() {
            self.heading.to_local()
        } else {
            self.raw().normalized()
        }
    }

    fn is_level(self) -> bool {
        self.pitch == 0 && self.roll == 0
    }

    fn raw(self) -> Matrix {
        let [(sa, ca), (sb, cb), (sc, cc)] =
            [self.heading.get(), self.pitch.into(), self.roll.into()].map(|a| (sin(a), cos(a)));
        let mul = mul_toward_zero;
        let [p, q] = [sa, ca].map(|c| mul(sc, c));
        let [r, s] = [sa, ca].map(|c| mul(cc, c));
        Matrix::from_rows([
            Vec3::new(s + mul(p, sb), mul(sc, cb), mul(q, sb) - r),
            Vec3::new(mul(r, sb) - q, mul(cc, cb), p + mul(s, sb)),
            Vec3::new(mul(cb, sa), -sb, mul(cb, ca)),
        ])
    }
}

impl From<Heading> for Angles {
    fn from(heading: Heading) -> Self {
        Self {
            heading,
            pitch: 0,
            roll: 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_for_a_level_body_is_the_general_rule() {
        for heading in (0..4096).map(Heading::new) {
            let raw = Angles::from(heading).raw();
            assert_eq!(heading.to_world(), raw.transposed().normalized());
            assert_eq!(heading.to_local(), raw.normalized());
        }
    }
}
