//! Doors: hinged, self-swinging and sliding. All are solid wherever they stand, and push nothing.

use psx_math::{Angles, Heading, ONE, Turn, Vec3, cos, mul_toward_zero, sin};

use crate::level::{Behaviour, Bounds, Hinge, ObjectId, Slide, SlideControl, Swing};
use crate::world::{Activity, Door, Event, Frame, Presence, Space};

/// A self-swinging door's rate at either end.
const LEAST_SWING_RATE: i32 = 256;
/// A self-swinging door hurts at most once in this many vertical blanks.
const BLANKS_BETWEEN_BLOWS: i32 = 51;
/// The frames for which a cycling door rests at each end.
const CYCLE_REST: i32 = 15;

/// What became of a frame's turn.
#[derive(PartialEq)]
enum Turned {
    Partway,
    Arrived,
    BlockedBy(ObjectId),
}

impl Door {
    /// It stops only when a step takes it from one side of its target to the other. So a door whose
    /// step lands exactly on an open angle jitters there for ever, and can never be used again.
    #[doc(alias = "0x8004f868")]
    pub(super) fn turn_hinged(&mut self, frame: &mut Frame, id: ObjectId, hinge: &Hinge) -> bool {
        let arrived = self.turn_toward(frame, id, self.target, hinge.rate) == Turned::Arrived;
        if arrived {
            frame.emit(Event::Stopped(id));
        }
        !arrived
    }

    pub(super) fn swing_to_and_fro(
        &mut self,
        frame: &mut Frame,
        id: ObjectId,
        swing: &Swing,
    ) -> bool {
        self.harmless_for = (self.harmless_for - frame.dt.blanks()).max(0);
        if self.rest > 0 {
            self.rest -= frame.dt.fraction();
            return true;
        }
        let along = ((self.travel - swing.shut) << 11)
            .checked_div(swing.open - swing.shut)
            .unwrap_or(0);
        let rate = LEAST_SWING_RATE + mul_toward_zero(swing.easing, sin(along));
        let target = if self.open { swing.shut } else { swing.open };
        match self.turn_toward(frame, id, target, rate) {
            Turned::Arrived => {
                let pauses = if self.open {
                    swing.pause_open
                } else {
                    swing.pause_shut
                };
                self.rest = if pauses { ONE } else { 0 };
            }
            Turned::BlockedBy(blocker)
                if blocker == frame.level.player_object() && self.harmless_for == 0 =>
            {
                self.harmless_for = BLANKS_BETWEEN_BLOWS;
                frame.post_damage(blocker, frame.template(id).damage);
            }
            _ => {}
        }
        true
    }

    /// Turns a frame's worth, unless something is in its way.
    fn turn_toward(&mut self, frame: &mut Frame, id: ObjectId, target: i32, rate: i32) -> Turned {
        let before = self.travel;
        let step = mul_toward_zero(rate, frame.dt.fraction());
        let after = before.wrapping_add(if before < target { step } else { -step });
        let arrived = match target {
            0 => (before < 0) != (after < 0),
            _ => before.min(after) < target && target < before.max(after),
        };
        let swing = if arrived { target } else { after };
        let placed = frame.level.placements[id].angles;
        let angles = Angles {
            heading: placed.heading + Turn(swing),
            ..placed
        };
        if let Some(blocker) = blocker(frame.space(), id, frame.world.objects[id].position, angles)
        {
            return Turned::BlockedBy(blocker);
        }
        frame.world.objects[id].angles = angles;
        self.travel = swing;
        if !arrived {
            return Turned::Partway;
        }
        self.open = !self.open;
        Turned::Arrived
    }

