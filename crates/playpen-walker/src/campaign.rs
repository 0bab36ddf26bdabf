//! Playing a whole game, from level to level.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use playpen_sim::level::{Condition, Consequence, Count, Effect, LevelNumber};
use playpen_sim::{Game, Level, Progress};
use psx_pad::Script;

use crate::goals::Objective;
use crate::{Failure, Walker};

/// How often a level is entered between one new win and the next before it is passed over.
const MOST_VISITS: u8 = 2;

/// A game that is being played from its first level to its ending.
#[derive(Clone, Debug)]
pub struct Campaign {
    progress: Progress,
    hub: LevelNumber,
    next: Option<LevelNumber>,
    levels: BTreeMap<LevelNumber, Arc<Level>>,
    /// How often each level has been entered since the last new win.
    visits: BTreeMap<LevelNumber, u8>,
}

/// One stay in one level. The visits' scripts, end to end, are the campaign's.
#[derive(Clone, Debug)]
pub struct Visit {
    /// The level.
    pub level: Arc<Level>,
    /// The game on entering it.
    pub start: Game,
    /// The input up to the frame that leaves it, or why there is none.
    pub result: Result<Script, Box<Failure>>,
}

impl Campaign {
    /// A game that begins in `hub`.
    pub fn new(hub: LevelNumber, progress: Progress) -> Self {
        Self {
            progress,
            hub,
            next: Some(hub),
            levels: BTreeMap::new(),
            visits: BTreeMap::new(),
        }
    }

    /// Plays the next level; none once the game has ended or a visit has failed.
    ///
    /// A level with a goal is won. From any other, and from the hub, it goes through to the nearest level
    /// that it has yet to win, and to one that ends the game only when it can get to no other. `load`
    /// is asked for each level once, and `effort` and `watcher` are as for a [`Walker`].
    ///
    /// # Errors
    /// Those of `load`.
    pub fn visit<E>(
        &mut self,
        mut load: impl FnMut(LevelNumber) -> Result<Level, E>,
        effort: u64,
        watcher: &dyn Fn(&Level, &str),
    ) -> Result<Option<Visit>, E> {
        let Some(number) = self.next.take() else {
            return Ok(None);
        };
        let level = self.level(number, &mut load)?;
        let start = Game::new(&level, self.progress.clone());
        let tell = |errand: &str| watcher(&level, errand);
        let walker = Walker::new(&level).with_effort(effort).watched_by(&tell);
        *self.visits.entry(number).or_default() += 1;
        let (first, last) = self.objectives(&level, &mut load)?;
        let early = first.and_then(|objective| walker.pursue(&start, &objective).ok());
        let result = early.map_or_else(|| walker.pursue(&start, &last), Ok);
        if let Ok((_, end)) = &result {
            if end.progress().won != self.progress.won {
                self.visits.clear();
            }
            self.progress = end.progress().clone();
            self.next = end.exit().and_then(|exit| exit.to);
        }
        Ok(Some(Visit {
            result: result.map(|(pad, _)| pad),
            level: Arc::clone(&level),
            start,
        }))
    }

    fn level<E>(
        &mut self,
        number: LevelNumber,
        load: &mut impl FnMut(LevelNumber) -> Result<Level, E>,
    ) -> Result<Arc<Level>, E> {
        if let Some(level) = self.levels.get(&number) {
            return Ok(Arc::clone(level));
        }
        let level = Arc::new(load(number)?);
        self.levels.insert(number, Arc::clone(&level));
        Ok(level)
    }

    /// What to try for in a level first, if anything, and what to settle for.
    fn objectives<E>(
        &mut self,
        level: &Level,
        load: &mut impl FnMut(LevelNumber) -> Result<Level, E>,
    ) -> Result<(Option<Objective>, Objective), E> {
        let won = self.progress.won;
        if level.number != self.hub && level.rules.has_goal() {
            return Ok((None, Objective::win()));
        }
        let is_fresh = |to: &LevelNumber| {
            *to != self.hub
                && !won.contains(*to)
                && self
                    .visits
                    .get(to)
                    .is_none_or(|visits| *visits < MOST_VISITS)
        };
        let mut all: Vec<LevelNumber> = exits(level).filter(is_fresh).collect();
        let mut early = Vec::new();
        for to in &all {
            if !ends_the_game(&*self.level(*to, load)?) {
                early.push(*to);
            }
        }
        let win = ends_the_game(level) || (level.rules.has_goal() && !won.contains(level.number));
        all.extend((level.number != self.hub).then_some(self.hub));
        let first = (!early.is_empty() && (win || early.len() < all.len())).then_some(Objective {
            win: false,
            exits: early,
        });
        Ok((first, Objective { win, exits: all }))
    }
}

/// Whether any rule of a level wins the whole game.
pub(crate) fn ends_the_game(level: &Level) -> bool {
    level
        .rules
        .effects()
        .any(|effect| *effect == Effect::WinCampaign)
}

fn exits(level: &Level) -> impl Iterator<Item = LevelNumber> {
    let by_rule = level
        .rules
        .effects()
        .filter_map(|effect| match effect.consequence() {
            Consequence::Exit(to) => Some(to),
            _ => None,
        });
    let entrances = level.placements.iter().filter_map(|placed| placed.entrance);
    entrances.chain(by_rule)
}

/// Why a level cannot be walked by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unwalked {
    /// It is the hub, and leads to the others.
    Hub,
    /// No rule wins it.
    NoGoal,
    /// Every rule that wins it waits on wins in other levels.
    NeedsOthers,
}

impl Unwalked {
    /// The reason for a level, unless it has a goal of its own.
    pub fn of(level: &Level) -> Option<Self> {
        let needs_others = |condition: &Condition| {
            matches!(
                condition,
                Condition::Won(_) | Condition::AtLeast(Count::LevelsWon | Count::Pieces, 1..)
            )
        };
        let rules = level.rules.rules.iter();
        let mut goals = rules.filter(|rule| rule.effects.iter().any(Effect::wins));
        if level.number == LevelNumber::HUB && exits(level).next().is_some() {
            Some(Self::Hub)
        } else if !level.rules.has_goal() {
            Some(Self::NoGoal)
        } else {
            let waits = goals.all(|rule| rule.conditions.iter().any(needs_others));
            waits.then_some(Self::NeedsOthers)
        }
    }
}

impl fmt::Display for Unwalked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hub => "it is the hub, which a campaign goes through",
            Self::NoGoal => "no rule wins it. Give it one that does `win`, or name the levels to walk",
            Self::NeedsOthers => "its goal waits on wins in other levels. Walk the campaign, or name the levels to walk",
        })
    }
}
