//! Names with placeholders, such as `track{i}.frame`, and tables that are looked up by them.

use std::collections::{BTreeMap, HashMap};

use lockstep_port::Value;
use psx_files::Result;
use psx_files::toml::{self, Entry};

use crate::limits;
use crate::phrases::excerpt;
use crate::script::check_name;

/// The numbers that words stand for, by the name of the placeholder or parameter.
pub(crate) type Words = BTreeMap<String, BTreeMap<String, i64>>;

/// What one placeholder matched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Binding {
    pub placeholder: String,
    pub word: String,
    pub number: i64,
}

/// Gives the number for a word in the place of a placeholder, if it may stand there.
pub(crate) type Lookup<'a> = &'a dyn Fn(&str, &str) -> Option<i64>;

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub text: String,
    /// Text and placeholders by turns, starting and ending with text.
    pieces: Vec<String>,
}

impl Pattern {
    fn read(entry: &Entry) -> Result<Self> {
        let text = entry.written().trim().to_owned();
        let pieces: Vec<String> = text.split(['{', '}']).map(str::to_owned).collect();
        let braces = text.matches(['{', '}']).collect::<String>();
        let count = pieces.len() / 2;
        if braces != "{}".repeat(count) || count > limits::PLACEHOLDERS {
            return Err(entry.key.error(
                format!("the placeholders in `{}` cannot be read", excerpt(&text)),
                format!(
                    "use up to {}, as in `track{{i}}.frame`",
                    limits::PLACEHOLDERS
                ),
            ));
        }
        check_name(&pieces.concat()).map_err(|error| error.at(&entry.key.origin))?;
        Ok(Self { text, pieces })
    }

    pub fn placeholders(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().skip(1).step_by(2).map(String::as_str)
    }

    /// The placeholders as locals of the definition.
    pub fn locals(&self, bindings: &[Binding]) -> Vec<(&str, Value)> {
        let numbers = bindings.iter().map(|binding| binding.number.into());
        self.placeholders().zip(numbers).collect()
    }

    pub fn is_plain(&self) -> bool {
        self.pieces.len() == 1
    }
}

/// Matches `name` against text and placeholders by turns.
fn bind(pieces: &[String], name: &str, lookup: Lookup<'_>) -> Option<Vec<Binding>> {
    let name = name.strip_prefix(pieces.first()?.as_str())?;
    let [_, placeholder, rest @ ..] = pieces else {
        return name.is_empty().then(Vec::new);
    };
    if !name.ends_with(rest.last()?.as_str()) {
        return None;
    }
    (1..=name.len()).find_map(|length| {
        let (word, tail) = name.split_at_checked(length)?;
        let number = word.parse().ok().or_else(|| lookup(placeholder, word))?;
        let mut bindings = bind(rest, tail, lookup)?;
        let binding = Binding {
            placeholder: placeholder.clone(),
            word: word.to_owned(),
            number,
        };
        bindings.insert(0, binding);
        Some(bindings)
    })
}

/// Definitions by name, in the order of the file. A plain name wins over a pattern that covers it.
#[derive(Clone, Debug)]
pub(crate) struct Patterns<T> {
    pub items: Vec<(Pattern, T)>,
    plain: HashMap<String, usize>,
    patterned: Vec<usize>,
}

impl<T> Patterns<T> {
    pub fn read(entries: &[Entry], read: impl Fn(&toml::Value) -> Result<T>) -> Result<Self> {
        let mut items = Vec::new();
        let mut plain = HashMap::new();
        let mut patterned = Vec::new();
        for entry in entries {
            let pattern = Pattern::read(entry)?;
            if pattern.is_plain() {
                plain.insert(pattern.text.clone(), items.len());
            } else if patterned.len() < limits::PATTERNS {
                patterned.push(items.len());
            } else {
                let cause = format!("more than {} names have placeholders", limits::PATTERNS);
                return Err(entry.key.over_limit(cause, "let one pattern cover more"));
            }
            items.push((pattern, read(&entry.value)?));
        }
        Ok(Self {
            items,
            plain,
            patterned,
        })
    }

    /// The index of the definition that covers `name`, and what its placeholders stand for.
    pub fn find(&self, name: &str, lookup: Lookup<'_>) -> Option<(usize, Vec<Binding>)> {
        if let Some(&index) = self.plain.get(name) {
            return Some((index, Vec::new()));
        }
        if name.len() > limits::NAME_BYTES {
            return None;
        }
        self.patterned.iter().find_map(|&index| {
            let (pattern, _) = &self.items[index];
            Some((index, bind(&pattern.pieces, name, lookup)?))
        })
    }

    /// The definitions that could cover a name with this start and this end.
    pub fn between(&self, start: &str, end: &str) -> impl Iterator<Item = &(Pattern, T)> {
        self.items.iter().filter(move |(pattern, _)| {
            let first = pattern.pieces[0].as_str();
            let last = pattern.pieces[pattern.pieces.len() - 1].as_str();
            let is_open = !pattern.is_plain();
            (first.starts_with(start) || is_open && start.starts_with(first))
                && (last.ends_with(end) || is_open && end.ends_with(last))
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.items.iter().map(|(pattern, _)| pattern.text.as_str())
    }
}
