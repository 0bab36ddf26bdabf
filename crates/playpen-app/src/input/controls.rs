//! What is held, and the pad that it makes.

use glam::Vec2;
use psx_pad::{Pad, Stick};

use super::{Action, Control, Device, PadStyle};
use crate::Settings;

/// The game ignores this much of each of a stick's axes, and has this much more to its end.
const GAME_DEAD_ZONE: f32 = 24.0;
const GAME_TRAVEL: f32 = 103.0;
/// The game runs only at the very end of the stick and rounds down twice on the way, so a full push
/// is sent as a little more.
const OVERSHOOT: f32 = 1.02;

#[derive(Clone, Debug, Default)]
pub(crate) struct Controls {
    held: Vec<Control>,
    /// Pressed since the last sample, so that the briefest tap is seen.
    tapped: Vec<Control>,
    pub stick: Vec2,
    /// What was last used, and so what prompts should name.
    pub device: Device,
    pub style: PadStyle,
}

impl Controls {
    pub fn press(&mut self, control: Control) {
        if !self.held.contains(&control) {
            self.held.push(control);
            self.tapped.push(control);
        }
        self.device = control.device();
    }

    pub fn release(&mut self, control: Control) {
        self.held.retain(|held| *held != control);
    }

    pub fn release_all(&mut self, device: Device) {
        self.held.retain(|held| held.device() != device);
        if device == Device::Gamepad {
            self.stick = Vec2::ZERO;
        }
    }

    /// Forgets all but the directions held, so that what closed a menu does not also jump.
    pub fn keep_only_moves(&mut self, settings: &Settings) {
        let moves = Action::MOVES.map(Some);
        self.held
            .retain(|control| moves.contains(&settings.bindings.action(*control)));
        self.tapped.clear();
    }

    pub fn held(&self) -> &[Control] {
        &self.held
    }

    /// Whether an action is held, or has been since the last sample.
    pub fn wants(&self, action: Action, settings: &Settings) -> bool {
        let mut down = self.held.iter().chain(&self.tapped);
        down.any(|control| settings.bindings.action(*control) == Some(action))
    }

    /// The pad for one step.
    pub fn sample(&mut self, settings: &Settings) -> Pad {
        let mut pad = Pad {
            stick: shaped(self.stick, settings),
            ..Pad::IDLE
        };
        for action in Action::ALL {
            if self.wants(*action, settings) {
                pad.buttons |= action.on_pad();
            }
        }
        self.tapped.clear();
        pad
    }
}

/// The console's stick for a push of a modern one. The game's own dead zone is square and its gate
/// reaches the corners, so both are undone here: the direction is kept, and any direction can run.
fn shaped(push: Vec2, settings: &Settings) -> Stick {
    let dead = f32::from(settings.dead_zone) / 100.0;
    let full = f32::from(settings.stick_range) / 100.0;
    let strength = ((push.length() - dead) / (full - dead).max(0.01)).clamp(0.0, 1.0);
    let wanted = push.normalize_or_zero() * strength * OVERSHOOT;
    let offset = |axis: f32| match (axis * GAME_TRAVEL).round() {
        0.0 => 0,
        travel => (travel + GAME_DEAD_ZONE.copysign(travel)) as i32,
    };
    Stick::from_offset(offset(wanted.x), offset(wanted.y))
}
