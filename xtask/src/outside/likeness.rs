//! How alike two pictures are. Both are cut to the console's five bits a channel first.

use std::collections::HashMap;

use psx_oracle::Picture;

/// The levels, of 32, by which a channel may differ from the peer's: dither and rounding.
const TOLERANCE: u8 = 2;

fn pixel(picture: &Picture, x: i32, y: i32) -> Option<[u8; 3]> {
    let x = usize::try_from(x).ok()?;
    let row = picture
        .pixels()
        .chunks(picture.width().into())
        .nth(y.try_into().ok()?)?;
    Some(row.get(x)?.map(|level| level >> 3))
}

fn places(picture: &Picture, step: usize) -> impl Iterator<Item = (i32, i32)> {
    let width = i32::from(picture.width());
    let rows = (0..i32::from(picture.height())).step_by(step);
    rows.flat_map(move |y| (0..width).step_by(step).map(move |x| (x, y)))
}

/// The pixels of `reference` that `ours` does not have. Some references lack the last rows.
pub fn differing(ours: &Picture, reference: &Picture) -> usize {
    let differs = |&(x, y): &(i32, i32)| pixel(ours, x, y) != pixel(reference, x, y);
    places(reference, 1).filter(differs).count()
}

/// As [`differing`], for a reference whose levels went through a rising curve, such as a gamma.
///
/// The curve takes each of our levels to the one that the reference most often has in its place.
pub fn differing_but_for_tone(ours: &Picture, reference: &Picture) -> usize {
    let theirs = reference.pixels();
    let pairs = || {
        places(reference, 1)
            .map(|(x, y)| pixel(ours, x, y))
            .zip(theirs)
    };
    let mut counts = [[0u32; 256]; 32];
    for (ours, theirs) in pairs() {
        for (level, &tone) in ours.into_iter().flatten().zip(theirs) {
            counts[usize::from(level)][usize::from(tone)] += 1;
        }
    }
    let mut highest = None;
    let curve = counts.map(|tones| {
        let seen = (0..=u8::MAX).filter(|&tone| tones[usize::from(tone)] > 0);
        let tone = seen
            .max_by_key(|&tone| tones[usize::from(tone)])
            .filter(|&tone| Some(tone) > highest);
        highest = highest.max(tone);
        tone
    });
    let agrees = |ours: [u8; 3], theirs: &[u8; 3]| {
        ours.map(|level| curve[usize::from(level)]) == theirs.map(Some)
    };
    pairs()
        .filter(|&(ours, theirs)| !ours.is_some_and(|ours| agrees(ours, theirs)))
        .count()
}

/// Whether a picture is all one colour.
pub fn is_blank(picture: &Picture) -> bool {
    let pixels = picture.pixels();
    pixels.iter().all(|pixel| *pixel == pixels[0])
}

/// A picture from another emulator, which need not be exact to the pixel.
pub struct Likeness<'a> {
    theirs: &'a Picture,
    background: [u8; 3],
}

fn is_near(a: [u8; 3], b: [u8; 3]) -> bool {
    (0..3).all(|i| a[i].abs_diff(b[i]) <= TOLERANCE)
}

impl<'a> Likeness<'a> {
    pub fn to(theirs: &'a Picture) -> Self {
        let mut counts = HashMap::new();
        for colour in places(theirs, 1).filter_map(|(x, y)| pixel(theirs, x, y)) {
            *counts.entry(colour).or_insert(0) += 1;
        }
        let commonest = counts
            .into_iter()
            .max_by_key(|&(colour, count)| (count, colour));
        let background = commonest.map_or([0; 3], |(colour, _)| colour);
        Self { theirs, background }
    }

    /// The share of pixels that agree, from 0 to 1, looking at every `step`th row and column.
    ///
    /// Pixels that are background in both do not count, so an empty screen is like nothing.
    pub fn of(&self, ours: &Picture, step: usize) -> f64 {
        let mut counted = 0;
        let mut agreeing = 0;
        for (x, y) in places(self.theirs, step) {
            let theirs = pixel(self.theirs, x, y).unwrap_or_default();
            let ours = pixel(ours, x, y).unwrap_or(self.background);
            if !(is_near(ours, self.background) && is_near(theirs, self.background)) {
                counted += 1;
                agreeing += u32::from(is_near(ours, theirs));
            }
        }
        f64::from(agreeing) / f64::from(counted.max(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(levels: &[u8]) -> Picture {
        Picture::from_fn(levels.len() as u16, 1, |x, _| [levels[usize::from(x)]; 3])
    }

    #[test]
    fn only_the_top_five_bits_are_compared_and_a_missing_pixel_differs() {
        assert_eq!(differing(&row(&[255, 8]), &row(&[248, 0, 0])), 2);
    }

    #[test]
    fn a_tone_curve_is_forgiven_only_if_it_is_one_curve_and_rises() {
        let differing =
            |ours: &[u8]| differing_but_for_tone(&row(ours), &row(&[0, 175, 175, 175, 255]));
        assert_eq!(differing(&[0, 120, 120, 120, 255]), 0);
        assert_eq!(differing(&[0, 120, 120, 128, 255]), 1);
        assert_eq!(differing(&[0; 5]), 2);
    }

    #[test]
    fn a_shared_background_earns_nothing() {
        let theirs = row(&[0, 0, 0, 200, 200]);
        let likeness = Likeness::to(&theirs);
        assert_eq!(likeness.of(&row(&[0, 0, 0, 0, 0]), 1), 0.0);
        assert_eq!(likeness.of(&row(&[0, 0, 0, 208, 100]), 1), 0.5);
        assert_eq!(likeness.of(&theirs, 1), 1.0);
    }
}
