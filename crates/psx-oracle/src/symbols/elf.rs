//! The symbol table of an ELF file.

use object::read::elf::ElfFile32;
use object::{Endianness, Object, ObjectSymbol, SymbolKind};

use super::file::Found;
use super::table::Symbol;
use crate::error::{Error, Result};

/// Names may overlap in the file, so reading them all could take very long.
const MAX_TABLE_BYTES: usize = 64 << 20;

/// Rust's names are demangled, without their hashes.
pub(super) fn read(bytes: &[u8], found: &mut Found<'_>) -> Result<()> {
    let file = ElfFile32::<Endianness>::parse(bytes).map_err(|error| damaged(found, error))?;
    let mut all = Vec::new();
    let mut source = "";
    let mut name_bytes = 0;
    for symbol in file.symbols() {
        let name = symbol.name().map_err(|error| damaged(found, error))?;
        name_bytes += name.len();
        if name_bytes > MAX_TABLE_BYTES {
            return Err(damaged(found, "its names are over the limit of 64 MB"));
        }
        match symbol.kind() {
            // A source file's name comes before its static symbols.
            SymbolKind::File => source = name.rsplit(['/', '\\']).next().unwrap_or(name),
            SymbolKind::Section => {}
            _ if symbol.is_undefined() || name.is_empty() || name.starts_with(['$', '.']) => {}
            _ => all.push(Symbol {
                size: symbol.size() as u32,
                unit: if symbol.is_local() { source } else { "" },
                ..Symbol::new(name, symbol.address() as u32)
            }),
        }
    }
    // A function or a variable names its address better than a linker's marker does.
    all.sort_by_key(|symbol| symbol.size == 0);
    for symbol in all {
        let name = &format!("{:#}", rustc_demangle::demangle(symbol.name));
        found.add(Symbol { name, ..symbol })?;
    }
    Ok(())
}

fn damaged(found: &Found<'_>, cause: impl std::fmt::Display) -> Error {
    found.error(
        cause,
        "give the 32-bit ELF file that the program was made from",
    )
}
