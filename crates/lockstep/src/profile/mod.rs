//! Profiles: how to drive one original.

mod check;
mod pattern;
mod read;
mod table;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use psx_files::toml::{self, Entry, Value};
use psx_files::{Origin, Result};
use psx_oracle::{Controller, Symbols};
use psx_pad::Buttons;

use crate::script::{Block, Expr, Names, Signature};
use crate::tree;
pub(crate) use check::Checker;
pub(crate) use pattern::{Binding, Pattern, Patterns, Words};
pub(crate) use read::{FIELD_KEYS, read_words};
pub(crate) use table::{Locals, Table, unknown_key};

/// How to drive one original: how to recognise and boot it, where its frames end, and its fields.
///
/// A profile may be built up in parts, so it is checked as a whole by [`Plan::new`](crate::Plan::new).
#[derive(Clone, Debug)]
pub struct Profile {
    pub(crate) root: Value,
    /// Whether it comes with the program, and so changes from release to release.
    pub(crate) is_built_in: bool,
    /// Read once for all the scenarios of a suite.
    symbols: Arc<OnceLock<Result<Arc<Symbols>>>>,
}

impl Profile {
    /// Parses a profile's text. `name` is for messages, and a symbol file is looked for beside it.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        Self::of(Value::parse(name, text.as_bytes())?)
    }

    /// Parses a profile that comes with the program. A recording of version 1 holds a hash of the
    /// text that such a profile had then, and is played without that being checked.
    pub fn built_in(text: &str) -> Result<Self> {
        Ok(Self {
            is_built_in: true,
            ..Self::parse("the built-in profile", text)?
        })
    }

    pub(crate) fn of(root: Value) -> Result<Self> {
        // This comes first, since another version may have other keys.
        toml::Table::new(&root)?.version(1)?;
        Ok(Self {
            root,
            is_built_in: false,
            symbols: Arc::default(),
        })
    }

    /// Reads a profile's file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::of(Value::open(path.as_ref())?)
    }

    /// What it wants said under every result.
    pub fn note(&self) -> Option<&str> {
        self.root.peek("note")?.code().ok()
    }

    /// Lays `other` over this profile: each of its settings, fields, hooks and so on replaces the one
    /// of that name.
    pub fn amend(&mut self, other: Profile) {
        if other.root.peek("symbols").is_some() {
            self.symbols = Arc::default();
        }
        self.is_built_in = false;
        // These are two ways to say where a frame ends, so either replaces the other.
        let gives = |key| other.root.peek("frame").and_then(|frame| frame.peek(key));
        if gives("blanks").is_some() {
            tree::remove_from(&mut self.root, "frame", &["boundary", "when"]);
        } else if gives("boundary").is_some() {
            tree::remove_from(&mut self.root, "frame", &["blanks"]);
        }
        let levels = |key: &str| if key == "names" { 2 } else { 1 };
        tree::amend(&mut self.root, other.root, &levels);
    }
}

/// All that a profile says.
#[derive(Debug)]
pub(crate) struct Rules {
    pub name: String,
    pub symbols: Arc<Symbols>,
    pub ignored_keys: Vec<String>,
    pub identity: Identity,
    pub machine: Hardware,
    pub parameters: Vec<Entry>,
    pub words: Words,
    /// Constants too, as functions of nothing.
    pub functions: HashMap<String, (Signature, Expr)>,
    pub variables: Vec<(String, Expr)>,
    pub hooks: Vec<Hook>,
    pub boot: Boot,
    pub frame: Framing,
    pub fields: Patterns<Field>,
    pub groups: Patterns<Names>,
    pub procedures: HashMap<String, (Signature, Block)>,
    pub tables: Vec<Table>,
    pub fuzz: Fuzz,
    pub report: Drawing,
}

impl Rules {
    /// The expressions that say how the original is run, outside any script.
    pub fn settings(&self) -> impl Iterator<Item = &Expr> {
        let overclock = match &self.machine.overclock {
            Speed::Fixed(_) => None,
            Speed::WorkedOut(expr) => Some(expr),
        };
        let boundaries = self.frame.boundaries.iter();
        let hooks = self.hooks.iter();
        (hooks.flat_map(|hook| hook.when.iter().chain([&hook.at])))
            .chain(&self.machine.gp)
            .chain(overclock)
            .chain(boundaries.flat_map(|each| each.at.iter().chain(&each.when)))
            .chain(&self.frame.when)
    }

    /// The scripts that run in every scenario, and start with no locals.
    pub fn scripts(&self) -> impl Iterator<Item = &Block> {
        let Self { boot, frame, .. } = self;
        let hooks = self.hooks.iter().map(|hook| &hook.script);
        [&boot.script, &boot.start, &frame.before, &frame.after]
            .into_iter()
            .chain(hooks)
    }
}

/// What an image must be.
#[derive(Debug)]
pub(crate) struct Identity {
    /// The values wanted, by the keys of `[recognise]`.
    pub facts: BTreeMap<&'static str, (String, Origin)>,
    pub checks: Vec<Expr>,
}

#[derive(Debug)]
pub(crate) struct Hardware {
    pub controllers: [Controller; 2],
    /// Whether each slot has a card.
    pub cards: [bool; 2],
    pub media: Media,
    pub draw: bool,
    pub gp: Option<Expr>,
    pub overclock: Speed,
}

/// The processor's speed, in times a console's.
#[derive(Debug)]
pub(crate) enum Speed {
    Fixed(f64),
    /// A whole number, which may depend on the parameters.
    WorkedOut(Expr),
}

/// The files that the console is given beside the original's image. They are opened only for a boot.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Media {
    pub discs: Vec<PathBuf>,
    pub bios: Option<PathBuf>,
}

#[derive(Debug)]
pub(crate) struct Hook {
    pub name: String,
    pub at: Expr,
    pub during: Option<Phase>,
    pub when: Option<Expr>,
    pub required: bool,
    pub script: Block,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Phase {
    #[default]
    Boot,
    Play,
}

#[derive(Debug)]
pub(crate) struct Boot {
    /// In vertical blanks.
    pub limit: u32,
    pub script: Block,
    pub start: Block,
}

#[derive(Debug)]
pub(crate) struct Framing {
    /// Where the boundaries are written.
    pub place: Origin,
    pub boundaries: Vec<Boundary>,
    /// What must hold at any of them.
    pub when: Option<Expr>,
    /// In vertical blanks.
    pub limit: u32,
    /// In frames.
    pub latency: u32,
    pub latch: Option<Block>,
    pub before: Block,
    pub after: Block,
}

/// One way in which a frame ends.
#[derive(Debug)]
pub(crate) struct Boundary {
    /// With none, it ends at a vertical blank.
    pub at: Option<Expr>,
    pub when: Option<Expr>,
    /// The vertical blanks that must have begun in the frame.
    pub blanks: u32,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub value: Expr,
    pub wraps: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct Fuzz {
    pub buttons: Vec<Buttons>,
    pub sticks: bool,
    pub dts: Vec<u8>,
    pub frames: u32,
}

#[derive(Debug)]
pub(crate) struct Drawing {
    /// The fields that run across and up the view from above.
    pub path: Option<[String; 2]>,
    /// Vertical blanks from a frame's end until it is on the screen.
    pub screen_delay: u32,
}
