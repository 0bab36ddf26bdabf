//! Scenarios: what to play, and what to compare.

use std::path::Path;

use psx_pad::Script;
use toml_edit::DocumentMut;

use crate::document::{Data, Entry, Keyed, Node, fold, read_text};
use crate::error::{Error, Place, Result};
use crate::limits;
use crate::outcome::KnownFailure;
use crate::profile::{Profile, Words, read_words};
use crate::script::{Block, Expr, Locator, Names};
use crate::tolerance::Tolerance;

const COMPARE_KEYS: [&str; 10] = [
    "steps",
    "fields",
    "after",
    "sees",
    "known_failure",
    "may_stop",
    "tolerance",
    "parameters",
    "names",
    "profile",
];

/// A pad, with the steps that lead up to it and the fields to compare during it.
#[derive(Clone, Debug)]
pub struct Scenario {
    file: Place,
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
    pub(crate) meaning: String,
}

impl Scenario {
    /// Parses a scenario's text. `name` is for messages and results.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let root = Node::parse(name, text)?;
        root.check_version("scenario")?;
        let file = root.place.clone();
        let (mut top, mut settings) = root.split(&["version", "pad", "compare", "recorded"])?;
        top.get("compare")
            .map_or(Ok(()), |it| it.node.check_scripts())?;
        let mut compare = top.table("compare", &COMPARE_KEYS)?;
        let asked = ["steps", "fields", "after", "sees", "names"];
        let meaning = asked
            .iter()
            .flat_map(|key| compare.get(key))
            .map(Entry::canonical)
            .collect();
        settings.extend(compare.or_default("parameters", Node::entries)?);
        Ok(Self {
            file,
            settings,
            pad: top.or_default("pad", pad)?,
            steps: compare.or_default("steps", Block::read)?,
            fields: compare.read("fields", Names::read)?,
            after: compare.or_default("after", Block::read)?,
            sees: compare.or_default("sees", |node| node.each(sight))?,
            known_failure: compare.read("known_failure", known_failure)?,
            may_stop: compare.or_default("may_stop", |node| node.each(Node::text))?,
            tolerances: tolerances(&mut compare)?,
            words: compare.or_default("names", read_words)?,
            amendment: compare.take("profile").map(Profile::of),
            meaning,
        })
    }

    /// Reads a scenario's file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(
            &path.to_string_lossy(),
            &read_text(path, limits::TEXT_BYTES)?,
        )
    }

    /// The name that it was parsed under.
    pub fn name(&self) -> &str {
        self.file.file_name()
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
                if ["after", "sees", "known_failure"].contains(&fold(&key).as_str()) {
                    compare.remove(&key);
                }
            }
        }
        Ok(document.to_string())
    }
}

fn pad(node: Node) -> Result<Script> {
    let whole = node.place.clone();
    let text = node.text()?;
    text.parse().map_err(|error: psx_pad::Error| {
        let span = error
            .origin()
            .map(psx_files::Origin::span)
            .unwrap_or_default();
        let place = Locator::new(whole, &text).place(span);
        place.error(error.cause(), error.remedy())
    })
}

fn sight(node: Node) -> Result<(Expr, u32)> {
    let Data::Table(_) = node.data else {
        return Ok((Expr::read(node)?, 1));
    };
    let mut table = node.keyed(&["when", "frames"])?;
    let condition = Expr::read(table.require("when", "when = \"state == 9\"")?)?;
    let frames = table.read("frames", |node| node.within(1..=limits::FRAMES))?;
    Ok((condition, frames.unwrap_or(1)))
}

fn known_failure(node: Node) -> Result<KnownFailure> {
    let Data::Table(_) = node.data else {
        return Ok(KnownFailure {
            reason: node.text()?,
            frame: None,
            fields: Vec::new(),
        });
    };
    let mut table = node.keyed(&["reason", "frame", "field"])?;
    Ok(KnownFailure {
        reason: table
            .require("reason", "reason = \"why it diverges\"")?
            .text()?,
        frame: table.read("frame", |node| node.within(0..=limits::FRAMES))?,
        fields: table.or_default("field", |node| node.each(Node::text))?,
    })
}

fn tolerances(compare: &mut Keyed) -> Result<Vec<(Names, Tolerance)>> {
    let entries = compare.or_default("tolerance", |node| node.dotted_entries(&Tolerance::KEYS))?;
    let read = |entry: Entry| Ok((Names::read(entry.key_node())?, Tolerance::read(entry.node)?));
    entries.into_iter().map(read).collect()
}
