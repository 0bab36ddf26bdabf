//! Levels that no fault has had a hand in. The level compiler uses the simulation's code too.

use playpen_content::{Detail, LevelEntry, Library, Pack, Request, Result};
use playpen_sim::Level;

/// A pack whose levels have all been built beforehand, each with its own player.
pub struct BuiltOnce {
    pack: Pack,
    levels: Vec<Level>,
}

impl BuiltOnce {
    pub fn new(pack: Pack) -> Result<Self> {
        let entries = pack.all_levels().iter();
        let levels = entries.map(|entry| pack.build(entry, Detail::Rules.into()));
        let levels = levels.collect::<Result<_>>()?;
        Ok(Self { pack, levels })
    }
}

impl Library for BuiltOnce {
    fn title(&self) -> &str {
        self.pack.title()
    }

    fn levels(&self) -> &[LevelEntry] {
        self.pack.levels()
    }

    fn all_levels(&self) -> &[LevelEntry] {
        self.pack.all_levels()
    }

    fn build(&self, entry: &LevelEntry, request: Request) -> Result<Level> {
        match self
            .levels
            .iter()
            .find(|level| level.number == entry.number)
        {
            Some(level) if request == Detail::Rules.into() => Ok(level.clone()),
            _ => crate::port::with_mutant(crate::port::NONE, || self.pack.build(entry, request)),
        }
    }
}
