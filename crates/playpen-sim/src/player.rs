//! The player: from the pad to what his body is asked to do.

use psx_math::{Heading, ONE, Turn, Vec3, atan2, cos, mul_down, sin};
use psx_pad::{Buttons, Pad};
use serde::{Deserialize, Serialize};

use crate::body::{Body, Intent};
use crate::camera::{Camera, Glance};
use crate::level::{Button, Motion};
use crate::world::Frame;

const JUMP: Buttons = Buttons::CROSS;
const WALK: Buttons = Buttons::SQUARE;
const GRAB: Buttons = Buttons::CIRCLE;
const ACTION: Buttons = Buttons::TRIANGLE;
const CAMERA_BEHIND: Buttons = Buttons::R1;
const GLANCES: [(Buttons, Glance); 3] = [
    (Buttons::L2, Glance::Left),
    (Buttons::R2, Glance::Right),
    (Buttons::L1, Glance::Up),
];

/// An analog byte this near its centre is at rest.
const DEAD_ZONE: i32 = 24;
/// A push smaller than this, of 4096, is no push.
const LEAST_PUSH: i32 = 71;
/// The share of the top speed above which the body runs.
const RUN_THRESHOLD: i32 = 3933;
/// Asked to go further round than this, the body turns on the spot first.
const WIDEST_MOVING_TURN: i32 = 1024;
/// How far from the camera's heading a body held in place can turn.
const HELD_TURN: i32 = 512;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Player {
    pub body: Body,
    /// The buttons of the last frame, against which a press is told.
    pub held: Buttons,
}

impl Player {
    pub fn is_pressing(&self, button: Button) -> bool {
        self.held.contains(match button {
            Button::Jump => JUMP,
            Button::Walk => WALK,
            Button::Grab => GRAB,
            Button::Action => ACTION,
        })
    }

    /// Takes the pad in a frame in which he cannot act. True if jump has just been pressed.
    pub fn sit_out(&mut self, pad: Pad) -> bool {
        let before = core::mem::replace(&mut self.held, pad.buttons);
        pad.buttons.without(before).contains(JUMP)
    }

    pub fn update(&mut self, frame: &mut Frame, camera: &mut Camera, pad: Pad) {
        let pressed = pad
            .buttons
            .without(core::mem::replace(&mut self.held, pad.buttons));
        let (stick, view) = (stick(pad), camera.stick_heading());
        let mut intent = Intent {
            jump: pressed.contains(JUMP) && frame.level.settings.jumping,
            grab: pressed.contains(GRAB),
            action: pressed.contains(ACTION),
            jump_held: pad.buttons.contains(JUMP),
            grab_held: pad.buttons.contains(GRAB),
            ..Intent::default()
        };
        if self.body.is_steerable() {
            let motion = self.body.motion(frame.level);
            let held_near = frame.level.settings.held_faces_away.then_some(view);
            self.steer(motion, stick, view, held_near, &mut intent);
        } else if self.body.hands.throwing && self.body.state.is_on_foot() {
            (self.body.speed, self.body.wanted) = (0, self.body.heading);
        } else {
            intent.push = air_push(stick, view, self.body.heading);
        }
        if pressed.contains(CAMERA_BEHIND) {
            camera.reset(frame.space(), &self.body);
            frame.emit(crate::Event::Cut);
        } else if let Some((_, glance)) =
            GLANCES.iter().find(|(button, _)| pressed.contains(*button))
        {
            camera.glance(*glance, &self.body);
        }
        self.body.update(frame, intent);
    }

