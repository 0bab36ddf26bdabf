//! A deterministic, BIOS-free PlayStation for tests.

#![allow(dead_code)]

mod cdrom;
mod device;
mod gpu;
mod gte;
mod irq;
mod mdec;
mod memory;
mod picture;
mod sio;
mod spu;
mod time;

pub use gpu::Rasteriser;
pub use picture::Picture;
pub use time::Cycles;
