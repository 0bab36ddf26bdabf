//! The symbols of one file, or of one overlay in it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

/// A symbol with no size is taken to reach this far, unless another comes first.
const UNSIZED_REACH: u32 = 0x4000;
/// The part of an address that its mirrors share.
const PHYSICAL: u32 = 0x1fff_ffff;
/// How the names end that linkers give to the edges of sections.
const MARKERS: [&str; 7] = [
    "_obj",
    "_objend",
    "_org",
    "_orgend",
    "_size",
    "_end",
    "heap_start",
];

/// A symbol as a file gives it.
#[derive(Clone, Copy, Default)]
pub struct Symbol<'a> {
    pub name: &'a str,
    pub address: u32,
    /// In bytes, or 0 if it is not known.
    pub size: u32,
    /// The overlay that it is in, or nothing.
    pub overlay: &'a str,
    /// The source file or namespace that it is private to, or nothing.
    pub unit: &'a str,
}

impl<'a> Symbol<'a> {
    pub fn new(name: &'a str, address: u32) -> Self {
        Self {
            name,
            address,
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub address: u32,
    pub unit: Box<str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Extent {
    name: Arc<str>,
    size: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    /// What may come before `::` to choose a name of this table, the shortest first.
    pub scopes: Vec<String>,
    pub by_name: BTreeMap<Arc<str>, Vec<Definition>>,
    /// The names that a linker's list defines by others that are not known yet, with their expressions.
    pub pending: BTreeMap<String, String>,
    /// By physical address.
    by_address: BTreeMap<u32, Extent>,
}

fn is_marker(name: &str) -> bool {
    name.starts_with('_') && MARKERS.iter().any(|ending| name.ends_with(ending))
}

impl Table {
    /// An address keeps its first name, unless that only marks the edge of a section.
    pub fn insert(&mut self, symbol: Symbol<'_>) {
        let name: Arc<str> = symbol.name.into();
        let definitions = self.by_name.entry(name.clone());
        definitions
            .or_insert_with(|| Vec::with_capacity(1))
            .push(Definition {
                address: symbol.address,
                unit: symbol.unit.into(),
            });
        let size = match symbol.size {
            0 if is_marker(&name) => 1,
            0 => UNSIZED_REACH,
            size => size,
        };
        let extent = Extent { name, size };
        match self.by_address.entry(symbol.address & PHYSICAL) {
            Entry::Vacant(vacant) => _ = vacant.insert(extent),
            Entry::Occupied(mut kept)
                if is_marker(&kept.get().name) && !is_marker(&extent.name) =>
            {
                kept.insert(extent);
            }
            Entry::Occupied(_) => {}
        }
    }

    pub fn definitions(&self, name: &str) -> &[Definition] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The symbol that `address` is in, and how far in.
    pub fn locate(&self, address: u32) -> Option<(&str, u32)> {
        let (start, extent) = self.by_address.range(..=address & PHYSICAL).next_back()?;
        let offset = (address & PHYSICAL) - start;
        (offset < extent.size).then_some((&extent.name, offset))
    }

    /// Whether any symbol starts at or after `address`.
    pub fn goes_on_to(&self, address: u32) -> bool {
        self.by_address.range(address & PHYSICAL..).next().is_some()
    }
}
