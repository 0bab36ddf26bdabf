//! A scenario joined to a profile, and checked.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use lockstep_port::{Parameter, Value};
use psx_files::toml::{self, Data, Entry};
use psx_files::{Error, ErrorKind, Result, fold, suggest};
use psx_pad::Script;
use xxhash_rust::xxh3::Xxh3;

use crate::digest::Digests;
use crate::fields::Literals;
use crate::limits;
use crate::phrases::excerpt;
use crate::profile::{Checker, Locals, Profile, Rules, unknown_key};
use crate::scenario::Scenario;
use crate::script::Names;
use crate::tolerance::Tolerance;
use crate::tree::text_value;

/// One comparison, ready to run: a scenario and the profile that gives its words a meaning.
#[derive(Debug)]
pub struct Plan {
    /// With the scenario's amendments.
    pub(crate) profile: Profile,
    pub(crate) rules: Rules,
    pub(crate) scenario: Scenario,
    /// As the port is told them.
    pub(crate) parameters: Vec<Parameter>,
    /// As scripts see them.
    pub(crate) parameter_values: HashMap<String, Value>,
    /// The profile's tables that the scenario has, by index, with their keys' values.
    pub(crate) tables: Vec<(usize, Locals)>,
    pub(crate) tolerances: HashMap<String, Tolerance>,
    /// The fields that the scenario's known failure names.
    pub(crate) failing_fields: HashSet<String>,
    /// The fields compared when the scenario and its steps name none.
    pub(crate) default_fields: Names,
    /// Whether the profile pins or reads the frame's length.
    pub(crate) uses_dt: bool,
    /// A hash of all that a boot depends on, but for the image and the build.
    pub(crate) boot_key: u128,
    pub(crate) digests: Digests,
}

impl Plan {
    /// Reads the profile with the scenario's amendments, and checks every name in both.
    pub fn new(profile: &Profile, scenario: &Scenario) -> Result<Self> {
        if scenario.pad.len() > limits::FRAMES as usize {
            return Err(too_many_frames().during(scenario.name()));
        }
        let mut profile = profile.clone();
        if let Some(amendment) = &scenario.amendment {
            profile.amend(amendment.clone());
        }
        let mut rules = Rules::read(&profile)?;
        for (placeholder, words) in &scenario.words {
            rules
                .words
                .entry(placeholder.clone())
                .or_default()
                .extend(words.clone());
        }
        let checker = Checker::new(&rules)?;
        let uses_dt = checker.uses_dt.get();
        checker.scenario(scenario)?;
        let settings = settings(&rules, scenario)?;

        let mut parameters = Vec::new();
        let mut parameter_values = HashMap::new();
        for default in &rules.parameters {
            let given = settings.get(&default.name).unwrap_or(&default);
            let (value, number) = parameter(&rules, default, &given.value)?;
            let name = default.written().to_owned();
            parameter_values.insert(name.clone(), number);
            parameters.push(Parameter { name, value });
        }
        let mut tables = Vec::new();
        for (index, table) in rules.tables.iter().enumerate() {
            if let Some(given) = settings.get(&table.name) {
                tables.push((index, table.locals(Some(&given.value))?));
            }
        }
        let mut tolerances = HashMap::new();
        for (names, tolerance) in &scenario.tolerances {
            let fields = rules.expand(names, &mut Literals)?.fields;
            tolerances.extend(fields.into_iter().map(|field| (field.name, *tolerance)));
        }

        let mut hasher = Xxh3::new();
        (&profile.root, &rules.words, format!("{parameters:?}")).hash(&mut hasher);
        rules
            .symbols
            .iter()
            .for_each(|symbol| symbol.hash(&mut hasher));
        let mut plan = Self {
            profile,
            failing_fields: failing_fields(&rules, scenario),
            default_fields: default_fields(&rules),
            rules,
            scenario: scenario.clone(),
            parameters,
            parameter_values,
            tables,
            tolerances,
            uses_dt,
            boot_key: hasher.digest128(),
            digests: Digests::default(),
        };
        plan.digests = plan.work_out_digests();
        Ok(plan)
    }

    /// The scenario's name.
    pub fn name(&self) -> &str {
        self.scenario.name()
    }

