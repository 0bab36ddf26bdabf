//! One run of the original under a plan: the interpreter of its scripts, and the state they act on.

mod boot;
mod debug;
mod evaluate;
mod execute;
mod frames;
mod guest;
mod steps;
mod variables;

use std::collections::VecDeque;

use lockstep_port::Value;
use psx_pad::{Frame, Pad};

use crate::error::Error;
use crate::fields::Chosen;
use crate::original::Log;
use crate::plan::Plan;
use crate::profile::Phase;
use crate::recording::Event;
pub(crate) use guest::{Address, Guest};
use variables::Variables;

/// Lines of the log that are kept for an error message.
const LOG_LINES: usize = 6;

/// Why a script did not run to its end.
pub(crate) enum Halt {
    Error(Error),
    /// A `stop` statement, with its reason.
    Stop(String),
    /// The frame that the caller asked to pause before, with the input that it is to be given.
    Paused(Frame),
}

pub(crate) type Flow<T = ()> = Result<T, Halt>;

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// For callers to whom only a script's end will do.
impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Error(error) => error,
            Halt::Stop(why) => Error::new(
                format!("a script stopped the run: {why}"),
                "`stop` is for the frames of a comparison; elsewhere use `expect`",
            ),
            Halt::Paused(_) => unreachable!("whoever asks for a pause handles it"),
        }
    }
}

/// Local names and their values; of two with one name, the later counts.
type Scope<'a> = Vec<(&'a str, Value)>;

/// The original, and what scripts know about it.
pub(crate) struct Session<'p> {
    pub plan: &'p Plan,
    pub guest: Guest,
    pub state: State<'p>,
    /// What the port is to be asked, since they were last taken.
    pub events: Vec<Event>,
    /// The frame before which to halt with [`Halt::Paused`].
    pub pause_before: Option<u32>,
    /// When present, collects the memory whose content an expression's value is made from.
    pub reads: Option<Vec<(Address, usize)>>,
    /// Whether the script under way may play frames and address the port.
    may_step: bool,
    /// Expressions and statements under way, and carried out since the last frame.
    depth: usize,
    work: u32,
    /// What `reserve` has taken, with the bytes that were there.
    reserved: Vec<(Address, Vec<u8>)>,
    log: Option<&'p Log>,
    recent_log: VecDeque<String>,
}

/// All that a session carries from frame to frame, but for the console.
#[derive(Clone)]
pub(crate) struct State<'p> {
    phase: Phase,
    /// What the boot leaves, and so what is cached with the console.
    kept: Kept,
    /// Frames that both sides have played.
    frame: u32,
    dt: u8,
    /// Buttons given to the original that the port has yet to get, oldest first.
    pending: VecDeque<Pad>,
    compared: Vec<Chosen>,
    /// On how many compared frames each of the scenario's `sees` has held.
    seen: Vec<u32>,
    /// The locals of the scenario's steps, which `after` shares.
    locals: Scope<'p>,
    /// The weight of every event so far.
    weight: usize,
}

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct Kept {
    variables: Variables,
    /// For each hook: its address, and how often it has acted.
    hooks: Vec<(Address, u32)>,
    boundary: Option<Address>,
    /// Where `run to` has just left the original.
    arrived: Option<Address>,
}

impl<'p> Session<'p> {
    /// A session that has yet to [`boot`](Self::boot) or [`resume`](Self::resume).
    pub fn new(plan: &'p Plan, guest: Guest, log: Option<&'p Log>) -> Self {
        let state = State {
            phase: Phase::Boot,
            kept: Kept::default(),
            frame: 0,
            dt: Frame::DEFAULT_DT,
            pending: vec![Pad::IDLE; plan.rules.frame.latency as usize].into(),
            compared: Vec::new(),
            seen: vec![0; plan.scenario.sees.len()],
            locals: Scope::new(),
            weight: 0,
        };
        Self {
            plan,
            guest,
            state,
            events: Vec::new(),
            pause_before: None,
            reads: None,
            may_step: true,
            depth: 0,
            work: 0,
            reserved: Vec::new(),
            log,
            recent_log: VecDeque::new(),
        }
    }

    /// Frames that both sides have played.
    pub fn frames(&self) -> u32 {
        self.state.frame
    }

    /// The fields being compared.
    pub fn compared(&self) -> &[Chosen] {
        &self.state.compared
    }

    fn log(&mut self, line: &str) {
        let line: String = line
            .trim_end()
            .chars()
            .filter(|c| !c.is_control())
            .take(500)
            .collect();
        if let Some(log) = self.log {
            log(&line);
        }
        if self.recent_log.len() == LOG_LINES {
            self.recent_log.pop_front();
        }
        self.recent_log.push_back(line);
    }
}
