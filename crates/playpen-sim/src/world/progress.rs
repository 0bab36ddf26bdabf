//! What outlives a level: the campaign's record and the random state.

use serde::{Deserialize, Serialize};

use crate::level::{Level, LevelNumber};
use crate::math::Random;

/// The state from which each level's [`Game`](crate::Game) is made. The default is a new game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// The random state, which every part of the game draws from.
    pub random: Random,
    /// The level last left, by which the next chooses where the player arrives.
    pub previous: Option<LevelNumber>,
    /// The levels played to a win or a loss.
    pub played: LevelSet,
    /// The levels won.
    pub won: LevelSet,
    /// How many main levels have been won.
    pub main_wins: u8,
    /// A bit for each of the campaign's pieces that is held.
    pub pieces: u32,
    /// Keepsakes that rules have awarded.
    pub awarded: u16,
    /// Keepsakes that have bought pieces.
    pub spent: u16,
    /// The campaign's flags.
    pub flags: u32,
    /// The last piece has led to the finale.
    pub finale_reached: bool,
    /// In two halves only because `serde` stops at 32.
    keepsakes: [[u32; LevelNumber::COUNT / 2]; 2],
}

/// A set of levels, with a bit for each number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LevelSet(pub u64);

impl LevelSet {
    /// Whether `level` is in the set.
    pub fn contains(self, level: LevelNumber) -> bool {
        self.0 & Self::bit(level) != 0
    }

    /// Adds `level`; true if it is new.
    pub fn insert(&mut self, level: LevelNumber) -> bool {
        let new = !self.contains(level);
        self.0 |= Self::bit(level);
        new
    }

    /// How many levels it has.
    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    fn bit(level: LevelNumber) -> u64 {
        1_u64.checked_shl(level.0.into()).unwrap_or(0)
    }
}

impl Progress {
    /// A new game whose random state depends on `seed`. Seed 0 is the original's at power-on.
    pub fn seeded(seed: u32) -> Self {
        // Neighbouring states of the generator give related draws, so the seeds are spread apart.
        Self {
            random: Random(Random::POWER_ON.0 ^ seed.wrapping_mul(0x9e37_79b9)),
            ..Self::default()
        }
    }

    /// A bit for each of a level's keepsakes that has been found, in the order of their placements.
    pub fn keepsakes_in(&self, level: LevelNumber) -> u32 {
        let by_level = self.keepsakes.as_flattened();
        by_level.get(usize::from(level.0)).copied().unwrap_or(0)
    }

    /// Records more of a level's keepsakes as found.
    pub fn find_keepsakes(&mut self, level: LevelNumber, bits: u32) {
        let by_level = self.keepsakes.as_flattened_mut();
        if let Some(found) = by_level.get_mut(usize::from(level.0)) {
            *found |= bits;
        }
    }

    /// How many keepsakes have been found or awarded, spent or not.
    pub fn keepsakes(&self) -> u32 {
        let by_level = self.keepsakes.as_flattened();
        let found: u32 = by_level.iter().map(|bits| bits.count_ones()).sum();
        found + u32::from(self.awarded)
    }

    /// Records a win, gives its rewards, and says which level comes next.
    #[doc(alias = "0x80076d6c")]
    pub(crate) fn record_win(&mut self, level: &Level) -> LevelNumber {
        let reward = level.settings.reward;
        let campaign = &level.settings.campaign;
        let first = self.won.insert(level.number);
        if first && reward.piece {
            self.draw_piece(campaign.pieces);
        }
        let price = u16::from(campaign.keepsakes_per_piece);
        while price > 0
            && self.keepsakes() >= u32::from(self.spent) + u32::from(price)
            && !self.has_all_pieces(campaign.pieces)
        {
            self.draw_piece(campaign.pieces);
            self.spent = self.spent.saturating_add(price);
        }
        let main_win = first && reward.main;
        self.main_wins = self.main_wins.saturating_add(main_win.into());
        if let Some(finale) = campaign.finale
            && self.has_all_pieces(campaign.pieces)
            && !self.finale_reached
        {
            self.finale_reached = true;
            return finale;
        }
        let bonus = campaign
            .bonus_levels
            .iter()
            .find(|(wins, _)| main_win && *wins == self.main_wins);
        bonus.map_or(LevelNumber::HUB, |(_, level)| *level)
    }

    fn has_all_pieces(&self, count: u8) -> bool {
        self.pieces.trailing_ones() >= count.into()
    }

    /// Draws until a new piece comes up, if there is one left.
    pub(crate) fn draw_piece(&mut self, count: u8) {
        let before = self.pieces;
        while self.pieces == before && !self.has_all_pieces(count) {
            self.pieces |= 1 << (self.random.draw() % count);
        }
    }
}
