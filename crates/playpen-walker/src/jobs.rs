//! Walking a library's levels: some of them side by side, or its whole campaign.

use std::sync::Arc;
use std::time::{Duration, Instant};

use playpen_content::{Detail, LevelEntry, Library, Scenario};
use playpen_sim::{Game, Level, Progress};
use psx_files::{Error, Result};
use psx_pad::Script;
use rayon::prelude::*;

use crate::campaign::ends_the_game;
use crate::{Campaign, Cause, Failure, Trail, Unwalked, Walker};

/// Hears how the work is going, from any thread.
pub trait Watcher: Sync {
    /// There are this many walks to do.
    fn expect(&self, walks: usize);
    /// One more is done.
    fn count_one(&self);
    /// The walker has begun something, such as "open `gate`".
    fn tell(&self, level: &Level, doing: &str);
    /// Whether a search for a faster run should end now.
    fn is_interrupted(&self) -> bool;
}

/// How a library's levels are to be walked.
pub struct Jobs<'a> {
    /// The levels.
    pub library: &'a dyn Library,
    /// As for [`Walker::with_effort`].
    pub effort: u64,
    /// How long each level is then searched for a faster run. A campaign is not.
    pub optimize: Option<Duration>,
    /// Who hears how it goes.
    pub watcher: &'a dyn Watcher,
}

/// One level, walked once.
pub struct Walked {
    /// The level.
    pub level: Arc<Level>,
    /// The game before its first frame.
    pub start: Game,
    /// Its pad is the run or, after a failure, as far as the walker got.
    pub scenario: Scenario,
    /// Why it was not won.
    pub failure: Option<Box<Failure>>,
    /// The frames of the run before it was optimised, if it was.
    pub frames_before: Option<usize>,
}

impl Walked {
    /// Adds what the walker came up with to a scenario's pad.
    fn new(
        level: Arc<Level>,
        start: Game,
        mut scenario: Scenario,
        result: std::result::Result<Script, Box<Failure>>,
    ) -> Self {
        let pad = result.as_ref().unwrap_or_else(|failure| &failure.pad);
        scenario.pad.extend(pad.frames());
        Self {
            level,
            start,
            scenario,
            failure: result.err(),
            frames_before: None,
        }
    }
}

/// What the walks came to.
#[derive(Default)]
pub struct Results {
    /// In the order asked for.
    pub walks: Vec<Walked>,
    /// The names of the levels that were passed over, each with the reason.
    pub passed_over: Vec<(String, Unwalked)>,
    /// It is a campaign in which all that can be won has been, and no level ends the game.
    pub has_no_ending: bool,
}

impl Results {
    /// Whether all that was asked for was won. A hub is gone through, and need not be.
    pub fn are_won(&self) -> bool {
        let mut passed_over = self.passed_over.iter();
        !self.has_no_ending
            && self.walks.iter().all(|walked| walked.failure.is_none())
            && passed_over.all(|(_, why)| *why == Unwalked::Hub)
    }
}

