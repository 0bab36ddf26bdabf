//! Names for objects that have none: a script finds one in the original, and points out its like here.

use std::collections::BTreeMap;

use lockstep_port::Result;
use playpen_sim::level::ObjectId;
use playpen_sim::{Game, Level};
use psx_math::Vec3;

use super::refuse;

/// The objects that have been named `thing1`, `thing2` and so on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Things(BTreeMap<i32, ObjectId>);

impl Things {
    pub fn name(&mut self, number: i32, id: ObjectId) {
        self.0.insert(number, id);
    }

    /// The object that a name such as `thing1.x` is of, and the part after the dot.
    pub fn split<'n>(&self, name: &'n str) -> Option<(ObjectId, &'n str)> {
        let (number, field) = name.strip_prefix("thing")?.split_once('.')?;
        Some((*self.0.get(&number.parse().ok()?)?, field))
    }

    /// The number of the one in the player's hands, or else 0.
    pub fn carried(&self, game: &Game) -> i32 {
        let carried = game.player().carried();
        let found = self.0.iter().find(|(_, id)| Some(**id) == carried);
        found.map_or(0, |(number, _)| *number)
    }
}

/// The object of a type that is nearest to a point.
pub fn nearest(level: &Level, game: &Game, kind: i32, to: Vec3) -> Result<ObjectId> {
    let distance = |id: &ObjectId| {
        let apart = game.object(*id).position() - to;
        apart.dot_wide(apart)
    };
    let found = of_type(level, kind).min_by_key(distance);
    found.ok_or_else(|| refuse(format!("{} has no object of type {kind}", level.name)))
}

/// The `nth` placed of a type, counting from 1.
pub fn nth(level: &Level, kind: i32, nth: i32) -> Result<ObjectId> {
    let found = of_type(level, kind).nth(nth as usize - 1);
    let name = &level.name;
    found.ok_or_else(|| refuse(format!("{name} has under {nth} objects of type {kind}")))
}

/// The number in the name of an object's template, if that is of the form `type-446`.
pub fn type_of(level: &Level, id: ObjectId) -> Option<i32> {
    let name = &level.templates[level.placements[id].template].name;
    name.strip_prefix("type-")?.parse().ok()
}

fn of_type(level: &Level, kind: i32) -> impl Iterator<Item = ObjectId> {
    let all = (0..level.placements.len()).map(ObjectId::new);
    all.filter(move |id| type_of(level, *id) == Some(kind))
}
