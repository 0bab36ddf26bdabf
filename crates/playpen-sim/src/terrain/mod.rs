//! Geometry that never changes: what the grid has at a point, and where a segment stops in it or at a box.

mod open;
mod plane;
mod segment;
pub(crate) mod segment_box;
#[cfg(test)]
mod tests;

use psx_math::Vec3;

use crate::level::{CELL, Grid, Half, Span};
use plane::Plane;
pub use segment::{Stop, Trace};

/// The storey that the grid has for a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Storey {
    /// The y of the floor under the point, slope included.
    pub floor: i32,
    /// The y of the ceiling over it.
    pub ceiling: i32,
    /// The span that they come from.
    pub span: Span,
}

impl Storey {
    /// Whether `y` is strictly between floor and ceiling.
    pub fn is_open_at(&self, y: i32) -> bool {
        self.ceiling < y && y < self.floor
    }
}

impl Grid {
    /// The lowest storey whose ceiling is not below `point`, which may itself be under that floor.
    #[doc(alias = "0x8002b240")]
    #[inline]
    pub fn storey_at(&self, point: Vec3) -> Option<Storey> {
        match self.spans_at(point) {
            [span] if span.is_level() => (point.y >= span.ceiling).then_some(Storey {
                floor: span.floor,
                ceiling: span.ceiling,
                span: *span,
            }),
            spans => self.storey_among(spans, point),
        }
    }

    fn storey_among(&self, spans: &[Span], point: Vec3) -> Option<Storey> {
        spans_of_half(spans, half_at(spans, point))
            .iter()
            .find_map(|span| {
                let ceiling = self.ceiling_of(span, point);
                (point.y >= ceiling).then(|| Storey {
                    floor: self.floor_of(span, point),
                    ceiling,
                    span: *span,
                })
            })
    }

    /// Whether `point` is in open space.
    #[inline]
    pub fn is_open(&self, point: Vec3) -> bool {
        self.storey_at(point)
            .is_some_and(|storey| storey.is_open_at(point.y))
    }

    /// The y of a span's floor at the x and z of `point`.
    #[doc(alias = "0x8002af20")]
    #[inline]
    pub fn floor_of(&self, span: &Span, point: Vec3) -> i32 {
        if span.floor_normal == 0 {
            span.floor
        } else {
            self.floor_plane(span, point).height_at(point)
        }
    }

    /// The y of a span's ceiling at the x and z of `point`.
    #[inline]
    pub fn ceiling_of(&self, span: &Span, point: Vec3) -> i32 {
        if span.ceiling_normal == 0 {
            span.ceiling
        } else {
            self.ceiling_plane(span, point).height_at(point)
        }
    }

    fn floor_plane(&self, span: &Span, within: Vec3) -> Plane {
        Plane {
            through: anchor(span, within).with_y(span.floor),
            normal: self.floor_normal(span),
        }
    }

    fn ceiling_plane(&self, span: &Span, within: Vec3) -> Plane {
        Plane {
            through: anchor(span, within).with_y(span.ceiling),
            normal: self.ceiling_normal(span),
        }
    }
}

/// The least corner of the cell that holds `point`.
fn corner(point: Vec3) -> Vec3 {
    point.map(|c| c & !(CELL - 1))
}

/// The corner at which a span has its stored heights.
fn anchor(span: &Span, within: Vec3) -> Vec3 {
    if span.half == Some(Half::High) {
        within.map(|c| c | (CELL - 1))
    } else {
        corner(within)
    }
}

/// The half of a cell that holds `point`, if the cell is split.
#[inline]
fn half_at(spans: &[Span], point: Vec3) -> Option<Half> {
    let Vec3 { x, z, .. } = point - corner(point);
    Some(match spans.first()?.half? {
        Half::Low | Half::High if x + z < CELL => Half::Low,
        Half::Low | Half::High => Half::High,
        _ if z < x => Half::AlongX,
        _ => Half::AlongZ,
    })
}

/// The spans that a point in `half` is tested against.
///
/// The original's search of the first half does not stop at the other's spans, so a point above
/// all of its own storeys can be given one from across the diagonal.
#[inline]
fn spans_of_half(spans: &[Span], half: Option<Half>) -> &[Span] {
    if half.is_none() {
        return spans;
    }
    let from_first = &spans[spans.iter().take_while(|span| span.half != half).count()..];
    if half == Some(Half::AlongX) {
        return from_first;
    }
    let own = from_first.iter().take_while(|span| span.half == half);
    &from_first[..own.count()]
}
