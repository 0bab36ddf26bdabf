//! The size of a picture.

use std::fmt;
use std::str::FromStr;

/// A picture's width and height in pixels, each from 1 to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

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
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const REMEDY: &str = "write a width and a height from 1 to 8192, as in 1280x720";
        let side = |text: &str| match text.trim().parse() {
            Ok(side @ 1..=Self::MAX_SIDE) => Ok(side),
            _ => Err(REMEDY),
        };
        let (width, height) = text.split_once(['x', 'X', '×']).ok_or(REMEDY)?;
        Ok(Self::new(side(width)?, side(height)?))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_two_sides_within_the_limit() {
        assert_eq!("640 X 480".parse(), Ok(Size::new(640, 480)));
        for bad in ["640", "0x480", "640x8193", "-1x5", "640x480x2", ""] {
            assert!(bad.parse::<Size>().is_err(), "{bad}");
        }
    }
}
