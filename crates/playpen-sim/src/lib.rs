//! Playpen's game rules: integer-only, deterministic and cheap to clone.
//!
//! A [`Level`] never changes. A [`Game`] is everything that does, and [`Game::step`] is the only way
//! that time passes. There is no floating point, no I/O and no global state, so the same pad gives
//! the same game on every machine, a PlayStation included.
//!
//! y grows downward, a turn is 4096, and time is in [`Ticks`] of 1/300 s. Each ported routine carries
//! the address that it has in the original's US executable as a search alias.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(test)]
extern crate std;

mod animator;
mod bits;
mod body;
mod camera;
mod cast;
mod director;
mod events;
pub mod fields;
mod game;
mod hash;
pub mod level;
mod npc;
mod objects;
mod player;
mod progress;
mod space;
mod terrain;
#[cfg(test)]
mod tests;
mod time;
mod world;

pub use animator::{Joint, Joints};
pub use body::{Body, FULL_HEALTH, Probe, State};
pub use camera::Camera;
pub use events::{Event, Exit, Outcome};
pub use fields::Field;
pub use game::{Game, Reach};
pub use level::Level;
pub use npc::Npc;
pub use progress::{LevelSet, Progress};
pub use terrain::{Stop, Storey, Trace};
pub use time::Ticks;
pub use world::{Object, Presence};
