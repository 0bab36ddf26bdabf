//! Playpen's game rules: integer-only, deterministic and cheap to clone.
//!
//! A [`Level`] never changes. A [`Game`] is everything that does, and [`Game::step`] is the only way
//! that time passes. There is no floating point, no I/O and no global state, so the same pad gives
//! the same game on every machine, a PlayStation included.
//!
//! y grows downward, a turn is 4096, and time is in [`Ticks`] of 1/300 s. Where a ported
//! routine's address in the original's US executable is known, it carries that as a search alias.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(test)]
extern crate std;

mod animator;
mod behaviour;
mod body;
mod camera;
mod director;
pub mod fields;
mod game;
mod hash;
pub mod level;
mod math;
mod npc;
mod player;
mod terrain;
#[cfg(test)]
mod tests;
mod time;
mod world;

pub use animator::{Joint, Joints};
pub use body::{Body, FULL_HEALTH, Probe, Reach, State};
pub use camera::Camera;
pub use fields::Field;
pub use game::Game;
pub use level::Level;
pub use math::{ArcCosine, Quaternion, Random, Turning};
pub use npc::Npc;
pub use terrain::{Stop, Storey, Trace};
pub use time::Ticks;
pub use world::{Event, Exit, LevelSet, Object, Outcome, Presence, Progress};
