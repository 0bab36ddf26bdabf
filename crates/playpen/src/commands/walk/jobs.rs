//! Running the walker over what the command line names.

use std::sync::Arc;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};
use miette::miette;
use playpen_content::{Detail, LevelEntry, Library, Scenario};
use playpen_sim::{Game, Level, Progress};
use playpen_walker::{Campaign, Cause, Failure, Trail, Unwalked, Walker, ends_the_game};
use psx_pad::Script;
use rayon::prelude::*;

use super::Walk;
use crate::{interrupt, output};

/// One level, walked once.
pub struct Walked {
    pub level: Arc<Level>,
    pub start: Game,
    /// Its pad is the run or, after a failure, as far as the walker got.
    pub scenario: Scenario,
    pub failure: Option<Box<Failure>>,
    /// The frames of the run before it was optimised, if it was.
    pub frames_before: Option<usize>,
}

/// Progress on stderr: a bar if that is a terminal, and with `--verbose` a line for each errand.
struct Meter {
    bar: ProgressBar,
    verbose: bool,
}

impl Meter {
    fn new(walk: &Walk, length: usize) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {wide_msg}");
        Self {
            bar: ProgressBar::new(length as u64)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
            verbose: walk.verbose,
        }
    }

    fn tell(&self, level: &Level, doing: &str) {
        let line = format!("{}: {doing}", level.name);
        if self.verbose {
            self.bar.suspend(|| output::tell(&line));
        }
        self.bar.set_message(line);
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// What a walk came to.
pub struct Results {
    /// In the order asked for.
    pub walks: Vec<Walked>,
    /// The names of the levels that were passed over, each with the reason.
    pub passed_over: Vec<(String, Unwalked)>,
    /// False for a campaign in which all that can be won has been, and no level ends the game.
    pub has_ending: bool,
}

impl Results {
    /// Whether all that was asked for was won. A hub is gone through, and need not be.
    pub fn are_won(&self) -> bool {
        self.has_ending
            && self.walks.iter().all(|walked| walked.failure.is_none())
            && self
                .passed_over
                .iter()
                .all(|(_, why)| *why == Unwalked::Hub)
    }
}

/// Walks each level on each seed, in parallel.
pub fn levels(walk: &Walk, library: &dyn Library) -> miette::Result<Results> {
    let mut passed_over = Vec::new();
    let jobs = match &walk.from {
        Some(path) => vec![recorded(Scenario::open(path)?, library)?],
        None => fresh(walk, library, &mut passed_over)?,
    };
    let meter = Meter::new(walk, jobs.len());
    let jobs = jobs.into_par_iter().with_max_len(1);
    let walks = jobs.map(|(level, scenario)| walk_one(walk, level, scenario, &meter));
    Ok(Results {
        walks: walks.collect::<miette::Result<_>>()?,
        passed_over,
        has_ending: true,
    })
}

fn recorded(scenario: Scenario, library: &dyn Library) -> miette::Result<(Arc<Level>, Scenario)> {
    if scenario.campaign {
        return Err(miette!(
            help = "give a run of one level",
            "--from cannot start from a campaign"
        ));
    }
    let level = scenario.build(library, Detail::Rules)?;
    Ok((Arc::new(level), scenario))
}

fn fresh(
    walk: &Walk,
    library: &dyn Library,
    passed_over: &mut Vec<(String, Unwalked)>,
) -> miette::Result<Vec<(Arc<Level>, Scenario)>> {
    let mut entries = Vec::new();
    for name in &walk.levels {
        let entry = library.find(name)?;
        entries.extend(Some(entry).filter(|it| !entries.contains(it)));
    }
    let all = entries.is_empty();
    entries.extend(library.levels().iter().filter(|_| all));
    let built: Vec<_> = entries
        .par_iter()
        .map(|it| library.build(it, Detail::Rules.into()))
        .collect();
    let mut jobs = Vec::new();
    for level in built {
        let level = Arc::new(level?);
        if all && let Some(why) = Unwalked::of(&level) {
            passed_over.push((level.name.clone(), why));
            continue;
        }
        for seed in 0..walk.seeds {
            let mut scenario = Scenario::of_level(&level);
            scenario.seed = walk.seed.wrapping_add(seed);
            jobs.push((Arc::clone(&level), scenario));
        }
    }
    let is_retail = walk.source.disc.is_some();

    if jobs.is_empty() {
        let help = if is_retail {
            "`playpen disc check` says which levels' rules do not fit the disc"
        } else {
            "give a level a rule that does `win`"
        };
        return Err(miette!(
            help = help,
            "no level of {} has a goal",
            library.title()
        ));
    }
    Ok(jobs)
}

/// Wins from the end of the scenario's pad.
fn walk_one(
    walk: &Walk,
    level: Arc<Level>,
    mut scenario: Scenario,
    meter: &Meter,
) -> miette::Result<Walked> {
    let start = scenario.begin(&level)?;
    let tell = |doing: &str| meter.tell(&level, doing);
    let walker = Walker::new(&level)
        .with_effort(walk.effort)
        .watched_by(&tell);
    let given = Trail::of(&level, &start, &scenario.pad);
    if given.game.exit().is_some() && !given.is_won() {
        let help = "cut its pad short of that, and the walker will finish it";
        return Err(miette!(
            help = help,
            "the given run leaves `{}` unwon, at frame {}",
            level.name,
            given.frames
        ));
    }
    scenario.pad.truncate(given.frames);
    let (rest, failure) = split(walker.win(&given.game));
    scenario.pad.extend(rest.frames());
    let time = walk.optimize.filter(|_| failure.is_none());
    let frames_before = time.map(|_| scenario.pad.len());
    if let Some(time) = time {
        let (began, mut shown) = (Instant::now(), None);
        let faster = walker.optimize(&start, &scenario.pad, |frames| {
            let last = shown.replace(frames);
            if last != Some(frames) {
                tell(&format!("{frames} frames"));
            }
            last.is_none() || (began.elapsed() < time && !interrupt::is_pending())
        });
        scenario.pad = faster.unwrap_or(scenario.pad);
    }
    meter.bar.inc(1);
    Ok(Walked {
        level: Arc::clone(&level),
        start,
        scenario,
        failure,
        frames_before,
    })
}

fn split(result: Result<Script, Box<Failure>>) -> (Script, Option<Box<Failure>>) {
    match result {
        Ok(pad) => (pad, None),
        Err(failure) => (failure.pad.clone(), Some(failure)),
    }
}

/// Plays a new game to its end, or to the first visit that fails.
pub fn campaign(walk: &Walk, library: &dyn Library) -> miette::Result<Results> {
    let hub = library.hub()?.number;
    let mut campaign = Campaign::new(hub, Progress::seeded(walk.seed));
    let (meter, mut visits) = (Meter::new(walk, library.levels().len()), Vec::new());
    let load = |number| library.load_numbered(number, Detail::Rules);
    while let Some(visit) =
        campaign.visit(load, walk.effort, &|level, doing| meter.tell(level, doing))?
    {
        meter
            .bar
            .set_position(visit.start.progress().won.count().into());
        let mut scenario = Scenario::of_level(&visit.level);
        let failure;
        (scenario.pad, failure) = split(visit.result);
        scenario.seed = walk.seed;
        visits.push(Walked {
            level: visit.level,
            start: visit.start,
            scenario,
            failure,
            frames_before: None,
        });
    }
    let has_nothing_left = |last: &Walked| {
        let is_done = !last.level.rules.has_goal() || last.start.progress().won.contains(hub);
        let cause = last.failure.as_ref().map(|it| it.cause);
        last.level.number == hub && is_done && cause == Some(Cause::NoRule)
    };
    let may_end = |entry: &LevelEntry| load(entry.number).ok().is_none_or(|it| ends_the_game(&it));
    let needless =
        visits.pop_if(|last| has_nothing_left(last) && !library.all_levels().iter().any(may_end));
    Ok(Results {
        walks: visits,
        passed_over: Vec::new(),
        has_ending: needless.is_none(),
    })
}
