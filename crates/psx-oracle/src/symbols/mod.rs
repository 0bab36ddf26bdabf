//! Names for addresses.

mod elf;
mod lists;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};

const MAX_FILE_BYTES: u64 = 64 << 20;
/// One for every word of the console's memory.
const MAX_SYMBOLS: usize = 1 << 19;
/// A symbol with no size is taken to reach this far, unless another comes first.
const UNSIZED_REACH: u32 = 0x4000;
/// The part of an address that its mirrors share.
const PHYSICAL: u32 = 0x1fff_ffff;

/// A table of names and addresses. Where two share a name or an address, the first stands.
///
/// ```
/// let symbols = psx_oracle::Symbols::parse(b"main = 0x80010000; // type:func")?;
/// assert_eq!(symbols.address("main")?, 0x8001_0000);
/// assert_eq!(symbols.locate(0x8001_0008), Some(("main", 8)));
/// # Ok::<(), psx_oracle::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbols {
    by_name: BTreeMap<String, u32>,
    /// By physical address: the name, and how far it reaches.
    by_address: BTreeMap<u32, (String, u32)>,
}

impl Symbols {
    /// Reads a file of up to 64 MB, as [`parse`](Self::parse) does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let place = path.as_ref().display().to_string();
        let mut bytes = Vec::new();
        File::open(&path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| {
                Error::input(&place, error, "check the name of the file of symbols")
            })?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(Error::input(
                place,
                "it is over the limit of 64 MB",
                "strip it of all but its symbols",
            ));
        }
        Self::parse_file(&place, &bytes)
    }

    /// Reads an ELF file, a PsyQ `.map`, or a list as splat, Ghidra, PCSX-Redux or `nm` writes it.
    /// The kind is told from the content.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_file("the symbols", bytes)
    }

    fn parse_file(place: &str, bytes: &[u8]) -> Result<Self> {
        let symbols = match bytes.starts_with(b"\x7fELF") {
            true => elf::parse(place, bytes)?,
            false => lists::parse(place, bytes)?,
        };
        match symbols.is_empty() {
            true => Err(Error::input(
                place,
                "it has no symbols",
                "give a list of symbols, or an ELF file that is not stripped",
            )),
            false => Ok(symbols),
        }
    }

    /// Adds a symbol, with its size in bytes if that is known.
    pub fn insert(&mut self, name: &str, address: u32, size: Option<u32>) {
        self.by_name.entry(name.to_owned()).or_insert(address);
        let reach = size.filter(|&size| size > 0).unwrap_or(UNSIZED_REACH);
        self.by_address
            .entry(address & PHYSICAL)
            .or_insert_with(|| (name.to_owned(), reach));
    }

    /// Adds all of `other`.
    pub fn merge(&mut self, mut other: Self) {
        other.by_name.append(&mut self.by_name);
        other.by_address.append(&mut self.by_address);
        *self = other;
    }

    /// The address of `name`, if there is such a symbol.
    pub fn get(&self, name: &str) -> Option<u32> {
        self.by_name.get(name).copied()
    }

    /// The address of `name`, or an error that suggests the nearest name.
    pub fn address(&self, name: &str) -> Result<u32> {
        self.get(name).ok_or_else(|| Error::UnknownSymbol {
            name: name.to_owned(),
            remedy: match self.is_empty() {
                true => "no symbols are loaded; load some, or give an address".to_owned(),
                false => psx_files::suggest(name, self.by_name.keys()),
            },
        })
    }

    /// The symbol that `address` is in, and how far in.
    pub fn locate(&self, address: u32) -> Option<(&str, u32)> {
        let (start, (name, reach)) = self.by_address.range(..=address & PHYSICAL).next_back()?;
        let offset = (address & PHYSICAL) - start;
        (offset < *reach).then_some((name, offset))
    }

    /// Every name with its address, in the order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        self.by_name
            .iter()
            .map(|(name, &address)| (name.as_str(), address))
    }

    /// How many names there are.
    pub fn len(&self) -> usize {
        self.by_name.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }
}

fn check_count(place: &str, count: usize) -> Result<()> {
    if count > MAX_SYMBOLS {
        let cause = format_args!("it has over {MAX_SYMBOLS} symbols");
        return Err(Error::input(
            place,
            cause,
            "keep only those of functions and variables",
        ));
    }
    Ok(())
}

impl<'a> FromIterator<(&'a str, u32)> for Symbols {
    fn from_iter<I: IntoIterator<Item = (&'a str, u32)>>(pairs: I) -> Self {
        let mut symbols = Self::default();
        for (name, address) in pairs {
            symbols.insert(name, address, None);
        }
        symbols
    }
}
