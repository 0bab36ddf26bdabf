//! Reads a user's own copy of the retail disc, SLUS-00650, into Playpen levels.
//!
//! [`Retail`] is a [`Library`](playpen_content::Library) like any other, with the disc's own sounds.
//! [`Retail::saved_game`] takes up a game that the original saved. [`Retail::check`] tests a disc
//! against every figure that is known of it, and [`Retail::export`] writes its content as glTF, PNG and WAV.
//!
//! **None of this has been run on a retail disc.** It is written from the public reverse-engineering
//! notes at <https://github.com/Toyz/rugrats>, and tested on discs that the tests make.

#![forbid(unsafe_code)]

mod card;
mod check;
mod decode;
mod disc;
mod export;
mod format;
#[cfg(fuzzing)]
pub mod fuzzing;
mod levels;
mod library;
mod sound;
#[cfg(test)]
mod tests;

pub use check::{Finding, Report, Verdict};
pub use export::Exported;
pub use library::Retail;
