//! Playpen's level sources, scenarios and built-in game.
//!
//! A [`Library`] lists levels and builds them; a [`Pack`] is one made of text. A [`Scenario`] says
//! where to play and with what input, a [`Run`] plays it, and [`Columns`] trace it.

#![forbid(unsafe_code)]

mod art;
mod compile;
mod play;

pub use compile::budget::Budget;
pub use compile::draft::TUNES;
pub use compile::pack::{Pack, STARTER, starter};
pub use play::library::{Detail, LevelEntry, Library, Request};
pub use play::run::{Run, Verdict};
pub use play::scenario::{
    Arena, CameraReset, Departure, Kept, Recording, RunFile, Scenario, Setting,
};
pub use play::soundtrack;
pub use play::trace::{Columns, all_fields};
pub use psx_files::{Error, ErrorKind, Result};
