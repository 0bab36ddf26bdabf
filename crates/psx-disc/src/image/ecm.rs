//! ECM files: an image with its error codes left out. They are worked out again as it is read.

use std::io::{self, Read, Seek, SeekFrom};

use crate::address::Lba;
use crate::ecc::EDC;
use crate::error::{Result, reading, too_large};
use crate::limits;
use crate::sector::Sector;
use crate::store::{Bytes, Reader, Store, by_pages, invalid_data};

pub(super) const MAGIC: &[u8] = b"ECM\0";

/// Bytes of the image from one noted record to the next, at least.
const NOTES_APART: u64 = 1 << 13;

/// What a record holds a number of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Byte,
    Mode1,
    /// A Mode 2 sector from its subheader on.
    Form1,
    Form2,
}

impl Item {
    /// Its bytes in the file.
    fn packed_size(self) -> u64 {
        match self {
            Self::Byte => 1,
            Self::Mode1 => 0x803,
            Self::Form1 => 0x804,
            Self::Form2 => 0x918,
        }
    }

    /// Its bytes in the image.
    fn size(self) -> u64 {
        match self {
            Self::Byte => 1,
            Self::Mode1 => 0x930,
            Self::Form1 | Self::Form2 => 0x920,
        }
    }

    /// The sector that ends with the item kept at the reader's place.
    fn rebuild(self, reader: &mut Reader) -> io::Result<Sector> {
        let mut sector = Sector::with_header(Lba(0), 1);
        if self == Self::Mode1 {
            reader.read_exact(&mut sector.0[12..15])?;
            reader.read_exact(&mut sector.0[16..0x810])?;
            sector.seal_mode1();
            return Ok(sector);
        }
        reader.read_exact(&mut sector.0[20..][..self.packed_size() as usize])?;
        sector.0.copy_within(20..24, 16);
        if self == Self::Form1 {
            sector.seal_form1()
        } else {
            sector.seal_form2()
        }
        Ok(sector)
    }
}

/// Reads the start of a record: its item and their number, or `None` at the end.
fn record(reader: &mut Reader) -> io::Result<Option<(Item, u64)>> {
    let mut value = 0_u64;
    for shift in (0..35).step_by(7) {
        let mut byte = [0];
        reader.read_exact(&mut byte)?;
        value |= u64::from(byte[0] & 0x7f) << shift;
        if byte[0] < 0x80 {
            let item = [Item::Byte, Item::Mode1, Item::Form1, Item::Form2][value as usize % 4];
            return Ok((value >> 2 != u32::MAX.into()).then_some((item, (value >> 2) + 1)));
        }
    }
    Err(invalid_data("the length of a record is too long"))
}

struct Unpacked {
    packed: Store,
    /// The offsets of some records, in the image and in the file.
    notes: Vec<(u64, u64)>,
    size: u64,
    /// Where the file has the error detection code of the whole image.
    code_at: u64,
}

/// The image in an ECM file, or `store` itself if it is not one.
pub(super) fn unpacked(store: Store) -> Result<Store> {
    if store.read(0, 4)? != MAGIC {
        return Ok(store);
    }
    let unreadable = |error| reading(store.name(), &error);
    let mut reader = store.reader();
    reader.seek_relative(4).map_err(unreadable)?;
    let mut notes = vec![(0, 4)];
    let mut size = 0;
    for _ in 0..limits::ECM_RECORDS {
        let Some((item, count)) = record(&mut reader).map_err(unreadable)? else {
            return Ok(Store::new(
                store.name(),
                size,
                Unpacked {
                    packed: store.clone(),
                    notes,
                    size,
                    code_at: reader.stream_position().map_err(unreadable)?,
                },
            ));
        };
        size += count * item.size();
        if size > limits::IMAGE_BYTES {
            return Err(too_large(store.name(), "bytes", limits::IMAGE_BYTES));
        }
        reader
            .seek_relative((count * item.packed_size()) as i64)
            .map_err(unreadable)?;
        if size - notes[notes.len() - 1].0 >= NOTES_APART {
            notes.push((size, reader.stream_position().map_err(unreadable)?));
        }
    }
    Err(too_large(store.name(), "records", limits::ECM_RECORDS))
}

impl Bytes for Unpacked {
    fn verify(&self) -> io::Result<()> {
        let mut stated = [0; 4];
        self.packed.read_at(self.code_at, &mut stated)?;
        let mut digest = EDC.digest();
        let mut buffer = vec![0; 1 << 18];
        for offset in (0..self.size).step_by(buffer.len()) {
            let part = &mut buffer[..(self.size - offset).min(1 << 18) as usize];
            self.read_at(offset, part)?;
            digest.update(part);
        }
        if digest.finalize().to_le_bytes() != stated {
            return Err(invalid_data("its checksum is not that of the image in it"));
        }
        Ok(())
    }

    fn read_at(&self, mut offset: u64, mut into: &mut [u8]) -> io::Result<()> {
        let (mut start, position) =
            self.notes[self.notes.partition_point(|&(start, _)| start <= offset) - 1];
        let mut reader = self.packed.reader();
        reader.seek(SeekFrom::Start(position))?;
        while !into.is_empty() {
            let (item, count) = record(&mut reader)?.ok_or(io::ErrorKind::UnexpectedEof)?;
            let whole = item.size();
            // The part of the record that is wanted: none of it, if it ends before `offset`.
            let skipped = (offset - start).min(count * whole);
            let (part, rest) =
                into.split_at_mut(into.len().min((count * whole - skipped) as usize));
            reader.seek_relative((skipped / whole * item.packed_size()) as i64)?;
            if item == Item::Byte {
                reader.read_exact(part)?;
            } else {
                by_pages(skipped, part, whole, |_, from, piece| {
                    piece.copy_from_slice(
                        &item.rebuild(&mut reader)?.0[Sector::SIZE - whole as usize + from..]
                            [..piece.len()],
                    );
                    Ok(())
                })?;
            }
            offset += part.len() as u64;
            start += count * whole;
            into = rest;
        }
        Ok(())
    }
}
