//! One run of the original under a plan: the interpreter of its scripts, and the state they act on.

mod boot;
mod boundary;
mod chain;
mod debug;
mod evaluate;
mod execute;
mod frames;
mod guest;
mod selection;
mod steps;
mod telling;
mod variables;
mod vsync;

use std::collections::VecDeque;

use lockstep_port::Value;
use psx_files::{Error, Result};
use psx_oracle::Snapshot;
use psx_pad::{Controls, Frame, Pad};
use variables::Variables;

use crate::event::{Event, Follower};
use crate::plan::Plan;
use crate::profile::Phase;
pub(crate) use guest::{Address, Guest, Switch};
pub(crate) use selection::{Selection, add_fields};

/// Lines of the log that are kept for an error message.
const LOG_LINES: usize = 6;

/// Takes what scripts `log` and what the program prints, a line at a time.
pub(crate) type Log = dyn Fn(&str) + Send + Sync;

/// Why a script did not run to its end.
pub(crate) enum Halt {
    Error(Error),
    /// A `stop` statement, with its reason.
    Stop(String),
    /// The frame that the caller asked to pause before, with the input that it is to be given.
    Paused(Frame),
    /// Whoever follows the events wants no more.
    Enough,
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
            Halt::Paused(_) | Halt::Enough => unreachable!("whoever asks for a halt handles it"),
        }
    }
}

/// Local names and their values; of two with one name, the later counts.
type Scope<'a> = Vec<(&'a str, Value)>;

/// Where a session's events go.
#[derive(Default)]
pub(crate) enum Output<'p> {
    #[default]
    Nowhere,
    /// Into a list, until they are [taken](Session::take_events).
    Kept(Vec<Event>),
    To(Box<Follower<'p>>),
}

/// A session at one moment, to go back to.
pub(crate) struct Checkpoint<'p> {
    snapshot: Snapshot,
    state: State<'p>,
}

/// The original, and what scripts know about it.
pub(crate) struct Session<'p> {
    pub plan: &'p Plan,
    pub guest: Guest,
    state: State<'p>,
    pub output: Output<'p>,
    /// The frame before which to halt with [`Halt::Paused`].
    pub pause_before: Option<u32>,
    /// When present, collects the memory whose content an expression's value is made from.
    pub reads: Option<Vec<(Address, usize)>>,
    /// Set by an expression that reads anything which play can change.
    has_read_state: bool,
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
#[derive(Clone, Default)]
struct State<'p> {
    phase: Phase,
    /// What the boot leaves, and so what is cached with the console.
    kept: Kept,
    /// The vertical blank at which the boot's time is up.
    deadline: u64,
    /// Frames that both sides have played.
    frame: u32,
    /// Frames that either side has played alone.
    idled: u32,
    dt: u8,
    /// What the step under way does beside holding the first pad.
    controls: Controls,
    /// Frames in this vertical blank that have ended as on `VSync(-1)`.
    queries: u32,
    /// Buttons given to the original that the port has yet to get, oldest first.
    pending: VecDeque<Pad>,
    compared: Selection<'p>,
    /// The fields past the ends of pools that the port was last told it must not have.
    absent: Vec<String>,
    /// Whether the scenario's own fields have come to be compared.
    has_used_fields: bool,
    /// How many of the notes have become events.
    notes_told: usize,
    /// On how many compared frames each of the scenario's `sees` has held.
    seen: Vec<u32>,
    /// The locals of the scenario's steps, which `after` shares.
    locals: Scope<'p>,
    /// The values so far, as [`limits::VALUES`](crate::limits::VALUES) counts them.
    values: usize,
}

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct Kept {
    variables: Variables,
    /// In the order of the profile's.
    hooks: Vec<PlacedHook>,
    /// For each frame boundary, its address if it has one.
    boundaries: Vec<Option<Address>>,
    /// Whether `run to` has just left the original where it is.
    has_arrived: bool,
    /// What the user should know of the run, each thing once.
    notes: Vec<String>,
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
struct PlacedHook {
    address: Address,
    /// How often it has acted.
    hits: u32,
}

impl<'p> Session<'p> {
    /// A session that has yet to [`boot`](Self::boot) or [`resume`](Self::resume).
    pub fn new(plan: &'p Plan, guest: Guest, log: Option<&'p Log>) -> Self {
        let state = State {
            dt: Frame::DEFAULT_DT,
            pending: vec![Pad::IDLE; plan.rules.frame.latency as usize].into(),
            seen: vec![0; plan.scenario.sees.len()],
            ..State::default()
        };
        Self {
            plan,
            guest,
            state,
            output: Output::Nowhere,
            pause_before: None,
            reads: None,
            has_read_state: false,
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

    /// Gives the fields being compared, and stops comparing them.
    pub fn take_compared(&mut self) -> Selection<'p> {
        std::mem::take(&mut self.state.compared)
    }

    pub fn notes(&self) -> &[String] {
        &self.state.kept.notes
    }

    /// The events that have been kept since this was last asked.
    pub fn take_events(&mut self) -> Vec<Event> {
        match &mut self.output {
            Output::Kept(events) => std::mem::take(events),
            Output::Nowhere | Output::To(_) => Vec::new(),
        }
    }

    pub fn checkpoint(&self) -> Checkpoint<'p> {
        Checkpoint {
            snapshot: self.guest.oracle.snapshot(),
            state: self.state.clone(),
        }
    }

    pub fn rewind(&mut self, checkpoint: &Checkpoint<'p>) -> Result<()> {
        self.state.clone_from(&checkpoint.state);
        Ok(self.guest.oracle.restore(&checkpoint.snapshot)?)
    }

    fn note(&mut self, note: &str) {
        let notes = &mut self.state.kept.notes;
        if !notes.iter().any(|known| known == note) {
            notes.push(note.to_owned());
        }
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
