//! Memory cards below the level of files.
//!
//! An operation is a list of transfers. A call that does not wait only posts one: each vertical
//! blank then makes one transfer, for the two slots by turns, and delivers its events. A call that
//! waits makes all of its transfers at once, so that a short run does not end with a save half made.

use std::collections::VecDeque;

use psx_disc::MemoryCard;
use serde::{Deserialize, Serialize};

use super::events;
use super::files::{Errno, FileBlock};

use crate::machine::Machine;

/// The class of events about one transfer.
const HARDWARE_CLASS: u32 = 0xf000_0011;
/// The class of events about a whole operation.
const SOFTWARE_CLASS: u32 = 0xf400_0001;

pub(super) const FRAME: u32 = MemoryCard::FRAME_SIZE as u32;
/// A console takes a request for the frame of this number too, and the card then refuses it.
const FRAMES: u32 = MemoryCard::SIZE as u32 / FRAME;
/// The frame that is written to clear a card's "new" flag.
const TEST_FRAME: u32 = 63;
/// The frames after the first that the kernel reads of a card: its directory, and its list of
/// broken frames.
const DIRECTORY_FRAMES: usize = 35;

/// How a transfer or an operation ended, as the spec of its event.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Ending {
    #[default]
    Done = 4,
    NoCard = 0x100,
    /// The card has not been written to since it was put in, or is not formatted.
    NewCard = 0x2000,
    Error = 0x8000,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Transfer {
    /// Also follows writes, to check the last of them.
    Info,
    Read {
        frame: u16,
        to: u32,
    },
    Write {
        frame: u16,
        from: u32,
    },
    /// The kernel reads the first frame, to see whether the card is formatted.
    Header,
    /// The kernel reads a frame of the directory. Ours keeps no copy, so this only takes its time.
    Directory,
}

