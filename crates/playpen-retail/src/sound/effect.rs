//! Sound effects, each one note of a bank.

use std::sync::Arc;

use playpen_content::soundtrack::Sound;

use super::voice::{BLANKS_A_SECOND, Instruments, Modulation, Voice, by_blanks};
use crate::format::sound::Key;

/// An effect is cut off after this, should its envelope never fall.
const MAX_BLANKS: usize = 20 * BLANKS_A_SECOND;

/// For how long a key is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    /// Until its sample has been heard through.
    Once,
    /// For ever, and it is struck again if its sample ends.
    Always,
}

/// None if the bank has no such tone, or no sample for it.
pub fn sound(instruments: &Arc<Instruments>, key: Key, hold: Hold) -> Option<Sound> {
    let (program, tone) = instruments.bank.tone(key)?;
    instruments.sample(tone)?;
    let instruments = Arc::clone(instruments);
    let first = Voice::new(program, tone, key.note);
    Some(Sound::new(move || {
        let instruments = Arc::clone(&instruments);
        let mut voice = first;
        let mut blanks = 0..MAX_BLANKS;
        by_blanks(move |out| {
            match hold {
                Hold::Once if voice.is_over() || blanks.next().is_none() => return false,
                Hold::Once if voice.has_looped => voice.release(),
                Hold::Always if voice.is_over() => voice = first,
                _ => {}
            }
            voice.add_to(out, &instruments, Modulation::PLAIN);
            true
        })
    }))
}
