//! TOML as a tree that knows where each part was written.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::path::Path;

use psx_files::suggest;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Place, Result, excerpt};
use crate::limits;

/// One value.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub place: Place,
    pub data: Data,
}

#[derive(Clone, Debug, Hash)]
pub(crate) enum Data {
    Text(String),
    Integer(i64),
    Flag(bool),
    List(Vec<Node>),
    /// In the order of the file.
    Table(Vec<Entry>),
    /// A fraction or a date, for which no key has a use.
    Other,
}

/// A key and its value.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: String,
    pub place: Place,
    pub node: Node,
}

/// A table whose keys are known to be among those allowed.
pub(crate) struct Keyed {
    place: Place,
    entries: Vec<Entry>,
}

impl Hash for Node {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.data.hash(hasher);
    }
}

impl Hash for Entry {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.key, &self.node).hash(hasher);
    }
}

/// Reads a text file of at most `limit` bytes.
pub(crate) fn read_text(path: &Path, limit: usize) -> Result<String> {
    let (name, size) = (
        path.display().to_string(),
        path.metadata().map_or(0, |it| it.len()),
    );
    check_size(&name, size.try_into().unwrap_or(usize::MAX), limit)?;
    let bytes = psx_files::read(path, limit).map_err(|error| {
        let cause = format!("cannot read {}: {error}", path.display());
        Error::new(cause, "check the file's name, and that it may be read")
    })?;
    check_size(&name, bytes.len(), limit)?;
    Ok(psx_files::decode(&bytes))
}

pub(crate) fn check_size(name: &str, size: usize, limit: usize) -> Result<()> {
    if size > limit {
        let cause = format!("{name} is larger than {} MiB", limit >> 20);
        return Err(Error::new(cause, "check that it is the right file"));
    }
    Ok(())
}

/// Refuses a line that is too long to be split into its cells.
pub(crate) fn check_lines(name: &str, text: &str) -> Result<()> {
    let is_long = |(_, line): &(usize, &str)| line.len() > limits::LINE_BYTES;
    (1..)
        .zip(text.lines())
        .find(is_long)
        .map_or(Ok(()), |(number, _)| {
            let cause = format!(
                "{name}:{number}: the line is longer than {} MiB",
                limits::LINE_BYTES >> 20
            );
            Err(Error::new(cause, "check that it is the right file"))
        })
}

/// A key with case and the choice of `-`, `_` or a space taken out of it.
pub(crate) fn fold(key: &str) -> String {
    key.trim().to_lowercase().replace(['-', ' '], "_")
}

