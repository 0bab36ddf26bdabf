//! The serial port that the controllers and memory cards share.

mod card;
mod controller;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use psx_disc::MemoryCard;
use psx_pad::Pad;
use serde::{Deserialize, Serialize};

use crate::device::Wires;
use crate::irq::Irq;
use crate::time::Cycles;
use card::CardSlot;
pub use controller::Controller;
use controller::PadSlot;

const DATA: u32 = 0;
const STATUS: u32 = 4;
const MODE: u32 = 8;
const CONTROL: u32 = 10;
const BAUD: u32 = 14;

const TRANSMIT: u16 = 1;
const SELECT: u16 = 1 << 1;
const FORCE_RECEIVE: u16 = 1 << 2;
const ACKNOWLEDGE: u16 = 1 << 4;
const RESET: u16 = 1 << 6;
const IRQ_ON_SENT: u16 = 1 << 10;
const IRQ_ON_RECEIVED: u16 = 1 << 11;
const IRQ_ON_ACK: u16 = 1 << 12;
const SECOND_PORT: u16 = 1 << 13;

/// From a byte's last bit to the device's /ACK. It has to be late: drivers clear the interrupt after
/// they have read the byte, and only then wait for it.
const ACK_DELAY: Cycles = Cycles(400);
const ACK_LENGTH: Cycles = Cycles(100);
const RECEIVE_DEPTH: usize = 8;

/// A device's answer to one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Reply {
    byte: u8,
    /// How long after the byte it asks for another, or `None` if it has finished.
    ack: Option<Cycles>,
}

impl Reply {
    /// Nothing drives the line.
    const NONE: Self = Self::last(0xff);

    const fn more(byte: u8) -> Self {
        Self {
            byte,
            ack: Some(ACK_DELAY),
        }
    }

    const fn last(byte: u8) -> Self {
        Self { byte, ack: None }
    }
}

/// Who is listening to the selected port. The first byte after it is selected decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Listener {
    #[default]
    Undecided,
    /// With the number of bytes since the address.
    Pad(u8),
    Card(u8),
    Nobody,
}

/// The port itself: all that its reset bit clears.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Port {
    mode: u16,
    control: u16,
    baud: u16,
    /// The byte that waits to be sent.
    waiting: Option<u8>,
    /// The byte on the wire, and when its last bit goes.
    sending: Option<(u8, Cycles)>,
    received: VecDeque<u8>,
    /// When /ACK next falls.
    ack_due: Option<Cycles>,
    ack_until: Cycles,
    interrupting: bool,
    listener: Listener,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sio {
    port: Port,
    pads: [PadSlot; 2],
    cards: [Option<CardSlot>; 2],
}

impl Default for Sio {
    /// A digital pad in the first port, and nothing else.
    fn default() -> Self {
        Self {
            port: Port::default(),
            pads: [Controller::Digital, Controller::None].map(PadSlot::new),
            cards: [None, None],
        }
    }
}

impl Sio {
    pub fn plug(&mut self, port: usize, controller: Controller) {
        self.pads[port] = PadSlot::new(controller);
    }

    pub fn set_pad(&mut self, port: usize, pad: Pad) {
        self.pads[port].held = pad;
    }

    /// What the controller would answer to a read, from its id on and without the 0x5A. `sent` are the
    /// bytes for its motors.
    pub fn poll(&mut self, port: usize, sent: &[u8]) -> Option<Vec<u8>> {
        self.pads[port].poll(sent)
    }

    pub fn controller(&self, port: usize) -> Controller {
        self.pads[port].controller
    }

    pub fn press_analog(&mut self, port: usize) {
        self.pads[port].press_analog();
    }

    pub fn rumble(&self, port: usize) -> [u8; 2] {
        self.pads[port].rumble
    }

    pub fn insert_card(&mut self, slot: usize, card: Option<MemoryCard>) {
        self.cards[slot] = card.map(CardSlot::new);
    }

    pub fn card(&self, slot: usize) -> Option<&MemoryCard> {
        Some(&self.cards.get(slot)?.as_ref()?.card)
    }

    /// Whether the slot holds a card that has not been written to since it was put in.
    pub fn is_card_new(&self, slot: usize) -> bool {
        self.cards[slot].as_ref().is_some_and(CardSlot::is_new)
    }

    pub fn accept_card(&mut self, slot: usize) {
        if let Some(card) = &mut self.cards[slot] {
            card.accept();
        }
    }

    pub fn card_mut(&mut self, slot: usize) -> Option<&mut MemoryCard> {
        Some(&mut self.cards.get_mut(slot)?.as_mut()?.card)
    }

