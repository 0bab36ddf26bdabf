//! A parsed file: a tree of values that know where they were written.

use std::fmt::Display;
use std::hash::{Hash, Hasher};
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use super::{Read, Table, Word};
use crate::{Error, Origin, Result, fold};

/// A TOML value and its place. Only the value is hashed.
#[derive(Clone, Debug)]
pub struct Value {
    /// Where it was written.
    pub origin: Origin,
    /// What it is.
    pub data: Data,
}

/// A value by its type.
#[derive(Clone, Debug)]
pub enum Data {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// A finite number with a point or an exponent.
    Float(f64),
    /// A string, or a date as it was written.
    Text(String),
    /// An array.
    List(Vec<Value>),
    /// A table, in the order of the file.
    Table(Vec<Entry>),
}

/// One key of a table, with its value.
#[derive(Clone, Debug, Hash)]
pub struct Entry {
    /// The key as it was written: always text.
    pub key: Value,
    /// The key, [folded](fold).
    pub name: String,
    /// Its value.
    pub value: Value,
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        std::mem::discriminant(&self.data).hash(hasher);
        match &self.data {
            Data::Bool(flag) => flag.hash(hasher),
            Data::Integer(number) => number.hash(hasher),
            Data::Float(number) => number.to_bits().hash(hasher),
            Data::Text(text) => text.hash(hasher),
            Data::List(items) => items.hash(hasher),
            Data::Table(entries) => entries.hash(hasher),
        }
    }
}

impl Entry {
    /// The key as it was written.
    pub fn written(&self) -> &str {
        self.key.code().unwrap_or_default()
    }
}

impl Value {
    /// Its text, for a language with comments, where bytes that could not be decoded do no harm.
    ///
    /// # Errors
    /// If it is not text.
    pub fn code(&self) -> Result<&str> {
        match &self.data {
            Data::Text(text) => Ok(text),
            _ => Err(self.mismatch("text in quotes")),
        }
    }

    /// Parses its [text](Self::code), such as a pad script, with any error placed in this file.
    ///
    /// # Errors
    /// If it is not text, or no `T`.
    pub fn parse_code<T: FromStr<Err = Error>>(&self) -> Result<T> {
        self.code()?
            .parse()
            .map_err(|error: Error| error.moved(|bytes| self.origin_of(bytes)))
    }

    /// Where some bytes of a text value were written; the whole value, if it has escapes.
    pub fn origin_of(&self, bytes: Range<usize>) -> Origin {
        let raw = self.origin.text();
        let quotes = ["\"\"\"\n", "'''\n", "\"\"\"", "'''", "\"", "'"];
        let skipped = quotes.iter().find(|quote| raw.starts_with(**quote));
        let skipped = skipped.map_or(0, |quote| quote.len());
        let text = self.code().ok().and_then(|text| text.get(..bytes.end));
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

    /// The same, for input that is past a limit.
    pub fn over_limit(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        self.origin.over_limit(cause, remedy)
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
            Some(extra) => Err(extra.over_limit(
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
        let Data::Table(entries) = &self.data else {
            return None;
        };
        let name = fold(key);
        let entry = entries.iter().find(|entry| entry.name == name)?;
        Some(&entry.value)
    }

    /// A table with only these of its keys.
    #[must_use]
    pub fn only(&self, keys: &[&str]) -> Self {
        let wanted = |entry: &&Entry| keys.iter().any(|key| fold(key) == entry.name);
        let entries = self.entries().unwrap_or_default().iter().filter(wanted);
        Self {
            origin: self.origin.clone(),
            data: Data::Table(entries.cloned().collect()),
        }
    }

    /// How many keys and values it is made of.
    pub fn count(&self) -> usize {
        1 + match &self.data {
            Data::List(items) => items.iter().map(Self::count).sum(),
            Data::Table(entries) => entries.iter().map(|entry| 1 + entry.value.count()).sum(),
            _ => 0,
        }
    }

    /// The value without its place.
    pub fn to_toml(&self) -> toml::Value {
        let entry = |entry: &Entry| (entry.written().to_owned(), entry.value.to_toml());
        match &self.data {
            Data::Bool(flag) => (*flag).into(),
            Data::Integer(number) => (*number).into(),
            Data::Float(number) => (*number).into(),
            Data::Text(text) => text.as_str().into(),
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
