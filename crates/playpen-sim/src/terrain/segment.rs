//! Walking a segment through the grid, cell by cell.

use psx_math::{ONE, Vec3, mul_toward_zero};

use super::{corner, half_at, spans_of_half};
use crate::level::{CELL, Grid, Half, Span};

/// The x and z components of a diagonal wall's normal.
const DIAGONAL: i32 = 2896;
const LAST_IN_CELL: i32 = CELL - 1;
const X: usize = 0;
const Z: usize = 2;

/// Where a segment met a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stop {
    /// The point met.
    pub point: Vec3,
    /// The surface's normal, toward open space.
    pub normal: Vec3,
}

/// What became of a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trace {
    /// It reached its end.
    Through,
    /// It met a wall, floor or ceiling.
    Stopped(Stop),
    /// Its start is not in open space. The stop is at the start, facing back along the segment.
    Buried(Stop),
}

impl Trace {
    /// The surface met, by a segment that began in the open.
    pub fn surface(self) -> Option<Stop> {
        match self {
            Self::Stopped(stop) => Some(stop),
            Self::Through | Self::Buried(_) => None,
        }
    }

    /// The stop, a buried start included.
    pub fn any_stop(self) -> Option<Stop> {
        match self {
            Self::Through => None,
            Self::Stopped(stop) | Self::Buried(stop) => Some(stop),
        }
    }
}

impl Grid {
    /// Follows the segment from `start` to `end`.
    #[doc(alias = "0x8002cd7c")]
    #[inline]
    pub fn trace(&self, start: Vec3, end: Vec3) -> Trace {
        if self.is_plainly_open(start, end) {
            Trace::Through
        } else {
            self.walk(start, end)
        }
    }

    pub(crate) fn walk(&self, start: Vec3, end: Vec3) -> Trace {
        if !self.is_open(start) {
            return Trace::Buried(Stop {
                point: start,
                normal: (start - end).normalized(),
            });
        }
        let mut entry = Stop {
            point: start,
            normal: Vec3::ZERO,
        };
        loop {
            let exit = leave_cell(entry, end);
            if let Some(stop) = self.cross_cell(entry, exit.point, end - entry.point) {
                return Trace::Stopped(stop);
            }
            if exit.point == end {
                return Trace::Through;
            }
            entry = exit;
        }
    }

    fn cross_cell(&self, entry: Stop, exit: Vec3, rest: Vec3) -> Option<Stop> {
        let spans = self.spans_at(entry.point);
        let cell = entry.point;
        let Some(half) = half_at(spans, cell) else {
            return self.cross_piece(spans, cell, entry, exit);
        };
        let near = spans_of_half(spans, Some(half));
        if !near.is_empty()
            && let Some(crossing) = cross_diagonal(half, cell, exit, rest)
        {
            let far = spans_of_half(spans, Some(half.opposite()));
            return self
                .cross_piece(near, cell, entry, crossing.point)
                .or_else(|| self.cross_piece(far, cell, crossing, exit));
        }
        self.cross_piece(near, cell, entry, exit)
    }

    /// Tests one straight piece within a cell or half. A piece that starts in the solid has met the
    /// wall through which it entered.
    #[doc(alias = "0x8002c720")]
    fn cross_piece(&self, spans: &[Span], cell: Vec3, entry: Stop, to: Vec3) -> Option<Stop> {
        let from = entry.point;
        let Some(span) = spans
            .iter()
            .skip_while(|span| span.ceiling.wrapping_sub(CELL) > from.y)
            .find(|span| self.ceiling_of(span, from) <= from.y)
        else {
            return Some(entry);
        };
        if from.y.max(to.y) < span.floor.wrapping_sub(CELL)
            && to.y > span.ceiling.wrapping_add(CELL)
        {
            return None;
        }
        if from.y > self.floor_of(span, from) {
            return Some(entry);
        }
        [self.floor_plane(span, cell), self.ceiling_plane(span, cell)]
            .into_iter()
            .filter_map(|plane| {
                let (point, fraction) = plane.cut(from, to)?;
                let normal = plane.normal;
                (0..=ONE)
                    .contains(&fraction)
                    .then_some((fraction, Stop { point, normal }))
            })
            .min_by_key(|(fraction, _)| *fraction)
            .map(|(_, stop)| stop)
    }
}

