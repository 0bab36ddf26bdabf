//! Finished pictures.

use std::fmt;
use std::str::FromStr;

/// A picture's width and height in pixels, each from 1 to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

/// Text that is not a size.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "write a width and a height from 1 to {}, as in 1280x720",
    Size::MAX_SIDE
)]
pub struct BadSize;

impl Size {
    /// The longest side.
    pub const MAX_SIDE: u32 = 8192;

    /// The nearest size that there can be.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            width: width.clamp(1, Self::MAX_SIDE),
            height: height.clamp(1, Self::MAX_SIDE),
        }
    }

    /// Pixels across.
    pub fn width(self) -> u32 {
        self.width
    }

    /// Pixels down.
    pub fn height(self) -> u32 {
        self.height
    }

    /// The width over the height.
    pub fn aspect(self) -> f32 {
        self.width as f32 / self.height as f32
    }
}

impl FromStr for Size {
    type Err = BadSize;

    fn from_str(text: &str) -> Result<Self, BadSize> {
        let (width, height) = text.split_once(['x', 'X', '×']).ok_or(BadSize)?;
        let side = |text: &str| {
            let side = text.trim().parse().ok();
            side.filter(|side| (1..=Self::MAX_SIDE).contains(side))
        };
        let (width, height) = side(width).zip(side(height)).ok_or(BadSize)?;
        Ok(Self { width, height })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Rows of red, green and blue.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    size: Size,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// A picture of one colour.
    pub fn filled(size: Size, colour: [u8; 3]) -> Self {
        Self {
            size,
            pixels: vec![colour; size.width as usize * size.height as usize],
        }
    }

    /// Its size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Its pixels, row after row from the top.
    pub fn pixels(&self) -> &[[u8; 3]] {
        &self.pixels
    }

    pub(crate) fn rows_mut(&mut self) -> impl Iterator<Item = &mut [[u8; 3]]> {
        self.pixels.chunks_mut(self.size.width as usize)
    }

    /// Copies `other` in with its top left corner at (`x`, `y`), as far as it fits.
    pub fn paste(&mut self, other: &Self, x: u32, y: u32) {
        let rows = other.pixels.chunks(other.size.width as usize);
        for (to, from) in self.rows_mut().skip(y as usize).zip(rows) {
            for (to, from) in to.iter_mut().skip(x as usize).zip(from) {
                *to = *from;
            }
        }
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.width, self.size.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        written.expect("a picture's pixels fill its size, and memory takes any write");
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_two_sides_within_the_limit() {
        assert_eq!("640 X 480".parse(), Ok(Size::new(640, 480)));
        for bad in ["640", "0x480", "640x8193", "-1x5", "640x480x2", ""] {
            assert_eq!(bad.parse::<Size>(), Err(BadSize), "{bad}");
        }
    }
}
