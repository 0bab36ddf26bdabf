//! Fetches sixteen texels.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice, pod_read_unaligned};

use super::lanes::{Lanes, Ramp, select, splat, top_bit};
use crate::gpu::raster::BATCH;
use crate::gpu::raster::brush::{Brush, Plane};
use crate::gpu::raster::shape::Point;
use crate::gpu::vram::{HEIGHT, STRIDE, WIDTH};

type Memory = [u16; STRIDE * HEIGHT];

/// A texture page of `DEPTH` bits a texel, and a primitive's way across it.
///
/// The other two parameters only give each painting loop a sampler of its own. The compiler then
/// inlines it, which it cannot be told to do for a function with a target feature.
pub struct Sampler<'a, const DEPTH: u8, const TINT: u8, const MIXES: bool> {
    ramps: [Ramp; 2],
    /// The window, for u and for v.
    keep: [Lanes; 2],
    force: [Lanes; 2],
    /// The page's left edge in bytes, and its top row.
    left: u16,
    top: u16,
    /// Whether each pixel takes the texel after its neighbour's, as a sprite's do.
    runs_along_rows: bool,
    palette: &'a [u16; 256],
    /// The low and the high bytes of the first sixteen colours, as tables for a shuffle.
    small_palette: [Lanes; 2],
}

impl<'a, const DEPTH: u8, const TINT: u8, const MIXES: bool> Sampler<'a, DEPTH, TINT, MIXES> {
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn new(brush: &Brush, palette: &'a [u16; 256]) -> Self {
        let texture = brush.texture.unwrap_or_default();
        let [u, v] = brush.texel;
        let [across, down] = texture.window;
        let by_byte = _mm_setr_epi8(0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15);
        let sixteen = pod_read_unaligned(cast_slice(&palette[..16]));
        let sorted = _mm256_shuffle_epi8(sixteen, _mm256_broadcastsi128_si256(by_byte));
        Self {
            ramps: [Ramp::new(u), Ramp::new(v)],
            keep: [splat(across.keep.into()), splat(down.keep.into())],
            force: [splat(across.force.into()), splat(down.force.into())],
            left: texture.x % WIDTH as u16 * 2,
            top: texture.y & 256,
            runs_along_rows: u.per_column == Plane::ONE << Plane::RAISE
                && v.per_column == 0
                && across.keep == 0xff
                && usize::from(texture.x + texture.region().width) <= WIDTH,
            palette,
            small_palette: [
                _mm256_permute4x64_epi64::<0b10_00_10_00>(sorted),
                _mm256_permute4x64_epi64::<0b11_01_11_01>(sorted),
            ],
        }
    }

    /// The position for the batch that starts at `point`.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn start(&self, point: Point) -> [Lanes; 2] {
        [self.ramps[0].start(point), self.ramps[1].start(point)]
    }

    /// The texels at `position`, which moves on by a batch. Only the first `wanted` need be right.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn next(&self, memory: &Memory, position: &mut [Lanes; 2], wanted: usize) -> Lanes {
        let mut windowed = |i: usize| {
            let kept = _mm256_and_si256(self.ramps[i].next(&mut position[i]), self.keep[i]);
            _mm256_or_si256(kept, self.force[i])
        };
        let (u, v) = (windowed(0), windowed(1));
        let first_u = _mm256_cvtsi256_si32(u) as usize & 0xff;
        if self.runs_along_rows && first_u + wanted.min(BATCH) <= 256 {
            self.in_a_row(memory, first_u, _mm256_cvtsi256_si32(v) as usize & 0xff)
        } else {
            self.scattered(memory, u, v, wanted)
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn in_a_row(&self, memory: &Memory, u: usize, v: usize) -> Lanes {
        let start = (usize::from(self.top) + v) * STRIDE * 2 + usize::from(self.left);
        let row: &[u8] = &cast_slice(memory)[start..];
        match DEPTH {
            4 => {
                let nibbles = pod_read_unaligned::<u128>(&row[u / 2..][..16]) >> (u % 2 * 4);
                let bytes = _mm_cvtsi64_si128(nibbles as i64);
                let spread = _mm_unpacklo_epi8(bytes, _mm_srli_epi16::<4>(bytes));
                self.look_up_nibbles(_mm256_cvtepu8_epi16(spread))
            }
            8 => {
                let indices = &row[u..][..BATCH];
                collect(BATCH, |lane| self.palette[usize::from(indices[lane])])
            }
            _ => pod_read_unaligned(&row[2 * u..][..2 * BATCH]),
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn scattered(&self, memory: &Memory, u: Lanes, v: Lanes, wanted: usize) -> Lanes {
        let bytes_across = match DEPTH {
            4 => _mm256_srli_epi16::<1>(u),
            8 => u,
            _ => _mm256_add_epi16(u, u),
        };
        let x = _mm256_add_epi16(bytes_across, splat(self.left));
        let x = _mm256_and_si256(x, splat(2 * WIDTH as u16 - 1));
        let y = _mm256_add_epi16(v, splat(self.top));
        let weights = _mm256_set1_epi32(1 | (2 * STRIDE as i32) << 16);
        let low: [u32; 8] = cast(_mm256_madd_epi16(_mm256_unpacklo_epi16(x, y), weights));
        let high: [u32; 8] = cast(_mm256_madd_epi16(_mm256_unpackhi_epi16(x, y), weights));
        // Read back from memory, an offset costs one load; out of a register it costs more.
        let offsets = [low, high];
        let offsets = std::hint::black_box(&offsets);
        let fetched = collect(wanted, |lane| {
            let offset = offsets[lane / 4 % 2][lane / 8 * 4 + lane % 4];
            // SAFETY: x is within a row and y is under 512, and each row is followed by spare bytes.
            let texel = unsafe { memory.as_ptr().byte_add(offset as usize).read_unaligned() };
            if DEPTH == 8 {
                self.palette[usize::from(texel as u8)]
            } else {
                texel
            }
        });
        match DEPTH {
            4 => {
                let is_odd = top_bit(_mm256_slli_epi16::<15>(u));
                self.look_up_nibbles(select(is_odd, _mm256_srli_epi16::<4>(fetched), fetched))
            }
            _ => fetched,
        }
    }

    /// The colours that the low four bits of each lane name.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn look_up_nibbles(&self, indices: Lanes) -> Lanes {
        // A shuffle gives zero for a byte whose top bit is set.
        let indices = _mm256_or_si256(_mm256_and_si256(indices, splat(0xf)), splat(0x8000));
        let [low, high] = self.small_palette;
        let high = _mm256_slli_epi16::<8>(_mm256_shuffle_epi8(high, indices));
        _mm256_or_si256(_mm256_shuffle_epi8(low, indices), high)
    }
}

/// Fills at least the first `wanted` lanes, one by one. On many hosts that beats a gather.
#[inline]
#[target_feature(enable = "avx2")]
fn collect(wanted: usize, lane: impl Fn(usize) -> u16) -> Lanes {
    let at = |n: usize| lane(n) as i16;
    let low = _mm_setr_epi16(at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7));
    if wanted <= 8 {
        return _mm256_zextsi128_si256(low);
    }
    let high = _mm_setr_epi16(at(8), at(9), at(10), at(11), at(12), at(13), at(14), at(15));
    _mm256_set_m128i(high, low)
}
