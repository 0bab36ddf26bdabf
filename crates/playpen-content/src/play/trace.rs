//! Choosing a trace's fields, and reading them from a run.

use std::sync::Arc;

use playpen_sim::level::ObjectId;
use playpen_sim::{Field, Level};
use psx_files::{ErrorKind, Result, fold, suggest};

use crate::{Detail, Run, Scenario, Setting};

/// The fields of every trace that does not choose its own.
const USUAL: [&str; 18] = [
    "x", "y", "z", "heading", "speed", "health", "state", "clip", "vx", "vy", "vz", "camera",
    "eye_x", "eye_y", "eye_z", "look_x", "look_y", "look_z",
];
/// Those that it has of each named object of an arena.
const USUAL_OF_OBJECTS: [&str; 4] = ["x", "y", "z", "heading"];

/// A trace's columns after `frame`.
#[derive(Clone)]
pub struct Columns {
    names: Vec<String>,
    /// The level that `fields` are of.
    level: Arc<Level>,
    fields: Vec<Option<Field>>,
}

impl Columns {
    /// The player's and the camera's main fields and, in an arena, the places of named objects.
    pub fn usual(scenario: &Scenario, run: &Run) -> Self {
        let mut names = USUAL.map(String::from).to_vec();
        if let Setting::Arena(_) = scenario.setting {
            for object in run
                .level()
                .placements
                .iter()
                .filter(|placement| !placement.name.is_empty())
            {
                names.extend(USUAL_OF_OBJECTS.map(|field| format!("{}.{field}", object.name)));
            }
        }
        Self::of(names, run.level())
    }

    /// The fields with these names. `frame`, which every trace starts with, is passed over.
    ///
    /// # Errors
    /// If one is not of the run's level nor, in a campaign, of any other.
    pub fn chosen(names: &[String], run: &Run) -> Result<Self> {
        let mut found = Vec::new();
        let mut others = Vec::new();
        for name in names
            .iter()
            .filter(|name| !["", "frame"].contains(&&*fold(name)))
        {
            let mut field = spelling(run.level(), name);
            for (index, entry) in run.library().all_levels().iter().enumerate() {
                if field.is_err() && run.is_campaign() {
                    if index == others.len() {
                        others.push(run.library().build(entry, Detail::Rules.into())?);
                    }
                    field = spelling(&others[index], name).or(field);
                }
            }
            found.push(field?);
        }
        Ok(Self::of(found, run.level()))
    }

    /// Their names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Their values now; none for an object that the present level of a campaign lacks.
    pub fn read<'a>(&'a mut self, run: &'a Run) -> impl Iterator<Item = Option<i64>> + 'a {
        if !Arc::ptr_eq(&self.level, run.level()) {
            *self = Self::of(std::mem::take(&mut self.names), run.level());
        }
        self.fields
            .iter()
            .map(|field| field.map(|field| field.get(run.game())))
    }

    /// The fields with exactly these names. One that the level lacks reads as none.
    pub fn of(names: Vec<String>, level: &Arc<Level>) -> Self {
        let fields = names.iter().map(|name| Field::find(level, name)).collect();
        Self {
            names,
            level: Arc::clone(level),
            fields,
        }
    }
}

/// Every field of a level: the player's and the game's, and then those of each named object.
pub fn all_fields(level: &Level) -> impl Iterator<Item = Field> + '_ {
    let objects = (0..level.placements.len()).map(ObjectId::new);
    let named = objects.filter(|id| !level.placements[*id].name.is_empty());
    [None]
        .into_iter()
        .chain(named.map(Some))
        .flat_map(|owner| Field::of(level, owner))
}

/// A field's name as the level has it, from any case.
fn spelling(level: &Level, name: &str) -> Result<String> {
    let known = || all_fields(level).map(|field| field.name(level));
    let exact = Field::find(level, name).map(|_| name.to_owned());
    let folded = fold(name);
    exact
        .or_else(|| known().find(|known| fold(known) == folded))
        .ok_or_else(|| {
            let remedy = format!("{} (--list-fields shows them all)", suggest(name, known()));
            ErrorKind::Unknown.error(format!("there is no field `{name}`"), remedy)
        })
}
