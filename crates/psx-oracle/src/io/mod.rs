//! The devices together: their registers as the bus sees them, and the order of their events.

mod link;
mod memory_control;
mod port;

use psx_disc::Disc;
use serde::{Deserialize, Serialize};

use link::Link;
pub(crate) use memory_control::{MemoryControl, Region};
pub(crate) use port::Port;

use crate::cdrom::Cdrom;
use crate::device::Wires;
use crate::dma::{self, Dma};
use crate::gpu::Gpu;
use crate::irq::{Interrupts, Irq};
use crate::mdec::Mdec;
use crate::ram::{Ram, low_bytes};
use crate::sio::Sio;
use crate::spu::Spu;
use crate::time::Cycles;
use crate::timers::Timers;

/// A source of events. Events at one time run in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Gpu,
    Timers,
    Cdrom,
    Spu,
    Mdec,
    Sio,
    Dma,
}

const SOURCES: [Source; 7] = {
    use Source::*;
    [Gpu, Timers, Cdrom, Spu, Mdec, Sio, Dma]
};

/// The bits of `I_MASK` that read back. Eleven are the sources of interrupts, and the upper half
/// is whatever was on the bus.
const MASK_BITS: u32 = 0xffff_07ff;

/// What a read adds to its instruction, for a device on the CPU's own chip and for the GPU.
const ON_CHIP_WAIT: Cycles = Cycles(4);
/// How long a write takes to pass through the write queue.
const WRITE_TIME: Cycles = Cycles(2);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Io {
    /// The earliest of `due`.
    next_event: Cycles,
    /// Each source's next event.
    due: [Cycles; SOURCES.len()],
    pub interrupts: Interrupts,
    pub dma: Dma,
    timers: Timers,
    pub gpu: Gpu,
    pub cdrom: Cdrom,
    pub spu: Spu,
    mdec: Mdec,
    pub sio: Sio,
    /// When the last write to a device has left the write queue.
    written_at: Cycles,
    link: Link,
    memory_control: MemoryControl,
}

impl Io {
    pub fn new(pal: bool, disc: Option<&Disc>) -> Self {
        let mut io = Self {
            next_event: Cycles::NEVER,
            due: [Cycles::NEVER; SOURCES.len()],
            interrupts: Interrupts::default(),
            dma: Dma::default(),
            timers: Timers::default(),
            gpu: Gpu::new(pal),
            cdrom: Cdrom::new(disc),
            spu: Spu::default(),
            mdec: Mdec::default(),
            sio: Sio::default(),
            written_at: Cycles::ZERO,
            link: Link::default(),
            memory_control: MemoryControl::default(),
        };
        io.reschedule(&SOURCES, Cycles::ZERO);
        io
    }

    pub fn next_event(&self) -> Cycles {
        self.next_event
    }

    /// Asks `sources` again for their next events.
    #[inline(always)]
    fn reschedule(&mut self, sources: &[Source], now: Cycles) {
        let mut changed = false;
        for &source in sources {
            let due = now.max(match source {
                Source::Timers => self.timers.next_event(&self.gpu.beam, &self.interrupts),
                Source::Gpu => self.gpu.next_event(),
                Source::Cdrom => self.cdrom.next_event(),
                Source::Spu => self.spu.next_event(),
                Source::Mdec => self.mdec.next_event(),
                Source::Sio => self.sio.next_event(),
                Source::Dma => self.dma.next_event(),
            });
            changed |= self.due[source as usize] != due;
            self.due[source as usize] = due;
        }
        if changed {
            self.next_event = self.due.into_iter().fold(Cycles::NEVER, Cycles::min);
        }
    }

    /// Runs the earliest event, at its own time.
    pub fn run_event(&mut self, ram: &mut Ram, disc: Option<&Disc>) {
        let now = self.next_event;
        let wires = &mut Wires::new(now, &mut self.interrupts);
        let is_due = |&source: &Source| self.due[source as usize] == now;
        match SOURCES.into_iter().find(is_due) {
            Some(Source::Timers) => self.timers.run_event(&self.gpu.beam, wires),
            // The counters follow the beam into its new field.
            Some(Source::Gpu) => {
                self.gpu.run_event(wires);
                self.timers.run_event(&self.gpu.beam, wires);
            }
            Some(Source::Cdrom) => self.cdrom.run_event(wires, disc, &mut self.spu),
            Some(Source::Spu) => self.spu.run_event(wires),
            Some(Source::Mdec) => self.mdec.run_event(wires),
            Some(Source::Sio) => self.sio.run_event(wires),
            Some(Source::Dma) | None => self.dma.run_event(wires),
        }
        self.run_dma(now, ram);
    }

