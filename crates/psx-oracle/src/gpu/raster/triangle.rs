//! A triangle's pixels, and the planes through its vertices' colours and texture coordinates.

use super::brush::Plane;
use super::shape::{Bounds, Clip, Edge, Point, Shape};

/// A triangle that the hardware would draw.
///
/// It covers the pixels whose top left corners are inside it or on its top or left sides, so two
/// that share a side never share a pixel.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    points: [Point; 3],
    /// Twice the area; positive if the points run clockwise on the screen.
    cross: i32,
    bounds: Bounds,
    /// The part of `bounds` in the drawing area.
    pub visible: Bounds,
}

#[inline(always)]
fn cross([a, b, c]: [Point; 3]) -> i32 {
    (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y)
}

impl Triangle {
    /// `None` if it is too large, has no area, or is clear of the drawing area.
    #[inline(always)]
    pub fn new(points: [Point; 3], clip: Clip) -> Option<Self> {
        let bounds = Bounds::spanning(points)?;
        let cross = cross(points);
        let visible = bounds.within(clip.area);
        (cross != 0 && !visible.is_empty()).then_some(Self {
            points,
            cross,
            bounds,
            visible,
        })
    }

    /// About how many pixels are drawn: the area, in the share that the bounds are visible.
    #[inline(always)]
    pub fn visible_pixels(&self) -> u32 {
        let area = self.cross.unsigned_abs() / 2;
        if self.visible == self.bounds {
            return area;
        }
        (u64::from(area) * u64::from(self.visible.pixels()) / u64::from(self.bounds.pixels()))
            as u32
    }

    #[inline(always)]
    pub fn shape(&self, clip: Clip) -> Shape {
        // Sorting keys rather than points leaves the host no branches to mispredict.
        let key = |n: usize| self.points[n].y << 2 | n as i32;
        let (a, b, c) = (key(0), key(1), key(2));
        let (first, last) = (a.min(b).min(c), a.max(b).max(c));
        let point = |key: i32| self.points[(key as usize & 3).min(2)];
        let sorted @ [top, middle, bottom] =
            [point(first), point(a ^ b ^ c ^ first ^ last), point(last)];

        let mut sides = [[Edge::between(top, bottom); 2]; 2];
        let bent_side = usize::from(cross(sorted) > 0);
        sides[0][bent_side] = Edge::between(top, middle);
        sides[1][bent_side] = Edge::between(middle, bottom);
        Shape {
            visible: self.visible,
            clip,
            sides,
            bend: middle.y,
        }
    }

    /// One plane for each of the `N` values that the vertices have.
    ///
    /// Slopes keep 12 bits of fraction, rounded toward zero, and are measured out from the
    /// leftmost vertex; so it matters which that is.
    #[inline(always)]
    pub fn planes<const N: usize>(&self, values: [[u8; N]; 3]) -> [Plane; N] {
        let [a, b, c] = self.points;
        let key = |n: usize| {
            self.points[n].x << 14 | (self.points[n].y - self.bounds.top) << 2 | n as i32
        };
        let anchor = (key(0).min(key(1)).min(key(2)) as usize & 3).min(2);
        // A rise is at most 255 × 1023 × 2, which is under 2^19.
        let slope = |rise: i32| rise * Plane::ONE / self.cross;
        // `array::from_fn` would not be inlined.
        let mut planes = [Plane::default(); N];
        for (i, plane) in planes.iter_mut().enumerate() {
            let to_b = i32::from(values[1][i]) - i32::from(values[0][i]);
            let to_c = i32::from(values[2][i]) - i32::from(values[0][i]);
            let per_column = slope(to_b * (c.y - a.y) - to_c * (b.y - a.y));
            let per_row = slope(to_c * (b.x - a.x) - to_b * (c.x - a.x));
            *plane = Plane::through(self.points[anchor], values[anchor][i], per_column, per_row);
        }
        planes
    }
}
