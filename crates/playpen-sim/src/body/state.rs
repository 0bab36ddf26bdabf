//! A body's states: how each is entered, and its rule for a frame.
//!
//! A state chosen during a frame is entered in that frame. Its rule, and the clip that it asks for,
//! first run in the next.

use psx_math::{Heading, ONE, Vec3, mul_down, sin};
use serde::{Deserialize, Serialize};

use super::probes::Record;
use super::{Body, Update};
use crate::behaviour;
use crate::level::{Clip, Cues, Level, ObjectId};
use crate::time::Ticks;
use crate::world::Event;

/// Air time from which a landing hurts.
const LONG_FALL: Ticks = Ticks(193);
/// What a long fall or a slip costs.
const TUMBLE_DAMAGE: u8 = 5;
/// How long a skid lasts before the body goes over, and how long it then sits.
const SKID_TIME: Ticks = Ticks(150);
/// The share of its speed that a body that has gone over loses each frame.
const SLIP_DRAG: i32 = 400;

/// What a body is doing. The values are the original's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum State {
    /// Standing, or turning on the spot.
    Stand = 0,
    /// Walking.
    Walk = 1,
    /// Running.
    Run = 2,
    /// Skidding on a slippery floor.
    Skid = 3,
    /// Falling from an edge.
    Fall = 4,
    /// Jumping, from the crouch to the landing.
    Jump = 5,
    /// Climbing a ledge.
    Climb = 6,
    /// Picking a thing up.
    PickUp = 7,
    /// Putting a thing down.
    PutDown = 8,
    /// Recovering from running into something.
    Bump = 9,
    /// Landing.
    Land = 10,
    /// Working an object.
    Use = 12,
    /// Thrown into the air.
    Tossed = 16,
    /// Going over after a skid.
    Slip = 17,
    /// Sitting after that.
    Slipped = 18,
    /// Playing out a clip for its driver.
    Act = 19,
    /// Floating, free of gravity.
    Float = 21,
    /// Lunging.
    Lunge = 28,
    /// A monster's bite.
    Bite = 29,
    /// A monster's roar.
    Roar = 30,
}

impl State {
    /// Whether it is standing, walking or running.
    pub fn is_on_foot(self) -> bool {
        matches!(self, Self::Stand | Self::Walk | Self::Run)
    }

    /// The heading holds from the frame after a jump's press until the body stands again.
    pub(super) fn turns(self) -> bool {
        !matches!(self, Self::Jump | Self::Fall | Self::Tossed | Self::Land)
    }
}

impl Body {
    /// Enters a state, and asks for its clip at the character's own speed.
    #[doc(alias = "0x8005b2d8")]
    pub(crate) fn enter(&mut self, level: &Level, state: State, clip: Clip) {
        self.state = state;
        self.ask(level, clip);
    }

    pub(super) fn ask(&mut self, level: &Level, clip: Clip) {
        let rig = self.rig(level);
        let speed = if self.hands.throwing {
            self.animator.speed.into()
        } else {
            rig.character.motion.clip_speed
        };
        self.animator.ask(rig, clip, speed);
    }

    /// Stops walking and turning.
    pub(crate) fn halt(&mut self) {
        self.speed = 0;
        self.wanted = self.heading;
    }

    /// Enters a state in which it takes no step.
    pub(crate) fn stop_for(&mut self, level: &Level, state: State, clip: Clip) {
        self.speed = 0;
        self.enter(level, state, clip);
    }

    /// Stands. The idle starts again even if it is playing, and so do the carrying arms.
    pub(crate) fn stand(&mut self, level: &Level) {
        self.air.airborne = false;
        if self.animator.carrying && !self.hands.throwing {
            self.ask(level, Clip::CARRY);
        }
        self.enter(level, State::Stand, Clip::IDLE);
    }
}

impl Update<'_, '_> {
    /// Runs the handler of the body's state.
    pub(super) fn run_state(&mut self) {
        match self.body.state {
            State::Stand => self.stand(),
            State::Walk | State::Run => self.walk(),
            State::Jump | State::Fall | State::Tossed => self.fly(),
            State::Float => self.float(),
            State::Skid => self.skid(),
            State::Slip => self.slip(),
            State::Slipped => self.sit(),
            State::Climb => self.climb(),
            State::PickUp => self.pick_up(),
            State::PutDown => self.put_down(),
            State::Use => self.work_object(),
            State::Bump => {
                self.body.speed = 0;
                self.stand_when_done();
            }
            State::Land | State::Act | State::Lunge | State::Bite | State::Roar => {
                self.stand_when_done()
            }
        }
    }

    pub(super) fn stand_when_done(&mut self) {
        if self.cues.has(Cues::BASE_DONE) {
            self.body.stand(self.rig.level);
        }
    }

