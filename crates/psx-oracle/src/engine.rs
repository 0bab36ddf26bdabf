//! Running instructions until the run loop is needed, by the quickest means that is exact.

use crate::config::Cpu;
use crate::cpu::timing::Ticks;
use crate::idle::Skipper;
#[cfg(target_arch = "x86_64")]
use crate::jit::Jit;
use crate::machine::Machine;
use crate::time::Cycles;

/// How the host has spent its effort. None of it is part of the console's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Instructions that the interpreter ran: with [`Cpu::Interpreter`], all of them.
    pub interpreted: u64,
    /// Blocks of code that have been recompiled.
    pub blocks_compiled: u64,
    /// The time that passed in idle loops which were skipped.
    pub skipped: Cycles,
}

/// What recompiled code wants done next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    Anything,
    /// The instruction at `pc` is for the interpreter.
    Interpret,
}

/// Stands in on hosts that we have no recompiler for.
#[cfg(not(target_arch = "x86_64"))]
#[derive(Clone, Default)]
struct Jit;

#[cfg(not(target_arch = "x86_64"))]
impl Jit {
    fn run(&mut self, _: &mut Machine, _: Ticks, _: &mut Statistics) -> Next {
        Next::Interpret
    }
}

#[derive(Clone)]
pub(crate) struct Engine {
    /// `None` for the plain interpreter.
    shortcuts: Option<(Jit, Skipper)>,
    pub statistics: Statistics,
}

impl Engine {
    pub fn new(cpu: Cpu) -> Self {
        Self {
            shortcuts: (cpu == Cpu::Jit).then(Default::default),
            statistics: Statistics::default(),
        }
    }

    pub fn step(&mut self, m: &mut Machine) {
        step(m, &mut self.statistics);
    }

    /// Runs at least one instruction, and on until [`Machine::needs_attention`]. If a watched
    /// word was touched, the result is the address of the instruction that touched it.
    pub fn run(&mut self, m: &mut Machine) -> u32 {
        let statistics = &mut self.statistics;
        let Some((jit, skipper)) = &mut self.shortcuts else {
            return interpret(m, statistics);
        };
        // Recompiled code never runs a hooked instruction, nor ends a postponed interrupt's wait.
        let mut next = if m.is_at_stop() || m.cpu.at_check_point {
            Next::Interpret
        } else {
            Next::Anything
        };
        loop {
            let pc = m.cpu.pc;
            let look_at: Ticks = skipper.next_look(m.cpu.ticks);
            if next == Next::Interpret || !m.cpu.is_settled() || !m.cpu.cop0.is_ordinary() {
                step(m, statistics);
                next = Next::Anything;
            } else if m.cpu.ticks < look_at {
                next = jit.run(m, look_at.min(m.deadline), statistics);
            } else if let Some(last) = skipper.look(m, statistics) {
                return last;
            }
            if m.needs_attention() {
                return pc;
            }
        }
    }
}

/// One copy of the interpreter for all who need a single instruction.
#[inline(never)]
pub(crate) fn step(m: &mut Machine, statistics: &mut Statistics) {
    m.step();
    statistics.interpreted += 1;
}

fn interpret(m: &mut Machine, statistics: &mut Statistics) -> u32 {
    loop {
        let pc = m.cpu.pc;
        m.step();
        statistics.interpreted += 1;
        if m.needs_attention() {
            return pc;
        }
    }
}
