//! A memory card as a file on the host, in each form that emulators and devices keep one in.

use std::path::Path;

use psx_files::FileKind;

use super::{BLOCK, FIRST, FRAME, MemoryCard, NAME, rzip};
use crate::error::{Error, ErrorKind, Result, invalid};
use crate::iso::{latin1, u32_at};
use crate::store::Store;

const DEXDRIVE_HEADER: usize = 0xf40;
const PSP_MAGIC: &[u8] = b"\0PMV";
const PS3_MAGIC: &[u8] = b"\0VSP";
/// The headers that other tools put before a card: their first bytes and their size.
/// DexDrive's `.gme`, Virtual Game Station's `.vgs` and `.mem`, and the PSP's `.vmp`.
const HEADERS: [(&[u8], usize); 3] = [
    (b"123-456-STD", DEXDRIVE_HEADER),
    (b"VgsM", 0x40),
    (PSP_MAGIC, 0x80),
];
/// Two multitaps' worth, end to end.
const LARGEST: usize = 8 * MemoryCard::SIZE;
const LEFT: &str = "the file has been left as it is";

/// A card's file, taken apart.
#[derive(Default)]
pub(crate) struct CardImage {
    header: Vec<u8>,
    /// BizHawk keeps those of both slots in one file.
    pub cards: Vec<MemoryCard>,
    is_packed: bool,
    /// Why it cannot be written back, and what to do about that.
    read_only: Option<(&'static str, &'static str)>,
}

fn refusal(store: &Store, cause: &str, remedy: &str) -> Error {
    invalid(store.name(), cause, format_args!("{LEFT}; {remedy}"))
}

/// Where a single save starts in a file of `size` bytes that begins with `head`, and where its name is.
fn single_save(head: &[u8], size: usize) -> Option<(usize, Option<usize>)> {
    let (start, name) = match size % BLOCK {
        0 => (0, None),
        // Action Replay's `.psx`, MemcardRex's `.mcs` with its entry of the directory, and the PS3's `.psv`.
        54 => (54, Some(0)),
        FRAME if head.first() == Some(&FIRST) => return Some((FRAME, Some(NAME.start))),
        0x84 if head.starts_with(PS3_MAGIC) => (0x84, Some(0x64)),
        _ => return None,
    };
    let is_save =
        matches!(head.get(start..)?, [b'S', b'C', 0x11..=0x18, ..]) && size < MemoryCard::SIZE;
    is_save.then_some((start, name))
}

impl CardImage {
    /// Whether a file of `size` bytes that begins with `head` is meant to be a card or a save.
    pub fn is_recognised(head: &[u8], size: u64) -> bool {
        let size = size.min(LARGEST as u64 + 1) as usize;
        HEADERS.iter().any(|(magic, _)| head.starts_with(magic))
            || head.starts_with(b"MC\0\0")
            || head.starts_with(rzip::MAGIC)
            || [MemoryCard::SIZE, MemoryCard::SIZE + DEXDRIVE_HEADER].contains(&size)
            || (BLOCK..MemoryCard::SIZE).contains(&size) && single_save(head, size).is_some()
    }

    pub fn read(store: &Store) -> Result<Self> {
        let mut bytes = store.read(0, LARGEST as u64 + 1)?;
        let is_packed = bytes.starts_with(rzip::MAGIC);
        if is_packed {
            bytes = rzip::unpack(&bytes, LARGEST).ok_or_else(|| {
                refusal(
                    store,
                    "RetroArch packed this file, but it does not unpack to a memory card",
                    "copy it again",
                )
            })?;
        }
        let image = match single_save(&bytes, bytes.len()) {
            Some((start, name)) if bytes.len() >= BLOCK => {
                Self::of_a_save(store, &bytes, start, name)?
            }
            _ => Self::of_cards(store, bytes)?,
        };
        Ok(Self { is_packed, ..image })
    }

    /// A card that holds only this save. One with no header is named after its file.
    fn of_a_save(store: &Store, bytes: &[u8], start: usize, name: Option<usize>) -> Result<Self> {
        let name = match name {
            Some(at) => latin1(
                bytes[at..at + NAME.len()]
                    .split(|&byte| byte == 0)
                    .next()
                    .unwrap_or_default(),
            ),
            None => {
                let stem = Path::new(store.name())
                    .file_stem()
                    .unwrap_or_default()
                    .to_string_lossy();
                stem.chars()
                    .filter(char::is_ascii)
                    .take(NAME.len())
                    .collect()
            }
        };
        let save = &bytes[start..];
        let stated = match start {
            FRAME => u32_at(bytes, 4) as usize,
            0x84 => u32_at(bytes, 0x40) as usize,
            _ => 0,
        };
        if stated > save.len() {
            return Err(refusal(
                store,
                "this single save is cut short",
                "copy it again",
            ));
        }
        let mut card = MemoryCard::formatted();
        card.write_file(if name.is_empty() { "SAVE" } else { &name }, save)
            .map_err(|error| {
                refusal(
                    store,
                    &format!("this is a single save, but {error}"),
                    "copy it again",
                )
            })?;
        Ok(Self {
            cards: vec![card],
            read_only: Some((
                "this is a single save, not a whole card",
                "put it on a card, with MemcardRex for one",
            )),
            ..Self::default()
        })
    }

