//! Calling the program's functions.

use super::run::Pause;
use super::{Oracle, Stop};
use crate::cpu::Cpu;
use crate::cpu::cop0::status;
use crate::error::{Error, Result};
use crate::isa::Reg;
use crate::kernel::calls::Table;

use crate::machine::Limit;

/// Room left below `sp`, for code that keeps things there.
const STACK_GAP: u32 = 0x400;
const DEEPEST: u32 = 16;

/// A call with more to it than arguments, for [`Oracle::call_with`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    address: u32,
    arguments: Vec<u32>,
    registers: Vec<(Reg, u32)>,
    within_blanks: u64,
}

impl Call {
    /// A call of the function at `address`. Arguments after the fourth go on the stack.
    pub fn new(address: u32, arguments: &[u32]) -> Self {
        Self {
            address,
            arguments: arguments.to_vec(),
            registers: Vec::new(),
            within_blanks: 600,
        }
    }

    /// A call of one of the kernel's functions.
    pub fn kernel(table: Table, number: u32, arguments: &[u32]) -> Self {
        Self::new(table.address(), arguments).with(Reg::T1, number)
    }

    /// Sets a register first: `gp` if the program borrows it for other things, or `sp` for
    /// another stack.
    #[must_use]
    pub fn with(mut self, reg: Reg, value: u32) -> Self {
        self.registers.push((reg, value));
        self
    }

    /// Allows this long for the function to return, in place of 600 blanks.
    #[must_use]
    pub fn within_blanks(mut self, blanks: u64) -> Self {
        self.within_blanks = blanks;
        self
    }
}

/// Calls.
impl Oracle {
    /// Calls the function at `address` from wherever the program is, and returns its `v0`.
    ///
    /// It runs with interrupts off, 1 KB below the program's stack. The CPU and the GTE are then
    /// put back, even after an error; memory is not, and time has passed. Hooks run meanwhile,
    /// but nothing stops it.
    ///
    /// ```
    /// # use psx_oracle::*;
    /// let mut psx = Oracle::boot(&Image::from_asm("sum: jr ra; addu v0, a0, a1")?);
    /// assert_eq!(psx.call(psx.symbol("sum")?, &[2, 3])?, 5);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn call(&mut self, address: u32, arguments: &[u32]) -> Result<u32> {
        self.call_with(&Call::new(address, arguments))
    }

    /// As [`call`](Self::call), with other registers or another time limit.
    pub fn call_with(&mut self, call: &Call) -> Result<u32> {
        if self.call_depth == DEEPEST {
            return Err(Error::TooDeep(DEEPEST));
        }
        let cpu = self.machine.cpu.clone();
        let gte = self.machine.gte.clone();
        let hooks_had_run = self.hooks_ran_at == Some(cpu.ticks);
        let stops = std::mem::take(&mut self.stops);
        let tracker = self.tracker.take();
        self.call_depth += 1;
        let result = self.enter(call).and_then(|()| self.finish(call));
        self.call_depth -= 1;
        self.stops = stops;
        self.tracker = tracker;
        self.hooks_ran_at = hooks_had_run.then_some(self.ticks());
        self.machine.cpu = Cpu {
            ticks: self.ticks(),
            ..cpu
        };
        self.machine.gte = gte;
        result
    }

    fn enter(&mut self, call: &Call) -> Result<()> {
        self.machine.cpu.land_load();
        self.machine.cpu.cop0.status &= !status::INTERRUPTS_ON;
        self.set_reg(Reg::SP, self.reg(Reg::SP).wrapping_sub(STACK_GAP));
        for &(reg, value) in &call.registers {
            self.set_reg(reg, value);
        }
        // The caller keeps a word on the stack for every argument, and for four at least.
        let room = 4 * call.arguments.len().max(4) as u32;
        let sp = self.reg(Reg::SP).wrapping_sub(room) & !7;
        for (index, &value) in call.arguments.iter().enumerate() {
            match Reg::ARGUMENTS.get(index) {
                Some(&reg) => self.set_reg(reg, value),
                None => self.write(sp.wrapping_add(4 * index as u32), value)?,
            }
        }
        self.set_reg(Reg::SP, sp);
        self.set_reg(Reg::RA, self.machine.kernel.return_to_host());
        self.set_pc(call.address);
        Ok(())
    }

    fn finish(&mut self, call: &Call) -> Result<u32> {
        let limit = Limit::blank(self.blanks().saturating_add(call.within_blanks));
        loop {
            match self.advance(limit, false)? {
                Pause::Returned => return Ok(self.reg(Reg::V0)),
                Pause::Stop(Stop::Done) => {
                    let what = format!("{} did not return", self.describe(call.address));
                    return Err(self.timeout(what, call.within_blanks));
                }
                Pause::Stop(_) => {}
            }
        }
    }
}
