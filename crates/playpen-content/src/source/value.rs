//! A parsed file: a tree of values that know where they were written.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use toml::de::{DeTable, DeValue};

use super::{Error, Origin, Read, Result, Table, Word, file, fold};

/// A TOML value and its place.
#[derive(Clone, Debug)]
pub struct Value {
    origin: Origin,
    pub(super) data: Data,
}

#[derive(Clone, Debug)]
pub(super) enum Data {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    List(Vec<Value>),
    Table(Vec<Entry>),
}

/// One key of a table, with its value.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The key as it was written: always text.
    pub key: Value,
    /// The key, [folded](fold).
    pub name: String,
    /// Its value.
    pub value: Value,
}

impl Value {
    /// Reads and parses a file.
    ///
    /// # Errors
    /// If it cannot be read, is too large or is not TOML.
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(&path.display().to_string(), &file::read(path)?)
    }

    /// Parses a file's bytes. Errors call the file `name`.
    ///
    /// # Errors
    /// If it is too large or is not TOML.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let file = Origin::whole(name, bytes)?;
        psx_files::check_toml_bulk(file.text())
            .map_err(|it| file.part(it.span).error(it.cause, it.remedy))?;
        let root = DeTable::parse(file.text()).map_err(|error| {
            let place = file.part(error.span().unwrap_or_default());
            let cause = format!("this is not TOML: {}", error.message());
            let line = place.first_line().concat();
            place.error(cause, psx_files::toml_remedy(&line, place.text()))
        })?;
        Self::convert(&file, 0..0, DeValue::Table(root.into_inner()))
    }

    fn convert(file: &Origin, span: Range<usize>, value: DeValue<'_>) -> Result<Self> {
        let origin = file.part(span);
        let too_large = || origin.error("this number is out of range", "use a smaller one");
        let data = match value {
            DeValue::Boolean(it) => Data::Bool(it),
            DeValue::String(it) => Data::Text(it.into_owned()),
            DeValue::Datetime(it) => Data::Text(it.to_string()),
            DeValue::Integer(it) => {
                let number = i64::from_str_radix(it.as_str(), it.radix());
                Data::Integer(number.map_err(|_| too_large())?)
            }
            DeValue::Float(it) => {
                let number = it.as_str().parse().ok().filter(|it: &f64| it.is_finite());
                Data::Float(number.ok_or_else(too_large)?)
            }
            DeValue::Array(items) => Data::List(
                (items.into_iter())
                    .map(|item| Self::convert(file, item.span(), item.into_inner()))
                    .collect::<Result<_>>()?,
            ),
            DeValue::Table(table) => {
                let mut entries = Vec::with_capacity(table.len());
                for (key, value) in table {
                    entries.push(Entry {
                        name: fold(key.get_ref()),
                        key: Self::convert(file, key.span(), DeValue::String(key.into_inner()))?,
                        value: Self::convert(file, value.span(), value.into_inner())?,
                    });
                }
                entries.sort_by_key(|entry| entry.key.origin.offset());
                Data::Table(entries)
            }
        };
        Ok(Self { origin, data })
    }

    /// Where it was written.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Where some bytes of a text value were written; the whole value, if it has escapes.
    pub fn origin_of(&self, bytes: Range<usize>) -> Origin {
        let raw = self.origin.text();
        let quotes = ["\"\"\"\n", "'''\n", "\"\"\"", "'''", "\"", "'"];
        let skipped = quotes.iter().find(|it| raw.starts_with(**it));
        let skipped = skipped.map_or(0, |it| it.len());
        let text = self.read::<&str>().ok().and_then(|it| it.get(..bytes.end));
        if text.is_some_and(|text| raw[skipped..].starts_with(text)) {
            self.origin.part(skipped + bytes.start..skipped + bytes.end)
        } else {
            self.origin.clone()
        }
    }

    /// An error that points at it.
    pub fn error(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        self.origin.error(cause, remedy)
    }

    /// The error for a value that is not `wanted`, such as "a number".
    pub fn mismatch(&self, wanted: &str) -> Error {
        let found = match &self.data {
            Data::Bool(_) => "true or false".to_owned(),
            Data::Integer(_) => "a whole number".to_owned(),
            Data::Float(_) => "a fraction".to_owned(),
            Data::Text(_) => "text".to_owned(),
            Data::List(items) => format!("a list of {}", items.len()),
            Data::Table(_) => "a table".to_owned(),
        };
        self.error(
            format!("this is {found}, which does not fit here"),
            format!("write {wanted}"),
        )
    }

    /// The value as a `T`.
    ///
    /// # Errors
    /// If it is of another type, or out of `T`'s range.
    pub fn read<'v, T: Read<'v>>(&'v self) -> Result<T> {
        T::read(self)
    }

    /// The value as a number within `range`.
    ///
    /// # Errors
    /// If it is not.
    pub fn within<'v, T>(&'v self, range: RangeInclusive<T>) -> Result<T>
    where
        T: Read<'v> + PartialOrd + Display,
    {
        let number = self.read()?;
        if range.contains(&number) {
            return Ok(number);
        }
        Err(self.error(
            format!("{number} is out of range"),
            format!("keep it from {} to {}", range.start(), range.end()),
        ))
    }

    /// The one of `choices` that this text names. `what` is a noun, such as "flight".
    ///
    /// # Errors
    /// If it names none.
    pub fn choose<T: Clone>(&self, what: &str, choices: &[(&str, T)]) -> Result<T> {
        self.read::<Word<'_>>()?.choose(what, choices)
    }

    /// The error for text that is none of the `known` names of a `what`.
    pub fn unknown(&self, what: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Error {
        self.read::<Word<'_>>()
            .map_or_else(|error| error, |word| word.unknown(what, known))
    }

    /// Whether it is text.
    pub fn is_text(&self) -> bool {
        matches!(self.data, Data::Text(_))
    }

    /// Whether it is a list.
    pub fn is_list(&self) -> bool {
        matches!(self.data, Data::List(_))
    }

    /// Whether it is a table.
    pub fn is_table(&self) -> bool {
        matches!(self.data, Data::Table(_))
    }

    /// The items of a list of at most `most`.
    ///
    /// # Errors
    /// If it is no list, or a longer one.
    pub fn list(&self, most: usize) -> Result<&[Value]> {
        let items: &[Value] = self.read()?;
        match items.get(most) {
            None => Ok(items),
            Some(extra) => Err(extra.error(
                format!("this list has {} items", items.len()),
                format!("keep it to {most}"),
            )),
        }
    }

    /// The entries of a table whose keys are the author's own names, in the order written.
    ///
    /// # Errors
    /// If it is no table.
    pub fn entries(&self) -> Result<&[Entry]> {
        match &self.data {
            Data::Table(entries) => Ok(entries),
            _ => Err(self.mismatch("a table, such as { key = value }; or, if this is a key of the file, move it above the first [table]")),
        }
    }

    /// One key's value, without regard to the table's other keys.
    pub fn peek(&self, key: &str) -> Option<&Value> {
        let (Data::Table(entries), name) = (&self.data, fold(key)) else {
            return None;
        };
        let entry = entries.iter().find(|entry| entry.name == name)?;
        Some(&entry.value)
    }

    /// A table with only these of its keys.
    pub(crate) fn only(&self, keys: &[&str]) -> Self {
        let wanted = |entry: &&Entry| keys.iter().any(|key| fold(key) == entry.name);
        let entries = self.entries().unwrap_or_default().iter().filter(wanted);
        Self {
            origin: self.origin.clone(),
            data: Data::Table(entries.cloned().collect()),
        }
    }

    /// How many keys and values it is made of.
    pub(crate) fn count(&self) -> usize {
        1 + match &self.data {
            Data::List(items) => items.iter().map(Self::count).sum(),
            Data::Table(entries) => entries.iter().map(|it| 1 + it.value.count()).sum(),
            _ => 0,
        }
    }

    /// The value without its place.
    pub(crate) fn to_toml(&self) -> toml::Value {
        let entry = |it: &Entry| (it.key.read().unwrap_or_default(), it.value.to_toml());
        match &self.data {
            Data::Bool(it) => (*it).into(),
            Data::Integer(it) => (*it).into(),
            Data::Float(it) => (*it).into(),
            Data::Text(it) => it.as_str().into(),
            Data::List(items) => toml::Value::Array(items.iter().map(Self::to_toml).collect()),
            Data::Table(entries) => toml::Value::Table(entries.iter().map(entry).collect()),
        }
    }

    /// Reads a table with `read`, and then checks that it has no key that was not asked for.
    ///
    /// # Errors
    /// If it is no table, `read` fails or a key is left over.
    pub fn table<'v, T>(&'v self, read: impl FnOnce(&mut Table<'v>) -> Result<T>) -> Result<T> {
        let mut table = Table::new(self)?;
        let result = read(&mut table)?;
        table.check().map(|()| result)
    }
}
