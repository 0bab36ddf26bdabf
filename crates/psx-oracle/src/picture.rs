//! A picture taken from the console.

/// The screen or the whole of video memory, as 8-bit RGB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// Three bytes a pixel, row by row from the top left.
    pub rgb: Vec<u8>,
}

impl Picture {
    /// The picture as a PNG file. One with no pixels becomes a single black one.
    ///
    /// # Panics
    /// If `rgb` is not three bytes for each pixel.
    pub fn to_png(&self) -> Vec<u8> {
        let (width, height, rgb) = match self.rgb.is_empty() {
            true => (1, 1, &[0; 3][..]),
            false => (self.width, self.height, &self.rgb[..]),
        };
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(rgb).and_then(|()| writer.finish()))
            .expect("a picture has three bytes for each pixel");
        file
    }
}
