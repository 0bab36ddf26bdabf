//! CSV with a column of names and one of addresses, as Ghidra exports its tables of symbols and functions.

use csv::{Reader, ReaderBuilder, Trim};

use super::columns::located;
use super::file::Found;
use super::table::Symbol;
use crate::error::Result;

const REMEDY: &str = "export the table again; a spreadsheet may take an address such as 800100e8 for a number and change it";

/// Which column holds what.
pub(super) struct Columns {
    delimiter: u8,
    /// The rows down to the header, which may follow a title.
    heading_rows: usize,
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
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All);
    builder.comment(Some(b'#')).from_reader(text.as_bytes())
}

impl Columns {
    /// The columns, if one of the first rows of `text` is such a table's header.
    pub fn of(text: &str) -> Option<Self> {
        let start = &text[..text.floor_char_boundary(4096)];
        let mut rows = b",;\t".iter().flat_map(|&delimiter| {
            let rows = reader(start, delimiter).into_records().take(5).flatten();
            (1..)
                .zip(rows)
                .map(move |(count, row)| (delimiter, count, row))
        });
        rows.find_map(|(delimiter, heading_rows, header)| {
            let column = |titles: &[&str]| {
                header
                    .iter()
                    .position(|cell| titles.iter().any(|title| cell.eq_ignore_ascii_case(title)))
            };
            Some(Self {
                delimiter,
                heading_rows,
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
    for row in reader(text, columns.delimiter)
        .records()
        .skip(columns.heading_rows)
    {
        let row = row.map_err(|error| found.error(error, REMEDY))?;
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
