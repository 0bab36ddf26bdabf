//! BS pictures: the decoder's run-length codes, packed with variable-length codes behind an 8-byte header.
//!
//! A picture does not say how large it is. Its macroblocks run down each column of 16 pixels, from the left.

mod codes;
mod encode;

pub use encode::encode;

use crate::Picture;
use crate::mdec::{self, BlockReader, STANDARD_COSINES, STANDARD_QUANTISER};
use codes::Code;

/// The most pixels across or down that [`decode`] takes. Video memory is 1024 by 512.
pub const LARGEST_SIDE: u16 = 1024;

const MAGIC: u16 = 0x3800;
const HEADER_SIZE: usize = 8;

/// How each block's first level is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// As ten bits. Version 1 is read as this.
    V2,
    /// As a difference from the last block's, in steps of four.
    V3,
}

/// Why a picture could not be decoded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, miette::Diagnostic)]
pub enum Error {
    /// The header is not a BS picture's.
    #[error("not a BS picture: bytes 2 and 3 are not 00 38")]
    #[diagnostic(help("a movie's frame has to be put together from its sectors first"))]
    NotAPicture,
    /// The version is not 1, 2 or 3.
    #[error("the BS picture is of version {0}")]
    #[diagnostic(help("only versions 1 to 3 can be read"))]
    Version(u16),
    /// The size asked for is past [`LARGEST_SIDE`].
    #[error("a picture of {0} by {1} is more than {LARGEST_SIDE} pixels across or down")]
    #[diagnostic(help("check the size given for it"))]
    TooLarge(u16, u16),
    /// The codes are wrong, or there are too few.
    #[error(
        "the BS picture is cut short or damaged at byte {byte}, in macroblock {macroblock} of {macroblocks}"
    )]
    #[diagnostic(help("check the size given for it, and that its disc was dumped without errors"))]
    Damaged {
        /// Where in the picture's bytes.
        byte: usize,
        /// Which macroblock, from 1.
        macroblock: usize,
        /// How many the picture should have.
        macroblocks: usize,
    },
}

/// Decodes a picture to the pixels that a console gives in 24-bit colour.
pub fn decode(bytes: &[u8], width: u16, height: u16) -> Result<Picture, Error> {
    let codes = unpack(bytes, width, height)?;
    let mut reader = BlockReader::default();
    let mut blocks = codes
        .into_iter()
        .filter_map(|code| reader.push(code, &STANDARD_QUANTISER, &STANDARD_COSINES));
    let mut picture = Picture::from_fn(width, height, |_, _| [0; 3]);
    for (left, top) in macroblocks(width, height) {
        let pixels = mdec::colours(&std::array::from_fn(|_| blocks.next().unwrap_or_default()));
        let rows = picture.pixels.chunks_exact_mut(width.into()).skip(top);
        for (row, decoded) in rows.zip(pixels.chunks_exact(16)) {
            for (pixel, colour) in row[left..].iter_mut().zip(decoded) {
                *pixel = colour.map(|component| component.rounded(8));
            }
        }
    }
    Ok(picture)
}

/// The run-length codes that a program would send to the decoder for a picture.
pub fn unpack(bytes: &[u8], width: u16, height: u16) -> Result<Vec<u16>, Error> {
    if width.max(height) > LARGEST_SIDE {
        return Err(Error::TooLarge(width, height));
    }
    let (header, body) = bytes
        .split_at_checked(HEADER_SIZE)
        .ok_or(Error::NotAPicture)?;
    let field = |index: usize| u16::from_le_bytes([header[2 * index], header[2 * index + 1]]);
    let version = match (field(1), field(3)) {
        (MAGIC, 1 | 2) => Version::V2,
        (MAGIC, 3) => Version::V3,
        (MAGIC, other) => return Err(Error::Version(other)),
        _ => return Err(Error::NotAPicture),
    };
    let mut unpacker = Unpacker {
        words: body.as_chunks().0,
        position: 0,
        version,
        scale: field(2),
        previous: [0; 3],
        codes: Vec::new(),
    };
    let macroblocks = macroblocks(width, height).count();
    for macroblock in 1..=macroblocks {
        if (0..6).try_for_each(|block| unpacker.block(block)).is_none() {
            return Err(Error::Damaged {
                byte: HEADER_SIZE + unpacker.position / 16 * 2,
                macroblock,
                macroblocks,
            });
        }
    }
    Ok(unpacker.codes)
}

