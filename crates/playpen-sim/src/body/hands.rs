//! What a body does with things: touching, picking up, carrying, putting down and throwing.

use psx_math::{Angles, Heading, ONE, Vec3};
use serde::{Deserialize, Serialize};

use super::{Body, State, Update};
use crate::level::{Clip, Cues, Flight, ObjectId, Skeleton, Thing};
use crate::space::Space;
use crate::world::{Frame, Happening, Objects, Presence};
use crate::{Event, Level, Ticks, objects};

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
/// How far from the heading, and from level, a character can be and still be aimed at.
const AIM_CONE: (i32, i32) = (512, 768);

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

/// The nearest object in front of a body and within its reach, whether or not it can do anything with it.
#[doc(alias = "0x800631d8")]
pub(crate) fn touched(space: Space, body: &Body, nearby: &[ObjectId]) -> Option<ObjectId> {
    let mut best: Option<(ObjectId, i32)> = None;
    for &id in nearby {
        if Some(id) == body.standing_on() || space.objects[id].loads > 0 {
            continue;
        }
        let apart = space.objects[id].position - body.position;
        let distance = apart.flat().length();
        if let Some((other, _)) = best {
            match objects::stacking(space, id, other) {
                Some(stack) if stack.top == other => continue,
                Some(_)
                    if space.objects[other].character.is_none()
                        && !objects::can_operate(space, other) =>
                {
                    best = None;
                }
                _ => {}
            }
        }
        if (-4095..=511).contains(&apart.y)
            && distance <= body.bounds.reach().z + ARM_REACH
            && body
                .heading
                .turn_to(Heading::of(apart.flat().normalized()))
                .size()
                < 1024
            && best.is_none_or(|(_, nearest)| distance < nearest)
        {
            best = Some((id, distance));
        }
    }
    best.map(|(id, _)| id)
}

impl Body {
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
        objects::take_out(frame, thing, Presence::Held);
        let boxes = frame.space().boxes(thing).iter();
        let depth = boxes.map(|bounds| bounds.size().z).max().unwrap_or(0);
        self.hands.grip =
            self.matrix().transposed() * self.hands.to_middle + Vec3::ahead(depth / 2);
        self.hands.carried = Some(thing);
        self.animator.carrying = self.motion(frame.level).carries_in_arms;
    }

    /// The way to the nearest waking character that it nearly faces.
    #[doc(alias = "0x80059b34")]
    pub(crate) fn aim_target(&self, frame: &Frame) -> Option<Vec3> {
        let world = &*frame.world;
        let characters = world.scheduler.awake().iter().map(|id| &world.objects[*id]);
        characters
            .filter(|object| object.character.is_some())
            .map(|object| object.position - self.position)
            .filter(|apart| {
                let toward = Angles::along(apart.normalized_long(), &frame.level.arcs);
                self.heading.turn_to(toward.heading).size() < AIM_CONE.0
                    && i32::from(toward.pitch).abs() < AIM_CONE.1
            })
            .min_by_key(|apart| apart.rough_flat_length())
    }

    /// Lets whatever it carries fall where it is.
    pub(crate) fn drop_thing(&mut self, frame: &mut Frame) {
        if let Some(thing) = self.empty_hands(frame.level) {
            self.keep_out_of_walls(frame, thing);
            self.set_down(frame, thing);
        }
    }

    fn set_down(&self, frame: &mut Frame, thing: ObjectId) {
        frame.emit(Event::PutDown(thing));
        objects::let_fall(
            frame,
            thing,
            (self.matrix() * Vec3::ahead(ONE)).normalized_long(),
        );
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
        let (grid, held_at) = (&frame.level.grid, frame.world.objects[thing].position);
        if grid.trace(self.position, held_at).any_stop().is_some() || !grid.is_open(held_at) {
            let over = self.position.with_y(held_at.y);
            frame.world.objects.move_to(
                frame.level,
                thing,
                if grid.is_open(over) {
                    over
                } else {
                    self.position
                },
            );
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
            let boxes = objects[thing]
                .boxes(level)
                .iter()
                .map(|bounds| bounds.shifted(shift));
            self.bounds = boxes.fold(
                level.characters[self.character].skeleton.body,
                |all, next| all.union(&next),
            );
        } else if self.state == State::PickUp {
            self.measure_hands(level);
        }
    }

    fn measure_hands(&mut self, level: &Level) {
        let [hand, other] =
            [Skeleton::HOLDING_HAND, Skeleton::OTHER_HAND].map(|it| self.joint_position(level, it));
        self.hands.to_middle = (hand + other).map(|c| c / 2) - hand;
    }
}

