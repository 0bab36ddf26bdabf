//! A memory card, and the file system on it.

mod damage;
mod file;
mod rzip;
mod stored;

use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::error::printable;
use crate::iso::{latin1, u32_at};
pub(crate) use file::CardImage;
pub use stored::StoredCard;

const FRAME: usize = MemoryCard::FRAME_SIZE;
const BLOCK: usize = MemoryCard::BLOCK_SIZE;
/// The blocks that hold files. Frame n of block 0 is the directory entry of block n.
const BLOCKS: std::ops::RangeInclusive<u8> = 1..=15;

const FIRST: u8 = 0x51;
const MIDDLE: u8 = 0x52;
const LAST: u8 = 0x53;
const FREE: u8 = 0xa0;
/// Added to a state when its file is deleted.
const DELETED: u8 = 0x50;
const NO_NEXT: [u8; 2] = [0xff; 2];
const NAME: std::ops::Range<usize> = 10..30;

/// Why a card's file system refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, miette::Diagnostic)]
pub enum CardError {
    /// The card does not begin with `MC`.
    #[error("the card is not formatted")]
    Unformatted,
    /// No file has the name.
    #[error("the card has no such file")]
    NotFound,
    /// A file has the name already.
    #[error("the card has a file of that name already")]
    Exists,
    /// Too few blocks are free.
    #[error("the card has too few free blocks")]
    Full,
    /// The name is empty, too long, or not one byte to a character.
    #[error("a file on a card needs a name of 1 to 20 characters")]
    BadName,
    /// The bytes are not a card's.
    #[error("a card has 131072 bytes")]
    BadSize,
}

/// A file on a card.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CardFile {
    /// Up to 20 characters, each standing for one byte. Spaces at the end count.
    pub name: String,
    /// Its blocks in order, numbered 1 to 15.
    pub blocks: Vec<u8>,
}

impl CardFile {
    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.blocks.len() * BLOCK
    }

    /// The number on the card of the frame that holds the byte at `offset`, if the file reaches that far.
    pub fn frame_at(&self, offset: usize) -> Option<u16> {
        let block = usize::from(*self.blocks.get(offset / BLOCK)?);
        Some(((block * BLOCK + offset % BLOCK) / FRAME) as u16)
    }
}

/// The 128 KB of a memory card.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<u8>")]
pub struct MemoryCard(Vec<u8>);

impl MemoryCard {
    /// Bytes on a card.
    pub const SIZE: usize = 16 * Self::BLOCK_SIZE;
    /// Bytes in a block, the unit of a file's size.
    pub const BLOCK_SIZE: usize = 8192;
    /// Bytes in a frame, the unit of reading and writing.
    pub const FRAME_SIZE: usize = 128;

    /// An empty, formatted card.
    pub fn formatted() -> Self {
        let mut card = Self(vec![0; Self::SIZE]);
        card.format();
        card
    }

    /// All of the card, as a raw image keeps it.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// One of the 1024 frames.
    pub fn frame(&self, number: u16) -> Option<&[u8; FRAME]> {
        self.0.as_chunks().0.get(usize::from(number))
    }

    /// One of the 1024 frames, to write to.
    pub fn frame_mut(&mut self, number: u16) -> Option<&mut [u8; FRAME]> {
        self.0.as_chunks_mut().0.get_mut(usize::from(number))
    }

    /// Whether the card has a file system.
    pub fn is_formatted(&self) -> bool {
        self.0.starts_with(b"MC")
    }

    /// Writes an empty directory. As on the console, the files' blocks are left as they were.
    pub fn format(&mut self) {
        self.0[..BLOCK].fill(0);
        for header in [0, 63] {
            self.edit(header, |frame| frame[..2].copy_from_slice(b"MC"));
        }
        for block in BLOCKS {
            self.edit(block, |entry| {
                entry[0] = FREE;
                entry[8..10].copy_from_slice(&NO_NEXT);
            });
        }
        for broken_sector in 16..36 {
            self.edit(broken_sector, |entry| {
                entry[..4].fill(0xff);
                entry[8..10].copy_from_slice(&NO_NEXT);
            });
        }
    }

