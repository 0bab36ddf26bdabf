//! What a comparison found.

use lockstep_port::Value;
use psx_pad::Frame;

use crate::plan::Plan;
use crate::tolerance::{Tolerance, difference};

/// The result of one comparison. It displays as a line, followed by the details of a divergence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The scenario's name.
    pub name: String,
    /// The input that each frame acted on; frame 1 is first.
    pub inputs: Vec<Frame>,
    /// On how many frames anything was compared.
    pub compared_frames: u32,
    /// How many answers of the port were checked between frames.
    pub checks: usize,
    /// Every field that was compared.
    pub columns: Vec<Column>,
    /// Where the two sides first differed.
    pub divergence: Option<Divergence>,
    /// Why a script ended the comparison early.
    pub stop: Option<String>,
    /// The divergence that the scenario expects.
    pub known_failure: Option<KnownFailure>,
}

/// One field through a comparison.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Column {
    /// The field's name.
    pub name: String,
    /// What the scenario forgives in it.
    pub tolerance: Tolerance,
    /// The size of a whole turn, for an angle.
    pub wraps: Option<u32>,
    /// The frames on which it was compared, in order.
    pub samples: Vec<Sample>,
}

/// One field after one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The frame, from 1.
    pub frame: u32,
    /// Whether the values agree within the field's tolerance.
    pub agrees: bool,
    /// The original's value.
    pub original: Value,
    /// The port's value.
    pub port: Value,
}

/// The first point at which the port departs from the original.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The frame, from 1; or the number of frames played, if it was found between frames.
    pub frame: u32,
    /// Whether it was found by an `expect` among the steps.
    pub between_frames: bool,
    /// Every field that differs there, in the order that they are compared. Never empty.
    pub differences: Vec<Difference>,
}

/// A field on which the two sides disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The field's name, or the action and its arguments.
    pub field: String,
    /// The original's value.
    pub original: Value,
    /// The port's value.
    pub port: Value,
}

/// A divergence that a scenario expects.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KnownFailure {
    /// Why it diverges.
    pub reason: String,
    /// The frame at which it must.
    pub frame: Option<u32>,
    /// A field in which it must.
    pub field: Option<String>,
}

/// An outcome in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The two sides agree.
    Agrees,
    /// They differ, and not as a known failure says.
    Diverges,
    /// They differ as the scenario's known failure says.
    KnownFailure,
    /// They agree, though the scenario is marked as a known failure.
    Mended,
}

impl Verdict {
    /// Whether the scenario did what was expected of it.
    pub fn passes(self) -> bool {
        matches!(self, Self::Agrees | Self::KnownFailure)
    }

    /// The verdict as results name it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Agrees => "agrees",
            Self::Diverges => "diverges",
            Self::KnownFailure => "known failure",
            Self::Mended => "mended",
        }
    }
}

impl Outcome {
    pub(crate) fn new(plan: &Plan) -> Self {
        Self {
            name: plan.name().to_owned(),
            inputs: Vec::new(),
            compared_frames: 0,
            checks: 0,
            columns: Vec::new(),
            divergence: None,
            stop: None,
            known_failure: plan.scenario.known_failure.clone(),
        }
    }

    /// How many frames both sides played.
    pub fn frames(&self) -> u32 {
        self.inputs.len() as u32
    }

    /// The field of this name, if it was compared.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// The outcome in a word.
    pub fn verdict(&self) -> Verdict {
        match (&self.divergence, &self.known_failure) {
            (None, None) => Verdict::Agrees,
            (None, Some(_)) => Verdict::Mended,
            (Some(divergence), Some(known)) if known.covers(divergence) => Verdict::KnownFailure,
            (Some(_), _) => Verdict::Diverges,
        }
    }
}

impl KnownFailure {
    fn covers(&self, divergence: &Divergence) -> bool {
        self.frame.is_none_or(|frame| frame == divergence.frame)
            && self
                .field
                .as_ref()
                .is_none_or(|field| divergence.fields().any(|name| name == field))
    }
}

impl Divergence {
    /// The names of the fields that differ.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.differences.iter().map(|each| each.field.as_str())
    }
}

impl Column {
    /// The values after `frame`, if the field was compared then.
    pub fn at(&self, frame: u32) -> Option<Sample> {
        let found = self
            .samples
            .binary_search_by_key(&frame, |sample| sample.frame);
        found.ok().map(|index| self.samples[index])
    }

    /// The largest difference that the tolerance forgave.
    pub fn most_forgiven(&self) -> u128 {
        let forgiven = self.samples.iter().filter(|sample| sample.agrees);
        let apart =
            forgiven.filter_map(|sample| difference(sample.original, sample.port, self.wraps));
        apart.map(i128::unsigned_abs).max().unwrap_or(0)
    }

    pub(crate) fn is_always_absent(&self) -> bool {
        self.samples
            .iter()
            .all(|sample| sample.original.0.is_none() && sample.port.0.is_none())
    }
}
