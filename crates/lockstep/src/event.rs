//! All that the original does in a scenario, as requests for the port and the answers expected.
//!
//! The original never depends on the port. So comparing with stored events is the same as
//! comparing with the original itself.

use std::ops::ControlFlow;

use lockstep_port::{Parameter, Value};
use psx_pad::Frame;

/// Takes events as they happen, until it has had enough.
pub(crate) type Follower<'a> = dyn FnMut(Event) -> ControlFlow<()> + 'a;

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
    Compare(Vec<Compared>),
    /// Fields just past the ends of pools, which from here on the port must not have.
    Absent(Vec<String>),
    /// The steps are over, and the scenario's pad begins.
    Pad,
    /// The input that a frame acts on, and the compared fields after it.
    Frame(Frame, Vec<Value>),
    /// The reason that a script gave for ending early.
    Stop(String),
    /// Something for the user to know, such as a fault that the oracle forgave.
    Note(String),
}

/// A field under comparison.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Compared {
    pub name: String,
    /// Whether a range brought it in, so that it may be an empty slot throughout.
    pub is_pooled: bool,
}
