//! The DMA controller's registers and interrupt.
//!
//! A channel works in *turns*. It moves a turn's words at once, and stays busy for as long as they
//! would have taken. Their time on the bus comes at the start of the turn, and the CPU is held for
//! it: ordinary code needs the bus within a few instructions.

mod list;
mod transfer;
mod turn;

use serde::{Deserialize, Serialize};

pub(crate) use transfer::Devices;
pub(crate) use turn::GPU_BACKLOG;

use crate::device::Wires;
use crate::irq::Irq;
use crate::time::Cycles;

const CHANNELS: usize = 7;
const PRIORITIES: u32 = 0x70;
const INTERRUPTS: u32 = 0x74;
/// How long the CPU runs on from its caches while DMA has the bus.
const CPU_OVERLAP: Cycles = Cycles(16);

/// Bits of a channel's control register.
mod control {
    pub const FROM_RAM: u32 = 1;
    pub const BACKWARDS: u32 = 1 << 1;
    pub const CHOPPED: u32 = 1 << 8;
    pub const BUSY: u32 = 1 << 24;
    /// Start without the device's request.
    pub const FORCED: u32 = 1 << 28;
    pub const WRITABLE: u32 = 0x7177_0703;
    pub const WRITABLE_FOR_OTC: u32 = 0x5100_0000;
}

/// Bits of `DICR`.
mod interrupt {
    pub const BUS_ERROR: u32 = 1 << 15;
    pub const ENABLES_AT: usize = 16;
    pub const MASTER_ENABLE: u32 = 1 << 23;
    pub const FLAGS_AT: usize = 24;
    pub const FLAGS: u32 = 0x7f << FLAGS_AT;
    pub const MASTER_FLAG: u32 = 1 << 31;
    pub const WRITABLE: u32 = 0x00ff_807f;
}

/// What a channel is wired to, in the order of their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Device {
    MdecIn,
    MdecOut,
    Gpu,
    Cdrom,
    Spu,
    Expansion,
    /// Makes an empty ordering table.
    Otc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Burst,
    Blocks,
    List,
}

/// How far a turn at the bus got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Progress {
    More,
    Done,
    /// The transfer led outside RAM.
    BusError,
}

/// Words that have moved but are not yet paid for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Turn {
    ends_at: Cycles,
    progress: Progress,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Channel {
    device: Device,
    /// `MADR`.
    address: u32,
    /// `BCR`: words in a block below, blocks above.
    size: u32,
    /// `CHCR`.
    control: u32,
    turn: Option<Turn>,
    started_at: Cycles,
    /// Whether this transfer has been searched for a loop.
    was_searched: bool,
}

impl Channel {
    fn has(&self, bits: u32) -> bool {
        self.control & bits != 0
    }

