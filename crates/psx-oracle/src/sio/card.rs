//! A memory card's side of the serial protocol.

use psx_disc::MemoryCard;
use serde::{Deserialize, Serialize};

use super::{ACK_DELAY, Reply};
use crate::time::Cycles;

const READ: u8 = b'R';
const WRITE: u8 = b'W';
const IDENTIFY: u8 = b'S';

/// In the flag byte: nothing has been written since the card was put in.
const NEW_CARD: u8 = 0x08;
const GOOD: u8 = b'G';
const BAD_CHECKSUM: u8 = b'N';
const BAD_FRAME: u8 = 0xff;

/// The time that a card takes to fetch a frame.
const FETCH: Cycles = Cycles(31_000);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct CardSlot {
    pub card: MemoryCard,
    flag: u8,
    /// All that the console has sent in this exchange, from the command on.
    heard: Vec<u8>,
}

impl CardSlot {
    pub fn new(card: MemoryCard) -> Self {
        Self {
            card,
            flag: NEW_CARD,
            heard: Vec::new(),
        }
    }

    pub fn is_new(&self) -> bool {
        self.flag & NEW_CARD != 0
    }

    /// Clears the flag, as any write does.
    pub fn accept(&mut self) {
        self.flag = 0;
    }

    /// Answers byte number `step` after the address.
    pub fn exchange(&mut self, step: u8, byte: u8) -> Reply {
        let step = usize::from(step);
        self.heard.resize(step, 0);
        self.heard.push(byte);
        match (self.heard[0], step) {
            (READ | WRITE | IDENTIFY, 0) => Reply::more(self.flag),
            (_, 0) => Reply::last(self.flag),
            (_, 1) => Reply::more(0x5a),
            (_, 2) => Reply::more(0x5d),
            (IDENTIFY, 3..=7) => Reply::more([0x5c, 0x5d, 0x04, 0x00, 0x00][step - 3]),
            (IDENTIFY, _) => Reply::last(0x80),
            // While it has nothing to say, a card repeats the byte before.
            (_, 3) => Reply::more(0),
            (_, 4) | (WRITE, 5..=133) => Reply::more(self.heard[step - 1]),
            (WRITE, 134) => Reply::more(0x5c),
            (WRITE, 135) => Reply::more(0x5d),
            (WRITE, _) => Reply::last(self.store()),
            _ => self.read(step),
        }
    }

    fn address(&self) -> [u8; 2] {
        [self.heard[3], self.heard[4]]
    }

    fn read(&self, step: usize) -> Reply {
        let address = self.address();
        match (step, self.card.frame(u16::from_be_bytes(address))) {
            (5, _) => Reply {
                byte: 0x5c,
                ack: Some(ACK_DELAY + FETCH),
            },
            (6, _) => Reply::more(0x5d),
            (7, None) => Reply::more(BAD_FRAME),
            (_, None) => Reply::last(BAD_FRAME),
            (7 | 8, Some(_)) => Reply::more(address[step - 7]),
            (9..=136, Some(frame)) => Reply::more(frame[step - 9]),
            (137, Some(frame)) => Reply::more(checksum(&address) ^ checksum(frame)),
            (_, Some(_)) => Reply::last(GOOD),
        }
    }

    fn store(&mut self) -> u8 {
        let Some(frame) = self.card.frame_mut(u16::from_be_bytes(self.address())) else {
            return BAD_FRAME;
        };
        if checksum(&self.heard[3..134]) != 0 {
            return BAD_CHECKSUM;
        }
        frame.copy_from_slice(&self.heard[5..133]);
        self.accept();
        GOOD
    }
}

fn checksum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum ^ byte)
}
