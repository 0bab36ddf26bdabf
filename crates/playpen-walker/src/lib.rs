//! Wins Playpen levels with nothing but the pad.
//!
//! It knows no level. It works backward through the rules to an errand that can be run now, steers
//! toward it by a coarse map of the level, and tries every move in a clone of the real game before
//! keeping it. So what it returns always plays back, and a change to movement does not break it.
//!
//! ```
//! use playpen_content::{Detail, Library, Pack, STARTER};
//! use playpen_sim::{Game, Progress};
//! use playpen_walker::{Trail, Walker};
//!
//! let level = Pack::from_files(STARTER.iter().copied())?.load("first", Detail::Rules)?;
//! let start = Game::new(&level, Progress::seeded(7));
//! let pad = Walker::new(&level).win(&start)?;
//! assert!(Trail::of(&level, &start, &pad).is_won());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod campaign;
mod digest;
mod failure;
mod geometry;
mod goals;
mod guide;
mod jobs;
mod map;
mod optimize;
mod pilot;
mod plan;
mod search;
mod sketch;
mod svg;
mod trail;
mod walker;

pub use campaign::{Campaign, Unwalked, Visit};
pub use failure::{Cause, Failure};
pub use jobs::{Jobs, Results, Walked, Watcher};
pub use sketch::sketch_map;
pub use svg::draw_map;
pub use trail::Trail;
pub use walker::Walker;
