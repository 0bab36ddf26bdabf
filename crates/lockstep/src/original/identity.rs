//! A profile's `[recognise]`.

use psx_files::{Error, Result};
use psx_oracle::Image;

use crate::session::Session;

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