    /// The files, in the directory's order.
    pub fn files(&self) -> Vec<CardFile> {
        self.chains(FIRST).collect()
    }

    /// The deleted files whose first blocks have not been used again.
    pub fn deleted_files(&self) -> Vec<CardFile> {
        self.chains(FIRST + DELETED).collect()
    }

    /// The file of exactly this name.
    pub fn find(&self, name: &str) -> Option<CardFile> {
        self.chains(FIRST).find(|file| file.name == name)
    }

    /// How many of the 15 blocks are free.
    pub fn free_blocks(&self) -> usize {
        self.free().count()
    }

    /// Makes a file of `blocks` blocks, at least one, which hold whatever they held before.
    pub fn create(&mut self, name: &str, blocks: usize) -> Result<CardFile, CardError> {
        let encoded = self.new_name(name)?;
        let chain: Vec<u8> = self.free().take(blocks.max(1)).collect();
        if chain.len() < blocks.max(1) {
            return Err(CardError::Full);
        }
        for (index, &block) in chain.iter().enumerate() {
            let next = chain.get(index + 1);
            self.edit(block, |entry| {
                entry.fill(0);
                entry[0] = if next.is_some() { MIDDLE } else { LAST };
                entry[8..10].copy_from_slice(&next.map_or(NO_NEXT, |next| [next - 1, 0]));
                if index == 0 {
                    entry[0] = FIRST;
                    entry[4..8].copy_from_slice(&((chain.len() * BLOCK) as u32).to_le_bytes());
                    entry[NAME].copy_from_slice(&encoded);
                }
            });
        }
        Ok(CardFile {
            name: name.into(),
            blocks: chain,
        })
    }

    /// Frees a file's blocks. Until one is used again, [`undelete`](Self::undelete) brings it back.
    pub fn delete(&mut self, name: &str) -> Result<(), CardError> {
        for block in self.find(name).ok_or(CardError::NotFound)?.blocks {
            self.edit(block, |entry| entry[0] += DELETED);
        }
        Ok(())
    }

    /// Brings a deleted file back.
    pub fn undelete(&mut self, name: &str) -> Result<(), CardError> {
        self.new_name(name)?;
        let whole = |file: &CardFile| u32_at(self.entry(file.blocks[0]), 4) as usize == file.size();
        let file = self
            .chains(FIRST + DELETED)
            .find(|file| file.name == name && whole(file));
        for block in file.ok_or(CardError::NotFound)?.blocks {
            self.edit(block, |entry| entry[0] -= DELETED);
        }
        Ok(())
    }

    /// Gives a file another name.
    pub fn rename(&mut self, name: &str, new_name: &str) -> Result<(), CardError> {
        let encoded = self.new_name(new_name)?;
        let file = self.find(name).ok_or(CardError::NotFound)?;
        self.edit(file.blocks[0], |entry| {
            entry[NAME].copy_from_slice(&encoded)
        });
        Ok(())
    }

    /// All of a file's blocks, end to end.
    pub fn read_file(&self, name: &str) -> Option<Vec<u8>> {
        Some(self.bytes_of(&self.find(name)?))
    }

    /// As [`read_file`](Self::read_file), for one of [`files`](Self::files). Two may share a name.
    pub fn bytes_of(&self, file: &CardFile) -> Vec<u8> {
        let blocks = file
            .blocks
            .iter()
            .map(|&block| &self.0[usize::from(block) * BLOCK..][..BLOCK]);
        blocks.collect::<Vec<_>>().concat()
    }

