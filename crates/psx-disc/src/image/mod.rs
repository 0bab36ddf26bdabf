//! Recognising a file by its content, and opening it.

mod bare;

use std::path::Path;

use crate::card::MemoryCard;
use crate::disc::Disc;
use crate::error::{Error, ErrorKind, Result};
use crate::exe::{self, Exe};
use crate::limits;
use crate::store::Store;

/// What a path turned out to hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Image {
    /// A disc.
    Disc(Disc),
    /// A program on its own.
    Exe(Exe),
    /// A memory card.
    Card(MemoryCard),
}

impl Image {
    /// What was wrong with the image and was put right on opening it, a line each. Tell the user.
    pub fn repairs(&self) -> &[String] {
        match self {
            Self::Disc(disc) => disc.repairs(),
            Self::Exe(_) | Self::Card(_) => &[],
        }
    }
}

/// Opens a disc, an executable or a memory card, whatever its name.
pub fn open(path: impl AsRef<Path>) -> Result<Image> {
    let store = Store::file(path.as_ref())?;
    let head = store.read(0, 16)?;
    if head.starts_with(exe::MAGIC) {
        let exe = Exe::parse(&store.read(0, limits::EXE_BYTES)?);
        return exe.map(Image::Exe).map_err(|error| error.at(store.name()));
    }
    if let Some((kind, run)) = bare::sniff(&store)? {
        return bare::plan(kind, run)?.finish().map(Image::Disc);
    }
    if MemoryCard::is_recognised(&head, store.len()) {
        return MemoryCard::from_store(&store).map(Image::Card);
    }
    Err(Error::new(
        ErrorKind::Unsupported,
        store.name(),
        "not a disc image, an executable or a memory card",
        "give a .bin, .img, .iso or .exe",
    ))
}

impl Disc {
    /// As [`open`], for a caller that needs a disc.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let found = match open(&path)? {
            Image::Disc(disc) => return Ok(disc),
            Image::Exe(_) => "an executable",
            Image::Card(_) => "a memory card",
        };
        Err(Error::new(
            ErrorKind::Unsupported,
            path.as_ref().display(),
            format_args!("this is {found}, not a disc"),
            "give the disc's .cue, .bin or .chd",
        ))
    }
}
