//! Telling what kind a file of symbols is, and gathering what its reader finds.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use super::table::{Symbol, Table};
use super::{Symbols, elf, lists, maps, psyq, spreadsheet};
use crate::error::{Error, Result};

const MAX_FILE_BYTES: usize = 64 << 20;
/// One for every word of the console's memory.
const MAX_SYMBOLS: usize = 1 << 19;
/// Names may overlap in an ELF file, so its size does not bound theirs.
const MAX_NAME_BYTES: usize = 64 << 20;
const MAX_OVERLAYS: usize = 1024;
const MAX_LINE_BYTES: usize = 64 << 10;

impl Symbols {
    /// Reads a file of up to 64 MB, as [`parse`](Self::parse) does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_all([path])
    }

    /// Reads several files, such as one for each overlay. Some may have no symbols, but not all.
    pub fn open_all(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self> {
        let mut symbols = Self::default();
        let mut first_place = None;
        for path in paths {
            let path = path.as_ref();
            let place = path.display().to_string();
            let bytes = psx_files::read(path, MAX_FILE_BYTES).map_err(|error| {
                Error::input(&place, error, "check the name of the file of symbols")
            })?;
            if bytes.len() > MAX_FILE_BYTES {
                let cause = "it is over the limit of 64 MB";
                return Err(Error::input(
                    place,
                    cause,
                    "strip it of all but its symbols",
                ));
            }
            symbols
                .tables
                .extend(read(&place, &bytes, &scopes_of(path))?);
            first_place.get_or_insert(place);
        }
        match first_place {
            Some(place) => symbols.finished(&place),
            None => Ok(symbols),
        }
    }

    /// Reads an ELF file, a PsyQ `.SYM` or `.MAP`, a map of GNU ld, a linker's or splat's list of
    /// assignments, a list from `nm` or PCSX-Redux, or Ghidra's list or CSV. The kind is told from the content.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        const PLACE: &str = "the symbols";
        Self {
            tables: read(PLACE, bytes, &[])?,
        }
        .finished(PLACE)
    }

    fn finished(mut self, place: &str) -> Result<Self> {
        self.resolve();
        if self.is_empty() && self.tables.iter().all(|table| table.pending.is_empty()) {
            let remedy = "give a list of symbols or an ELF file that is not stripped; for a map that has only sections, the .SYM made with it";
            return Err(Error::input(place, "it has no symbols", remedy));
        }
        Ok(self)
    }
}

/// `stno0`, `us`, `symbols`, `symbols.us.stno0` and `config`, for `config/symbols.us.stno0.txt`.
fn scopes_of(path: &Path) -> Vec<String> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut scopes: Vec<String> = stem.rsplit('.').map(str::to_owned).collect();
    scopes.push(stem.into());
    let folder = path.parent().and_then(Path::file_name);
    scopes.extend(folder.map(|folder| folder.to_string_lossy().into()));
    scopes.dedup();
    scopes
}

fn read(place: &str, bytes: &[u8], scopes: &[String]) -> Result<Vec<Table>> {
    let mut found = Found {
        place,
        tables: BTreeMap::new(),
        count: 0,
        name_bytes: 0,
        line: None,
    };
    if bytes.starts_with(b"\x7fELF") {
        elf::read(bytes, &mut found)?;
    } else if bytes.starts_with(psyq::MAGIC) {
        psyq::read(bytes, &mut found)?;
    } else {
        read_text(&psx_files::decode(bytes), &mut found)?;
    }
    let tables = found.tables.into_iter().map(|(overlay, mut table)| {
        if !overlay.is_empty() {
            table.scopes.push(overlay);
        }
        table.scopes.extend_from_slice(scopes);
        table
    });
    Ok(tables.collect())
}

fn read_text(text: &str, found: &mut Found<'_>) -> Result<()> {
    if let Some(index) = text.lines().position(|line| line.len() > MAX_LINE_BYTES) {
        found.line = Some(index + 1);
        let cause = format_args!("the line is over {} KB long", MAX_LINE_BYTES >> 10);
        return Err(found.error(cause, "check that this is a file of symbols"));
    }
    if maps::is_gnu(text) {
        maps::read_gnu(text, found)
    } else if maps::is_psyq(text) {
        maps::read_psyq(text, found)
    } else if let Some(columns) = spreadsheet::Columns::of(text) {
        spreadsheet::read(text, &columns, found)
    } else {
        lists::read(text, found)
    }
}

/// What has been found in one file so far.
pub(super) struct Found<'a> {
    place: &'a str,
    /// By the overlay's name, which is empty for what is in none.
    tables: BTreeMap<String, Table>,
    count: usize,
    name_bytes: usize,
    /// The line being read, if the file is text.
    pub line: Option<usize>,
}

impl Found<'_> {
    pub fn add(&mut self, symbol: Symbol<'_>) -> Result<()> {
        self.admit(symbol.name)?;
        self.name_bytes += symbol.unit.len();
        if let Some(table) = self.tables.get_mut(symbol.overlay) {
            table.insert(symbol);
        } else if self.tables.len() <= MAX_OVERLAYS {
            self.tables
                .entry(symbol.overlay.to_owned())
                .or_default()
                .insert(symbol);
        } else {
            let cause = format_args!("it has over {MAX_OVERLAYS} overlays");
            return Err(self.error(cause, "keep only those that you need"));
        }
        Ok(())
    }

    /// Adds a name whose `value` has other names in it.
    pub fn add_pending(&mut self, name: &str, value: &str) -> Result<()> {
        self.admit(name)?;
        let table = self.tables.entry(String::new()).or_default();
        match table.pending.insert(name.to_owned(), value.to_owned()) {
            Some(earlier) if earlier != value => {
                let cause = format_args!("`{name:.60}` is already defined as `{earlier:.60}`");
                Err(self.error(cause, "remove one of the two"))
            }
            _ => Ok(()),
        }
    }

    /// The address of a name that has come once so far.
    pub fn get(&self, name: &str) -> Option<u32> {
        match self.tables.get("")?.definitions(name) {
            [only] => Some(only.address),
            _ => None,
        }
    }

    pub fn error(&self, cause: impl Display, remedy: &str) -> Error {
        match self.line {
            Some(line) => Error::input(format_args!("{}, line {line}", self.place), cause, remedy),
            None => Error::input(self.place, cause, remedy),
        }
    }

    /// The error for a line of text that makes no sense.
    pub fn not_understood(&self, line: &str, remedy: &str) -> Error {
        let shown: String = line.trim().escape_debug().take(60).collect();
        let remedy = psx_files::typography_remedy(line).unwrap_or(remedy);
        self.error(
            format_args!("`{shown}` is not a name and an address"),
            remedy,
        )
    }

    fn admit(&mut self, name: &str) -> Result<()> {
        const FEWER: &str = "keep only those of functions and variables";
        self.count += 1;
        self.name_bytes += name.len();
        if self.count > MAX_SYMBOLS {
            return Err(self.error(format_args!("it has over {MAX_SYMBOLS} symbols"), FEWER));
        }
        if self.name_bytes > MAX_NAME_BYTES {
            return Err(self.error("its names are over the limit of 64 MB", FEWER));
        }
        if self.line.is_some()
            && let Some(remedy) = psx_files::encoding_remedy(name)
        {
            return Err(self.error("this name has letters that cannot be read", remedy));
        }
        if name.contains(|letter: char| letter.is_control() && letter != '\t') {
            let cause = format_args!(
                "the name `{:.60}` has a control character in it",
                name.escape_debug().to_string()
            );
            return Err(self.error(cause, "write the file again, with no colours"));
        }
        Ok(())
    }
}
