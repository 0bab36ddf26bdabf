//! The part of video memory that goes to the television, and in what form.

use psx_media::Picture;
use serde::{Deserialize, Serialize};

use super::vram::{HEIGHT, Vram, channels};

const TALL: u8 = 1 << 2;
const PAL: u8 = 1 << 3;
const TRUE_COLOUR: u8 = 1 << 4;
const INTERLACED: u8 = 1 << 5;
const WIDTH_368: u8 = 1 << 6;

/// The width and height of an ordinary picture, in ticks of the video clock and in lines.
const USUAL_TICKS: u16 = 2560;
const USUAL_LINES: u16 = 240;
/// The most that a line has room for between its synchronising pulses.
const MOST_TICKS: u16 = 2880;

/// The settings of GP1(03h) and GP1(05h) to GP1(08h).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Display {
    is_off: bool,
    /// The picture's top left corner in video memory.
    x: u16,
    y: u16,
    /// Where the picture starts and ends in a line, in ticks of the video clock.
    ticks: [u16; 2],
    /// The lines of a field at which it starts and ends.
    lines: [u16; 2],
    mode: u8,
}

impl Display {
    pub fn new(pal: bool) -> Self {
        Self {
            is_off: true,
            x: 0,
            y: 0,
            ticks: [0x200, 0x200 + USUAL_TICKS],
            lines: [0x10, 0x10 + USUAL_LINES],
            mode: if pal { PAL } else { 0 },
        }
    }

    /// Carries out a GP1 command, if it is one of the display's.
    pub fn set(&mut self, command: u32, word: u32) {
        let pair = |bits: u32| [word, word >> bits].map(|half| half as u16 & ((1 << bits) - 1));
        match command {
            0x03 => self.is_off = word & 1 != 0,
            0x05 => [self.x, self.y] = pair(10),
            0x06 => self.ticks = pair(12),
            0x07 => self.lines = pair(10),
            0x08 => self.mode = word as u8,
            _ => {}
        }
    }

    /// These settings' bits of the status register.
    pub fn status(&self) -> u32 {
        let mode = u32::from(self.mode);
        (mode >> 7) << 14
            | (mode >> 6 & 1) << 16
            | (mode & 0x3f) << 17
            | u32::from(self.is_off) << 23
    }

    pub fn is_on(&self) -> bool {
        !self.is_off
    }

    pub fn is_pal(&self) -> bool {
        self.mode & PAL != 0
    }

    pub fn is_interlaced(&self) -> bool {
        self.mode & INTERLACED != 0
    }

    /// Whether the two fields show alternate rows of one picture.
    pub fn is_tall(&self) -> bool {
        self.is_interlaced() && self.mode & TALL != 0
    }

    pub fn starts_on_odd_row(&self) -> bool {
        self.y & 1 != 0
    }

    /// Ticks of the video clock in one pixel.
    pub fn ticks_per_dot(&self) -> u16 {
        match self.mode & WIDTH_368 {
            0 => [10, 8, 5, 4][usize::from(self.mode & 3)],
            _ => 7,
        }
    }

    /// The ticks of a line that show the picture. An empty range counts as the usual one.
    pub fn shown_ticks(&self) -> u16 {
        match self.ticks[1].saturating_sub(self.ticks[0]) {
            0 => USUAL_TICKS,
            ticks => ticks.min(MOST_TICKS),
        }
    }

    /// The lines of a field that show the picture. An empty range counts as the usual one.
    pub fn shown_lines(&self) -> u16 {
        match self.lines[1].saturating_sub(self.lines[0]) {
            0 => USUAL_LINES,
            lines => lines.min(if self.is_pal() { 304 } else { 256 }),
        }
    }

    /// The picture without its borders, one pixel a dot.
    pub fn picture(&self, vram: &Vram) -> Picture {
        let width = usize::from((self.shown_ticks() / self.ticks_per_dot() + 2) & !3).max(4);
        let height = (usize::from(self.shown_lines()) << u32::from(self.is_tall())).min(HEIGHT);
        let mut pixels = vec![[0; 3]; width * height];
        if !self.is_off {
            for (y, line) in pixels.chunks_exact_mut(width).enumerate() {
                self.scan(line.as_flattened_mut(), |x| {
                    vram.get(usize::from(self.x) + x, usize::from(self.y) + y)
                });
            }
        }
        Picture::new(width as u16, height as u16, pixels)
    }

    fn scan(&self, line: &mut [u8], halfword: impl Fn(usize) -> u16) {
        if self.mode & TRUE_COLOUR != 0 {
            for (x, bytes) in line.as_chunks_mut().0.iter_mut().enumerate() {
                *bytes = halfword(x).to_le_bytes();
            }
        } else {
            for (x, rgb) in line.as_chunks_mut().0.iter_mut().enumerate() {
                *rgb = channels(halfword(x)).map(|level| level << 3 | level >> 2);
            }
        }
    }
}
