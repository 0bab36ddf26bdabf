//! One field through a comparison.

use std::collections::VecDeque;

use lockstep_port::Value;
use psx_files::{Error, Result};

use crate::outcome::HISTORY;
use crate::plan::Plan;
use crate::tolerance::{Tolerance, difference};

/// One field through a comparison.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Column {
    /// The field's name.
    pub name: String,
    /// What the scenario forgives in it.
    pub tolerance: Tolerance,
    /// The size of a whole turn, for an angle.
    pub wraps: Option<u32>,
    /// The largest difference that the tolerance forgave.
    pub most_forgiven: u128,
    /// The first frame on which it differed by more.
    pub differs_from: Option<u32>,
    /// From [`Plan::compare_and_plot`], the frames on which it was compared, in order. Of a long run
    /// they are an even sample, with the first that differs.
    pub samples: Vec<Sample>,
    pub(crate) coverage: Coverage,
    /// As many of the latest as a tolerance or a divergence's history looks back over.
    recent: VecDeque<Sample>,
}

/// One field after one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The frame, from 1.
    pub frame: u32,
    /// The original's value.
    pub original: Value,
    /// The port's value.
    pub port: Value,
}

/// How much comparing a field has shown.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Coverage {
    /// Whether it was asked for by name, and not only through a range.
    pub is_named: bool,
    /// The original's first value, once a frame has been compared.
    first: Option<Value>,
    pub has_changed: bool,
    /// Whether either side has had a value for it.
    was_present: bool,
}

impl Column {
    pub(crate) fn new(plan: &Plan, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            tolerance: plan.tolerances.get(name).copied().unwrap_or_default(),
            wraps: plan.rules.wraps(name),
            ..Self::default()
        }
    }

    /// Whether the original gave it more than one value. If not, agreement on it shows little.
    pub fn has_changed(&self) -> bool {
        self.coverage.has_changed
    }

    /// The sample of `frame`, if one was kept.
    pub fn at(&self, frame: u32) -> Option<Sample> {
        let found = self
            .samples
            .binary_search_by_key(&frame, |sample| sample.frame);
        found.ok().map(|index| self.samples[index])
    }

    /// Takes the values after `frame`, and says whether they agree. Every `stride`th is kept.
    pub(crate) fn take(
        &mut self,
        frame: u32,
        original: Value,
        port: Value,
        stride: Option<u32>,
    ) -> bool {
        let sample = Sample {
            frame,
            original,
            port,
        };
        if self.recent.len() >= HISTORY.max(self.tolerance.late as usize + 1) {
            self.recent.pop_back();
        }
        self.recent.push_front(sample);
        let is_in_time = |earlier: &&Sample| frame - earlier.frame <= self.tolerance.late;
        let allows = |earlier: &Sample| self.tolerance.allows(original, earlier.port, self.wraps);
        let agrees = original == port || self.recent.iter().take_while(is_in_time).any(allows);
        if !agrees {
            self.differs_from.get_or_insert(frame);
        } else if original != port {
            let apart = difference(original, port, self.wraps).unwrap_or(0);
            self.most_forgiven = self.most_forgiven.max(apart.unsigned_abs());
        }
        let coverage = &mut self.coverage;
        coverage.has_changed |= *coverage.first.get_or_insert(original) != original;
        coverage.was_present |= original != Value::NONE || port != Value::NONE;
        if stride.is_some_and(|stride| is_kept(frame, stride, self.differs_from)) {
            self.samples.push(sample);
        }
        agrees
    }

    pub(crate) fn recent(&self, frame: u32) -> Option<Sample> {
        let mut recent = self.recent.iter().copied();
        recent.find(|sample| sample.frame == frame)
    }

    pub(crate) fn forget_recent(&mut self) {
        self.recent = VecDeque::new();
    }

    pub(crate) fn thin_samples(&mut self, stride: u32) {
        let differs_from = self.differs_from;
        self.samples
            .retain(|sample| is_kept(sample.frame, stride, differs_from));
    }
}

fn is_kept(frame: u32, stride: u32, differs_from: Option<u32>) -> bool {
    (frame - 1).is_multiple_of(stride) || differs_from == Some(frame)
}

impl Coverage {
    pub fn was_compared(self) -> bool {
        self.first.is_some()
    }

    /// Adds what another run has shown of the same field.
    pub fn merge(&mut self, other: Self) {
        let differ = matches!((self.first, other.first), (Some(one), Some(two)) if one != two);
        self.is_named |= other.is_named;
        self.first = self.first.or(other.first);
        self.has_changed |= other.has_changed || differ;
        self.was_present |= other.was_present;
    }
}

/// Refuses a comparison in which a field that was asked for by name showed nothing, or in which
/// no field did and nothing else was `checked`.
pub(crate) fn check_coverage<'c>(
    fields: impl Iterator<Item = (&'c str, Coverage)>,
    checked: bool,
) -> Result<()> {
    let mut any_present = checked;
    for (name, coverage) in fields {
        any_present |= coverage.was_present;
        if coverage.is_named && !coverage.was_compared() {
            return Err(Error::new(
                format!("`{name}` was to be compared, and no frame was played while it was"),
                "play a frame after `compare`, or check it between frames with `expect port.FIELD == FIELD`",
            ));
        }
        if coverage.is_named && !coverage.was_present {
            return Err(Error::new(
                format!("`{name}` was `none` on both sides in every frame"),
                "check the field's definition, or leave it out; a pool's slots may be empty if a range names them",
            ));
        }
    }
    if !any_present {
        return Err(Error::new(
            "every slot that was compared was empty on both sides in every frame",
            "check the pool's definition, or play until it has a member",
        ));
    }
    Ok(())
}
