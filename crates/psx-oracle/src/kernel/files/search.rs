//! Listing files: `firstfile` and `nextfile`.

use serde::{Deserialize, Serialize};

use super::names::{Device, matches, parse};
use crate::kernel::{card, cd};
use crate::machine::Machine;

/// A file that `firstfile` found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Found {
    name: String,
    attributes: u32,
    size: u32,
    first_sector: u32,
}

fn search(m: &mut Machine, name: u32) -> Option<Vec<Found>> {
    let (device, path) = parse(m, name).ok()?;
    let (mut all, pattern): (Vec<Found>, String) = match device {
        Device::Terminal => return None,
        Device::Card { port } => {
            let found = card::at(m, port)?.files().into_iter().map(|file| Found {
                attributes: 0x50,
                size: file.size() as u32,
                first_sector: file.frame_at(0).unwrap_or(0).into(),
                name: file.name,
            });
            (found.collect(), path)
        }
        Device::Disc => {
            let (directory, pattern) = path.split_at(path.rfind('\\').map_or(0, |slash| slash + 1));
            let directory = cd::find(m, directory)?;
            let entries = m.disc.as_ref()?.list(&directory).ok()?;
            let found = entries.into_iter().map(|entry| Found {
                name: format!("{}{}", entry.name(), if entry.is_dir() { "" } else { ";1" }),
                attributes: 0,
                size: entry.size,
                first_sector: entry.lba.0,
            });
            (found.collect(), pattern.to_ascii_uppercase())
        }
    };
    let unversioned = |name: &str| matches(&pattern, name.trim_end_matches(";1"));
    all.retain(|found| {
        pattern.is_empty() || matches(&pattern, &found.name) || unversioned(&found.name)
    });
    all.reverse();
    Some(all)
}

pub fn first_file(m: &mut Machine, name: u32, entry: u32) -> u32 {
    m.kernel.files.found = search(m, name).unwrap_or_default();
    next_file(m, entry)
}

pub fn next_file(m: &mut Machine, entry: u32) -> u32 {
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