/// Who is told that an operation has ended. Each transfer has its own event besides.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Report {
    Nobody,
    Event,

    /// The events of a file that was opened not to wait.
    FileEvents(FileBlock),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Operation {
    port: u32,
    transfers: VecDeque<Transfer>,
    report: Report,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Slot {
    operation: Option<Operation>,
    /// Of the last transfer.
    ending: Ending,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Driver {
    slots: [Slot; 2],
    last_port: u32,
    /// The blank that has had its transfer.
    served_blank: u64,
    /// The next transfer is made even if the card is new.
    allows_new_card: bool,
    /// A card that is not formatted is formatted as it is first used.
    formats: bool,
}

fn slot_of(port: u32) -> usize {
    port as usize >> 4 & 1
}

/// The card at a port, which is 0x00 or 0x10. The others belong to a multitap.
pub(super) fn at(m: &mut Machine, port: u32) -> Option<&mut MemoryCard> {
    matches!(port, 0x00 | 0x10).then(|| m.io.sio.card_mut(slot_of(port)))?
}

pub(super) fn is_busy(m: &Machine, port: u32) -> bool {
    m.kernel.cards.slots[slot_of(port)].operation.is_some()
}

/// Fails if the slot is busy.
pub(super) fn post(m: &mut Machine, port: u32, transfers: Vec<Transfer>, report: Report) -> bool {
    if is_busy(m, port) {
        return false;
    }
    undeliver(m, HARDWARE_CLASS);
    if let Report::Event | Report::FileEvents(_) = report {
        undeliver(m, SOFTWARE_CLASS);
    }
    let transfers = transfers.into();
    m.kernel.cards.slots[slot_of(port)].operation = Some(Operation {
        port,
        transfers,
        report,
    });
    true
}

fn undeliver(m: &mut Machine, class: u32) {
    for ending in [Ending::Done, Ending::NoCard, Ending::NewCard, Ending::Error] {
        events::undeliver(m, class, ending as u32);
    }
}

/// Makes the transfers of a call that waits, with one event for them all. Returns whether they
/// succeeded.
pub(super) fn transfer_now(m: &mut Machine, port: u32, transfers: &[Transfer]) -> bool {
    undeliver(m, HARDWARE_CLASS);
    let mut endings = transfers
        .iter()
        .map(|&transfer| make_transfer(m, port, transfer));
    let ending = endings
        .find(|&ending| ending != Ending::Done)
        .unwrap_or_default();
    end_transfer(m, port, ending);
    ending == Ending::Done
}

/// Ends the slot's operation now, for a call that waits. A console would refuse that call.
pub(super) fn finish_operation(m: &mut Machine, port: u32) {
    while is_busy(m, port) {
        advance(m, slot_of(port));
    }
}

/// Reads the card's first frame, and takes the card into use if it is new.
pub(super) fn mount(m: &mut Machine, port: u32) {
    finish_operation(m, port);
    let formats = m.kernel.cards.formats;
    if let Some(card) = at(m, port) {
        if formats && !card.is_formatted() {
            card.format();
        }
        m.io.sio.accept_card(slot_of(port));
    }
    transfer_now(m, port, &[Transfer::Header]);
}

/// Makes this blank's transfer, if it has not been made.
pub(super) fn serve(m: &mut Machine) {
    let blank = m.io.gpu.blanks();
    if std::mem::replace(&mut m.kernel.cards.served_blank, blank) != blank {
        advance(m, (blank % 2) as usize);
    }
}

/// Makes the next transfer of the slot's operation.
fn advance(m: &mut Machine, slot: usize) {
    let Some(mut operation) = m.kernel.cards.slots[slot].operation.take() else {
        return;
    };
    let transfer = operation.transfers.pop_front().unwrap_or(Transfer::Info);
    let ending = make_transfer(m, operation.port, transfer);
    end_transfer(m, operation.port, ending);

    let is_unformatted = at(m, operation.port).is_some_and(|card| !card.is_formatted());
    if matches!(transfer, Transfer::Header) && is_unformatted {
        report(m, operation.report, Ending::NewCard);
    } else if ending != Ending::Done || operation.transfers.is_empty() {
        report(m, operation.report, ending);
    } else {
        m.kernel.cards.slots[slot].operation = Some(operation);
    }
}

fn end_transfer(m: &mut Machine, port: u32, ending: Ending) {
    m.kernel.cards.last_port = port;
    m.kernel.cards.slots[slot_of(port)].ending = ending;
    events::deliver(m, HARDWARE_CLASS, ending as u32);
}

fn make_transfer(m: &mut Machine, port: u32, transfer: Transfer) -> Ending {
    let allows_new_card = std::mem::take(&mut m.kernel.cards.allows_new_card);
    if at(m, port).is_none() {
        return Ending::NoCard;
    }
    if m.io.sio.is_card_new(slot_of(port)) && !allows_new_card {
        return Ending::NewCard;
    }
    match transfer {
        Transfer::Read { frame, to } => {
            let Some(bytes) = at(m, port).and_then(|card| card.frame(frame).copied()) else {
                return Ending::Error;
            };
            m.set_bytes(to, &bytes);
        }
        Transfer::Write { frame, from } => {
            let bytes = m.bytes(from, FRAME);
            let Some(frame) = at(m, port).and_then(|card| card.frame_mut(frame)) else {
                return Ending::Error;
            };
            frame.copy_from_slice(&bytes);
            m.io.sio.accept_card(slot_of(port));
        }
        Transfer::Info | Transfer::Header | Transfer::Directory => {}
    }
    Ending::Done
}

fn report(m: &mut Machine, report: Report, ending: Ending) {
    match (report, ending) {
        (Report::FileEvents(file), Ending::Done) => {
            events::deliver(m, file.handle(m), ending as u32)
        }
        (Report::FileEvents(file), _) => file.set_error(m, Errno::Device),
        _ => {}
    }
    if let Report::Event | Report::FileEvents(_) = report {
        events::deliver(m, SOFTWARE_CLASS, ending as u32);
    }
}

/// One turn of the loop of `_card_wait`, which gives the slot's status. The loop makes the
/// transfers itself if the blank's handler does not, where a console would hang.
pub(super) fn pass_time(m: &mut Machine, slot: u32) -> u32 {
    serve(m);
    if is_busy(m, slot << 4) {
        m.kernel.spent += m.time_slice();
    }
    status(m, slot)
}

/// Odd once the operation has ended.
pub(super) fn status(m: &mut Machine, slot: u32) -> u32 {
    let Slot { operation, ending } = &m.kernel.cards.slots[slot as usize & 1];
    let Some(operation) = operation else {
        return match ending {
            Ending::Done | Ending::NewCard => 1,
            Ending::NoCard => 0x11,
            Ending::Error => 0x21,
        };
    };
    match operation.transfers.front() {
        Some(Transfer::Read { .. } | Transfer::Header | Transfer::Directory) => 2,
        Some(Transfer::Write { .. }) => 4,
        Some(Transfer::Info) | None => 8,
    }
}

/// `_bu_init`. The first slot comes last, so that its event is the one left pending.
pub(super) fn mount_both(m: &mut Machine) {
    m.kernel.cards.formats = false;
    mount(m, 0x10);
    mount(m, 0x00);
}

pub(super) fn info(m: &mut Machine, port: u32) -> bool {
    post(m, port, vec![Transfer::Info], Report::Event)
}

pub(super) fn raw_info(m: &mut Machine, port: u32) -> bool {
    post(m, port, vec![Transfer::Info], Report::Nobody)
}

pub(super) fn load(m: &mut Machine, port: u32) -> bool {
    let mut transfers = vec![Transfer::Directory; 1 + DIRECTORY_FRAMES];
    transfers[0] = Transfer::Header;
    post(m, port, transfers, Report::Event)
}

pub(super) fn read_frame(m: &mut Machine, port: u32, frame: u32, to: u32) -> bool {
    let transfer = Transfer::Read {
        frame: frame as u16,
        to,
    };
    frame <= FRAMES && post(m, port, vec![transfer], Report::Nobody)
}

pub(super) fn write_frame(m: &mut Machine, port: u32, frame: u32, from: u32) -> bool {
    let transfer = Transfer::Write {
        frame: frame as u16,
        from,
    };
    frame <= FRAMES && post(m, port, vec![transfer], Report::Nobody)
}

pub(super) fn write_test(m: &mut Machine, port: u32) -> bool {
    allow_new_card(m);
    write_frame(m, port, TEST_FRAME, 0)
}

pub(super) fn allow_new_card(m: &mut Machine) -> u32 {
    m.kernel.cards.allows_new_card = true;
    1
}

/// Returns what the setting was.
pub(super) fn set_formatting(m: &mut Machine, on: u32) -> bool {
    std::mem::replace(&mut m.kernel.cards.formats, on != 0)
}

pub(super) fn last_port(m: &mut Machine) -> u32 {
    m.kernel.cards.last_port
}

// By these a console's driver tells the layer above it how a transfer ended.

pub(super) fn announce_done(m: &mut Machine) {
    report(m, Report::Event, Ending::Done);
}

pub(super) fn announce_error(m: &mut Machine) {
    report(m, Report::Event, Ending::Error);
}

pub(super) fn announce_no_card(m: &mut Machine) {
    report(m, Report::Event, Ending::NoCard);
}

pub(super) fn announce_new_card(m: &mut Machine) {
    report(m, Report::Event, Ending::NewCard);
}
