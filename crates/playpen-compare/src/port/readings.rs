//! What the names in a request stand for.

use std::sync::Arc;

use lockstep_port::{Error, Result, Value};
use playpen_content::Run;
use playpen_sim::level::ObjectId;
use playpen_sim::{Field, Game, Level, Presence};

use super::things::Things;

const FLIGHT: [&str; 3] = ["flight_x", "flight_y", "flight_z"];

/// What one name stands for.
#[derive(Clone, Copy)]
pub enum Reading {
    Field(Field),
    /// An axis of a thing's position, while it flies.
    Flight(ObjectId, usize),
    /// Whether a thing is on its room's list.
    InRoom(ObjectId),
    /// The number of the thing in the player's hands.
    Carried,
    /// An object past the level's last or, in a campaign, of another level.
    Absent,
}

impl Reading {
    pub fn find(name: &str, run: &Run, things: &Things) -> Result<Self> {
        let level = run.level();
        let parts: Vec<&str> = name.split('.').collect();
        if let [owner, own] = parts[..]
            && let Some(id) = things.find(owner)
        {
            return Self::of_thing(level, id, own).ok_or_else(|| Error::no_field(name));
        }
        match (Field::find(level, name), &parts[..]) {
            (Some(field), _) => Ok(Self::Field(field)),
            (None, ["carried"]) => Ok(Self::Carried),
            (None, ["objects" | "npcs", _, _]) => Ok(Self::Absent),
            (None, [owner, _]) if run.is_campaign() || things.may_lack(owner) => Ok(Self::Absent),
            _ => Err(Error::no_field(name)),
        }
    }

    fn of_thing(level: &Level, id: ObjectId, name: &str) -> Option<Self> {
        match FLIGHT.iter().position(|flight| *flight == name) {
            Some(axis) => Some(Self::Flight(id, axis)),
            None if name == "in_room" => Some(Self::InRoom(id)),
            None => Field::find_of(level, id, name).map(Self::Field),
        }
    }
}

/// What a list of names stands for in one level.
pub struct Readings {
    names: Vec<String>,
    level: Arc<Level>,
    things: Things,
    found: Vec<Reading>,
}

impl Readings {
    pub fn find(names: &[String], run: &Run, things: &Things) -> Result<Self> {
        let found = names.iter().map(|name| Reading::find(name, run, things));
        Ok(Self {
            found: found.collect::<Result<_>>()?,
            names: names.to_vec(),
            level: Arc::clone(run.level()),
            things: things.clone(),
        })
    }

    /// Whether [`Self::find`] would give the same again.
    pub fn are_for(&self, names: &[String], run: &Run, things: &Things) -> bool {
        Arc::ptr_eq(&self.level, run.level()) && self.things == *things && self.names == names
    }

    pub fn values(&self, game: &Game) -> Vec<Value> {
        let value = |reading: &Reading| match *reading {
            Reading::Field(field) => field.get(game).into(),
            Reading::Flight(id, axis) if game.object(id).presence() == Presence::Flying => {
                game.object(id).position()[axis].into()
            }
            Reading::InRoom(id) => matches!(
                game.object(id).presence(),
                Presence::Placed | Presence::Flying
            )
            .into(),
            Reading::Carried => self.things.carried(game).into(),
            Reading::Flight(..) | Reading::Absent => Value::NONE,
        };
        self.found.iter().map(value).collect()
    }
}
