//! The top-level tables that a profile lets a scenario have.

use lockstep_port::Value;
use psx_files::toml::{self, Data, Entry};
use psx_files::{Error, ErrorKind, Result, suggest_key};

use crate::phrases::excerpt;
use crate::script::Block;
use crate::tree::each;

/// Local names and their values.
pub(crate) type Locals = Vec<(String, Value)>;

/// What one of a scenario's top-level tables does.
#[derive(Debug)]
pub(crate) struct Table {
    pub name: String,
    /// Each key with its default: a number, or a list of them.
    pub keys: Vec<Entry>,
    pub script: Block,
}

impl Table {
    /// The locals of its script: `key`, or `key.0`, `key.1` and so on for a list.
    pub fn locals(&self, given: Option<&toml::Value>) -> Result<Locals> {
        if let Some(given) = given {
            // This refuses a key that is given in two spellings.
            toml::Table::new(given)?;
            let is_known = |entry: &&Entry| self.keys.iter().any(|key| key.name == entry.name);
            if let Some(stray) = given.entries()?.iter().find(|entry| !is_known(entry)) {
                let is_headed = given.origin.text().starts_with('[');
                return Err(unknown_key(
                    stray,
                    self.keys.iter().map(Entry::written),
                    is_headed,
                ));
            }
        }
        let number = |value: &toml::Value| match value.data {
            Data::Bool(flag) => Ok(Value::from(flag)),
            _ => value.read::<i64>().map(Value::from),
        };
        let mut locals = Locals::new();
        for default in &self.keys {
            let key = default.written();
            let value = given
                .and_then(|given| given.peek(key))
                .unwrap_or(&default.value);
            let Data::List(shape) = &default.value.data else {
                locals.push((key.to_owned(), number(value)?));
                continue;
            };
            let values = each(value, number)?;
            if values.len() != shape.len() {
                let cause = format!("`{key}` has {} numbers", values.len());
                return Err(value.error(cause, format!("give {}", shape.len())));
            }
            locals.extend((0..).map(|index| format!("{key}.{index}")).zip(values));
        }
        Ok(locals)
    }
}

/// The error for a key that is none of `known`, in a table that may be headed by a `[line]`.
pub(crate) fn unknown_key<'k>(
    entry: &Entry,
    known: impl Iterator<Item = &'k str>,
    is_headed: bool,
) -> Error {
    let cause = format!("`{}` is not a key here", excerpt(entry.written()));
    let remedy = suggest_key(entry.written(), known, is_headed);
    ErrorKind::Unknown
        .error(cause, remedy)
        .at(&entry.key.origin)
}
