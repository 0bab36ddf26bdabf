//! The script language of profiles and scenarios: its syntax tree, and how it is read.

mod cursor;
mod expression;
mod names;
mod operators;
mod statement;

use lockstep_port::Value;
pub(crate) use names::{Names, Part, Signature, Template, check_name};
pub(crate) use operators::{Binary, Builtin, Unary, Width, holds};
use psx_files::{Error, Origin};
use psx_oracle::Reg;
use psx_pad::{Controls, Frame};

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: Kind,
    pub place: Origin,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Literal(Value),
    Name(String),
    Register(Reg),
    Pc,
    /// `s16[address]`
    Memory(Width, Box<Expr>),
    /// `variable[index]`
    Entry(String, Box<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    /// `if(condition, then, otherwise)`
    If(Box<[Expr; 3]>),
    Builtin(Builtin, Vec<Expr>),
    /// A function of the profile, a procedure, or an action of the port.
    Call(String, Vec<Expr>),
}

/// Statements in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Block(pub Vec<Statement>);

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub action: Action,
    pub place: Origin,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Let(String, Expr),
    Assign(Expr, Expr),
    Evaluate(Expr),
    If(Expr, Block, Block),
    While(Expr, Block),
    Repeat(Expr, Block),
    Return(Option<Expr>),
    Expect(Expr, Option<String>),
    Stop(String),
    Log(Vec<Item>),
    Clear(String),
    /// One that plays frames or reaches the port, as a hook cannot.
    Step(Step),
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Play(Expr, Held),
    PlayUntil {
        held: Held,
        condition: Expr,
        within: Expr,
    },
    Idle(Side, Expr),
    RunTo(Expr),
    Copy(Names),
    /// With no names, the scenario's fields.
    Compare(Names),
    Ignore(Names),
    /// `port.field = value`
    Set(String, Expr),
    /// `expect port.field == value`
    ExpectField(String, Expr),
    /// `port.action(arguments)`, and what it is expected to answer.
    Call(String, Vec<Expr>, Option<Expr>),
}

/// What a `play` step holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Held {
    /// What both sides get.
    pub frame: Frame,
    /// The second pad, the Analog buttons and the lid, which only the original has.
    pub controls: Controls,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Original,
    Port,
}

/// One thing that `log` prints.
#[derive(Clone, Debug)]
pub(crate) enum Item {
    Text(String),
    Value(Expr),
    /// The C string at an address.
    GuestText(Expr),
}

impl Action {
    /// Its expressions, but for those in its blocks and its names.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Let(_, one)
            | Self::Evaluate(one)
            | Self::Expect(one, _)
            | Self::If(one, ..)
            | Self::While(one, _)
            | Self::Repeat(one, _) => vec![one],
            Self::Assign(target, value) => vec![target, value],
            Self::Return(value) => value.iter().collect(),
            Self::Stop(_) | Self::Clear(_) => Vec::new(),
            Self::Log(items) => items.iter().filter_map(Item::expr).collect(),
            Self::Step(step) => step.exprs(),
        }
    }

    pub fn blocks(&self) -> Vec<&Block> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::While(_, body) | Self::Repeat(_, body) => vec![body],
            _ => Vec::new(),
        }
    }

    pub fn names(&self) -> Option<&Names> {
        match self {
            Self::Step(Step::Copy(names) | Step::Compare(names) | Step::Ignore(names)) => {
                Some(names)
            }
            _ => None,
        }
    }
}

impl Step {
    fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Play(one, _)
            | Self::Idle(_, one)
            | Self::RunTo(one)
            | Self::Set(_, one)
            | Self::ExpectField(_, one) => vec![one],
            Self::PlayUntil {
                condition, within, ..
            } => vec![condition, within],
            Self::Copy(_) | Self::Compare(_) | Self::Ignore(_) => Vec::new(),
            Self::Call(_, arguments, expected) => arguments.iter().chain(expected).collect(),
        }
    }
}

impl Item {
    fn expr(&self) -> Option<&Expr> {
        match self {
            Self::Text(_) => None,
            Self::Value(expr) | Self::GuestText(expr) => Some(expr),
        }
    }
}

impl Expr {
    /// The error for when it is `none` where a number is needed.
    pub fn none_for_a_number(&self) -> Error {
        self.place.error(
            "this is `none`, and a number is needed",
            "what it looks for is not there; test for that with `!= none`",
        )
    }

    /// The expressions directly inside this one.
    pub fn children(&self) -> &[Expr] {
        match &self.kind {
            Kind::Literal(_) | Kind::Name(_) | Kind::Register(_) | Kind::Pc => &[],
            Kind::Memory(_, one) | Kind::Entry(_, one) | Kind::Unary(_, one) => {
                std::slice::from_ref(one)
            }
            Kind::Binary(_, two) => &two[..],
            Kind::If(three) => &three[..],
            Kind::Builtin(_, arguments) | Kind::Call(_, arguments) => arguments,
        }
    }
}