impl Node {
    /// Parses a whole file.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        check_size(name, text.len(), limits::TEXT_BYTES)?;
        let file = Place::new(name, psx_files::decode(text.as_bytes()));
        psx_files::toml::Value::parse(name, text.as_bytes())
            .map_err(|error| Error::new(error.to_string(), error.remedy()))?;
        let table = DeTable::parse(file.file_text()).map_err(|error| {
            let cause = format!("this is not valid TOML: {}", error.message());
            let place = file.part(error.span().unwrap_or(0..0));
            place.error(
                cause,
                psx_files::toml_remedy(place.line_text(), place.text()),
            )
        })?;
        let data = Data::Table(entries_of(&file, table.into_inner())?);
        Ok(Self { place: file, data })
    }

    /// Text that is in no file. `name` is for messages.
    pub fn of_text(name: &str, text: &str) -> Self {
        Self {
            place: Place::new(name, text.to_owned()).part(0..text.len()),
            data: Data::Text(text.to_owned()),
        }
    }

    /// The value under `key`, if this is a table that has it.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Data::Table(entries) = &self.data else {
            return None;
        };
        let entry = entries.iter().find(|entry| fold(&entry.key) == key)?;
        Some(&entry.node)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let Data::Table(entries) = &mut self.data else {
            return None;
        };
        let entry = entries.iter_mut().find(|entry| fold(&entry.key) == key)?;
        Some(&mut entry.node)
    }

    pub fn remove(&mut self, keys: &[&str]) {
        if let Data::Table(entries) = &mut self.data {
            entries.retain(|entry| !keys.contains(&fold(&entry.key).as_str()));
        }
    }

    /// Refuses a file whose `version` is not 1. It comes first, since another may have other keys.
    pub fn check_version(&self, format: &str) -> Result<()> {
        let Some(node) = self.get("version") else {
            return Ok(());
        };
        match node.clone().integer()? {
            1 => Ok(()),
            other => Err(node.place.error(
                format!("this {format} is of version {other}, and only version 1 is known"),
                "use the release that it was written for",
            )),
        }
    }

    fn convert(file: &Place, value: Spanned<DeValue<'_>>) -> Result<Self> {
        let place = file.part(value.span());
        let data = match value.into_inner() {
            DeValue::String(text) => Data::Text(text.into_owned()),
            DeValue::Integer(digits) => {
                let number = i64::from_str_radix(digits.as_str(), digits.radix());
                let fault = |_| place.error("this number is too large", "numbers have 64 bits");
                Data::Integer(number.map_err(fault)?)
            }
            DeValue::Boolean(flag) => Data::Flag(flag),
            DeValue::Array(items) => {
                let items = items.into_iter().map(|item| Self::convert(file, item));
                Data::List(items.collect::<Result<_>>()?)
            }
            DeValue::Table(table) => Data::Table(entries_of(file, table)?),
            DeValue::Float(_) | DeValue::Datetime(_) => Data::Other,
        };
        Ok(Self { place, data })
    }

    /// Refuses more text than [`limits::SCRIPT_BYTES`] in all, since parsing makes it far larger.
    pub fn check_scripts(&self) -> Result<()> {
        self.add_text(&mut 0)
    }

    fn add_text(&self, total: &mut usize) -> Result<()> {
        match &self.data {
            Data::Text(text) => *total += text.len(),
            Data::List(items) => items.iter().try_for_each(|it| it.add_text(total))?,
            Data::Table(entries) => entries.iter().try_for_each(|entry| {
                *total += entry.key.len();
                entry.node.add_text(total)
            })?,
            _ => {}
        }
        if *total > limits::SCRIPT_BYTES {
            let cause = format!(
                "by here there is over {} MiB of script",
                limits::SCRIPT_BYTES >> 20
            );
            let remedy = "use loops, procedures and placeholders, and give symbols as a file";
            return Err(self.place.error(cause, remedy));
        }
        Ok(())
    }

    /// Refuses a list or a table of more than [`limits::KEYS`].
    pub fn check_count(&self) -> Result<()> {
        let count = match &self.data {
            Data::List(items) => items.len(),
            Data::Table(entries) => entries.len(),
            _ => 1,
        };
        if count > limits::KEYS {
            let remedy = format!("keep to {}", limits::KEYS);
            return Err(self
                .place
                .error(format!("there are {count} of these"), remedy));
        }
        Ok(())
    }

    /// The error for a value of the wrong type.
    pub fn is_not(&self, wanted: &str) -> Error {
        let found = match self.data {
            Data::Text(_) => "text",
            Data::Integer(_) => "a number",
            Data::Flag(_) => "true or false",
            Data::List(_) => "a list",
            Data::Table(_) => "a table",
            Data::Other => "a fraction or a date",
        };
        let cause = format!("found {found} in the place of {wanted}");
        self.place.error(cause, format!("write {wanted}"))
    }

    pub fn text(self) -> Result<String> {
        match self.data {
            Data::Text(text) => Ok(text),
            _ => Err(self.is_not("text in quotes")),
        }
    }

    pub fn flag(self) -> Result<bool> {
        match self.data {
            Data::Flag(flag) => Ok(flag),
            _ => Err(self.is_not("true or false")),
        }
    }

    pub fn integer(self) -> Result<i64> {
        match self.data {
            Data::Integer(number) => Ok(number),
            _ => Err(self.is_not("a whole number")),
        }
    }

    pub fn within(self, range: RangeInclusive<u32>) -> Result<u32> {
        let place = self.place.clone();
        let number = self.integer()?;
        let fitting = u32::try_from(number).ok().filter(|n| range.contains(n));
        fitting.ok_or_else(|| {
            let remedy = format!("give a number from {} to {}", range.start(), range.end());
            place.error(format!("{number} is out of range"), remedy)
        })
    }

    pub fn word(self) -> Result<u32> {
        self.within(0..=u32::MAX)
    }

    /// The option that the text names.
    pub fn choice<T: Copy>(self, options: &[(&str, T)]) -> Result<T> {
        let place = self.place.clone();
        let text = fold(&self.text()?);
        let chosen = options.iter().find(|(name, _)| *name == text);
        chosen.map(|(_, option)| *option).ok_or_else(|| {
            let remedy = suggest(&text, options.iter().map(|(name, _)| *name));
            place.error(format!("`{}` is not a choice here", excerpt(&text)), remedy)
        })
    }

    /// Reads each item of a list. A value by itself is a list of one.
    pub fn each<T>(self, read: impl FnMut(Node) -> Result<T>) -> Result<Vec<T>> {
        let items = match self.data {
            Data::List(items) => items,
            _ => vec![self],
        };
        items.into_iter().map(read).collect()
    }

    /// A table whose keys are the user's own.
    pub fn entries(self) -> Result<Vec<Entry>> {
        match self.data {
            Data::Table(entries) => Ok(entries),
            _ => Err(self.is_not("a table")),
        }
    }

    /// The same, but `a.b = 1` is the one key `a.b`, unless `b` is one of `inner`.
    pub fn dotted_entries(self, inner: &[&str]) -> Result<Vec<Entry>> {
        let is_inner = |entry: &Entry| inner.contains(&&*fold(&entry.key));
        let mut flat = Vec::new();
        for entry in self.entries()? {
            match &entry.node.data {
                Data::Table(parts) if !parts.is_empty() && !parts.iter().any(is_inner) => {
                    for mut part in entry.node.dotted_entries(inner)? {
                        part.key = format!("{}.{}", entry.key, part.key);
                        flat.push(part);
                    }
                }
                _ => flat.push(entry),
            }
        }
        Ok(flat)
    }

    /// A table that may have only `known` keys.
    pub fn keyed(self, known: &[&str]) -> Result<Keyed> {
        let headed = self.place.text().starts_with('[');
        let (table, rest) = self.split(known)?;
        match rest.first() {
            Some(entry) => Err(entry.unknown(known.iter().copied(), headed)),
            None => Ok(table),
        }
    }

    /// The `known` keys of a table, and the others.
    pub fn split(self, known: &[&str]) -> Result<(Keyed, Vec<Entry>)> {
        let place = self.place.clone();
        let (mut entries, mut rest) = (Vec::<Entry>::new(), Vec::new());
        for mut entry in self.entries()? {
            let key = fold(&entry.key);
            if entries.iter().any(|earlier| earlier.key == key) {
                let cause = format!("`{key}` is given twice");
                return Err(entry.place.error(cause, "remove one of them"));
            } else if known.contains(&key.as_str()) {
                entry.key = key;
                entries.push(entry);
            } else {
                rest.push(entry);
            }
        }
        Ok((Keyed { place, entries }, rest))
    }

    /// Lays `over` on this value. Tables merge, as do `below(key)` levels under each key; anything
    /// else is replaced.
    pub fn amend(&mut self, over: Node, below: &dyn Fn(&str) -> usize) {
        match (&mut self.data, over.data) {
            (Data::Table(entries), Data::Table(amendments)) => {
                let keys = entries.iter().map(|entry| entry.key.clone());
                let index: HashMap<String, usize> = keys.zip(0..).collect();
                for amendment in amendments {
                    let found = index
                        .get(&amendment.key)
                        .or(index.get(&fold(&amendment.key)));
                    match (found, below(&amendment.key)) {
                        (Some(&at), levels @ 1..) => {
                            entries[at].node.amend(amendment.node, &|_| levels - 1);
                        }
                        (Some(&at), _) => entries[at].node = amendment.node,
                        (None, _) => entries.push(amendment),
                    }
                }
            }
            (_, data) => (self.place, self.data) = (over.place, data),
        }
    }

    /// The value's meaning as text, without the layout, the comments or the order of keys.
    pub fn canonical(&self) -> String {
        let joined = |parts: Vec<String>| format!("[{}]", parts.join(","));
        match &self.data {
            Data::Text(text) => {
                let code = text
                    .lines()
                    .map(|line| line.split('#').next().unwrap_or(line));
                let lines = code.map(|line| line.split_whitespace().collect::<String>());
                joined(lines.filter(|line| !line.is_empty()).collect())
            }
            Data::Integer(number) => number.to_string(),
            Data::Flag(flag) => flag.to_string(),
            Data::List(items) => joined(items.iter().map(Self::canonical).collect()),
            Data::Table(entries) => {
                let mut parts: Vec<_> = entries.iter().map(Entry::canonical).collect();
                parts.sort();
                joined(parts)
            }
            Data::Other => String::new(),
        }
    }
}

