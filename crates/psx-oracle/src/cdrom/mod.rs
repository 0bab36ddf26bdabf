//! The CD-ROM drive, as the console sees it: four registers in four banks, and the interrupts that carry
//! the controller's responses one at a time.

mod audio;
mod buffer;
mod commands;
mod controller;
pub(crate) mod libcrypt;
mod mechanism;
mod response;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use psx_disc::{Disc, DiscBuilder, Lba};
use serde::{Deserialize, Serialize};

use crate::device::Wires;
use crate::irq::Irq;
use crate::spu::Spu;
use crate::time::Cycles;
use buffer::Buffer;
use controller::Controller;
use mechanism::Position;
use response::{Kind, Response};

const STATUS: u32 = 0;
const RESULT: u32 = 1;
const DATA: u32 = 2;

const QUEUE_SIZE: usize = 16;
/// From one interrupt's acknowledgement to the next at the earliest. Handlers ask for a sector's data
/// after they have acknowledged it, and must still get that sector.
const QUIET_TIME: Cycles = Cycles(10_000);

/// What the drive spins beside an executable that was given no disc.
static LOADER_DISC: LazyLock<Disc> = LazyLock::new(|| {
    let disc = DiscBuilder::new("LOADER").build();
    disc.unwrap_or_else(|error| unreachable!("a disc with no files is valid: {error}"))
});

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cdrom {
    bank: u8,
    parameters: Vec<u8>,
    /// The command that waits to be carried out, and when at the earliest.
    command: Option<(u8, Cycles)>,
    result: Vec<u8>,
    /// How many bytes of the result have been read, counted round the 16 that the queue holds.
    result_read: u8,
    result_left: u8,
    flags: u8,
    mask: u8,
    quiet_until: Cycles,
    /// When a sector that was announced during a transfer, and never asked for, is announced again.
    missed_sector_due: Cycles,
    controller: Controller,
}

impl Cdrom {
    /// The drive as the console's start-up leaves it: spinning, with every interrupt enabled.
    pub fn new(disc: Option<&Disc>) -> Self {
        Self {
            bank: 0,
            parameters: Vec::new(),
            command: None,
            result: Vec::new(),
            result_read: 0,
            result_left: 0,
            flags: 0,
            mask: 0x1f,
            quiet_until: Cycles::ZERO,
            missed_sector_due: Cycles::NEVER,
            controller: Controller::new(disc),
        }
    }

    /// Why the host could not read a sector, if it could not. The program was told of a read error.
    pub fn take_fault(&mut self) -> Option<psx_disc::Error> {
        self.controller.fault.take()
    }

    /// Leaves the drive as a paused read at double speed would, whose last sector was before `next`.
    pub fn rest_after_read(&mut self, next: Lba, disc: &Disc) {
        self.controller.rest_after_read(Position::of(next), disc);
    }

    /// Whether the head is seeking, reading or playing.
    pub fn is_busy(&self) -> bool {
        self.controller.next_event() != Cycles::NEVER
    }

    pub fn lid_is_open(&self) -> bool {
        self.controller.lid_is_open
    }

    pub fn open_lid(&mut self, wires: &mut Wires, spu: &mut Spu) {
        self.controller.open_lid(wires.now);
        self.drive_sound_output(spu, wires);
    }

    pub fn close_lid(&mut self, has_disc: bool, now: Cycles) {
        self.controller.close_lid(has_disc, now);
    }

    /// The name of the last command that was refused for want of a disc, unless one has been put in since.
    pub fn wanted_disc_for(&self) -> Option<&str> {
        self.controller.wanted_disc_for.as_deref()
    }

    pub fn read(&mut self, offset: u32, wires: &mut Wires) -> u8 {
        match offset {
            STATUS => {
                self.bank
                    | u8::from(self.controller.is_playing_xa()) << 2
                    | u8::from(self.parameters.is_empty()) << 3
                    | u8::from(self.parameters.len() < QUEUE_SIZE) << 4
                    | u8::from(self.result_left > 0) << 5
                    | u8::from(self.dma_has_words()) << 6
                    | u8::from(self.command.is_some()) << 7
            }
            RESULT => {
                let byte = self.result.get(usize::from(self.result_read)).copied();
                self.result_read = (self.result_read + 1) % QUEUE_SIZE as u8;
                self.result_left = self.result_left.saturating_sub(1);
                byte.unwrap_or(0)
            }
            DATA => self.transfer(wires.now, Buffer::next_byte),
            _ => {
                0xe0 | if self.bank & 1 == 0 {
                    self.mask
                } else {
                    self.flags
                }
            }
        }
    }

