//! The console as its user holds it. Each file adds one group of methods to [`Oracle`].

mod call;
mod controls;
mod hooks;
mod inspect;
mod log;
mod play;
mod run;
mod snapshot;
mod stall;
mod watch;

use psx_media::Picture;

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use psx_disc::{Disc, Region};

pub use call::Call;
pub use hooks::{Action, HookId};
pub use log::LoggedCall;
pub use run::Stop;
pub use snapshot::Snapshot;
pub use stall::Stall;
pub use watch::{Access, Watch};

use crate::backtrace::Tracker;
use crate::cdrom::libcrypt;
use crate::config::{Config, Video};
use crate::cpu::icache;
use crate::cpu::timing::Ticks;
use crate::engine::{Engine, Statistics};
use crate::fault::Cause;
use crate::gpu::Rasteriser;
use crate::image::Image;
use crate::kernel::{self, Halt, bios::Bios, firmware::FIRMWARE};
use crate::machine::Machine;
use crate::ram::Ram;
use crate::symbols::Symbols;
use crate::time::Cycles;

/// The blanks in which a ROM of the user's must start the program.
const LONGEST_BOOT: u64 = 3600;

/// A PlayStation with a program in it.
///
/// A clone is an independent console with the same hooks. Ports and slots are numbered 0 and 1;
/// any other number panics.
#[derive(Clone)]
pub struct Oracle {
    pub(crate) machine: Box<Machine>,
    engine: Engine,
    /// Of the image, so that another's snapshot is refused.
    fingerprint: u64,
    discs: Arc<[Disc]>,
    hands: controls::Hands,
    symbols: Arc<Symbols>,
    output: Output,
    hooks: hooks::Hooks,
    /// The hooks at `pc` have run, if the clock still reads this.
    hooks_ran_at: Option<Ticks>,
    watches: Vec<watch::Range>,
    log: log::Log,
    tracker: Option<Tracker>,
    /// Reasons to stop that have not been returned yet.
    stops: VecDeque<Stop>,
    /// Calls into the program that have not returned.
    call_depth: u32,
}

/// What the devices are to produce. It is the user's choice, and outlasts a restored snapshot.
#[derive(Clone, Copy)]
struct Output {
    draws: bool,
    rasteriser: Rasteriser,
    second_thread: bool,
    records_sound: bool,
}

impl fmt::Debug for Oracle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Oracle(blank {}, at {})",
            self.blanks(),
            self.describe(self.pc())
        )
    }
}

/// Booting, time, and what goes in and comes out.
impl Oracle {
    /// A console with the default [`Config`], at the program's first instruction.
    pub fn boot(image: &Image) -> Self {
        Self::boot_with(image, &Config::default())
    }

    /// A console at the program's first instruction.
    ///
    /// A [ROM of the user's](Image::with_bios) has run up to there, so time has passed. If it never
    /// got there, the first run fails with [`Cause::NotStarted`].
    pub fn boot_with(image: &Image, config: &Config) -> Self {
        let mut oracle = Self::power_on(image, config);
        if !oracle.has_started() {
            let outcome = oracle.run_to(image.exe().entry, LONGEST_BOOT);
            if outcome.is_err() {
                oracle.machine.halt = Some(Halt::Fault(Cause::NotStarted));
            }
            oracle.hooks_ran_at = None;
        }
        oracle
    }

