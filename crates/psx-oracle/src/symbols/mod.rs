//! Names for addresses.

mod columns;
mod elf;
mod expression;
mod file;
mod lists;
mod maps;
mod psyq;
mod spreadsheet;
mod table;

use std::collections::BTreeSet;

use crate::error::{Error, Result};
use table::{Definition, Symbol, Table};

/// The most choices that a message lists.
const LISTED: usize = 4;
/// The longest chain of names that are each defined by one further on.
const MAX_PASSES: usize = 16;

/// Names and their addresses, from any number of files.
///
/// Overlays often share names. A name that has two addresses is never taken for either: write
/// `SCOPE::name`, where the scope is the overlay, the source file, or a part of the name of the
/// file of symbols, such as `stno0` for `symbols.us.stno0.txt`.
///
/// ```
/// let symbols = psx_oracle::Symbols::parse(b"main = 0x80010000; // type:func")?;
/// assert_eq!(symbols.address("main")?, 0x8001_0000);
/// assert_eq!(symbols.locate(0x8001_0008), Some(("main", 8)));
/// # Ok::<(), psx_oracle::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbols {
    tables: Vec<Table>,
}

impl Symbols {
    /// Adds a symbol, with its size in bytes if that is known.
    pub fn insert(&mut self, name: &str, address: u32, size: Option<u32>) {
        if self.tables.is_empty() {
            self.tables.push(Table::default());
        }
        self.tables[0].insert(Symbol {
            size: size.unwrap_or(0),
            ..Symbol::new(name, address)
        });
    }

    /// Adds all of `other`.
    pub fn merge(&mut self, other: Self) {
        self.tables.extend(other.tables);
        self.resolve();
    }

    /// The address of `name`, if it has one and no other.
    pub fn get(&self, name: &str) -> Option<u32> {
        let mut addresses = self
            .definitions(name)
            .map(|(_, definition)| definition.address);
        let first = addresses.next()?;
        addresses.all(|address| address == first).then_some(first)
    }

    /// Whether `name` is a symbol's, even if it has several addresses.
    pub fn contains(&self, name: &str) -> bool {
        self.definitions(name).next().is_some()
    }

    /// The address of `name`, or an error that suggests the nearest name or lists the choices.
    pub fn address(&self, name: &str) -> Result<u32> {
        self.get(name).ok_or_else(|| {
            if self.contains(name) {
                Error::AmbiguousSymbol {
                    name: name.to_owned(),
                    remedy: self.choices(name),
                }
            } else {
                Error::UnknownSymbol {
                    name: name.to_owned(),
                    remedy: self.remedy_for_unknown(name),
                }
            }
        })
    }

    /// The nearest symbol that `address` is in, and how far in. To show a place to the user, take
    /// [`describe`](Self::describe), which allows for overlays.
    pub fn locate(&self, address: u32) -> Option<(&str, u32)> {
        let found = self.tables.iter().filter_map(|table| table.locate(address));
        found.min_by_key(|&(_, offset)| offset)
    }

    /// `address` as `name+0x10`. Where overlays name it differently, it is each of those with its scope.
    pub fn describe(&self, address: u32) -> Option<String> {
        let nearest = self.locate(address)?;
        let mut places = Vec::new();
        for table in &self.tables {
            // A table's last symbol may only seem to reach into an overlay that follows it.
            if let Some(place) = table.locate(address)
                && (place == nearest || table.goes_on_to(address))
            {
                places.push((place, table));
            }
        }
        places.sort_by_key(|&((name, offset), _)| (offset, name));
        places.dedup_by_key(|(place, _)| *place);
        let shown = places.iter().take(LISTED).map(|&((name, offset), table)| {
            let mut text = match self.own_scope(table) {
                Some(scope) if places.len() > 1 || self.get(name).is_none() => {
                    format!("{scope}::{name}")
                }
                _ => name.to_owned(),
            };
            if offset > 0 {
                text += &format!("+{offset:#x}");
            }
            text
        });
        Some(listed(shown, places.len()))
    }

