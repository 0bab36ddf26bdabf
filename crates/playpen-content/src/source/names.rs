//! Matching names as people type them.

/// The form in which keys and names are compared: lower case, with `-` between words.
pub fn fold(name: &str) -> String {
    let letters = name.trim().chars().flat_map(char::to_lowercase);
    letters
        .map(|c| if matches!(c, '_' | ' ') { '-' } else { c })
        .collect()
}

/// The known name that `wrong` is most likely a slip for.
pub(super) fn nearest<'k>(wrong: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    const LONGEST: usize = 64;
    let wrong = fold(wrong);
    let slips = |name: &'k str| {
        let folded = fold(name);
        let longer = wrong.len().max(folded.len());
        let slips = (longer <= LONGEST).then(|| strsim::osa_distance(&wrong, &folded))?;
        (slips <= (longer + 1) / 3).then_some((slips, name))
    };
    let best = known.filter_map(slips).min_by_key(|(slips, _)| *slips);
    best.map(|(_, name)| name)
}

/// The remedy for a name that is none of `known`: the nearest of them, or else a list.
pub fn suggest(wrong: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const LISTED: usize = 40;
    let known: Vec<_> = known.into_iter().collect();
    let known = || known.iter().map(AsRef::as_ref);
    if let Some(name) = nearest(wrong, known()) {
        return format!("did you mean `{name}`?");
    }
    let listed = known().take(LISTED).collect::<Vec<_>>().join(", ");
    match known().count() {
        0 => "none has been defined; define it first, or leave this out".to_owned(),
        1..=LISTED => format!("use one of: {listed}"),
        count => format!("use one of: {listed}, or {} more", count - LISTED),
    }
}
