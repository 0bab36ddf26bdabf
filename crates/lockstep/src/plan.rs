//! A scenario joined to a profile, and checked.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use lockstep_port::{Parameter, Value};
use psx_files::suggest;
use psx_pad::Script;
use xxhash_rust::xxh3::Xxh3;

use crate::digest::Digests;
use crate::document::{Data, Entry, Node, fold};
use crate::error::{Error, Result, excerpt};
use crate::fields::Literals;
use crate::limits;
use crate::profile::{Checker, Profile, Rules, Table};
use crate::scenario::Scenario;
use crate::script::Names;
use crate::tolerance::Tolerance;

/// Local names and their values.
pub(crate) type Locals = Vec<(String, Value)>;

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
        let uses_dt = check(&rules, scenario)?;
        let settings = settings(&rules, scenario)?;

        let (mut parameters, mut parameter_values) = (Vec::new(), HashMap::new());
        for default in &rules.parameters {
            let given = settings.get(&fold(&default.key)).unwrap_or(&default);
            let (value, number) = parameter(&rules, default, &given.node)?;
            let name = default.key.clone();
            parameter_values.insert(name.clone(), number);
            parameters.push(Parameter { name, value });
        }
        let mut tables = Vec::new();
        for (index, table) in rules.tables.iter().enumerate() {
            if let Some(given) = settings.get(&table.name) {
                tables.push((index, table_locals(table, Some(&given.node))?));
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
        Err(Error::new(
            format!("a script stopped the run early: {why}"),
            format!(
                "the rest was not checked; to accept that, write `may_stop = {why:?}` under [compare]"
            ),
        ))
    }
}

pub(crate) fn too_many_frames() -> Error {
    let cause = format!("the scenario is longer than {} frames", limits::FRAMES);
    Error::new(cause, "split it, or look for a loop that never ends")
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
        let names = Names::read(Node::of_text("known_failure", text));
        match names.and_then(|names| rules.expand(&names, &mut Literals)) {
            Ok(expanded) => fields.extend(expanded.fields.into_iter().map(|field| field.name)),
            Err(_) => drop(fields.insert(text.clone())),
        }
    }
    fields
}

/// Checks the scripts of both files, and says whether the profile's use `dt`.
fn check(rules: &Rules, scenario: &Scenario) -> Result<bool> {
    let checker = Checker::new(rules)?;
    let uses_dt = checker.uses_dt.get();
    checker.scenario(scenario)?;
    Ok(uses_dt)
}

/// The scenario's parameters and tables by their folded names, all of them known to the profile.
fn settings<'s>(rules: &Rules, scenario: &'s Scenario) -> Result<HashMap<String, &'s Entry>> {
    let parameters = rules.parameters.iter().map(|entry| fold(&entry.key));
    let tables = rules.tables.iter().map(|table| table.name.clone());
    let known: Vec<String> = parameters
        .chain(tables)
        .chain(rules.ignored_keys.clone())
        .collect();
    let mut settings = HashMap::new();
    for entry in &scenario.settings {
        let key = fold(&entry.key);
        if !known.contains(&key) {
            let own = ["version", "pad", "compare"];
            return Err(entry.unknown(known.iter().map(String::as_str).chain(own), false));
        }
        if settings.insert(key, entry).is_some() {
            let cause = format!("`{}` is given twice", entry.key);
            return Err(entry.place.error(cause, "remove one of them"));
        }
    }
    Ok(settings)
}

/// A parameter as the port is told it, and as scripts see it.
fn parameter(rules: &Rules, default: &Entry, given: &Node) -> Result<(String, Value)> {
    let number = match (
        &given.data,
        &default.node.data,
        rules.words.get(&default.key),
    ) {
        (Data::Integer(number), ..) => *number,
        (Data::Flag(flag), Data::Flag(_), _) => (*flag).into(),
        (Data::Text(text), _, Some(words)) => {
            let alike = || words.iter().find(|(word, _)| fold(word) == fold(text));
            let (word, number) = words.get_key_value(text).or_else(alike).ok_or_else(|| {
                let cause = format!("the profile has no {} `{}`", default.key, excerpt(text));
                given
                    .place
                    .error(cause, suggest(text, words.keys().map(String::as_str)))
            })?;
            return Ok((word.clone(), (*number).into()));
        }
        (Data::Text(text), Data::Text(_), None) => return Ok((text.clone(), Value::NONE)),
        (_, Data::Flag(_), _) => return Err(given.is_not("true or false")),
        (_, Data::Integer(_), _) => return Err(given.is_not("a whole number")),
        _ => return Err(given.is_not("a word in quotes, or a whole number")),
    };
    Ok((number.to_string(), number.into()))
}

/// The locals of a table's script: `key`, or `key.0`, `key.1` and so on for a list.
pub(crate) fn table_locals(table: &Table, given: Option<&Node>) -> Result<Locals> {
    let keys: Vec<String> = table.keys.iter().map(|entry| fold(&entry.key)).collect();
    let known: Vec<&str> = keys.iter().map(String::as_str).collect();
    let mut given = given.map(|node| node.clone().keyed(&known)).transpose()?;
    let number = |node: Node| match node.data {
        Data::Flag(flag) => Ok(Value::from(flag)),
        _ => node.integer().map(Value::from),
    };
    let mut locals = Locals::new();
    for (default, key) in table.keys.iter().zip(known) {
        let node = given.as_mut().and_then(|given| given.take(key));
        let node = node.unwrap_or_else(|| default.node.clone());
        let Data::List(shape) = &default.node.data else {
            locals.push((default.key.clone(), number(node)?));
            continue;
        };
        let place = node.place.clone();
        let values = node.each(number)?;
        if values.len() != shape.len() {
            let cause = format!("`{key}` has {} numbers", values.len());
            return Err(Error::new(cause, format!("give {}", shape.len())).at(&place));
        }
        locals.extend(
            (0..)
                .map(|index| format!("{}.{index}", default.key))
                .zip(values),
        );
    }
    Ok(locals)
}