    /// Every name with its address, in the order of the names. A name comes once for each address.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        let mut all = Vec::new();
        for (name, definitions) in self.tables.iter().flat_map(|table| &table.by_name) {
            all.extend(
                definitions
                    .iter()
                    .map(|definition| (&**name, definition.address)),
            );
        }
        all.sort();
        all.dedup();
        all.into_iter()
    }

    /// How many pairs of name and address there are.
    pub fn len(&self) -> usize {
        self.iter().count()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.tables.iter().all(|table| table.by_name.is_empty())
    }

    /// What `name` may mean. A name that has `::` in it stands for itself before it is split there.
    fn definitions<'s>(
        &'s self,
        name: &'s str,
    ) -> impl Iterator<Item = (&'s Table, &'s Definition)> {
        let (scope, name) = self.split_scope(name);
        let all = self.tables.iter().flat_map(move |table| {
            table
                .definitions(name)
                .iter()
                .map(move |definition| (table, definition))
        });
        all.filter(move |(table, definition)| {
            scope.is_none_or(|scope| scopes_of(table, definition).any(|known| known == scope))
        })
    }

    fn split_scope<'n>(&self, name: &'n str) -> (Option<&'n str>, &'n str) {
        let is_whole = || {
            self.tables
                .iter()
                .any(|table| table.by_name.contains_key(name))
        };
        match name.split_once("::") {
            Some((scope, rest)) if !is_whole() => (Some(scope), rest),
            _ => (None, name),
        }
    }

    /// The shortest scope that `table` shares with no other.
    fn own_scope<'t>(&self, table: &'t Table) -> Option<&'t String> {
        let users = |scope: &String| {
            self.tables
                .iter()
                .filter(|other| other.scopes.contains(scope))
                .count()
        };
        table.scopes.iter().find(|scope| users(scope) == 1)
    }

    /// The remedy for a name that has several addresses.
    fn choices(&self, name: &str) -> String {
        let (_, bare) = self.split_scope(name);
        let mut addresses = BTreeSet::new();
        let mut distinct: Vec<_> = self.definitions(name).collect();
        distinct.retain(|(_, definition)| addresses.insert(definition.address));
        let shown = distinct.iter().take(LISTED).map(|(table, definition)| {
            let mut qualified =
                scopes_of(table, definition).map(|scope| format!("{scope}::{bare}"));
            match qualified.find(|qualified| self.get(qualified) == Some(definition.address)) {
                Some(qualified) => format!("`{qualified}` ({:#010x})", definition.address),
                None => format!("{:#010x}", definition.address),
            }
        });
        format!(
            "write the one that you mean: {}",
            listed(shown, distinct.len())
        )
    }

    fn remedy_for_unknown(&self, name: &str) -> String {
        let (_, bare) = self.split_scope(name);
        if let Some(value) = self.tables.iter().find_map(|table| table.pending.get(bare)) {
            format!("it is defined as `{value}`; load one file that defines the names in that")
        } else if self.is_empty() {
            "no symbols are loaded; load some, or give an address".to_owned()
        } else if self.contains(bare) {
            self.choices(bare)
        } else {
            psx_files::suggest(name, self.iter().map(|(name, _)| name))
        }
    }

    /// Works out the pending names that can be. Each looks in its own table before the others.
    fn resolve(&mut self) {
        for _ in 0..MAX_PASSES {
            let mut resolved = Vec::new();
            for (index, table) in self.tables.iter().enumerate() {
                let look_up = |name: &str| match table.definitions(name) {
                    [only] => Some(only.address),
                    _ => self.get(name),
                };
                for (name, value) in &table.pending {
                    if let Ok(Some(address)) = expression::evaluate(value, &look_up) {
                        resolved.push((index, name.clone(), address));
                    }
                }
            }
            if resolved.is_empty() {
                return;
            }
            for (index, name, address) in resolved {
                self.tables[index].pending.remove(&name);
                self.tables[index].insert(Symbol::new(&name, address));
            }
        }
    }
}

fn scopes_of<'t>(table: &'t Table, definition: &'t Definition) -> impl Iterator<Item = &'t str> {
    let scopes = table.scopes.iter().map(String::as_str);
    scopes
        .chain([&*definition.unit])
        .filter(|scope| !scope.is_empty())
}

/// The first few of `count` choices, as a phrase.
fn listed(shown: impl Iterator<Item = String>, count: usize) -> String {
    let mut choices: Vec<String> = shown.collect();
    if count > LISTED {
        choices.push(format!("{} more", count - LISTED));
    }
    choices.join(" or ")
}

impl<'a> FromIterator<(&'a str, u32)> for Symbols {
    fn from_iter<I: IntoIterator<Item = (&'a str, u32)>>(pairs: I) -> Self {
        let mut symbols = Self::default();
        for (name, address) in pairs {
            symbols.insert(name, address, None);
        }
        symbols
    }
}
