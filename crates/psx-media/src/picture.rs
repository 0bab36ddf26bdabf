//! A decoded picture.

/// A picture in 24-bit colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    width: u16,
    height: u16,
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The picture whose red, green and blue at each x and y are `colour`'s.
    pub fn from_fn(width: u16, height: u16, mut colour: impl FnMut(u16, u16) -> [u8; 3]) -> Self {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self {
            width,
            height,
            pixels: places.map(|(x, y)| colour(x, y)).collect(),
        }
    }

    /// Pixels across.
    pub fn width(&self) -> u16 {
        self.width
    }

    /// Pixels down.
    pub fn height(&self) -> u16 {
        self.height
    }

    /// Red, green and blue, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 3]] {
        &self.pixels
    }
}
