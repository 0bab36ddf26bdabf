//! Listing files: what `firstfile` and `nextfile` share on the disc and on the cards.

use serde::{Deserialize, Serialize};

use crate::machine::Machine;

/// A file that `firstfile` found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Found {
    pub name: String,
    pub attributes: u32,
    pub size: u32,
    pub first_sector: u32,
}

/// `?` stands for any character or for the end, and `*` for all the rest.
pub(super) fn matches(pattern: &str, name: &str) -> bool {
    let mut name = name.chars();
    for wanted in pattern.chars() {
        match (wanted, name.next()) {
            ('*', _) | ('?', None) => return true,
            ('?', _) => {}
            (_, found) if found == Some(wanted) => {}
            _ => return false,
        }
    }
    name.next().is_none()
}

/// Starts a listing of the files that match, and gives the first as [`next`] does.
pub(super) fn begin(m: &mut Machine, mut files: Vec<Found>, pattern: &str, entry: u32) -> u32 {
    files.retain(|Found { name, .. }| {
        pattern.is_empty()
            || matches(pattern, name)
            || matches(pattern, name.trim_end_matches(";1"))
    });
    files.reverse();
    m.kernel.files.found = files;
    next(m, 0, entry)
}

/// Fills in `entry` and returns it, or returns 0 if there are no more.
pub fn next(m: &mut Machine, _block: u32, entry: u32) -> u32 {
    let Some(found) = m.kernel.files.found.pop() else {
        return 0;
    };
    let mut bytes: Vec<u8> = found.name.chars().map(|c| c as u8).collect();
    bytes.resize(20, 0);
    let words = [found.attributes, found.size, 0, found.first_sector];
    bytes.extend(words.into_iter().flat_map(u32::to_le_bytes));
    m.set_bytes(entry, &bytes);
    entry
}
