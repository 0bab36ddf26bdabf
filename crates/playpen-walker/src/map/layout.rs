//! What the objects and the rules add to the terrain: all that a map is made from.

use playpen_sim::level::{
    Behaviour, Condition, Effect, Flight, ObjectId, RoomId, SlideControl, Template, Thing, Travel,
};
use playpen_sim::{Game, Level, Object, Presence, Ticks};
use psx_math::Vec3;
use psx_pad::Pad;

use super::Gait;
use crate::geometry::Block;
use crate::goals::reading::{self, not_a_place};

/// A thing that cannot be climbed and is smaller than this is steered round, and left off the map.
const SMALL_THING: i32 = 500;
/// How far into its floor a box that is put down can come to rest.
const SINKAGE: i32 = 12;
/// How long a door is given to finish moving, in frames.
pub const DOOR_TIME: usize = 240;
/// A mover is put on the map at places about this far apart.
const MOVER_PITCH: i32 = 300;
const MOST_MOVER_PLACES: i32 = 400;

/// Two games with the same layout have the same map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub gait: Gait,
    pub pieces: Vec<Piece>,
    /// The rooms that a rule punishes the player for entering.
    pub forbidden_rooms: Vec<RoomId>,
    pub water_hurts: bool,
    /// The height of the boxes that steps can be built of, if there are any.
    pub step_height: Option<i32>,
}

/// One box, and what it means for getting about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub object: ObjectId,
    pub block: Block,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Solid,
    /// Solid, until it is opened, carried off or taken away by a rule.
    Gate,
    /// Not there, until a rule shows it or moves it there.
    Promised,
    /// In the way only some of the time, or only a little.
    Nuisance,
    /// Being in it costs a try, or undoes progress.
    Trap,
    /// One of the places that a mover passes through.
    Deck {
        /// It comes here by itself, and not only when ridden.
        calls: bool,
        /// Units a frame.
        pace: i32,
    },
}

impl Layout {
    pub fn of(level: &Level, game: &Game) -> Self {
        let mut layout = Self {
            gait: Gait::of(level, game),
            pieces: Vec::new(),
            forbidden_rooms: Vec::new(),
            water_hurts: game.water_hurts(),
            step_height: None,
        };
        let later = doors_at_rest(level, game);
        for (id, object) in placed(level, game) {
            let kind = object.kind(level);
            if is_step(kind) && object.is_visible() && !object.is_locked() {
                let height = kind.shape.outline().size().y - SINKAGE;
                layout.step_height = layout.step_height.max(Some(height));
            }
            match (&kind.behaviour, &later) {
                (behaviour, Some(later)) if is_door(behaviour) => {
                    layout.add(level, id, later.object(id));
                }
                _ => layout.add(level, id, object),
            }
        }
        layout.add_traps(level, game);
        layout
    }

    fn add(&mut self, level: &Level, id: ObjectId, object: &Object) {
        let kind = object.kind(level);
        if object.is_visible()
            && let Behaviour::Emitter(emitter) = &kind.behaviour
        {
            let spray = Block::cube(object.position(), emitter.reach);
            self.push(id, [spray], Role::Nuisance);
        }
        if !kind.solid || is_loose(kind) {
            return;
        }
        let blocks = || Block::each_of(level, object);
        let ruled = |test: fn(&Effect) -> bool| reading::is_ever_done_to(level, id, test);
        let role = match (&kind.behaviour, object.presence()) {
            (_, Presence::Absent) if kind.thing.is_none() && ruled(reading::shows) => {
                Role::Promised
            }
            (_, presence) if presence != Presence::Placed => return,
            (Behaviour::Mover(travel), _) => return self.add_mover(level, id, object, travel),
            (behaviour, _) if is_door(behaviour) && object.is_awake() => Role::Nuisance,
            (behaviour, _) if is_door(behaviour) && object.is_open() => Role::Solid,
            (behaviour, _) if is_door(behaviour) || kind.thing.is_some() => Role::Gate,
            (Behaviour::SlidingDoor(_) | Behaviour::Breakable(_), _) if object.is_locked() => {
                if object.is_open() {
                    Role::Solid
                } else {
                    Role::Gate
                }
            }
            (Behaviour::SlidingDoor(_) | Behaviour::Breakable(_), _)
            | (Behaviour::SwingingDoor(_) | Behaviour::Spinner(_), _) => {
                return self.push(id, as_placed(level, id, object), Role::Nuisance);
            }
            _ if ruled(|effect| matches!(effect, Effect::Hide(_))) => Role::Gate,
            _ => Role::Solid,
        };
        self.push(id, blocks(), role);
    }

