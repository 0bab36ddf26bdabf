//! How a console is put together.

use psx_disc::MemoryCard;

use crate::cpu::overclock::Overclock;
use crate::gpu::Rasteriser;
use crate::sio::Controller;

/// What runs the program's code. Both give the same state at the same cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cpu {
    /// Recompiles to x86-64, and skips idle loops. On any other host it interprets, and skips them.
    #[default]
    Jit,
    /// Interprets every instruction: the reference.
    Interpreter,
}

/// A console's video standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Video {
    /// About 60 blanks a second.
    Ntsc,
    /// About 50.
    Pal,
}

/// Settings for [`Oracle::boot_with`](crate::Oracle::boot_with). Start from the default:
///
/// ```
/// let mut config = psx_oracle::Config::default();
/// config.draw = false;
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// What runs the code. It changes no result.
    pub cpu: Cpu,
    /// What fills in pixels. It changes no result.
    pub rasteriser: Rasteriser,
    /// Paints on a second thread, which shortens a run that draws much if a core is free. It changes
    /// no result. Off by default.
    pub second_thread: bool,
    /// Whether to draw; see [`Oracle::set_drawing`](crate::Oracle::set_drawing). On by default.
    pub draw: bool,
    /// How many times as fast as a console's the CPU, the GTE and drawing run. The other devices keep
    /// their speed.
    pub overclock: Overclock,
    /// By default PAL for a European disc, and NTSC for anything else.
    pub video: Option<Video>,
    /// By default a digital pad in the first port, and nothing in the second.
    pub controllers: [Controller; 2],
    /// By default an empty, formatted card in the first slot, and none in the second.
    pub cards: [Option<MemoryCard>; 2],
}

impl Default for Config {
    fn default() -> Self {
        Self {
            cpu: Cpu::default(),
            rasteriser: Rasteriser::default(),
            second_thread: false,
            draw: true,
            overclock: Overclock::default(),
            video: None,
            controllers: [Controller::Digital, Controller::None],
            cards: [Some(MemoryCard::formatted()), None],
        }
    }
}
