//! Moving a channel's words.

use super::{Channel, Device, Mode, Progress, Turn, control};
use crate::cdrom::Cdrom;
use crate::device::Wires;
use crate::gpu::Gpu;
use crate::mdec::Mdec;
use crate::ram::{Agent, Place, RAM_MIRRORS_END, Ram};
use crate::spu::Spu;
use crate::time::Cycles;

/// How much drawing the GPU may be given ahead of time, by DMA or by the CPU: about a frame's.
/// It bounds the host's work for a second of the console's time.
pub(crate) const GPU_BACKLOG: Cycles = Cycles(600_000);

/// A turn ends after about this long, so that an endless list or transfer lets time pass.
const LONGEST_TURN: Cycles = Cycles(0x4_0000);
/// Taking the bus. No transfer ends sooner than this after its start.
const START: Cycles = Cycles(64);
/// Reading a node's header, which opens a new row of RAM.
const HEADER: Cycles = Cycles(4);
const END_OF_LIST: u32 = 0x00ff_ffff;
/// Words handed to a device in one call: a node of a list has 255 at most.
const PIECE: usize = 256;

/// All that a transfer can reach.
pub(crate) struct Devices<'a> {
    pub ram: &'a mut Ram,
    pub gpu: &'a mut Gpu,
    pub cdrom: &'a mut Cdrom,
    pub spu: &'a mut Spu,
    pub mdec: &'a mut Mdec,
    pub wires: Wires<'a>,
}

impl Device {
    fn time_for(self, words: u32) -> Cycles {
        let each = match self {
            Self::Cdrom => 24,
            Self::Expansion => 20,
            Self::Spu => 16,
            _ => 1,
        };
        // A new row of RAM is opened every 16 words.
        Cycles(u64::from(words) * each + u64::from(words / 16))
    }

    fn requests(self, devices: &Devices<'_>) -> bool {
        match self {
            Self::MdecIn => devices.mdec.dma_wants_words(),
            Self::MdecOut => devices.mdec.dma_has_words(),
            Self::Cdrom => devices.cdrom.dma_has_words(),
            Self::Gpu | Self::Spu => true,
            Self::Expansion | Self::Otc => false,
        }
    }

    /// When it has dealt with all that it was given.
    fn busy_until(self, devices: &Devices<'_>) -> Cycles {
        match self {
            Self::Gpu => devices.gpu.busy_until(),
            _ => Cycles::ZERO,
        }
    }
}

impl Channel {
    /// Moves what can move now. `None` means that the channel goes on waiting.
    pub(super) fn take_turn(&mut self, devices: &mut Devices<'_>, one_piece: bool) -> Option<Turn> {
        if !(self.has(control::FORCED) || self.device.requests(devices)) {
            return None;
        }
        self.control &= !control::FORCED;
        let now = devices.wires.now;
        let mut spent = START;
        loop {
            let (time, progress) = match self.mode() {
                Mode::Burst => self.burst(devices),
                Mode::Blocks => self.block(devices),
                Mode::List => self.nodes(devices, one_piece),
            };
            spent += time;
            let busy_until = self.device.busy_until(devices);
            let must_yield = one_piece || spent >= LONGEST_TURN || busy_until >= now + GPU_BACKLOG;
            if progress != Progress::More || must_yield || !self.device.requests(devices) {
                let ends_at = busy_until.max(now + spent);
                return Some(Turn { ends_at, progress });
            }
        }
    }

    fn block_words(&self) -> u32 {
        (self.size.wrapping_sub(1) & 0xffff) + 1
    }

    fn burst(&mut self, devices: &mut Devices<'_>) -> (Cycles, Progress) {
        let words = self.block_words();
        let after = self.move_words(devices, self.address, words);
        let mut time = self.device.time_for(words);
        if self.has(control::CHOPPED) {
            self.address = after;
            self.size &= 0xffff_0000;
            let words_a_window = self.control >> 16 & 7;
            let cycles_between = self.control >> 20 & 7;
            time += Cycles(u64::from(words >> words_a_window) << cycles_between);
        }
        (time, Progress::Done)
    }