    fn add_mover(&mut self, level: &Level, id: ObjectId, object: &Object, travel: &Travel) {
        let home = level.placements[id].position;
        let frames = |axis: usize| match travel.step[axis].abs() {
            0 => 0,
            step => (travel.range[axis].abs() + step - 1) / step,
        };
        let longest = (0..3).map(frames).max().unwrap_or(0);
        let pace = travel.step.length().max(1);
        let places = (longest.saturating_mul(pace) / MOVER_PITCH).clamp(1, MOST_MOVER_PLACES);
        let offset_at = |place: i32| {
            let frame = longest * place / places;
            Vec3::from([0, 1, 2].map(|axis| travel.step[axis] * frame.min(frames(axis))))
        };
        let gone = object.position() - home;
        let here = (0..=places).min_by_key(|place| (offset_at(*place) - gone).largest());
        let parked = object.is_locked() && !object.is_awake();

        for place in 0..=places {
            let is_here = Some(place) == here;
            let calls = !travel.starts_on_landing || is_here || (travel.lift && place == 0);
            let role = if !parked {
                Role::Deck { calls, pace }
            } else if is_here {
                Role::Gate
            } else if place == 0 || place == places || travel.step.flat() != Vec3::ZERO {
                Role::Promised
            } else {
                continue;
            };
            let shift = offset_at(place) - gone;
            let blocks = Block::each_of(level, object).map(|block| block.shifted(shift));
            self.push(id, blocks, role);
        }
    }

    fn add_traps(&mut self, level: &Level, game: &Game) {
        for place in reading::traps(level, game) {
            let (group, radius) = match &place {
                Condition::InRoom(room) => {
                    self.forbidden_rooms.push(*room);
                    continue;
                }
                Condition::Near(group, radius) => (group, Some(*radius)),
                Condition::Inside(group) | Condition::StandingOn(group) => (group, None),
                Condition::Not(_) | not_a_place!() => continue,
            };
            for (id, object) in group.iter().map(|id| (*id, game.object(*id))) {
                if object.is_visible() && !is_loose(object.kind(level)) {
                    let zone = radius.map_or_else(
                        || Block::outline_of(level, object),
                        |radius| Block::cube(object.position(), radius),
                    );
                    self.push(id, [zone], Role::Trap);
                }
            }
        }
    }

    fn push(&mut self, object: ObjectId, blocks: impl IntoIterator<Item = Block>, role: Role) {
        let pieces = blocks.into_iter().map(|block| Piece {
            object,
            block,
            role,
        });
        self.pieces.extend(pieces);
    }
}

/// The level's own objects as they now are.
pub fn placed<'g>(
    level: &Level,
    game: &'g Game,
) -> impl Iterator<Item = (ObjectId, &'g Object)> + use<'g> {
    let objects = game.objects().iter().take(level.placements.len());
    objects
        .enumerate()
        .map(|(index, object)| (ObjectId::new(index), object))
}

/// Whether it is a door that is worked by hand, and stays as it is left.
pub fn is_door(behaviour: &Behaviour) -> bool {
    match behaviour {
        Behaviour::SlidingDoor(slide) => slide.control == SlideControl::Used,
        other => matches!(other, Behaviour::HingedDoor(_)),
    }
}

/// Whether it is left off the map, because it moves about or gives way.
pub fn is_loose(kind: &Template) -> bool {
    match kind.behaviour {
        Behaviour::Character(_) | Behaviour::RouteToy { .. } | Behaviour::Collectible(_) => true,
        _ => kind.thing.is_some() && !kind.climbable && kind.shape.size() < SMALL_THING,
    }
}

/// Whether it is a box that can be carried, stacked and climbed.
pub fn is_step(kind: &Template) -> bool {
    let stacks = |thing: Thing| thing.flight == Flight::Bounces;
    kind.solid && kind.climbable && kind.thing.is_some_and(stacks)
}

fn as_placed(level: &Level, id: ObjectId, object: &Object) -> Vec<Block> {
    let placement = &level.placements[id];
    let boxes = object.boxes(level).iter();
    boxes
        .map(|bounds| Block::new(placement.position, placement.angles, *bounds))
        .collect()
}

/// The game once its doors have stopped, if any is moving.
fn doors_at_rest(level: &Level, game: &Game) -> Option<Game> {
    let moving = |game: &Game| {
        placed(level, game).any(|(_, door)| door.is_awake() && is_door(&door.kind(level).behaviour))
    };
    let mut later = moving(game).then(|| game.clone())?;
    for _ in 0..DOOR_TIME {
        later.step(level, Pad::IDLE, Ticks::FRAME);
        if !moving(&later) {
            break;
        }
    }
    Some(later)
}
