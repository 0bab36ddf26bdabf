//! Finding the files that a cue sheet names, when they are no longer quite where it says.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::sheet::{File, Sheet};
use crate::disc::TrackKind;
use crate::error::{Error, ErrorKind, Result};
use crate::image::Kind;
use crate::image::shelf::{Shelf, folder_of, has_extension, name_of};

const TRACK_EXTENSIONS: [&str; 7] = ["bin", "img", "iso", "ecm", "wav", "raw", "mdf"];

/// A name without the differences of letter case and of how accents are composed.
fn folded(name: &str) -> String {
    name.nfc().collect::<String>().to_lowercase()
}

/// A track file's folded name without its extensions.
fn stem(name: &str) -> String {
    let name = folded(name);
    let name = name.strip_suffix(".ecm").unwrap_or(&name);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).into()
}

fn base_name(written: &str) -> &str {
    written.rsplit(['/', '\\', ':']).next().unwrap_or_default()
}

/// The last number in a track file's name, and what comes before it: `("game (track ", 2)`.
fn numbered(path: &Path) -> Option<(String, usize)> {
    let stem = stem(&name_of(path));
    let digits_end = stem.trim_end_matches([')', ']', ' ']);
    let prefix = digits_end.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((prefix.into(), digits_end[prefix.len()..].parse().ok()?))
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// Whether a sheet has `path` among its files, by name.
pub(super) fn names(sheet: &Sheet, path: &Path) -> bool {
    let wanted = stem(&name_of(path));
    stems(sheet).any(|stem| stem == wanted)
}

fn stems(sheet: &Sheet) -> impl Iterator<Item = String> {
    sheet.files.iter().map(|file| stem(base_name(&file.name)))
}

/// The path of each of the sheet's files, with a note for each that is not as it was written.
pub(super) fn locate(
    shelf: &dyn Shelf,
    cue: &Path,
    sheet: &Sheet,
) -> Result<Vec<(PathBuf, Option<String>)>> {
    let mut search = Search {
        shelf,
        cue,
        sheet,
        beside: None,
    };
    let mut paths = sheet
        .files
        .iter()
        .map(|file| search.by_name(file))
        .collect::<Result<Vec<_>>>()?;
    if paths.contains(&None) {
        search.find_renamed(&mut paths)?;
    }
    let noted = |(file, path): (&File, Option<PathBuf>)| {
        let written = &file.name;
        let path = path.ok_or_else(|| {
            let remedy = psx_files::encoding_remedy(written).unwrap_or(
                "put the file beside the cue sheet, or write its present name on that line",
            );
            Error::new(
                ErrorKind::NotFound,
                sheet.place(file.line),
                format_args!("the file \"{written}\" is missing"),
                remedy,
            )
        })?;
        let found = path.strip_prefix(folder_of(cue)).unwrap_or(&path);
        let note = format!(
            "{}: \"{written}\" is not there; using \"{}\"",
            sheet.place(file.line),
            found.display()
        );
        let as_written = path == folder_of(cue).join(written);
        Ok((path, (!as_written).then_some(note)))
    };
    sheet.files.iter().zip(paths).map(noted).collect()
}

struct Search<'a> {
    shelf: &'a dyn Shelf,
    cue: &'a Path,
    sheet: &'a Sheet,
    /// The files beside the sheet, each with its folded name, once they are needed.
    beside: Option<Vec<(PathBuf, String)>>,
}

impl Search<'_> {
    fn beside(&mut self) -> Result<&[(PathBuf, String)]> {
        if self.beside.is_none() {
            let files = self.shelf.list(folder_of(self.cue))?.files;
            self.beside = Some(
                files
                    .into_iter()
                    .map(|path| (path.clone(), folded(&name_of(&path))))
                    .collect(),
            );
        }
        Ok(self.beside.as_deref().unwrap_or_default())
    }

    /// The file of this name: as written, beside the sheet, in other letters, or with another extension.
    fn by_name(&mut self, file: &File) -> Result<Option<PathBuf>> {
        let folder = folder_of(self.cue);
        let written = [
            file.name
                .replace('\\', "/")
                .trim_start_matches("./")
                .to_owned(),
            base_name(&file.name).into(),
        ];
        let exists = |path: &PathBuf| {
            self.shelf
                .peek(path)
                .err()
                .is_none_or(|error| error.kind() != ErrorKind::NotFound)
        };
        if let Some(path) = written
            .into_iter()
            .filter(|name| !name.is_empty())
            .map(|name| folder.join(name))
            .find(exists)
        {
            return Ok(Some(path));
        }
        let base = folded(base_name(&file.name));
        let beside = self.beside()?;
        let same = beside
            .iter()
            .find(|(_, name)| name.strip_suffix(".ecm").unwrap_or(name) == base);
        let converted = || {
            only(beside.iter().filter(|(path, name)| {
                has_extension(path, &TRACK_EXTENSIONS) && stem(name) == stem(&base)
            }))
        };
        Ok(same.or_else(converted).map(|(path, _)| path.clone()))
    }

    /// Fills in the files that have been renamed, where there is only one thing that each can be.
    fn find_renamed(&mut self, paths: &mut [Option<PathBuf>]) -> Result<()> {
        let own_stem = stem(&name_of(self.cue));
        let mut spare: Vec<PathBuf> = self
            .beside()?
            .iter()
            .map(|(path, _)| path.clone())
            .collect();
        let others = super::sheets_among(self.shelf, spare.iter().filter(|&path| path != self.cue));
        let claimed: HashSet<String> = others
            .flat_map(|(_, sheet)| stems(&sheet).collect::<Vec<_>>())
            .collect();
        spare.retain(|path| {
            has_extension(path, &TRACK_EXTENSIONS) && !paths.contains(&Some(path.clone()))
        });

        // The sheet and its one file, renamed together.
        if let [path @ None] = paths {
            *path = only(spare.iter().filter(|path| stem(&name_of(path)) == own_stem)).cloned();
        }
        spare.retain(|path| !claimed.contains(&stem(&name_of(path))));

        // A whole set of numbered tracks, renamed alike.
        if paths.len() > 1 && paths.iter().all(Option::is_none) {
            let families: BTreeSet<String> = spare
                .iter()
                .filter_map(|path| Some(numbered(path)?.0))
                .collect();
            let family = only(
                families
                    .iter()
                    .filter(|prefix| prefix.starts_with(&own_stem)),
            )
            .or(only(families.iter()));
            for (path, file) in paths.iter_mut().zip(&self.sheet.files) {
                let wanted = family.map(|family| (family.clone(), file.marks[0].track + 1));
                *path = only(
                    spare
                        .iter()
                        .filter(|path| wanted.is_some() && numbered(path) == wanted),
                )
                .cloned();
            }
        }

        // The data track, which can be told by its content.
        if paths[0].is_none() && self.sheet.tracks[0].kind != TrackKind::Audio {
            let is_data = |path: &&PathBuf| {
                matches!(
                    self.shelf.peek(path).and_then(|head| Kind::of(&head)),
                    Ok(Some(Kind::Bare | Kind::Ecm))
                )
            };
            paths[0] = only(
                spare
                    .iter()
                    .filter(|&path| !paths.contains(&Some(path.clone())))
                    .filter(is_data),
            )
            .cloned();
        }
        Ok(())
    }
}
