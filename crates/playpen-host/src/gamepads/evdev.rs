//! Gamepads on Linux, read from the kernel's event devices with no library between.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, thread};

use evdev::{AbsoluteAxisCode as Axis, Device, EventSummary, KeyCode as Code};
use glam::Vec2;
use playpen_app::input::{Button, Input, PadStyle};

const DEVICES: &str = "/dev/input";
const SCAN_PERIOD: Duration = Duration::from_secs(1);

/// Every gamepad that is plugged in, now or later, as one.
pub(super) struct Gamepads {
    inputs: Receiver<Input>,
    /// The scan goes on for as long as this is held.
    _wanted: Arc<()>,
}

impl Gamepads {
    pub fn new() -> Self {
        let (sender, inputs) = mpsc::channel();
        let wanted = Arc::new(());
        let still_wanted = Arc::downgrade(&wanted);
        thread::spawn(move || {
            let mut scanner = Scanner::default();
            while still_wanted.strong_count() > 0 {
                scanner.scan(&sender);
                thread::sleep(SCAN_PERIOD);
            }
        });
        Self {
            inputs,
            _wanted: wanted,
        }
    }

    pub fn poll(&mut self) -> Vec<Input> {
        self.inputs.try_iter().collect()
    }
}

#[derive(Default)]
struct Scanner {
    /// The inode and change time of each node that has been tried. A new node may not be readable
    /// until it has been given to the user, which changes that time.
    tried: BTreeSet<(u64, i64, i64)>,
    /// The inodes that are being read.
    open: Arc<Mutex<BTreeSet<u64>>>,
}

impl Scanner {
    fn scan(&mut self, sender: &Sender<Input>) {
        let nodes = fs::read_dir(DEVICES).into_iter().flatten().flatten();
        for node in nodes.filter(|node| node.file_name().as_encoded_bytes().starts_with(b"event")) {
            let Ok(status) = node.metadata() else {
                continue;
            };
            let inode = status.ino();
            if !self
                .tried
                .insert((inode, status.ctime(), status.ctime_nsec()))
            {
                continue;
            }
            if let Ok(device) = Device::open(node.path())
                && let Some(keys) = device.supported_keys()
                && keys.contains(Code::BTN_SOUTH)
                && self.open.lock().is_ok_and(|mut open| open.insert(inode))
            {
                let sender = sender.clone();
                let open = Arc::clone(&self.open);
                thread::spawn(move || {
                    read(device, &sender);
                    open.lock().map(|mut open| open.remove(&inode)).ok();
                });
            }
        }
    }
}

/// Passes a device's events on until it is unplugged or nobody listens.
fn read(mut device: Device, sender: &Sender<Input>) -> Option<()> {
    let axes = device.get_absinfo().ok()?;
    let axes = axes
        .map(|(axis, info)| (axis, [info.minimum(), info.maximum()]))
        .collect();
    let mut pad = Translator::new(PadStyle::of_vendor(device.input_id().vendor()), axes);
    sender.send(Input::PadConnected(pad.style)).ok()?;
    while let Ok(events) = device.fetch_events() {
        for input in events.flat_map(|event| pad.translate(event.destructure())) {
            sender.send(input).ok()?;
        }
    }
    sender.send(Input::PadDisconnected).ok()
}

/// Turns one device's events into inputs.
struct Translator {
    style: PadStyle,
    /// The least and greatest value of each axis.
    axes: Vec<(Axis, [i32; 2])>,
    stick: Vec2,
    held: Vec<Button>,
}

impl Translator {
    fn new(style: PadStyle, axes: Vec<(Axis, [i32; 2])>) -> Self {
        Self {
            style,
            axes,
            stick: Vec2::ZERO,
            held: Vec::new(),
        }
    }

    fn translate(&mut self, event: EventSummary) -> Vec<Input> {
        match event {
            EventSummary::Key(_, code, value) => {
                self.set(self.button(code).map(|button| (button, value != 0)))
            }
            EventSummary::AbsoluteAxis(_, axis, value) => {
                let mut ranges = self.axes.iter().filter(|(_, [lo, hi])| lo < hi);
                let Some((_, ends)) = ranges.find(|(known, _)| *known == axis) else {
                    return Vec::new();
                };
                let [lo, hi] = ends.map(|end| end as f32);
                self.axis(axis, (value as f32 - lo) / (hi - lo) * 2.0 - 1.0)
            }
            _ => Vec::new(),
        }
    }