    /// Sets the wanted heading, the speed and the way, and what the intent says of them. There is no
    /// acceleration, and letting go stops a turn at once.
    #[doc(alias = "0x8005be24", alias = "0x800590d4")]
    fn steer(
        &mut self,
        motion: &Motion,
        stick: Vec3,
        view: Heading,
        held_near: Option<Heading>,
        intent: &mut Intent,
    ) {
        let body = &mut self.body;
        let push = stick.length().min(ONE);
        let pushed = push >= LEAST_PUSH;
        body.wanted = if pushed {
            view + Turn(atan2(stick.x, stick.z))
        } else {
            body.heading
        };
        if let Some(view) = held_near.filter(|_| body.held_in_place) {
            body.wanted = clamp_without_wrapping(body.wanted, view);
        }
        let turn = body.heading.turn_to(body.wanted);
        let top_speed = if self.held.contains(WALK) {
            motion.walk_speed
        } else {
            motion.run_speed
        };
        let moves = pushed && turn.size() <= WIDEST_MOVING_TURN && !body.held_in_place;
        body.speed = if moves { mul_down(push, top_speed) } else { 0 };
        body.way = body.matrix() * Vec3::ahead(ONE);
        intent.runs = body.speed > mul_down(motion.run_speed, RUN_THRESHOLD);
        intent.pushed = pushed;
        if pushed && body.speed == 0 {
            intent.spot_turn = turn;
        }
    }
}

/// The limits are not wrapped, so with the camera near heading 0 a small turn one way goes the other.
#[doc(alias = "0x8005c3dc")]
fn clamp_without_wrapping(wanted: Heading, view: Heading) -> Heading {
    Heading::new(
        wanted
            .get()
            .clamp(view.get() - HELD_TURN, view.get() + HELD_TURN),
    )
}

/// The stick, ±4096 on each axis, with right as +x and up as +z.
#[doc(alias = "0x8001a888")]
fn stick(pad: Pad) -> Vec3 {
    let axis = |low: Buttons, high: Buttons, analog: i32| {
        let digital =
            ONE * (i32::from(pad.buttons.contains(high)) - i32::from(pad.buttons.contains(low)));
        let live = analog.signum() * (analog.abs() - DEAD_ZONE).max(0);
        let analog = (live * 127 / (127 - DEAD_ZONE) * ONE / 127).clamp(-ONE, ONE);
        if analog.abs() > digital.abs() {
            analog
        } else {
            digital
        }
    };
    let (x, y) = pad.stick.offset();
    Vec3::new(
        axis(Buttons::LEFT, Buttons::RIGHT, x),
        0,
        -axis(Buttons::UP, Buttons::DOWN, y),
    )
}

/// The stick's acceleration in the air: 12 at full, turned into the body's frame, and halved sideways.
fn air_push(stick: Vec3, view: Heading, heading: Heading) -> Vec3 {
    let Vec3 { x, z, .. } = stick.map(|s| s * 8 * 340 / 32768 * 65536 / 1_800_000);
    let (c, s) = (cos(view.get()), sin(view.get()));
    let local = heading.to_local() * Vec3::new((c * x + s * z) >> 12, 0, (c * z - s * x) >> 12);
    Vec3::new(local.x / 2, 0, local.z)
}

#[cfg(test)]
mod tests {
    use psx_pad::Stick;

    use super::*;

    fn analog(x: i32, y: i32) -> Pad {
        Pad {
            stick: Stick::from_offset(x, y),
            ..Pad::IDLE
        }
    }

    #[test]
    fn the_analog_stick_has_a_dead_zone_and_reaches_full() {
        assert_eq!(stick(analog(24, -24)), Vec3::ZERO);
        assert_eq!(stick(analog(27, 0)), Vec3::new(96, 0, 0));
        assert_eq!(stick(analog(128, -127)), Vec3::new(4096, 0, 4096));
    }

    #[test]
    fn each_axis_takes_the_larger_of_stick_and_direction_buttons() {
        let pad = Pad {
            buttons: Buttons::DOWN,
            ..analog(-60, -60)
        };
        assert_eq!(stick(pad), Vec3::new(-1419, 0, -4096));
    }

    /// Measured: (−12, 0, 12) before any rotation, and (−1, 0, 16) before x is halved.
    #[test]
    fn the_sticks_push_in_the_air_is_turned_into_the_bodys_frame() {
        let up_left = stick(Pad::holding(Buttons::UP | Buttons::LEFT));
        assert_eq!(
            air_push(up_left, Heading::new(0), Heading::new(0)),
            Vec3::new(-12 / 2, 0, 12)
        );
        assert_eq!(
            air_push(up_left, Heading::new(1700), Heading::new(1246)),
            Vec3::new(-1 / 2, 0, 16)
        );
    }
}
