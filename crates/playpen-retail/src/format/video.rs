//! Images of video memory, and the records that point into it.

use playpen_content::Result;
use playpen_sim::level::{Texture, VideoBlock};

use crate::disc::bytes::Bytes;

/// A rectangle of video memory, in words.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub x: u16,
    pub y: u16,
    pub width: u16,
    pub height: u16,
}

impl Area {
    pub const LEVEL: Self = Self::new(0, 256, 576, 256);
    pub const CHARACTERS: Self = Self::new(576, 256, 384, 256);
    pub const FONT: Self = Self::new(960, 256, 64, 213);

    pub const fn new(x: u16, y: u16, width: u16, height: u16) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    fn bytes(self) -> usize {
        2 * usize::from(self.width) * usize::from(self.height)
    }

    /// Fills it from headerless rows, as far as they go; a last part of a row is filled with zeros.
    pub fn filled(self, rows: &[u8]) -> VideoBlock {
        let (pairs, _) = rows[..rows.len().min(self.bytes())].as_chunks::<2>();
        let mut words: Vec<u16> = pairs.iter().copied().map(u16::from_le_bytes).collect();
        words.resize(words.len().next_multiple_of(self.width.into()), 0);
        VideoBlock {
            x: self.x,
            y: self.y,
            width: self.width,
            words,
        }
    }

    /// The first `count` frames of a bank of face frames, or as many as it has.
    pub fn frames(self, bank: Bytes<'_>, count: usize) -> Result<Vec<VideoBlock>> {
        let frames = bank.rest(64)?.data.chunks_exact(self.bytes());
        Ok(frames.take(count).map(|rows| self.filled(rows)).collect())
    }
}

pub const TEXTURE_BYTES: usize = 12;

/// A texture record, as rooms, models and sprites share it.
pub fn texture(record: Bytes<'_>) -> Result<Texture> {
    Ok(Texture {
        uvs: [
            record.array(0)?,
            record.array(4)?,
            record.array(8)?,
            record.array(10)?,
        ],
        palette: record.u16(2)?,
        page: record.u16(6)?,
    })
}

/// The milliseconds that a frame lasts in each of TEXACTRL.DAT's sprite animations.
pub fn sprite_periods(file: Bytes<'_>) -> Result<Vec<u16>> {
    let offsets = file.records(file.size(8)?, file.u32(4)?, 4)?;
    offsets.map(|offset| file.u16(offset.size(0)?)).collect()
}

/// The 1024 × 512 words of video memory, with these blocks copied in.
pub fn memory(blocks: &[VideoBlock]) -> Vec<u16> {
    let mut words = vec![0; 1024 * 512];
    for block in blocks {
        for (y, row) in
            (usize::from(block.y)..512).zip(block.words.chunks(block.width.max(1).into()))
        {
            for (x, word) in (usize::from(block.x)..1024).zip(row) {
                words[1024 * y + x] = *word;
            }
        }
    }
    words
}
