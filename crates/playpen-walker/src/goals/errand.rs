//! The things that the walker sets out to do, one at a time.

use playpen_sim::level::{Behaviour, Condition, Count, LevelNumber, ObjectId};
use playpen_sim::{Event, Exit, Game, Level, Outcome};
use psx_math::{Heading, Vec3};

use super::reading::not_a_place;
use crate::geometry::{Block, flat_distance};

/// Further than the player goes in a frame by himself.
const STEP: i32 = 500;

/// One thing to do, which needs no other doing first but getting there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Errand {
    /// Be where a condition holds. It names one object at most.
    Reach(Condition),
    /// Run or jump into a collectible or a breakable.
    Touch(ObjectId),
    Use(ObjectId),
    /// Use a shut door, and let it swing.
    Open(ObjectId),
    PickUp(ObjectId),
    PutDown,
    /// Hit an object with what is carried; if `wound`, so that it is hurt.
    Strike {
        target: ObjectId,
        wound: bool,
    },
    /// Leave what is carried within `radius` of `at`, so that `count` rises.
    Deliver {
        at: ObjectId,
        radius: i32,
        count: Count,
    },
    /// Put the box that is carried on the floor at `site`, facing this way.
    Stack {
        site: Vec3,
        facing: Heading,
    },
    /// Keep safe until the rules move on, keeping near someone if need be.
    Await(Option<ObjectId>),
    /// Let a moment pass, for things to land and enemies to recover.
    Pause,
}

/// What a level is played for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objective {
    /// Winning it will do.
    pub win: bool,
    /// So will going through to one of these levels.
    pub exits: Vec<LevelNumber>,
}

impl Objective {
    pub fn win() -> Self {
        Self {
            win: true,
            exits: Vec::new(),
        }
    }

    pub fn is_met_by(&self, exit: Exit) -> bool {
        match exit.outcome {
            Outcome::Won => self.win,
            Outcome::Left => exit.to.is_some_and(|to| self.exits.contains(&to)),
            Outcome::Lost => false,
        }
    }
}

impl Errand {
    /// The object that it is about.
    pub fn subject(&self) -> Option<ObjectId> {
        match self {
            Self::Reach(condition) => condition.group()?.first().copied(),
            Self::Touch(id)
            | Self::Use(id)
            | Self::Open(id)
            | Self::PickUp(id)
            | Self::Strike { target: id, .. }
            | Self::Deliver { at: id, .. } => Some(*id),
            Self::Await(id) => *id,
            Self::PutDown | Self::Stack { .. } | Self::Pause => None,
        }
    }

    /// Whether it is done wherever the player is.
    pub fn stays_put(&self) -> bool {
        matches!(self, Self::PutDown | Self::Pause | Self::Await(_))
    }

    /// Whether the frame just played, which the player began at `before`, has done it. The rest are
    /// judged by the moves that do them.
    pub fn is_done(&self, level: &Level, game: &Game, before: Vec3) -> bool {
        let events = game.events();
        match *self {
            Self::Reach(ref condition) => {
                game.holds(level, condition) || was_teleported_from(level, game, condition, before)
            }
            Self::Touch(id) => {
                events.contains(&Event::Collected(id)) || events.contains(&Event::Defeated(id))
            }
            Self::Use(id) => events.contains(&Event::Used(id)),
            Self::PickUp(id) => events.contains(&Event::PickedUp(id)),
            Self::Strike { target, wound } => {
                let wanted = if wound { Event::Hurt } else { Event::Struck };
                events.contains(&wanted(target))
            }
            Self::Open(_)
            | Self::PutDown
            | Self::Deliver { .. }
            | Self::Stack { .. }
            | Self::Await(_)
            | Self::Pause => false,
        }
    }

    /// What it is, to follow "could not".
    pub fn describe(&self, level: &Level) -> String {
        let name = |id: &ObjectId| name_of(level, *id);
        match self {
            Self::Reach(condition) => describe_place(level, condition),
            Self::Touch(id) => match level.template_of(*id).behaviour {
                Behaviour::Breakable(_) => format!("break {}", name(id)),
                _ => format!("collect {}", name(id)),
            },
            Self::Use(id) => format!("use {}", name(id)),
            Self::Open(id) => format!("open {}", name(id)),
            Self::PickUp(id) => format!("pick up {}", name(id)),
            Self::PutDown => "put down what it carried".to_owned(),
            Self::Strike { target, .. } => format!("hit {}", name(target)),
            Self::Deliver { at, .. } => format!("deliver to {}", name(at)),
            Self::Stack { .. } => "build a step".to_owned(),
            Self::Await(Some(id)) => format!("wait for {}", name(id)),
            Self::Await(None) => "wait for the clock".to_owned(),
            Self::Pause => "pause".to_owned(),
        }
    }
}

/// Whether the player got to a place, and a rule moved him away within the frame.
fn was_teleported_from(level: &Level, game: &Game, place: &Condition, before: Vec3) -> bool {
    let events = game.events();
    let is_cut = events.contains(&Event::Cut)
        && (game.player().position() - before).largest() > 2 * STEP as u32;
    let distance = |id: &ObjectId| flat_distance(game.object(*id).position(), before);
    let gap = |id: &ObjectId| Block::outline_of(level, game.object(*id)).gap(before);
    match place {
        Condition::InRoom(room) => events.contains(&Event::Entered(*room)),
        Condition::Near(group, radius) => {
            is_cut && group.iter().any(|id| distance(id) < radius + STEP)
        }
        Condition::Inside(group) | Condition::StandingOn(group) => {
            is_cut && group.iter().any(|id| gap(id) < STEP)
        }
        Condition::Not(_) | not_a_place!() => false,
    }
}

fn describe_place(level: &Level, condition: &Condition) -> String {
    let first = condition.group().and_then(|group| group.first());
    let name = first.map_or_else(String::new, |id| name_of(level, *id));
    match condition {
        Condition::InRoom(room) => format!("reach the room `{}`", level.rooms[*room].name),
        Condition::Near(..) => format!("get near {name}"),
        Condition::Inside(_) => format!("get inside {name}"),
        Condition::StandingOn(_) => format!("stand on {name}"),
        Condition::Not(inner) => {
            format!("leave, having managed to {}", describe_place(level, inner))
        }
        not_a_place!() => "meet a condition".to_owned(),
    }
}

/// An object's own name or else its kind's, quoted.
pub fn name_of(level: &Level, id: ObjectId) -> String {
    match level.placements.get(id.index()) {
        None => "the player".to_owned(),
        Some(placement) if !placement.name.is_empty() => format!("`{}`", placement.name),
        Some(placement) => format!("a `{}`", level.templates[placement.template].name),
    }
}
