//! One symbol a line, in columns: Ghidra's and PCSX-Redux's lists, and each format of `nm`.

use super::table::Symbol;

/// What a line says.
pub(super) enum Row<'a> {
    Symbol(Symbol<'a>),
    /// A heading, or a symbol that has no address in the program.
    Nothing,
}

/// With or without `0x`. `nm` may sign-extend an address to 64 bits.
pub(super) fn hexadecimal(text: &str) -> Option<u32> {
    let digits = text
        .strip_prefix("0x")
        .or(text.strip_prefix("0X"))
        .unwrap_or(text);
    let wide = u64::from_str_radix(digits, 16).ok()?;
    matches!(wide >> 32, 0 | 0xffff_ffff).then_some(wide as u32)
}

/// The symbol at an address that may follow Ghidra's `SPACE:` or `OVERLAY::`, or `nm`'s `FILE:`.
pub(super) fn located<'a>(name: &'a str, location: &'a str) -> Option<Symbol<'a>> {
    let address = hexadecimal(location.rsplit(':').next()?)?;
    Some(Symbol {
        overlay: location.split_once("::").map_or("", |(overlay, _)| overlay),
        ..Symbol::new(name, address)
    })
}

/// A name such as `add` or `face` is hexadecimal too. An address has at least eight digits, or
/// begins with one that no name can.
fn is_address(word: &str) -> bool {
    located("", word).is_some() && (word.len() >= 8 || starts_with_a_digit(word))
}

fn starts_with_a_digit(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_digit())
}

/// Whether `word` is one of the letters by which `nm` gives a symbol's class.
fn is_class(word: &str) -> bool {
    matches!(word.as_bytes(), [letter] if letter.is_ascii_alphabetic() || *letter == b'?')
}

pub(super) fn read(line: &str) -> Option<Row<'_>> {
    // System V's format.
    if line.contains('|')
        && let [name, value, class, _, size, _, _] =
            line.split('|').map(str::trim).collect::<Vec<_>>()[..]
    {
        // `nm -A` puts the file's name and a colon first.
        let name = name
            .rsplit_once(':')
            .filter(|(file, _)| file.contains('.') && !file.ends_with(':'))
            .map_or(name, |(_, name)| name);
        return of_nm(name, class, value, size);
    }
    let line = without_source_line(line);
    let mut words: Vec<&str> = line
        .split_whitespace()
        .take_while(|word| !word.starts_with('#'))
        .collect();
    // `nm -A` starts each line with the file's name, and an archive's members are headed by theirs.
    if words.first()?.ends_with(':') {
        words.remove(0);
    }
    // A demangled name may have spaces in it.
    let span = |words: &[&str]| {
        let offset = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
        let last = words[words.len() - 1];
        &line[offset(words[0])..offset(last) + last.len()]
    };
    match words[..] {
        [] | ["Symbols", "from", ..] | ["Name", "Value", "Class", ..] => Some(Row::Nothing),
        [at, class, _, ..] if is_address(at) && is_class(class) => {
            of_nm(span(&words[2..]), class, at, "")
        }
        [at, size, class, _, ..] if is_address(at) && is_address(size) && is_class(class) => {
            of_nm(span(&words[3..]), class, at, size)
        }
        [name, at] | [name, at, "f" | "l" | "F" | "L"]
            if is_address(at) && !starts_with_a_digit(name) =>
        {
            located(name, at).map(Row::Symbol)
        }
        [at, "a"] if hexadecimal(at) == Some(0) => Some(Row::Nothing),
        [at, name] if is_address(at) => located(name, at).map(Row::Symbol),
        [_, .., class, at, size] if is_class(class) && is_address(at) => {
            of_nm(span(&words[..words.len() - 3]), class, at, size)
        }
        [_, .., class, at] if is_class(class) && is_address(at) => {
            of_nm(span(&words[..words.len() - 2]), class, at, "")
        }
        ["U" | "w" | "v", _, ..] | [_, .., "U" | "w" | "v"] => Some(Row::Nothing),
        _ => None,
    }
}

/// Cuts off the tab, file and line number that `nm -l` adds.
fn without_source_line(line: &str) -> &str {
    let is_source_line = |text: &str| {
        text.rsplit_once(':').is_some_and(|(file, line)| {
            file.contains(['.', '/', '\\']) && starts_with_a_digit(line)
        })
    };
    match line.rsplit_once('\t') {
        Some((symbol, source)) if is_source_line(source) => symbol,
        _ => line,
    }
}

fn of_nm<'a>(name: &'a str, class: &str, location: &'a str, size: &str) -> Option<Row<'a>> {
    if location.is_empty() && ["U", "w", "v"].contains(&class) {
        return Some(Row::Nothing);
    }
    let symbol = Symbol {
        size: if size.is_empty() {
            0
        } else {
            hexadecimal(size)?
        },
        ..located(name, location)?
    };
    // `nm -a` lists sections, source files and symbols for debuggers.
    let is_of_the_program =
        !name.starts_with(['.', '$']) && class != "N" && (class != "a" || symbol.address != 0);
    Some(if is_of_the_program {
        Row::Symbol(symbol)
    } else {
        Row::Nothing
    })
}
