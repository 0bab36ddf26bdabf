//! The reference painter: one pixel at a time.

use std::array::from_fn;

use super::brush::{Blend, Brush, Colour, DITHER, Depth, Texture, Tint};
use super::shape::{Point, Shape};
use super::{BATCH, Canvas};
use crate::gpu::vram::{MASK_BIT, Vram, channels, pixel};

pub fn paint(canvas: &mut Canvas, shape: &Shape, brush: &Brush) {
    for span in shape.spans() {
        let point = |i: usize| Point {
            x: span.start.x + i as i32,
            y: span.start.y,
        };
        for first in (0..span.length).step_by(BATCH) {
            let batch = first..span.length.min(first + BATCH);
            let mut texels = [None; BATCH];
            if let Some(texture) = brush.texture {
                for i in batch.clone() {
                    let at = brush.texel.map(|plane| plane.at(point(i)));
                    texels[i - first] = Some(sample(canvas, texture, at));
                }
            }
            for i in batch {
                let colour = brush.colour.map(|plane| plane.at(point(i)));
                plot(canvas.vram, point(i), colour, texels[i - first], brush);
            }
        }
    }
}

#[inline]
fn sample(canvas: &Canvas, texture: Texture, [u, v]: [u8; 2]) -> u16 {
    let (u, v) = (texture.window[0].apply(u), texture.window[1].apply(v));
    let halfword = |x: usize| {
        let (left, top) = (usize::from(texture.x), usize::from(texture.y));
        canvas.vram.get(left + x, top + v)
    };
    match texture.depth {
        Depth::Four => canvas.palette[usize::from(halfword(u / 4) >> (u % 4 * 4) & 0xf)],
        Depth::Eight => canvas.palette[usize::from(halfword(u / 2) >> (u % 2 * 8) & 0xff)],
        Depth::Fifteen => halfword(u),
    }
}

/// Draws one pixel, at a `point` that the clip allows.
#[inline]
pub fn plot(vram: &mut Vram, point: Point, colour: Colour, texel: Option<u16>, brush: &Brush) {
    let (x, y) = (point.x as usize, point.y as usize);
    let dither = if brush.dithers {
        DITHER[y % 4][x % 4]
    } else {
        0
    };
    let narrow = |level: i16| (level + dither).clamp(0, 0xff) as u8 >> 3;
    let front = match texel {
        None => colour.map(|level| narrow(level.into())),
        // The one value that is not drawn at all.
        Some(0) => return,
        Some(texel) if brush.tint == Tint::None => channels(texel),
        Some(texel) => {
            from_fn(|i| narrow((i16::from(channels(texel)[i]) * i16::from(colour[i])) >> 4))
        }
    };
    let target = &mut vram.row_mut(y)[x];
    let mixed = match brush.blend {
        Some(blend) if texel.is_none_or(|texel| texel & MASK_BIT != 0) => {
            from_fn(|i| mix(blend, channels(*target)[i], front[i]))
        }
        _ => front,
    };
    brush
        .masking
        .write(target, pixel(mixed) | texel.unwrap_or(0) & MASK_BIT);
}

fn mix(blend: Blend, back: u8, front: u8) -> u8 {
    match blend {
        Blend::Average => (back + front) / 2,
        Blend::Add => (back + front).min(31),
        Blend::Subtract => back.saturating_sub(front),
        Blend::AddQuarter => (back + front / 4).min(31),
    }
}
