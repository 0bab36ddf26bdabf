//! The run loop.

use super::{Access, HookId, Oracle};
use crate::cpu::timing::Ticks;
use crate::error::{Error, Result};
use crate::fault::Fault;
use crate::kernel::Halt;
use crate::machine::Limit;
use crate::time::Cycles;

/// Why a run ended. Running again carries on exactly as if it had not.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// It got where it was asked to: the blank, the time, the address or the end of the step.
    Done,
    /// A breakpoint, or a hook that asked to stop. The instruction there has not run.
    Breakpoint(HookId),
    /// A watchpoint. The access has been made.
    Watch(Box<Access>),
}

/// How [`Oracle::advance`] ended.
pub(super) enum Pause {
    Stop(Stop),
    /// The program has come to the return address that [`Oracle::call`] gives it.
    Returned,
}

/// Running. A crash of the program is an [`Error::Fault`].
impl Oracle {
    /// Runs until `count` more vertical blanks have begun, or something stops it.
    ///
    /// The last blank's interrupt has not been taken yet, so the handler sees a pad set now.
    pub fn run_blanks(&mut self, count: u64) -> Result<Stop> {
        self.run_to_blank(self.blanks().saturating_add(count))
    }

    /// Runs until [`blanks`](Self::blanks) is `blank`, or something stops it.
    pub fn run_to_blank(&mut self, blank: u64) -> Result<Stop> {
        self.run(Limit::blank(blank), false)
    }

    /// Runs for at least `time`, to the next end of a loop or of a call, or until something stops it.
    pub fn run_for(&mut self, time: Cycles) -> Result<Stop> {
        let ticks = self.machine.cpu.ticks + self.machine.overclock.ticks(time);
        self.run(
            Limit {
                blank: u64::MAX,
                ticks,
            },
            false,
        )
    }

    /// Runs until the instruction at `address` is next to run, or something else stops it. If it
    /// has already stopped there, it goes on to the next time.
    ///
    /// It is an [`Error::Timeout`] if `within_blanks` blanks begin first.
    pub fn run_to(&mut self, address: u32, within_blanks: u64) -> Result<Stop> {
        let goal = self.break_at(address)?;
        let stop = self.run_blanks(within_blanks);
        self.remove(goal);
        match stop? {
            Stop::Done => Err(self.timeout(
                format!("{} was not reached", self.describe(address)),
                within_blanks,
            )),
            Stop::Breakpoint(id) if id == goal => Ok(Stop::Done),
            other => Ok(other),
        }
    }

    /// Runs one instruction, or enters an interrupt's handler and runs its first.
    pub fn step(&mut self) -> Result<Stop> {
        self.run(Limit::blank(u64::MAX), true)
    }

    /// Lets time pass with the CPU at rest, until an interrupt is due or a blank begins.
    ///
    /// From a hook inside a waiting loop, this keeps the loop from counting to its time-out on
    /// an overclocked CPU.
    pub fn rest(&mut self) {
        let blank = self.blanks();
        let m = &mut *self.machine;
        let hooks_had_run = self.hooks_ran_at == Some(m.cpu.ticks);
        while m.io.gpu.blanks() == blank && !m.wants_interrupt() {
            m.stall_until(m.io.next_event());
        }
        self.hooks_ran_at = hooks_had_run.then_some(m.cpu.ticks);
    }

    pub(super) fn timeout(&self, what: String, blanks: u64) -> Error {
        let at = self.describe(self.pc());
        Error::Timeout { what, blanks, at }
    }

    fn run(&mut self, limit: Limit, one_step: bool) -> Result<Stop> {
        match self.advance(limit, one_step)? {
            Pause::Stop(stop) => Ok(stop),
            Pause::Returned => Err(Error::Address {
                address: self.pc(),
                needed: "call to return to",
            }),
        }
    }

    pub(super) fn advance(&mut self, limit: Limit, one_step: bool) -> Result<Pause> {
        self.machine.set_limit(limit);
        let mut stepped = false;
        loop {
            if let Some(error) = self.machine.io.cdrom.take_fault() {
                return Err(error.into());
            }
            match self.machine.halt.take() {
                Some(Halt::Returned) => return Ok(Pause::Returned),
                Some(Halt::Fault(cause)) => {
                    return Err(Error::Fault(Box::new(Fault {
                        cause,
                        blanks: self.blanks(),
                        backtrace: self.backtrace(),
                    })));
                }
                None => {}
            }
            if let Some(stop) = self.stops.pop_front() {
                return Ok(Pause::Stop(stop));
            }
            if stepped || !self.pass_check_point() {
                return Ok(Pause::Stop(Stop::Done));
            }
            if !self.machine.ram.touches.is_empty() {
                self.report_touches(self.pc());
            } else if self.machine.is_at_stop() && self.hooks_ran_at != Some(self.ticks()) {
                self.run_hooks();
                self.machine.set_limit(limit);
            } else {
                self.execute(one_step);
                stepped = one_step;
            }
        }
    }

    pub(super) fn ticks(&self) -> Ticks {
        self.machine.cpu.ticks
    }

    fn pass_check_point(&mut self) -> bool {
        if !self.machine.cpu.at_check_point {
            return true;
        }
        let Some(tracker) = &mut self.tracker else {
            return self.machine.pass_check_point();
        };
        let before = self.machine.cpu.clone();
        let passed = self.machine.pass_check_point();
        if self.machine.cpu.pc != before.pc {
            tracker.observe(&before, &self.machine);
        }
        passed
    }

    fn execute(&mut self, one_step: bool) {
        if !one_step && self.tracker.is_none() {
            let last = self.engine.run(&mut self.machine);
            return self.report_touches(last);
        }
        let before = self.machine.cpu.clone();
        self.engine.step(&mut self.machine);
        // Before the tracker moves on, so that a store in a delay slot is still in its function.
        self.report_touches(before.pc);
        if let Some(tracker) = &mut self.tracker {
            tracker.observe(&before, &self.machine);
        }
    }
}