    fn mode(&self) -> Mode {
        match self.control >> 9 & 3 {
            0 => Mode::Burst,
            2 => Mode::List,
            _ => Mode::Blocks,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Dma {
    channels: [Channel; CHANNELS],
    /// `DPCR`.
    priorities: u32,
    /// `DICR`.
    interrupts: u32,
    /// A bit for each channel that is started and enabled, and needs only its device's request.
    waiting: u8,
    /// When the words that have moved are off the bus.
    pub bus_free_at: Cycles,
    /// A remark on an endless list, until it is passed to the user.
    #[serde(skip)]
    pub note: Option<String>,
}

impl Default for Dma {
    /// Every channel is enabled, since the BIOS leaves on those that it has used.
    fn default() -> Self {
        use Device::*;
        let devices = [MdecIn, MdecOut, Gpu, Cdrom, Spu, Expansion, Otc];
        Self {
            channels: devices.map(|device| Channel {
                device,
                address: 0,
                size: 0,
                control: if device == Otc { control::BACKWARDS } else { 0 },
                turn: None,
                started_at: Cycles::ZERO,
                was_searched: false,
            }),
            priorities: 0x0fed_cba9,
            interrupts: 0,
            waiting: 0,
            bus_free_at: Cycles::ZERO,
            note: None,
        }
    }
}

impl Dma {
    pub fn read(&self, offset: u32) -> u32 {
        match (self.channels.get(offset as usize / 16), offset % 16) {
            (Some(channel), 0) => channel.address,
            (Some(channel), 4) => channel.size,
            (Some(channel), _) => channel.control,
            _ if offset == PRIORITIES => self.priorities,
            _ if offset == INTERRUPTS => self.interrupts,
            _ => 0,
        }
    }

    /// `lanes` masks the bytes that the store named. Only a size and `DICR` heed it.
    pub fn write(&mut self, offset: u32, value: u32, lanes: u32, wires: &mut Wires<'_>) {
        let number = offset as usize / 16;
        match (self.channels.get_mut(number), offset % 16) {
            (Some(channel), 0) => channel.address = value & 0x00ff_ffff,
            (Some(channel), 4) => channel.size = channel.size & !lanes | value & lanes,
            (Some(_), _) => self.write_control(number, value, wires),
            _ if offset == PRIORITIES => self.priorities = value,
            _ if offset == INTERRUPTS => {
                let written = lanes & interrupt::WRITABLE;
                let acknowledged = lanes & interrupt::FLAGS;
                self.interrupts =
                    self.interrupts & !written & !(value & acknowledged) | value & written;
                self.update_interrupt(wires);
            }
            _ => {}
        }
        self.find_waiting();
    }

    fn write_control(&mut self, number: usize, value: u32, wires: &mut Wires<'_>) {
        // Starting again ends the last turn, whose words have all moved. Stopping drops it.
        if value & control::BUSY != 0 {
            self.end_turn(number, wires);
        }
        let channel = &mut self.channels[number];
        channel.turn = None;
        channel.started_at = wires.now;
        channel.was_searched = false;
        channel.control = match channel.device {
            Device::Otc => value & control::WRITABLE_FOR_OTC | control::BACKWARDS,
            _ => value & control::WRITABLE,
        };
    }

    fn update_interrupt(&mut self, wires: &mut Wires<'_>) {
        let has = |bits: u32| self.interrupts & bits != 0;
        let level =
            has(interrupt::BUS_ERROR) || has(interrupt::MASTER_ENABLE) && has(interrupt::FLAGS);
        if level && !has(interrupt::MASTER_FLAG) {
            wires.raise(Irq::Dma);
        }
        self.interrupts = self.interrupts & !interrupt::MASTER_FLAG | u32::from(level) << 31;
    }

    /// Whether the channel interrupts after every block or node, and not only at the end.
    fn reports_pieces(&self, number: usize) -> bool {
        self.interrupts >> number & 1 != 0
    }

    fn end_turn(&mut self, number: usize, wires: &mut Wires<'_>) {
        let Some(Turn { progress, .. }) = self.channels[number].turn.take() else {
            return;
        };
        if progress != Progress::More {
            self.channels[number].control &= !control::BUSY;
        }
        if progress == Progress::BusError {
            self.interrupts |= interrupt::BUS_ERROR;
        }
        let enables = interrupt::MASTER_ENABLE | 1 << (interrupt::ENABLES_AT + number);
        let reports = progress != Progress::More || self.reports_pieces(number);
        if reports && self.interrupts & enables == enables {
            self.interrupts |= 1 << (interrupt::FLAGS_AT + number);
        }
        self.update_interrupt(wires);
    }

    fn find_waiting(&mut self) {
        self.waiting = 0;
        for (number, channel) in self.channels.iter().enumerate() {
            let enabled = self.priorities >> (4 * number + 3) & 1 != 0;
            self.waiting |=
                u8::from(enabled && channel.has(control::BUSY) && channel.turn.is_none()) << number;
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.waiting != 0
    }

    /// Gives each waiting channel a turn, if its device asks for one.
    pub fn run(&mut self, devices: &mut Devices<'_>) {
        for number in (0..CHANNELS).filter(|number| self.waiting >> number & 1 != 0) {
            let one_piece = self.reports_pieces(number);
            let channel = &mut self.channels[number];
            channel.turn = channel.take_turn(devices, one_piece, &mut self.bus_free_at);
            if let Some(note) = channel.search_for_loop(devices) {
                self.note = Some(note);
            }
        }
        self.find_waiting();
    }

    pub fn holds_cpu_until(&self) -> Cycles {
        self.bus_free_at - CPU_OVERLAP
    }

    pub fn next_event(&self) -> Cycles {
        let turns = self.channels.iter().filter_map(|channel| channel.turn);
        turns.fold(Cycles::NEVER, |earliest, turn| earliest.min(turn.ends_at))
    }

    pub fn run_event(&mut self, wires: &mut Wires<'_>) {
        for number in 0..CHANNELS {
            let turn = self.channels[number].turn;
            if turn.is_some_and(|turn| turn.ends_at <= wires.now) {
                self.end_turn(number, wires);
            }
        }
        self.find_waiting();
    }
}
