//! Which parts of video memory are out of date because drawing was skipped.
//!
//! A program can observe drawing only by reading video memory back, so a run that never reads a
//! stale part has gone exactly as it would have with drawing on. The record is kept in tiles, and
//! errs toward calling a pixel stale.

use serde::{Deserialize, Serialize};

use super::vram::Region;

const TILE: u32 = 16;
const ROWS: usize = 32;

/// One bit a tile.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stale {
    tiles: [u64; ROWS],
    /// Whether anything has ever been marked, so that a run which always draws pays nothing.
    pub is_in_use: bool,
    /// Whether the palette cache was filled from a stale tile.
    pub palette: bool,
    /// Whether the CPU has asked for a stale pixel.
    pub was_read: bool,
}

/// A block of tiles: its columns as a mask, and its rows.
fn block([left, top, right, bottom]: [u32; 4]) -> (u64, impl Iterator<Item = usize>) {
    let columns = 1u64
        .unbounded_shl(right.saturating_sub(left))
        .wrapping_sub(1);
    let rows = (top..bottom).map(|row| row as usize % ROWS);
    (columns.rotate_left(left), rows)
}

fn edges(region: Region) -> [u32; 4] {
    let [x, y, width, height] = [region.x, region.y, region.width, region.height].map(u32::from);
    [x, y, x + width, y + height]
}

/// The tiles that hold any pixel of `region`.
fn touched(region: Region) -> (u64, impl Iterator<Item = usize>) {
    let [left, top, right, bottom] = edges(region);
    block([
        left / TILE,
        top / TILE,
        right.div_ceil(TILE),
        bottom.div_ceil(TILE),
    ])
}

impl Stale {
    #[inline]
    pub fn mark(&mut self, region: Region) {
        let (columns, rows) = touched(region);
        rows.for_each(|row| self.tiles[row] |= columns);
        self.is_in_use = true;
    }

    /// Notes that every pixel of `region` has been given a known value.
    pub fn refresh(&mut self, region: Region) {
        let [left, top, right, bottom] = edges(region);
        let whole = [
            left.div_ceil(TILE),
            top.div_ceil(TILE),
            right / TILE,
            bottom / TILE,
        ];
        let (columns, rows) = block(whole);
        rows.for_each(|row| self.tiles[row] &= !columns);
    }

    pub fn is_empty(&self) -> bool {
        self.tiles == [0; ROWS]
    }

    pub fn overlaps(&self, region: Region) -> bool {
        let (columns, mut rows) = touched(region);
        self.is_in_use && rows.any(|row| self.tiles[row] & columns != 0)
    }
}
