//! What one window has changed, applied to a file that others may have changed too.
//!
//! A window stores the difference between its own states, never a whole state. So it cannot wipe what
//! another window has gained, or bring back what another has erased.

use playpen_sim::Progress;
use playpen_sim::level::LevelNumber;

use super::{Save, Settings};
use crate::input::{Action, Device};

/// A change to the settings.
#[derive(Clone, Debug)]
pub struct SettingsChange {
    /// What this window had.
    pub before: Settings,
    /// What it has now.
    pub after: Settings,
}

impl SettingsChange {
    /// Sets the options and bindings that changed, and leaves the rest of `stored` alone.
    pub fn apply(&self, stored: &mut Settings) {
        let Self { before, after } = self;
        set_if_changed(&mut stored.music, before.music, after.music);
        set_if_changed(&mut stored.sounds, before.sounds, after.sounds);
        set_if_changed(&mut stored.picture, before.picture, after.picture);
        set_if_changed(&mut stored.fullscreen, before.fullscreen, after.fullscreen);
        set_if_changed(&mut stored.dead_zone, before.dead_zone, after.dead_zone);
        set_if_changed(
            &mut stored.stick_range,
            before.stick_range,
            after.stick_range,
        );
        for device in [Device::Keyboard, Device::Gamepad] {
            for &action in Action::ALL {
                let controls: Vec<_> = after.bindings.of(action, device).collect();
                if before.bindings.of(action, device).ne(controls.clone()) {
                    stored.bindings.set(action, device, &controls);
                }
            }
        }
    }
}

fn set_if_changed<T: PartialEq>(stored: &mut T, before: T, after: T) {
    if before != after {
        *stored = after;
    }
}

/// A change to the saved game and the best times.
#[derive(Clone, Debug)]
pub struct SaveChange {
    /// What this window had.
    pub before: Save,
    /// What it has now. If the game has gone, the player chose to erase it.
    pub after: Save,
    /// How many pieces the campaign has.
    pub pieces: u8,
}

impl SaveChange {
    /// Adds what this window has gained to `stored`.
    pub fn apply(&self, stored: &mut Save) {
        let Self { before, after, .. } = self;
        for (level, &time) in &after.best_times {
            if before.best_times.get(level) != Some(&time) {
                let best = stored.best_times.entry(level.clone()).or_insert(time);
                *best = time.min(*best);
            }
        }
        if after.game == before.game {
            return;
        }
        match &after.game {
            Some((level, now)) if stored.game != before.game => {
                let new_game = || (LevelNumber::HUB, Progress::default());
                let (_, then) = before.game.clone().unwrap_or_else(new_game);
                let (stored_level, progress) = stored.game.get_or_insert_with(new_game);
                // Only a new game takes wins away, and the old game's place in its story is not the new one's.
                let was_erased = then.won.0 & !progress.won.0 != 0;
                if !was_erased {
                    *stored_level = *level;
                    progress.previous = now.previous;
                    progress.random = now.random;
                    progress.finale_reached |= now.finale_reached && !then.finale_reached;
                }
                self.add_gains(progress, &then, now);
            }
            _ => stored.game.clone_from(&after.game),
        }
    }

    fn add_gains(&self, stored: &mut Progress, then: &Progress, now: &Progress) {
        let wins = now.won.0 & !then.won.0;
        // A level that has been won in both windows is rewarded once.
        if wins == 0 || wins & !stored.won.0 != 0 {
            let main_wins = now.main_wins.saturating_sub(then.main_wins);
            let awarded = now.awarded.saturating_sub(then.awarded);
            let spent = now.spent.saturating_sub(then.spent);
            stored.main_wins = stored.main_wins.saturating_add(main_wins);
            stored.awarded = stored.awarded.saturating_add(awarded);
            stored.spent = stored.spent.saturating_add(spent);
            self.add_pieces(&mut stored.pieces, now.pieces & !then.pieces);
        }
        stored.won.0 |= wins;
        stored.played.0 |= now.played.0 & !then.played.0;
        let changed_flags = now.flags ^ then.flags;
        stored.flags = stored.flags & !changed_flags | now.flags & changed_flags;
        for level in (0..LevelNumber::COUNT as u8).map(LevelNumber) {
            stored.find_keepsakes(level, now.keepsakes_in(level) & !then.keepsakes_in(level));
        }
    }

    /// Pieces are drawn at random, so two windows can be given the same one for different wins. The
    /// first that is missing then takes its place, or else the campaign could never be finished.
    fn add_pieces(&self, held: &mut u32, gained: u32) {
        let doubles = (*held & gained).count_ones();
        *held |= gained;
        for _ in 0..doubles {
            let missing = held.trailing_ones();
            if missing < u32::BITS.min(self.pieces.into()) {
                *held |= 1 << missing;
            }
        }
    }
}
