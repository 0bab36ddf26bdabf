//! Memory cards below the level of files. Every operation is over when its call returns.

use psx_disc::MemoryCard;
use serde::{Deserialize, Serialize};

use super::events;
use crate::machine::Machine;

/// The class of events about one transfer.
const HARDWARE_CLASS: u32 = 0xf000_0011;
/// The class of events about a whole operation.
const SOFTWARE_CLASS: u32 = 0xf400_0001;

/// The frame that is written to clear a card's "new" flag.
const TEST_FRAME: u32 = 63;
const FRAMES: u32 = (MemoryCard::SIZE / MemoryCard::FRAME_SIZE) as u32;

/// How an operation ended, as the spec of its event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Done = 4,
    NoCard = 0x100,
    Unformatted = 0x2000,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Driver {
    last_port: u32,
    timed_out: [bool; 2],
}

/// The card at a port, which is 0x00 or 0x10. The others belong to a multitap.
pub(super) fn at(m: &mut Machine, port: u32) -> Option<&mut MemoryCard> {
    matches!(port, 0x00 | 0x10).then(|| m.io.sio.card_mut(port as usize >> 4))?
}

fn announce(m: &mut Machine, class: u32, ending: Ending) {
    for spec in [4, 0x100, 0x2000, 0x8000] {
        events::undeliver(m, class, spec);
    }
    events::deliver(m, class, ending as u32);
}

/// Records and announces the end of one transfer.
fn end_transfer(m: &mut Machine, port: u32) -> Ending {
    let ending = if at(m, port).is_some() {
        Ending::Done
    } else {
        Ending::NoCard
    };
    m.kernel.cards.last_port = port;
    m.kernel.cards.timed_out[port as usize >> 4 & 1] = ending == Ending::NoCard;
    announce(m, HARDWARE_CLASS, ending);
    ending
}

/// Announces the end of an operation, in both classes.
pub(super) fn end_operation(m: &mut Machine, port: u32) {
    let ending = end_transfer(m, port);
    announce(m, SOFTWARE_CLASS, ending);
}

pub(super) fn info(m: &mut Machine, port: u32) -> u32 {
    end_operation(m, port);
    1
}

pub(super) fn load(m: &mut Machine, port: u32) -> u32 {
    let ending = end_transfer(m, port);
    let ending = match at(m, port) {
        Some(card) if !card.is_formatted() => Ending::Unformatted,
        _ => ending,
    };
    announce(m, SOFTWARE_CLASS, ending);
    1
}

pub(super) fn read_frame(m: &mut Machine, port: u32, frame: u32, to: u32) -> u32 {
    if frame >= FRAMES {
        return 0;
    }
    if let Some(bytes) = at(m, port).and_then(|card| card.frame(frame as u16).copied()) {
        m.set_bytes(to, &bytes);
    }
    end_transfer(m, port);
    1
}

pub(super) fn write_frame(m: &mut Machine, port: u32, frame: u32, from: u32) -> u32 {
    if frame >= FRAMES {
        return 0;
    }
    let bytes = m.bytes(from, MemoryCard::FRAME_SIZE as u32);
    if let Some(frame) = at(m, port).and_then(|card| card.frame_mut(frame as u16)) {
        frame.copy_from_slice(&bytes);
    }
    end_transfer(m, port);
    1
}

pub(super) fn write_test(m: &mut Machine, port: u32) -> u32 {
    write_frame(m, port, TEST_FRAME, 0)
}

pub(super) fn last_port(m: &mut Machine) -> u32 {
    m.kernel.cards.last_port
}

/// 1 for ready, 0x11 after a time-out. It is never busy.
pub(super) fn status(m: &mut Machine, slot: u32) -> u32 {
    let timed_out = m.kernel.cards.timed_out[slot as usize & 1];
    if timed_out { 0x11 } else { 1 }
}
