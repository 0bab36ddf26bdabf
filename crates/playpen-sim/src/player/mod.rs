//! The player: from the frame's input to what his body is asked to do.

mod input;
mod mechanisms;

use psx_math::{Heading, ONE, Turn, Vec3, atan2, cos, mul_down, sin};
use psx_pad::Buttons;
use serde::{Deserialize, Serialize};

pub(crate) use input::Input;

use crate::body::{Body, Intent, State, Update};
use crate::camera::{Camera, Glance};
use crate::level::{Button, Level, ObjectId};
use crate::math::Turning;
use crate::world::{Event, Frame, Nearby};

const CAMERA_BEHIND: Buttons = Buttons::R1;
const GLANCES: [(Buttons, Glance); 3] = [
    (Buttons::L2, Glance::Left),
    (Buttons::R2, Glance::Right),
    (Buttons::L1, Glance::Up),
];

/// A push smaller than this, of 4096, is no push.
const LEAST_PUSH: i32 = 71;
/// The share of the top speed above which the body runs.
const RUN_THRESHOLD: i32 = 3933;
/// Asked to go further round than this, the body turns on the spot first.
const WIDEST_MOVING_TURN: i32 = 1024;
/// How far from the camera's heading a body held in place can turn.
const HELD_TURN: i32 = 512;
/// A full stick's push in the air, which is 12 once multiplied and divided by the next two.
const AIR_PUSH: i32 = 340;
const PUSH_SCALE: i32 = 65536;
const PUSH_DIVISOR: i32 = 1_800_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Player {
    pub body: Body,
    /// The buttons of the last frame that heeded the pad, against which a press is told.
    pub held: Buttons,
    /// The object that he stood on after his last update.
    pub footing: Option<ObjectId>,
}

impl Player {
    #[doc(alias = "0x8005a068")]
    pub fn update(&mut self, frame: &mut Frame, camera: &mut Camera, input: &Input) {
        self.held = input.held;
        let intent = self.control(frame.level, input, camera.stick_heading());
        self.work_camera(frame, camera, input);

        let mut nearby = Nearby::new();
        let mut update = Update::begin(&mut self.body, frame, intent, &mut nearby);
        mechanisms::run(&mut update);
        update.finish();

        self.notice_footing(frame);
    }

    /// What the input asks of the body, with the stick turned by the camera's heading, `view`.
    fn control(&mut self, level: &Level, input: &Input, view: Heading) -> Intent {
        let mut intent = Intent {
            jump: input.presses(Button::Jump) && level.settings.jumping,
            grab: input.presses(Button::Grab),
            action: input.presses(Button::Action),
            jump_held: input.holds(Button::Jump),
            grab_held: input.holds(Button::Grab),
            ..Intent::default()
        };
        if self.body.is_steerable() {
            self.steer(level, input, view, &mut intent);
        } else if self.body.hands.throwing && self.body.state.is_on_foot() {
            self.body.halt();
        } else {
            intent.push = air_push(input.stick, view, self.body.heading);
        }
        intent
    }

    /// Sets the wanted heading, the speed and the way, and what the intent says of them. There is no
    /// acceleration, and letting go stops a turn at once.
    #[doc(alias = "0x8005be24", alias = "0x800590d4")]
    fn steer(&mut self, level: &Level, input: &Input, view: Heading, intent: &mut Intent) {
        let body = &mut self.body;
        let motion = body.motion(level);
        let push = input.stick.length().min(ONE);
        let pushed = push >= LEAST_PUSH;
        body.wanted = if pushed {
            view + Turn(atan2(input.stick.x, input.stick.z))
        } else {
            body.heading
        };
        if body.held_in_place && level.settings.held_faces_away {
            body.wanted = clamp_without_wrapping(body.wanted, view);
        }
        let turn = body.heading.turn_to(body.wanted);
        let top_speed = if input.holds(Button::Walk) {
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

    fn work_camera(&self, frame: &mut Frame, camera: &mut Camera, input: &Input) {
        let is_pressed = |button| input.pressed.contains(button);
        if is_pressed(CAMERA_BEHIND) {
            camera.reset(frame.space(), &self.body);
            frame.emit(Event::Cut);
        } else if let Some((_, glance)) = GLANCES.iter().find(|(button, _)| is_pressed(*button)) {
            camera.glance(*glance, &self.body);
        }
    }

    /// Tells an object that he has just come to stand on it, in time for its turn in this frame.
    fn notice_footing(&mut self, frame: &mut Frame) {
        let is_climbing = self.body.state == State::Climb;
        let footing = if is_climbing {
            None
        } else {
            self.body.standing_on()
        };
        if footing != self.footing
            && let Some(id) = footing
        {
            self.body.tread_on(frame, id);
        }
        self.footing = footing;
    }
}

/// The limits are not wrapped, so with the camera near heading 0 a small turn one way goes the other.
#[doc(alias = "0x8005c3dc")]
fn clamp_without_wrapping(wanted: Heading, view: Heading) -> Heading {
    let view = view.get();
    Heading::new(wanted.get().clamp(view - HELD_TURN, view + HELD_TURN))
}

/// The stick's acceleration in the air: 12 at full, turned into the body's frame, and halved sideways.
#[doc(alias = "0x80061330")]
fn air_push(stick: Vec3, view: Heading, heading: Heading) -> Vec3 {
    // The original converts units in two steps. Each rounds toward zero, so they cannot be merged.
    let Vec3 { x, z, .. } = stick.map(|axis| axis * AIR_PUSH / ONE * PUSH_SCALE / PUSH_DIVISOR);
    let c = cos(view.get());
    let s = sin(view.get());
    let local = heading.to_local() * Vec3::new((c * x + s * z) >> 12, 0, (c * z - s * x) >> 12);
    Vec3::new(local.x / 2, 0, local.z)
}

#[cfg(test)]
mod tests {

    use super::*;

    /// Measured: (−12, 0, 12) before any rotation, and (−1, 0, 16) before x is halved.
    #[test]
    fn the_sticks_push_in_the_air_is_turned_into_the_bodys_frame() {
        let up_left = Vec3::new(-ONE, 0, ONE);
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
