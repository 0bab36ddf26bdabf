//! Pictures as PNG files.

use std::io::Cursor;
use std::path::Path;

use miette::Result;
use psx_oracle::Picture;

use crate::files;

pub fn load(path: &Path) -> Result<Picture> {
    let decode = |bytes: Vec<u8>| -> Result<Picture, png::DecodingError> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut samples)?;
        let pixels = samples.chunks_exact(frame.color_type.samples());
        let pixels = pixels.map(|pixel| match *pixel {
            [r, g, b, ..] => [r, g, b],
            _ => [pixel[0]; 3],
        });
        Ok(Picture::new(
            frame.width as u16,
            frame.height as u16,
            pixels.collect(),
        ))
    };
    decode(files::read(path)?).map_err(|error| files::unreadable(path, error))
}

pub fn save(path: &Path, picture: &Picture) -> Result<()> {
    files::save(path, &picture.to_png())
}
