//! Packs textures and their palettes into the console's video memory.

use glam::Vec2;
use playpen_sim::level::{Texture, VideoBlock};
use rustc_hash::FxHashMap;

use super::canvas::Canvas;
use crate::art::paint::Colour;

/// Levels own the lower half of video memory, less the last page, which holds the font.
const TOP: u16 = 256;
const WIDTH: u16 = 960;
/// Palettes lie in the rows from here down, and texels above.
const PALETTE_TOP: u16 = 480;
const BOTTOM: u16 = 512;
/// The width of a texture page in words.
const PAGE: u16 = 64;
/// Texels are allotted in squares of this many words and rows.
const GRAIN: u16 = 8;
/// Marks a texel as opaque even if black, and lets a blended face blend it.
const SOLID: u16 = 0x8000;

/// A texture or picture in video memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sheet {
    page: u16,
    palette: u16,
    corner: [u8; 2],
    size: [u8; 2],
    /// Its index in [`Video::blinks`], if it has eyes.
    pub blink: Option<u8>,
}

impl Sheet {
    /// A face's texture, given each corner's place on the sheet from 0 to 1.
    pub fn texture(&self, places: [Vec2; 4]) -> Texture {
        let texel = |place: Vec2| {
            [0, 1].map(|axis| {
                let last = f32::from(self.size[axis] - 1);
                self.corner[axis] + (place[axis].clamp(0.0, 1.0) * last).round() as u8
            })
        };
        Texture {
            uvs: places.map(texel),
            page: self.page,
            palette: self.palette,
        }
    }
}

/// The level's part of video memory as it fills.
#[derive(Clone, Default)]
pub(crate) struct Video {
    pub blocks: Vec<VideoBlock>,
    /// For each picture with eyes, the rows that change: open, half shut and shut.
    pub blinks: Vec<Vec<VideoBlock>>,
    /// For each row of squares, a bit for each that is taken.
    taken: [u128; ((PALETTE_TOP - TOP) / GRAIN) as usize],
    /// Where the next palette goes, from the start of the palettes' rows.
    palette_end: (u16, u16),
}

fn word(texel: Option<Colour>) -> u16 {
    texel.map_or(0, |colour| {
        let [red, green, blue] = colour.to_array().map(|share| (share * 31.0).round() as u16);
        SOLID | blue << 10 | green << 5 | red
    })
}

/// The commonest 256 of `words`, and each word's index among them or else its nearest's.
fn palette(words: &[u16]) -> (Vec<u16>, FxHashMap<u16, u16>) {
    let mut counts: FxHashMap<u16, u32> = FxHashMap::default();
    for word in words {
        *counts.entry(*word).or_default() += 1;
    }
    let mut all: Vec<u16> = counts.keys().copied().collect();
    all.sort_by_key(|word| (*word != 0, std::cmp::Reverse(counts[word]), *word));
    let palette = all[..all.len().min(256)].to_vec();
    let apart = |a: u16, b: u16| {
        let channel = |shift: u16| (a >> shift & 31).abs_diff(b >> shift & 31).pow(2);
        ((a ^ b) & SOLID) + channel(0) + channel(5) + channel(10)
    };
    let index = |(rank, word): (usize, &u16)| {
        let nearest = || (0..palette.len()).min_by_key(|index| apart(palette[*index], *word));
        let index = if rank < palette.len() {
            Some(rank)
        } else {
            nearest()
        };
        (*word, index.unwrap_or_default() as u16)
    };
    let indices = all.iter().enumerate().map(index).collect();
    (palette, indices)
}

impl Video {
    /// Stores the first of `frames`, which are of one size and share a palette. The others are its
    /// blink. Gives none if there is no room.
    pub fn store(&mut self, frames: &[Canvas]) -> Option<Sheet> {
        let first = frames.first()?;
        let texels = frames.iter().flat_map(|frame| &frame.texels);
        let words: Vec<u16> = texels.copied().map(word).collect();
        let (colours, indices) = palette(&words);
        let eight_bit = colours.len() > 16;
        let per_word: u16 = if eight_bit { 2 } else { 4 };
        let pack = |texels: &[u16]| {
            let indices = texels.iter().rev().map(|texel| indices[texel]);
            indices.fold(0, |word, index| word << (16 / per_word) | index)
        };
        let packed: Vec<u16> = words.chunks(per_word.into()).map(pack).collect();
        let width = first.size.x as u16 / per_word;
        let height = first.size.y as u16;
        let (x, y) = self.allot(width, height)?;
        let palette = self.add_palette(colours)?;

        let frames: Vec<&[u16]> = packed.chunks(usize::from(width * height)).collect();
        let rows = |frame: &[u16], from: u16, to: u16| VideoBlock {
            x,
            y: y + from,
            width,
            words: frame[usize::from(from * width)..usize::from(to * width)].to_vec(),
        };
        self.blocks.push(rows(frames[0], 0, height));
        let differs = |row: &u16| {
            let of = |frame| rows(frame, *row, row + 1);
            frames[1..].iter().any(|frame| of(frame) != of(frames[0]))
        };
        let mut blink = None;
        if let Some((from, last)) = (0..height).find(differs).zip((0..height).rfind(differs)) {
            blink = Some(u8::try_from(self.blinks.len()).ok()?);
            let eyes = frames.iter().map(|frame| rows(frame, from, last + 1));
            self.blinks.push(eyes.collect());
        }
        Some(Sheet {
            page: (x / PAGE) | (TOP / 256) << 4 | u16::from(eight_bit) << 7,
            palette,
            corner: [(x % PAGE * per_word) as u8, (y - TOP) as u8],
            size: [first.size.x as u8, first.size.y as u8],
            blink,
        })
    }

    /// The corner of a free rectangle that lies within one page.
    fn allot(&mut self, width: u16, height: u16) -> Option<(u16, u16)> {
        let across = width.div_ceil(GRAIN);
        let down = usize::from(height.div_ceil(GRAIN));
        let per_page = PAGE / GRAIN;
        let columns = (0..WIDTH / GRAIN).filter(|column| column % per_page + across <= per_page);
        for column in columns {
            let bits = ((1_u128 << across) - 1) << column;
            let free = |rows: &[u128]| rows.iter().all(|row| row & bits == 0);
            if let Some(row) = self.taken.windows(down).position(free) {
                self.taken[row..row + down]
                    .iter_mut()
                    .for_each(|row| *row |= bits);
                return Some((column * GRAIN, TOP + row as u16 * GRAIN));
            }
        }
        None
    }

    /// Stores a palette, and gives the GPU's word for it.
    fn add_palette(&mut self, mut words: Vec<u16>) -> Option<u16> {
        let width = words.len().next_multiple_of(16) as u16;
        // The GPU fetches a whole 8-bit palette, however few of its colours are used.
        let fetched = if width > 16 { 256 } else { 16 };
        let (mut x, mut row) = self.palette_end;
        if x + fetched > WIDTH {
            x = 0;
            row += 1;
        }
        let y = Some(PALETTE_TOP + row).filter(|y| *y < BOTTOM)?;
        self.palette_end = (x + width, row);
        words.resize(width.into(), 0);
        self.blocks.push(VideoBlock { x, y, width, words });
        Some((y << 6) | (x / 16))
    }
}
