//! The part of an object's state that depends on its behaviour. The rules that change it are in `behaviour`.

use arrayvec::ArrayVec;
use psx_math::Vec3;
use serde::{Deserialize, Serialize};

use crate::level::{Behaviour, Level, ObjectId, Placement, WaypointId};
use crate::time::Ticks;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Activity {
    None,
    Door(Door),
    Mover(Mover),
    /// When it began to wait for its next shot.
    Emitter(Option<Ticks>),
    Toy(Route),
    /// Its index among the game's computer-driven characters.
    Character(u16),
}

impl Activity {
    /// The state at the start. A character's index is given by whoever makes its body.
    pub fn new(level: &Level, placement: &Placement) -> Self {
        match &level.templates[placement.template].behaviour {
            Behaviour::HingedDoor(_) | Behaviour::SlidingDoor(_) => Self::Door(Door::default()),
            Behaviour::SwingingDoor(swing) => Self::Door(Door {
                travel: swing.shut,
                ..Door::default()
            }),
            Behaviour::Mover(_) => Self::Mover(Mover::default()),
            Behaviour::Emitter(_) => Self::Emitter(None),
            Behaviour::RouteToy { .. } => Self::Toy(Route::new(placement.route, placement.laps)),
            _ => Self::None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Door {
    /// A hinged door's swing; a sliding door's offset, in double steps.
    pub travel: i32,
    /// The swing that a hinged door is making for.
    pub target: i32,
    /// The end that it is at or, while it moves, the end that it left.
    pub open: bool,
    /// What is left of a rest at one end.
    pub rest: i32,
    /// The vertical blanks until it can hurt again.
    pub harmless_for: i32,
}

/// Each axis goes out and back by itself. All start at home, having come back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Mover {
    pub gone: Vec3,
    pub outbound: [bool; 3],
}

/// A walker's place on its route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Route {
    pub previous: Option<WaypointId>,
    /// The waypoint being made for; none once the route has ended.
    pub current: Option<WaypointId>,
    pub laps_left: u8,
    pub laps: u8,
}

impl Route {
    pub fn new(first: Option<WaypointId>, laps: u8) -> Self {
        Self {
            previous: None,
            current: first,
            laps_left: laps,
            laps,
        }
    }
}

/// The things that are in motion.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Flights {
    /// As many as the original has.
    pub records: ArrayVec<FlightRecord, 64>,
    /// The toy last thrown, until someone goes to fetch it.
    pub to_fetch: Option<ObjectId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct FlightRecord {
    pub thing: ObjectId,
    /// In the world's axes, in units per 64 ticks.
    pub velocity: Vec3,
    /// The last object without a body that it met, which it may come to rest on.
    pub last_met: Option<ObjectId>,
    pub frames: u16,
}
