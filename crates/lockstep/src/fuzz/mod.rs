//! Random pads, played from the state that a scenario's steps leave.

mod pads;
mod shrink;

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread;

use lockstep_port::{Port, Slot};
use psx_pad::Script;

use crate::error::Result;
use crate::limits;
use crate::original::{Original, Start};
use crate::outcome::Outcome;
use crate::plan::Plan;
use crate::playback::Playback;
use crate::session::Session;

/// Makes a port. Each thread has one of its own.
pub type NewPort<'a> = dyn Fn() -> Result<Box<dyn Port + 'a>> + Sync + 'a;

/// Which random pads to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fuzz {
    /// How many pads.
    pub pads: u32,
    /// Frames in each; as the profile says if absent.
    pub frames: Option<u32>,
    /// The same seed gives the same pads and the same result, however many threads play them.
    pub seed: u64,
    /// How many play at once.
    pub threads: NonZeroUsize,
}

/// What random pads found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fuzzed {
    /// Pads that agreed; with a finding, those before it.
    pub pads: u32,
    /// Frames compared in those pads.
    pub frames: u64,
    /// How many of them a script stopped early.
    pub stopped: u32,
    /// The first pad that diverged.
    pub finding: Option<Finding>,
}

/// A divergence, shrunk.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Frames of the random pad up to its divergence.
    pub found_after: usize,
    /// The shortest pad found that still diverges.
    pub pad: Script,
    /// The text of the scenario with that pad.
    pub scenario: String,
}

impl Fuzz {
    /// `pads` pads under seed 1, on every core.
    pub fn new(pads: u32) -> Self {
        let threads = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        Self {
            pads,
            frames: None,
            seed: 1,
            threads,
        }
    }

    /// Plays random pads in the place of the scenario's own, and shrinks the first that diverges.
    /// `progress` is called after each pad.
    pub fn run(
        &self,
        original: &Original,
        plan: &Plan,
        new_port: &NewPort<'_>,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Fuzzed> {
        let start = original.prepare(plan)?;
        let frames = self
            .frames
            .unwrap_or(plan.rules.fuzz.frames)
            .min(limits::FRAMES);
        let pad = |index| pads::random_pad(&plan.rules.fuzz, frames as usize, self.seed, index);
        let (next, end) = (AtomicU32::new(0), AtomicU32::new(self.pads));
        let work = || -> Result<Vec<(u32, Result<Played>)>> {
            let mut player = Player::new(plan, &start, new_port()?)?;
            let mut results = Vec::new();
            loop {
                let index = next.fetch_add(1, Relaxed);
                if index >= end.load(Relaxed) {
                    return Ok(results);
                }
                let played = player.play(&pad(index));
                if !played
                    .as_ref()
                    .is_ok_and(|played| played.diverged_after.is_none())
                {
                    end.fetch_min(index, Relaxed);
                }
                results.push((index, played));
                progress();
            }
        };
        let mut results = Vec::new();
        thread::scope(|scope| -> Result<()> {
            let threads = self.threads.get().min(self.pads as usize);
            for worker in (0..threads).map(|_| scope.spawn(work)).collect::<Vec<_>>() {
                results.extend(
                    worker
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?,
                );
            }
            Ok(())
        })?;
        results.sort_by_key(|(index, _)| *index);

        let mut fuzzed = Fuzzed {
            pads: 0,
            frames: 0,
            stopped: 0,
            finding: None,
        };
        for (index, played) in results {
            let which = format!("random pad {} of seed {}", index + 1, self.seed);
            let played = played.map_err(|error| error.during(which))?;
            if let Some(found_after) = played.diverged_after {
                let mut player = Player::new(plan, &start, new_port()?)?;
                let mut found = pad(index);
                found.truncate(found_after);
                // A shorter pad that makes either side fail outright is no use, and must not lose the finding.
                let pad = shrink::shrink(&found, &plan.rules.fuzz.buttons, &mut |pad| {
                    player.play(pad).ok()?.diverged_after
                });
                let scenario = plan
                    .scenario
                    .text_with_pad(&pad, &plan.rules.ignored_keys)?;
                let scenario = format!(
                    "# Shrunk from random pad {} of seed {}.\n{scenario}",
                    index + 1,
                    self.seed
                );
                fuzzed.finding = Some(Finding {
                    found_after,
                    pad,
                    scenario,
                });
                break;
            }
            fuzzed.pads += 1;
            fuzzed.frames += u64::from(played.compared_frames);
            fuzzed.stopped += u32::from(played.stopped);
        }
        if fuzzed.finding.is_none() && fuzzed.frames == 0 {
            return Err(crate::Error::new(
                format!("{}: no frame of any random pad was compared", plan.name()),
                "ask for at least one pad of one frame, with at least one field",
            ));
        }
        Ok(fuzzed)
    }
}

/// What came of one pad.
struct Played {
    /// The number of the pad's frames up to the divergence.
    diverged_after: Option<usize>,
    compared_frames: u32,
    stopped: bool,
}

/// Both sides, each able to go back to the end of the scenario's steps.
struct Player<'s, 'p> {
    plan: &'p Plan,
    start: &'s Start<'p>,
    console: Session<'p>,
    port: Box<dyn Port + 's>,
    /// The comparison at that point, if the port could save its state there.
    saved: Option<Playback<'p>>,
}

impl<'s, 'p> Player<'s, 'p> {
    fn new(plan: &'p Plan, start: &'s Start<'p>, port: Box<dyn Port + 's>) -> Result<Self> {
        let mut player = Self {
            plan,
            start,
            console: start.console(),
            port,
            saved: None,
        };
        let playback = player.rewind()?;
        match player.port.save(Slot::default()) {
            Ok(()) => player.saved = Some(playback),
            Err(lockstep_port::Error::Unsupported(_)) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(player)
    }

    fn rewind(&mut self) -> Result<Playback<'p>> {
        if let Some(saved) = &self.saved {
            self.port.restore(Slot::default())?;
            return Ok(saved.clone());
        }
        let mut playback = Playback::new(self.plan);
        playback.play_to_divergence(&self.start.events, &mut *self.port)?;
        Ok(playback)
    }

    fn play(&mut self, pad: &Script) -> Result<Played> {
        let mut playback = self.rewind()?;
        let (frames, compared) = (playback.outcome.frames(), playback.outcome.compared_frames);
        // The port follows frame by frame, so that a pad is given up at its divergence.
        self.start.play(&mut self.console, pad, &mut |events| {
            playback.play_to_divergence(events, &mut *self.port)?;
            Ok(playback.outcome.divergence.is_none())
        })?;
        let Outcome {
            divergence,
            compared_frames,
            stop,
            ..
        } = playback.outcome;
        Ok(Played {
            diverged_after: divergence
                .map(|divergence| divergence.frame.saturating_sub(frames) as usize),
            compared_frames: compared_frames - compared,
            stopped: stop.is_some(),
        })
    }
}
