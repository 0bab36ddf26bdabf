//! The rasteriser: a [`Shape`] says which pixels, and a [`Brush`] what goes in them.
//!
//! [`plain`] is the definition, a pixel at a time. The vector painter gives the same pixels.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod brush;
mod line;
mod plain;
mod shape;
mod triangle;

use super::vram::Vram;
pub use brush::{Blend, Brush, Colour, Depth, Plane, Texture, Tint, Window};
pub use line::{Line, Vertex};
pub use shape::{Bounds, Clip, Point, Shape};
pub use triangle::Triangle;

/// The pixels of a row whose texels are all read before any of them is written.
///
/// It shows only when a primitive draws over its own texture, where it stands in for the
/// hardware's texture cache.
const BATCH: usize = 16;

/// How pixels are drawn. The choice changes the speed and nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rasteriser {
    /// Sixteen pixels at a time where the host has AVX2, and otherwise as [`Rasteriser::Plain`].
    #[default]
    Vector,
    /// One pixel at a time: the reference.
    Plain,
}

/// What is painted on, and with which palette.
pub struct Canvas<'a> {
    pub vram: &'a mut Vram,
    pub palette: &'a [u16; 256],
    pub rasteriser: Rasteriser,
}

impl Canvas<'_> {
    #[inline]
    pub fn paint(&mut self, shape: &Shape, brush: &Brush) {
        #[cfg(target_arch = "x86_64")]
        if self.rasteriser == Rasteriser::Vector && is_x86_feature_detected!("avx2") {
            // SAFETY: the host has AVX2.
            return unsafe { avx2::paint(self, shape, brush) };
        }
        plain::paint(self, shape, brush);
    }
}
