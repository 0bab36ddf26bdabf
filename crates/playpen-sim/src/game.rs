//! A level in play.

use psx_math::Heading;
use psx_pad::Pad;
use serde::{Deserialize, Serialize};

use crate::behaviour::{self, TriggerList};
use crate::body::{Body, Probe, Reach};
use crate::camera::Camera;
use crate::director::{Cast, Director, Judge, Phase, Scene};
use crate::level::{Condition, Count, Level, ObjectId, Place, Rule, StageId};
use crate::npc::Npc;
use crate::player::Input;
use crate::time::Ticks;
use crate::world::{Event, Exit, Frame, Happening, Object, Progress, World};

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
    pub(crate) triggers: TriggerList,
    pub(crate) director: Director,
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
            triggers: TriggerList::new(level),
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
        let input = Input::new(pad, self.cast.player.held);
        let dt = dt.clamp(Ticks::BLANK, Ticks::LONGEST_FRAME);
        self.world.time += dt;
        self.world.events.clear();
        let world = &mut self.world;
        let mut scene = Scene {
            director: &mut self.director,
            frame: Frame { level, world, dt },
            cast: &mut self.cast,
            camera: &mut self.camera,
        };
        scene.end_cry_if_due();
        let Scene {
            director,
            frame,
            cast,
            camera,
        } = &mut scene;
        match director.phase() {
            Phase::Play => {
                cast.player.update(frame, camera, &input);
                camera.update(frame.space(), &cast.player.body, dt);
                cast.run_scheduler(frame);
                cast.player.body.ride(frame);
                behaviour::fly(frame);
                cast.draw(frame);
                self.triggers.pass(frame);
                scene.drain_queue();
            }
            Phase::Message => {
                // The press that ends a message is spent on it, and makes no jump.
                cast.player.held = input.held;
                director.wait_for_message(&input, dt);
                camera.update(frame.space(), &cast.player.body, dt);
                self.triggers.pass(frame);
            }
            Phase::Cry => scene.cry(),
            Phase::Over => {}
        }
        &self.world.events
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
        self.judge(level).holds(condition)
    }

    /// Whether the level's rule at this index has ever fired.
    pub fn has_fired(&self, rule: usize) -> bool {
        self.director.has_fired(rule)
    }

    /// The rules that apply in the present stage and have not had their one firing.
    pub fn live_rules<'a>(&'a self, level: &'a Level) -> impl Iterator<Item = &'a Rule> {
        let rules = level.rules.rules.iter().enumerate();
        let live = rules.filter(|(index, rule)| self.director.is_live(*index, rule));
        live.map(|(_, rule)| rule)
    }

    /// What the player could now use, pick up or throw.
    pub fn reach(&self, level: &Level) -> Reach {
        if self.is_crying() {
            return Reach::default();
        }
        self.player().reach(self.world.space(level))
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
            level,
            world: &self.world,
            cast: &self.cast,
            director: &self.director,
        }
    }
}
