//! Finding the one disc in a folder or an archive.

use std::path::{Path, PathBuf};

use super::Kind;
use super::file_system::FileSystem;
use crate::error::{ErrorKind, Result, invalid, missing, too_large};
use crate::limits;

/// Which kinds are taken before which: a sheet stands for its tracks, and a disc for the program that it was built from.
fn rank(kind: Kind) -> u8 {
    match kind {
        Kind::Cue | Kind::Chd => 0,
        Kind::CloneCd => 1,
        Kind::Bare => 2,
        Kind::Ecm => 3,
        Kind::Zip => 4,
        Kind::Exe => 5,
        Kind::Playlist => 6,
        Kind::Foreign(..) => 7,
        Kind::Card => 8,
    }
}

fn is_later_track(file: &Path) -> bool {
    super::cue::track_number(file).is_some_and(|(_, number)| number > 1)
}

/// The only image of the best kind in `folder`, or if it has no disc, in the folders inside it.
pub(super) fn only_image(system: &dyn FileSystem, folder: &Path) -> Result<PathBuf> {
    let place = system.describe(folder);
    let mut found = Vec::new();
    let mut level = vec![folder.to_path_buf()];
    let mut seen = 0;
    for depth in 0..=limits::FOLDER_DEPTH {
        for folder in std::mem::take(&mut level) {
            let listing = match system.list(&folder) {
                Err(error) if depth > 0 && error.kind() == ErrorKind::Io => continue,
                listing => listing?,
            };
            seen += listing.files.len() + listing.folders.len();
            if seen > limits::ENTRIES {
                return Err(too_large(place, "files", limits::ENTRIES));
            }
            level.extend(listing.folders);
            found.extend(listing.files.into_iter().filter_map(|file| {
                match system.peek(&file).and_then(|head| Kind::of(&head)) {
                    Ok(kind) => Some((rank(kind?), file)),
                    // If nothing else turns up, opening it will say what is wrong.
                    Err(_) => Some((u8::MAX, file)),
                }
            }));
        }
        if found.iter().any(|&(found, _)| found <= rank(Kind::Ecm)) {
            break;
        }
    }
    found.sort();
    let Some((best, first)) = found.first().cloned() else {
        return Err(missing(
            place,
            "it holds no disc image or PlayStation executable",
            "give the path of the disc's .cue, .bin or .chd",
        ));
    };
    let playlists: Vec<_> = found
        .extract_if(.., |(found, _)| {
            *found == rank(Kind::Playlist) && *found != best
        })
        .collect();
    found.retain(|(found, file)| *found == best && (*file == first || !is_later_track(file)));
    if let [(_, playlist)] = &playlists[..]
        && found.len() > 1
    {
        return Ok(playlist.clone());
    }
    if found.len() == 1 || best == u8::MAX {
        return Ok(first);
    }
    let mut names: Vec<String> = found
        .iter()
        .take(5)
        .map(|(_, file)| {
            file.strip_prefix(folder)
                .unwrap_or(file)
                .display()
                .to_string()
        })
        .collect();
    names.extend((found.len() > 5).then(|| "…".into()));
    let remedy = if system.is_archive() {
        "unpack it, and give the path of the one you want"
    } else {
        "give the path of the one you want"
    };
    Err(invalid(
        place,
        format_args!("it holds {} images: {}", found.len(), names.join(", ")),
        remedy,
    ))
}
