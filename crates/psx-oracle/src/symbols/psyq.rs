//! PsyQ's binary `.SYM` files, from psx-spx's account. The records of overlays are as sanctuary/sym gives them.

use std::collections::BTreeMap;
use std::ops::Range;

use super::file::Found;
use super::table::Symbol;
use crate::error::Result;

pub(super) const MAGIC: &[u8] = b"MND\x01";
const HEADER_BYTES: usize = 8;
/// The storage classes whose value is an address.
const EXTERNAL: u16 = 2;
const STATIC: u16 = 3;

enum Record<'a> {
    Symbol {
        name: &'a [u8],
        size: u32,
    },
    /// The value is where the overlay is loaded.
    Overlay {
        length: u32,
        id: u32,
    },
    /// The value is the overlay that the next symbols may be in.
    SetOverlay,
    /// Lines, blocks, types and local variables.
    Other,
}

pub(super) fn read(bytes: &[u8], found: &mut Found<'_>) -> Result<()> {
    let mut rest = Rest(bytes.get(HEADER_BYTES..).unwrap_or_default());
    let mut overlays: BTreeMap<u32, Range<u32>> = BTreeMap::new();
    let mut current = 0;
    while !rest.0.is_empty() {
        let offset = bytes.len() - rest.0.len();
        let Some((value, record)) = rest.record() else {
            let cause =
                format_args!("the record at byte {offset} is cut short or of an unknown kind");
            return Err(found.error(cause, "link the program again, or give its .MAP"));
        };
        match record {
            Record::Symbol { name, size } if value != 0 && !name.is_empty() => {
                let is_inside = overlays
                    .get(&current)
                    .is_some_and(|range| range.contains(&value));
                let overlay = if is_inside {
                    format!("overlay{current}")
                } else {
                    String::new()
                };
                found.add(Symbol {
                    size,
                    overlay: &overlay,
                    ..Symbol::new(&String::from_utf8_lossy(name), value)
                })?;
            }
            Record::Overlay { length, id } => {
                overlays.insert(id, value..value.saturating_add(length));
            }
            Record::SetOverlay => current = value,
            Record::Symbol { .. } | Record::Other => {}
        }
    }
    Ok(())
}

/// What has not been read yet.
struct Rest<'a>(&'a [u8]);

impl<'a> Rest<'a> {
    fn record(&mut self) -> Option<(u32, Record<'a>)> {
        let value = self.word()?;
        let record = match self.take(1)?[0] {
            1 | 2 | 5 | 6 => Record::Symbol {
                name: self.text()?,
                size: 0,
            },
            0x80 | 0x8a => Record::Other,
            0x82 => self.skip(1)?,
            0x84 => self.skip(2)?,
            0x86 | 0x8e | 0x90 | 0x92 => self.skip(4)?,
            // A line's number and its file.
            0x88 => {
                self.take(4)?;
                self.text()?;
                Record::Other
            }
            // A function's frame, line, file and name.
            0x8c => {
                self.take(20)?;
                self.text()?;
                Record::Symbol {
                    name: self.text()?,
                    size: 0,
                }
            }
            kind @ (0x94 | 0x96) => self.definition(kind == 0x96)?,
            0x98 => Record::Overlay {
                length: self.word()?,
                id: self.word()?,
            },
            0x9a => Record::SetOverlay,
            _ => return None,
        };
        Some((value, record))
    }

    fn definition(&mut self, has_dimensions_and_tag: bool) -> Option<Record<'a>> {
        let class = self.halfword()?;
        let _type = self.halfword()?;
        let size = self.word()?;
        if has_dimensions_and_tag {
            let dimensions = self.halfword()?;
            self.take(4 * usize::from(dimensions))?;
            self.text()?;
        }
        let name = self.text()?;
        Some(match class {
            EXTERNAL | STATIC => Record::Symbol { name, size },
            _ => Record::Other,
        })
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn skip(&mut self, count: usize) -> Option<Record<'a>> {
        self.take(count).and(Some(Record::Other))
    }

    fn halfword(&mut self) -> Option<u16> {
        self.take(2)?.try_into().ok().map(u16::from_le_bytes)
    }

    fn word(&mut self) -> Option<u32> {
        self.take(4)?.try_into().ok().map(u32::from_le_bytes)
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        let length = self.take(1)?[0];
        self.take(length.into())
    }
}