    /// The speed survives this frame, and so a bump at a run gets the run's own clip.
    pub(super) fn begin_bump(&mut self) {
        let clip = if self.intent.runs {
            Clip::BUMP
        } else {
            Clip::SOFT_BUMP
        };
        self.body.enter(self.rig.level, State::Bump, clip);
        self.emit(Event::Bumped);
    }

    /// The body stays where the air left it; the landing clip's first frame brings it down.
    pub(super) fn land(&mut self) {
        let level = self.rig.level;
        self.body.air.airborne = false;
        self.body.air.velocity = [0; 3];
        self.body.stop_for(level, State::Land, Clip::LAND);
        self.emit(Event::Landed);
        let hurts = self.is_player()
            && level.settings.fall_damage
            && self.rig.character.motion.hurt_by_falls;
        if hurts && self.body.air.time >= LONG_FALL {
            self.frame.post_damage(self.body.object, TUMBLE_DAMAGE);
        }
    }

    /// Snaps the body to arm's length from the face that it met, and turns it square on.
    #[doc(alias = "0x80062cf4")]
    pub(super) fn begin_climb(&mut self, clip: Clip, ledge: &Record, rise: i32) {
        let normal = ledge.obstacle.stop.normal.normalized();
        let depth = self.rig.character.skeleton.body.reach().z;
        self.step +=
            (ledge.obstacle.stop.point + normal.mul_down(depth) - self.body.position).flat();
        self.body.wanted = Heading::of(-normal);
        self.body.rise = rise;
        self.body
            .stand_on(self.frame.space(), ledge.obstacle.contact);
        self.body.stop_for(self.rig.level, State::Climb, clip);
        self.emit(Event::Climbed);
    }

    /// The clip's keys carry the body as authored, not fitted to the rise. Its first frame has by
    /// now taken its gap from the old floor; the next clip's will take up the difference from the new.
    #[doc(alias = "0x8005f310")]
    fn climb(&mut self) {
        self.body.floor -= core::mem::take(&mut self.body.rise);
        self.stand_when_done();
    }

    pub(super) fn begin_use(&mut self, object: ObjectId) {
        self.body.hands.reaching_for = Some(object);
        self.body.stop_for(self.rig.level, State::Use, Clip::USE);
    }

    #[doc(alias = "0x8005f584")]
    fn work_object(&mut self) {
        if self.cues.has(Cues::GRAB | Cues::BASE_DONE)
            && let Some(object) = self.body.hands.reaching_for.take()
        {
            behaviour::operate(self.frame, object, self.body.heading);
        }
        self.stand_when_done();
    }

    pub(super) fn begin_skid(&mut self) {
        self.body.timer = SKID_TIME;
        self.body.enter(self.rig.level, State::Skid, Clip::SKID);
        self.emit(Event::Slipped);
    }

    /// The original's motion in the three states of a slip is not known; the timings here are ours.
    #[doc(alias = "0x8005dedc")]
    fn skid(&mut self) {
        if self.glide() && self.body.timer.run_down(self.frame.dt) {
            self.body.enter(self.rig.level, State::Slip, Clip::SLIP);
        }
    }

    fn slip(&mut self) {
        self.body.speed = mul_down(self.body.speed, ONE - SLIP_DRAG);
        if self.glide() && self.cues.has(Cues::BASE_DONE) {
            self.body.state = State::Slipped;
            self.body.speed = 0;
            self.body.timer = SKID_TIME;
            self.frame.post_damage(self.body.object, TUMBLE_DAMAGE);
        }
    }

    fn sit(&mut self) {
        if self.body.timer.run_down(self.frame.dt) {
            self.body.stand(self.rig.level);
        }
    }

    /// No gravity, half speed, and a slow bob about the height last chosen.
    #[doc(alias = "0x8005db28")]
    fn float(&mut self) {
        const BOB_RATE: i32 = 218;
        const BOB_HEIGHT: i32 = 256;
        const RISE_RATE: i32 = 262;
        let dt = self.frame.dt;
        let air = &mut self.body.air;
        self.body.speed /= 2;
        air.float_phase = (air.float_phase + dt.of_rate(BOB_RATE)) % ONE;
        let sink = if self.intent.jump_held {
            -dt.of_rate(RISE_RATE)
        } else if self.intent.grab_held {
            dt.of_rate(RISE_RATE)
        } else if self.body.speed == 0 {
            air.float_height + mul_down(sin(air.float_phase), BOB_HEIGHT) - self.body.position.y
        } else {
            0
        };
        let across = self.body.way.scaled_to(self.body.speed * dt.0);
        self.drift(across, Vec3::down(sink));
        if self.intent.jump_held || self.intent.grab_held {
            self.body.air.float_height = self.body.position.y;
        }
        self.body.floor = self.body.ground;
        let (clip, second_half) = if self.intent.runs {
            (Clip::RUN, Clip::RUN_2)
        } else {
            (Clip::WALK, Clip::WALK_2)
        };
        if ![clip, second_half].contains(&self.body.clip()) {
            self.body.ask(self.rig.level, clip);
        }
    }
}
