//! A level in play.

use psx_math::Heading;
use psx_pad::Pad;
use serde::{Deserialize, Serialize};

use crate::body::{self, Body, Probe};
use crate::camera::Camera;
use crate::cast::Cast;
use crate::director::{Director, Judge, Scene};
use crate::level::{Condition, Count, Flight, ObjectId, Place, StageId};
use crate::npc::Npc;
use crate::objects::{self, Triggers};
use crate::space::Nearby;
use crate::world::{Frame, Happening, Object, World};
use crate::{Event, Exit, Level, Progress, Ticks};

/// All that changes while a level is played, the random state included.
///
/// It is a plain value: clone it to keep a moment, compare or hash it, or serialise it. Its serialised
/// form belongs to one build. Every method that takes a [`Level`] must be given the one that the game
/// was made from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Game {
    pub(crate) cast: Cast,
    pub(crate) camera: Camera,
    pub(crate) world: World,
    pub(crate) triggers: Triggers,
    pub(crate) director: Director,
}

/// What the action and grab buttons would do if pressed now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reach {
    /// The object that the action button would use, though it may be locked or refuse.
    pub usable: Option<ObjectId>,
    /// The thing that the grab button would pick up.
    pub portable: Option<ObjectId>,
    /// The action button would throw what is carried.
    pub can_throw: bool,
}

impl Game {
    /// The start of a level, which must have passed [`Level::check`]. Its first stage begins, and its
    /// first rules fire, at the end of the first step.
    pub fn new(level: &Level, progress: Progress) -> Self {
        let mut world = World::new(level, progress);
        let frame = &mut Frame {
            level,
            world: &mut world,

            dt: Ticks::FRAME,
        };
        let cast = Cast::load(frame);
        frame.post(Happening::Began);
        world.events.clear();
        Self {
            camera: Camera::new(world.space(level), &cast.player.body),
            director: Director::new(level, cast.player.body.place()),
            triggers: Triggers::new(level),
            cast,
            world,
        }
    }

    /// Plays one frame of length `dt`, which is kept from one to eight vertical blanks. It allocates
    /// nothing, and returns the frame's events in order. Once the level has ended it does nothing.
    #[doc(alias = "0x80018c38")]
    pub fn step(&mut self, level: &Level, pad: Pad, dt: Ticks) -> &[Event] {
        if self.director.exit.is_some() {
            return &[];
        }
        self.world.events.clear();
        self.play_frame(level, pad, dt);
        &self.world.events
    }

    fn play_frame(&mut self, level: &Level, pad: Pad, dt: Ticks) {
        let Self {
            cast,
            camera,
            world,
            triggers,
            director,
        } = self;

        let dt = dt.clamp(Ticks::BLANK, Ticks::LONGEST_FRAME);
        world.time += dt;
        let frame = &mut Frame { level, world, dt };
        if (Scene {
            director,
            frame,
            cast,
            camera,
        })
        .is_crying()
        {
            return;
        }
        if director.is_paused(&mut cast.player, pad, dt) {
            camera.update(frame.space(), &cast.player.body, dt);
            triggers.pass(frame);
        } else {
            cast.player.update(frame, camera, pad);
            director.notice_footing(frame, &mut cast.player.body);
            camera.update(frame.space(), &cast.player.body, dt);
            cast.run_scheduler(frame);
            cast.player.body.ride(frame);
            objects::fly(frame);
            cast.draw(level, &mut frame.world.objects);
            triggers.pass(frame);
            Scene {
                director,
                frame,
                cast,
                camera,
            }
            .drain_queue();
        }
    }

    /// Moves the player exactly to `place`, wanting its heading, and queries his floor afresh. As with
    /// the same writes to the original, his state, speed and camera are left as they are.
    pub fn put(&mut self, level: &Level, place: Place) {
        self.cast.player.body.put(&level.grid, place);
    }

    /// Resets the follow camera as its button does, view included, at a new height if one is given.
    pub fn reset_camera(&mut self, level: &Level, height: Option<i32>) {
        self.camera
            .reset_with_view(self.world.space(level), &self.cast.player.body, height);
    }

