//! Moving a channel's words.

use super::{Channel, Device, Progress, control};
use crate::cdrom::Cdrom;
use crate::device::Wires;
use crate::gpu::Gpu;
use crate::io::MemoryControl;
use crate::mdec::Mdec;
use crate::ram::{Agent, Place, Ram};
use crate::spu::Spu;
use crate::time::Cycles;

pub(super) const END_OF_LIST: u32 = 0x00ff_ffff;
/// Words handed to a device in one call: a node of a list has 255 at most.
const PIECE: usize = 256;

/// All that a transfer can reach.
pub(crate) struct Devices<'a> {
    pub ram: &'a mut Ram,
    pub gpu: &'a mut Gpu,
    pub cdrom: &'a mut Cdrom,
    pub spu: &'a mut Spu,
    pub mdec: &'a mut Mdec,
    pub memory_control: &'a MemoryControl,
    pub wires: Wires<'a>,
}

impl Device {
    pub(super) fn requests(self, devices: &Devices<'_>) -> bool {
        match self {
            Self::MdecIn => devices.mdec.dma_wants_words(),
            Self::MdecOut => devices.mdec.dma_has_words(),
            Self::Cdrom => devices.cdrom.dma_has_words(),
            Self::Gpu | Self::Spu => true,
            Self::Expansion | Self::Otc => false,
        }
    }

    /// When it wants more words or, after the last, has dealt with them all.
    pub(super) fn ready_at(self, devices: &Devices<'_>, progress: Progress) -> Cycles {
        match self {
            Self::Gpu if progress == Progress::More => devices.gpu.fifo_empty_at(),
            Self::Gpu => devices.gpu.busy_until(),
            _ => Cycles::ZERO,
        }
    }
}

impl Channel {
    /// The address `index` words on from `address`, in the channel's direction.
    pub(super) fn nth(&self, address: u32, index: u32) -> u32 {
        let step = if self.has(control::BACKWARDS) { -4 } else { 4 };
        address.wrapping_add_signed(index as i32 * step) & 0x00ff_fffc
    }

    /// Moves `wanted` words from `address` on, or as many as come before the end of RAM. Returns how many.
    pub(super) fn move_words(&self, devices: &mut Devices<'_>, address: u32, wanted: u32) -> u32 {
        let backwards = self.has(control::BACKWARDS);
        let end = devices.memory_control.ram_end();
        if address >= end {
            return 0;
        }
        let room = if backwards {
            address / 4 + 1
        } else {
            end / 4 - address / 4
        };
        let count = wanted.min(room);
        let nth = |index: u32| self.nth(address, index);
        let store = |ram: &mut Ram, index: u32, word: u32| {
            ram.write(Place::of_dma(nth(index)), 4, word, Some(Agent::Dma));
        };
        let first = Place::of_dma(address).0 as usize / 4;
        let span = first..first + count as usize;
        if self.device == Device::Otc {
            for index in 0..count {
                let is_last = index + 1 == wanted;
                let link = if is_last { END_OF_LIST } else { nth(index + 1) };
                store(devices.ram, index, link);
            }
        } else if self.has(control::FROM_RAM) && !backwards && span.end <= devices.ram.main().len()
        {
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
        count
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
