//! A name or number within a source, and looking it up.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Data, OneOrMany, Read, Value};
use crate::{Error, ErrorKind, Origin, Result, fold, suggest};

/// The longest name. One is copied for each object that has it.
const MAX_BYTES: usize = 1000;

/// A name or a number: a whole value, or one word of a phrase.
#[derive(Clone, Debug)]
pub struct Word<'v> {
    /// Its text, with no spaces round it.
    pub text: &'v str,
    /// Where it was written.
    pub origin: Origin,
}

impl<'v> Read<'v> for Word<'v> {
    fn read(value: &'v Value) -> Result<Self> {
        let text = match &value.data {
            Data::Text(_) => value.read::<&str>()?.trim(),
            Data::Integer(_) => value.origin.text(),
            _ => return Err(value.mismatch("a name in quotes")),
        };
        if text.len() > MAX_BYTES {
            return Err(value.over_limit(
                "this text is too long",
                format!("keep it to {MAX_BYTES} bytes"),
            ));
        }
        Ok(Self {
            text,
            origin: value.origin.clone(),
        })
    }
}

impl Value {
    /// Names, as a list or with commas between them in one text.
    ///
    /// # Errors
    /// If one is no [`Word`].
    pub fn names(&self) -> Result<Vec<Word<'_>>> {
        let OneOrMany(words) = self.read::<OneOrMany<Word<'_>>>()?;
        let mut names = Vec::new();
        for word in &words {
            let parts = word
                .text
                .split(',')
                .map(str::trim)
                .filter(|part| !part.is_empty());
            names.extend(parts.map(|text| Word {
                text,
                ..word.clone()
            }));
        }
        Ok(names)
    }
}

impl Word<'_> {
    /// An error that points at it.
    pub fn error(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        self.origin.error(cause, remedy)
    }

    /// The same, for input that is past a limit.
    pub fn over_limit(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Error {
        self.origin.over_limit(cause, remedy)
    }

    /// The error for a word that is none of the `known` names of a `what`.
    pub fn unknown(&self, what: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Error {
        let cause = format!("there is no {what} `{}`", self.text);
        ErrorKind::Unknown
            .error(cause, suggest(self.text, known))
            .at(&self.origin)
    }

    /// Its place among `names`.
    pub fn index<'n>(
        &self,
        what: &str,
        names: impl Iterator<Item = &'n str> + Clone,
    ) -> Result<usize> {
        let name = fold(self.text);
        let found = names.clone().position(|known| fold(known) == name);
        found.ok_or_else(|| self.unknown(what, names.filter(|name| !name.is_empty())))
    }

    /// The one of `choices` that it names.
    pub fn choose<T: Clone>(&self, what: &str, choices: &[(&str, T)]) -> Result<T> {
        let (_, choice) = &choices[self.index(what, choices.iter().map(|(name, _)| *name))?];
        Ok(choice.clone())
    }

    /// What it names in a table whose keys are folded.
    pub fn look_up<'m, T>(&self, what: &str, named: &'m BTreeMap<String, T>) -> Result<&'m T> {
        named
            .get(&fold(self.text))
            .ok_or_else(|| self.unknown(what, named.keys()))
    }

    /// It, as a number within `range`.
    pub fn number<T: FromStr + PartialOrd + Display>(&self, range: RangeInclusive<T>) -> Result<T> {
        let number = self
            .text
            .parse()
            .ok()
            .filter(|number| range.contains(number));
        number.ok_or_else(|| {
            self.origin.error(
                format!("`{}` does not fit here", self.text),
                format!(
                    "write a whole number from {} to {}",
                    range.start(),
                    range.end()
                ),
            )
        })
    }
}
