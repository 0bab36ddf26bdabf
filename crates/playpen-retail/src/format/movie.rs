//! STR movies: each picture in pieces, one to a sector, with sectors of sound between them.

use playpen_content::Result;
use psx_disc::Sector;
use psx_media::movie::Demuxer;
use psx_media::{Picture, bs};

use super::speech::Recording;
use crate::disc::bytes::{Bytes, bad_image};

/// Five minutes of disc. The longest movie has two.
pub const MAX_SECTORS: u32 = 45_000;
const MAX_SIZE: [u16; 2] = [640, 256];
const MAX_SOUND_FRAMES: usize = 300 * 37_800;
const MAGIC: u32 = 0x8001_0160;
const HEADER_BYTES: usize = 32;
const PIECE_BYTES: usize = 2016;
const SOUND_CHANNEL: u8 = 1;

/// What a whole movie comes to.
#[derive(Debug, Default)]
pub struct Movie {
    pub frames: u32,
    /// The width and height of every frame.
    pub size: [u16; 2],
    /// That of its first picture.
    pub version: u16,
    pub sound: Recording,
}

/// Reads a movie through, and gives each frame's number, from 1, and its picture to `show`.
pub fn read(
    name: &str,
    sectors: impl Iterator<Item = Result<Sector>>,
    mut show: impl FnMut(u32, Picture),
) -> Result<Movie> {
    let mut movie = Movie::default();
    let mut demuxer = Demuxer::default();
    // The sectors of the frame that is being put together.
    let mut pieces: Vec<usize> = Vec::new();
    let fault = |sector: usize, at: usize, cause: &dyn std::fmt::Display| {
        Bytes::new(&format!("{name}, sector {sector},"), &[]).fault(at, cause)
    };
    for (index, sector) in sectors.enumerate() {
        let sector = sector?;
        movie.sound.push(&sector, SOUND_CHANNEL);
        if movie.sound.frames.len() > MAX_SOUND_FRAMES {
            return Err(fault(index, 0, &"there are over five minutes of sound"));
        }
        let head = Bytes::new(name, sector.data());
        if sector.is_xa_audio() || head.u32(0)? != MAGIC {
            continue;
        }
        let number = head.u32(8)?;
        let piece = head.u16(4)?;
        let count = head.u16(6)?;
        if number != movie.frames + 1 || usize::from(piece) != pieces.len() {
            let cause = format!(
                "this is piece {piece} of frame {number}, and piece {} of frame {} is due",
                pieces.len(),
                movie.frames + 1
            );
            return Err(fault(index, 4, &cause));
        }
        if piece >= count || count > psx_media::movie::MOST_PIECES {
            return Err(fault(
                index,
                6,
                &format!("a frame cannot have {count} pieces"),
            ));
        }
        pieces.push(index);
        let Some(frame) = demuxer.push(sector.data()) else {
            continue;
        };
        let size = [frame.width, frame.height];
        if number == 1 {
            movie.size = size;
            movie.version = Bytes::new(name, &frame.bytes).u16(6)?;
        }
        if size != movie.size || (0..2).any(|side| !(1..=MAX_SIZE[side]).contains(&size[side])) {
            let cause = format!("a frame of this movie cannot be {} by {}", size[0], size[1]);
            return Err(fault(pieces[0], 16, &cause));
        }
        let picture = frame.decode().map_err(|error| {
            let (byte, cause) = fault_in_picture(&error);
            let byte = byte.min(frame.bytes.len() - 1);
            let sector = pieces[byte / PIECE_BYTES];
            fault(sector, HEADER_BYTES + byte % PIECE_BYTES, &cause)
        })?;
        show(number, picture);
        movie.frames = number;
        pieces.clear();
    }
    match pieces.last() {
        Some(last) => Err(fault(*last, 6, &"the movie ends before this frame does")),
        None if movie.frames == 0 => Err(bad_image(format!("{name} has no frames"))),
        None => Ok(movie),
    }
}

/// The byte at fault, and why.
fn fault_in_picture(error: &bs::Error) -> (usize, String) {
    match error {
        bs::Error::Damaged {
            byte,
            macroblock,
            macroblocks,
        } => (
            *byte,
            format!(
                "the picture is cut short or damaged in macroblock {macroblock} of {macroblocks}"
            ),
        ),
        bs::Error::Version(_) => (6, error.to_string()),
        _ => (2, error.to_string()),
    }
}

/// A still, which is one picture that fills the screen.
pub fn still(file: Bytes<'_>) -> Result<Picture> {
    bs::decode(file.data, 512, 240).map_err(|error| {
        let (byte, cause) = fault_in_picture(&error);
        file.fault(byte, cause)
    })
}
