//! Telling, without walking it, that a segment goes through.

use psx_math::Vec3;

use crate::level::{Bounds, CELL, Grid};

/// Nothing overflows, here or in the walk, for a segment shorter than this on every axis.
const LONGEST: u32 = 1 << SLOPE_BITS;
const SLOPE_BITS: u32 = 15;
const CELL_BITS: u32 = CELL.ilog2();

impl Grid {
    /// A quick test that never errs toward yes: whether every cell that the walk from `from` to `to`
    /// could visit has one level storey, which holds the whole height of the segment.
    #[inline]
    pub(super) fn is_plainly_open(&self, from: Vec3, to: Vec3) -> bool {
        // Rounding stops a segment that comes within a 4096th of its own height of a surface.
        let path = Bounds::between(from, to);
        let space = path.grown(Vec3::down((path.size().y >> 12) + 2));
        self.bounds().contains(space.lo)
            && self.bounds().contains(space.hi)
            && (self.one_storey_holds(&space) || self.strips_hold(from, to, &space))
    }

    /// Takes the segment a strip of cells at a time, across the axis along which it runs further.
    fn strips_hold(&self, from: Vec3, to: Vec3, space: &Bounds) -> bool {
        let run = to - from;
        if run.largest() >= LONGEST {
            return false;
        }
        let along_z = run.x.abs() < run.z.abs();
        let [a, b] = [from, to].map(|end| {
            let Vec3 { x, z, .. } = end - self.bounds().lo;
            if along_z { (z, x) } else { (x, z) }
        });
        let ((start, start_side), (end, end_side)) = if a < b { (a, b) } else { (b, a) };
        let least = start_side.min(end_side);
        let most = start_side.max(end_side);
        let slope = ((end_side - start_side) << SLOPE_BITS) / (end - start).max(1);
        // The walk strays from the true line by up to 1 at each side of a cell that it crosses.
        let stray = 8 + 4 * ((end - start) >> CELL_BITS);
        let holds = |strip: i32, side: i32| {
            let spans = if along_z {
                self.spans_in(side, strip)
            } else {
                self.spans_in(strip, side)
            };
            matches!(spans, [span] if span.is_level() && span.holds(space))
        };
        let mut entered = start_side;
        (start >> CELL_BITS..(end >> CELL_BITS) + 1).all(|strip| {
            let gone = ((strip + 1) * CELL).min(end) - start;
            let left = start_side + ((gone * slope) >> SLOPE_BITS);
            let first = (entered.min(left) - stray).max(least) >> CELL_BITS;
            let last = (entered.max(left) + stray).min(most) >> CELL_BITS;
            entered = left;
            (first..last + 1).all(|side| holds(strip, side))
        })
    }
}
