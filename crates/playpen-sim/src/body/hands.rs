//! What a body does with things: touching, picking up, carrying, putting down and throwing.

use psx_math::{Heading, ONE, Vec3};
use serde::{Deserialize, Serialize};

use super::{Body, State, Update};
use crate::behaviour;
use crate::level::{Clip, Cues, Flight, Level, ObjectId, Skeleton, Thing};
use crate::math::Turning;
use crate::time::Ticks;
use crate::world::{Event, Frame, Happening, Nearby, Objects, Presence, Space};

/// How far beyond its own depth a body reaches.
const ARM_REACH: i32 = 1800;
const THROW_CLIP_SPEED: i32 = 2 * ONE;
const JUMP_LOCK: Ticks = Ticks(300);
const LOB: Vec3 = Vec3::new(0, -384, 1024);
const LOB_SPEED: i32 = 170;
/// The y that an aimed lob's direction is given, whatever the target's height.
const AIMED_LOB_Y: i32 = -300;
const FLAT_THROW: Vec3 = Vec3::new(0, 35, 1024);
/// A flat throw at a target within this distance goes at half speed.
const FLAT_THROW_NEAR: i32 = 13000;
const FLAT_THROW_SPEED: i32 = 450;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Hands {
    /// What is being picked up or used.
    pub reaching_for: Option<ObjectId>,
    pub carried: Option<ObjectId>,
    /// From the holding hand to the thing, in the body's frame.
    grip: Vec3,
    /// From the holding hand to midway between the hands, as last drawn.
    to_middle: Vec3,
    /// The throw's clip is playing and has not yet let go.
    pub throwing: bool,
    pub jump_lock: Ticks,
}

/// What the action and grab buttons would do if pressed now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    /// The object that the action button would use, though it may be locked or refuse.
    pub usable: Option<ObjectId>,
    /// The thing that the grab button would pick up.
    pub portable: Option<ObjectId>,
    /// The action button would throw what is carried.
    pub can_throw: bool,
}

impl Body {
    /// What the player's hands could do now.
    pub(crate) fn reach(&self, space: Space) -> Reach {
        if !self.state.is_on_foot() || self.hands.throwing {
            return Reach::default();
        }
        let mut nearby = Nearby::new();
        self.find_nearby(space, &mut nearby);
        self.reach_among(space, &nearby)
    }

    fn reach_among(&self, space: Space, nearby: &[ObjectId]) -> Reach {
        let touched = self.touched(space, nearby);
        let can_throw = self.can_throw(space);
        let is_empty_handed = self.carried().is_none();
        Reach {
            usable: touched.filter(|id| !can_throw && behaviour::can_operate(space, *id)),
            portable: touched.filter(|id| is_empty_handed && behaviour::can_pick_up(space, *id)),
            can_throw,
        }
    }

    /// How what it carries would fly.
    fn flight(&self, space: Space) -> Option<Flight> {
        Some(space.template(self.carried()?).thing?.flight)
    }

    pub(super) fn can_throw(&self, space: Space) -> bool {
        self.flight(space)
            .is_some_and(|flight| flight != Flight::Held)
    }

    /// The nearest object in front of it and within its reach, whether or not it can do anything with it.
    #[doc(alias = "0x800631d8")]
    fn touched(&self, space: Space, nearby: &[ObjectId]) -> Option<ObjectId> {
        let mut best: Option<(ObjectId, i32)> = None;
        for &id in nearby {
            if Some(id) == self.standing_on() || space.objects[id].loads > 0 {
                continue;
            }
            if let Some((other, _)) = best
                && let Some(upper) = behaviour::upper_of(space, id, other)
            {
                if upper == other {
                    continue;
                }
                if space.objects[other].character.is_none() && !behaviour::can_operate(space, other)
                {
                    best = None;
                }
            }
            let apart = space.objects[id].position - self.position;
            let distance = apart.flat().length();
            let bearing = || Heading::of(apart.flat().normalized());
            if (-4095..=511).contains(&apart.y)
                && distance <= self.bounds.reach().z + ARM_REACH
                && self.heading.turn_to(bearing()).size() < 1024
                && best.is_none_or(|(_, nearest)| distance < nearest)
            {
                best = Some((id, distance));
            }
        }
        best.map(|(id, _)| id)
    }

    pub(crate) fn begin_pick_up(&mut self, level: &Level, thing: ObjectId) {
        self.hands.reaching_for = Some(thing);
        self.stop_for(level, State::PickUp, Clip::PICK_UP);
    }

    pub(crate) fn begin_put_down(&mut self, level: &Level) {
        self.stop_for(level, State::PutDown, Clip::PUT_DOWN);
    }

