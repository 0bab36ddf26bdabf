//! The boxes by which objects collide.

use alloc::vec::Vec;

use psx_math::Vec3;
use serde::{Deserialize, Serialize};

/// An axis-aligned box, its faces included. Since y grows downward, `lo.y` is its top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bounds {
    /// The least corner.
    pub lo: Vec3,
    /// The greatest corner.
    pub hi: Vec3,
}

impl Bounds {
    /// The smallest box that holds both points.
    #[inline]
    pub fn between(a: Vec3, b: Vec3) -> Self {
        Self {
            lo: a.zip(b, i32::min),
            hi: a.zip(b, i32::max),
        }
    }

    /// The cube about the origin that reaches `half` each way.
    pub const fn cube(half: i32) -> Self {
        Self {
            lo: Vec3::splat(-half),
            hi: Vec3::splat(half),
        }
    }

    /// Whether `point` is inside or on a face.
    #[inline]
    pub fn contains(&self, point: Vec3) -> bool {
        self.overlaps(&Self {
            lo: point,
            hi: point,
        })
    }

    /// Whether the boxes share a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.lo.x <= other.hi.x && other.lo.x <= self.hi.x)
            && (self.lo.z <= other.hi.z && other.lo.z <= self.hi.z)
            && (self.lo.y <= other.hi.y && other.lo.y <= self.hi.y)
    }

    /// One of the eight corners. Bits 0, 1 and 2 of its number choose the greater x, y and z.
    pub fn corner(&self, number: usize) -> Vec3 {
        let side = |axis: usize| [self.lo, self.hi][number >> axis & 1][axis];
        Vec3::new(side(0), side(1), side(2))
    }

    /// The middle, rounded toward zero.
    pub fn middle(&self) -> Vec3 {
        (self.lo + self.hi).map(|c| c / 2)
    }

    /// The extent on each axis.
    #[inline]
    pub fn size(&self) -> Vec3 {
        self.hi - self.lo
    }

    /// The farther face's distance from the origin, on each axis.
    #[inline]
    pub fn reach(&self) -> Vec3 {
        self.lo
            .zip(self.hi, |lo, hi| lo.wrapping_abs().max(hi.wrapping_abs()))
    }

    /// A distance from the origin that no corner passes, however the box is turned.
    ///
    /// A rotation's matrix can be nearly a hundredth off in scale, and its products are rounded.
    pub(crate) fn radius(&self) -> i32 {
        let radius = length(self.reach());
        radius.saturating_add(radius / 32).saturating_add(8)
    }

    /// The box moved by `offset`.
    #[must_use]
    #[inline]
    pub fn shifted(&self, offset: Vec3) -> Self {
        Self {
            lo: self.lo + offset,
            hi: self.hi + offset,
        }
    }

    /// The box with each face moved outward by that axis of `margin`.
    #[must_use]
    #[inline]
    pub fn grown(&self, margin: Vec3) -> Self {
        Self {
            lo: self.lo - margin,
            hi: self.hi + margin,
        }
    }

    /// The smallest box that holds both.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            lo: self.lo.zip(other.lo, i32::min),
            hi: self.hi.zip(other.hi, i32::max),
        }
    }

    /// The nearest point of the box to `point`.
    #[inline]
    pub fn clamp(&self, point: Vec3) -> Vec3 {
        point.zip(self.hi, i32::min).zip(self.lo, i32::max)
    }
}

/// An object's collision boxes, about its origin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    boxes: Vec<Bounds>,
    size: i32,
    column: Bounds,
}

impl Shape {
    /// A shape that nothing meets.
    pub const EMPTY: Self = Self {
        boxes: Vec::new(),
        size: 0,
        column: Bounds::cube(0),
    };

    /// A shape of these boxes. Where a segment crosses several, the first in the list counts.
    pub fn new(boxes: Vec<Bounds>) -> Self {
        let mut shape = Self {
            boxes,
            ..Self::EMPTY
        };

        let Bounds { lo, hi } = shape.outline();
        shape.size = length(lo).max(length(hi));
        let radius = Vec3::splat(Bounds::between(lo.flat(), hi.flat()).radius());
        shape.column = Bounds {
            lo: (-radius).with_y(lo.y),
            hi: radius.with_y(hi.y),
        };
        shape
    }

    /// The shape of every collectible.
    pub fn collectible() -> Self {
        Self::new(alloc::vec![Bounds::cube(375)])
    }

    /// The boxes.
    #[inline]
    pub fn boxes(&self) -> &[Bounds] {
        &self.boxes
    }

    /// The box round all of them.
    pub fn outline(&self) -> Bounds {
        self.boxes
            .iter()
            .copied()
            .reduce(|all, next| all.union(&next))
            .unwrap_or_default()
    }

    /// A box that holds the shape at every heading.
    #[inline]
    pub(crate) fn column(&self) -> &Bounds {
        &self.column
    }

    /// The distance to the farther of the outline's least and greatest corners.
    ///
    /// The original takes this for a radius, though the other six corners can lie beyond it.
    #[doc(alias = "0x80046570")]
    #[inline]
    pub fn size(&self) -> i32 {
        self.size
    }
}

fn length(vector: Vec3) -> i32 {
    vector.dot_wide(vector).unsigned_abs().isqrt() as i32
}
