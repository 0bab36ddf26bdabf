//! Adding up what random pads have shown.

use std::collections::{BTreeMap, BTreeSet};

use psx_files::{Error, Result};

use super::Fuzzed;
use crate::column::{Coverage, check_coverage};
use crate::outcome::Outcome;

/// What came of one pad.
pub(super) struct Played {
    /// The number of the pad's frames up to the divergence.
    pub diverged_after: Option<usize>,
    /// Of the pad's own frames.
    pub compared_frames: u32,
    pub outcome: Outcome,
}

/// What came of many pads, whichever threads played them.
#[derive(Default)]
pub(super) struct Tally {
    /// The first pad that failed, with its frames up to the divergence or its error.
    pub failure: Option<(u32, Result<usize>)>,
    /// The pads that were not compared to their ends.
    short: Vec<Short>,
    fields: BTreeMap<String, Coverage>,
    pub notes: BTreeSet<String>,
}

struct Short {
    index: u32,
    frames_missed: u32,
    was_stopped: bool,
}

impl Tally {
    pub fn add(&mut self, index: u32, frames: u32, played: Result<Played>) {
        let played = match played {
            Ok(played) => played,
            Err(error) => return self.failure = Some((index, Err(error))),
        };
        self.failure = played.diverged_after.map(|frames| (index, Ok(frames)));
        if played.compared_frames < frames {
            self.short.push(Short {
                index,
                frames_missed: frames - played.compared_frames,
                was_stopped: played.outcome.stop.is_some(),
            });
        }
        for column in played.outcome.columns {
            self.fields
                .entry(column.name)
                .or_default()
                .merge(column.coverage);
        }
        self.notes.extend(played.outcome.notes);
    }

    pub fn merge(&mut self, other: Self) {
        let failures = self.failure.take().into_iter().chain(other.failure);
        self.failure = failures.min_by_key(|(index, _)| *index);
        self.short.extend(other.short);
        for (name, coverage) in other.fields {
            self.fields.entry(name).or_default().merge(coverage);
        }
        self.notes.extend(other.notes);
    }

    /// The counts for the first `pads`, each of `frames`.
    pub fn before(&self, pads: u32, frames: u32) -> Fuzzed {
        let mut fuzzed = Fuzzed {
            pads,
            frames: u64::from(pads) * u64::from(frames),
            ..Fuzzed::default()
        };
        for short in self.short.iter().filter(|short| short.index < pads) {
            fuzzed.frames -= u64::from(short.frames_missed);
            fuzzed.stopped += u32::from(short.was_stopped);
        }
        fuzzed
    }

    /// The result when every pad agreed, if together they showed as much as one comparison must.
    pub fn pass(self, pads: u32, frames: u32) -> Result<Fuzzed> {
        let mut fuzzed = self.before(pads, frames);
        if fuzzed.frames == 0 {
            return Err(Error::new(
                "no frame of any random pad was compared",
                "ask for at least one pad of one frame, with at least one field",
            ));
        }
        let fields = self.fields.iter();
        check_coverage(fields.map(|(name, seen)| (name.as_str(), *seen)), false)?;
        fuzzed.fields = self.fields.len();
        let unchanged = self
            .fields
            .into_iter()
            .filter(|(_, seen)| !seen.has_changed);
        fuzzed.unchanged = unchanged.map(|(name, _)| name).collect();
        fuzzed.notes = self.notes.into_iter().collect();
        Ok(fuzzed)
    }
}
