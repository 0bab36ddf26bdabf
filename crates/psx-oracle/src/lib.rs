//! A deterministic, BIOS-free PlayStation for tests.
//!
//! An [`Oracle`] is a whole console as a value. It has no window and never reads the host's clock,
//! so one input gives one state on every machine. It can be cloned and sent to another thread.
//!
//! ```
//! use psx_oracle::{Action, Image, Oracle};
//!
//! // A real test would use `Image::open("game.cue")`.
//! let image = Image::from_asm("
//!     start:  la s0, score
//!     frame:  jal points; nop
//!             lw t0, 0(s0); nop; addu t0, t0, v0
//!             b frame; sw t0, 0(s0)
//!     points: jr ra; li v0, 10
//!     score:  .word 0
//! ")?;
//! let mut psx = Oracle::boot(&image);
//! let (frame, score) = (psx.symbol("frame")?, psx.symbol("score")?);
//!
//! psx.run_to(frame, 1)?;
//! let before = psx.snapshot();
//! psx.run_to(frame, 1)?;
//! assert_eq!(psx.read::<u32>(score)?, 10);
//!
//! psx.restore(&before)?;
//! psx.hook(psx.symbol("points")?, |_| Action::Return(99))?;
//! psx.run_to(frame, 1)?;
//! assert_eq!(psx.read::<u32>(score)?, 99);
//! # Ok::<(), psx_oracle::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Run | [`run_blanks`](Oracle::run_blanks), [`run_to`](Oracle::run_to), [`step`](Oracle::step), [`set_pad`](Oracle::set_pad) |
//! | Look | [`read`](Oracle::read), [`reg`](Oracle::reg), [`screenshot`](Oracle::screenshot), [`take_text`](Oracle::take_text), [`disassemble`](Oracle::disassemble), [`backtrace`](Oracle::backtrace) |
//! | Change | [`write`](Oracle::write), [`patch`](Oracle::patch), [`hook`](Oracle::hook), [`call`](Oracle::call) |
//! | Catch | [`break_at`](Oracle::break_at), [`watch`](Oracle::watch), [`log_calls`](Oracle::log_calls) |
//! | Go back | [`snapshot`](Oracle::snapshot), [`restore`](Oracle::restore) |

// What only the recompiler uses is still built for hosts that have none.
#![cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]

pub mod asm;
mod backtrace;
mod bus;
mod cdrom;
mod config;
mod cpu;
mod device;
mod dma;
mod engine;
mod error;
mod fault;
pub mod gdb;
mod gpu;
mod gte;
mod idle;
mod image;
mod io;
mod irq;
mod isa;
#[cfg(target_arch = "x86_64")]
mod jit;
mod kernel;
mod machine;
mod mdec;
mod memory;
mod oracle;
mod ram;
mod sio;
mod spu;
mod symbols;
mod text;
mod time;
mod timers;

pub use backtrace::{Backtrace, Frame};
pub use config::{Config, Cpu, Video};
pub use cpu::overclock::{BadOverclock, Overclock};
pub use engine::Statistics;
pub use error::{Error, Result};
pub use fault::{Cause, Fault};
pub use gpu::Rasteriser;
pub use image::Image;
pub use isa::{Reg, UnknownRegister};
pub use kernel::bios::Bios;
pub use kernel::calls::Table;
pub use oracle::{Access, Action, Call, HookId, LoggedCall, Oracle, Snapshot, Stall, Stop, Watch};
pub use psx_media::Picture;
pub use ram::Agent;
pub use sio::Controller;
pub use symbols::Symbols;
pub use time::Cycles;

/// Names this build of the oracle. A snapshot belongs to one build, so put this in a cache's key.
pub const BUILD: &str = env!("PSX_ORACLE_BUILD");
