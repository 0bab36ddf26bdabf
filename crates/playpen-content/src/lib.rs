//! Playpen's level sources, scenarios and built-in game.
//!
//! A [`Library`] lists levels and builds them; a [`Pack`] is one made of text. A [`Scenario`] says
//! where to play and with what input.

#![forbid(unsafe_code)]

mod art;
mod budget;
mod draft;
mod library;
mod pack;
mod plan;
mod rules;
mod scenario;
pub mod source;
mod terrain;

pub use budget::Budget;
pub use draft::amend;
pub use library::{Detail, LevelEntry, Library, Request};
pub use pack::{Pack, STARTER};
pub use scenario::{Arena, CameraReset, Scenario, Setting};
pub use source::{Error, Result};
