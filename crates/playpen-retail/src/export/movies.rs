//! Stills as PNG files, and each movie as a sheet of its frames and a WAV file.

use playpen_content::Result;
use psx_media::{Picture, wav};

use super::{Output, pictures};
use crate::disc::files::File;
use crate::disc::image::Image;
use crate::format::movie;

const COLUMNS: usize = 6;
/// The most frames on a sheet.
const MAX_FRAMES: u32 = 36;

pub fn still(image: &Image, file: File, out: &mut Output<'_>) -> Result<()> {
    let picture = movie::still(image.read(file)?.bytes())?;
    out.write("stills", &format!("{}.png", file.0), &sheet(&[picture])?)
}

pub fn movie(image: &Image, file: File, out: &mut Output<'_>) -> Result<()> {
    // The length is not known until the end, so every other frame is dropped whenever the sheet is full.
    let mut kept = Vec::new();
    let mut stride = 1;
    let movie = image.movie(file, |number, picture| {
        if (number - 1) == stride * MAX_FRAMES {
            kept = std::mem::take(&mut kept).into_iter().step_by(2).collect();
            stride *= 2;
        }
        if (number - 1) % stride == 0 {
            kept.push(picture);
        }
    })?;
    out.write("movies", &format!("{}.png", file.0), &sheet(&kept)?)?;
    if movie.sound.frames.is_empty() {
        return Ok(());
    }
    let sound = wav::stereo(&movie.sound.frames, movie.sound.rate());
    out.write("movies", &format!("{}.wav", file.0), &sound)
}

/// A PNG of one or more pictures of the same size, in rows.
fn sheet(all: &[Picture]) -> Result<Vec<u8>> {
    let width = usize::from(all[0].width());
    let height = usize::from(all[0].height());
    let across = width * all.len().min(COLUMNS);
    let mut pixels = vec![[0; 4]; across * height * all.len().div_ceil(COLUMNS)];
    for (index, picture) in all.iter().enumerate() {
        let corner = index / COLUMNS * height * across + index % COLUMNS * width;
        for (at, [r, g, b]) in picture.pixels().iter().enumerate() {
            pixels[corner + at / width * across + at % width] = [*r, *g, *b, 255];
        }
    }
    pictures::png(across as u16, &pixels)
}
