//! The link cable's serial port, with nothing plugged in. From psx-spx, "Serial Interfaces".

use serde::{Deserialize, Serialize};

const STATUS: u32 = 4;
const MODE: u32 = 8;
const CONTROL: u32 = 10;
const BAUD: u32 = 14;

/// Always ready to send, with never anything to read.
const IDLE: u16 = 0b101;
const RESET: u16 = 1 << 6;
/// All of the control register but the two bits that act when written, and the three unused.
const KEPT_CONTROL: u16 = 0x1faf;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Link {
    mode: u16,
    control: u16,
    baud: u16,
}

impl Link {
    pub fn read(&self, offset: u32) -> u16 {
        match offset {
            STATUS => IDLE,
            MODE => self.mode,
            CONTROL => self.control,
            BAUD => self.baud,
            _ => 0,
        }
    }

    pub fn write(&mut self, offset: u32, value: u16) {
        match offset {
            MODE => self.mode = value & 0xff,
            CONTROL if value & RESET != 0 => *self = Self::default(),
            CONTROL => self.control = value & KEPT_CONTROL,
            BAUD => self.baud = value,
            _ => {}
        }
    }
}
