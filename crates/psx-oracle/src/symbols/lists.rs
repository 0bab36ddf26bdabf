//! Symbols as text.

use super::{Symbols, check_count};
use crate::error::{Error, Result};

const FORMS: &str = "write `name = 0x80010000;` (splat), `name 80010000 f` (Ghidra) or `80010000 name` (PCSX-Redux)";
const MAX_LINE_BYTES: usize = 64 << 10;
/// In a PsyQ map the symbols follow this, after a table of sections.
const MAP_HEADING: &str = "names alphabetically";

pub(super) fn parse(place: &str, bytes: &[u8]) -> Result<Symbols> {
    let text = psx_files::decode(bytes);
    let heading = text
        .lines()
        .position(|line| line.to_ascii_lowercase().contains(MAP_HEADING));
    let mut symbols = Symbols::default();
    for (index, line) in text.lines().enumerate().skip(heading.unwrap_or(0)) {
        let line = line.trim();
        if line.len() > MAX_LINE_BYTES {
            let cause = format_args!("the line is over {} KB long", MAX_LINE_BYTES >> 10);
            return Err(Error::input(
                format_args!("{place}, line {}", index + 1),
                cause,
                FORMS,
            ));
        }
        check_count(place, symbols.len())?;
        let understood = match line {
            _ if line.is_empty() || line.starts_with(['#', ';']) || line.starts_with("//") => {
                Some(())
            }
            _ if heading.is_some() => map_row(line, &mut symbols),
            _ if line
                .split("//")
                .next()
                .is_some_and(|code| code.contains('=') && code.contains(';')) =>
            {
                splat(line, &mut symbols)
            }
            _ => columns(line, &mut symbols),
        };
        understood.ok_or_else(|| {
            let shown: String = line.escape_debug().take(60).collect();
            Error::input(
                format_args!("{place}, line {}", index + 1),
                format_args!("`{shown}` is not a name and an address"),
                FORMS,
            )
        })?;
    }
    check_count(place, symbols.len()).map(|()| symbols)
}

/// Hexadecimal, with or without `0x` and Ghidra's `SPACE:`. `nm` may sign-extend it to 64 bits.
fn address(text: &str) -> Option<u32> {
    let text = text.rsplit(':').next()?.to_ascii_lowercase();
    let wide = u64::from_str_radix(text.strip_prefix("0x").unwrap_or(&text), 16).ok()?;
    matches!(wide >> 32, 0 | 0xffff_ffff).then_some(wide as u32)
}

/// A map's headings are passed over, and so are the linker's own symbols at address 0.
fn map_row(line: &str, symbols: &mut Symbols) -> Option<()> {
    let (first, name) = line.split_once(char::is_whitespace)?;
    if !first.eq_ignore_ascii_case("address") && address(first)? != 0 {
        symbols.insert(name.trim(), address(first)?, None);
    }
    Some(())
}

/// `name = 0xADDR;` any number of times, then `// key:value …` for the last of them.
fn splat(line: &str, symbols: &mut Symbols) -> Option<()> {
    let (code, comment) = line.split_once("//").unwrap_or((line, ""));
    let attribute = |key: &str| {
        comment
            .split_whitespace()
            .find_map(|pair| pair.strip_prefix(key)?.strip_prefix(':'))
    };
    let size = attribute("size").and_then(|size| match size.starts_with("0x") {
        true => address(size),
        false => size.parse().ok(),
    });
    let ignored = attribute("ignore").is_some_and(|value| value.eq_ignore_ascii_case("true"));
    let mut entries = code
        .split(';')
        .filter(|entry| !entry.trim().is_empty())
        .peekable();
    while let Some(entry) = entries.next() {
        let (name, value) = entry
            .split_once('=')
            .filter(|(name, _)| name.split_whitespace().count() == 1)?;
        let (value, is_last) = (address(value.trim())?, entries.peek().is_none());
        if !(is_last && ignored) {
            symbols.insert(name.trim(), value, size.filter(|_| is_last));
        }
    }
    Some(())
}

/// Ghidra's `name address [f|l]`, PCSX-Redux's `address name`, or `nm`'s `address kind name`.
fn columns(line: &str, symbols: &mut Symbols) -> Option<()> {
    let words: Vec<&str> = line
        .split_whitespace()
        .take_while(|word| !word.starts_with('#'))
        .collect();
    // A name such as `add` or `face` is hexadecimal too. An address has at least eight digits, or
    // begins with one that no name can.
    let is_address = |word: &str| {
        address(word).is_some()
            && (word.len() >= 8 || word.starts_with(|c: char| c.is_ascii_digit()))
    };
    let (name, at) = match words[..] {
        ["U" | "w", _] => return Some(()),
        [at, kind, name] if kind.len() == 1 && is_address(at) => (name, at),
        [name, at] | [name, at, "f" | "l" | "F" | "L"]
            if is_address(at) && !name.starts_with(|c: char| c.is_ascii_digit()) =>
        {
            (name, at)
        }
        [at, name] if is_address(at) => (name, at),
        _ => return None,
    };
    symbols.insert(name, address(at)?, None);
    Some(())
}