impl Jobs<'_> {
    /// Walks the named levels or, with none, all that have a goal of their own, on each seed, in parallel.
    ///
    /// # Errors
    /// If a level is unknown or cannot be built, or none has a goal.
    pub fn levels(&self, names: &[String], seeds: &[u32]) -> Result<Results> {
        let mut entries = Vec::new();
        for name in names {
            let entry = self.library.find(name)?;
            if !entries.contains(&entry) {
                entries.push(entry);
            }
        }
        if names.is_empty() {
            entries.extend(self.library.levels());
        }
        let build = |entry: &&LevelEntry| self.library.build(entry, Detail::Rules.into());
        let mut results = Results::default();
        let mut jobs = Vec::new();
        for level in entries.par_iter().map(build).collect::<Vec<_>>() {
            let level = Arc::new(level?);
            if names.is_empty()
                && let Some(why) = Unwalked::of(&level)
            {
                results.passed_over.push((level.name.clone(), why));
            } else {
                jobs.extend(seeds.iter().map(|seed| (Arc::clone(&level), *seed)));
            }
        }
        if jobs.is_empty() {
            return Err(Error::new(
                format!("no level of {} has a goal", self.library.title()),
                "give a level a rule that does `win`; of a disc, `playpen disc check` says which levels' rules do not fit",
            ));
        }
        self.watcher.expect(jobs.len());
        let walks = jobs.into_par_iter().with_max_len(1).map(|(level, seed)| {
            let scenario = seeded(&level, seed);
            self.walk(level, scenario)
        });
        results.walks = walks.collect::<Result<_>>()?;
        Ok(results)
    }

    /// Finishes a run of one level, if it stops short of a win.
    ///
    /// # Errors
    /// If it is a campaign, cannot be played, or leaves its level unwon.
    pub fn finish(&self, run: Scenario) -> Result<Results> {
        if run.campaign {
            let cause = "the walker cannot start from a campaign";
            return Err(Error::new(cause, "give a run of one level"));
        }
        let level = Arc::new(run.build(self.library, Detail::Rules)?);
        self.watcher.expect(1);
        Ok(Results {
            walks: vec![self.walk(level, run)?],
            ..Results::default()
        })
    }

    /// Wins from the end of the scenario's pad.
    fn walk(&self, level: Arc<Level>, mut scenario: Scenario) -> Result<Walked> {
        let start = scenario.begin(&level)?;
        let given = Trail::of(&level, &start, &scenario.pad);
        if given.game.exit().is_some() && !given.is_won() {
            let name = &level.name;
            return Err(Error::new(
                format!(
                    "the given run leaves `{name}` unwon, at frame {}",
                    given.frames
                ),
                "cut its pad short of that, and the walker will finish it",
            ));
        }
        scenario.pad.truncate(given.frames);
        let tell = |doing: &str| self.watcher.tell(&level, doing);
        let walker = Walker::new(&level)
            .with_effort(self.effort)
            .watched_by(&tell);
        let mut walked = Walked::new(Arc::clone(&level), start, scenario, walker.win(&given.game));
        if walked.failure.is_none()
            && let Some(time) = self.optimize
        {
            let began = Instant::now();
            let mut shown = None;
            walked.frames_before = Some(walked.scenario.pad.len());
            let faster = walker.optimize(&walked.start, &walked.scenario.pad, |frames| {
                let last = shown.replace(frames);
                if last != shown {
                    tell(&format!("{frames} frames"));
                }
                last.is_none() || (began.elapsed() < time && !self.watcher.is_interrupted())
            });
            walked.scenario.pad = faster.unwrap_or(walked.scenario.pad);
        }
        self.watcher.count_one();
        Ok(walked)
    }

    /// Plays a new game to its end, or to the first visit that fails.
    ///
    /// # Errors
    /// If there is no hub, or a level cannot be built.
    pub fn campaign(&self, seed: u32) -> Result<Results> {
        let hub = self.library.hub()?.number;
        let mut campaign = Campaign::new(hub, Progress::seeded(seed));
        let load = |number| self.library.load_numbered(number, Detail::Rules);
        let tell = |level: &Level, doing: &str| self.watcher.tell(level, doing);
        let mut walks = Vec::new();
        self.watcher.expect(self.library.levels().len());
        while let Some(visit) = campaign.visit(load, self.effort, &tell)? {
            if visit.level.number != hub {
                self.watcher.count_one();
            }
            let scenario = seeded(&visit.level, seed);
            walks.push(Walked::new(
                visit.level,
                visit.start,
                scenario,
                visit.result,
            ));
        }
        let has_nothing_left = |last: &Walked| {
            let is_done = !last.level.rules.has_goal() || last.start.progress().won.contains(hub);
            let cause = last.failure.as_ref().map(|failure| failure.cause);
            last.level.number == hub && is_done && cause == Some(Cause::NoRule)
        };
        let may_end =
            |entry: &LevelEntry| load(entry.number).map_or(true, |level| ends_the_game(&level));
        let can_end = || self.library.all_levels().iter().any(may_end);
        let needless = walks.pop_if(|last| has_nothing_left(last) && !can_end());
        Ok(Results {
            walks,
            passed_over: Vec::new(),
            has_no_ending: needless.is_some(),
        })
    }
}

fn seeded(level: &Level, seed: u32) -> Scenario {
    let mut scenario = Scenario::of_level(level);
    scenario.seed = seed;
    scenario
}