impl Update<'_, '_> {
    /// Answers the action and grab buttons. True if that has changed the state.
    pub(super) fn use_hands(&mut self) -> bool {
        if !(self.intent.action || self.intent.grab) || self.body.hands.throwing {
            return false;
        }
        let (level, space, state) = (self.rig.level, self.frame.space(), self.body.state);
        let flight = self
            .body
            .carried()
            .and_then(|id| space.template(id).thing)
            .map(|thing| thing.flight);
        let touched = touched(space, self.body, self.nearby);
        let usable = touched.filter(|id| objects::can_operate(space, *id));
        let thing = touched.filter(|id| objects::can_pick_up(space, *id));
        match (self.intent.action, flight, thing, usable) {
            (true, Some(Flight::Bounces | Flight::Rolls | Flight::Splats), ..) => {
                self.begin_throw()
            }
            (true, .., Some(object)) => self.begin_use(object),
            (false, Some(_), ..) if flight != Some(Flight::Splats) && self.can_put_down() => {
                self.body.begin_put_down(level);
            }
            (false, None, Some(thing), _) => self.body.begin_pick_up(level, thing),
            (false, None, None, Some(object)) => {
                objects::operate(self.frame, object, self.body.heading)
            }
            _ => {}
        }
        self.body.state != state
    }

    #[doc(alias = "0x800601e4")]
    pub(super) fn pick_up(&mut self) {
        if self.cues.has(Cues::GRAB)
            && let Some(thing) = self.body.hands.reaching_for.take()
            && self.body.carried().is_none()
            && objects::can_pick_up(self.frame.space(), thing)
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
    fn can_put_down(&self) -> bool {
        let space = self.frame.space();
        let Some(thing) = self
            .body
            .carried()
            .filter(|_| self.rig.level.settings.putting_down)
        else {
            return false;
        };
        let first = space.boxes(thing).first().copied().unwrap_or_default();
        let middle =
            space.objects[thing].position + space.objects[thing].angles.to_world() * first.middle();
        let margin = Vec3::splat(first.size().x.max(first.size().z) / 2);
        !self.prober().solid_objects().any(|id| {
            let local = space.objects[id].angles.to_local() * (middle - space.objects[id].position);
            space
                .boxes(id)
                .iter()
                .any(|bounds| bounds.grown(margin).contains(local))
        })
    }

    /// Only the clip's cue lets go. If the clip ends without one, the thing stays in hand.
    #[doc(alias = "0x80060910", alias = "0x80062ac4")]
    pub(super) fn put_down(&mut self) {
        if self.cues.has(Cues::GRAB)
            && let Some(thing) = self.body.carried()
        {
            let level = self.rig.level;
            let further =
                self.body.matrix() * Vec3::ahead(self.rig.character.motion.put_down_reach);
            let position = self.frame.world.objects[thing].position + self.pull_back() + further;
            self.frame.world.objects.move_to(level, thing, position);
            self.body.drop_thing(self.frame);
        }
        self.stand_when_done();
    }

    /// How far the thing must come back for its far side to clear what is straight ahead.
    #[doc(alias = "0x80060810")]
    fn pull_back(&self) -> Vec3 {
        let (space, from) = (self.frame.space(), self.body.position);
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
    pub(super) fn tend_hands(&mut self) {
        let playing = self
            .body
            .animator
            .tracks
            .iter()
            .any(|track| track.clip == Clip::THROW);
        if !self.body.hands.throwing
            || (playing && !self.cues.has(Cues::RELEASE | Cues::UPPER_DONE))
        {
            return;
        }
        let Some(thing) = self.body.empty_hands(self.rig.level) else {
            return;
        };
        let (direction, speed) = self.aim(thing);
        self.body.hands.jump_lock = JUMP_LOCK;
        self.body.keep_out_of_walls(self.frame, thing);
        self.frame.emit(Event::Thrown(thing));
        objects::throw(self.frame, thing, direction, speed);
    }

    #[doc(alias = "0x80061c98")]
    fn aim(&self, thing: ObjectId) -> (Vec3, i32) {
        let (level, matrix) = (self.rig.level, self.body.matrix());
        let target = self.body.aim_target(self.frame);
        if self
            .frame
            .space()
            .template(thing)
            .thing
            .is_some_and(|thing| thing.flight == Flight::Splats)
        {
            let near = target.is_some_and(|apart| apart.rough_flat_length() < FLAT_THROW_NEAR);
            return (
                (matrix * FLAT_THROW).normalized_long(),
                FLAT_THROW_SPEED / if near { 2 } else { 1 },
            );
        }
        let direction = match target.filter(|_| level.settings.aimed_throws) {
            Some(apart) => {
                let toward = Angles::along(apart.normalized_long(), &level.arcs);
                (toward.to_world() * LOB)
                    .normalized_long()
                    .with_y(AIMED_LOB_Y)
            }
            None => (matrix * LOB).normalized_long(),
        };
        (direction, LOB_SPEED)
    }
}
