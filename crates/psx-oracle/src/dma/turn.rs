//! How much a channel moves in one turn, and how long that takes.
//!
//! The figures are a console's, from `DMA` in RobertPeip/PSX and `dma` in JaCzekanski/ps1-tests.

use std::ops::AddAssign;

use super::transfer::Devices;
use super::{Channel, Device, Mode, Progress, Turn, control};
use crate::io::Region;
use crate::time::Cycles;

/// How much drawing the GPU may be given ahead of time by the CPU: about a frame's. It bounds the
/// host's work for a second of the console's time.
pub(crate) const GPU_BACKLOG: Cycles = Cycles(600_000);

/// A turn ends after about this long, so that an endless transfer lets time pass.
const LONGEST_TURN: u64 = 0x4_0000;
/// Or once it has had the bus for this long, so that the CPU can take its interrupts.
const LONGEST_HOLD: u64 = 0x2000;
/// A list is read ahead of the GPU by this much, or by a share of the time that it has taken so far.
const LEAST_READ_AHEAD: u64 = 256;
const READ_AHEAD_SHARE: u64 = 2;

/// Taking the bus at the start of a turn.
const START: u64 = 9;
/// What a block or a node adds to its words, and the part of that in which it has the bus.
pub(super) const PIECE: Time = Time {
    total: 10,
    on_bus: 4,
};
/// What each window of a chopped burst adds, beyond the cycles that it leaves to the CPU.
const WINDOW: u64 = 6;
/// How long the sound chip takes to pass a word from its FIFO to its RAM, by RobertPeip/PSX.
const SPU_WORD: u64 = 64;

/// Cycles that some words take.
#[derive(Clone, Copy)]
pub(super) struct Time {
    pub total: u64,
    pub on_bus: u64,
}

impl Time {
    fn on_bus(cycles: u64) -> Self {
        Self {
            total: cycles,
            on_bus: cycles,
        }
    }

    pub fn times(self, count: u64) -> Self {
        Self {
            total: self.total * count,
            on_bus: self.on_bus * count,
        }
    }
}

impl AddAssign for Time {
    fn add_assign(&mut self, other: Self) {
        self.total += other.total;
        self.on_bus += other.on_bus;
    }
}

impl Channel {
    /// Moves what can move now, once the bus is free. `None` means that the channel goes on waiting.
    pub(super) fn take_turn(
        &mut self,
        devices: &mut Devices<'_>,
        one_piece: bool,
        bus_free_at: &mut Cycles,
    ) -> Option<Turn> {
        if !(self.has(control::FORCED) || self.device.requests(devices)) {
            return None;
        }
        self.control &= !control::FORCED;
        let start = devices.wires.now.max(*bus_free_at);
        let longest = match self.mode() {
            _ if one_piece => 0,
            Mode::List => ((start - self.started_at).0 / READ_AHEAD_SHARE)
                .clamp(LEAST_READ_AHEAD, LONGEST_TURN),
            _ => LONGEST_TURN,
        };
        let mut time = Time::on_bus(START);
        loop {
            let progress = match self.mode() {
                Mode::Burst => self.burst(devices, &mut time),
                Mode::Blocks => self.block(devices, &mut time),
                Mode::List => {
                    let left = longest.saturating_sub(time.total).min(LONGEST_HOLD);
                    self.nodes(devices, 1 + left / PIECE.total, &mut time)
                }
            };
            let ready_at = self.device.ready_at(devices, progress);
            let ends_at = ready_at.max(start + Cycles(time.total));
            let must_yield = ends_at >= start + Cycles(longest) || time.on_bus >= LONGEST_HOLD;
            if progress != Progress::More || must_yield || !self.device.requests(devices) {
                *bus_free_at = start + Cycles(time.on_bus);
                return Some(Turn { ends_at, progress });
            }
        }
    }

    pub(super) fn time_for(&self, devices: &Devices<'_>, words: u32) -> Time {
        let external = |region| {
            devices
                .memory_control
                .dma_period(region, self.has(control::FROM_RAM))
        };
        let each = match self.device {
            Device::Cdrom => external(Region::Cdrom),
            Device::Spu => external(Region::Spu),
            Device::Expansion => external(Region::Expansion1),
            Device::MdecIn | Device::MdecOut | Device::Gpu | Device::Otc => 1,
        };
        // A new row of RAM is opened every 16 words.
        Time::on_bus((words * each + words / 16).into())
    }

    fn block_words(&self) -> u32 {
        (self.size.wrapping_sub(1) & 0xffff) + 1
    }

    fn burst(&mut self, devices: &mut Devices<'_>, time: &mut Time) -> Progress {
        let words = self.move_words(devices, self.address, self.block_words());
        let progress = if words < self.block_words() {
            Progress::BusError
        } else {
            Progress::Done
        };
        *time += self.time_for(devices, words);
        if self.has(control::CHOPPED) {
            self.address = self.nth(self.address, words);
            self.size &= 0xffff_0000;
            let words_a_window = self.control >> 16 & 7;
            let cycles_between = self.control >> 20 & 7;
            time.total += u64::from(words >> words_a_window) * (WINDOW + (1 << cycles_between));
        }
        progress
    }

    fn block(&mut self, devices: &mut Devices<'_>, time: &mut Time) -> Progress {
        let words = self.move_words(devices, self.address, self.block_words());
        self.address = self.nth(self.address, words);
        *time += self.time_for(devices, words);
        if words < self.block_words() {
            return Progress::BusError;
        }
        self.size = self.size.wrapping_sub(1 << 16);
        if self.size >> 16 == 0 {
            return Progress::Done;
        }
        *time += PIECE;
        if self.device == Device::Spu {
            time.total += u64::from(words) * SPU_WORD;
        }
        Progress::More
    }
}
