//! Lines, which are drawn a pixel at a time by either rasteriser.

use std::array::from_fn;

use super::brush::{Brush, Colour, Plane};
use super::plain;
use super::shape::{Bounds, Clip, Point};
use crate::gpu::vram::Vram;

/// One end of a line.
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    pub point: Point,
    pub colour: Colour,
}

/// A line that the hardware would draw: from left to right, with both its ends.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    from: Vertex,
    to: Vertex,
    /// The box through its ends.
    span: Bounds,
}

impl Line {
    /// `None` if it is too long.
    pub fn new(a: Vertex, b: Vertex) -> Option<Self> {
        let span = Bounds::spanning([a.point, b.point, b.point])?;
        let (from, to) = if a.point.x > b.point.x {
            (b, a)
        } else {
            (a, b)
        };
        Some(Self { from, to, span })
    }

    pub fn bounds(&self) -> Bounds {
        Bounds {
            right: self.span.right + 1,
            bottom: self.span.bottom + 1,
            ..self.span
        }
    }

    pub fn pixels(&self) -> u32 {
        self.span.width().max(self.span.height()) as u32 + 1
    }

    pub fn draw(&self, vram: &mut Vram, clip: Clip, brush: &Brush) {
        let (from, to) = (self.from, self.to);
        let steps = (self.pixels() as i32 - 1).max(1);
        let colours: [Plane; 3] = from_fn(|i| {
            let rise = i32::from(to.colour[i]) - i32::from(from.colour[i]);
            let slope = rise * Plane::ONE / steps;
            Plane::through(Point { x: 0, y: 0 }, from.colour[i], slope, 0)
        });
        let direction = (to.point.y - from.point.y).signum();
        // Each step takes the nearest pixel. Half way between two, it takes the earlier column
        // and the later row.
        let mut point = from.point;
        let mut x_error = steps - 1;
        let mut y_error = steps;
        for step in 0..self.pixels() as i32 {
            if clip.allows(point) {
                let colour = colours.map(|plane| plane.at(Point { x: step, y: 0 }));
                plain::plot(vram, point, colour, None, brush);
            }
            x_error += 2 * self.span.width();
            if x_error >= 2 * steps {
                x_error -= 2 * steps;
                point.x += 1;
            }
            y_error += 2 * self.span.height();
            if y_error >= 2 * steps {
                y_error -= 2 * steps;
                point.y += direction;
            }
        }
    }
}
