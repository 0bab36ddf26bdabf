//! Telling one image from another.

use std::hash::Hash;
use std::path::Path;

use psx_disc::Lba;
use psx_oracle::Image;
use xxhash_rust::xxh3::Xxh3;

use crate::error::{Error, Result};
use crate::session::Session;

/// Reading more sectors than this would take longer than most boots.
const MOST_SECTORS_HASHED: u32 = 16_384;
/// A file beside a large image's own is taken for one of its tracks if it has this many bytes.
const TRACK_BYTES: u64 = 1 << 20;

/// A hash that changes when anything in the image does.
///
/// A large disc in files is known by their names, sizes and times instead of by its sectors.
pub(super) fn content_key(image: &Image, path: Option<&Path>) -> u128 {
    let mut hasher = Xxh3::new();
    image.fingerprint().hash(&mut hasher);
    if let Some(disc) = image.disc() {
        let large = path.filter(|_| disc.end().0 > MOST_SECTORS_HASHED);
        if large
            .and_then(|path| hash_files(path, &mut hasher))
            .is_none()
        {
            for sector in disc.sectors(Lba(0), disc.end().0) {
                // A sector that cannot be read fails the boot if it is needed, and else does not matter.
                sector
                    .as_ref()
                    .ok()
                    .map(|sector| sector.payload())
                    .hash(&mut hasher);
            }
        }
    }
    hasher.digest128()
}

fn hash_files(path: &Path, hasher: &mut Xxh3) -> Option<()> {
    let path = path.canonicalize().ok()?;
    let folder = if path.is_dir() { &path } else { path.parent()? };
    let (mut files, mut bytes) = (Vec::new(), 0);
    for entry in folder.read_dir().ok()? {
        let other = entry.ok()?.path();
        if let Ok(data) = other.metadata()
            && (other == path || data.len() >= TRACK_BYTES)
        {
            bytes += data.len();
            files.push((other, data.len(), data.modified().ok()?));
        }
    }
    files.sort();
    (&path, files).hash(hasher);
    // With no large file here, the tracks are somewhere else.
    (bytes >= TRACK_BYTES).then_some(())
}

/// Refuses an image that is not the one which the session's profile is for.
pub(super) fn recognise(name: &str, image: &Image, session: &mut Session<'_>) -> Result<()> {
    let rules = &session.plan.rules;
    let wrong = |detail: String| {
        Error::new(
            format!(
                "{name} is not the program that the profile `{}` is for: {detail}",
                rules.name
            ),
            "give that program's image; another release or region needs a profile of its own",
        )
    };
    for (key, (wanted, place)) in &rules.identity.facts {
        let found = fact(image, key)?;
        if !found
            .as_ref()
            .is_some_and(|found| found.eq_ignore_ascii_case(wanted.trim_start_matches('/')))
        {
            let detail = match found {
                Some(found) => format!("its {key} is {found}, not {wanted}"),
                None => format!("it is a bare executable, not a disc with the {key} {wanted}"),
            };
            return Err(wrong(detail).at(place));
        }
    }
    match session.failed_check() {
        Some(check) => Err(wrong("this check fails".to_owned()).at(&check.place)),
        None => Ok(()),
    }
}

/// What the image has for one of the keys of `[recognise]`.
fn fact(image: &Image, key: &str) -> Result<Option<String>> {
    let file = || match image.disc() {
        Some(disc) => disc.read_file(&disc.boot()?.path),
        None => Ok(image.exe().to_bytes()),
    };
    Ok(match (key, image.disc()) {
        ("entry", _) => Some(format!("{:#010x}", image.exe().entry)),
        ("size", _) => Some(file()?.len().to_string()),
        ("crc32", _) => Some(format!("{:#010x}", crc32fast::hash(&file()?))),
        ("volume", Some(disc)) => Some(disc.volume()?.id),
        (_, Some(disc)) => Some(disc.boot()?.path.trim_start_matches('/').to_owned()),
        (_, None) => None,
    })
}