    pub fn read(&mut self, offset: u32, wires: &mut Wires) -> u32 {
        let port = &mut self.port;
        match offset {
            DATA => port.received.pop_front().unwrap_or(0xff).into(),
            STATUS => {
                u32::from(port.waiting.is_none())
                    | u32::from(!port.received.is_empty()) << 1
                    | u32::from(port.waiting.is_none() && port.sending.is_none()) << 2
                    | u32::from(wires.now < port.ack_until) << 7
                    | u32::from(port.interrupting) << 9
            }
            MODE => port.mode.into(),
            CONTROL => port.control.into(),
            BAUD => port.baud.into(),
            _ => 0,
        }
    }

    pub fn write(&mut self, offset: u32, value: u16, wires: &mut Wires) {
        let port = &mut self.port;
        match offset {
            DATA => port.waiting = Some(value as u8),
            MODE => port.mode = value & 0x13f,
            CONTROL if value & RESET != 0 => {
                *port = Port {
                    baud: port.baud,
                    ..Port::default()
                }
            }
            CONTROL => {
                if (port.control ^ value) & (SELECT | SECOND_PORT) != 0 {
                    port.listener = Listener::Undecided;
                    port.ack_due = None;
                }
                port.control = value & 0x3f2f;
                port.interrupting &= value & ACKNOWLEDGE == 0;
            }
            BAUD => port.baud = value,
            _ => {}
        }
        port.start_sending(wires.now);
    }

    pub fn next_event(&self) -> Cycles {
        let sent = self.port.sending.map(|(_, end)| end);
        sent.unwrap_or(Cycles::NEVER)
            .min(self.port.ack_due.unwrap_or(Cycles::NEVER))
    }

    pub fn run_event(&mut self, wires: &mut Wires) {
        let now = wires.now;
        if self.port.ack_due.take_if(|due| *due <= now).is_some() {
            self.port.ack_until = now + ACK_LENGTH;
            self.port.interrupt(IRQ_ON_ACK, wires);
        }
        if let Some((byte, _)) = self.port.sending.take_if(|(_, end)| *end <= now) {
            let reply = self.exchange(byte);
            self.port.ack_due = reply.ack.map(|delay| now + delay);
            self.port.receive(reply.byte, wires);
            self.port.start_sending(now);
        }
    }

    pub fn steady_until(&self, offset: u32, now: Cycles) -> Cycles {
        match offset {
            DATA if !self.port.received.is_empty() => now,
            STATUS if now < self.port.ack_until => self.port.ack_until,
            _ => Cycles::NEVER,
        }
    }

    fn exchange(&mut self, byte: u8) -> Reply {
        if self.port.control & SELECT == 0 {
            return Reply::NONE;
        }
        let side = usize::from(self.port.control & SECOND_PORT != 0);
        let pad = &mut self.pads[side];
        let (reply, next) = match (self.port.listener, &mut self.cards[side]) {
            (Listener::Undecided, _) if byte == 0x01 && pad.is_plugged() => {
                (Reply::more(0xff), Listener::Pad(0))
            }
            (Listener::Undecided, Some(_)) if byte == 0x81 => {
                (Reply::more(0xff), Listener::Card(0))
            }
            (Listener::Pad(step), _) if pad.is_plugged() => {
                (pad.exchange(step, byte), Listener::Pad(step + 1))
            }
            (Listener::Card(step), Some(card)) => {
                (card.exchange(step, byte), Listener::Card(step + 1))
            }
            _ => (Reply::NONE, Listener::Nobody),
        };
        self.port.listener = if reply.ack.is_some() {
            next
        } else {
            Listener::Nobody
        };
        reply
    }
}

impl Port {
    fn start_sending(&mut self, now: Cycles) {
        if self.sending.is_none() && self.control & TRANSMIT != 0 {
            let factor = [1, 1, 16, 64][usize::from(self.mode & 3)];
            let bit = Cycles(((u64::from(self.baud) * factor) & !1).max(1));
            self.sending = self.waiting.take().map(|byte| (byte, now + bit * 8));
        }
    }

    fn receive(&mut self, byte: u8, wires: &mut Wires) {
        if self.control & (SELECT | FORCE_RECEIVE) != 0 {
            self.control &= !FORCE_RECEIVE;
            self.received.truncate(RECEIVE_DEPTH - 1);
            self.received.push_back(byte);
        }
        self.interrupt(IRQ_ON_SENT, wires);
        if self.received.len() >= 1 << (self.control >> 8 & 3) {
            self.interrupt(IRQ_ON_RECEIVED, wires);
        }
    }

    fn interrupt(&mut self, cause: u16, wires: &mut Wires) {
        if self.control & cause != 0 && !self.interrupting {
            self.interrupting = true;
            wires.raise(Irq::Controller);
        }
    }
}
