//! Pacing frames by the vertical blank.

use super::{Port, port};

const INTERRUPT_STATUS: Port<u32> = port(0x70);
const VERTICAL_BLANK: u32 = 1;
/// Root counter 1, which counts lines. Writing its mode restarts it.
const LINES: Port<u16> = port(0x110);
const LINES_MODE: Port<u16> = port(0x114);
const COUNT_LINES: u16 = 0x100;
const LINES_PER_BLANK: u32 = 263;

pub fn start() {
    LINES_MODE.set(COUNT_LINES);
}

/// Waits for the first vertical blank that is at least `least` after the last frame's end, and says how
/// many there have been.
pub fn end_frame(least: u32) -> u32 {
    loop {
        INTERRUPT_STATUS.set(!VERTICAL_BLANK);
        while INTERRUPT_STATUS.get() & VERTICAL_BLANK == 0 {}
        let blanks = (u32::from(LINES.get()) + LINES_PER_BLANK / 2) / LINES_PER_BLANK;
        if blanks >= least {
            start();
            return blanks;
        }
    }
}
