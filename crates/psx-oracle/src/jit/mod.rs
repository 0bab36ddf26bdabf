//! The recompiler: MIPS to x86-64, exact to the cycle.
//!
//! It compiles only the usual course of an instruction. Before anything else (an exception, a
//! write to a device or to code, a watched word, a hook) the code [exits](exit) with the CPU
//! exactly as the interpreter would have it, and the interpreter runs that one instruction.
//!
//! Ten guest registers [live](host) in host registers throughout, so blocks link with a plain
//! jump and nothing is saved between them.

mod arithmetic;
mod block;
mod branches;
mod buffer;
mod cache;
mod devices;
mod exit;
mod geometry;
mod host;
mod loads_and_stores;
mod routines;
mod timing;

use crate::cpu::timing::Ticks;
use crate::engine::{Next, Statistics};
use crate::machine::Machine;
use cache::Cache;

/// Recompiled code for one console. A clone starts with none.
#[derive(Default)]
pub(crate) enum Jit {
    #[default]
    Unused,
    Ready(Box<Cache>),
    /// The host gives no memory that can be both written and run.
    Refused,
}

impl Clone for Jit {
    fn clone(&self) -> Self {
        Self::Unused
    }
}

impl Jit {
    /// Runs from `pc` to an exit, which comes by the first check point at or after `horizon`.
    /// The CPU must be settled and ordinary, and `horizon` no later than the deadline.
    #[inline]
    pub fn run(&mut self, m: &mut Machine, horizon: Ticks, statistics: &mut Statistics) -> Next {
        if let Self::Unused = self {
            *self = Cache::new(m).map_or(Self::Refused, |cache| Self::Ready(Box::new(cache)));
        }
        match self {
            Self::Ready(cache) => cache.run(m, horizon, statistics),
            _ => Next::Interpret,
        }
    }
}
