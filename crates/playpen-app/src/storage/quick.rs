//! The quick save: a game as this build holds it in memory.

use playpen_content::{Error, Result};
use playpen_sim::{Game, Level, Progress};
use serde::{Deserialize, Serialize};

const BUILD: &str = concat!("Playpen quick save ", env!("CARGO_PKG_VERSION"), "\n");

/// A moment of a level, and how the level began.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct QuickSave {
    pub level: String,
    /// Tells the level, and the form of a game in it, from any other.
    made_for: [u64; 2],
    /// The hashes of the games, which are left as bytes until they are known to fit.
    hashes: [u64; 2],
    games: Vec<u8>,
}

fn identity(level: &Level) -> [u64; 2] {
    [
        level.fingerprint(),
        Game::new(level, Progress::default()).state_hash(),
    ]
}

impl QuickSave {
    /// The bytes of `games`: the level's start, then the moment to go back to.
    pub fn write(level: &Level, games: [&Game; 2]) -> Vec<u8> {
        let written = postcard::to_allocvec(&games).and_then(|bytes| {
            let save = Self {
                level: level.name.clone(),
                made_for: identity(level),
                hashes: games.map(Game::state_hash),
                games: bytes,
            };
            postcard::to_extend(&save, BUILD.as_bytes().to_vec())
        });
        written.expect("a game is plain data, and memory takes any write")
    }

    pub fn read(bytes: &[u8]) -> Result<Self> {
        let body = bytes
            .strip_prefix(BUILD.as_bytes())
            .ok_or_else(out_of_date)?;
        postcard::from_bytes(body).map_err(|_| damaged())
    }

    /// The games that were written, if `level` is still the one that they were in.
    pub fn games(&self, level: &Level) -> Result<[Game; 2]> {
        if self.made_for != identity(level) {
            return Err(out_of_date());
        }
        let games = postcard::from_bytes::<[Game; 2]>(&self.games).ok();
        games
            .filter(|games| games.each_ref().map(Game::state_hash) == self.hashes)
            .ok_or_else(damaged)
    }
}

fn out_of_date() -> Error {
    Error::new(
        "the quick save is from another build of Playpen or of its level",
        "make a new one",
    )
}

fn damaged() -> Error {
    Error::new("the quick save is damaged", "make a new one")
}