/// The top left corner of each macroblock, in the order that they are kept.
fn macroblocks(width: u16, height: u16) -> impl Iterator<Item = (usize, usize)> {
    let steps = |size: u16| (0..usize::from(size)).step_by(16);
    steps(width).flat_map(move |left| steps(height).map(move |top| (left, top)))
}

/// For a macroblock's `block`: which of Cr, Cb and brightness it is, and its version 3 size codes.
fn plane_of(block: usize) -> (usize, &'static [Code; 9]) {
    if block < 2 {
        (block, &codes::CHROMA_SIZES)
    } else {
        (2, &codes::LUMA_SIZES)
    }
}

struct Unpacker<'a> {
    /// Each is read from its top bit down.
    words: &'a [[u8; 2]],
    /// In bits.
    position: usize,
    version: Version,
    scale: u16,
    /// The last first level of each plane.
    previous: [u16; 3],
    codes: Vec<u16>,
}

impl Unpacker<'_> {
    /// The next 16 bits, with zeros after the end.
    fn peek(&self) -> u16 {
        let word = |index: usize| {
            self.words
                .get(index)
                .map_or(0, |&word| u32::from(u16::from_le_bytes(word)))
        };
        let index = self.position / 16;
        ((word(index) << 16 | word(index + 1)) << (self.position % 16) >> 16) as u16
    }

    fn take(&mut self, bits: u8) -> Option<u16> {
        let value = (u32::from(self.peek()) >> (16 - bits)) as u16;
        self.position += usize::from(bits);
        (self.position <= self.words.len() * 16).then_some(value)
    }

    /// Passes over `code` if it comes next.
    fn accept(&mut self, (value, length): Code) -> bool {
        u32::from(self.peek()) >> (16 - length) == value && self.take(length).is_some()
    }

    fn first_level(&mut self, block: usize) -> Option<u16> {
        if self.version == Version::V2 {
            let ended = block == 0 && self.accept(codes::END_OF_PICTURE);
            return if ended { None } else { self.take(10) };
        }
        let (plane, sizes) = plane_of(block);
        let size = sizes.iter().position(|&code| self.accept(code))? as u8;
        let value = self.take(size)?;
        let difference = if value * 2 >= 1 << size {
            value
        } else {
            (value + 1).wrapping_sub(1 << size)
        };
        self.previous[plane] =
            self.previous[plane].wrapping_add(difference.wrapping_mul(4)) & 0x3ff;
        Some(self.previous[plane])
    }

    fn block(&mut self, block: usize) -> Option<()> {
        // The one first code that the decoder would take for padding cannot be sent.
        let first = Some(self.scale << 10 | self.first_level(block)?)
            .filter(|&code| code != mdec::END_OF_BLOCK)?;
        self.codes.push(first);
        let mut number = 0;
        while !self.accept(codes::END_OF_BLOCK) {
            let code = if self.accept(codes::ESCAPE) {
                self.take(16)?
            } else {
                let (length, (run, level)) = codes::read_run_level(self.peek())?;
                self.take(length)?;
                let level = if self.take(1)? == 1 {
                    -i16::from(level)
                } else {
                    level.into()
                };
                u16::from(run) << 10 | level as u16 & 0x3ff
            };
            number += (code >> 10) + 1;
            if number >= 64 {
                return None;
            }
            self.codes.push(code);
        }
        self.codes.push(mdec::END_OF_BLOCK);
        Some(())
    }
}
