//! Counts, lists and excerpts for messages.

/// How many names a message lists.
pub(crate) const LISTED_NAMES: usize = 3;

/// As much of the user's text as a message should repeat.
pub(crate) fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(80)]
}

/// `count` and `noun`, in the plural if need be.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// The first few of `names`, and how many more there are.
pub(crate) fn first_few<'n>(names: impl Iterator<Item = &'n str>) -> String {
    let names: Vec<&str> = names.collect();
    let (leading, rest) = names.split_at(names.len().min(LISTED_NAMES));
    match rest.len() {
        0 => leading.join(", "),
        more => format!("{} and {more} more", leading.join(", ")),
    }
}

/// How many fields never changed, with their names if they are few.
pub(crate) fn never_changed(names: &[&str]) -> String {
    match names.len() {
        count @ 1..=LISTED_NAMES => format!("{count} never changed ({})", names.join(", ")),
        count => format!("{count} never changed"),
    }
}
