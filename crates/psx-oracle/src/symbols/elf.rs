//! The symbol table of an ELF file.

use object::read::elf::ElfFile32;
use object::{Endianness, Object, ObjectSymbol, SymbolKind};

use super::{Symbols, check_count};
use crate::error::{Error, Result};

/// Names may overlap in the file, so its size does not bound theirs.
const MAX_NAME_BYTES: usize = 64 << 20;

/// Rust's names are demangled, without their hashes.
pub(super) fn parse(place: &str, bytes: &[u8]) -> Result<Symbols> {
    let damaged = |cause: String| {
        Error::input(
            place,
            cause,
            "give the 32-bit ELF file that the program was made from",
        )
    };
    let file = ElfFile32::<Endianness>::parse(bytes).map_err(|error| damaged(error.to_string()))?;
    check_count(place, file.elf_symbol_table().len())?;
    let mut all: Vec<_> = file
        .symbols()
        .filter(|symbol| {
            !symbol.is_undefined()
                && !matches!(symbol.kind(), SymbolKind::File | SymbolKind::Section)
        })
        .collect();
    // A function or a variable names its address better than a linker's marker does.
    all.sort_by_key(|symbol| symbol.size() == 0);
    let (mut symbols, mut name_bytes) = (Symbols::default(), 0);
    for symbol in all {
        let name = symbol.name().map_err(|error| damaged(error.to_string()))?;
        let (written, name) = (name.len(), format!("{:#}", rustc_demangle::demangle(name)));
        name_bytes += written.max(name.len());
        if name_bytes > MAX_NAME_BYTES {
            return Err(damaged("its names are over the limit of 64 MB".to_owned()));
        }
        if !name.is_empty() && !name.starts_with(['$', '.']) {
            symbols.insert(&name, symbol.address() as u32, Some(symbol.size() as u32));
        }
    }
    Ok(symbols)
}
