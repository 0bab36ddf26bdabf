//! Reading a table key by key, so that no key goes unnoticed.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Entry, Read, Value, Word};
use crate::{Error, ErrorKind, Result, fold, nearest, suggest_key};

/// A table being read. It may lie over others, which supply the keys that it lacks.
#[derive(Debug)]
pub struct Table<'v> {
    top: &'v Value,
    entries: Vec<&'v Entry>,
    asked: Vec<(&'static str, String)>,
}

impl<'v> Table<'v> {
    /// Starts on a table. Prefer [`Value::table`], which cannot forget to [check](Self::check) it.
    ///
    /// # Errors
    /// If it is no table, or has one key in two spellings.
    pub fn new(value: &'v Value) -> Result<Self> {
        let mut table = Self::empty(value);
        table.lay_over(value).map(|()| table)
    }

    /// A table with no keys, whose errors point at `place`.
    pub fn empty(place: &'v Value) -> Self {
        Self {
            top: place,
            entries: Vec::new(),
            asked: Vec::new(),
        }
    }

    /// Takes the keys that are still missing from `base`.
    ///
    /// # Errors
    /// As [`Self::new`].
    pub fn lay_over(&mut self, base: &'v Value) -> Result<()> {
        let mut seen = BTreeSet::new();
        for entry in base.entries()? {
            if !seen.insert(&entry.name) {
                let cause = format!("`{}` is given twice", entry.name);
                return Err(entry.key.error(cause, "remove one of the two"));
            }
            self.entries.push(entry);
        }
        Ok(())
    }

