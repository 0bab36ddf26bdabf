//! What a recording depends on, as hashes that are stored in it.
//!
//! The text that is hashed is part of the format: a change to it makes every recording stale.

mod reach;

use std::collections::BTreeSet;

use lockstep_port::Parameter;
use psx_files::toml::{Data, Entry, Value};
use xxhash_rust::xxh3::xxh3_64;

use self::reach::Reach;
use crate::plan::Plan;
use crate::profile::FIELD_KEYS;
use crate::tree::dotted_entries;

/// The profile's keys that never bear on what the original does.
const INERT: [&str; 5] = ["name", "note", "ignore", "fuzz", "report"];

/// Hashes of what the profile and the scenario ask of the original, whatever their layout.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Digests {
    pub profile: u64,
    pub scenario: u64,
}

impl Plan {
    /// The profile's hash covers only the definitions that the run can reach, with the addresses
    /// of the symbols among them.
    pub(crate) fn work_out_digests(&self) -> Digests {
        let reach = Reach::of(self);
        let mut parts = BTreeSet::new();
        for section in entries(&self.profile.root) {
            let key = &section.name;
            let kept: Vec<Entry> = match key.as_str() {
                "machine" | "hooks" | "boot" | "frame" => entries(&section.value).to_vec(),
                "tables" => {
                    let is_given = |entry: &&Entry| self.tables().any(|name| name == entry.name);
                    entries(&section.value)
                        .iter()
                        .filter(is_given)
                        .cloned()
                        .collect()
                }
                "variables" | "fields" | "groups" | "define" | "procedures" => {
                    let inner: &[&str] = if key == "fields" { &FIELD_KEYS } else { &[] };
                    let mut all = dotted_entries(&section.value, inner).unwrap_or_default();
                    all.retain(|entry| reach.has(key, entry.written().trim()));
                    all
                }
                _ => continue,
            };
            parts.extend(
                kept.iter()
                    .map(|entry| format!("{key}.{}", canonical_entry(entry))),
            );
        }
        let rules = &self.rules;
        for name in &reach.names {
            parts.extend(rules.symbols.get(name).map(|at| format!("{name}@{at:x}")));
        }
        for placeholder in &reach.placeholders {
            let words = rules.words.get(*placeholder).into_iter().flatten();
            parts.extend(words.map(|(word, number)| format!("{placeholder}:{word}={number}")));
        }
        let mut text: String = parts.into_iter().map(|part| part + "\n").collect();
        // Hooks at one address, and tables, act in the order in which they are written.
        let hooks = rules.hooks.iter().map(|hook| hook.name.as_str());
        text.extend(hooks.chain(self.tables()).map(|name| format!("{name},")));
        for parameter in &self.parameters {
            text += &format!("{},", self.parameter_values[&parameter.name]);
        }
        Digests {
            profile: xxh3_64(text.as_bytes()),
            scenario: self.scenario_digest(false),
        }
    }

    /// Version 1 hashed all of the profile's text, and nothing of a symbol file.
    pub(crate) fn digests_of_version_1(&self) -> Digests {
        let acts = |entry: &&Entry| !INERT.contains(&entry.name.as_str());
        let acting = entries(&self.profile.root).iter().filter(acts);
        Digests {
            profile: xxh3_64(canonical_table(acting).as_bytes()),
            scenario: self.scenario_digest(true),
        }
    }

    /// Version 1 knew a table by its number in the profile, and not by its name.
    fn scenario_digest(&self, numbers_tables: bool) -> u64 {
        let mut text: String = self.scenario.asked.iter().map(canonical_entry).collect();
        text += &self.scenario.pad.to_string();
        for Parameter { name, value } in &self.parameters {
            text += &format!("{name}={value},");
        }
        for (index, locals) in &self.tables {
            text += &if numbers_tables {
                format!("[{index}]")
            } else {
                format!("[{}]", self.rules.tables[*index].name)
            };
            text.extend(
                locals
                    .iter()
                    .map(|(name, value)| format!("{name}={value},")),
            );
        }
        xxh3_64(text.as_bytes())
    }

    fn tables(&self) -> impl Iterator<Item = &str> {
        let name = |(index, _): &(usize, _)| self.rules.tables[*index].name.as_str();
        self.tables.iter().map(name)
    }
}

fn entries(table: &Value) -> &[Entry] {
    table.entries().unwrap_or_default()
}

/// A value's meaning as text, without the layout, the comments or the order of keys.
fn canonical(value: &Value) -> String {
    let parts: Vec<String> = match &value.data {
        Data::Integer(number) => return number.to_string(),
        Data::Float(number) => return number.to_string(),
        Data::Bool(flag) => return flag.to_string(),
        Data::Table(entries) => return canonical_table(entries.iter()),
        Data::List(items) => items.iter().map(canonical).collect(),
        Data::Text(text) => {
            let code = text
                .lines()
                .map(|line| line.split('#').next().unwrap_or(line));
            let lines = code.map(|line| line.split_whitespace().collect::<String>());
            lines.filter(|line| !line.is_empty()).collect()
        }
    };
    format!("[{}]", parts.join(","))
}

fn canonical_table<'v>(entries: impl Iterator<Item = &'v Entry>) -> String {
    let mut parts: Vec<String> = entries.map(canonical_entry).collect();
    parts.sort();
    format!("[{}]", parts.join(","))
}

fn canonical_entry(entry: &Entry) -> String {
    format!(
        "{}={}",
        entry.name.replace('-', "_"),
        canonical(&entry.value)
    )
}
