//! Playlists (`.m3u`), which name the discs of a set.

use std::path::{Path, PathBuf};

use super::file_system::{FileSystem, folder_of};
use crate::error::{Result, invalid, missing, too_large};
use crate::limits;
use crate::store::Store;

/// The path of each disc, in order.
pub(super) fn discs(system: &dyn FileSystem, path: &Path, store: &Store) -> Result<Vec<PathBuf>> {
    let text = psx_files::decode(&store.read_whole(limits::CUE_BYTES, "bytes in a list of discs")?);
    let mut discs = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        // RetroArch allows a label after a bar.
        let name = line
            .split('|')
            .next()
            .unwrap_or(line)
            .trim()
            .trim_matches('"');
        if name.is_empty() || name.starts_with('#') {
            continue;
        }
        if discs.len() == limits::DISCS {
            return Err(too_large(store.name(), "discs", limits::DISCS));
        }
        let disc = folder_of(path).join(name.replace('\\', "/").trim_start_matches("./"));
        if !system.has(&disc) {
            return Err(missing(
                format_args!("{}, line {number}", store.name()),
                format_args!("the list of discs names \"{name:.200}\", which is missing"),
                psx_files::encoding_remedy(name)
                    .unwrap_or("write the disc's path from the list's folder"),
            ));
        }
        discs.push(disc);
    }
    if discs.is_empty() {
        let remedy = "write the name of each disc's .cue or .chd on a line";
        return Err(invalid(store.name(), "the list of discs is empty", remedy));
    }
    Ok(discs)
}
