//! Which pixels a primitive covers, as runs along rows.

use crate::gpu::vram::{HEIGHT, Region, WIDTH};

/// A pixel's place, which may be outside video memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// A box of pixels, without its right and bottom edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Bounds {
    /// Video memory and the mirror below it.
    pub const MEMORY: Self = Self::at(Point { x: 0, y: 0 }, WIDTH as i32, 2 * HEIGHT as i32);

    #[inline(always)]
    pub const fn at(corner: Point, width: i32, height: i32) -> Self {
        Self {
            left: corner.x,
            top: corner.y,
            right: corner.x + width,
            bottom: corner.y + height,
        }
    }

    /// The box whose edges pass through the outermost of three points, unless it is too large for
    /// the hardware, which then draws nothing.
    #[inline(always)]
    pub fn spanning([a, b, c]: [Point; 3]) -> Option<Self> {
        let bounds = Self {
            left: a.x.min(b.x).min(c.x),
            top: a.y.min(b.y).min(c.y),
            right: a.x.max(b.x).max(c.x),
            bottom: a.y.max(b.y).max(c.y),
        };
        (bounds.width() < WIDTH as i32 && bounds.height() < HEIGHT as i32).then_some(bounds)
    }

    #[inline(always)]
    pub fn within(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    #[inline]
    pub fn width(self) -> i32 {
        self.right - self.left
    }

    #[inline]
    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.width() <= 0 || self.height() <= 0
    }

    #[inline]
    pub fn pixels(self) -> u32 {
        (self.width().max(0) * self.height().max(0)) as u32
    }

    /// The same pixels, for a box within [`Bounds::MEMORY`].
    #[inline]
    pub fn region(self) -> Region {
        Region {
            x: self.left as u16,
            y: self.top as u16,
            width: self.width() as u16,
            height: self.height() as u16,
        }
    }
}

/// The pixels that may be drawn.
#[derive(Clone, Copy, Debug)]
pub struct Clip {
    /// Within [`Bounds::MEMORY`].
    pub area: Bounds,
    /// The lowest bit of the rows that are left alone, if every other one is.
    pub spared_parity: Option<i32>,
}

impl Clip {
    #[inline(always)]
    pub fn spares(self, y: i32) -> bool {
        self.spared_parity == Some(y & 1)
    }

    pub fn allows(self, Point { x, y }: Point) -> bool {
        let area = self.area;
        (area.left..area.right).contains(&x)
            && (area.top..area.bottom).contains(&y)
            && !self.spares(y)
    }

    /// How many of so many pixels are on rows that are drawn.
    #[inline]
    pub fn share_of(self, pixels: u32) -> u32 {
        pixels >> u32::from(self.spared_parity.is_some())
    }
}

/// A side of a shape: the first column at or to the right of it, row by row, in 32.32.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edge {
    /// At row 0.
    x: i64,
    per_row: i64,
}

impl Edge {
    /// Rounds up whatever is further than this past a whole number. That is more than the slope's
    /// error can add up to in 511 rows, and less than 1/511, the least true fraction.
    const TOLERANCE: i64 = 1 << 20;

    /// The side from `top` down to `bottom`.
    #[inline(always)]
    pub fn between(top: Point, bottom: Point) -> Self {
        let slope = f64::from(bottom.x - top.x) / f64::from((bottom.y - top.y).max(1));
        let per_row = (slope * (1u64 << 32) as f64) as i64;
        let at_top = (i64::from(top.x + 1) << 32) - Self::TOLERANCE;
        Self {
            x: at_top - i64::from(top.y) * per_row,
            per_row,
        }
    }

    fn upright(x: i32) -> Self {
        Self {
            x: i64::from(x) << 32,
            per_row: 0,
        }
    }

    #[inline(always)]
    fn column(self, y: i32) -> i32 {
        (self.x.wrapping_add(self.per_row.wrapping_mul(y.into())) >> 32) as i32
    }
}

/// The pixels between two sides, one of which may bend once.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// Within the clip's area, and not empty.
    pub visible: Bounds,
    pub clip: Clip,
    /// The two sides, left first, above the bend and from it down.
    pub sides: [[Edge; 2]; 2],
    pub bend: i32,
}

/// A run of pixels in a row. It is not empty, and lies within [`Bounds::MEMORY`].
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub start: Point,
    pub length: usize,
}

impl Shape {
    #[inline(always)]
    pub fn rectangle(visible: Bounds, clip: Clip) -> Self {
        Self {
            visible,
            clip,
            sides: [[Edge::upright(visible.left), Edge::upright(visible.right)]; 2],
            bend: visible.top,
        }
    }

    /// The shape's spans, from the top down.
    #[inline(always)]
    pub fn spans(&self) -> Spans<'_> {
        let visible = self.visible.within(Bounds::MEMORY);
        Spans {
            shape: self,
            visible,
            y: visible.top + i32::from(self.clip.spares(visible.top)),
            step: 1 + i32::from(self.clip.spared_parity.is_some()),
        }
    }
}

/// See [`Shape::spans`].
pub struct Spans<'a> {
    shape: &'a Shape,
    visible: Bounds,
    y: i32,
    step: i32,
}

impl Iterator for Spans<'_> {
    type Item = Span;

    #[inline(always)]
    fn next(&mut self) -> Option<Span> {
        while self.y < self.visible.bottom {
            let y = self.y;
            self.y += self.step;
            let [left, right] = &self.shape.sides[usize::from(y >= self.shape.bend)];
            let x = left.column(y).max(self.visible.left);
            let end = right.column(y).min(self.visible.right);
            if x < end {
                return Some(Span {
                    start: Point { x, y },
                    length: (end - x) as usize,
                });
            }
        }
        None
    }
}
