//! Off the ground: jumping, falling and floating.

use psx_math::{Vec3, mul_toward_zero};
use serde::{Deserialize, Serialize};

use super::ground::PARALLEL;
use super::move_test::Answer;
use super::{Body, Intent, State, Update};
use crate::level::{Clip, Cues, Level};
use crate::time::Ticks;
use crate::world::{Contact, Event};

const GRAVITY: i32 = 14;
/// Added to gravity while the jump button is held and the lift clock runs.
const LIFT: i32 = -5;
/// A quarter of a second, as a 4.12 fraction.
const LIFT_TIME: i32 = 1024;
/// The horizontal speed lost in a tick, as a 4.12 fraction of it.
const DRAG: i32 = 32;
const FASTEST_FALL: i32 = 4096;
const CROUCHING_JUMP_VELOCITY: i32 = -1000;
/// At this speed or less a jump's forward velocity is [`SLOW_JUMP_FACTOR`] times the speed.
const SLOW_JUMP_SPEED: i32 = 8;
const SLOW_JUMP_FACTOR: i32 = 12;
const FALL_FACTOR: i32 = 40;
/// Rising within this squared distance of its launch, a body is held off a wall and not stopped by it.
const NEAR_LAUNCH: i64 = 1 << 18;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Air {
    pub airborne: bool,
    /// In the body's frame, in units per 64 ticks.
    pub velocity: [i16; 3],
    /// How much longer holding the jump button lifts, as a 4.12 fraction of a second.
    pub lift_clock: i32,
    /// The time in the air since the lift ended.
    pub time: Ticks,
    /// It has met a wall or a ceiling, and can no longer be pushed or lifted.
    pub has_hit: bool,
    launch_point: Vec3,
    /// The height that a floating body bobs about.
    pub float_height: i32,
    pub float_phase: i32,
}

impl Air {
    fn set_velocity(&mut self, velocity: Vec3) {
        self.velocity = velocity.to_array().map(|c| c as i16);
    }

    fn stop_sideways(&mut self) {
        self.velocity = [0, self.velocity[1], 0];
    }

    /// This frame's moves in the body's frame: two if the lift ends during it.
    ///
    /// Each part's length is rounded down by itself, so such a frame loses a tick.
    #[doc(alias = "0x80061330")]
    fn integrate(&mut self, intent: &Intent, dt: Ticks) -> [Vec3; 2] {
        let lifts =
            self.velocity[1] < 0 && intent.jump_held && self.lift_clock > 0 && !self.has_hit;
        let ticks = |fraction: i32| Ticks(mul_toward_zero(fraction, Ticks::SECOND.0));
        if !lifts {
            self.lift_clock = 0;
            return [self.accelerate(intent.push, 0, dt), Vec3::ZERO];
        }
        self.lift_clock -= dt.fraction();
        if self.lift_clock >= 0 {
            return [self.accelerate(intent.push, LIFT, dt), Vec3::ZERO];
        }
        let over = -core::mem::take(&mut self.lift_clock);
        let lifted = self.accelerate(intent.push, LIFT, ticks(dt.fraction() - over));
        [lifted, self.accelerate(intent.push, 0, ticks(over))]
    }

    fn accelerate(&mut self, push: Vec3, lift: i32, time: Ticks) -> Vec3 {
        if self.lift_clock <= 0 {
            self.time += time;
        }
        let velocity = Vec3::from(self.velocity);
        let t = time.0;
        let drag = velocity
            .flat()
            .scaled_to(mul_toward_zero(-DRAG, velocity.flat().length()));
        let acceleration = (if self.has_hit { drag } else { drag + push }).with_y(GRAVITY + lift);
        let next = velocity + acceleration * t;
        self.set_velocity(next.with_y(next.y.min(FASTEST_FALL)));
        ((acceleration * t * t).map(|c| c / 2) + velocity * t).map(|c| c >> 6)
    }
}

impl Body {
    /// Sets the velocity from one in the world, by the heading before this frame's turn.
    #[doc(alias = "0x80060f1c")]
    fn launch(&mut self, forward: Vec3, vertical: i32, lift_clock: i32) {
        self.air = Air {
            lift_clock,
            launch_point: self.position,
            ..Air::default()
        };
        self.air
            .set_velocity(self.heading.to_local() * forward + Vec3::down(vertical));
    }

    fn leave_ground(&mut self) {
        self.air.airborne = true;
        self.support = None;
    }

    pub(crate) fn fall(&mut self, level: &Level) {
        self.launch(self.way.scaled_to(FALL_FACTOR * self.speed), 0, 0);
        self.leave_ground();
        self.enter(level, State::Fall, Clip::FALL);
    }

    /// Throws it into the air with a velocity given in the world.
    pub(crate) fn toss(&mut self, level: &Level, velocity: Vec3) {
        self.launch(velocity.flat(), velocity.y, 0);
        self.leave_ground();
        self.enter(level, State::Tossed, Clip::RUNNING_JUMP);
    }

