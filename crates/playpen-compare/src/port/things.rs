//! Names for objects that have none: a script finds one in the original, and points out its like here.

use std::collections::BTreeMap;

use lockstep_port::{Result, Value};
use playpen_sim::level::ObjectId;
use playpen_sim::{Field, Game, Level, Presence};
use psx_math::Vec3;

use super::refuse;

/// The objects that have been named `thing1`, `thing2` and so on.
#[derive(Clone, Debug, Default)]
pub struct Things(BTreeMap<i32, ObjectId>);

impl Things {
    /// Names the object of a type that is nearest to a point.
    pub fn name_nearest(
        &mut self,
        number: i32,
        kind: i32,
        to: Vec3,
        level: &Level,
        game: &Game,
    ) -> Result<()> {
        let distance = |id: &ObjectId| {
            let apart = game.object(*id).position() - to;
            apart.dot_wide(apart)
        };
        let found = of_type(level, kind).min_by_key(distance);
        let absent = || refuse(format!("{} has no object of type {kind}", level.name));
        self.0.insert(number, found.ok_or_else(absent)?);
        Ok(())
    }

    /// Names the `nth` placed of a type, counting from 1.
    pub fn name_nth(&mut self, number: i32, kind: i32, nth: i32, level: &Level) -> Result<()> {
        let found = of_type(level, kind).zip(1..).find(|(_, it)| *it == nth);
        let absent = || {
            refuse(format!(
                "{} has under {nth} objects of type {kind}",
                level.name
            ))
        };
        self.0.insert(number, found.ok_or_else(absent)?.0);
        Ok(())
    }

    /// A field of a named thing.
    pub fn field(&self, name: &str, level: &Level) -> Option<Field> {
        let (id, wanted) = self.split(name)?;
        Field::find_of(level, id, wanted)
    }

    /// `carried`, or a thing's `flight_x`, `flight_y` or `flight_z`.
    pub fn derived(&self, name: &str, game: &Game) -> Option<Value> {
        if name == "carried" {
            let carried = game.player().carried();
            let found = self.0.iter().find(|(_, id)| Some(**id) == carried);
            return Some(Value(Some(found.map_or(0, |(number, _)| (*number).into()))));
        }
        let (id, wanted) = self.split(name)?;
        let axis = ["flight_x", "flight_y", "flight_z"]
            .iter()
            .position(|it| *it == wanted)?;
        let object = game.objects().get(id.index())?;
        let flies = object.presence() == Presence::Flying;
        Some(Value(flies.then(|| object.position()[axis].into())))
    }

    fn split<'n>(&self, name: &'n str) -> Option<(ObjectId, &'n str)> {
        let (number, field) = name.strip_prefix("thing")?.split_once('.')?;
        Some((*self.0.get(&number.parse().ok()?)?, field))
    }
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