    /// Has a thing appear in its hands, if they are empty and the thing is not being thrown.
    pub(crate) fn receive(&mut self, frame: &mut Frame, id: ObjectId) {
        let object = frame.world.objects[id];
        let is_free = |thing: Thing| match object.presence {
            Presence::Held => false,
            Presence::Flying => thing.flight == Flight::Held,
            _ => true,
        };
        if self.carried().is_none() && object.kind(frame.level).thing.is_some_and(is_free) {
            self.measure_hands(frame.level);
            self.grasp(frame, id);
            self.draw_hands(frame.level, &mut frame.world.objects);
        }
    }

    fn grasp(&mut self, frame: &mut Frame, thing: ObjectId) {
        behaviour::take_out(frame, thing, Presence::Held);
        let boxes = frame.space().boxes(thing).iter();
        let depth = boxes.map(|bounds| bounds.size().z).max().unwrap_or(0);
        self.hands.grip =
            self.matrix().transposed() * self.hands.to_middle + Vec3::ahead(depth / 2);
        self.hands.carried = Some(thing);
        self.animator.carrying = self.motion(frame.level).carries_in_arms;
    }

    /// Lets whatever it carries fall where it is.
    pub(crate) fn drop_thing(&mut self, frame: &mut Frame) {
        if let Some(thing) = self.empty_hands(frame.level) {
            self.keep_out_of_walls(frame, thing);
            frame.emit(Event::PutDown(thing));
            let ahead = self.matrix() * Vec3::ahead(ONE);
            behaviour::let_fall(frame, thing, ahead.normalized_long());
        }
    }

    pub(crate) fn empty_hands(&mut self, level: &Level) -> Option<ObjectId> {
        self.bounds = level.characters[self.character].skeleton.body;
        self.hands.throwing = false;
        self.animator.stop_carrying(self.rig(level));
        self.hands.carried.take()
    }

    /// A thing with a wall between it and the body leaves from the body's own x and z.
    #[doc(alias = "0x80060a64")]
    fn keep_out_of_walls(&self, frame: &mut Frame, thing: ObjectId) {
        let grid = &frame.level.grid;
        let held_at = frame.world.objects[thing].position;
        if grid.trace(self.position, held_at).any_stop().is_some() || !grid.is_open(held_at) {
            let over = self.position.with_y(held_at.y);
            let is_open = grid.is_open(over);
            frame.move_to(thing, if is_open { over } else { self.position });
        }
    }

    /// Puts the carried thing in the hand, and grows the body box round it.
    #[doc(alias = "0x8005ff88", alias = "0x80067ba4")]
    pub(super) fn draw_hands(&mut self, level: &Level, objects: &mut Objects) {
        if let Some(thing) = self.hands.carried {
            let matrix = self.matrix();
            let position =
                self.joint_position(level, Skeleton::HOLDING_HAND) + matrix * self.hands.grip;
            objects.move_to(level, thing, position);
            objects[thing].angles = self.heading.into();
            let shift = matrix.transposed() * (position - self.position);
            self.bounds = level.characters[self.character].skeleton.body;
            for bounds in objects[thing].boxes(level) {
                self.bounds = self.bounds.union(&bounds.shifted(shift));
            }
        } else if self.state == State::PickUp {
            self.measure_hands(level);
        }
    }

    fn measure_hands(&mut self, level: &Level) {
        let hand = self.joint_position(level, Skeleton::HOLDING_HAND);
        let other = self.joint_position(level, Skeleton::OTHER_HAND);
        self.hands.to_middle = (hand + other).map(|c| c / 2) - hand;
    }
}

impl Update<'_, '_> {
    /// Answers the action and grab buttons. True if that has changed the state.
    pub(super) fn use_hands(&mut self) -> bool {
        if !(self.intent.action || self.intent.grab) || self.body.hands.throwing {
            return false;
        }
        let state = self.body.state;
        let flight = self.body.flight(self.frame.space());
        let reach = self.body.reach_among(self.frame.space(), self.nearby);
        if self.intent.action {
            if reach.can_throw {
                self.begin_throw();
            } else if let Some(object) = reach.usable {
                self.begin_use(object);
            }
        } else if let Some(flight) = flight {
            if flight != Flight::Splats
                && self.rig.level.settings.putting_down
                && self.has_room_to_put_down()
            {
                self.body.begin_put_down(self.rig.level);
            }
        } else if let Some(thing) = reach.portable {
            self.body.begin_pick_up(self.rig.level, thing);
        } else if let Some(object) = reach.usable {
            behaviour::operate(self.frame, object, self.body.heading);
        }
        self.body.state != state
    }

