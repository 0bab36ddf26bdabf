//! The digital pad and the DualShock.

use psx_pad::{Buttons, Pad};
use serde::{Deserialize, Serialize};

use super::Reply;

const READ: u8 = 0x42;
const CONFIGURE: u8 = 0x43;
const SET_MODE: u8 = 0x44;
const GET_MODE: u8 = 0x45;
const MOTOR_INFO: u8 = 0x46;
const COMBINATION_INFO: u8 = 0x47;
const PORT_INFO: u8 = 0x48;
const MODE_INFO: u8 = 0x4c;
const MAP_MOTORS: u8 = 0x4d;

const READY: u8 = 0x5a;

/// What is plugged into a controller port.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Controller {
    /// Nothing.
    None,
    /// The original pad, with no sticks.
    #[default]
    Digital,
    /// The pad with two sticks and two motors, which starts in digital mode as on a console.
    ///
    /// Until its Analog button or the program chooses a mode, it answers as an analog pad just while
    /// a stick is moved or clicked, so that neither sticks nor buttons are lost.
    DualShock,
    /// A DualShock whose Analog button has already been pressed.
    Analog,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PadSlot {
    pub controller: Controller,
    pub held: Pad,
    /// The mode, once the button or the program has chosen one.
    analog: Option<bool>,
    /// Whether the program has turned the Analog button off.
    locked: bool,
    /// The byte after the id. It is 0 from a press of Analog until the pad is next configured.
    ready: u8,
    has_been_configured: bool,
    /// The speeds that the small and the large motor were last given.
    pub rumble: [u8; 2],
    configuring: bool,
    /// Which motor each byte of a read drives.
    motors: [u8; 6],
    /// The exchange under way: its command, the id sent, and the bytes to send after the 0x5A.
    command: u8,
    id: u8,
    answer: [u8; 6],
}

impl PadSlot {
    pub fn new(controller: Controller) -> Self {
        Self {
            controller,
            held: Pad::IDLE,
            analog: (controller == Controller::Analog).then_some(true),
            locked: false,
            ready: READY,
            has_been_configured: false,
            rumble: [0; 2],
            configuring: false,
            motors: [0xff; 6],
            command: 0,
            id: 0,
            answer: [0; 6],
        }
    }

    pub fn is_plugged(&self) -> bool {
        self.controller != Controller::None
    }

    fn has_sticks(&self) -> bool {
        matches!(self.controller, Controller::DualShock | Controller::Analog)
    }

    /// Changes mode and stops the motors, unless the program has locked the mode.
    pub fn press_analog(&mut self) {
        if !self.has_sticks() || self.locked {
            return;
        }
        self.analog = Some(self.analog != Some(true));
        self.motors = [0xff; 6];
        self.rumble = [0; 2];
        if self.has_been_configured {
            self.ready = 0;
        }
    }

    fn is_analog(&self) -> bool {
        self.analog
            .unwrap_or(self.has_sticks() && self.held.needs_sticks())
    }

    /// Answers a read in which the console sends `sent` after the command and its 0.
    pub fn poll(&mut self, sent: &[u8]) -> Option<Vec<u8>> {
        for (index, &byte) in sent.iter().take(6).enumerate() {
            self.drive_motor(index, byte);
        }
        let id = self.current_id();
        self.is_plugged()
            .then(|| [&[id], &self.inputs()[..answer_size(id)]].concat())
    }

    /// Answers byte number `step` after the address.
    pub fn exchange(&mut self, step: u8, byte: u8) -> Reply {
        let Some(index) = usize::from(step).checked_sub(2) else {
            return if step == 0 {
                self.begin(byte)
            } else {
                Reply::more(self.ready)
            };
        };
        let Some(&answer) = self.answer.get(index) else {
            return Reply::NONE;
        };
        self.take_parameter(index, byte);
        if index + 1 < answer_size(self.id) {
            Reply::more(answer)
        } else {
            Reply::last(answer)
        }
    }

    fn current_id(&self) -> u8 {
        match (self.configuring, self.is_analog()) {
            (true, _) => 0xf3,
            (false, true) => 0x73,
            (false, false) => 0x41,
        }
    }

    fn inputs(&self) -> [u8; 6] {
        let Pad {
            buttons,
            stick,
            right_stick,
        } = self.held;
        let has_sticks = self.is_analog() || self.configuring;
        let buttons = if has_sticks {
            buttons
        } else {
            buttons.without(Buttons::L3 | Buttons::R3)
        };
        let [low, high] = buttons.active_low().to_le_bytes();
        [low, high, right_stick.x, right_stick.y, stick.x, stick.y]
    }

    /// The id goes out while the command comes in, so it is sent even for a command that is refused.
    fn begin(&mut self, command: u8) -> Reply {
        self.command = command;
        self.id = self.current_id();
        self.answer = match (command, self.configuring) {
            (READ, _) => self.inputs(),
            (CONFIGURE, false) if self.has_sticks() => self.inputs(),
            (GET_MODE, true) => [1, 2, self.is_analog().into(), 2, 1, 0],
            (MAP_MOTORS, true) => self.motors,
            (0x40..=0x4f, true) => [0; 6],
            _ => return Reply::last(self.id),
        };
        Reply::more(self.id)
    }

    fn drive_motor(&mut self, index: usize, byte: u8) {
        if !self.has_sticks() {
            return;
        }
        if self.has_been_configured {
            if let Some(speed) = self.rumble.get_mut(usize::from(self.motors[index])) {
                *speed = byte;
            }
            return;
        }
        // Until it is configured, the small motor runs for 01xxxxxx followed by an odd byte.
        match index {
            0 => self.rumble[0] = u8::from(byte >> 6 == 1),
            1 => self.rumble[0] &= byte,
            _ => {}
        }
    }

    fn take_parameter(&mut self, index: usize, byte: u8) {
        match (self.command, index, byte) {
            (READ, ..) => self.drive_motor(index, byte),
            (CONFIGURE, 0, 1) => {
                self.configuring = true;
                self.has_been_configured = true;
                self.ready = READY;
            }
            (CONFIGURE, 0, _) => self.configuring = false,
            (SET_MODE, 0, 0 | 1) => self.analog = Some(byte == 1),
            (SET_MODE, 1, _) => self.locked = byte & 3 == 3,
            (MOTOR_INFO, 0, 0) => self.answer = [0, 0, 1, 2, 0, 10],
            (MOTOR_INFO, 0, 1) => self.answer = [0, 0, 1, 1, 1, 20],
            (COMBINATION_INFO, 0, 0) => self.answer = [0, 0, 2, 0, 1, 0],
            (PORT_INFO, 0, 0 | 1) => self.answer[4] = 1,
            (MODE_INFO, 0, 0) => self.answer[3] = 4,
            (MODE_INFO, 0, 1) => self.answer[3] = 7,
            (MAP_MOTORS, ..) => self.motors[index] = byte,
            _ => {}
        }
    }
}

/// An id's low bits count the halfwords that follow it.
fn answer_size(id: u8) -> usize {
    usize::from(id & 3) * 2
}
