//! What a player's hands can do: pads, cards, the lid and the disc.

use psx_disc::MemoryCard;
use psx_pad::{Controls, DiscChange, Pad};
use serde::{Deserialize, Serialize};

use super::Oracle;
use crate::error::{Error, Result};
use crate::image::Image;
use crate::sio::Controller;

/// What the hands have left as it is, and the devices do not know.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Hands {
    /// The place in the set of the disc that is in the tray.
    pub disc: Option<usize>,
    /// Whether each Analog button is down.
    analog: [bool; 2],
}

impl Hands {
    pub fn new(image: &Image) -> Self {
        Self {
            disc: image.disc().map(|_| 0),
            analog: [false; 2],
        }
    }
}

/// Pads, cards and discs.
impl Oracle {
    /// Sets what the controller in `port` reports from now on.
    pub fn set_pad(&mut self, port: usize, pad: Pad) {
        self.machine.io.sio.set_pad(port, pad);
    }

    /// Sets both pads, their Analog buttons, the lid and the disc, as one frame of a pad script does.
    pub fn set_controls(&mut self, controls: Controls) -> Result<()> {
        for port in 0..2 {
            self.set_pad(port, controls.pads[port]);
            if controls.analog[port] && !self.hands.analog[port] {
                self.press_analog(port);
            }
        }
        self.hands.analog = controls.analog;
        match controls.disc {
            Some(DiscChange::To(index)) => self.change_disc(Some(index))?,
            Some(DiscChange::Remove) => self.change_disc(None)?,
            None if controls.lid_is_open => self.open_lid(),
            None => self.close_lid(),
        }
        Ok(())
    }

    /// Presses and releases the Analog button of the DualShock in `port`.
    pub fn press_analog(&mut self, port: usize) {
        self.machine.io.sio.press_analog(port);
    }

    /// The speeds that the program last gave the small and the large motor of the pad in `port`.
    pub fn rumble(&self, port: usize) -> [u8; 2] {
        self.machine.io.sio.rumble(port)
    }

    /// What is plugged into `port`.
    pub fn controller(&self, port: usize) -> Controller {
        self.machine.io.sio.controller(port)
    }

    /// Changes what is plugged into `port`.
    pub fn plug(&mut self, port: usize, controller: Controller) {
        self.machine.io.sio.plug(port, controller);
    }

    /// The memory card in `slot`, with whatever the program has written to it.
    pub fn card(&self, slot: usize) -> Option<&MemoryCard> {
        self.machine.io.sio.card(slot)
    }

    /// Changes or removes the memory card in `slot`.
    pub fn insert_card(&mut self, slot: usize, card: Option<MemoryCard>) {
        self.machine.io.sio.insert_card(slot, card);
    }

    /// Opens the drive's lid, unless it is open. The motor stops, and the program is told.
    pub fn open_lid(&mut self) {
        let m = &mut *self.machine;
        if !m.io.cdrom.lid_is_open() {
            m.catch_up();
            m.io.open_lid(m.now());
            self.load_tray();
        }
    }

    /// Closes the lid, unless it is closed. The drive is ready two seconds later.
    pub fn close_lid(&mut self) {
        let m = &mut *self.machine;
        if m.io.cdrom.lid_is_open() {
            m.catch_up();
            m.io.close_lid(self.hands.disc.is_some(), m.now());
            self.load_tray();
        }
    }

    /// Opens the lid, and puts in the disc with this place in the [set](Image::discs), from 0, or
    /// none. Games expect the lid to stay open for a second or so before it is [closed](Self::close_lid).
    pub fn change_disc(&mut self, index: Option<usize>) -> Result<()> {
        if let Some(index) = index {
            self.check_disc(index)?;
        }
        self.open_lid();
        self.hands.disc = index;
        Ok(())
    }

    pub(super) fn check_disc(&self, index: usize) -> Result<()> {
        if index < self.discs.len() {
            return Ok(());
        }
        Err(Error::input(
            format_args!("disc {}", index + 1),
            format_args!("the set has {}", self.discs.len()),
            "give an .m3u file that lists the discs, or add each with --insert",
        ))
    }

    /// Lets the drive and the kernel see the disc in the tray, if the lid is closed on one.
    pub(super) fn load_tray(&mut self) {
        let m = &mut *self.machine;
        m.disc = match self.hands.disc {
            Some(index) if !m.io.cdrom.lid_is_open() => self.discs.get(index).cloned(),
            _ => None,
        };
    }
}
