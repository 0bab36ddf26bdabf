//! CSV with a column of names and one of addresses, as Ghidra exports its tables of symbols and functions.

use csv::{Reader, ReaderBuilder, StringRecord, Trim};

use super::columns::located;
use super::file::Found;
use super::table::Symbol;
use crate::error::Result;

const REMEDY: &str = "export the table again; a spreadsheet may take an address such as 800100e8 for a number and change it";

/// Which column holds what.
pub(super) struct Columns {
    delimiter: u8,
    name: usize,
    address: usize,
    kind: Option<usize>,
    size: Option<usize>,
    namespace: Option<usize>,
}

fn reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .escape(Some(b'\\'))
        .flexible(true)
        .trim(Trim::All);
    builder.comment(Some(b'#')).from_reader(text.as_bytes())
}

impl Columns {
    /// The columns, if the first line of `text` is such a table's header.
    pub fn of(text: &str) -> Option<Self> {
        b",;\t".iter().find_map(|&delimiter| {
            let header = reader(text, delimiter).headers().ok()?.clone();
            let column = |titles: &[&str]| {
                header
                    .iter()
                    .position(|cell| titles.iter().any(|title| cell.eq_ignore_ascii_case(title)))
            };
            Some(Self {
                delimiter,
                name: column(&["name", "label", "symbol"])?,
                address: column(&["location", "address"])?,
                kind: column(&["type"]),
                size: column(&["function size"]),
                namespace: column(&["namespace"]),
            })
        })
    }
}

pub(super) fn read(text: &str, columns: &Columns, found: &mut Found<'_>) -> Result<()> {
    let mut reader = reader(text, columns.delimiter);
    let mut row = StringRecord::new();
    while reader
        .read_record(&mut row)
        .map_err(|error| found.error(error, REMEDY))?
    {
        found.line = row.position().map(|position| position.line() as usize);
        let cell = |column: Option<usize>| {
            column
                .and_then(|column| row.get(column))
                .unwrap_or_default()
        };
        let name = cell(Some(columns.name));
        let location = cell(Some(columns.address));
        // Parameters, namespaces and imports are listed too, and have no place in memory.
        let has_no_address = ["Parameter", "Local Var", "Namespace", "Class", "External"]
            .iter()
            .any(|kind| cell(columns.kind).starts_with(kind))
            || ["External", "EXTERNAL", "Stack["]
                .iter()
                .any(|start| location.starts_with(start));
        if has_no_address || row.iter().all(str::is_empty) {
            continue;
        }
        match located(name, location) {
            Some(symbol) if !name.is_empty() => found.add(Symbol {
                size: cell(columns.size).parse().unwrap_or(0),
                unit: cell(columns.namespace),
                ..symbol
            })?,
            _ => return Err(found.not_understood(&format!("{name}, {location}"), REMEDY)),
        }
    }
    Ok(())
}