    /// The topmost table itself.
    pub fn source(&self) -> &'v Value {
        self.top
    }

    /// An error that points at the table.
    pub fn error(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        self.top.error(cause, remedy)
    }

    /// The same, for input that is past a limit.
    pub fn over_limit(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        self.top.over_limit(cause, remedy)
    }

    /// A key's value as it is.
    pub fn value(&mut self, key: &'static str) -> Option<&'v Value> {
        let name = fold(key);
        let entry = self.entries.iter().find(|entry| entry.name == name);
        if !self.asked.iter().any(|(_, asked)| *asked == name) {
            self.asked.push((key, name));
        }
        entry.map(|entry| &entry.value)
    }

    /// Allows keys that are read somewhere else.
    pub fn allow(&mut self, keys: &[&'static str]) {
        for key in keys {
            self.value(key);
        }
    }

    /// A key that may be absent.
    ///
    /// # Errors
    /// If its value is no `T`.
    pub fn get<T: Read<'v>>(&mut self, key: &'static str) -> Result<Option<T>> {
        self.with(key, T::read)
    }

    /// A key that may be absent, as `read` reads it.
    ///
    /// # Errors
    /// If `read` fails.
    pub fn with<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&'v Value) -> Result<T>,
    ) -> Result<Option<T>> {
        self.value(key).map(read).transpose()
    }

    /// A table under a key that may be absent, as [`Value::table`] reads it.
    ///
    /// # Errors
    /// As [`Value::table`].
    pub fn table<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.with(key, |value| value.table(read))
    }

    /// A key with a default.
    ///
    /// # Errors
    /// If its value is no `T`.
    pub fn or<T: Read<'v>>(&mut self, key: &'static str, default: T) -> Result<T> {
        Ok(self.get(key)?.unwrap_or(default))
    }

    /// A number within `range`, with a default.
    ///
    /// # Errors
    /// If it is not.
    pub fn within<T>(
        &mut self,
        key: &'static str,
        range: RangeInclusive<T>,
        default: T,
    ) -> Result<T>
    where
        T: Read<'v> + PartialOrd + Display,
    {
        self.value(key)
            .map_or(Ok(default), |value| value.within(range))
    }

    /// Sets each of the numbers whose key is there.
    ///
    /// # Errors
    /// If one is outside its range.
    pub fn numbers<const N: usize>(
        &mut self,
        numbers: [(&'static str, RangeInclusive<i32>, &mut i32); N],
    ) -> Result<()> {
        for (key, range, number) in numbers {
            *number = self.within(key, range, *number)?;
        }
        Ok(())
    }

    /// Sets each of the switches whose key is there.
    ///
    /// # Errors
    /// If one is not true or false.
    pub fn switches<const N: usize>(
        &mut self,
        switches: [(&'static str, &mut bool); N],
    ) -> Result<()> {
        for (key, switch) in switches {
            *switch = self.or(key, *switch)?;
        }
        Ok(())
    }

    /// Of keys that give the same thing in different ways, the one in the topmost table.
    ///
    /// # Errors
    /// If the topmost table itself has two of them.
    pub fn one_of<const N: usize>(
        &mut self,
        keys: [&'static str; N],
    ) -> Result<Option<(&'static str, &'v Value)>> {
        let mut own = keys
            .into_iter()
            .filter_map(|key| Some((key, self.top.peek(key)?)));
        if let (Some((first, _)), Some((_, second))) = (own.next(), own.next()) {
            return Err(second.error(
                format!("`{first}` gives this already"),
                "remove one of the two",
            ));
        }
        self.allow(&keys);
        let given = |entry: &&'v Entry| {
            Some((
                keys.into_iter().find(|key| fold(key) == entry.name)?,
                &entry.value,
            ))
        };
        Ok(self.entries.iter().find_map(given))
    }

    /// One of `choices` by name, with a default.
    ///
    /// # Errors
    /// If it names none of them.
    pub fn choose<T: Clone>(
        &mut self,
        key: &'static str,
        choices: &[(&str, T)],
        default: T,
    ) -> Result<T> {
        self.value(key)
            .map_or(Ok(default), |value| value.choose(key, choices))
    }

    /// The items of a list of at most `most`; none if the key is absent.
    ///
    /// # Errors
    /// If it is no list, or a longer one.
    pub fn list(&mut self, key: &'static str, most: usize) -> Result<&'v [Value]> {
        self.value(key).map_or(Ok(&[]), |value| value.list(most))
    }

    /// At most `most` [names](Value::names); none if the key is absent.
    ///
    /// # Errors
    /// If one is no name, or there are more.
    pub fn names(&mut self, key: &'static str, most: usize) -> Result<Vec<Word<'v>>> {
        let names = self.with(key, Value::names)?.unwrap_or_default();
        match names.get(most) {
            None => Ok(names),
            Some(extra) => Err(extra.over_limit(
                format!("`{key}` has too many names"),
                format!("keep to {most}"),
            )),
        }
    }

    /// The entries of a table of named things; none if the key is absent.
    ///
    /// # Errors
    /// If it is no table, or has one name in two spellings.
    pub fn named(&mut self, key: &'static str) -> Result<&'v [Entry]> {
        self.value(key)
            .map_or(Ok(&[]), |value| Self::new(value).and(value.entries()))
    }

    /// A key that must be there.
    ///
    /// # Errors
    /// If it is absent, or its value is no `T`.
    pub fn require<T: Read<'v>>(&mut self, key: &'static str) -> Result<T> {
        let found = self.get(key)?;
        found.ok_or_else(|| self.missing(key, format!("add `{key} = …` here")))
    }

    /// The error for an absent key. If it seems to be there but misspelt, the error says that.
    pub fn missing(&self, key: &str, remedy: impl Into<String>) -> Error {
        let misspelt = |entry: &&Entry| nearest(&entry.name, [key]).is_some();
        match self.unread().find(misspelt) {
            Some(entry) => self.stray(entry, [key]),
            None => self
                .error(format!("`{key}` is missing"), remedy)
                .of_kind(ErrorKind::Missing),
        }
    }

    /// Reads `version`, which is 1 if absent.
    ///
    /// # Errors
    /// If the file is of a version that this release does not know.
    pub fn version(&mut self, newest: u32) -> Result<u32> {
        let Some(value) = self.value("version") else {
            return Ok(1);
        };
        match value.read::<u32>()? {
            version if version > newest => Err(value
                .error(
                    format!(
                        "this file is of version {version}, and this Playpen reads up to {newest}"
                    ),
                    "use a newer Playpen",
                )
                .of_kind(ErrorKind::Version)),
            _ => value.within(1..=newest),
        }
    }

    /// Checks that every key was asked for.
    ///
    /// # Errors
    /// At the first that was not.
    pub fn check(&self) -> Result<()> {
        let known = self.asked.iter().map(|(key, _)| *key);
        let first = self.unread().next();
        first.map_or(Ok(()), |entry| Err(self.stray(entry, known)))
    }

    fn unread(&self) -> impl Iterator<Item = &'v Entry> {
        let asked = |entry: &Entry| self.asked.iter().any(|(_, name)| *name == entry.name);
        (self.entries.iter().copied()).filter(move |entry| !asked(entry))
    }

    fn stray<'k>(&self, entry: &Entry, known: impl IntoIterator<Item = &'k str>) -> Error {
        let key = entry.written();
        let remedy = suggest_key(key, known, self.top.origin.text().starts_with('['));
        ErrorKind::Unknown
            .error(format!("`{key:.80}` is not a key here"), remedy)
            .at(&entry.key.origin)
    }
}
