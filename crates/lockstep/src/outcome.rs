//! What a comparison found.

use std::collections::BTreeSet;

use lockstep_port::{Port, Value};
use psx_files::{Error, Result};
use psx_pad::{Frame, Script};

use crate::column::{Column, Sample, check_coverage};
use crate::plan::Plan;

/// The frames that are shown of a divergence: its own, and those before.
pub(crate) const HISTORY: usize = 6;
/// The most notes that are kept.
const NOTES: usize = 100;

/// The result of one comparison. It displays as a line, followed by the details of a divergence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The scenario's name.
    pub name: String,
    /// How many frames both sides played.
    pub frames: u32,
    /// On how many frames anything was compared.
    pub compared_frames: u32,
    /// How many answers of the port were checked between frames.
    pub checks: usize,
    /// Every field that was compared.
    pub columns: Vec<Column>,
    /// Where the two sides first differed in a way that was not expected, or else where they did
    /// as the known failure says.
    pub divergence: Option<Divergence>,
    /// Why a script ended the comparison early, as the scenario allows.
    pub stop: Option<String>,
    /// The divergence that the scenario expects.
    pub known_failure: Option<KnownFailure>,
    /// The fields whose differences the known failure forgave.
    pub forgiven: BTreeSet<String>,
    /// What the oracle and the port have to say beside the verdict.
    pub notes: Vec<String>,
    /// Whether the divergence is the known failure's.
    pub(crate) is_known: bool,
    /// Frames from one sample to the next, if samples are kept.
    pub(crate) stride: Option<u32>,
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
    /// As much of the scenario's pad as leads to it. In the place of the whole, it diverges the same.
    pub pad: Script,
    /// By how many frames the input that a frame acts on is behind the pad.
    pub(crate) input_lag: u32,
    pub(crate) history: Vec<Moment>,
}

/// A frame on the way to a divergence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Moment {
    pub frame: u32,
    pub input: Frame,
    /// Of the first fields that differ, where they were compared.
    pub samples: Vec<Option<Sample>>,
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
    /// The fields and groups that may differ, as written. With none, any field may.
    pub fields: Vec<String>,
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
            frames: 0,
            compared_frames: 0,
            checks: 0,
            columns: Vec::new(),
            divergence: None,
            stop: None,
            known_failure: plan.scenario.known_failure.clone(),
            forgiven: BTreeSet::new(),
            notes: Vec::new(),
            is_known: false,
            stride: None,
        }
    }

    /// Ends `port`, and takes in what it has to say. Its failure is an error, unless the two sides
    /// have diverged already.
    pub fn finish(&mut self, port: &mut dyn Port) -> Result<()> {
        match port.finish() {
            Ok(notes) => notes.iter().for_each(|note| self.note(note)),
            Err(error) if self.has_diverged() => self.note(&error.to_string()),
            Err(error) => return Err(Error::from(error).during(&self.name)),
        }
        Ok(())
    }

    /// The fields to which the original gave one value throughout.
    pub fn unchanged(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| !column.has_changed())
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
            (Some(_), _) if self.is_known => Verdict::KnownFailure,
            (Some(_), _) => Verdict::Diverges,
        }
    }

    pub(crate) fn has_diverged(&self) -> bool {
        self.verdict() == Verdict::Diverges
    }

    pub(crate) fn note(&mut self, note: &str) {
        if self.notes.len() < NOTES && !self.notes.iter().any(|known| known == note) {
            self.notes.push(note.to_owned());
        }
    }

    /// Refuses a comparison that showed nothing of something that it was asked about.
    pub(crate) fn check_coverage(&self) -> Result<()> {
        if self.compared_frames == 0 && self.checks == 0 {
            return Err(match &self.stop {
                Some(why) => Error::new(
                    format!("no frame was compared before the stop: {why}"),
                    "change the scenario so that this does not happen at once",
                ),
                None => Error::new(
                    "no frame was compared",
                    "give the scenario a `pad` of at least one frame, and at least one field",
                ),
            });
        }
        let fields = self.columns.iter();
        let fields = fields.map(|column| (column.name.as_str(), column.coverage));
        check_coverage(fields, self.checks > 0 || self.is_known)
    }
}

impl Divergence {
    /// The names of the fields that differ.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.differences.iter().map(|each| each.field.as_str())
    }
}
