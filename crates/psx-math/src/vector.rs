//! Vectors of three 32-bit integers.

use core::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

use crate::tables::RECIPROCAL_ROOT;
use crate::{mul_down, mul_toward_zero};

/// A point or a direction. y grows downward. All arithmetic wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(C)]
pub struct Vec3 {
    /// To the right of heading 0.
    pub x: i32,
    /// Down.
    pub y: i32,
    /// Along heading 0.
    pub z: i32,
}

impl Vec3 {
    /// The origin.
    pub const ZERO: Self = Self::new(0, 0, 0);

    /// A vector from its components.
    #[inline]
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The same value on each axis.
    #[inline]
    pub const fn splat(value: i32) -> Self {
        Self::new(value, value, value)
    }

    /// `distance` along +z.
    #[inline]
    pub const fn ahead(distance: i32) -> Self {
        Self::new(0, 0, distance)
    }

    /// `distance` along +y.
    #[inline]
    pub const fn down(distance: i32) -> Self {
        Self::new(0, distance, 0)
    }

    /// The same x and z at another y.
    #[must_use]
    #[inline]
    pub const fn with_y(self, y: i32) -> Self {
        Self::new(self.x, y, self.z)
    }

    /// The horizontal part.
    #[must_use]
    #[inline]
    pub const fn flat(self) -> Self {
        self.with_y(0)
    }

    /// Applies `f` to each component.
    #[must_use]
    #[inline]
    pub fn map(self, f: impl Fn(i32) -> i32) -> Self {
        Self::new(f(self.x), f(self.y), f(self.z))
    }

    /// Applies `f` to each pair of components.
    #[must_use]
    #[inline]
    pub fn zip(self, other: Self, f: impl Fn(i32, i32) -> i32) -> Self {
        Self::new(f(self.x, other.x), f(self.y, other.y), f(self.z, other.z))
    }

    /// The components in order.
    #[inline]
    pub const fn to_array(self) -> [i32; 3] {
        [self.x, self.y, self.z]
    }

    /// Each component cut to its low 16 bits, signed, as when it is stored in an `SVECTOR`.
    #[must_use]
    #[inline]
    fn cut_to_i16(self) -> Self {
        self.map(|c| i32::from(c as i16))
    }

    /// The size of the largest component.
    #[inline]
    pub fn largest(self) -> u32 {
        self.x
            .unsigned_abs()
            .max(self.y.unsigned_abs())
            .max(self.z.unsigned_abs())
    }

    /// Each component times a 4.12 fraction, rounded down.
    #[must_use]
    #[inline]
    pub fn mul_down(self, fraction: i32) -> Self {
        self.map(|c| mul_down(c, fraction))
    }

    /// Each component times a 4.12 fraction, rounded toward zero.
    #[must_use]
    #[inline]
    pub fn mul_toward_zero(self, fraction: i32) -> Self {
        self.map(|c| mul_toward_zero(c, fraction))
    }

    /// The dot product, unshifted.
    #[inline]
    pub fn dot(self, other: Self) -> i32 {
        self.zip(other, i32::wrapping_mul).sum()
    }

    /// The 4.12 dot product, each term rounded down by itself.
    #[inline]
    pub fn dot_down(self, other: Self) -> i32 {
        self.zip(other, mul_down).sum()
    }

    /// The 4.12 dot product, each term rounded toward zero by itself.
    #[inline]
    fn dot_toward_zero(self, other: Self) -> i32 {
        self.zip(other, mul_toward_zero).sum()
    }

    /// The dot product in 64 bits.
    #[inline]
    pub fn dot_wide(self, other: Self) -> i64 {
        let term = |a: i32, b: i32| i64::from(a) * i64::from(b);
        term(self.x, other.x)
            .wrapping_add(term(self.y, other.y))
            .wrapping_add(term(self.z, other.z))
    }

    /// The floor of the length; 0 if a component's size reaches 65536.
    #[doc(alias = "0x80076784", alias = "0x8001f4ec")]
    #[inline]
    pub fn length(self) -> i32 {
        if self.largest() >= 65536 {
            0
        } else {
            (self.dot(self) as u32).isqrt() as i32
        }
    }

