//! Doors: hinged, self-swinging and sliding. All are solid wherever they stand, and push nothing.

use psx_math::{Angles, Heading, ONE, Turn, Vec3, cos, mul_toward_zero, sin};
use serde::{Deserialize, Serialize};

use super::Activity;
use crate::Event;
use crate::level::{Behaviour, Bounds, Hinge, ObjectId, Slide, SlideControl, Swing};
use crate::space::Space;
use crate::world::{Frame, Presence};

/// A self-swinging door's rate at either end.
const LEAST_SWING_RATE: i32 = 256;
/// A self-swinging door hurts at most once in this many vertical blanks.
const BLANKS_BETWEEN_BLOWS: i32 = 51;
/// The frames for which a cycling door rests at each end.
const CYCLE_REST: i32 = 15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Door {
    /// A hinged door's swing; a sliding door's offset, in double steps.
    travel: i32,
    /// The swing that a hinged door is making for.
    target: i32,
    /// The end that it is at or, while it moves, the end that it left.
    open: bool,
    /// What is left of a rest at one end.
    rest: i32,
    /// The vertical blanks until it can hurt again.
    harmless_for: i32,
}

impl Door {
    pub(super) fn shut_at(swing: i32) -> Self {
        Self {
            travel: swing,
            ..Self::default()
        }
    }

    pub(super) fn is_open(self) -> bool {
        self.open
    }

    /// It stops only when a step takes it from one side of its target to the other. So a door whose
    /// step lands exactly on an open angle jitters there for ever, and can never be used again.
    #[doc(alias = "0x8004f868")]
    pub(super) fn turn_hinged(&mut self, frame: &mut Frame, id: ObjectId, hinge: &Hinge) -> bool {
        let arrived = self.turn_toward(frame, id, self.target, hinge.rate) == Ok(true);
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
            Ok(true) => {
                let pauses = if self.open {
                    swing.pause_open
                } else {
                    swing.pause_shut
                };
                self.rest = if pauses { ONE } else { 0 };
            }
            Err(blocker) if blocker == frame.level.player_object() && self.harmless_for == 0 => {
                self.harmless_for = BLANKS_BETWEEN_BLOWS;
                frame.post_damage(blocker, frame.space().template(id).damage);
            }
            _ => {}
        }
        true
    }

    /// Turns a frame's worth and says whether it has arrived, unless something is in its way.
    fn turn_toward(
        &mut self,
        frame: &mut Frame,
        id: ObjectId,
        target: i32,
        rate: i32,
    ) -> Result<bool, ObjectId> {
        let (before, step) = (self.travel, mul_toward_zero(rate, frame.dt.fraction()));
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
            return Err(blocker);
        }
        frame.world.objects[id].angles = angles;
        (self.travel, self.open) = (swing, self.open != arrived);
        Ok(arrived)
    }

    /// The frame's length plays no part, and what the last step overshoots by is kept.
    #[doc(alias = "0x8004e458", alias = "0x8004e7fc")]
    pub(super) fn slide(&mut self, frame: &mut Frame, id: ObjectId, slide: &Slide) -> bool {
        if self.rest > 0 {
            self.rest -= 1;
            return true;
        }
        let travel = self.travel.wrapping_add(if self.open { 1 } else { -1 });
        let (offset, placed) = (slide.step * 2 * travel, &frame.level.placements[id]);
        let position = placed.position - placed.angles.to_world() * offset;
        let automatic = slide.control == SlideControl::Proximity;
        // A door that opens for whoever is near must not be held shut by him.
        if (self.open || !automatic)
            && blocker(frame.space(), id, position, placed.angles).is_some()
        {
            return true;
        }
        self.travel = travel;
        frame.world.objects.move_to(frame.level, id, position);
        let sum = offset.dot(Vec3::splat(1));
        let arrived = match (automatic, self.open) {
            (true, false) => sum.unsigned_abs() >= slide.open.unsigned_abs(),
            (true, true) => travel >= 0,
            (false, false) => sum <= slide.open,
            (false, true) => sum >= slide.shut,
        };
        if !arrived {
            return true;
        }
        self.open = !self.open;
        frame.emit(Event::Stopped(id));
        if automatic && self.open {
            super::take_out(frame, id, Presence::Retracted);
        }
        self.rest = if slide.control == SlideControl::Cycles {
            CYCLE_REST
        } else {
            0
        };
        slide.control == SlideControl::Cycles
    }
}

pub(super) fn is_worked_by_hand(behaviour: &Behaviour) -> bool {
    matches!(
        behaviour,
        Behaviour::HingedDoor(_)
            | Behaviour::SlidingDoor(Slide {
                control: SlideControl::Used,
                ..
            })
    )
}

/// Starts a door for a player with the given heading. False if it is moving, or will not go that way.
#[doc(alias = "0x8004f4a0", alias = "0x8004f6d8")]
pub(super) fn work(frame: &mut Frame, id: ObjectId, heading: Heading) -> bool {
    let object = &mut frame.world.objects[id];
    let (behaviour, door_heading) = (&object.kind(frame.level).behaviour, object.angles.heading);
    let (Activity::Door(door), false) = (&mut object.activity, object.awake) else {
        return false;
    };
    if let Behaviour::HingedDoor(hinge) = behaviour {
        let (a, b) = (door_heading.get(), heading.get());
        let facing = ((sin(a) * sin(b) + cos(a) * cos(b)) >> 12).signum();
        door.target = match (door.open, hinge.two_way) {
            (false, true) if facing > 0 => hinge.open,
            (false, true) => -hinge.open,
            (false, false) if facing < 0 => hinge.open,
            (true, _) if door.travel.signum() * facing * hinge.open.signum() < 0 => 0,
            _ => return false,
        };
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
    let (matrix, reach) = (angles.to_world(), Vec3::splat(2 * space.objects[door].size));
    space.first_around(door, position, reach, |id, object| {
        let movable = object.character.is_some() || object.kind(space.level).thing.is_some();
        let crosses = |(a, b): (Vec3, Vec3)| {
            space
                .cast(id, position + matrix * a, position + matrix * b)
                .is_some()
        };
        movable && space.boxes(door).iter().flat_map(edges).any(crosses)
    })
}

/// The twelve edges of a box.
fn edges(bounds: &Bounds) -> impl Iterator<Item = (Vec3, Vec3)> {
    let corner = |bits: usize| {
        Vec3::from(core::array::from_fn(|axis| {
            if bits >> axis & 1 == 0 {
                bounds.lo[axis]
            } else {
                bounds.hi[axis]
            }
        }))
    };
    let pairs = (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, bits | axis)));
    pairs
        .filter(|(from, to)| from != to)
        .map(move |(from, to)| (corner(from), corner(to)))
}
