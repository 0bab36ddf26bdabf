//! Pictures as PNG files.

use std::path::Path;

use miette::{IntoDiagnostic, Result};
use psx_oracle::Picture;

use crate::files;

pub fn save(path: &Path, picture: &Picture) -> Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width, picture.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header().into_diagnostic()?;
    writer.write_image_data(&picture.rgb).into_diagnostic()?;
    writer.finish().into_diagnostic()?;
    files::save(path, &bytes)
}