    /// `at` is from −1 to 1.
    fn axis(&mut self, axis: Axis, at: f32) -> Vec<Input> {
        // A pad with pedal axes has its triggers there, and its right stick on Z and RZ.
        let pedals = self.axes.iter().any(|(axis, _)| *axis == Axis::ABS_BRAKE);
        let triggers = if pedals {
            [Axis::ABS_BRAKE, Axis::ABS_GAS]
        } else {
            [Axis::ABS_Z, Axis::ABS_RZ]
        };
        match axis {
            Axis::ABS_X | Axis::ABS_Y => {
                self.stick[usize::from(axis == Axis::ABS_Y)] = at;
                vec![Input::Stick(self.stick)]
            }
            Axis::ABS_HAT0X => self.set([(Button::Left, at < -0.5), (Button::Right, at > 0.5)]),
            Axis::ABS_HAT0Y => self.set([(Button::Up, at < -0.5), (Button::Down, at > 0.5)]),
            _ if axis == triggers[0] => self.set([(Button::LeftTrigger, at > 0.2)]),
            _ if axis == triggers[1] => self.set([(Button::RightTrigger, at > 0.2)]),
            _ => Vec::new(),
        }
    }

    fn set(&mut self, buttons: impl IntoIterator<Item = (Button, bool)>) -> Vec<Input> {
        let mut inputs = Vec::new();
        for (button, down) in buttons {
            if down && !self.held.contains(&button) {
                self.held.push(button);
                inputs.push(Input::Press(button.into()));
            } else if !down && self.held.contains(&button) {
                self.held.retain(|held| *held != button);
                inputs.push(Input::Release(button.into()));
            }
        }
        inputs
    }

    fn button(&self, code: Code) -> Option<Button> {
        // "North" and "west" are the older X and Y, and the drivers of lettered pads send them by letter.
        let by_letter = self.style == PadStyle::Letters;
        Some(match code {
            Code::BTN_SOUTH => Button::South,
            Code::BTN_EAST => Button::East,
            Code::BTN_NORTH if by_letter => Button::West,
            Code::BTN_WEST if by_letter => Button::North,
            Code::BTN_NORTH => Button::North,
            Code::BTN_WEST => Button::West,
            Code::BTN_TL => Button::LeftShoulder,
            Code::BTN_TR => Button::RightShoulder,
            Code::BTN_TL2 => Button::LeftTrigger,
            Code::BTN_TR2 => Button::RightTrigger,
            Code::BTN_SELECT => Button::Select,
            Code::BTN_START => Button::Start,
            Code::BTN_THUMBL => Button::LeftStick,
            Code::BTN_THUMBR => Button::RightStick,
            Code::BTN_DPAD_UP | Code::BTN_TRIGGER_HAPPY3 => Button::Up,
            Code::BTN_DPAD_DOWN | Code::BTN_TRIGGER_HAPPY4 => Button::Down,
            Code::BTN_DPAD_LEFT | Code::BTN_TRIGGER_HAPPY1 => Button::Left,
            Code::BTN_DPAD_RIGHT | Code::BTN_TRIGGER_HAPPY2 => Button::Right,
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use evdev::{EventType, InputEvent};

    use super::*;

    fn send(pad: &mut Translator, kind: EventType, code: u16, value: i32) -> Vec<Input> {
        pad.translate(InputEvent::new(kind.0, code, value).destructure())
    }

    #[test]
    fn axes_of_any_range_become_a_stick_a_pad_and_triggers() {
        let axes = vec![
            (Axis::ABS_X, [0, 200]),
            (Axis::ABS_Y, [-500, 500]),
            (Axis::ABS_HAT0X, [-1, 1]),
            (Axis::ABS_RZ, [0, 255]),
        ];
        let mut pad = Translator::new(PadStyle::Letters, axes);
        let mut axis = |axis: Axis, value| send(&mut pad, EventType::ABSOLUTE, axis.0, value);
        assert_eq!(axis(Axis::ABS_X, 150), [Input::Stick(Vec2::new(0.5, 0.0))]);
        assert_eq!(
            axis(Axis::ABS_Y, -500),
            [Input::Stick(Vec2::new(0.5, -1.0))]
        );
        assert_eq!(
            axis(Axis::ABS_HAT0X, -1),
            [Input::Press(Button::Left.into())]
        );
        let across = [
            Input::Release(Button::Left.into()),
            Input::Press(Button::Right.into()),
        ];
        assert_eq!(axis(Axis::ABS_HAT0X, 1), across);
        assert_eq!(
            axis(Axis::ABS_RZ, 250),
            [Input::Press(Button::RightTrigger.into())]
        );
        assert_eq!(axis(Axis::ABS_RZ, 255), []);
    }

    #[test]
    fn the_same_code_is_west_on_a_lettered_pad_and_north_on_one_with_shapes() {
        for (style, wanted) in [
            (PadStyle::Letters, Button::West),
            (PadStyle::Shapes, Button::North),
        ] {
            let heard = send(
                &mut Translator::new(style, Vec::new()),
                EventType::KEY,
                0x133,
                1,
            );
            assert_eq!(heard, [Input::Press(wanted.into())]);
        }
    }
}