    /// The frame's length plays no part, and what the last step overshoots by is kept.
    #[doc(alias = "0x8004e458", alias = "0x8004e7fc")]
    pub(super) fn slide(&mut self, frame: &mut Frame, id: ObjectId, slide: &Slide) -> bool {
        if self.rest > 0 {
            self.rest -= 1;
            return true;
        }
        let travel = self.travel.wrapping_add(if self.open { 1 } else { -1 });
        let offset = slide.step * 2 * travel;
        let placed = &frame.level.placements[id];
        let position = placed.position - placed.angles.to_world() * offset;
        let automatic = slide.control == SlideControl::Proximity;
        // A door that opens for whoever is near must not be held shut by him.
        if (self.open || !automatic)
            && blocker(frame.space(), id, position, placed.angles).is_some()
        {
            return true;
        }
        self.travel = travel;
        frame.move_to(id, position);
        let sum = offset.dot(Vec3::splat(1));
        let arrived = match slide.control {
            SlideControl::Proximity if self.open => travel >= 0,
            SlideControl::Proximity => sum.unsigned_abs() >= slide.open.unsigned_abs(),
            _ if self.open => sum >= slide.shut,
            _ => sum <= slide.open,
        };
        if !arrived {
            return true;
        }
        self.open = !self.open;
        frame.emit(Event::Stopped(id));
        if automatic && self.open {
            super::take_out(frame, id, Presence::Retracted);
        }
        let cycles = slide.control == SlideControl::Cycles;
        self.rest = if cycles { CYCLE_REST } else { 0 };
        cycles
    }
}

pub(super) fn is_worked_by_hand(behaviour: &Behaviour) -> bool {
    match behaviour {
        Behaviour::SlidingDoor(slide) => slide.control == SlideControl::Used,
        other => matches!(other, Behaviour::HingedDoor(_)),
    }
}

/// Starts a door for a player with the given heading. False if it is moving, or will not go that way.
#[doc(alias = "0x8004f4a0", alias = "0x8004f6d8")]
pub(super) fn work(frame: &mut Frame, id: ObjectId, heading: Heading) -> bool {
    let object = &mut frame.world.objects[id];
    let behaviour = &object.kind(frame.level).behaviour;
    let Activity::Door(door) = &mut object.activity else {
        return false;
    };
    if object.awake {
        return false;
    }
    if let Behaviour::HingedDoor(hinge) = behaviour {
        let [a, b] = [object.angles.heading, heading].map(Heading::get);
        let facing = ((sin(a) * sin(b) + cos(a) * cos(b)) >> 12).signum();
        if door.open && door.travel.signum() * facing * hinge.open.signum() < 0 {
            door.target = 0;
        } else if !door.open && hinge.two_way {
            door.target = if facing > 0 { hinge.open } else { -hinge.open };
        } else if !door.open && facing < 0 {
            door.target = hinge.open;
        } else {
            return false;
        }
    }
    start(frame, id);
    true
}

/// Sends a door toward one end, turning it back if it is on its way to the other.
pub(super) fn send(frame: &mut Frame, id: ObjectId, open: bool) {
    let object = &mut frame.world.objects[id];
    let behaviour = &object.kind(frame.level).behaviour;
    let Activity::Door(door) = &mut object.activity else {
        return;
    };
    let bound_for_open = door.open != object.awake;
    if bound_for_open == open || object.presence == Presence::Absent {
        return;
    }
    door.open = !open;
    if let Behaviour::HingedDoor(hinge) = behaviour {
        door.target = if open { hinge.open } else { 0 };
    }
    if !open && door.travel == 0 {
        door.open = false;
        return frame.world.sleep(id);
    }
    frame.world.objects.set_presence(id, Presence::Placed);
    start(frame, id);
}

fn start(frame: &mut Frame, id: ObjectId) {
    frame.world.wake(id);
    frame.emit(Event::Started(id));
}

/// A character or a thing that an edge of the door's boxes would cross, were it at `position`.
#[doc(alias = "0x8006baa8")]
fn blocker(space: Space, door: ObjectId, position: Vec3, angles: Angles) -> Option<ObjectId> {
    let matrix = angles.to_world();
    let reach = Vec3::splat(2 * space.objects[door].size);
    space.first_around(door, position, reach, |id, object| {
        let movable = object.character.is_some() || object.kind(space.level).thing.is_some();
        let in_world = |corner: Vec3| position + matrix * corner;
        let crosses = |(a, b)| space.cast(id, in_world(a), in_world(b)).is_some();
        movable && space.boxes(door).iter().flat_map(edges).any(crosses)
    })
}

/// The twelve edges of a box.
fn edges(bounds: &Bounds) -> impl Iterator<Item = (Vec3, Vec3)> {
    let pairs = (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, bits | axis)));
    pairs
        .filter(|(from, to)| from != to)
        .map(move |(from, to)| (bounds.corner(from), bounds.corner(to)))
}
