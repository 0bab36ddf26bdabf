//! Remedies for the slips that people and their editors make.

use std::collections::HashSet;

use crate::text::encoding_remedy;

/// A longer name is neither compared nor shown in full.
const LONGEST: usize = 128;
const LISTED: usize = 40;

/// The form in which keys and names are compared: lower case, with `-` between words.
pub fn fold(name: &str) -> String {
    let letters = name.trim().chars().flat_map(char::to_lowercase);
    letters
        .map(|c| if matches!(c, '_' | ' ') { '-' } else { c })
        .collect()
}

/// The known name that `wrong` is most likely a slip for, if about two thirds of it are right.
/// Of names that are equally near, the first.
pub fn nearest<K: AsRef<str>>(wrong: &str, known: impl IntoIterator<Item = K>) -> Option<K> {
    let wrong = (wrong.len() <= LONGEST).then(|| fold(wrong))?;
    let slips = |name: K| {
        let folded = (name.as_ref().len() <= LONGEST).then(|| fold(name.as_ref()))?;
        let most = (wrong.len().max(folded.len()) + 1) / 3;
        let comparable = wrong.len().abs_diff(folded.len()) <= most;
        let slips = comparable.then(|| strsim::osa_distance(&wrong, &folded))?;
        (slips <= most).then_some((slips, name))
    };
    let near = known.into_iter().filter_map(slips);
    near.min_by_key(|(slips, _)| *slips).map(|(_, name)| name)
}

/// The remedy for a name that is none of `known`: the [`nearest`] of them, or else a list.
pub fn suggest(wrong: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    suggest_key(wrong, known, false)
}

/// As [`suggest`], for a key of a TOML table. One that is `under_a_heading` and like none of the
/// table's keys was most likely meant for the file itself.
pub fn suggest_key(
    wrong: &str,
    known: impl IntoIterator<Item = impl AsRef<str>>,
    under_a_heading: bool,
) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let mut seen = HashSet::new();
    let known = known.iter().map(AsRef::as_ref);
    let known: Vec<&str> = known.filter(|name| seen.insert(*name)).collect();
    if let Some(name) = nearest(wrong, &known) {
        return format!("did you mean `{name}`?");
    }
    let listed = known.iter().take(LISTED);
    let listed: Vec<_> = listed.map(|name| format!("{name:.LONGEST$}")).collect();
    let listed = listed.join(", ");
    let choices = match known.len() {
        0 => "none has been defined; define it first, or leave this out".to_owned(),
        1..=LISTED => format!("use one of: {listed}"),
        count => format!("use one of: {listed}, or {} more", count - LISTED),
    };
    if under_a_heading {
        return format!(
            "if it is a key of the file, move it above the first [table]; or {choices}"
        );
    }
    choices
}

/// The remedy for a line that could not be read, if a word processor, a web page or its encoding
/// has marked it.
pub fn typography_remedy(line: &str) -> Option<&'static str> {
    Some(if line.contains(['“', '”', '„', '‘', '’']) {
        "replace the curly quotes with straight ones"
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{3000}']) {
        "replace the no-break or wide spaces on this line with ordinary ones"
    } else if line.contains(['−', '–', '—']) {
        "replace the long dash with a plain `-`"
    } else if line.contains(['\u{200b}', '\u{feff}']) {
        "this line holds an invisible character: type it again"
    } else if line.trim_start().starts_with("```") {
        "remove the Markdown fences from round the text"
    } else {
        return encoding_remedy(line);
    })
}

/// The remedy for TOML whose syntax fails at `token` on `line`.
pub fn toml_remedy(line: &str, token: &str) -> &'static str {
    let line = line.trim_ascii();
    typography_remedy(line).unwrap_or(if ["True", "TRUE", "False", "FALSE"].contains(&token) {
        "write true and false in lower case"
    } else if line.starts_with("//") || line.starts_with(';') {
        "start a comment with `#`"
    } else if line.contains('\\') {
        "put text that has backslashes in single quotes, as in 'C:\\games'"
    } else {
        "write each line as `key = value`, each key once, with commas in lists and text in quotes, \
         or in triple quotes if it has several lines"
    })
}