    /// Turns the stick by `heading` from now on or, with none, by the camera's own again.
    pub fn pin_camera(&mut self, heading: Option<Heading>) {
        self.camera.pinned = heading;
    }

    /// The events of the last frame that was played, in order.
    pub fn events(&self) -> &[Event] {
        &self.world.events
    }

    /// The player's body.
    pub fn player(&self) -> &Body {
        &self.cast.player.body
    }

    /// The camera.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// Every object by its id, present or not. The last stands for the player.
    pub fn objects(&self) -> &[Object] {
        &self.world.objects.all
    }

    /// One of the level's objects.
    pub fn object(&self, id: ObjectId) -> &Object {
        &self.world.objects[id]
    }

    /// The computer-driven character that an object is, if it is one.
    pub fn npc(&self, id: ObjectId) -> Option<&Npc> {
        self.cast.npc(self.objects().get(id.index())?)
    }

    /// The body of an object, if it is the player or another character.
    pub fn body(&self, id: ObjectId) -> Option<&Body> {
        if id == self.player().object {
            Some(self.player())
        } else {
            self.npc(id).map(Npc::body)
        }
    }

    /// How the level ended, once it has.
    pub fn exit(&self) -> Option<Exit> {
        self.director.exit
    }

    /// The campaign's record, from which the next level's game is made.
    pub fn progress(&self) -> &Progress {
        &self.world.progress
    }

    /// The time since the level began.
    pub fn time(&self) -> Ticks {
        self.world.time
    }

    /// The time left, if a clock is running.
    pub fn clock(&self) -> Option<Ticks> {
        Some(self.director.clock).filter(|left| *left > Ticks::ZERO)
    }

    /// The tries left, unless they are unlimited or the last has just been lost.
    pub fn tries(&self) -> Option<u8> {
        Some(self.director.tries).filter(|tries| *tries > 0)
    }

    /// The stage that play is in; the first in a level that has none.
    pub fn stage(&self) -> StageId {
        self.director.stage
    }

    /// Whether water now hurts.
    pub fn water_hurts(&self) -> bool {
        self.director.water_hurts
    }

    /// Whether the world has stopped because a try was lost.
    pub fn is_crying(&self) -> bool {
        self.director.cry.is_some()
    }

    /// The objects that the trigger pass tests, in its order.
    pub fn trigger_list(&self) -> &[ObjectId] {
        &self.triggers.list
    }

    /// The present value of one of the level's counts.
    pub fn count(&self, level: &Level, count: &Count) -> i32 {
        self.judge(level).count(count)
    }

    /// Whether one of the level's conditions holds.
    pub fn holds(&self, level: &Level, condition: &Condition) -> bool {
        self.judge(level).holds(condition, &mut None)
    }

    /// Whether the level's rule at this index has ever fired.
    pub fn has_fired(&self, rule: usize) -> bool {
        self.director.has_fired(rule)
    }

    /// What the player could now use, pick up or throw.
    pub fn reach(&self, level: &Level) -> Reach {
        let (space, player) = (self.world.space(level), self.player());
        if !player.state.is_on_foot() || !player.is_steerable() || self.is_crying() {
            return Reach::default();
        }
        let carried = player.carried().and_then(|id| space.template(id).thing);
        let can_throw = carried.is_some_and(|thing| thing.flight != Flight::Held);
        let mut nearby = Nearby::new();
        player.find_nearby(space, &mut nearby);
        let touched = body::touched(space, player, &nearby);
        Reach {
            usable: touched.filter(|id| !can_throw && objects::can_operate(space, *id)),
            portable: touched.filter(|id| carried.is_none() && objects::can_pick_up(space, *id)),
            can_throw,
        }
    }

    /// The player's middle, left and right ground probes for his next step.
    pub fn probes(&self, level: &Level) -> [Probe; 3] {
        self.player().probes(self.world.space(level))
    }

    /// A hash of the whole state, the same on every machine for one version of the rules.
    pub fn state_hash(&self) -> u64 {
        crate::hash::of(self)
    }

    fn judge<'a>(&'a self, level: &'a Level) -> Judge<'a> {
        Judge {
            space: self.world.space(level),
            world: &self.world,
            cast: &self.cast,
            director: &self.director,
        }
    }
}