/// The horizontal axis along which a segment runs further.
fn main_axis(run: Vec3) -> usize {
    if run.x.unsigned_abs() < run.z.unsigned_abs() {
        Z
    } else {
        X
    }
}

/// The first point inside the next cell, with the normal of the side entered; or the end, if sooner.
fn leave_cell(entry: Stop, end: Vec3) -> Stop {
    let from = entry.point;
    let rest = end - from;
    let cell = corner(from);
    if rest.x == 0 && rest.z == 0 {
        return Stop {
            point: end,
            ..entry
        };
    }
    let exit = |axis: usize| cell[axis] + if rest[axis] > 0 { CELL } else { -1 };
    let follow = |other: usize, axis: usize, to: i32| {
        let product = (to - from[axis]).wrapping_mul(rest[other]);
        from[other].wrapping_add(product.wrapping_div(rest[axis]))
    };
    let in_cell = |axis: usize, value: i32| value.clamp(cell[axis], cell[axis] + LAST_IN_CELL);
    // The walk leaves across its main axis, unless it would by then have drifted out at a side.
    let mut axis = main_axis(rest);
    let drift = follow(X + Z - axis, axis, exit(axis));
    if drift != in_cell(X + Z - axis, drift) {
        axis = X + Z - axis;
    }
    let other = X + Z - axis;

    let mut point = from;
    point[axis] = if rest[axis] > 0 {
        exit(axis).min(end[axis])
    } else {
        exit(axis).max(end[axis])
    };
    point[other] = in_cell(other, follow(other, axis, point[axis]));
    point.y = follow(1, axis, point[axis]);
    let mut normal = entry.normal;
    if point[axis] == exit(axis) {
        normal = Vec3::ZERO;
        normal[axis] = -ONE * rest[axis].signum();
    }
    Stop { point, normal }
}

/// The first point across a split cell's diagonal, if the piece from `from` to `to` crosses it.
#[doc(alias = "0x8002bbdc")]
fn cross_diagonal(half: Half, from: Vec3, to: Vec3, rest: Vec3) -> Option<Stop> {
    let cell = corner(from);
    let back = rest.x.wrapping_neg();
    let (heads_for_it, normal_x, normal_z) = match half {
        Half::AlongX => (rest.x < rest.z, DIAGONAL, -DIAGONAL),
        Half::Low => (back < rest.z, -DIAGONAL, -DIAGONAL),
        Half::AlongZ => (rest.x >= rest.z, -DIAGONAL, DIAGONAL),
        Half::High => (back >= rest.z, DIAGONAL, DIAGONAL),
    };
    if !heads_for_it {
        return None;
    }
    let (start_z, run_z) = match half {
        Half::AlongX | Half::AlongZ => (cell.z, LAST_IN_CELL),
        Half::Low | Half::High => (cell.z + LAST_IN_CELL, -LAST_IN_CELL),
    };
    let piece = to - from;
    let part =
        mul_toward_zero(from.z - start_z, LAST_IN_CELL) - mul_toward_zero(from.x - cell.x, run_z);
    let whole = mul_toward_zero(piece.x, run_z) - mul_toward_zero(piece.z, LAST_IN_CELL);
    let fraction = if part == 0 {
        0
    } else {
        (part * ONE).checked_div(whole)?
    };
    if !(0..=ONE).contains(&fraction) {
        return None;
    }
    let x = from.x + mul_toward_zero(piece.x, fraction) - cell.x;
    let x = if normal_x > 0 {
        x.clamp(0, LAST_IN_CELL - 1)
    } else {
        x.clamp(1, LAST_IN_CELL)
    };
    let z = match half {
        Half::AlongX => x + 1,
        Half::Low => CELL - x,
        Half::AlongZ => x - 1,
        Half::High => CELL - 2 - x,
    };
    let moved = cell + Vec3::new(x, 0, z) - from;
    let axis = main_axis(rest);
    let rise = moved[axis]
        .wrapping_mul(rest.y)
        .checked_div(rest[axis])
        .unwrap_or(0);
    Some(Stop {
        point: from + moved.with_y(rise),
        normal: Vec3::new(normal_x, 0, normal_z),
    })
}
