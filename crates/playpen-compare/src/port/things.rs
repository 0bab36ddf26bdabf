//! Names for objects that have none: a script finds one in the original, and points out its like here.

use std::collections::{BTreeMap, BTreeSet};

use lockstep_port::Result;
use playpen_sim::level::{MAX_OBJECTS, ObjectId};
use playpen_sim::{Game, Level};
use psx_math::Vec3;

use super::refuse;

/// The objects that a script has pointed out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Things {
    /// `thing1`, `thing2` and so on, by their numbers.
    named: BTreeMap<i32, ObjectId>,
    /// `object1`, `object2` and so on. None stands for one that only the original has.
    matched: Vec<Option<ObjectId>>,
    /// The objects among those, as a set.
    taken: BTreeSet<ObjectId>,
}

impl Things {
    pub fn name(&mut self, number: i32, id: ObjectId) {
        self.named.insert(number, id);
    }

    /// Makes the nearest candidate that is not yet matched the next `objectN`.
    pub fn match_next(
        &mut self,
        candidates: impl Iterator<Item = ObjectId>,
        game: &Game,
        to: Vec3,
    ) -> Result<()> {
        if self.matched.len() == MAX_OBJECTS {
            return Err(refuse(format!(
                "no level has over {MAX_OBJECTS} objects to match"
            )));
        }
        let found = nearest(candidates.filter(|id| !self.taken.contains(id)), game, to);
        self.taken.extend(found);
        self.matched.push(found);
        Ok(())
    }

    /// The object that a name such as `thing1` or `object1` stands for.
    pub fn find(&self, name: &str) -> Option<ObjectId> {
        match name.strip_prefix("thing") {
            Some(number) => self.named.get(&number.parse().ok()?).copied(),
            None => *self.matched.get(object_number(name)?.checked_sub(1)?)?,
        }
    }

    /// Whether a name is an `objectN` that may have no match.
    pub fn may_lack(&self, name: &str) -> bool {
        !self.matched.is_empty() && object_number(name).is_some()
    }

    /// The number of the one in the player's hands, or else 0.
    pub fn carried(&self, game: &Game) -> i32 {
        let carried = game.player().carried();
        let found = self.named.iter().find(|(_, id)| Some(**id) == carried);
        found.map_or(0, |(number, _)| *number)
    }
}

fn object_number(name: &str) -> Option<usize> {
    name.strip_prefix("object")?.parse().ok()
}

/// The candidate that is nearest to a point.
pub fn nearest(
    candidates: impl Iterator<Item = ObjectId>,
    game: &Game,
    to: Vec3,
) -> Option<ObjectId> {
    let distance = |id: &ObjectId| {
        let apart = game.object(*id).position() - to;
        apart.dot_wide(apart)
    };
    candidates.min_by_key(distance)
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

/// The objects of a type, in the order of their placements.
pub fn of_type(level: &Level, kind: i32) -> impl Iterator<Item = ObjectId> {
    let all = (0..level.placements.len()).map(ObjectId::new);
    all.filter(move |id| type_of(level, *id) == Some(kind))
}
