//! One piece of painting, with all that it needs of the GPU's settings at the time.

use serde::{Deserialize, Serialize};

use crate::gpu::raster::{
    Bounds, Brush, Canvas, Clip, Colour, Line, Rasteriser, Shape, Tint, Triangle,
};
use crate::gpu::vram::{Region, Vram};
use crate::memory::Memory;

/// All that painting reads and writes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Surface {
    pub vram: Vram,
    /// The colours of the palette cache.
    palette: Memory<u16, 256>,
}

#[derive(Clone, Copy, Debug)]
pub enum Job {
    /// Fills the palette cache from part of a row.
    Palette(Region),
    /// Its brush has yet to be given the planes through the vertices' colours and texels.
    Triangle {
        triangle: Triangle,
        colours: [Colour; 3],
        texels: [[u8; 2]; 3],
        clip: Clip,
        brush: Brush,
    },
    Rectangle(Bounds, Clip, Brush),
    Line(Line, Clip, Brush),
}

impl Job {
    /// About how long it takes, as the pixels that could be painted in that time.
    #[inline]
    pub fn size(&self) -> u32 {
        const SET_UP: u32 = 200;
        SET_UP
            + match self {
                Self::Palette(_) => 0,
                Self::Triangle { triangle, .. } => triangle.visible.pixels() / 2,
                Self::Rectangle(visible, ..) => visible.pixels(),
                Self::Line(line, ..) => 8 * line.pixels(),
            }
    }
}

impl Surface {
    #[inline(always)]
    pub fn paint(&mut self, job: Job, rasteriser: Rasteriser) {
        match job {
            Job::Palette(Region { x, y, width, .. }) => {
                let colours = &mut self.palette[..width.into()];
                self.vram.read(x.into(), y.into(), colours);
            }
            Job::Triangle {
                triangle,
                colours,
                texels,
                clip,
                mut brush,
            } => {
                if brush.tint == Tint::Shaded {
                    brush.colour = triangle.planes(colours);
                }
                if brush.texture.is_some() {
                    brush.texel = triangle.planes(texels);
                }
                self.canvas(rasteriser).paint(&triangle.shape(clip), &brush);
            }
            Job::Rectangle(visible, clip, brush) => {
                (self.canvas(rasteriser)).paint(&Shape::rectangle(visible, clip), &brush);
            }
            Job::Line(line, clip, brush) => line.draw(&mut self.vram, clip, &brush),
        }
    }

    #[inline(always)]
    fn canvas(&mut self, rasteriser: Rasteriser) -> Canvas<'_> {
        Canvas {
            vram: &mut self.vram,
            palette: &self.palette,
            rasteriser,
        }
    }
}
