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

    /// Copies `other` in with its top left corner at (`x`, `y`), as far as it fits.
    pub fn paste(&mut self, other: &Self, x: u16, y: u16) {
        let rows = self.pixels.chunks_mut(self.width.into()).skip(y.into());
        for (to, from) in rows.zip(other.pixels.chunks(other.width.into())) {
            for (to, from) in to.iter_mut().skip(x.into()).zip(from) {
                *to = *from;
            }
        }
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width.into(), self.height.into());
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