    #[doc(alias = "0x800601e4")]
    pub(super) fn pick_up(&mut self) {
        if self.cues.has(Cues::GRAB)
            && let Some(thing) = self.body.hands.reaching_for.take()
            && self.body.carried().is_none()
            && behaviour::can_pick_up(self.frame.space(), thing)
        {
            self.body.grasp(self.frame, thing);
            self.frame.emit(Event::PickedUp(thing));
            if self.is_player() {
                self.frame.post(Happening::PickedUp(thing));
            }
        }
        self.stand_when_done();
    }

    /// There is no room if the middle of the thing is within its own half width of another's box.
    #[doc(alias = "0x80063888")]
    fn has_room_to_put_down(&self) -> bool {
        let space = self.frame.space();
        let Some(thing) = self.body.carried() else {
            return false;
        };
        let first = space.first_box(thing);
        let middle =
            space.objects[thing].position + space.objects[thing].angles.to_world() * first.middle();
        let margin = Vec3::splat(first.size().x.max(first.size().z) / 2);
        !self.prober().solid_objects().any(|id| {
            let local = space.objects[id].angles.to_local() * (middle - space.objects[id].position);
            let mut boxes = space.boxes(id).iter();
            boxes.any(|bounds| bounds.grown(margin).contains(local))
        })
    }

    /// Only the clip's cue lets go. If the clip ends without one, the thing stays in hand.
    #[doc(alias = "0x80060910", alias = "0x80062ac4")]
    pub(super) fn put_down(&mut self) {
        if self.cues.has(Cues::GRAB)
            && let Some(thing) = self.body.carried()
        {
            let further =
                self.body.matrix() * Vec3::ahead(self.rig.character.motion.put_down_reach);
            let position = self.frame.world.objects[thing].position + self.pull_back() + further;
            self.frame.move_to(thing, position);
            self.body.drop_thing(self.frame);
        }
        self.stand_when_done();
    }

    /// How far the thing must come back for its far side to clear what is straight ahead.
    #[doc(alias = "0x80060810")]
    fn pull_back(&self) -> Vec3 {
        let space = self.frame.space();
        let from = self.body.position;
        let far = from + self.body.matrix() * Vec3::ahead(self.body.bounds.hi.z);
        let wall = space.level.grid.trace(from, far).surface();
        let object = self
            .prober()
            .solid_objects()
            .find_map(|id| space.cast_from_outside(id, from, far));
        let points = wall
            .into_iter()
            .chain(object.map(|hit| hit.stop))
            .map(|stop| stop.point);
        points
            .min_by_key(|point| (*point - from).length())
            .map_or(Vec3::ZERO, |point| (point - far).flat())
    }

    /// A throw is not a state: its clip plays on the upper track while the base carries on.
    #[doc(alias = "0x80060b44")]
    fn begin_throw(&mut self) {
        self.body.hands.throwing = true;
        self.body
            .animator
            .ask(self.rig, Clip::THROW, THROW_CLIP_SPEED);
    }

    /// Lets a throw go at its cue, or as soon as its clip is no longer playing.
    pub(super) fn release_throw(&mut self) {
        if !self.body.hands.throwing {
            return;
        }
        let mut tracks = self.body.animator.tracks.iter();
        let playing = tracks.any(|track| track.clip == Clip::THROW);
        if playing && !self.cues.has(Cues::RELEASE | Cues::UPPER_DONE) {
            return;
        }
        let Some(thing) = self.body.empty_hands(self.rig.level) else {
            return;
        };
        let (direction, speed) = self.aim(thing);
        self.body.hands.jump_lock = JUMP_LOCK;
        self.body.keep_out_of_walls(self.frame, thing);
        self.frame.emit(Event::Thrown(thing));
        behaviour::throw(self.frame, thing, direction, speed);
    }

    /// The direction and the speed of a throw.
    #[doc(alias = "0x80061c98")]
    fn aim(&self, thing: ObjectId) -> (Vec3, i32) {
        let level = self.rig.level;
        let matrix = self.body.matrix();
        let target = behaviour::aim_target(self.frame, self.body.place());
        let kind = self.frame.template(thing).thing;
        if kind.is_some_and(|kind| kind.flight == Flight::Splats) {
            let near = target.is_some_and(|apart| apart.rough_flat_length() < FLAT_THROW_NEAR);
            let speed = FLAT_THROW_SPEED / if near { 2 } else { 1 };
            return ((matrix * FLAT_THROW).normalized_long(), speed);
        }
        if level.settings.aimed_throws
            && let Some(apart) = target
        {
            let toward = level.arcs.angles_along(apart.normalized_long());
            let direction = (toward.to_world() * LOB).normalized_long();
            return (direction.with_y(AIMED_LOB_Y), LOB_SPEED);
        }
        ((matrix * LOB).normalized_long(), LOB_SPEED)
    }
}