    /// The title that a save shows on the console's card screen, with its wide letters made plain.
    pub fn title(&self, name: &str) -> Option<String> {
        let bytes = self
            .read_file(name)
            .filter(|bytes| bytes.starts_with(b"SC"))?;
        let title = bytes[4..0x44].split(|&byte| byte == 0).next()?;
        let title: String = encoding_rs::SHIFT_JIS.decode(title).0.nfkc().collect();
        Some(printable(title.trim_end()))
    }

    /// Stores a file, padded with zeros to whole blocks, in the place of any of that name. If it fails,
    /// the card is as it was.
    pub fn write_file(&mut self, name: &str, bytes: &[u8]) -> Result<(), CardError> {
        let mut card = self.clone();
        if card.find(name).is_some() {
            card.delete(name)?;
        }
        let mut parts = bytes.chunks(BLOCK);
        for block in card.create(name, parts.len())?.blocks {
            let part = parts.next().unwrap_or_default();
            let block = &mut card.0[usize::from(block) * BLOCK..][..BLOCK];
            block.fill(0);
            block[..part.len()].copy_from_slice(part);
        }
        *self = card;
        Ok(())
    }

    fn entry(&self, block: u8) -> &[u8] {
        &self.0[usize::from(block) * FRAME..][..FRAME]
    }

    /// Changes a frame of block 0, and puts its checksum right.
    fn edit(&mut self, frame: u8, change: impl FnOnce(&mut [u8])) {
        let frame = &mut self.0[usize::from(frame) * FRAME..][..FRAME];
        change(frame);
        frame[FRAME - 1] = frame[..FRAME - 1].iter().fold(0, |sum, byte| sum ^ byte);
    }

    fn free(&self) -> impl Iterator<Item = u8> + '_ {
        BLOCKS.filter(|&block| self.is_formatted() && self.entry(block)[0] & 0xf0 == FREE)
    }

    /// The files whose first block is in the state `first`. A chain ends where it is broken.
    fn chains(&self, first: u8) -> impl Iterator<Item = CardFile> + '_ {
        BLOCKS
            .filter(move |&block| self.is_formatted() && self.entry(block)[0] == first)
            .map(move |start| {
                let mut blocks = vec![start];
                while let [link @ 0..15, 0] = self.entry(blocks[blocks.len() - 1])[8..10] {
                    let next = link + 1;
                    if blocks.contains(&next)
                        || !(first + 1..=first + 2).contains(&self.entry(next)[0])
                    {
                        break;
                    }
                    blocks.push(next);
                }
                let name = self.entry(start)[NAME].split(|&byte| byte == 0).next();
                CardFile {
                    name: latin1(name.unwrap_or_default()),
                    blocks,
                }
            })
    }

    /// A name that no file has yet, as the directory keeps it.
    fn new_name(&self, name: &str) -> Result<[u8; 20], CardError> {
        if !self.is_formatted() {
            return Err(CardError::Unformatted);
        }
        if self.find(name).is_some() {
            return Err(CardError::Exists);
        }
        let mut encoded = [0; 20];
        for (index, character) in name.chars().enumerate() {
            let byte = u8::try_from(character).ok().filter(|&byte| byte != 0);
            *encoded.get_mut(index).ok_or(CardError::BadName)? = byte.ok_or(CardError::BadName)?;
        }
        if name.is_empty() {
            Err(CardError::BadName)
        } else {
            Ok(encoded)
        }
    }
}

impl Default for MemoryCard {
    fn default() -> Self {
        Self::formatted()
    }
}

impl TryFrom<Vec<u8>> for MemoryCard {
    type Error = CardError;

    /// Takes any 131,072 bytes, formatted or not.
    fn try_from(bytes: Vec<u8>) -> Result<Self, CardError> {
        if bytes.len() == Self::SIZE {
            Ok(Self(bytes))
        } else {
            Err(CardError::BadSize)
        }
    }
}

impl fmt::Debug for MemoryCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MemoryCard").field(&self.files()).finish()
    }
}
