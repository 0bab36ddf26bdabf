//! Comparing the names of tracks' files.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::image::file_system::{has_extension, name_of};

pub(super) fn is_track(path: &Path) -> bool {
    has_extension(path, &["bin", "img", "iso", "ecm", "wav", "raw", "mdf"])
}

/// A name without the differences of letter case, of how accents are composed, and of being packed as ECM.
pub(super) fn folded(name: &str) -> String {
    let name = name.nfc().collect::<String>().to_lowercase();
    name.strip_suffix(".ecm").unwrap_or(&name).into()
}

/// A folded name without its extension.
pub(super) fn stem(name: &str) -> String {
    let name = folded(name);
    name.rsplit_once('.')
        .map_or(&*name, |(stem, _)| stem)
        .into()
}

/// The last part of a path as any system writes it.
pub(super) fn base_name(written: &str) -> &str {
    written.rsplit(['/', '\\', ':']).next().unwrap_or_default()
}

/// The last number in a track file's name, and what comes before it: `("game (track ", 2)`.
pub(super) fn numbered(path: &Path) -> Option<(String, usize)> {
    let stem = stem(&name_of(path));
    let digits_end = stem.trim_end_matches([')', ']', ' ']);
    let family = digits_end.trim_end_matches(|letter: char| letter.is_ascii_digit());
    Some((family.into(), digits_end[family.len()..].parse().ok()?))
}
