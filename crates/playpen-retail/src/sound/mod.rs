//! Playing the disc's banks, songs and speech, with no console.
//!
//! Samples and envelopes are the sound chip's. How Sony's library turns volumes and pans into the chip's
//! is not known: here volumes multiply, and pans add up.

mod effect;
mod sequencer;
mod track;
mod voice;

pub use self::sequencer::{Repeat, blanks, perform};
pub use self::track::{of_level, of_title};
pub use self::voice::{BLANKS_A_SECOND, Instruments};