    /// The scenario's pad.
    pub fn pad(&self) -> &Script {
        &self.scenario.pad
    }

    /// Refuses a script's `stop`, unless the scenario allows one for that reason.
    pub(crate) fn check_stop(&self, why: &str) -> Result<()> {
        if self.scenario.may_stop.iter().any(|allowed| allowed == why) {
            return Ok(());
        }
        Err(ErrorKind::Original.error(
            format!("a script stopped the run early: {why}"),
            format!(
                "the rest was not checked; to accept that, write `may_stop = {why:?}` under [compare]"
            ),
        ))
    }
}

pub(crate) fn too_many_frames() -> Error {
    let cause = format!("the scenario is longer than {} frames", limits::FRAMES);
    ErrorKind::Limit.error(cause, "split it, or look for a loop that never ends")
}

/// The group `default`, or else every field without a placeholder.
fn default_fields(rules: &Rules) -> Names {
    if let Some((index, _)) = rules.groups.find("default", &|_, _| None) {
        let (_, members) = &rules.groups.items[index];
        return members.clone();
    }
    let fields = rules.fields.items.iter();
    let plain = fields.filter(|(pattern, _)| pattern.is_plain());
    Names::plain(plain.map(|(pattern, field)| (&pattern.text, &field.value.place)))
}

/// What is no field or group of the profile is taken as it is: it may be the port's, in an `expect`.
fn failing_fields(rules: &Rules, scenario: &Scenario) -> HashSet<String> {
    let mut fields = HashSet::new();
    for text in scenario
        .known_failure
        .iter()
        .flat_map(|known| &known.fields)
    {
        let names = Names::read(&text_value("known_failure", text));
        match names.and_then(|names| rules.expand(&names, &mut Literals)) {
            Ok(expanded) => fields.extend(expanded.fields.into_iter().map(|field| field.name)),
            Err(_) => drop(fields.insert(text.clone())),
        }
    }
    fields
}

/// The scenario's parameters and tables by their folded names, all of them known to the profile.
fn settings<'s>(rules: &Rules, scenario: &'s Scenario) -> Result<HashMap<String, &'s Entry>> {
    let parameters = rules.parameters.iter().map(|entry| entry.name.clone());
    let tables = rules.tables.iter().map(|table| table.name.clone());
    let known: Vec<String> = parameters
        .chain(tables)
        .chain(rules.ignored_keys.clone())
        .collect();
    let mut settings = HashMap::new();
    for entry in &scenario.settings {
        let key = entry.name.clone();
        if !known.contains(&key) {
            let own = ["version", "pad", "compare"];
            return Err(unknown_key(
                entry,
                known.iter().map(String::as_str).chain(own),
                false,
            ));
        }
        if settings.insert(key, entry).is_some() {
            let cause = format!("`{}` is given twice", entry.written());
            return Err(entry.key.error(cause, "remove one of them"));
        }
    }
    Ok(settings)
}

/// A parameter as the port is told it, and as scripts see it.
fn parameter(rules: &Rules, default: &Entry, given: &toml::Value) -> Result<(String, Value)> {
    let number = match (
        &given.data,
        &default.value.data,
        rules.words.get(default.written()),
    ) {
        (Data::Integer(_) | Data::Float(_), ..) => given.read::<i64>()?,
        (Data::Bool(flag), Data::Bool(_), _) => (*flag).into(),
        (Data::Text(text), _, Some(words)) => {
            let alike = || words.iter().find(|(word, _)| fold(word) == fold(text));
            let (word, number) = words.get_key_value(text).or_else(alike).ok_or_else(|| {
                let cause = format!(
                    "the profile has no {} `{}`",
                    default.written(),
                    excerpt(text)
                );
                ErrorKind::Unknown
                    .error(cause, suggest(text, words.keys()))
                    .at(&given.origin)
            })?;
            return Ok((word.clone(), (*number).into()));
        }
        (Data::Text(text), Data::Text(_), None) => return Ok((text.clone(), Value::NONE)),
        (_, Data::Bool(_), _) => return Err(given.mismatch("true or false")),
        (_, Data::Integer(_), _) => return Err(given.mismatch("a whole number")),
        _ => return Err(given.mismatch("a word in quotes, or a whole number")),
    };
    Ok((number.to_string(), number.into()))
}
