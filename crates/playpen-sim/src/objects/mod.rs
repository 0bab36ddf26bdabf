//! What objects without a body do: when woken, when updated, and when used or touched.

mod doors;
mod flight;
mod movers;
mod stacking;
mod triggers;

use psx_math::{Heading, ONE, Turn, Vec3};
use serde::{Deserialize, Serialize};

pub(crate) use flight::{Flights, fly, let_fall, throw};
pub(crate) use stacking::stacking;
pub(crate) use triggers::Triggers;

use crate::body::Body;
use crate::level::{Behaviour, Emitter, Level, ObjectId, Placement, Prize};
use crate::npc::Route;
use crate::space::Space;
use crate::world::{Frame, Happening, Presence};
use crate::{Event, Ticks};
use doors::Door;
use movers::Mover;

/// The most that a toy on a route turns in a frame.
const TOY_TURN: Turn = Turn(512);

/// The part of an object's state that depends on its behaviour.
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
            Behaviour::HingedDoor(_) | Behaviour::SlidingDoor(_) => Self::Door(Door::shut_at(0)),
            Behaviour::SwingingDoor(swing) => Self::Door(Door::shut_at(swing.shut)),
            Behaviour::Mover(_) => Self::Mover(Mover::default()),
            Behaviour::Emitter(_) => Self::Emitter(None),
            Behaviour::RouteToy { .. } => Self::Toy(Route::new(placement.route, placement.laps)),
            _ => Self::None,
        }
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Door(door) if door.is_open())
    }
}

/// An awake object's turn. False if it has nothing more to do.
pub(crate) fn update(frame: &mut Frame, id: ObjectId, player: &Body) -> bool {
    let mut activity = frame.world.objects[id].activity;
    let goes_on = match (
        &frame.world.objects[id].kind(frame.level).behaviour,
        &mut activity,
    ) {
        (Behaviour::HingedDoor(hinge), Activity::Door(door)) => door.turn_hinged(frame, id, hinge),
        (Behaviour::SwingingDoor(swing), Activity::Door(door)) => {
            door.swing_to_and_fro(frame, id, swing)
        }
        (Behaviour::SlidingDoor(slide), Activity::Door(door)) => door.slide(frame, id, slide),
        (Behaviour::Mover(travel), Activity::Mover(mover)) => {
            mover.travel(frame, id, travel, player)
        }
        (Behaviour::Emitter(emitter), Activity::Emitter(since)) => {
            emit(frame, id, emitter, since, player)
        }
        (Behaviour::RouteToy { speed, reach }, Activity::Toy(route)) => {
            trundle(frame, id, route, *speed, *reach)
        }
        (Behaviour::Spinner(rates), _) => spin(frame, id, *rates),
        (Behaviour::Frightening, _) => frighten(frame, id),
        _ => false,
    };
    frame.world.objects[id].activity = activity;
    goes_on
}

#[doc(alias = "0x8004e0f4")]
fn emit(
    frame: &mut Frame,
    id: ObjectId,
    emitter: &Emitter,
    since: &mut Option<Ticks>,
    player: &Body,
) -> bool {
    let now = frame.world.time;
    if now.blanks() - since.get_or_insert(now).blanks() > emitter.period {
        *since = None;
        frame.emit(Event::Fired(id));
        if is_within(
            frame.world.objects[id].position - player.position,
            emitter.reach,
        ) {
            frame.post_damage(player.object, frame.space().template(id).damage);
        }
    }
    true
}

/// Whether `apart` is shorter than `distance`.
pub(crate) fn is_within(apart: Vec3, distance: i32) -> bool {
    apart.dot_wide(apart) < i64::from(distance).pow(2)
}

/// The original spins only what it has lately drawn. Here the rules do not depend on the picture.
#[doc(alias = "0x8004e2ac")]
fn spin(frame: &mut Frame, id: ObjectId, rates: [i16; 3]) -> bool {
    let [heading, pitch, roll] = rates.map(|rate| i32::from(rate) * frame.dt.blanks());
    let angles = &mut frame.world.objects[id].angles;
    angles.heading += Turn(heading);
    angles.pitch = ((i32::from(angles.pitch) + pitch) % ONE) as i16;
    angles.roll = ((i32::from(angles.roll) + roll) % ONE) as i16;
    true
}

fn frighten(frame: &mut Frame, id: ObjectId) -> bool {
    if !core::mem::replace(&mut frame.world.frightened, true) {
        frame.emit(Event::Fired(id));
        frame.post_damage(
            frame.level.player_object(),
            frame.space().template(id).damage,
        );
    }
    true
}

fn trundle(frame: &mut Frame, id: ObjectId, route: &mut Route, speed: i32, reach: i32) -> bool {
    let (level, object) = (frame.level, frame.world.objects[id]);
    let Some(goal) = route.goal(level) else {
        return false;
    };
    let apart = (goal - object.position).flat();
    if apart.rough_flat_length() <= reach {
        route.arrive(frame, id);
    }
    let heading = object.angles.heading.toward(Heading::of(apart), TOY_TURN);
    frame.world.objects[id].angles.heading = heading;
    let step = heading.to_world()
        * Vec3::ahead((speed * frame.dt.0 / Ticks::SECOND.0).min(apart.rough_flat_length()));
    frame
        .world
        .objects
        .move_to(level, id, object.position + step);
    true
}

