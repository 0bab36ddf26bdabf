//! What profiles and scenarios do with the TOML tree beyond reading its keys.

use std::collections::HashMap;

use psx_files::toml::{Data, Entry, OneOrMany, Table, Value};
use psx_files::{Result, fold};

use crate::limits;

/// Reads each item of a list. A value by itself is a list of one.
pub(crate) fn each<T>(value: &Value, read: impl FnMut(&Value) -> Result<T>) -> Result<Vec<T>> {
    let OneOrMany(items) = value.read::<OneOrMany<&Value>>()?;
    items.into_iter().map(read).collect()
}

/// A key as `read` reads it, or the default if it is absent.
pub(crate) fn or_default<'v, T: Default>(
    table: &mut Table<'v>,
    key: &'static str,
    read: impl FnOnce(&'v Value) -> Result<T>,
) -> Result<T> {
    Ok(table.with(key, read)?.unwrap_or_default())
}

/// Reads the table under `key`, which is taken as empty if it is absent.
pub(crate) fn section<'v, T>(
    table: &mut Table<'v>,
    key: &'static str,
    read: impl FnOnce(&mut Table<'v>) -> Result<T>,
) -> Result<T> {
    match table.value(key) {
        Some(value) => value.table(read),
        None => read(&mut Table::empty(table.source())),
    }
}

/// Text that is in no file, as a value. `name` is for messages.
pub(crate) fn text_value(name: &str, text: &str) -> Value {
    Value {
        origin: psx_files::Origin::new(name, text),
        data: Data::Text(text.to_owned()),
    }
}

/// A table's entries, where `a.b = 1` is the one key `a.b` unless `b` is one of `inner`.
pub(crate) fn dotted_entries(table: &Value, inner: &[&str]) -> Result<Vec<Entry>> {
    let is_inner = |entry: &Entry| inner.contains(&entry.name.as_str());
    let mut flat = Vec::new();
    for entry in table.entries()? {
        match &entry.value.data {
            Data::Table(parts) if !parts.is_empty() && !parts.iter().any(is_inner) => {
                for mut part in dotted_entries(&entry.value, inner)? {
                    part.name = format!("{}.{}", entry.name, part.name);
                    part.key.data = Data::Text(format!("{}.{}", entry.written(), part.written()));
                    flat.push(part);
                }
            }
            _ => flat.push(entry.clone()),
        }
    }
    Ok(flat)
}

/// Lays `over` on `base`. Tables merge, as do `below(key)` levels under each key; anything else is replaced.
pub(crate) fn amend(base: &mut Value, over: Value, below: &dyn Fn(&str) -> usize) {
    let (Data::Table(entries), Data::Table(amendments)) = (&mut base.data, &over.data) else {
        *base = over;
        return;
    };
    // Fields may differ only in case, so a key in another case replaces only one in lower case.
    let keys = entries.iter().map(|entry| entry.written().to_owned());
    let index: HashMap<String, usize> = keys.zip(0..).collect();
    for amendment in amendments.iter().cloned() {
        let lower = amendment.name.replace('-', "_");
        let found = index.get(amendment.written()).or(index.get(&lower));
        match (found, below(&amendment.name)) {
            (Some(&at), levels @ 1..) => {
                amend(&mut entries[at].value, amendment.value, &|_| levels - 1)
            }
            (Some(&at), _) => entries[at].value = amendment.value,
            (None, _) => entries.push(amendment),
        }
    }
}

/// Takes `keys` out of the table under `name`.
pub(crate) fn remove_from(root: &mut Value, name: &str, keys: &[&str]) {
    if let Data::Table(sections) = &mut root.data
        && let Some(section) = sections
            .iter_mut()
            .find(|section| section.name == fold(name))
        && let Data::Table(entries) = &mut section.value.data
    {
        entries.retain(|entry| !keys.contains(&entry.name.as_str()));
    }
}

/// Refuses more text than [`limits::SCRIPT_BYTES`] in all, since parsing makes it far larger.
pub(crate) fn check_scripts(value: &Value) -> Result<()> {
    add_text(value, &mut 0)
}

fn add_text(value: &Value, total: &mut usize) -> Result<()> {
    match &value.data {
        Data::Text(text) => *total += text.len(),
        Data::List(items) => items.iter().try_for_each(|item| add_text(item, total))?,
        Data::Table(entries) => {
            for entry in entries {
                *total += entry.written().len();
                add_text(&entry.value, total)?;
            }
        }
        Data::Bool(_) | Data::Integer(_) | Data::Float(_) => {}
    }
    if *total > limits::SCRIPT_BYTES {
        return Err(value.over_limit(
            format!(
                "by here there is over {} MiB of script",
                limits::SCRIPT_BYTES >> 20
            ),
            "use loops, procedures and placeholders, and give symbols as a file",
        ));
    }
    Ok(())
}

/// The value, unless it is a list or a table of more than [`limits::KEYS`].
pub(crate) fn few(value: &Value) -> Result<&Value> {
    let count = match &value.data {
        Data::List(items) => items.len(),
        Data::Table(entries) => entries.len(),
        _ => 1,
    };
    if count > limits::KEYS {
        let remedy = format!("keep to {}", limits::KEYS);
        return Err(value.over_limit(format!("there are {count} of these"), remedy));
    }
    Ok(value)
}