    fn block(&mut self, devices: &mut Devices<'_>) -> (Cycles, Progress) {
        let words = self.block_words();
        self.address = self.move_words(devices, self.address, words);
        self.size = self.size.wrapping_sub(1 << 16);
        let progress = match self.size >> 16 {
            0 => Progress::Done,
            _ => Progress::More,
        };
        (self.device.time_for(words), progress)
    }

    /// Follows a list through a run of empty nodes, which are most of an ordering table, to the
    /// next one with words in it, and sends those.
    fn nodes(&mut self, devices: &mut Devices<'_>, one_piece: bool) -> (Cycles, Progress) {
        let mut node = self.address;
        let mut headers = 0;
        let mut words = 0;
        let most_headers = if one_piece { 1 } else { 0x1000 };
        while self.address < RAM_MIRRORS_END && words == 0 && headers < most_headers {
            let header = devices.ram.word(Place::of_dma(self.address));
            node = self.address;
            self.address = header & END_OF_LIST;
            words = header >> 24;
            headers += 1;
        }
        if self.has(control::FROM_RAM) {
            self.move_words(devices, node + 4, words);
        }
        let progress = match self.address {
            ..RAM_MIRRORS_END => Progress::More,
            END_OF_LIST => Progress::Done,
            _ => Progress::BusError,
        };
        (HEADER * headers + self.device.time_for(words), progress)
    }

    /// Moves `count` words from `address` on, and returns the address after them.
    fn move_words(&self, devices: &mut Devices<'_>, address: u32, count: u32) -> u32 {
        let step = if self.has(control::BACKWARDS) {
            4_u32.wrapping_neg()
        } else {
            4
        };
        let nth = |index: u32| address.wrapping_add(index.wrapping_mul(step)) & 0x00ff_fffc;
        let store = |ram: &mut Ram, index: u32, word: u32| {
            ram.write(Place::of_dma(nth(index)), 4, word, Some(Agent::Dma));
        };
        let first = Place::of_dma(address).0 as usize / 4;
        let span = first..first + count as usize;
        if self.device == Device::Otc {
            for index in 0..count {
                let is_last = index + 1 == count;
                let link = if is_last { END_OF_LIST } else { nth(index + 1) };
                store(devices.ram, index, link);
            }
        } else if self.has(control::FROM_RAM) && step == 4 && span.end <= devices.ram.main().len() {
            self.send(devices, span);
        } else if self.has(control::FROM_RAM) {
            for word in (0..count).map(|index| Place::of_dma(nth(index)).0 as usize / 4) {
                self.send(devices, word..word + 1);
            }
        } else {
            for start in (0..count).step_by(PIECE) {
                let words = &mut [u32::MAX; PIECE][..PIECE.min((count - start) as usize)];
                self.receive(devices, words);
                for (index, &word) in (start..).zip(&*words) {
                    store(devices.ram, index, word);
                }
            }
        }
        nth(count)
    }

    fn send(&self, devices: &mut Devices<'_>, span: std::ops::Range<usize>) {
        let words = &devices.ram.main()[span];
        let wires = &mut devices.wires;
        match self.device {
            Device::MdecIn => devices.mdec.dma_write(words, wires),
            Device::Gpu => devices.gpu.dma_write(words, wires),
            Device::Spu => devices.spu.dma_write(words, wires),
            _ => {}
        }
    }

    /// A device with nothing to give leaves `words` alone.
    fn receive(&self, devices: &mut Devices<'_>, words: &mut [u32]) {
        let wires = &mut devices.wires;
        match self.device {
            Device::MdecOut => devices.mdec.dma_read(words, wires),
            Device::Gpu => devices.gpu.dma_read(words, wires),
            Device::Cdrom => devices.cdrom.dma_read(words, wires),
            Device::Spu => devices.spu.dma_read(words, wires),
            _ => {}
        }
    }
}