/// Whether an object answers to being used, even if only to refuse.
pub(crate) fn can_operate(space: Space, id: ObjectId) -> bool {
    let kind = space.template(id);
    kind.usable
        || doors::is_worked_by_hand(&kind.behaviour)
        || space
            .level
            .placements
            .get(id.index())
            .is_some_and(|placement| placement.entrance.is_some())
}

pub(crate) fn can_pick_up(space: Space, id: ObjectId) -> bool {
    space.template(id).thing.is_some()
        && space.objects[id].is_in_room()
        && !space.objects[id].locked
}

/// Uses an object, for a player with the given heading.
pub(crate) fn operate(frame: &mut Frame, id: ObjectId, heading: Heading) {
    let object = frame.world.objects[id];
    if !object.is_in_room() {
        return;
    }
    let by_hand = doors::is_worked_by_hand(&object.kind(frame.level).behaviour);
    if object.locked || (by_hand && !doors::work(frame, id, heading)) {
        return frame.emit(Event::Refused(id));
    }
    frame.emit(Event::Used(id));
    frame.post(Happening::Used(id));
}

/// Opens or shuts a door, or sends a mover out or home, as a rule does.
pub(crate) fn open(frame: &mut Frame, id: ObjectId, open: bool) {
    match frame.world.objects[id].activity {
        Activity::Door(_) => doors::send(frame, id, open),
        Activity::Mover(_) => movers::send(frame, id, open),
        _ => {}
    }
}

/// The player has come to stand on an object.
pub(crate) fn tread(frame: &mut Frame, id: ObjectId, player: &mut Body) {
    let kind = frame.world.objects[id].kind(frame.level);
    match kind.behaviour {
        Behaviour::Mover(travel) if travel.starts_on_landing => movers::arm(frame, id),
        Behaviour::Springboard { velocity, breaks } => {
            let forward = player
                .way
                .scaled_to(player.motion(frame.level).jump_factor * player.speed);
            player.toss(frame.level, forward.with_y(velocity));
            frame.emit(Event::Tossed(id));
            frame.post_damage(player.object, kind.damage);
            if breaks {
                take_out(frame, id, Presence::Absent);
                defeat(frame, id);
            }
        }
        _ => {}
    }
}

/// The player, or something that he threw, has met an object. True if it gave way.
#[doc(alias = "0x800514b0")]
pub(crate) fn touch(frame: &mut Frame, id: ObjectId) -> bool {
    let object = frame.world.objects[id];
    match object.kind(frame.level).behaviour {
        _ if object.locked || !object.is_in_room() => return false,
        Behaviour::Collectible(prize) => collect(frame, id, prize),
        Behaviour::Breakable(rubble) => {
            match rubble {
                Some(rubble) => frame.world.objects.set_template(frame.level, id, rubble),
                None => take_out(frame, id, Presence::Absent),
            }
            defeat(frame, id);
        }
        _ => return false,
    }
    true
}

fn collect(frame: &mut Frame, id: ObjectId, prize: Prize) {
    take_out(frame, id, Presence::Absent);
    frame.world.objects[id].done = true;
    if let Some(spot) = frame.world.objects[id].spot.take() {
        frame.world.used_spots.set(spot.into(), false);
    }
    match prize {
        Prize::Token => {}
        Prize::Health(amount) => frame.post(Happening::Heal(amount)),
        Prize::Keepsake => frame
            .world
            .progress
            .find_keepsakes(frame.level.number, keepsake_bit(frame.level, id)),
    }
    frame.emit(Event::Collected(id));
    frame.post(Happening::Collected(id));
}

/// The bit by which progress records that an object has been found; 0 if it is no keepsake.
pub(crate) fn keepsake_bit(level: &Level, id: ObjectId) -> u32 {
    let is_keepsake = |placement: &&Placement| {
        level.templates[placement.template].behaviour == Behaviour::Collectible(Prize::Keepsake)
    };
    if !is_keepsake(&&level.placements[id]) {
        return 0;
    }
    1_u32
        .checked_shl(
            level.placements[..id.index()]
                .iter()
                .filter(is_keepsake)
                .count() as u32,
        )
        .unwrap_or(0)
}

/// Marks a character as defeated, or an object as broken.
pub(crate) fn defeat(frame: &mut Frame, id: ObjectId) {
    frame.world.objects[id].done = true;
    frame.emit(Event::Defeated(id));
    frame.post(Happening::Defeated(id));
}

/// Takes an object from its room and its support. What rested on it falls, newest first.
pub(crate) fn take_out(frame: &mut Frame, id: ObjectId, presence: Presence) {
    let objects = &mut frame.world.objects;
    objects.set_presence(id, presence);
    objects.set_support(id, None);
    if objects[id].loads > 0 {
        for load in objects.ids().rev() {
            if frame.world.objects[load].rests_on == Some(id) {
                let_fall(frame, load, Vec3::ahead(ONE));
            }
        }
    }
}
