//! Sixteen pixels, or sixteen values of a plane, in one register.

use std::arch::x86_64::*;

use bytemuck::cast;

use crate::gpu::raster::BATCH;
use crate::gpu::raster::brush::{DITHER, Plane};
use crate::gpu::raster::shape::Point;

pub type Lanes = __m256i;

#[inline]
#[target_feature(enable = "avx2")]
pub fn splat(value: u16) -> Lanes {
    _mm256_set1_epi16(value as i16)
}

/// All ones in the lanes whose top bit is set.
#[inline]
#[target_feature(enable = "avx2")]
pub fn top_bit(lanes: Lanes) -> Lanes {
    _mm256_srai_epi16::<15>(lanes)
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn select(mask: Lanes, set: Lanes, clear: Lanes) -> Lanes {
    _mm256_blendv_epi8(clear, set, mask)
}

/// All ones in the first `count` lanes.
#[inline]
#[target_feature(enable = "avx2")]
pub fn first_lanes(count: usize) -> Lanes {
    let lane = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    _mm256_cmpgt_epi16(splat(count as u16), lane)
}

/// The red, green and blue of each pixel.
#[inline]
#[target_feature(enable = "avx2")]
pub fn channels(pixels: Lanes) -> [Lanes; 3] {
    [
        _mm256_and_si256(pixels, splat(31)),
        _mm256_and_si256(_mm256_srli_epi16::<5>(pixels), splat(31)),
        _mm256_and_si256(_mm256_srli_epi16::<10>(pixels), splat(31)),
    ]
}

/// The pixels with these channels.
#[inline]
#[target_feature(enable = "avx2")]
pub fn join([red, green, blue]: [Lanes; 3]) -> Lanes {
    let upper = _mm256_or_si256(_mm256_slli_epi16::<5>(green), _mm256_slli_epi16::<10>(blue));
    _mm256_or_si256(red, upper)
}

/// The dither offsets of the pixels from `start` on.
#[inline]
#[target_feature(enable = "avx2")]
pub fn dither_row(start: Point, dithers: bool) -> Lanes {
    /// Four offsets for each place in the pattern, and then none at all.
    const ROWS: [[i16; 4]; 32] = {
        let mut rows = [[0; 4]; 32];
        let mut n = 0;
        while n < 64 {
            rows[n / 4][n % 4] = DITHER[n / 16][(n / 4 + n) % 4];
            n += 1;
        }
        rows
    };
    let place = (start.y & 3) << 2 | start.x & 3;
    _mm256_set1_epi64x(cast(ROWS[place as usize | usize::from(!dithers) << 4]))
}

/// A plane along a row, as 8.8 values.
///
/// A plane has 12 bits of fraction, but sixteen steps have only 8. So the lanes need 32 bits once,
/// at the start of a span, and stay exact in 16 from there on.
pub struct Ramp {
    plane: Plane,
    /// What the even and the odd pixels of a batch add to the first one's word.
    even: Lanes,
    odd: Lanes,
    per_batch: Lanes,
}

impl Ramp {
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn new(plane: Plane) -> Self {
        let step = _mm256_set1_epi32(plane.per_column);
        let even = _mm256_mullo_epi32(step, _mm256_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14));
        Self {
            plane,
            even,
            odd: _mm256_add_epi32(even, step),
            per_batch: splat((plane.per_column.wrapping_mul(BATCH as i32) >> 16) as u16),
        }
    }

    /// The position for the batch that starts at `point`.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn start(&self, point: Point) -> Lanes {
        let first = _mm256_set1_epi32(self.plane.word_at(point));
        let even = _mm256_srli_epi32::<16>(_mm256_add_epi32(first, self.even));
        _mm256_blend_epi16::<0b1010_1010>(even, _mm256_add_epi32(first, self.odd))
    }

    /// The bytes at `position`, which moves on by a batch.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn next(&self, position: &mut Lanes) -> Lanes {
        let bytes = _mm256_srli_epi16::<8>(*position);
        *position = _mm256_add_epi16(*position, self.per_batch);
        bytes
    }
}
