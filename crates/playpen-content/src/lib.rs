//! Playpen's level sources, scenarios and built-in game.

#![forbid(unsafe_code)]
#![allow(dead_code)]

mod art;
mod plan;
pub mod source;

pub use source::{Error, Result};