    /// A console that has just been switched on. With our kernel that is as
    /// [`boot_with`](Self::boot_with). A ROM of the user's is at its first instruction, and hooks and
    /// watchpoints wait until it [has started](Self::has_started) the program.
    pub fn power_on(image: &Image, config: &Config) -> Self {
        let is_european = image.region == Some(Region::Europe);
        let pal = config
            .video
            .map_or(is_european, |video| video == Video::Pal);
        let ram = Ram::new(image.bios.as_ref().map_or(&FIRMWARE.rom, Bios::bytes));
        let overclock = config.overclock;
        let mut machine = Box::new(Machine::new(ram, image.disc().cloned(), pal, overclock));
        for port in 0..2 {
            machine.io.sio.plug(port, config.controllers[port]);
            machine.io.sio.insert_card(port, config.cards[port].clone());
        }
        machine.io.gpu.set_speed(overclock);
        if image.bios.is_some() {
            machine.rom_fetch_wait = icache::ROM;
            kernel::bios::power_on(&mut machine, image.exe(), image.starts_from_disc);
        } else {
            let by_video = if pal { Region::Europe } else { Region::America };
            let region = image.region.unwrap_or(by_video);
            kernel::boot(&mut machine, image.exe(), image.system_cnf(), region);
        }
        for note in image.discs.iter().filter_map(libcrypt::missing_key) {
            machine.text.note(note);
        }
        let mut oracle = Self {
            machine,
            engine: Engine::new(config.cpu),
            fingerprint: image.fingerprint(),
            discs: image.discs.clone(),
            hands: controls::Hands::new(image),
            symbols: image.symbols.clone(),
            output: Output {
                draws: config.draw,
                rasteriser: config.rasteriser,
                second_thread: config.second_thread,
                records_sound: false,
            },
            hooks: hooks::Hooks::default(),
            hooks_ran_at: None,
            watches: Vec::new(),
            log: log::Log::default(),
            tracker: None,
            stops: VecDeque::new(),
            call_depth: 0,
        };
        oracle.apply_output();
        oracle
    }

    fn apply_output(&mut self) {
        let io = &mut self.machine.io;
        io.gpu.set_drawing(self.output.draws);
        io.gpu.options.rasteriser = self.output.rasteriser;
        io.gpu.options.second_thread = self.output.second_thread;
        io.spu.set_capture(self.output.records_sound);
    }

    /// False while a ROM of the user's has yet to start the program.
    pub fn has_started(&self) -> bool {
        self.machine.kernel.has_started()
    }

    /// The vertical blanks that have begun since power-on.
    pub fn blanks(&self) -> u64 {
        self.machine.io.gpu.blanks()
    }

    /// The time since power-on.
    pub fn cycles(&self) -> Cycles {
        self.machine.now()
    }

    /// What the program gave to `exit` or returned, once it has. The console runs on, idle.
    pub fn exit_code(&self) -> Option<i32> {
        self.machine.kernel.exit_code
    }

    /// What the program has printed since this was last asked, read as UTF-8. A letter that is not
    /// whole yet waits for the next time. Past 16 MB, the rest is dropped with a [note](Self::notes).
    pub fn take_text(&mut self) -> String {
        self.machine.text.take_letters()
    }

    /// The same as bytes, for a program that prints in another encoding.
    pub fn take_printed(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.machine.text.printed)
    }

    /// What the user should know: an overflow that a console would hang on, say, or a missing key.
    pub fn notes(&self) -> &[String] {
        &self.machine.text.notes
    }

    /// The picture on the screen.
    pub fn screenshot(&self) -> Picture {
        self.machine.io.gpu.screenshot()
    }

    /// All of video memory as a picture, 1024 by 512.
    pub fn vram_picture(&self) -> Picture {
        self.machine.io.gpu.vram_picture()
    }

    /// All of video memory, in rows of 1024.
    pub fn vram(&self) -> Vec<u16> {
        self.machine.io.gpu.vram()
    }

    /// Turns drawing on or off. With it off the program runs the same, unless
    /// [it reads back](Self::skipped_drawing_was_read) what was not drawn.
    pub fn set_drawing(&mut self, on: bool) {
        self.output.draws = on;
        self.apply_output();
    }

    /// Whether the program has read pixels that were left undrawn, and so may have run differently.
    pub fn skipped_drawing_was_read(&self) -> bool {
        self.machine.io.gpu.skipped_drawing_was_read()
    }

    /// Whether some of video memory lacks what was drawn there while drawing was off.
    pub fn has_undrawn_pixels(&self) -> bool {
        self.machine.io.gpu.has_undrawn_pixels()
    }

    /// Starts or stops keeping the sound for [`take_sound`](Self::take_sound).
    pub fn record_sound(&mut self, on: bool) {
        self.output.records_sound = on;
        self.apply_output();
    }

    /// The sound recorded since this was last asked: left and right, 44,100 a second.
    pub fn take_sound(&mut self) -> Vec<[i16; 2]> {
        self.machine.io.spu.take_samples()
    }

    /// How the host has spent its effort.
    pub fn statistics(&self) -> Statistics {
        self.engine.statistics
    }
}