    fn of_cards(store: &Store, mut header: Vec<u8>) -> Result<Self> {
        // Some DexDrive files have a blank header, and some stop after the last block in use.
        let start = match HEADERS.iter().find(|(magic, _)| header.starts_with(magic)) {
            Some(&(_, size)) => size,
            None if header.len() == MemoryCard::SIZE + DEXDRIVE_HEADER => DEXDRIVE_HEADER,
            None => 0,
        };
        let mut bytes = header.split_off(start.min(header.len()));
        let kept = bytes.len();
        if start > 0 && (BLOCK..MemoryCard::SIZE).contains(&kept) {
            bytes.resize(MemoryCard::SIZE, 0);
            let mut blocks = MemoryCard(bytes.clone())
                .files()
                .into_iter()
                .flat_map(|file| file.blocks);
            if blocks.any(|block| (usize::from(block) + 1) * BLOCK > kept) {
                return Err(refusal(
                    store,
                    "the memory card ends in the middle of a save",
                    "copy it again",
                ));
            }
        }
        if bytes.is_empty() || !bytes.len().is_multiple_of(MemoryCard::SIZE) {
            let is_archive = [&b"PK\x03\x04"[..], b"\x1f\x8b", b"7z\xbc"]
                .iter()
                .any(|magic| bytes.starts_with(magic));
            if is_archive {
                return Err(refusal(
                    store,
                    "this is an archive, which a card cannot be saved in",
                    "unpack it, and give the card inside",
                ));
            }
            let cause = format!(
                "not a memory card: it has {} bytes, and a card has 131072",
                store.len()
            );
            return Err(refusal(
                store,
                &cause,
                "name another, or a new file for an empty card",
            ));
        }
        let cards: Vec<_> = bytes
            .chunks(MemoryCard::SIZE)
            .map(|bytes| MemoryCard(bytes.to_vec()))
            .collect();
        let is_blank = |card: &MemoryCard| {
            [0, 0xff]
                .iter()
                .any(|fill| card.0.iter().all(|byte| byte == fill))
        };
        if !cards
            .iter()
            .all(|card| card.is_formatted() || is_blank(card))
        {
            return Err(refusal(
                store,
                "the memory card does not begin with `MC`, and is not blank",
                "repair a copy with a card editor, or name a new file for an empty card",
            ));
        }
        let signed = (
            "this is a signed card from a PSP, which saving would spoil",
            "convert a copy to a raw card, with MemcardRex for one",
        );
        Ok(Self {
            read_only: header.starts_with(PSP_MAGIC).then_some(signed),
            header,
            cards,
            is_packed: false,
        })
    }

    /// What is at `path`, if it can be written back. No file, or an empty one, is an empty card.
    fn writable(path: &Path) -> Result<Self> {
        let store = match Store::file(path) {
            Ok(store) if store.len() > 0 => store,
            Err(error) if error.kind() != ErrorKind::Missing => return Err(error),
            _ => {
                return Ok(Self {
                    cards: vec![MemoryCard::formatted()],
                    ..Self::default()
                });
            }
        };
        let image = Self::read(&store)?;
        match image.read_only {
            Some((cause, remedy)) => Err(refusal(&store, cause, remedy)),
            None => Ok(image),
        }
    }
}

impl MemoryCard {
    /// A card's file, as the output of a command.
    pub const KIND: FileKind = FileKind::new("a memory card", |path, _| Self::open(path).is_ok());

    /// Reads a card or a single save, in any form and under any extension. Of several cards in one
    /// file it is the first. A card that is neither formatted nor blank is refused, so that no program
    /// offers to format it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(CardImage::read(&Store::file(path.as_ref())?)?
            .cards
            .swap_remove(0))
    }

    /// As [`open`](Self::open), for a card that will be saved: a form that cannot be is refused, and
    /// if there is no file yet the card is empty and formatted.
    pub fn open_or_formatted(path: impl AsRef<Path>) -> Result<Self> {
        Ok(CardImage::writable(path.as_ref())?.cards.swap_remove(0))
    }

    /// Writes the card whole or not at all. A file that is there keeps its form and its other cards,
    /// and one that [`open_or_formatted`](Self::open_or_formatted) would refuse is not written over.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let mut image = CardImage::writable(path)?;
        image.cards[0] = self.clone();
        let mut bytes = image.header;
        bytes.extend(image.cards.iter().flat_map(Self::as_bytes));
        if image.is_packed {
            bytes = rzip::pack(&bytes);
        }
        psx_files::write(path, bytes).map_err(|error| Error::unwritable(path, &error))
    }
}