fn entries_of(file: &Place, table: DeTable<'_>) -> Result<Vec<Entry>> {
    let mut entries = Vec::with_capacity(table.len());
    for (key, value) in table {
        entries.push(Entry {
            place: file.part(key.span()),
            key: key.into_inner().into_owned(),
            node: Node::convert(file, value)?,
        });
    }
    entries.sort_by_key(|entry| entry.place.range.start);
    Ok(entries)
}

impl Entry {
    /// The error for a key that is none of `known`, in a table that may be `headed` by a `[line]`.
    pub fn unknown<'k>(&self, known: impl IntoIterator<Item = &'k str>, headed: bool) -> Error {
        let cause = format!("`{}` is not a key here", excerpt(&self.key));
        let remedy = psx_files::suggest_key(&self.key, known, headed);
        self.place.error(cause, remedy)
    }

    /// The key as a value, so that it can be parsed with its place.
    pub fn key_node(&self) -> Node {
        let (place, data) = (self.place.clone(), Data::Text(self.key.clone()));
        Node { place, data }
    }

    pub fn canonical(&self) -> String {
        format!("{}={}", fold(&self.key), self.node.canonical())
    }
}

impl Keyed {
    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    pub fn take(&mut self, key: &str) -> Option<Node> {
        let at = self.entries.iter().position(|entry| entry.key == key)?;
        Some(self.entries.remove(at).node)
    }

    pub fn read<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(Node) -> Result<T>,
    ) -> Result<Option<T>> {
        self.take(key).map(read).transpose()
    }

    pub fn or_default<T: Default>(
        &mut self,
        key: &str,
        read: impl FnOnce(Node) -> Result<T>,
    ) -> Result<T> {
        Ok(self.read(key, read)?.unwrap_or_default())
    }

    /// A key that must be there. `example` is a line that would supply it.
    pub fn require(&mut self, key: &str, example: &str) -> Result<Node> {
        self.take(key).ok_or_else(|| {
            let remedy = format!("add it, as in `{example}`");
            self.place.error(format!("`{key}` is missing"), remedy)
        })
    }

    /// The table under `key`, empty if there is none.
    pub fn table(&mut self, key: &str, known: &[&str]) -> Result<Keyed> {
        let (place, entries) = (self.place.clone(), Vec::new());
        let table = self.read(key, |node| node.keyed(known))?;
        Ok(table.unwrap_or(Keyed { place, entries }))
    }
}
