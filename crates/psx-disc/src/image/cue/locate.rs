//! Finding the files that a cue sheet names, when they are no longer quite where it says.
//!
//! A missing file may be one that a build has failed to make, beside the disc that it was to be
//! compared with. So no file is taken that another sheet names, and one that nothing but its being
//! there speaks for is marked as a guess.

use std::collections::{BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};

use super::names::{base_name, folded, is_track, numbered, stem};
use super::sheet::{File, Sheet};
use crate::disc::TrackKind;
use crate::error::{Result, missing};
use crate::image::Kind;
use crate::image::file_system::{FileSystem, folder_of, name_of};

/// The file that is used for one that a sheet names.
#[derive(Clone)]
pub(super) struct Found {
    pub path: PathBuf,
    /// Whether it could be another disc's.
    pub is_guess: bool,
}

impl Found {
    fn new(path: &Path, is_guess: bool) -> Self {
        Self {
            path: path.into(),
            is_guess,
        }
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.next().is_none().then_some(first)
}

/// The path that a sheet gives for a file, with this system's slashes.
fn written_path(file: &File) -> PathBuf {
    file.name.replace('\\', "/").trim_start_matches("./").into()
}

/// Each of the sheet's files.
pub(super) fn locate(system: &dyn FileSystem, cue: &Path, sheet: &Sheet) -> Result<Vec<Found>> {
    let as_written = |file: &File| {
        let path = folder_of(cue).join(written_path(file));
        (!file.name.is_empty() && system.has(&path)).then(|| Found::new(&path, false))
    };
    let mut found: Vec<Option<Found>> = sheet.files.iter().map(as_written).collect();
    if found.iter().any(Option::is_none) {
        Search::new(system, cue, sheet)?.fill(&mut found);
    }
    let missing = |file: &File| {
        let remedy = "put the file where that line says, or write its present name there";
        missing(
            sheet.place(file.line),
            format_args!("the file \"{}\" is missing", file.name),
            psx_files::encoding_remedy(&file.name).unwrap_or(remedy),
        )
    };
    sheet
        .files
        .iter()
        .zip(found)
        .map(|(file, found)| found.ok_or_else(|| missing(file)))
        .collect()
}

struct Search<'a> {
    system: &'a dyn FileSystem,
    folder: &'a Path,
    sheet: &'a Sheet,
    own_stem: String,
    /// The files beside the sheet.
    beside: Vec<PathBuf>,
    /// The folded names that the other sheets there give.
    claimed: HashSet<String>,
}

impl<'a> Search<'a> {
    fn new(system: &'a dyn FileSystem, cue: &'a Path, sheet: &'a Sheet) -> Result<Self> {
        let beside = system.list(folder_of(cue))?.files;
        let others =
            super::sheets_among(system, &beside).filter(|(path, _)| name_of(path) != name_of(cue));
        let named = others.flat_map(|(_, sheet)| sheet.files);
        let claimed = named.map(|file| folded(base_name(&file.name))).collect();
        Ok(Self {
            system,
            folder: folder_of(cue),
            sheet,
            own_stem: stem(&name_of(cue)),
            beside,
            claimed,
        })
    }

    fn fill(&self, found: &mut [Option<Found>]) {
        let mut may_be_renamed = true;
        for (found, file) in found.iter_mut().zip(&self.sheet.files) {
            if found.is_some() {
                continue;
            }
            if self.belongs_elsewhere(file) {
                may_be_renamed = false;
                *found = self.in_its_own_folder(file);
            } else {
                *found = self.by_name(file);
            }
        }
        if may_be_renamed {
            self.find_renamed(found);
        }
    }

    /// Whether the file's place is a folder of this disc's, and not one of the computer that dumped it.
    fn belongs_elsewhere(&self, file: &File) -> bool {
        let written = written_path(file);
        let folder = folder_of(&written);
        // In some encodings a letter's second byte is a backslash.
        let is_readable = psx_files::encoding_remedy(&file.name).is_none();
        if !is_readable || !matches!(folder.components().next_back(), Some(Component::Normal(_))) {
            return false;
        }
        let is_relative = !written.has_root() && !file.name.contains(':');
        let listing = self.system.list(&self.folder.join(folder));
        let is_there =
            listing.is_ok_and(|listing| !self.system.is_archive() || !listing.files.is_empty());
        is_there || is_relative && !stem(base_name(&file.name)).starts_with(&self.own_stem)
    }

