//! Who called whom.

mod tracker;
mod unwind;

use std::fmt;

pub(crate) use tracker::Tracker;

use crate::cpu::Cpu;
use crate::isa::{Op, Reg};
use crate::kernel::{self, firmware};
use crate::machine::Machine;
use crate::ram::Ram;
use unwind::{Context, code};

const MOST_FRAMES: usize = 64;

/// One function that is under way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// Where it is: in a caller, the address of its call.
    pub pc: u32,
    /// `pc` as a symbol and an offset, if there is a symbol for it.
    pub name: Option<String>,
    /// Its first instruction, if known.
    pub function: Option<u32>,
    /// `a0` to `a3` as it was entered, if that happened while
    /// [calls were tracked](crate::Oracle::track_calls).
    pub arguments: Option<[u32; 4]>,
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#010x}", self.pc)?;
        match (&self.name, self.function) {
            (Some(name), _) => write!(f, " {name}")?,
            (None, Some(function)) => write!(f, " in {function:#010x}")?,
            (None, None) => {}
        }
        match self.arguments {
            Some([a0, a1, a2, a3]) => write!(f, " ({a0:#x}, {a1:#x}, {a2:#x}, {a3:#x})"),
            None => Ok(()),
        }
    }
}

/// The functions under way, innermost first. It displays a frame a line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Backtrace {
    /// At least one, and 64 at most.
    pub frames: Vec<Frame>,
}

impl fmt::Display for Backtrace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, frame) in self.frames.iter().enumerate() {
            write!(f, "{}#{depth} {frame}", if depth == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

impl Backtrace {
    /// From `pc` outwards: the tracked calls, and then what the code and the stack suggest.
    pub(crate) fn take(
        m: &Machine,
        pc: u32,
        tracker: Option<&Tracker>,
        name: impl Fn(u32) -> Option<String>,
    ) -> Self {
        let frame = |pc: u32, function: Option<u32>, arguments: Option<[u32; 4]>| Frame {
            pc,
            name: name(pc),
            function,
            arguments,
        };
        let mut frames = Vec::new();
        let mut context = Context {
            pc,
            ..context_of(&m.cpu)
        };
        let tracked = tracker.into_iter().flat_map(Tracker::innermost_first);
        for call in tracked.take(MOST_FRAMES - 1) {
            frames.push(frame(context.pc, Some(call.function), call.arguments));
            context = call.caller;
        }
        let chain_walk = firmware::label("exception")..firmware::label("ReturnFromException");
        let mut next = Some(context);
        while frames.len() < MOST_FRAMES
            && let Some(context) = next
        {
            next = if m.kernel.is_ours() && chain_walk.contains(&context.pc) {
                Some(context_of(&kernel::interrupted_context(m)))
            } else {
                context.caller(&m.ram)
            };
            let function = next.and_then(|caller| direct_callee(&m.ram, caller.pc));
            frames.push(frame(context.pc, function, None));
        }
        Self { frames }
    }
}

fn context_of(cpu: &Cpu) -> Context {
    Context {
        pc: cpu.pc,
        sp: cpu.settled_reg(Reg::SP),
        fp: cpu.settled_reg(Reg::FP),
        ra: Some(cpu.settled_reg(Reg::RA)),
    }
}

/// The function that the instruction at `address` calls, if the instruction alone says.
fn direct_callee(ram: &Ram, address: u32) -> Option<u32> {
    let call = code(ram, address)?;
    let is_direct = call.link().is_some() && call.op() != Op::Jalr;
    is_direct.then(|| call.target(address.wrapping_add(4)))
}
