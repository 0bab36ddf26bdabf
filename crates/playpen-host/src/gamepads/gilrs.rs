//! Gamepads on the systems where gilrs needs no development package.

use gilrs::{Axis, Button as Theirs, EventType, Gamepad, Gilrs};
use glam::Vec2;
use playpen_app::input::{Button, Input, PadStyle};

/// Every gamepad that is plugged in, now or later, as one.
pub(super) struct Gamepads {
    gilrs: Option<Gilrs>,
    inputs: Vec<Input>,
}

impl Gamepads {
    pub fn new() -> Self {
        let gilrs = Gilrs::new().ok();
        let present = gilrs.iter().flat_map(Gilrs::gamepads);
        let inputs = present.map(|(_, pad)| connected(pad)).collect();
        Self { gilrs, inputs }
    }

    pub fn poll(&mut self) -> Vec<Input> {
        while let Some(gilrs) = &mut self.gilrs
            && let Some(event) = gilrs.next_event()
        {
            let pad = gilrs.gamepad(event.id);
            self.inputs.extend(match event.event {
                EventType::ButtonPressed(theirs, _) => {
                    button(theirs).map(|ours| Input::Press(ours.into()))
                }
                EventType::ButtonReleased(theirs, _) => {
                    button(theirs).map(|ours| Input::Release(ours.into()))
                }
                EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY, ..) => {
                    Some(Input::Stick(Vec2::new(
                        pad.value(Axis::LeftStickX),
                        -pad.value(Axis::LeftStickY),
                    )))
                }
                EventType::Connected => Some(connected(pad)),
                EventType::Disconnected => Some(Input::PadDisconnected),
                _ => None,
            });
        }
        std::mem::take(&mut self.inputs)
    }
}

fn connected(pad: Gamepad<'_>) -> Input {
    Input::PadConnected(pad.vendor_id().map(PadStyle::of_vendor).unwrap_or_default())
}

fn button(theirs: Theirs) -> Option<Button> {
    Some(match theirs {
        Theirs::South => Button::South,
        Theirs::East => Button::East,
        Theirs::West => Button::West,
        Theirs::North => Button::North,
        Theirs::LeftTrigger => Button::LeftShoulder,
        Theirs::RightTrigger => Button::RightShoulder,
        Theirs::LeftTrigger2 => Button::LeftTrigger,
        Theirs::RightTrigger2 => Button::RightTrigger,
        Theirs::Select => Button::Select,
        Theirs::Start => Button::Start,
        Theirs::LeftThumb => Button::LeftStick,
        Theirs::RightThumb => Button::RightStick,
        Theirs::DPadUp => Button::Up,
        Theirs::DPadDown => Button::Down,
        Theirs::DPadLeft => Button::Left,
        Theirs::DPadRight => Button::Right,
        _ => return None,
    })
}