    /// A cheap estimate of the horizontal length, up to 12% over.
    #[doc(alias = "0x8001f57c")]
    #[inline]
    pub fn rough_flat_length(self) -> i32 {
        let Self { x, z, .. } = self.map(i32::wrapping_abs);
        x.wrapping_add(z).wrapping_sub(x.min(z) >> 1)
    }

    /// The SDK's unit vector, up to 0.8% longer than 4096. Zero stays zero.
    ///
    /// Components are first cut to 16 bits; see [`Self::normalized_long`].
    #[doc(alias = "VectorNormal", alias = "0x8009f278")]
    #[must_use]
    #[inline]
    pub fn normalized(self) -> Self {
        let short = self.cut_to_i16();
        short.map(short.normalizer())
    }

    /// What [`Self::normalized`] does to each component of a 16-bit vector of this length.
    #[inline]
    pub(crate) fn normalizer(self) -> impl Fn(i32) -> i32 + Copy {
        let squared = self.dot(self) as u32;
        let even_zeros = squared.leading_zeros() & 30;
        let mantissa = (squared << even_zeros) >> 24;
        let reciprocal = RECIPROCAL_ROOT.get((mantissa as usize).wrapping_sub(64));
        let reciprocal = reciprocal.map_or(0, |reciprocal| i32::from(*reciprocal));
        move |c| (c * reciprocal) >> ((31 - even_zeros) >> 1)
    }

    /// [`Self::normalized`] for a vector of any length, which is first shifted down to 12 bits.
    #[doc(alias = "0x8007652c")]
    #[must_use]
    #[inline]
    pub fn normalized_long(self) -> Self {
        let excess = u32::BITS - (self.largest() >> 12).leading_zeros();
        self.map(|c| c >> excess).normalized()
    }

    /// The same direction at about `length`, rounded toward zero.
    #[doc(alias = "0x80076944")]
    #[must_use]
    #[inline]
    pub fn scaled_to(self, length: i32) -> Self {
        self.normalized().mul_toward_zero(length)
    }

    /// For `self` a reversed step: the unit direction in which the step goes on along a face.
    #[doc(alias = "0x800763d0")]
    #[must_use]
    pub fn tangent(self, normal: Self) -> Self {
        self.deflected(normal, 1)
    }

    /// For `self` a reversed step: the unit direction in which the step bounces off a face.
    #[doc(alias = "0x8007627c")]
    #[must_use]
    pub fn reflection(self, normal: Self) -> Self {
        self.deflected(normal, 2)
    }

    /// The cosine of the angle between two vectors of any length.
    #[doc(alias = "0x800761c8")]
    pub fn cosine_to(self, other: Self) -> i32 {
        self.normalized().dot_toward_zero(other.normalized())
    }

    fn deflected(self, normal: Self, times: i32) -> Self {
        let back = self.normalized();
        let normal = normal.normalized();
        ((normal * times).mul_toward_zero(back.dot_toward_zero(normal)) - back).normalized()
    }

    #[inline]
    fn sum(self) -> i32 {
        self.x.wrapping_add(self.y).wrapping_add(self.z)
    }
}

impl From<[i32; 3]> for Vec3 {
    #[inline]
    fn from([x, y, z]: [i32; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl From<[i16; 3]> for Vec3 {
    #[inline]
    fn from([x, y, z]: [i16; 3]) -> Self {
        Self::new(x.into(), y.into(), z.into())
    }
}

/// Axis 0 is x, 1 is y, and any other is z.
impl Index<usize> for Vec3 {
    type Output = i32;

    #[inline]
    fn index(&self, axis: usize) -> &i32 {
        match axis {
            0 => &self.x,
            1 => &self.y,
            _ => &self.z,
        }
    }
}

impl IndexMut<usize> for Vec3 {
    #[inline]
    fn index_mut(&mut self, axis: usize) -> &mut i32 {
        match axis {
            0 => &mut self.x,
            1 => &mut self.y,
            _ => &mut self.z,
        }
    }
}

impl Add for Vec3 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, i32::wrapping_add)
    }
}

impl Sub for Vec3 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, i32::wrapping_sub)
    }
}

impl Neg for Vec3 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self.map(i32::wrapping_neg)
    }
}

impl Mul<i32> for Vec3 {
    type Output = Self;

    #[inline]
    fn mul(self, times: i32) -> Self {
        self.map(|c| c.wrapping_mul(times))
    }
}

impl AddAssign for Vec3 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec3 {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
