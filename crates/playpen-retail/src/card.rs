//! Taking up a game that the original saved on a memory card.

use std::path::Path;

use playpen_content::{Error, Result};
use playpen_sim::level::LevelNumber;
use playpen_sim::{LevelSet, Progress};
use psx_disc::MemoryCard;
use psx_math::Heading;

use crate::Retail;
use crate::disc::bytes::Bytes;
use crate::format::save::{self, State};

const REMEDY: &str = "copy the card again, or choose another slot; the file has been left as it is";

impl Retail {
    /// The progress in a slot, from 1 to 15, of the original's save on a memory card; given no slot, in
    /// the one last used. The card is only read.
    ///
    /// # Errors
    /// If the file is not a card, or has no such game, or the game is damaged.
    pub fn saved_game(&self, card: &Path, slot: Option<u8>) -> Result<Progress> {
        let remedy = "name an image of a memory card: raw, DexDrive or Virtual Game Station";
        let opened =
            MemoryCard::open(card).map_err(|error| Error::new(error.to_string(), remedy))?;
        let file = opened.read_file(save::NAME).ok_or_else(|| {
            Error::new(
                format!("{} has no save of SLUS-00650", card.display()),
                "`playpen disc ls` lists the saves on a card",
            )
        })?;
        let name = format!("{} on {}", save::NAME.trim_end(), card.display());
        let damaged = |error: Error| Error::new(error.cause(), REMEDY);
        let save = save::read(Bytes::new(&name, &file)).map_err(damaged)?;
        let numbered = |wanted: u32| {
            save.slots
                .iter()
                .find(|(slot, _)| u32::from(*slot) == wanted)
        };
        let found = match slot {
            Some(slot) => numbered(slot.into()),
            // The game last used may since have been deleted.
            None => numbered(save.last).or(save.slots.first()),
        };
        let Some((_, state)) = found else {
            let used: Vec<_> = save
                .slots
                .iter()
                .map(|(slot, _)| slot.to_string())
                .collect();
            return Err(match slot {
                Some(slot) if !used.is_empty() => Error::new(
                    format!("{name} has no game in slot {slot}"),
                    format!("choose one of {}", used.join(", ")),
                ),
                _ => Error::new(format!("{name} holds no game"), "name another card"),
            });
        };
        Ok(self.progress(&state.clone().map_err(damaged)?))
    }

    fn progress(&self, state: &State) -> Progress {
        let mut progress = Progress::seeded(0);
        progress.previous = self.level_left(state);
        progress.played = LevelSet(state.played.into());
        progress.won = LevelSet(state.won.into());
        progress.main_wins = state.main_wins;
        progress.pieces = state.pieces.into();
        progress.flags = state.flags & (State::INTRODUCED | State::DOORS_OPEN);
        progress.finale_reached = state.flags & State::FINALE_REACHED != 0;
        for ((level, found), spent) in (0..).zip(state.bars_found).zip(state.bars_spent) {
            progress.find_keepsakes(LevelNumber(level), found | spent);
            progress.spent += spent.count_ones() as u16;
        }
        progress
    }

    /// The level beside whose entrance the game goes on. A save keeps that place, and two levels.
    fn level_left(&self, state: &State) -> Option<LevelNumber> {
        let named = [state.level, state.previous].into_iter();
        let mut levels = named
            .filter_map(|level| u8::try_from(level).ok())
            .chain(2..32);
        let returns_here = |level: &u8| {
            let place = self.image.exe.hub_return(*level, Heading::default());
            (2..32).contains(level) && place.is_ok_and(|place| place.position == state.respawn)
        };
        levels.find(returns_here).map(LevelNumber)
    }
}
