//! The settings that GP0(E1h) to GP0(E6h) give to all later drawing.

use serde::{Deserialize, Serialize};

use super::raster::{Blend, Bounds, Depth, Point, Texture, Window};
use super::vram::Masking;

const DITHER: u16 = 1 << 9;
const DRAW_TO_DISPLAY: u16 = 1 << 10;
const SECOND_BANK: u16 = 1 << 11;
const FLIP_X: u16 = 1 << 12;
const FLIP_Y: u16 = 1 << 13;

/// The drawing settings, each as its command gave it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Environment {
    /// The texture page, blend, dither and flips.
    mode: u16,
    window: u32,
    top_left: u32,
    bottom_right: u32,
    offset: u32,
    pub masking: Masking,
    /// Whether GP1(09h) lets a texture page name the second megabyte, which no console has.
    pub second_bank: bool,
}

/// The low 11 bits of `bits`, signed: the width of every screen coordinate.
#[inline(always)]
pub fn coordinate(bits: u32) -> i32 {
    (bits << 21) as i32 >> 21
}

impl Environment {
    pub fn reset(&mut self) {
        *self = Self {
            second_bank: self.second_bank,
            ..Self::default()
        };
    }

    /// Carries out one of GP0(E0h) to GP0(FFh).
    pub fn set(&mut self, word: u32) {
        match word >> 24 {
            0xe1 => {
                self.mode = word as u16 & (DITHER | DRAW_TO_DISPLAY | FLIP_X | FLIP_Y);
                self.set_page(word as u16);
            }
            0xe2 => self.window = word & 0xf_ffff,
            0xe3 => self.top_left = word & 0xf_ffff,
            0xe4 => self.bottom_right = word & 0xf_ffff,
            0xe5 => self.offset = word & 0x3f_ffff,
            0xe6 => {
                self.masking.set = word & 1 != 0;
                self.masking.check = word & 2 != 0;
            }
            _ => {}
        }
    }

    /// Takes the part of the mode that a textured polygon carries with it.
    #[inline]
    pub fn set_page(&mut self, attribute: u16) {
        let taken = 0x1ff | if self.second_bank { SECOND_BANK } else { 0 };
        self.mode = self.mode & !(0x1ff | SECOND_BANK) | attribute & taken;
    }

    /// The setting that GP1(10h) reads at `index`, if there is one.
    pub fn recall(&self, index: u32) -> Option<u32> {
        match index {
            2 => Some(self.window),
            3 => Some(self.top_left),
            4 => Some(self.bottom_right),
            5 => Some(self.offset),
            _ => None,
        }
    }

    /// These settings' bits of the status register.
    pub fn status(&self) -> u32 {
        u32::from(self.mode & 0x7ff)
            | u32::from(self.masking.set) << 11
            | u32::from(self.masking.check) << 12
            | u32::from(self.mode & SECOND_BANK) << 4
    }

    /// The drawing area.
    #[inline]
    pub fn area(&self) -> Bounds {
        Bounds {
            left: self.top_left as i32 & 0x3ff,
            top: self.top_left as i32 >> 10 & 0x3ff,
            right: (self.bottom_right as i32 & 0x3ff) + 1,
            bottom: (self.bottom_right as i32 >> 10 & 0x3ff) + 1,
        }
    }

    /// Where a vertex word points, with the drawing offset.
    #[inline]
    pub fn point(&self, word: u32) -> Point {
        Point {
            x: coordinate(word) + coordinate(self.offset),
            y: coordinate(word >> 16) + coordinate(self.offset >> 11),
        }
    }

    #[inline]
    pub fn depth(&self) -> Depth {
        match self.mode >> 7 & 3 {
            0 => Depth::Four,
            1 => Depth::Eight,
            _ => Depth::Fifteen,
        }
    }

    #[inline]
    pub fn texture(&self) -> Texture {
        let window = |shift: u32| {
            let mask = (self.window >> shift << 3) as u8;
            Window {
                keep: !mask,
                force: (self.window >> (shift + 10) << 3) as u8 & mask,
            }
        };
        Texture {
            x: (self.mode & 0xf) * 64,
            y: (self.mode >> 4 & 1) * 256,
            depth: self.depth(),
            window: [window(0), window(5)],
        }
    }

    #[inline]
    pub fn blend(&self) -> Blend {
        match self.mode >> 5 & 3 {
            0 => Blend::Average,
            1 => Blend::Add,
            2 => Blend::Subtract,
            _ => Blend::AddQuarter,
        }
    }

    pub fn dithers(&self) -> bool {
        self.mode & DITHER != 0
    }

    pub fn draws_to_display(&self) -> bool {
        self.mode & DRAW_TO_DISPLAY != 0
    }

    /// Whether rectangles read their texture backwards, in x and in y.
    pub fn flips(&self) -> [bool; 2] {
        [self.mode & FLIP_X != 0, self.mode & FLIP_Y != 0]
    }
}
