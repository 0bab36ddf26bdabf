//! The way in: a walker for one level.

use playpen_sim::{Game, Level};
use psx_pad::Script;

use crate::Failure;
use crate::goals::Objective;
use crate::plan::{Planner, Strategy};

/// The attempts that are made at a level, each if those before it have failed.
const STRATEGIES: [Strategy; 4] = [
    Strategy::USUAL,
    Strategy {
        heuristic_weight: 16,
        collects_supplies: true,
        hasty: true,
        ..Strategy::USUAL
    },
    Strategy {
        heuristic_weight: 40,
        delay: 23,
        ..Strategy::USUAL
    },
    Strategy {
        delay: 7,
        lenient: true,
        ..Strategy::USUAL
    },
];

/// Wins one level by play.
///
/// What it finds depends only on the level, the game and its effort: never on the host or the time.
#[derive(Clone, Copy)]
pub struct Walker<'a> {
    pub(crate) level: &'a Level,
    pub(crate) effort: u64,
    pub(crate) watcher: &'a dyn Fn(&str),
}

impl<'a> Walker<'a> {
    /// How many frames it simulates before it gives up, unless told otherwise. Work on its map is
    /// counted as the frames that would take as long.
    pub const EFFORT: u64 = 4_000_000;

    /// A walker for `level`.
    pub fn new(level: &'a Level) -> Self {
        Self {
            level,
            effort: Self::EFFORT,
            watcher: &|_| {},
        }
    }

    /// Gives up after this many simulated frames instead.
    #[must_use]
    pub fn with_effort(self, frames: u64) -> Self {
        Self {
            effort: frames.max(STRATEGIES.len() as u64),
            ..self
        }
    }

    /// Tells `watcher` of each errand as it is begun, in words such as "open `gate`".
    #[must_use]
    pub fn watched_by(self, watcher: &'a dyn Fn(&str)) -> Self {
        Self { watcher, ..self }
    }

    /// The input that wins the level from `start`, ending with the frame of the win.
    ///
    /// # Errors
    /// If it finds none. That is no proof that there is none.
    pub fn win(&self, start: &Game) -> Result<Script, Box<Failure>> {
        self.pursue(start, &Objective::win()).map(|(pad, _)| pad)
    }

    pub(crate) fn pursue(
        &self,
        start: &Game,
        objective: &Objective,
    ) -> Result<(Script, Game), Box<Failure>> {
        let mut planner = Planner::new(self.level, objective, self.watcher);
        for strategy in STRATEGIES {
            planner.budget += self.effort / STRATEGIES.len() as u64;
            if let Some(leg) = planner.attempt(start, strategy) {
                return Ok((leg.pads.into_iter().collect(), leg.game));
            }
        }
        Err(Box::new(planner.failure(start)))
    }
}
