//! A memory card as a file on the host.

use std::path::Path;

use psx_files::FileKind;

use super::MemoryCard;
use crate::error::{Error, ErrorKind, Result};
use crate::store::Store;

/// The headers that other tools put before a card: their first bytes and their size.
/// DexDrive's `.gme`, and Virtual Game Station's `.vgs` and `.mem`.
const HEADERS: [(&[u8], usize); 2] = [(b"123-456-STD", 0xf40), (b"VgsM", 0x40)];
const LARGEST: usize = MemoryCard::SIZE + 0xf40;

/// A card's file, taken apart.
struct Kept {
    header: Vec<u8>,
    card: MemoryCard,
}

impl Kept {
    fn read(store: &Store) -> Result<Self> {
        let refuse = |cause: &str, remedy: &str| {
            Error::new(
                ErrorKind::Invalid,
                store.name(),
                cause,
                format_args!("the file has been left as it is; {remedy}"),
            )
        };
        let mut header = store.read(0, LARGEST as u64 + 1)?;
        if header.starts_with(b"\0PMV") {
            return Err(refuse(
                "this is a signed card from a PSP",
                "convert a copy to a raw card, with MemcardRex for one",
            ));
        }
        let known = HEADERS.iter().find(|(magic, _)| header.starts_with(magic));
        // Some DexDrive files have a blank header, and some stop after the last block in use.
        let start = known.map_or(
            if header.len() == LARGEST { 0xf40 } else { 0 },
            |&(_, size)| size,
        );
        let mut bytes = header.split_off(start.min(header.len()));
        if start > 0 && (MemoryCard::BLOCK_SIZE..MemoryCard::SIZE).contains(&bytes.len()) {
            let kept = bytes.len();
            bytes.resize(MemoryCard::SIZE, 0);
            let files = MemoryCard(bytes.clone()).files();
            if files
                .iter()
                .flat_map(|file| &file.blocks)
                .any(|&block| (usize::from(block) + 1) * MemoryCard::BLOCK_SIZE > kept)
            {
                return Err(refuse(
                    "the memory card ends in the middle of a save",
                    "copy it again",
                ));
            }
        }
        let card = MemoryCard::try_from(bytes).map_err(|_| {
            refuse(
                &format!(
                    "not a memory card: it has {} bytes, and a card has 131072",
                    store.len()
                ),
                "name another, or a new file for an empty card",
            )
        })?;
        let blank = |value: u8| card.0.iter().all(|&byte| byte == value);
        if !card.is_formatted() && !blank(0) && !blank(0xff) {
            return Err(refuse(
                "the memory card does not begin with `MC`, and is not blank",
                "repair a copy with a card editor, or name a new file for an empty card",
            ));
        }
        Ok(Self { header, card })
    }

    /// What is at `path`, unless there is no file or an empty one.
    fn at(path: &Path) -> Result<Option<Self>> {
        match Store::file(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Ok(store) if store.len() == 0 => Ok(None),
            store => Self::read(&store?).map(Some),
        }
    }
}

impl MemoryCard {
    /// A card's file, as the output of a command.
    pub const KIND: FileKind = FileKind::new("a memory card", |path, _| Self::open(path).is_ok());

    /// Reads a card under any extension: raw, or with a DexDrive or Virtual Game Station header.
    /// A card that is neither formatted nor blank is refused, so that no program offers to format it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_store(&Store::file(path.as_ref())?)
    }

    /// As [`open`](Self::open), but gives an empty, formatted card if there is no file yet.
    pub fn open_or_formatted(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Kept::at(path.as_ref())?
            .map(|kept| kept.card)
            .unwrap_or_default())
    }

    /// Writes the card whole or not at all. A file that is there keeps its header, and one that
    /// [`open`](Self::open) would refuse is not written over.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let header = Kept::at(path)?.map(|kept| kept.header).unwrap_or_default();
        psx_files::write(path, [&header[..], &self.0].concat())
            .map_err(|error| Error::writing(path.display(), &error))
    }

    pub(crate) fn from_store(store: &Store) -> Result<Self> {
        Kept::read(store).map(|kept| kept.card)
    }

    /// Whether a file of `size` bytes that begins with `head` is meant to be a card.
    pub(crate) fn is_recognised(head: &[u8], size: u64) -> bool {
        HEADERS.iter().any(|(magic, _)| head.starts_with(magic))
            || head.starts_with(b"\0PMV")
            || head.starts_with(b"MC\0\0")
            || [Self::SIZE, LARGEST]
                .map(|size| size as u64)
                .contains(&size)
    }
}