    pub fn open_lid(&mut self, now: Cycles) {
        let wires = &mut Wires::new(now, &mut self.interrupts);
        self.cdrom.open_lid(wires, &mut self.spu);
        self.reschedule(&[Source::Cdrom, Source::Spu], now);
    }

    pub fn close_lid(&mut self, has_disc: bool, now: Cycles) {
        self.cdrom.close_lid(has_disc, now);
        self.reschedule(&[Source::Cdrom], now);
    }

    /// Lets every waiting channel move what it can. It may reach any device.
    fn run_dma(&mut self, now: Cycles, ram: &mut Ram) {
        if self.dma.is_waiting() {
            self.dma.run(&mut dma::Devices {
                ram,
                gpu: &mut self.gpu,
                cdrom: &mut self.cdrom,
                spu: &mut self.spu,
                mdec: &mut self.mdec,
                memory_control: &self.memory_control,
                wires: Wires::new(now, &mut self.interrupts),
            });
        }
        self.reschedule(&SOURCES, now);
    }

    /// After an access to a device whose request line a channel may be waiting on.
    #[inline(always)]
    fn touched(&mut self, source: Source, now: Cycles, ram: &mut Ram) {
        if self.dma.is_waiting() {
            self.run_dma(now, ram);
        } else {
            self.reschedule(&[source], now);
        }
    }

    /// A read of `port` holds the CPU until this time.
    #[inline]
    pub fn readable_at(&self, port: Port) -> Cycles {
        let free_at = self.dma.bus_free_at.max(self.written_at);
        match port.region() {
            Some(_) => free_at.max(self.memory_control.free_at),
            None => free_at,
        }
    }

    /// What a read of `port` then adds to its instruction.
    #[inline]
    pub fn read_wait(&self, port: Port, size: u32) -> Cycles {
        match port.region() {
            Some(region) => self.memory_control.read_wait(region, size),
            None if port == Port::MemoryControl(memory_control::CACHE_CONTROL) => Cycles::ZERO,
            None => ON_CHIP_WAIT,
        }
    }

    /// What a read of the ROM adds to its instruction.
    pub fn rom_wait(&self, size: u32) -> Cycles {
        self.memory_control.read_wait(Region::Rom, size)
    }

    /// A write to `port` holds the CPU until this time.
    #[inline]
    pub fn writable_at(&self, port: Port, value: u32) -> Cycles {
        match port {
            Port::Gpu(0..4) => self.gpu.busy_until() - dma::GPU_BACKLOG,
            // The two resets would abandon drawing that has in fact been done, and not paid for.
            Port::Gpu(4) if value >> 25 & 0x1f == 0 => self.gpu.busy_until(),
            Port::Dma(_) => self.dma.bus_free_at,
            _ => port.region().map_or(Cycles::ZERO, |region| {
                self.memory_control.writable_at(region)
            }),
        }
    }

    /// Reads `size` bytes into the low bits of the result; the bits above are left over.
    #[inline]
    pub fn read(&mut self, port: Port, size: u32, now: Cycles, ram: &mut Ram) -> u32 {
        let wires = &mut Wires::new(now, &mut self.interrupts);
        let lanes = |word: u32, at: u32| word >> (8 * (at & 3));
        let (value, source) = match port {
            Port::MemoryControl(at) => return lanes(self.memory_control.read(at), at),
            Port::Link(at) => return halves(at, size, |at| self.link.read(at)),
            Port::Interrupts(at @ 0..4) => return lanes(self.interrupts.status, at),
            Port::Interrupts(at) => return lanes(self.interrupts.mask, at),
            Port::Dma(at) => return lanes(self.dma.read(at & !3), at),
            Port::Timers(at) => return lanes(self.timers.read(at & !3, &self.gpu.beam, wires), at),
            Port::Expansion(_) => return u32::MAX,
            Port::Terminal | Port::Unused => return 0,
            Port::Sio(at @ 0..8) => (lanes(self.sio.read(at & !3, wires), at), Source::Sio),
            Port::Sio(at) => {
                let value = halves(at, size, |at| self.sio.read(at, wires) as u16);
                (value, Source::Sio)
            }
            Port::Spu(at) => (halves(at, size, |at| self.spu.read(at, wires)), Source::Spu),
            // The drive's bus is a byte wide, and a wider read repeats at one address.
            Port::Cdrom(at) => {
                let bytes =
                    (0..size).map(|byte| u32::from(self.cdrom.read(at, wires)) << (8 * byte));
                (bytes.sum(), Source::Cdrom)
            }
            Port::Gpu(at) => (lanes(self.gpu.read(at & !3, wires), at), Source::Gpu),
            Port::Mdec(at) => (lanes(self.mdec.read(at & !3, wires), at), Source::Mdec),
        };
        self.touched(source, now, ram);
        value
    }

