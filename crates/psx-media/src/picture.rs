//! Pictures, and PNG files of them.

/// A picture in 24-bit colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    width: u16,
    height: u16,
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The picture with these pixels, row by row from the top.
    ///
    /// # Panics
    /// If there are not `width` times `height` of them.
    pub fn new(width: u16, height: u16, pixels: Vec<[u8; 3]>) -> Self {
        assert_eq!(pixels.len(), usize::from(width) * usize::from(height));
        Self {
            width,
            height,
            pixels,
        }
    }

    /// The picture whose red, green and blue at each x and y are `colour`'s.
    pub fn from_fn(width: u16, height: u16, mut colour: impl FnMut(u16, u16) -> [u8; 3]) -> Self {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self::new(width, height, places.map(|(x, y)| colour(x, y)).collect())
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

    /// The same, to draw on.
    pub fn pixels_mut(&mut self) -> &mut [[u8; 3]] {
        &mut self.pixels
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

    /// The bytes of a PNG file. A picture with no pixels becomes a single black one.
    pub fn to_png(&self) -> Vec<u8> {
        png(self.width.into(), &self.pixels)
            .or_else(|| png(1, &[[0; 3]]))
            .unwrap_or_default()
    }
}

/// A PNG file of rows of red, green and blue, with opacity too if `N` is 4. There is none unless the
/// pixels fill one or more rows.
pub fn png<const N: usize>(width: u32, pixels: &[[u8; N]]) -> Option<Vec<u8>> {
    let height = u32::try_from(pixels.len()).ok()?.checked_div(width)?;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(if N == 4 {
        png::ColorType::Rgba
    } else {
        png::ColorType::Rgb
    });
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(pixels.as_flattened()).ok()?;
    writer.finish().ok()?;
    Some(bytes)
}
