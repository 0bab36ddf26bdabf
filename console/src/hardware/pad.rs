//! The controller in port 1, digital or analog, read over the serial port.

use psx_pad::{Buttons, Pad, Stick};

use super::{Port, port};

const DATA: Port<u8> = port(0x40);
const STATUS: Port<u16> = port(0x44);
const MODE: Port<u16> = port(0x48);
const CONTROL: Port<u16> = port(0x4a);
const BAUD: Port<u16> = port(0x4e);

const HAS_REPLY: u16 = 1 << 1;
const ACKNOWLEDGED: u16 = 1 << 9;
/// Transmit, select the controller, and latch its acknowledgements.
const SELECT: u16 = 0x1003;
const CLEAR_ACKNOWLEDGED: u16 = 1 << 4;
const RESET: u16 = 1 << 6;
/// How often the status is polled before the controller counts as absent: well over 100 µs.
const POLLS: u32 = 1000;
const ANALOG_ID: u8 = 0x73;

/// What the controller sent, with 1 for a button held.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Sample {
    buttons: u16,
    /// The right stick's x and y, then the left's.
    sticks: [u8; 4],
}

impl Sample {
    pub const IDLE: Self = Self {
        buttons: 0,
        sticks: [Stick::CENTRE.x; 4],
    };
}

impl From<Sample> for Pad {
    fn from(sample: Sample) -> Self {
        let [right, left] = [0, 2].map(|at| Stick {
            x: sample.sticks[at],
            y: sample.sticks[at + 1],
        });
        Self {
            buttons: Buttons(sample.buttons),
            stick: left,
            right_stick: right,
        }
    }
}

pub fn start() {
    CONTROL.set(RESET);
    MODE.set(0x000d);
    BAUD.set(0x0088);
    CONTROL.set(0);
}

/// With no controller nothing is held.
pub fn sample() -> Sample {
    CONTROL.set(SELECT | CLEAR_ACKNOWLEDGED);
    // A controller needs some microseconds to notice that it has been selected.
    (0..64).for_each(|_| _ = STATUS.get());
    let sample = read_controller();
    CONTROL.set(0);
    sample.unwrap_or(Sample::IDLE)
}

fn read_controller() -> Option<Sample> {
    exchange(0x01, true)?;
    let analog = exchange(0x42, true)? == ANALOG_ID;
    exchange(0, true)?;
    let buttons = !u16::from_le_bytes([exchange(0, true)?, exchange(0, analog)?]);
    let mut sample = Sample {
        buttons,
        ..Sample::IDLE
    };
    if analog {
        for (index, axis) in sample.sticks.iter_mut().enumerate() {
            *axis = exchange(0, index < 3)?;
        }
    }
    Some(sample)
}

/// The controller acknowledges every byte that has `more` after it.
fn exchange(byte: u8, more: bool) -> Option<u8> {
    let wait_for = |flag: u16| (0..POLLS).any(|_| STATUS.get() & flag != 0).then_some(());
    DATA.set(byte);
    wait_for(HAS_REPLY)?;
    let reply = DATA.get();
    if more {
        wait_for(ACKNOWLEDGED)?;
        // The latch cannot be cleared until the controller has let the line go.
        (0..POLLS).any(|_| {
            CONTROL.set(SELECT | CLEAR_ACKNOWLEDGED);
            STATUS.get() & ACKNOWLEDGED == 0
        });
    }
    Some(reply)
}