    /// Writes the whole of `value` from the lane of the address up: the CPU drives every line of
    /// the bus for a narrow store, and the wide registers latch them all.
    #[inline]
    pub fn write(&mut self, port: Port, size: u32, value: u32, now: Cycles, ram: &mut Ram) {
        let wires = &mut Wires::new(now, &mut self.interrupts);
        let lanes = |word: u32, at: u32| word << (8 * (at & 3));
        self.written_at = now + WRITE_TIME;
        if let Some(region) = port.region() {
            self.memory_control.post_write(region, size, now);
        }
        match port {
            Port::MemoryControl(at) => self.memory_control.write(at, lanes(value, at)),
            Port::Link(at) => self.link.write(at & !1, (value << (8 * (at & 1))) as u16),
            Port::Interrupts(at @ 0..4) => self.acknowledge(!lanes(value, at), now),
            Port::Interrupts(at) => self.interrupts.mask = lanes(value, at) & MASK_BITS,
            Port::Dma(at) => {
                self.dma
                    .write(at & !3, lanes(value, at), lanes(low_bytes(size), at), wires);
                self.touched(Source::Dma, now, ram);
            }
            Port::Timers(at) => {
                self.timers
                    .write(at & !3, lanes(value, at) as u16, &self.gpu.beam, wires);
                self.reschedule(&[Source::Timers], now);
            }
            Port::Sio(at) => {
                self.sio
                    .write(at & !1, (value << (8 * (at & 1))) as u16, wires);
                self.reschedule(&[Source::Sio], now);
            }
            // The SPU has no strobe for the odd bytes.
            Port::Spu(at) if at % 2 == 1 => {}
            Port::Spu(at) => {
                self.spu.write(at, value as u16, wires);
                if size == 4 {
                    self.spu.write(at + 2, (value >> 16) as u16, wires);
                }
                self.reschedule(&[Source::Spu], now);
            }
            Port::Cdrom(at) => {
                for byte in &value.to_le_bytes()[..size as usize] {
                    self.cdrom.write(at, *byte, wires, &mut self.spu);
                }
                self.reschedule(&[Source::Spu], now);
                self.touched(Source::Cdrom, now, ram);
            }
            Port::Gpu(at @ 0..4) => {
                self.gpu.write(0, lanes(value, at), wires);
                self.reschedule(&[Source::Gpu], now);
            }
            // The video mode sets the pace of two of the root counters.
            Port::Gpu(at) => {
                self.timers.run_event(&self.gpu.beam, wires);
                self.gpu.write(4, lanes(value, at), wires);
                self.timers.run_event(&self.gpu.beam, wires);
                self.reschedule(&[Source::Gpu, Source::Timers], now);
            }
            Port::Mdec(at) => {
                self.mdec.write(at & !3, lanes(value, at), wires);
                self.touched(Source::Mdec, now, ram);
            }
            Port::Terminal | Port::Expansion(_) | Port::Unused => {}
        }
    }

    fn acknowledge(&mut self, bits: u32, now: Cycles) {
        // A counter has no events while its interrupt is latched, so it has some catching up to do.
        let rearms_counter = bits & self.interrupts.status & Irq::TIMERS != 0;
        if rearms_counter {
            self.timers
                .run_event(&self.gpu.beam, &mut Wires::new(now, &mut self.interrupts));
        }
        self.interrupts.status &= !bits;
        if rearms_counter {
            self.reschedule(&[Source::Timers], now);
        }
    }

    /// Reads of `port` from `now` until the returned time give one value and change nothing,
    /// unless an event or a write comes first.
    pub fn steady_until(&self, port: Port, size: u32, now: Cycles) -> Cycles {
        // An access to a 16-bit device may cover two of its registers.
        let both =
            |at: u32, half: &dyn Fn(u32) -> Cycles| half(at & !1).min(half((at + size - 1) & !1));
        match port {
            _ if self.readable_at(port) > now => now,
            Port::Timers(at) => self.timers.steady_until(at & !3, &self.gpu.beam, now),
            Port::Sio(at @ 0..8) => self.sio.steady_until(at & !3, now),
            Port::Sio(at) => both(at, &|at| self.sio.steady_until(at, now)),
            Port::Spu(at) => both(at, &|at| self.spu.steady_until(at, now)),
            Port::Cdrom(at) => self.cdrom.steady_until(at, now),
            Port::Gpu(at) => self.gpu.steady_until(at & !3, now),
            Port::Mdec(at) => self.mdec.steady_until(at & !3, now),
            _ => Cycles::NEVER,
        }
    }
}

/// A read of a device whose registers are 16 bits wide.
fn halves(at: u32, size: u32, mut read: impl FnMut(u32) -> u16) -> u32 {
    let low = u32::from(read(at & !1)) >> (8 * (at & 1));
    match size {
        4 => low | u32::from(read(at + 2)) << 16,
        _ => low,
    }
}
