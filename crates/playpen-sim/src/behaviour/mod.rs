//! What objects without a body do: when woken, when updated, and when used or touched.

mod beam;
mod doors;
mod flight;
mod movers;
mod route;
mod stacking;
mod triggers;

use psx_math::{Heading, ONE, Turn, Vec3};

pub(crate) use beam::{aim_target, fire_beam};
pub(crate) use flight::{fly, let_fall, throw};
pub(crate) use movers::start_mover;
pub(crate) use stacking::upper_of;
pub(crate) use triggers::TriggerList;

use crate::level::{Behaviour, Bounds, Emitter, Level, ObjectId, Prize};
use crate::math::Turning;
use crate::time::Ticks;
use crate::world::{Activity, Event, Frame, Happening, Presence, Route, Space};

/// The most that a toy on a route turns in a frame.
const TOY_TURN: Turn = Turn(512);

/// All that objects know of the player.
pub(crate) struct PlayerView {
    pub position: Vec3,
    pub bounds: Bounds,
    pub standing_on: Option<ObjectId>,
}

/// An awake object's turn. False if it has nothing more to do.
pub(crate) fn update(frame: &mut Frame, id: ObjectId, player: &PlayerView) -> bool {
    let mut activity = frame.world.objects[id].activity;
    let goes_on = match (&frame.template(id).behaviour, &mut activity) {
        (Behaviour::HingedDoor(hinge), Activity::Door(door)) => door.turn_hinged(frame, id, hinge),
        (Behaviour::SwingingDoor(swing), Activity::Door(door)) => {
            door.swing_to_and_fro(frame, id, swing)
        }
        (Behaviour::SlidingDoor(slide), Activity::Door(door)) => door.slide(frame, id, slide),
        (Behaviour::Mover(travel), Activity::Mover(mover)) => {
            mover.travel(frame, id, travel, player)
        }
        (Behaviour::Emitter(emitter), Activity::Emitter(since)) => fire(frame, id, emitter, since),
        (Behaviour::RouteToy { speed, reach }, Activity::Toy(route)) => {
            follow_route(frame, id, route, *speed, *reach)
        }
        (Behaviour::Spinner(rates), _) => spin(frame, id, *rates),
        (Behaviour::Frightening, _) => frighten(frame, id),
        _ => false,
    };
    frame.world.objects[id].activity = activity;
    goes_on
}

#[doc(alias = "0x8004e0f4")]
fn fire(frame: &mut Frame, id: ObjectId, emitter: &Emitter, since: &mut Option<Ticks>) -> bool {
    let now = frame.world.time;
    let began = *since.get_or_insert(now);
    if now.blanks() - began.blanks() > emitter.period {
        *since = None;
        frame.emit(Event::Fired(id));
        let player = frame.level.player_object();
        let apart = frame.world.objects[id].position - frame.world.objects[player].position;
        if is_within(apart, emitter.reach) {
            frame.post_damage(player, frame.template(id).damage);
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
    if !frame.world.frightened {
        frame.world.frightened = true;
        frame.emit(Event::Fired(id));
        frame.post_damage(frame.level.player_object(), frame.template(id).damage);
    }
    true
}

fn follow_route(
    frame: &mut Frame,
    id: ObjectId,
    route: &mut Route,
    speed: i32,
    reach: i32,
) -> bool {
    let object = frame.world.objects[id];
    let Some(goal) = route.goal(frame.level) else {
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
    frame.move_to(id, object.position + step);
    true
}

/// Whether an object answers to being used, even if only to refuse.
pub(crate) fn can_operate(space: Space, id: ObjectId) -> bool {
    let kind = space.template(id);
    let placement = space.level.placements.get(id.index());
    let is_entrance = placement.is_some_and(|placement| placement.entrance.is_some());
    kind.usable || doors::is_worked_by_hand(&kind.behaviour) || is_entrance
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

/// The player, or something that he threw, has met an object. True if it gave way.
#[doc(alias = "0x800514b0")]
pub(crate) fn touch(frame: &mut Frame, id: ObjectId) -> bool {
    let object = frame.world.objects[id];
    if object.locked || !object.is_in_room() {
        return false;
    }
    match object.kind(frame.level).behaviour {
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
        Prize::Keepsake => {
            let bit = keepsake_bit(frame.level, id);
            frame.world.progress.find_keepsakes(frame.level.number, bit);
        }
    }
    frame.emit(Event::Collected(id));
    frame.post(Happening::Collected(id));
}

/// The bit by which progress records that an object has been found; 0 if it is no keepsake.
pub(crate) fn keepsake_bit(level: &Level, id: ObjectId) -> u32 {
    if !level.template_of(id).is_keepsake() {
        return 0;
    }
    let earlier = level.placed_templates().take(id.index());
    1 << earlier.filter(|kind| kind.is_keepsake()).count()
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
