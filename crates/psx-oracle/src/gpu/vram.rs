//! Video memory, and rectangles in it.

use psx_media::Picture;
use serde::{Deserialize, Serialize};

use crate::memory::Memory;

pub const WIDTH: usize = 1024;
pub const HEIGHT: usize = 512;
/// Halfwords from one row to the next on the host.
///
/// The spare ones, always zero, let a vector run past the end of a row, and spread a column of
/// pixels over all of the host's cache sets instead of two.
pub const STRIDE: usize = WIDTH + 32;
/// The top bit of a pixel: semi-transparent in a texture, protected in a frame.
pub const MASK_BIT: u16 = 0x8000;

/// A rectangle of halfwords. It wraps at the edges of video memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    pub x: u16,
    pub y: u16,
    pub width: u16,
    pub height: u16,
}

impl Region {
    pub fn pixels(self) -> u32 {
        u32::from(self.width) * u32::from(self.height)
    }
}

/// What GP0(E6h) makes of the mask bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Masking {
    /// Every pixel written gets the bit.
    pub set: bool,
    /// A pixel that has the bit is not overwritten.
    pub check: bool,
}

impl Masking {
    #[inline(always)]
    pub fn write(self, pixel: &mut u16, value: u16) {
        if !self.check || *pixel & MASK_BIT == 0 {
            *pixel = value | u16::from(self.set) << 15;
        }
    }
}

/// The three 5-bit channels of a pixel: red, green, blue.
#[inline(always)]
pub fn channels(pixel: u16) -> [u8; 3] {
    [
        pixel as u8 & 31,
        (pixel >> 5) as u8 & 31,
        (pixel >> 10) as u8 & 31,
    ]
}

/// The pixel with these 5-bit channels.
#[inline(always)]
pub fn pixel([r, g, b]: [u8; 3]) -> u16 {
    u16::from(r) | u16::from(g) << 5 | u16::from(b) << 10
}

/// One megabyte, as 512 rows of 1024 halfwords. Every coordinate wraps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vram(pub Memory<u16, { STRIDE * HEIGHT }>);

impl Vram {
    #[inline(always)]
    pub fn row(&self, y: usize) -> &[u16] {
        &self.0[y % HEIGHT * STRIDE..][..WIDTH]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, y: usize) -> &mut [u16] {
        &mut self.0[y % HEIGHT * STRIDE..][..WIDTH]
    }

    #[inline(always)]
    pub fn get(&self, x: usize, y: usize) -> u16 {
        self.row(y)[x % WIDTH]
    }

    /// Reads up to a row's worth of pixels.
    pub fn read(&self, x: usize, y: usize, pixels: &mut [u16]) {
        let row = self.row(y);
        let x = x % WIDTH;
        let (direct, wrapped) = pixels.split_at_mut(pixels.len().min(WIDTH - x));
        direct.copy_from_slice(&row[x..][..direct.len()]);
        wrapped.copy_from_slice(&row[..wrapped.len()]);
    }

    /// Up to a row's worth of pixels: those before the right edge, and those that wrap.
    fn run_mut(&mut self, x: usize, y: usize, length: usize) -> [&mut [u16]; 2] {
        let (before, after) = self.row_mut(y).split_at_mut(x % WIDTH);
        let direct = length.min(after.len());
        [&mut after[..direct], &mut before[..length - direct]]
    }

    /// Writes up to a row's worth of pixels.
    pub fn write(&mut self, x: usize, y: usize, pixels: &[u16], masking: Masking) {
        let [direct, wrapped] = self.run_mut(x, y, pixels.len());
        let (first, rest) = pixels.split_at(direct.len());
        for (run, values) in [(direct, first), (wrapped, rest)] {
            if masking == Masking::default() {
                run.copy_from_slice(values);
            } else {
                for (pixel, &value) in run.iter_mut().zip(values) {
                    masking.write(pixel, value);
                }
            }
        }
    }

    /// Copies `from` to `to`, which is the same size.
    ///
    /// Rows go from the top down, each read whole before it is written. So a move along a row
    /// is clean, and a move downwards over itself repeats its first rows.
    pub fn copy(&mut self, from: Region, to: Region, masking: Masking) {
        let row = &mut [0; WIDTH][..from.width.into()];
        for y in 0..usize::from(from.height) {
            self.read(from.x.into(), usize::from(from.y) + y, row);
            self.write(to.x.into(), usize::from(to.y) + y, row, masking);
        }
    }

    pub fn pixels(&self) -> impl Iterator<Item = u16> {
        (0..HEIGHT).flat_map(|y| self.row(y)).copied()
    }

    pub fn picture(&self) -> Picture {
        let pixels = self
            .pixels()
            .map(|pixel| channels(pixel).map(|level| level << 3));
        Picture::new(WIDTH as u16, HEIGHT as u16, pixels.collect())
    }
}
