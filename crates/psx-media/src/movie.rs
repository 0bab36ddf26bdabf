//! STR movies: each BS picture is cut into pieces, one to a sector, behind a header of 32 bytes.
//! The sound is in [`xa`](crate::xa) sectors between them.

use crate::{Picture, bs};

/// The most sectors in a frame that [`Demuxer`] takes: seven seconds of disc, where real frames take a tenth of one.
pub const MOST_PIECES: u16 = 1024;

const MAGIC: [u8; 4] = [0x60, 0x01, 0x01, 0x80];
const HEADER_SIZE: usize = 32;
const PIECE_SIZE: usize = 2016;

/// One frame of a movie, still compressed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// From 1.
    pub number: u32,
    /// Pixels across.
    pub width: u16,
    /// Pixels down.
    pub height: u16,
    /// A [`bs`] picture, which may have padding after it.
    pub bytes: Vec<u8>,
}

impl Frame {
    /// Decodes the picture.
    pub fn decode(&self) -> Result<Picture, bs::Error> {
        bs::decode(&self.bytes, self.width, self.height)
    }

    /// The payloads of the frame's sectors: as many as it needs, and at least `least`, which is how a
    /// movie keeps its pace.
    pub fn to_sectors(&self, least: usize) -> Vec<Vec<u8>> {
        let count = self.bytes.len().div_ceil(PIECE_SIZE).max(least);
        let mut pieces = self.bytes.chunks(PIECE_SIZE);
        let sector = |index: usize| {
            let mut payload = MAGIC.to_vec();
            payload.extend((index as u16).to_le_bytes());
            payload.extend((count as u16).to_le_bytes());
            payload.extend(self.number.to_le_bytes());
            payload.extend((self.bytes.len() as u32).to_le_bytes());
            payload.extend(self.width.to_le_bytes());
            payload.extend(self.height.to_le_bytes());
            payload.extend(self.bytes.iter().take(8));
            payload.resize(HEADER_SIZE, 0);
            payload.extend(pieces.next().unwrap_or_default());
            payload.resize(HEADER_SIZE + PIECE_SIZE, 0);
            payload
        };
        (0..count).map(sector).collect()
    }
}

/// Puts frames together from sectors. A frame with a piece missing is dropped, as a console drops it.
#[derive(Clone, Debug, Default)]
pub struct Demuxer(Option<Frame>);

impl Demuxer {
    /// Takes any sector's payload, and gives a frame if this was its last piece.
    pub fn push(&mut self, payload: &[u8]) -> Option<Frame> {
        let (header, piece) = payload
            .get(..HEADER_SIZE + PIECE_SIZE)
            .filter(|payload| payload.starts_with(&MAGIC))?
            .split_at(HEADER_SIZE);
        let half = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        let index = half(4);
        let count = half(6);
        let number = u32::from(half(8)) | u32::from(half(10)) << 16;
        if index == 0 {
            self.0 = Some(Frame {
                number,
                width: half(16),
                height: half(18),
                bytes: Vec::new(),
            });
        }
        let mut frame = self.0.take()?;
        let follows =
            frame.number == number && frame.bytes.len() == usize::from(index) * PIECE_SIZE;
        if !follows || index >= count || count > MOST_PIECES {
            return None;
        }
        frame.bytes.extend(piece);
        if index + 1 == count {
            return Some(frame);
        }
        self.0 = Some(frame);
        None
    }
}
