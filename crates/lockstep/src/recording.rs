//! All that the original did in a scenario, as requests for the port and the answers expected.
//!
//! The original never depends on the port, so it is played first and by itself. Comparing
//! with a stored recording is then the same as comparing with the original itself.

use lockstep_port::{Parameter, Value};
use psx_pad::Frame;

use crate::error::Error;

/// The original's side of one comparison.
#[derive(Clone, Debug)]
pub struct Recording {
    pub(crate) events: Vec<Event>,
    /// Of the profile and the scenario that it was made from.
    pub(crate) digests: [u64; 2],
    /// What cut it short. A divergence before that point is the better answer, so it is kept for later.
    pub(crate) failure: Option<Error>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Reset(Vec<Parameter>),
    Set(Vec<(String, Value)>),
    /// An action of the port, its arguments, and the answer expected if any is.
    Call(String, Vec<Value>, Option<Value>),
    /// What a field of the port must hold.
    Expect(String, Value),
    /// Frames that the port plays alone.
    Idle(u32),
    /// The fields compared from here on.
    Compare(Vec<String>),
    /// The input that a frame acts on, and the compared fields after it.
    Frame(Frame, Vec<Value>),
    /// The reason that a script gave for ending early.
    Stop(String),
}

impl Event {
    /// What it counts for against [`limits::VALUES`](crate::limits::VALUES).
    pub fn weight(&self) -> usize {
        // A name takes about as much room as four values.
        4 + match self {
            Self::Set(values) => 4 * values.len(),
            Self::Compare(names) => 4 * names.len(),
            Self::Call(_, values, _) | Self::Frame(_, values) => values.len(),
            Self::Idle(frames) => *frames as usize,
            Self::Reset(_) | Self::Expect(..) | Self::Stop(_) => 4,
        }
    }
}