    pub fn write(&mut self, offset: u32, value: u8, wires: &mut Wires, spu: &mut Spu) {
        let audio = &mut self.controller.audio;
        match (offset, self.bank) {
            (STATUS, _) => self.bank = value & 3,
            (1, 0) => {
                self.command = Some((
                    value,
                    wires.now + self.controller.time_to_acknowledge(value),
                ))
            }
            (2, 0) if self.parameters.len() < QUEUE_SIZE => self.parameters.push(value),
            (3, 0) if value & 0x80 != 0 => {
                self.controller.buffer.request(true);
                self.missed_sector_due = Cycles::NEVER;
            }
            (3, 0) => self.controller.buffer.request(false),
            (2, 1) => self.set_interrupt(self.flags, value & 0x1f, wires),
            (3, 1) => {
                if self.flags & value != 0 {
                    self.quiet_until = wires.now + QUIET_TIME;
                }
                self.flags &= !value;
                if value & 0x40 != 0 {
                    self.parameters.clear();
                }
            }
            (2, 2) => audio.next_volumes[0][0] = value,
            (3, 2) => audio.next_volumes[1][0] = value,
            (1, 3) => audio.next_volumes[1][1] = value,
            (2, 3) => audio.next_volumes[0][1] = value,
            (3, 3) => {
                audio.control(value);
                self.drive_sound_output(spu, wires);
            }
            _ => {}
        }
    }

    pub fn next_event(&self) -> Cycles {
        self.controller
            .next_event()
            .min(self.next_response())
            .min(self.missed_sector_due)
    }

    pub fn run_event(&mut self, wires: &mut Wires, disc: Option<&Disc>, spu: &mut Spu) {
        let disc = if self.controller.has_loader_disc {
            Some(&*LOADER_DISC)
        } else {
            disc
        };
        self.controller.run(wires, disc, spu);
        if self.missed_sector_due <= wires.now {
            self.missed_sector_due = Cycles::NEVER;
            self.controller.announce_again(wires.now);
        }
        if self.next_response() <= wires.now {
            self.respond(wires, disc);
        }
        self.drive_sound_output(spu, wires);
    }

    fn drive_sound_output(&mut self, spu: &mut Spu, wires: &mut Wires) {
        let audio = &mut self.controller.audio;
        if std::mem::take(&mut audio.is_cut_off) {
            spu.drop_cd(wires);
        }
        spu.set_cd_volumes(audio.output_volumes(), wires);
    }

    fn respond(&mut self, wires: &mut Wires, disc: Option<&Disc>) {
        let now = wires.now;
        let response = match self.command.take_if(|(_, due)| *due <= now) {
            Some((command, _)) => commands::execute(
                &mut self.controller,
                command,
                &std::mem::take(&mut self.parameters),
                now,
                disc,
            ),
            None => self.controller.take_response(),
        };
        if let Some(Response { kind, bytes }) = response {
            self.result_read = 0;
            self.result_left = bytes.len() as u8;
            self.result = bytes;
            self.set_interrupt(kind as u8, self.mask, wires);
            if kind == Kind::Data {
                self.controller.buffer.offer();
                self.missed_sector_due = Cycles::NEVER;
            }
        }
        // So that whatever was held back is due after now, and not before it.
        self.quiet_until = now + Cycles(1);
    }

    pub fn steady_until(&self, offset: u32, now: Cycles) -> Cycles {
        match offset {
            RESULT => now,
            DATA if self.dma_has_words() => now,
            _ => Cycles::NEVER,
        }
    }

    pub fn dma_has_words(&self) -> bool {
        self.controller.buffer.has_data()
    }

    pub fn dma_read(&mut self, words: &mut [u32], wires: &mut Wires) {
        self.transfer(wires.now, |buffer| buffer.read_words(words));
    }

    /// Reads from the sector. If that ends it, and the console has meanwhile acknowledged another
    /// without asking for it, the other will be announced again.
    fn transfer<T>(&mut self, now: Cycles, read: impl FnOnce(&mut Buffer) -> T) -> T {
        let buffer = &mut self.controller.buffer;
        let had_data = buffer.has_data();
        let value = read(buffer);
        if had_data && !buffer.has_data() && buffer.has_offer() && self.flags != Kind::Data as u8 {
            self.missed_sector_due = now + QUIET_TIME;
        }
        value
    }

    /// When the controller can next interrupt. It says nothing until its last word is acknowledged.
    fn next_response(&self) -> Cycles {
        let command = self.command.map_or(Cycles::NEVER, |(_, due)| due);
        if self.flags != 0 {
            Cycles::NEVER
        } else {
            command
                .min(self.controller.response_since())
                .max(self.quiet_until)
        }
    }

    fn set_interrupt(&mut self, flags: u8, mask: u8, wires: &mut Wires) {
        if self.flags & self.mask == 0 && flags & mask != 0 {
            wires.raise(Irq::Cdrom);
        }
        (self.flags, self.mask) = (flags, mask);
    }
}
