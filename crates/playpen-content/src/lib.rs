//! Playpen's level sources, scenarios and built-in game.
//!
//! A [`Library`] lists levels and builds them; a [`Pack`] is one made of text. A [`Scenario`] says
//! where to play and with what input, a [`Run`] plays it, and [`Columns`] trace it.

#![forbid(unsafe_code)]

mod art;
mod budget;
mod coordinates;
mod draft;
mod library;
mod pack;
mod plan;
mod rules;
mod run;
mod scenario;
pub mod soundtrack;
mod terrain;
mod trace;

pub use budget::Budget;
pub use draft::{TUNES, amend};
pub use library::{Detail, LevelEntry, Library, Request};
pub use pack::{Pack, STARTER, starter};
pub use psx_files::{Error, ErrorKind, Result};
pub use run::{Run, Verdict};
pub use scenario::{Arena, CameraReset, Departure, Kept, Recording, RunFile, Scenario, Setting};
pub use trace::{Columns, all_fields};
