//! Scenarios: what to play, and what to compare.

use std::path::Path;

use psx_files::toml::{Entry, Table, Value};
use psx_files::{Error, Origin, Result, fold};
use psx_pad::Script;
use toml_edit::DocumentMut;

use crate::limits;
use crate::outcome::KnownFailure;
use crate::profile::{Profile, Words, read_words};
use crate::script::{Block, Expr, Names};
use crate::tolerance::Tolerance;
use crate::tree::{check_scripts, dotted_entries, each, or_default, section};

/// The top-level keys that mean the same under every profile.
const OWN_KEYS: [&str; 4] = ["version", "pad", "compare", "recorded"];
/// The keys of `[compare]` that bear on what the original does.
const ASKING_KEYS: [&str; 5] = ["steps", "fields", "after", "sees", "names"];

/// A pad, with the steps that lead up to it and the fields to compare during it.
#[derive(Clone, Debug)]
pub struct Scenario {
    file: Origin,
    /// The top-level keys that the profile gives a meaning to, then `[compare.parameters]`.
    pub(crate) settings: Vec<Entry>,
    pub(crate) pad: Script,
    pub(crate) steps: Block,
    pub(crate) fields: Option<Names>,
    pub(crate) after: Block,
    /// Each condition, and on how many frames it must hold.
    pub(crate) sees: Vec<(Expr, u32)>,
    pub(crate) known_failure: Option<KnownFailure>,
    /// The reasons for which a script may end the comparison early.
    pub(crate) may_stop: Vec<String>,
    pub(crate) tolerances: Vec<(Names, Tolerance)>,
    pub(crate) words: Words,
    pub(crate) amendment: Option<Profile>,
    /// What `[compare]` asks of the original, for telling whether a recording is of this scenario.
    pub(crate) asked: Vec<Entry>,
}

impl Scenario {
    /// Parses a scenario's text. `name` is for messages and results.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        Self::read(&Value::parse(name, text.as_bytes())?)
    }

    /// Reads a scenario's file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Value::open(path.as_ref())?)
    }

    fn read(root: &Value) -> Result<Self> {
        // The other keys are the profile's to check.
        let top = &mut Table::new(root)?;
        top.version(1)?;
        top.with("compare", check_scripts)?;
        let pad = or_default(top, "pad", Value::parse_code)?;
        let mut settings = root.entries()?.to_vec();
        settings.retain(|entry| !OWN_KEYS.contains(&entry.name.as_str()));
        section(top, "compare", |compare| {
            settings.extend_from_slice(or_default(compare, "parameters", Value::entries)?);
            let entries = root.peek("compare").map_or(Ok(&[][..]), Value::entries)?;
            let entry = |key: &&str| entries.iter().find(|entry| entry.name == *key).cloned();
            Ok(Self {
                file: root.origin.clone(),
                settings,
                pad,
                steps: or_default(compare, "steps", Block::read)?,
                fields: compare.with("fields", Names::read)?,
                after: or_default(compare, "after", Block::read)?,
                sees: or_default(compare, "sees", |sights| each(sights, sight))?,
                known_failure: compare.with("known_failure", known_failure)?,
                may_stop: or_default(compare, "may_stop", texts)?,
                tolerances: or_default(compare, "tolerance", tolerances)?,
                words: or_default(compare, "names", read_words)?,
                amendment: compare.with("profile", |root| Profile::of(root.clone()))?,
                asked: ASKING_KEYS.iter().filter_map(entry).collect(),
            })
        })
    }

    /// The name that it was parsed under.
    pub fn name(&self) -> &str {
        self.file.file()
    }

    /// The text that it was parsed from.
    pub fn text(&self) -> &str {
        self.file.file_text()
    }

    /// Whether it is marked as one that diverges.
    pub fn is_known_failure(&self) -> bool {
        self.known_failure.is_some()
    }

    /// Gives numbers to words for a placeholder, as `[compare.names]` does. That table wins.
    pub fn add_names(&mut self, placeholder: &str, words: impl IntoIterator<Item = (String, i64)>) {
        let known = self.words.entry(placeholder.to_owned()).or_default();
        for (word, number) in words {
            known.entry(word).or_insert(number);
        }
    }

    /// The scenario's text with another pad, and without what held only for the old one.
    pub(crate) fn text_with_pad(&self, pad: &Script, ignored_keys: &[String]) -> Result<String> {
        let mut document: DocumentMut = self.text().parse().map_err(|error| {
            Error::new(
                format!("cannot rewrite {}: {error}", self.name()),
                "simplify its TOML",
            )
        })?;
        document.retain(|key, _| {
            let key = fold(key);
            key != "pad" && key != "recorded" && !ignored_keys.contains(&key)
        });
        let first_key = document.iter_mut().next();
        if let Some((mut key, _)) = first_key {
            // The comment at the top describes the old pad.
            key.leaf_decor_mut().clear();
        }
        document.insert("pad", toml_edit::value(pad.to_string()));
        let compare = document.iter_mut().find(|(key, _)| fold(key) == "compare");
        if let Some(compare) = compare.and_then(|(_, item)| item.as_table_like_mut()) {
            let keys: Vec<String> = compare.iter().map(|(key, _)| key.to_owned()).collect();
            for key in keys {
                if ["after", "sees", "known-failure"].contains(&fold(&key).as_str()) {
                    compare.remove(&key);
                }
            }
        }
        Ok(document.to_string())
    }
}

fn texts(list: &Value) -> Result<Vec<String>> {
    each(list, |text| text.read())
}

fn sight(value: &Value) -> Result<(Expr, u32)> {
    if !value.is_table() {
        return Ok((Expr::read(value)?, 1));
    }
    value.table(|table| {
        let condition = Expr::read(table.require("when")?)?;
        Ok((condition, table.within("frames", 1..=limits::FRAMES, 1)?))
    })
}

fn known_failure(value: &Value) -> Result<KnownFailure> {
    if !value.is_table() {
        return Ok(KnownFailure {
            reason: value.read()?,
            frame: None,
            fields: Vec::new(),
        });
    }
    value.table(|table| {
        Ok(KnownFailure {
            reason: table.require("reason")?,
            frame: table.with("frame", |frame| frame.within(0..=limits::FRAMES))?,
            fields: or_default(table, "field", texts)?,
        })
    })
}

fn tolerances(table: &Value) -> Result<Vec<(Names, Tolerance)>> {
    let read = |entry: &Entry| Ok((Names::read(&entry.key)?, Tolerance::read(&entry.value)?));
    dotted_entries(table, &Tolerance::KEYS)?
        .iter()
        .map(read)
        .collect()
}