    fn in_its_own_folder(&self, file: &File) -> Option<Found> {
        let listing = self
            .system
            .list(folder_of(&self.folder.join(written_path(file))))
            .ok()?;
        let name = folded(base_name(&file.name));
        let same = only(
            listing
                .files
                .iter()
                .filter(|path| folded(&name_of(path)) == name),
        )?;
        Some(Found::new(same, false))
    }

    fn is_claimed(&self, path: &Path) -> bool {
        self.claimed.contains(&folded(&name_of(path)))
    }

    /// The file of this name beside the sheet, in other letters or with another extension.
    fn by_name(&self, file: &File) -> Option<Found> {
        let name = base_name(&file.name);
        let is_named_for_the_sheet = stem(name).starts_with(&self.own_stem);
        let is_moved = written_path(file) != Path::new(name) && !is_named_for_the_sheet;
        let exact = self.beside.iter().find(|path| name_of(path) == name);
        let same = exact.or_else(|| {
            only(
                self.beside
                    .iter()
                    .filter(|path| folded(&name_of(path)) == folded(name)),
            )
        });
        if let Some(path) = same {
            return (!is_moved || !self.is_claimed(path)).then(|| Found::new(path, is_moved));
        }
        let is_converted = |path: &&PathBuf| is_track(path) && stem(&name_of(path)) == stem(name);
        let path = only(self.beside.iter().filter(is_converted))?;
        (!self.is_claimed(path)).then(|| Found::new(path, !is_named_for_the_sheet))
    }

    /// Fills in the files that have been renamed, where there is only one thing that each can be.
    fn find_renamed(&self, found: &mut [Option<Found>]) {
        let claimed_stems: HashSet<String> = self.claimed.iter().map(|name| stem(name)).collect();
        let is_used = |path: &Path| found.iter().flatten().any(|found| found.path == path);
        let mut spare: Vec<&PathBuf> = self.beside.iter().collect();
        spare.retain(|path| is_track(path) && !is_used(path) && !self.is_claimed(path));

        // The sheet and its one file, renamed together.
        if let [found @ None] = found {
            let path = only(
                spare
                    .iter()
                    .filter(|path| stem(&name_of(path)) == self.own_stem),
            );
            *found = path.map(|path| Found::new(path, false));
        }
        spare.retain(|path| !claimed_stems.contains(&stem(&name_of(path))));

        // A whole set of numbered tracks, renamed alike.
        if found.len() > 1 && found.iter().all(Option::is_none) {
            let families: BTreeSet<String> = spare
                .iter()
                .filter_map(|path| Some(numbered(path)?.0))
                .collect();
            let is_own = |family: &&String| {
                let rest = family
                    .strip_prefix(&self.own_stem)
                    .map(|rest| rest.replace("track", ""));
                rest.is_some_and(|rest| !rest.contains(char::is_alphanumeric))
            };
            if let Some(family) = only(families.iter().filter(is_own)).or(only(families.iter())) {
                for (found, file) in found.iter_mut().zip(&self.sheet.files) {
                    let wanted = Some((family.clone(), file.marks[0].track + 1));
                    let path = only(spare.iter().filter(|path| numbered(path) == wanted));
                    *found = path.map(|path| Found::new(path, !is_own(&family)));
                }
            }
        }

        // The data track, which can be told by its content.
        if found[0].is_none() && self.sheet.tracks[0].kind != TrackKind::Audio {
            spare.retain(|path| !found.iter().flatten().any(|found| found.path == **path));
            spare.retain(|path| {
                let kind = self.system.peek(path).and_then(|head| Kind::of(&head));
                matches!(kind, Ok(Some(Kind::Bare | Kind::Ecm)))
            });
            found[0] = only(spare.iter()).map(|path| Found::new(path, true));
        }
    }
}
