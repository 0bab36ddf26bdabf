//! The vector painter: sixteen pixels at a time, one in each 16-bit lane.
//!
//! Each kind of brush has a loop of its own, made from [`run`]. What varies less often, such as
//! the blend's formula, is chosen inside the loop by branches that never change in one primitive.

mod lanes;
mod sampler;

use std::arch::x86_64::*;

use super::brush::{Blend, Brush, Depth, Tint};
use super::shape::{Point, Shape};
use super::{BATCH, Canvas};
use crate::gpu::vram::{HEIGHT, MASK_BIT, STRIDE, pixel};
use lanes::{Lanes, Ramp, channels, dither_row, first_lanes, join, select, splat, top_bit};
use sampler::Sampler;

// Const generics take no enums. A texture is known by its depth in bits, with 0 for none.
const UNTEXTURED: u8 = 0;
const UNTINTED: u8 = Tint::None as u8;
const FLAT: u8 = Tint::Flat as u8;
const SHADED: u8 = Tint::Shaded as u8;

#[target_feature(enable = "avx2")]
pub fn paint(canvas: &mut Canvas, shape: &Shape, brush: &Brush) {
    match brush.texture.map(|texture| texture.depth) {
        None if brush.tint == Tint::Shaded => by_mixing::<UNTEXTURED, SHADED>(canvas, shape, brush),
        None => by_mixing::<UNTEXTURED, FLAT>(canvas, shape, brush),
        Some(Depth::Four) => by_tint::<4>(canvas, shape, brush),
        Some(Depth::Eight) => by_tint::<8>(canvas, shape, brush),
        Some(Depth::Fifteen) => by_tint::<15>(canvas, shape, brush),
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn by_tint<const DEPTH: u8>(canvas: &mut Canvas, shape: &Shape, brush: &Brush) {
    match brush.tint {
        Tint::None => by_mixing::<DEPTH, UNTINTED>(canvas, shape, brush),
        Tint::Flat => by_mixing::<DEPTH, FLAT>(canvas, shape, brush),
        Tint::Shaded => by_mixing::<DEPTH, SHADED>(canvas, shape, brush),
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn by_mixing<const DEPTH: u8, const TINT: u8>(canvas: &mut Canvas, shape: &Shape, brush: &Brush) {
    if brush.blend.is_some() || brush.masking.check {
        run::<DEPTH, TINT, true>(canvas, shape, brush);
    } else {
        run::<DEPTH, TINT, false>(canvas, shape, brush);
    }
}

/// Paints a shape. With `MIXES`, the old pixels have a say: they are blended or may be protected.
#[inline(never)]
#[target_feature(enable = "avx2")]
fn run<const DEPTH: u8, const TINT: u8, const MIXES: bool>(
    canvas: &mut Canvas,
    shape: &Shape,
    brush: &Brush,
) {
    let textured = DEPTH != UNTEXTURED;
    let sampler = Sampler::<DEPTH, TINT, MIXES>::new(brush, canvas.palette);
    let [red, green, blue] = brush.colour;
    let ramps = [Ramp::new(red), Ramp::new(green), Ramp::new(blue)];
    let level = brush.colour.map(|plane| plane.at(Point { x: 0, y: 0 }));
    let tint = [
        splat(level[0].into()),
        splat(level[1].into()),
        splat(level[2].into()),
    ];
    let solid = splat(pixel(level.map(|level| level >> 3)));
    let forced = splat(u16::from(brush.masking.set) << 15);
    let protecting = splat(u16::from(brush.masking.check) << 15);
    let memory = &mut *canvas.vram.0;

    for span in shape.spans() {
        let Point { x, y } = span.start;
        let dither = dither_row(span.start, brush.dithers);
        let mut shades = [
            ramps[0].start(span.start),
            ramps[1].start(span.start),
            ramps[2].start(span.start),
        ];
        let mut texel_at = sampler.start(span.start);
        let mut index = y as usize % HEIGHT * STRIDE + x as usize;
        let mut left = span.length;
        loop {
            let texels = if textured {
                sampler.next(memory, &mut texel_at, left)
            } else {
                solid
            };
            let front = if TINT == UNTINTED || TINT == FLAT && !textured {
                texels
            } else {
                let mut levels = tint;
                for i in 0..3 {
                    if TINT == SHADED {
                        levels[i] = ramps[i].next(&mut shades[i]);
                    }
                    if textured {
                        let product = _mm256_mullo_epi16(levels[i], channels(texels)[i]);
                        levels[i] = _mm256_srli_epi16::<4>(product);
                    }
                    levels[i] = narrow(levels[i], dither);
                }
                let flags = _mm256_and_si256(texels, splat(if textured { MASK_BIT } else { 0 }));
                _mm256_or_si256(join(levels), flags)
            };

            debug_assert!(index + BATCH <= memory.len());
            // SAFETY: a span lies within a row, and each row is followed by a batch of spare pixels.
            let target = unsafe { memory.as_mut_ptr().add(index).cast::<Lanes>() };
            let new = if !textured && !MIXES && left > BATCH {
                _mm256_or_si256(front, forced)
            } else {
                // SAFETY: as above.
                let back = unsafe { target.read_unaligned() };
                let mut front = front;
                let mut drawn = first_lanes(left);
                if textured {
                    drawn = _mm256_andnot_si256(_mm256_cmpeq_epi16(texels, splat(0)), drawn);
                }
                if MIXES {
                    drawn = _mm256_andnot_si256(top_bit(_mm256_and_si256(back, protecting)), drawn);
                    if let Some(blend) = brush.blend {
                        let mixed = mix(blend, back, front);
                        let flagged = _mm256_or_si256(mixed, splat(MASK_BIT));
                        front = if textured {
                            select(top_bit(texels), flagged, front)
                        } else {
                            mixed
                        };
                    }
                }
                select(drawn, _mm256_or_si256(front, forced), back)
            };
            // SAFETY: as above.
            unsafe { target.write_unaligned(new) };
            if left <= BATCH {
                break;
            }
            left -= BATCH;
            index += BATCH;
        }
    }
}

/// Dithers levels of up to nine bits, and cuts them to five.
#[inline]
#[target_feature(enable = "avx2")]
fn narrow(levels: Lanes, dither: Lanes) -> Lanes {
    let dithered = _mm256_srai_epi16::<3>(_mm256_add_epi16(levels, dither));
    _mm256_min_epi16(_mm256_max_epi16(dithered, splat(0)), splat(31))
}

/// Blends whole pixels, each channel where it lies. The result has no mask bit.
#[inline]
#[target_feature(enable = "avx2")]
fn mix(blend: Blend, back: Lanes, front: Lanes) -> Lanes {
    let and = |pixels: Lanes, bits: u16| _mm256_and_si256(pixels, splat(bits));
    let or3 = |a: Lanes, b: Lanes, c: Lanes| _mm256_or_si256(_mm256_or_si256(a, b), c);
    let add = |front: Lanes| {
        let sum = |bits: u16| {
            let total = _mm256_add_epi16(and(back, bits), and(front, bits));
            _mm256_min_epu16(total, splat(bits))
        };
        or3(sum(0x001f), sum(0x03e0), sum(0x7c00))
    };
    match blend {
        Blend::Average => {
            let shared = and(_mm256_and_si256(back, front), 0x7fff);
            let differing = and(_mm256_xor_si256(back, front), 0x7bde);
            _mm256_add_epi16(shared, _mm256_srli_epi16::<1>(differing))
        }
        Blend::Add => add(front),
        Blend::Subtract => {
            let rest = |bits: u16| _mm256_subs_epu16(and(back, bits), and(front, bits));
            or3(rest(0x001f), rest(0x03e0), rest(0x7c00))
        }
        Blend::AddQuarter => add(and(_mm256_srli_epi16::<2>(front), 0x1ce7)),
    }
}
