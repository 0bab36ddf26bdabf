//! The sheet that a set of numbered tracks has lost: `Game (Track 1).bin`, `Game (Track 2).bin` and so on.

use std::path::{Path, PathBuf};

use super::names::{is_track, numbered};
use super::sheet::Sheet;
use crate::address::Msf;
use crate::error::{Result, missing};
use crate::image::file_system::{FileSystem, name_of};
use crate::sector::{SYNC, Sector};

/// The family and number of a file whose name says that it is a track.
pub(in crate::image) fn track_number(path: &Path) -> Option<(String, usize)> {
    let (family, number) = numbered(path)?;
    let is_named_so = family
        .trim_end_matches([' ', '_', '-', '.'])
        .ends_with("track");
    (is_named_so && is_track(path)).then_some((family, number))
}

/// A sheet for `first` and its fellows among `files`, if it is track 1 of several.
pub(super) fn sheet(
    system: &dyn FileSystem,
    first: &Path,
    files: &[PathBuf],
) -> Result<Option<Sheet>> {
    let Some((family, 1)) = track_number(first) else {
        return Ok(None);
    };
    let mut later: Vec<(usize, &Path)> = Vec::new();
    for file in files {
        if let Some((other, number @ 2..)) = track_number(file)
            && other == family
        {
            later.push((number, file));
        }
    }
    if later.is_empty() {
        return Ok(None);
    }
    later.sort();
    let mut sheet = Sheet::new(&system.describe(first), "numbered tracks");
    for (expected, (number, file)) in (1..).zip([(1, first)].into_iter().chain(later)) {
        if number != expected {
            return Err(missing(
                system.describe(file),
                format_args!(
                    "this is track {number} of a set with no cue sheet, and comes where track {expected} should"
                ),
                "put each track in the folder once, or write a cue sheet",
            ));
        }
        // A file of a later track starts with the gap before it, which is silent and two seconds long.
        let gap_bytes = Msf::LEAD_IN as usize * Sector::SIZE;
        let head = system.peek(file)?.read(0, gap_bytes as u64 + 1)?;
        let is_data = number == 1 || head.starts_with(&SYNC);
        let has_gap = number > 1
            && head.len() > gap_bytes
            && (is_data || head[..gap_bytes].iter().all(|&byte| byte == 0));
        sheet.add_file(0, &name_of(file), false);
        sheet.add_track(
            0,
            &number.to_string(),
            if is_data { "MODE2/2352" } else { "AUDIO" },
        )?;
        if has_gap {
            sheet.add_index(0, "0", 0)?;
        }
        sheet.add_index(0, "1", if has_gap { Msf::LEAD_IN } else { 0 })?;
    }
    sheet
        .repairs
        .push("it has no cue sheet, so the numbered tracks beside it are joined to it");
    Ok(Some(sheet))
}
