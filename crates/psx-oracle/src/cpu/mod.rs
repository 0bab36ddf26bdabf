//! The R3000A: its registers, and the interpreter that defines what each instruction does.

pub(crate) mod cop0;
mod coprocessors;
pub(crate) mod cost;
pub(crate) mod icache;
mod interpreter;
pub(crate) mod overclock;
pub(crate) mod timing;

use serde::{Deserialize, Serialize};

use crate::isa::Reg;
use cop0::{Cop0, Exception};
use icache::InstructionCache;
use timing::Ticks;

/// A loaded value on its way to a register. With none in flight it is 0 bound for `zero`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Load {
    pub reg: Reg,
    pub value: u32,
}

/// Whether the next instruction is in a delay slot, and of what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Slot {
    #[default]
    None,
    NotTaken,
    Taken {
        target: u32,
        /// Whether arriving there is a check point.
        checks: bool,
    },
}

/// The CPU between two instructions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Cpu {
    pub regs: [u32; 32],
    pub hi: u32,
    pub lo: u32,
    /// The next instruction to run.
    pub pc: u32,
    pub slot: Slot,
    pub load: Load,
    pub cop0: Cop0,
    pub ticks: Ticks,
    /// Events and interrupts are to be looked at before the next instruction; see [`timing`].
    pub at_check_point: bool,
    pub icache: InstructionCache,
}

impl Cpu {
    /// A register as the next instruction sees it.
    #[inline(always)]
    pub fn reg(&self, reg: Reg) -> u32 {
        self.regs[reg.index()]
    }

    /// A register as it will be once the load in flight has landed.
    pub fn settled_reg(&self, reg: Reg) -> u32 {
        if reg == self.load.reg {
            self.load.value
        } else {
            self.reg(reg)
        }
    }

    /// The first four arguments of the function being entered.
    pub fn arguments(&self) -> [u32; 4] {
        Reg::ARGUMENTS.map(|reg| self.settled_reg(reg))
    }

    /// Writes a register. The write wins over a load in flight to it.
    #[inline(always)]
    pub fn set_reg(&mut self, reg: Reg, value: u32) {
        if self.load.reg == reg {
            self.load = Load::default();
        }
        self.regs[reg.index()] = value;
        self.regs[0] = 0;
    }

    #[inline(always)]
    pub fn land_load(&mut self) {
        let load = std::mem::take(&mut self.load);
        self.regs[load.reg.index()] = load.value;
    }

    /// Continues at `address`, dropping any branch under way.
    pub fn jump(&mut self, address: u32) {
        self.pc = address;
        self.slot = Slot::None;
    }

    /// Whether neither a branch nor a load is under way.
    pub fn is_settled(&self) -> bool {
        self.slot == Slot::None && self.load.reg == Reg::ZERO
    }

    /// Enters the handler instead of running the instruction at `pc`, whose opcode is `opcode`.
    pub fn raise(&mut self, exception: Exception, opcode: u32) {
        // A load in flight has passed the point of no return, so the handler saves its value.
        self.land_load();
        let vector = self.cop0.enter(exception, opcode, self.pc, self.slot);
        self.jump(vector);
        self.ticks += timing::EXCEPTION;
        self.at_check_point = true;
    }
}