    pub(crate) fn begin_floating(&mut self, level: &Level) {
        self.air = Air::default();
        self.air.float_height = self.position.y;
        self.support = None;
        self.enter(level, State::Float, Clip::WALK);
    }
}

impl Update<'_, '_> {
    /// Only a jump from a run has no crouch.
    pub(super) fn begin_jump(&mut self, running: bool) {
        let motion = &self.rig.character.motion;
        let body = &mut *self.body;
        let factor = if body.speed > SLOW_JUMP_SPEED {
            motion.jump_factor
        } else {
            SLOW_JUMP_FACTOR
        };
        let (vertical, clip) = if running {
            (motion.jump_velocity, Clip::RUNNING_JUMP)
        } else {
            (CROUCHING_JUMP_VELOCITY, Clip::CROUCH)
        };
        body.launch(body.way.scaled_to(factor * body.speed), vertical, LIFT_TIME);
        body.enter(self.rig.level, State::Jump, clip);
    }

    #[doc(alias = "0x8005ec9c", alias = "0x8005f1b4")]
    pub(super) fn fly(&mut self) {
        if !self.body.air.airborne && self.cues.has(Cues::TAKE_OFF) {
            self.body.leave_ground();
            self.emit(Event::Jumped);
        }
        if self.body.air.airborne {
            self.air_move(false);
        }
    }

    /// A wall or a ceiling runs the whole move again from within it, so the body falls twice that frame.
    #[doc(alias = "0x8005ee78")]
    fn air_move(&mut self, nested: bool) {
        let matrix = self.body.matrix();
        let [first, second] = self.body.air.integrate(&self.intent, self.frame.dt);
        let mut by = matrix * first + matrix * second;
        let to_ground = self.body.ground - self.body.position.y;
        if by.y >= to_ground {
            by.y = to_ground;
            if to_ground == 0 {
                return self.land_on(self.body.ground, None);
            }
        }
        for part in [by.flat(), Vec3::down(by.y)] {
            if part != Vec3::ZERO && self.body.air.airborne {
                self.take_part(part, nested);
            }
        }
    }

    /// Takes the horizontal or the vertical part of an air move, as far as what it meets allows.
    fn take_part(&mut self, part: Vec3, nested: bool) {
        let answer = self.try_move(part);
        let body = &mut *self.body;
        let air = &mut body.air;
        let rising = air.velocity[1] < 0;
        let head_on = !(self.rig.character.motion.head_on_limit..PARALLEL).contains(&body.slant);
        let from_launch = (body.position - air.launch_point).flat();
        match answer {
            Answer::Clear => body.position += part,
            Answer::Landed { floor, contact } => self.land_on(floor, contact),
            Answer::Wall { .. } if rising && from_launch.dot_wide(from_launch) < NEAR_LAUNCH => {
                body.position.y += part.y
            }
            Answer::Wall { .. } if nested => {
                if !head_on {
                    air.stop_sideways();
                }
                body.position += part;
            }
            Answer::Wall { .. } => {
                air.has_hit = true;
                air.stop_sideways();
                if rising && head_on {
                    air.velocity[1] = 0;
                }
                self.air_move(true);
            }
            Answer::Overhead { slide } if !nested && part.y < 0 && air.velocity[1] <= 0 => {
                air.has_hit = true;
                let speed = Vec3::from(air.velocity).length();
                air.set_velocity(body.heading.to_local() * slide.scaled_to(speed));
                self.air_move(true);
            }
            Answer::Overhead { .. } => {
                air.stop_sideways();
                body.position.y += part.y;
            }
        }
    }

    fn land_on(&mut self, floor: i32, contact: Option<Contact>) {
        self.body.floor = floor;
        self.body.stand_on(self.frame.space(), contact);
        self.land();
    }

    /// Moves a floating body as far as it can go, sliding along a wall that it meets at a slant.
    pub(super) fn drift(&mut self, across: Vec3, vertical: Vec3) {
        if across != Vec3::ZERO {
            let limit = self.rig.character.motion.head_on_limit;
            let moved = match self.try_move(across) {
                Answer::Wall {
                    slant: Some(slant),
                    slide,
                } if slant >= limit => {
                    let along = slide.flat().scaled_to(across.length());
                    self.try_move(along).is_clear().then_some(along)
                }
                Answer::Clear | Answer::Overhead { .. } => Some(across),
                Answer::Wall { .. } | Answer::Landed { .. } => None,
            };
            self.body.position += moved.unwrap_or_default();
        }
        let blocked = vertical == Vec3::ZERO
            || match self.try_move(vertical) {
                Answer::Clear => false,
                Answer::Landed { .. } => vertical.y > 0,
                Answer::Overhead { .. } => vertical.y < 0,
                Answer::Wall { .. } => true,
            };
        if !blocked {
            self.body.position += vertical;
        }
    }
}
