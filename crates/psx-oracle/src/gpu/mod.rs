//! The graphics processor: its two ports, video memory, and the television signal's timing.
//!
//! A command takes effect as soon as its last word arrives. The time that the hardware would need
//! for it shows only in the status register and in [`Gpu::busy_until`].

mod beam;
mod cost;
mod display;
mod draw;
mod environment;
mod packet;
mod painter;
mod palette;
mod raster;
mod stale;
#[cfg(test)]
mod tests;
mod transfer;
mod vram;

use psx_media::Picture;
use serde::{Deserialize, Serialize};

use crate::cpu::overclock::Overclock;
use crate::device::Wires;
use crate::irq::Irq;
use crate::time::Cycles;
pub(crate) use beam::{Beam, Signal};
use cost::Workload;
use display::Display;
use environment::Environment;
use packet::Input;
use painter::Painter;
use palette::PaletteCache;
pub use raster::Rasteriser;
use stale::Stale;
use transfer::Transfer;

/// The version that GP1(10h) reports: the chip of all but the earliest consoles.
const VERSION: u32 = 2;

/// What the data request line follows, as chosen by GP1(04h).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum DmaDirection {
    #[default]
    Off,
    Fifo,
    ToGpu,
    ToCpu,
}

/// The host's choices, which are no part of the console's state.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    /// Leaves primitives and fills undrawn. They still take their time.
    pub skip_drawing: bool,
    pub rasteriser: Rasteriser,
    /// Paints on a thread of its own.
    pub second_thread: bool,
}

/// The graphics processor.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Gpu {
    painter: Painter,
    /// The parts of video memory that skipped drawing has left out of date.
    stale: Stale,
    palette: PaletteCache,
    environment: Environment,
    /// The command that is partly received.
    input: Input,
    /// The rectangle that the CPU is part of the way through reading.
    download: Option<Transfer>,
    /// The last word put on the data port.
    latch: u32,
    workload: Workload,
    display: Display,
    /// When the display was last reset, and what it had been until then.
    before_reset: Option<(Cycles, Display)>,
    pub beam: Beam,
    dma: DmaDirection,
    /// Set by GP0(1Fh) until GP1(02h).
    interrupting: bool,
    #[serde(skip)]
    pub options: Options,
}

impl Gpu {
    /// The chip just after a reset, at the start of a PAL or NTSC field.
    pub fn new(pal: bool) -> Self {
        let display = Display::new(pal);
        Self {
            painter: Painter::default(),
            stale: Stale::default(),
            palette: PaletteCache::default(),
            environment: Environment::default(),
            input: Input::default(),
            download: None,
            latch: 0,
            workload: Workload::default(),
            beam: Beam::new(&display),
            display,
            before_reset: None,
            dma: DmaDirection::Off,
            interrupting: false,
            options: Options::default(),
        }
    }

    /// Reads the data port (offset 0) or the status (offset 4).
    pub fn read(&mut self, offset: u32, wires: &mut Wires) -> u32 {
        match offset & 4 {
            0 => self.read_data(),
            _ => self.status(wires.now),
        }
    }

    /// Writes GP0 (offset 0) or GP1 (offset 4).
    pub fn write(&mut self, offset: u32, value: u32, wires: &mut Wires) {
        match offset & 4 {
            0 => self.dma_write(&[value], wires),
            _ => self.control(value, wires.now),
        }
    }

    pub fn dma_read(&mut self, words: &mut [u32], wires: &mut Wires) {
        words.fill_with(|| self.read_data());
        self.workload.add(cost::download(words.len()), wires.now);
    }

    fn read_data(&mut self) -> u32 {
        if let Some(download) = &mut self.download {
            self.latch = self.painter.read(|vram| download.read(vram));
            self.download.take_if(|download| download.is_done());
        }
        self.latch
    }

