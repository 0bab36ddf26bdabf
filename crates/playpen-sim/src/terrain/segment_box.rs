//! A segment against one box.

use psx_math::{Heading, ONE, Vec3, cos, sin};

use crate::level::Bounds;

/// Where a segment enters a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The 4.12 fraction of the way; 0 for a start inside.
    pub fraction: i32,
    pub point: Vec3,
    /// Zero for a start inside, where the original leaves whatever was last written.
    pub normal: Vec3,
}

/// No product of [`enter`]'s overflows for a segment shorter than this on every axis.
const EXACT_LENGTH: u32 = 32_768;
/// Nor for one shorter than this that is then turned about y, to as much as 42,800 on one axis.
pub const SAFE_TO_TURN: u32 = 30_000;

#[inline]
pub fn enter(bounds: &Bounds, from: Vec3, to: Vec3) -> Option<Entry> {
    may_meet(bounds, from, to).then(|| find_entry(bounds, from, to))?
}

/// A test without divisions, which rules out a box that the segment falls short of or, seen from
/// above, passes to one side of. An entry lies within 1 of the true line.
#[inline]
pub fn may_meet(bounds: &Bounds, from: Vec3, to: Vec3) -> bool {
    if !bounds.overlaps(&Bounds::between(from, to)) {
        return false;
    }
    let run = to - from;
    let across = Vec3::new(run.z, 0, run.x.wrapping_neg());
    let twice_offset = ((bounds.lo - from) + (bounds.hi - from)).dot_wide(across);
    let width = (bounds.size() + Vec3::splat(2)).dot_wide(across.map(i32::wrapping_abs));
    run.largest() >= EXACT_LENGTH || twice_offset.wrapping_abs() <= width
}

/// Whether, seen from above, the line along `run` through `from` crosses a box that is turned to
/// `heading` about the origin. The caller grows the box to allow for rounding.
#[inline]
pub fn may_meet_turned(bounds: &Bounds, heading: Heading, from: Vec3, run: Vec3) -> bool {
    let across = Vec3::new(run.z, 0, run.x.wrapping_neg());
    let right = Vec3::new(cos(heading.get()), 0, -sin(heading.get()));
    let ahead = Vec3::new(-right.z, 0, right.x);
    // Both sides of the comparison are 4096 times too large, so that the turn loses nothing.
    let turned = Vec3::new(across.dot(right), 0, across.dot(ahead));
    let twice_offset =
        (bounds.lo + bounds.hi).dot_wide(turned) - 2 * i64::from(ONE) * from.dot_wide(across);
    twice_offset.abs() <= bounds.size().dot_wide(turned.map(i32::abs))
}

#[doc(alias = "0x80068e68")]
fn find_entry(bounds: &Bounds, from: Vec3, to: Vec3) -> Option<Entry> {
    let run = to - from;
    // On an axis where the start is outside, this is the plane of the face that it looks at.
    let facing = bounds.clamp(from);
    let offset = facing - from;
    let face = |axis: usize| {
        let part = cut_to_20_bits(offset[axis]);
        let whole = cut_to_20_bits(run[axis]);
        let fraction = part.wrapping_mul(ONE).checked_div(whole)?;
        let mut point = from + (run * part).map(|c| c.wrapping_div(whole));
        point[axis] = facing[axis];
        let mut normal = Vec3::ZERO;
        normal[axis] = if offset[axis] > 0 { -ONE } else { ONE };
        ((0..=ONE).contains(&fraction) && bounds.contains(point)).then_some(Entry {
            fraction,
            point,
            normal,
        })
    };
    let later_of = |i: usize, j: usize| {
        let side = run[i]
            .wrapping_mul(offset[j])
            .wrapping_sub(run[j].wrapping_mul(offset[i]));
        let alike = (offset[i] > 0) == (offset[j] > 0);
        face(if alike == (side <= 0) { i } else { j })
    };
    match offset.to_array().map(|offset| offset != 0) {
        [false, false, false] => Some(Entry {
            fraction: 0,
            point: from,
            normal: Vec3::ZERO,
        }),
        [true, false, false] => face(0),
        [false, true, false] => face(1),
        [false, false, true] => face(2),
        [true, true, false] => later_of(0, 1),
        [true, false, true] => later_of(0, 2),
        [false, true, true] => later_of(1, 2),
        [true, true, true] => face(2).or_else(|| face(0)).or_else(|| face(1)),
    }
}

fn cut_to_20_bits(value: i32) -> i32 {
    (value << 12) >> 12
}

#[cfg(test)]
mod tests {
    use super::*;

    fn through(from: [i32; 3], to: [i32; 3]) -> Option<(i32, [i32; 3], [i32; 3])> {
        let bounds = Bounds {
            lo: Vec3::ZERO,
            hi: Vec3::splat(100),
        };
        enter(&bounds, from.into(), to.into())
            .map(|at| (at.fraction, at.point.to_array(), at.normal.to_array()))
    }

    #[test]
    fn the_quick_test_rules_out_no_segment_that_grazes_a_corner() {
        let (bounds, mut grazed) = (Bounds::cube(100), 0);
        for (shift, slant) in (-12..12).flat_map(|a| (1..400).map(move |b| (a, b * 5))) {
            // The line passes the corner at an eighth of the shift.
            let (corner, way) = (Vec3::new(100, 0, 100), Vec3::new(slant, 7, slant - 2000));
            let (from, to) = (corner - way * 7 + Vec3::new(shift, 0, 0), corner + way);
            let entry = find_entry(&bounds, from, to);
            assert_eq!(enter(&bounds, from, to), entry);
            grazed += usize::from(shift > 0 && entry.is_some());
        }
        assert!(grazed > 0, "rounding lets some near misses in");
    }

    #[test]
    fn a_start_inside_is_a_hit_at_the_start() {
        assert_eq!(
            through([100, 5, 0], [500, 5, 0]),
            Some((0, [100, 5, 0], [0, 0, 0]))
        );
    }

    #[test]
    fn a_face_is_met_with_its_outward_normal() {
        assert_eq!(
            through([200, 50, 0], [0, 50, 50]),
            Some((2048, [100, 50, 25], [4096, 0, 0]))
        );
        assert_eq!(
            through([50, -25, 50], [50, 75, 50]),
            Some((1024, [50, 0, 50], [0, -4096, 0]))
        );
    }

    #[test]
    fn from_beyond_an_edge_the_face_reached_later_is_met() {
        assert_eq!(
            through([-50, 5, -10], [50, 5, 90]),
            Some((2048, [0, 5, 40], [-4096, 0, 0]))
        );
        assert_eq!(
            through([-10, 5, 150], [90, 5, 50]),
            Some((2048, [40, 5, 100], [0, 0, 4096]))
        );
    }

    #[test]
    fn a_segment_that_falls_short_or_passes_a_corner_misses() {
        assert_eq!(through([-50, 5, 5], [-1, 5, 5]), None);
        assert_eq!(through([-50, 5, 20], [20, 5, -50]), None);
    }
}
