//! Playpen's game rules: integer-only, deterministic and cheap to clone.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod hash;
pub mod level;

pub use level::Level;
