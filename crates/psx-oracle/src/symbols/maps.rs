//! The maps that GNU ld and PsyQ's linker write.

use super::columns::hexadecimal;
use super::expression::is_name;
use super::file::Found;
use super::table::Symbol;
use crate::error::Result;

const GNU_HEADING: &str = "Linker script and memory map";
const REMEDY: &str = "give the map as the linker wrote it";

/// Whether the words of `line` begin with those of `heading`.
fn is_heading(line: &str, heading: &str) -> bool {
    let mut words = line.split_whitespace();
    let is_next = |wanted: &str| {
        words
            .next()
            .is_some_and(|word| word.eq_ignore_ascii_case(wanted))
    };
    heading.split(' ').all(is_next)
}

pub(super) fn is_gnu(text: &str) -> bool {
    text.contains("memory") && text.lines().any(|line| is_heading(line, GNU_HEADING))
}

/// A symbol's line is its address, and then its name or the assignment that defines it. The line of
/// a section has a size after the address.
pub(super) fn read_gnu(text: &str, found: &mut Found<'_>) -> Result<()> {
    let mut assigned = Vec::new();
    for (number, line) in (1..)
        .zip(text.lines())
        .skip_while(|(_, line)| !is_heading(line, GNU_HEADING))
    {
        found.line = Some(number);
        let Some((first, rest)) = line.trim().split_once(char::is_whitespace) else {
            continue;
        };
        let rest = rest.trim();
        if !first.starts_with("0x")
            || rest.starts_with(['0', '(', '.'])
            || rest.starts_with("ASSERT")
        {
            continue;
        }
        let address = hexadecimal(first).ok_or_else(|| found.not_understood(line, REMEDY))?;
        let target = rest
            .split_once('=')
            .map(|(target, _)| target.rsplit('(').next().unwrap_or(target).trim());
        match target {
            Some(name) if is_name(name) && name != "operator" => {
                assigned.push((number, Symbol::new(name, address)))
            }
            _ => found.add(Symbol::new(rest, address))?,
        }
    }
    // A function or a variable names its address better than a linker's marker does.
    for (number, symbol) in assigned {
        found.line = Some(number);
        found.add(symbol)?;
    }
    Ok(())
}

/// It starts with a table of sections, or with the symbols if that has been cut away.
pub(super) fn is_psyq(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !line.contains('='));
    lines.any(|line| is_heading(line, "Start Stop Length") || is_heading(line, "Address Names"))
}

/// The symbols come twice, in two orders. The linker's own at address 0 are passed over.
pub(super) fn read_psyq(text: &str, found: &mut Found<'_>) -> Result<()> {
    let is_title = |line: &str| is_heading(line, "Address Names");
    for (number, line) in (1..)
        .zip(text.lines())
        .skip_while(|(_, line)| !is_title(line))
    {
        found.line = Some(number);
        let line = line.trim();
        if line.is_empty()
            || is_title(line)
            || line.starts_with(['#', ';'])
            || line.starts_with("//")
        {
            continue;
        }
        let row = line.split_once(char::is_whitespace);
        match row.and_then(|(first, name)| Some(Symbol::new(name.trim(), hexadecimal(first)?))) {
            Some(symbol) if symbol.address == 0 => {}
            Some(symbol) => found.add(symbol)?,
            None => return Err(found.not_understood(line, REMEDY)),
        }
    }
    Ok(())
}