    fn status(&self, now: Cycles) -> u32 {
        let takes_command = self.input.is_idle() && now >= self.workload.done_at;
        let has_pixels = self.download.is_some();
        let takes_block = !self.input.awaits_vertices() && now >= self.workload.last_began_at;
        let request = match self.dma {
            DmaDirection::Off => false,
            DmaDirection::Fifo => true,
            DmaDirection::ToGpu => takes_block,
            DmaDirection::ToCpu => has_pixels,
        };
        self.environment.status()
            | self.display.status()
            | u32::from(!self.display.is_interlaced() || !self.beam.is_odd_field()) << 13
            | u32::from(self.interrupting) << 24
            | u32::from(request) << 25
            | u32::from(takes_command) << 26
            | u32::from(has_pixels) << 27
            | u32::from(takes_block) << 28
            | (self.dma as u32) << 29
            | u32::from(self.beam.odd_line(&self.display, now).is_on) << 31
    }

    /// Carries out a GP1 command.
    fn control(&mut self, word: u32, now: Cycles) {
        match word >> 24 & 0x3f {
            0x00 => {
                self.abandon_commands(now);
                self.environment.reset();
                let display = std::mem::replace(&mut self.display, Display::new(false));
                self.before_reset = Some((now, display));
                self.dma = DmaDirection::Off;
                self.interrupting = false;
            }
            0x01 => self.abandon_commands(now),
            0x02 => self.interrupting = false,
            0x04 => {
                use DmaDirection::{Fifo, Off, ToCpu, ToGpu};
                self.dma = [Off, Fifo, ToGpu, ToCpu][word as usize % 4];
            }
            0x09 => self.environment.second_bank = word & 1 != 0,
            0x10..=0x1f => {
                self.latch = match word & 0xf {
                    7 => VERSION,
                    8 => 0,
                    index => self.environment.recall(index).unwrap_or(self.latch),
                }
            }
            command => self.display.set(command, word),
        }
        self.beam.follow_mode(&self.display, now);
    }

    fn abandon_commands(&mut self, now: Cycles) {
        self.input = Input::default();
        self.download = None;
        self.palette.forget();
        self.workload.abandon(now);
    }

    /// The start of the next vertical blank.
    pub fn next_event(&self) -> Cycles {
        self.beam.field_end
    }

    pub fn run_event(&mut self, wires: &mut Wires) {
        self.beam.start_field(&self.display);
        wires.raise(Irq::VBlank);
    }

    pub fn steady_until(&self, offset: u32, now: Cycles) -> Cycles {
        match offset & 4 {
            0 if self.download.is_some() => now,
            0 => Cycles::NEVER,
            _ => [self.workload.last_began_at, self.workload.done_at]
                .into_iter()
                .filter(|&change| change > now)
                .fold(self.beam.odd_line(&self.display, now).until, Cycles::min),
        }
    }

    /// When the hardware would finish the commands given so far.
    pub fn busy_until(&self) -> Cycles {
        self.workload.done_at
    }

    /// When the last command given would leave the FIFO, to be drawn.
    pub fn fifo_empty_at(&self) -> Cycles {
        self.workload.last_began_at
    }

    /// Makes drawing keep pace with an overclocked CPU.
    pub fn set_speed(&mut self, overclock: Overclock) {
        self.workload.set_speed(overclock);
    }

    /// The vertical blanks begun since power-on.
    pub fn blanks(&self) -> u64 {
        self.beam.fields
    }

    pub fn set_drawing(&mut self, on: bool) {
        self.options.skip_drawing = !on;
    }

    /// Whether the program has read back pixels that skipped drawing might have changed.
    pub fn skipped_drawing_was_read(&self) -> bool {
        self.stale.was_read
    }

    pub fn has_undrawn_pixels(&self) -> bool {
        !self.stale.is_empty()
    }

    /// What the television shows; in 480 lines, both fields.
    ///
    /// A reset at the blank has had no time to darken the screen, and is left out.
    pub fn screenshot(&self) -> Picture {
        let display = match &self.before_reset {
            Some((time, earlier)) if earlier.is_on() && self.beam.is_at_the_blank(*time) => earlier,
            _ => &self.display,
        };
        self.painter.read(|vram| display.picture(vram))
    }

    /// All of video memory as 15-bit colour, each channel times 8.
    pub fn vram_picture(&self) -> Picture {
        self.painter.read(|vram| vram.picture())
    }

    /// Video memory: 512 rows of 1024 halfwords.
    pub fn vram(&self) -> Vec<u16> {
        self.painter.read(|vram| vram.pixels().collect())
    }
}
