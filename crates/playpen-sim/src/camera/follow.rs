//! The follow camera's eye: a mass that is pushed after the player, and parks behind him when he stops.

use psx_math::{Matrix, ONE, Vec3};
use serde::{Deserialize, Serialize};

use super::Subject;
use super::look::Look;
use super::obstacles::Rescue;
use crate::level::CameraStyle;
use crate::time::Ticks;

const ORBIT_SPEED: i32 = 512;
const TOP_SPEED: i32 = 2796;
const NEAREST: i32 = 1024;
/// Nearer than this to a player who comes at it, the eye dodges aside.
const DODGE_DISTANCE: i32 = 2048;
/// Nearer than this it backs away.
const BACK_OFF_DISTANCE: i32 = 4096;
const DODGE_PUSH: i32 = 74;
/// How far the eye's height may stray from its usual one.
const HEIGHT_SLACK: i32 = 1512;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Side {
    Left = -1,
    Right = 1,
}

/// What is remembered of the pushes on one axis, so that the eye does not rock about a still player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct PushRecord {
    positive: bool,
    negative: bool,
    locked: bool,
}

impl PushRecord {
    fn of(push: i32) -> Self {
        Self {
            positive: push > 0,
            negative: push < 0,
            locked: false,
        }
    }

    /// Lets a push through unless it reverses the last, which locks the axis.
    fn filter(&mut self, push: i32) -> i32 {
        let reverses = push != 0 && *self != Self::default() && *self != Self::of(push);
        *self = if self.locked || reverses {
            Self {
                locked: true,
                ..Self::default()
            }
        } else {
            Self::of(push)
        };
        if self.locked { 0 } else { push }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Follow {
    pub eye: Vec3,
    pub velocity: Vec3,
    /// It has come to a stop, and from there orbits to its place.
    parked: bool,
    /// It is straight behind the player.
    astern: bool,
    /// It is at its distance.
    spaced: bool,
    height_ok: bool,
    dodge: Option<Side>,
    last_dodge: Option<Side>,
    /// How much longer the last dodge's side is preferred, as a 4.12 fraction of a second.
    dodge_memory: i32,
    pushes: [PushRecord; 3],
}

/// How the eye is to move this frame.
#[derive(Default)]
struct Drive {
    push: Vec3,
    sight_blocked: bool,
    /// An orbit is going round toward the player's left.
    leftward: bool,
    then_park: bool,
}

impl Follow {
    pub(super) fn parked_at(eye: Vec3) -> Self {
        Self {
            eye,
            parked: true,
            astern: true,
            spaced: true,
            height_ok: true,
            ..Self::default()
        }
    }

    #[doc(alias = "0x80027304")]
    pub(super) fn step(&mut self, subject: &Subject, look: &mut Look, view: Matrix, dt: Ticks) {
        let to_anchor = subject.anchor - self.eye;
        let before = to_anchor.flat().length();
        if self.dodge_memory > 0 {
            self.dodge_memory -= dt.fraction();
        }
        let active = subject.body.speed != 0 || subject.body.moved;
        let drive = if !active && self.parked && self.height_ok {
            Ok(self.orbit(subject, to_anchor, before))
        } else {
            self.pursue(subject, look, view, before, active)
        };
        match drive {
            Ok(drive) => {
                let after = self.travel(subject, &drive, before, dt);
                let usual = look.point.y + subject.settings.lift - subject.height;
                self.eye.y = self.eye.y.clamp(usual - HEIGHT_SLACK, usual + HEIGHT_SLACK);
                look.follow(subject, after, dt);
            }
            Err(Rescue(eye)) => {
                *self = Self::parked_at(eye);
                *look = Look::at_rest(subject);
            }
        }
    }

    /// Circles a still player at a steady speed until it is behind him, or something is in the way.
    #[doc(alias = "0x800284f4")]
    fn orbit(&mut self, subject: &Subject, to_anchor: Vec3, distance: i32) -> Drive {
        let mut velocity = Vec3::ZERO;
        if !self.spaced {
            let inward = if distance < subject.settings.distance {
                -ORBIT_SPEED
            } else {
                ORBIT_SPEED
            };
            velocity += to_anchor.flat().scaled_to(inward);
        }
        let leftward = (subject.matrix.transposed() * to_anchor).x <= 0;
        if !self.astern {
            let across = Vec3::new(to_anchor.z, 0, to_anchor.x.wrapping_neg());
            velocity += (if leftward { -across } else { across }).scaled_to(ORBIT_SPEED);
        }
        // Once in place there is no move for a contact to stop.
        let in_place = self.astern && self.spaced;
        if !in_place
            && (subject.feel(self.eye, velocity).is_some()
                || subject.check_sight(self.eye, true).is_some())
        {
            velocity = Vec3::ZERO;
            self.astern = true;
            self.spaced = true;
        }
        self.velocity = velocity;
        Drive {
            leftward,
            ..Drive::default()
        }
    }

    /// The push after a moving player.
    fn pursue(
        &mut self,
        subject: &Subject,
        look: &Look,
        view: Matrix,
        distance: i32,
        active: bool,
    ) -> Result<Drive, Rescue> {
        self.parked = false;
        self.astern = false;
        self.spaced = false;
        let facing = view * (subject.matrix * Vec3::ahead(ONE / 2));
        let mut push = self.make_way(subject, facing, distance)?;
        let eye = self.eye;
        let toward_goal = |strength| (subject.goal() - eye).flat().scaled_to(strength);
        if distance > subject.settings.distance {
            push += toward_goal(subject.unless_floating(16, 10));
        }
        let vertical = subject.vertical_push(eye, look.point.y)?;
        push.y = vertical.unwrap_or(0);
        self.height_ok = vertical.is_none();
        push += subject.feel(eye, push).unwrap_or_default();
        let blocked = subject.check_sight(eye, false);
        if let Some(off_obstacle) = blocked {
            push += off_obstacle + toward_goal(subject.unless_floating(32, 20));
        }
        let drag = self.velocity.scaled_to(-(self.velocity.length() >> 5));
        if drag == Vec3::ZERO && push == Vec3::ZERO {
            self.velocity = Vec3::ZERO;
        }
        push += drag;
        if active {
            self.record_pushes_with_z_under_y(push);
        } else {
            push = Vec3::from(core::array::from_fn(|axis| {
                self.pushes[axis].filter(push[axis])
            }));
        }
        let then_park = !active && push == Vec3::ZERO;
        if then_park {
            self.velocity = Vec3::ZERO;
        }
        Ok(Drive {
            push,
            sight_blocked: blocked.is_some(),
            leftward: false,
            then_park,
        })
    }

    /// The original files the sign of the z push under y's flags.
    #[doc(alias = "0x80028250")]
    fn record_pushes_with_z_under_y(&mut self, push: Vec3) {
        let y = PushRecord {
            positive: push.y > 0 || push.z > 0,
            negative: push.y < 0 || push.z < 0,
            locked: false,
        };
        self.pushes = [PushRecord::of(push.x), y, PushRecord::default()];
    }

    /// Backs away from a player who faces the lens, and dodges him when he is close.
    fn make_way(&mut self, subject: &Subject, facing: Vec3, distance: i32) -> Result<Vec3, Rescue> {
        if facing.z > 0 && self.dodge.is_none() {
            return Ok(Vec3::ZERO);
        }
        if distance > DODGE_DISTANCE {
            self.dodge = None;
            let ahead_of_eye = (subject.matrix.transposed() * (subject.anchor - self.eye)).z > 0;
            let away = subject.unless_floating(18, 9) * if ahead_of_eye { -1 } else { 1 };
            return Ok(if distance <= BACK_OFF_DISTANCE {
                subject.matrix * Vec3::ahead(away)
            } else {
                Vec3::ZERO
            });
        }
        if subject.settings.style == CameraStyle::Low {
            subject.rescue(self.eye)?;
            return Ok(Vec3::ZERO);
        }
        let side = self
            .dodge
            .unwrap_or_else(|| self.begin_dodge(subject, facing));
        Ok(subject.matrix
            * Vec3::new(
                DODGE_PUSH * side as i32,
                0,
                subject.unless_floating(-18, -37),
            ))
    }

    #[doc(alias = "0x80027774")]
    fn begin_dodge(&mut self, subject: &Subject, facing: Vec3) -> Side {
        let fresh = if facing.x >= 0 {
            Side::Right
        } else {
            Side::Left
        };
        let preferred = match self.last_dodge {
            Some(last) if self.dodge_memory > 0 => last,
            _ => fresh,
        };
        let aside =
            subject.anchor + subject.matrix * Vec3::new(DODGE_DISTANCE, 0, 0) * preferred as i32;
        let trace = subject.space.level.grid.trace(subject.anchor, aside);
        let side = match preferred {
            _ if trace.any_stop().is_none() => preferred,
            Side::Left => Side::Right,
            Side::Right => Side::Left,
        };
        self.dodge = Some(side);
        self.last_dodge = Some(side);
        self.dodge_memory = ONE;
        side
    }

    /// Moves the eye, and returns its distance from the anchor before that is brought within limits.
    fn travel(&mut self, subject: &Subject, drive: &Drive, before: i32, dt: Ticks) -> i32 {
        let wanted = subject.settings.distance;
        let old_velocity = self.velocity;
        dt.advance(&mut self.eye, &mut self.velocity, drive.push);
        let from_anchor = self.eye - subject.anchor;
        let after = from_anchor.flat().length();
        if self.parked {
            self.spaced |=
                (before < wanted && wanted <= after) || (after <= wanted && wanted < before);
            if !self.astern
                && drive.leftward == ((subject.matrix.transposed() * from_anchor).x <= 0)
            {
                self.astern = true;
                self.spaced = true;
            }
        }
        if self.velocity.length() > TOP_SPEED {
            self.velocity = self.velocity.scaled_to(TOP_SPEED);
        }
        let reversed = !drive.sight_blocked
            && old_velocity.normalized().dot(self.velocity.normalized()) / ONE < 0;
        if reversed {
            self.velocity = Vec3::ZERO;
        }
        self.parked |= drive.then_park
            || reversed
            || (drive.push == Vec3::ZERO && self.velocity == Vec3::ZERO);
        let allowed = after.min(subject.settings.max_distance).max(NEAREST);
        if allowed != after {
            self.eye = (subject.anchor + from_anchor.flat().scaled_to(allowed)).with_y(self.eye.y);
        }
        after
    }
}
