//! Random pads, played from the state that a scenario's steps leave.

mod pads;
mod shrink;
mod tally;

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread;

use lockstep_port::{Port, Slot};
use psx_files::{FileKind, Result};
use psx_pad::Script;

use self::tally::{Played, Tally};
use crate::original::{Original, Start};
use crate::outcome::Divergence;
use crate::phrases::{counted, never_changed};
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

/// What random pads found. It displays as how much they covered.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fuzzed {
    /// Pads that agreed; with a finding, those before it.
    pub pads: u32,
    /// Frames compared in those pads.
    pub frames: u64,
    /// How many of them a script stopped early, as the scenario allows.
    pub stopped: u32,
    /// How many fields were compared. This and the next two are left empty by a finding.
    pub fields: usize,
    /// Those to which the original gave one value throughout.
    pub unchanged: Vec<String>,
    /// What the oracle and the port have to say beside the verdict.
    pub notes: Vec<String>,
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

    /// The text of the plan's scenario with the random pad numbered `index`, from 0.
    pub fn scenario(&self, plan: &Plan, index: u32) -> Result<String> {
        self.scenario_with(plan, &self.pad(plan, index), "Made", index)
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
        let next = AtomicU32::new(0);
        let end = AtomicU32::new(self.pads);
        let work = || -> Result<Tally> {
            let mut player = Player::new(plan, &start, new_port()?)?;
            let mut tally = Tally::default();
            loop {
                let index = next.fetch_add(1, Relaxed);
                if index >= end.load(Relaxed) {
                    break;
                }
                tally.add(
                    index,
                    self.frames(plan),
                    player.play(&self.pad(plan, index)),
                );
                if tally.failure.is_some() {
                    end.fetch_min(index, Relaxed);
                    return Ok(tally);
                }
                progress();
            }
            match player.port.finish() {
                Ok(notes) => tally.notes.extend(notes),
                Err(error) => tally.failure = Some((self.pads, Err(error.into()))),
            }
            Ok(tally)
        };
        let mut tally = Tally::default();
        thread::scope(|scope| -> Result<()> {
            let threads = self.threads.get().min(self.pads as usize);
            for worker in (0..threads).map(|_| scope.spawn(work)).collect::<Vec<_>>() {
                let joined = worker.join();
                tally.merge(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Ok(())
        })?;
        let Some((index, failure)) = tally.failure.take() else {
            let passed = tally.pass(self.pads, self.frames(plan));
            return passed.map_err(|error| error.during(plan.name()));
        };
        let found_after = failure.map_err(|error| {
            if index == self.pads {
                return error.during(plan.name());
            }
            error.during(format_args!(
                "random pad {} of seed {}",
                index + 1,
                self.seed
            ))
        })?;
        let mut player = Player::new(plan, &start, new_port()?)?;
        let mut found = self.pad(plan, index);
        found.truncate(found_after);
        // A shorter pad that makes either side fail outright is no use, and must not lose the finding.
        let pad = shrink::shrink(&found, &plan.rules.fuzz.buttons, &mut |pad| {
            player.play(pad).ok()?.diverged_after
        });
        let finding = Finding {
            found_after,
            scenario: self.scenario_with(plan, &pad, "Shrunk", index)?,
            pad,
        };
        Ok(Fuzzed {
            finding: Some(finding),
            ..tally.before(index, self.frames(plan))
        })
    }

    fn frames(&self, plan: &Plan) -> u32 {
        self.frames.unwrap_or(plan.rules.fuzz.frames)
    }

    fn pad(&self, plan: &Plan, index: u32) -> Script {
        pads::random_pad(
            &plan.rules.fuzz,
            self.frames(plan) as usize,
            self.seed,
            index,
        )
    }

    fn scenario_with(&self, plan: &Plan, pad: &Script, verb: &str, index: u32) -> Result<String> {
        let text = plan.scenario.text_with_pad(pad, &plan.rules.ignored_keys)?;
        let text = format!(
            "# {verb} from random pad {} of seed {}.\n{text}",
            index + 1,
            self.seed
        );
        Ok(format!("{text}{}", seal(&text)))
    }

    /// A scenario that was made from a random pad and has not been edited, as the output of a command.
    pub const FILE_KIND: FileKind =
        FileKind::new("an unedited scenario from a random pad", |path, _| {
            let text =
                psx_files::decode(&psx_files::read(path, MAX_SEALED_BYTES).unwrap_or_default());
            text.rfind(SEAL)
                .is_some_and(|end| text[end..] == seal(&text[..end]))
        });
}

const SEAL: &str = "\n# Until this file is edited, another random pad may replace it: ";
const MAX_SEALED_BYTES: usize = 16 << 20;

/// The last line of a scenario that is written, by which an edit to `text` shows.
fn seal(text: &str) -> String {
    let lines = text.replace("\r\n", "\n");
    format!("{SEAL}{:08x}\n", crc32fast::hash(lines.as_bytes()))
}

impl fmt::Display for Fuzzed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unchanged: Vec<&str> = self.unchanged.iter().map(String::as_str).collect();
        write!(
            f,
            "{}, {}, {}; {}",
            counted(self.pads, "random pad"),
            counted(self.frames, "frame"),
            counted(self.fields, "field"),
            never_changed(&unchanged)
        )
    }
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
            console: start.console()?,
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
        let frames = playback.outcome.frames;
        let compared = playback.outcome.compared_frames;
        // The port follows frame by frame, so that a pad is given up at its divergence.
        self.start.play(&mut self.console, pad, &mut |events| {
            playback.play_to_divergence(events, &mut *self.port)?;
            Ok(playback.outcome.divergence.is_none())
        })?;
        let outcome = playback.into_outcome();
        let after_steps = |found: &Divergence| found.frame.saturating_sub(frames) as usize;
        Ok(Played {
            diverged_after: outcome.divergence.as_ref().map(after_steps),
            compared_frames: outcome.compared_frames - compared,
            outcome,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scenario_from_a_random_pad_is_replaced_only_until_it_is_edited() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("shrunk.toml");
        let text = "pad = '1 up'\n";
        let may_replace = |before: &str, after: &str| {
            std::fs::write(&path, [before, text, &seal(text), after].concat()).unwrap();
            let mut files = psx_files::Files::default();
            files.writes([&path], Fuzz::FILE_KIND).check().is_ok()
        };
        assert!(may_replace("", ""));
        assert!(!may_replace("# mine\n", "") && !may_replace("", "[compare]\n"));
    }
}
