//! Cutting a segment by a plane.

use psx_math::{ONE, Vec3};

use crate::level::CELL;

pub struct Plane {
    pub through: Vec3,
    pub normal: Vec3,
}

impl Plane {
    /// Where the line from `from` to `to` meets the plane, and at what 4.12 fraction of the way.
    #[doc(alias = "0x80068510")]
    pub fn cut(&self, from: Vec3, to: Vec3) -> Option<(Vec3, i32)> {
        let whole = self.normal.dot_down(to - from);
        let part = self.normal.dot_down(self.through - from);
        if whole == 0 {
            return (part == 0).then_some((from, 0));
        }
        let point = from + ((to - from) * part).map(|c| c.wrapping_div(whole));
        Some((point, part.wrapping_mul(ONE).wrapping_div(whole)))
    }

    /// The plane's y at the x and z of `point`.
    pub fn height_at(&self, point: Vec3) -> i32 {
        let level = self.through.y;
        let above = point.with_y(level.wrapping_sub(CELL));
        let below = point.with_y(level.wrapping_add(CELL));
        self.cut(above, below).map_or(level, |(point, _)| point.y)
    }
}
