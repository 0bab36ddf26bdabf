//! Running instructions until the run loop is needed.

use crate::config::Cpu;
use crate::machine::Machine;

/// How the host has spent its effort. None of it is part of the console's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Instructions that the interpreter ran: with [`Cpu::Interpreter`], all of them.
    pub interpreted: u64,
}

#[derive(Clone)]
pub(crate) struct Engine {
    pub statistics: Statistics,
}

impl Engine {
    pub fn new(_cpu: Cpu) -> Self {
        Self {
            statistics: Statistics::default(),
        }
    }

    /// Runs at least one instruction, and on until [`Machine::needs_attention`]. If a watched
    /// word was touched, the result is the address of the instruction that touched it.
    pub fn run(&mut self, m: &mut Machine) -> u32 {
        loop {
            let pc = m.cpu.pc;
            m.step();
            self.statistics.interpreted += 1;
            if m.needs_attention() {
                return pc;
            }
        }
    }

    pub fn step(&mut self, m: &mut Machine) {
        m.step();
        self.statistics.interpreted += 1;
    }
}
