//! Logging calls, with their arguments and results.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::{Action, HookId, Oracle};
use crate::error::Result;
use crate::isa::Reg;
use crate::kernel::bios;
use crate::kernel::calls::Table;
use crate::time::Cycles;

/// A log that has not been taken stops growing here.
const MOST_CALLS: usize = 1 << 20;
/// Calls that never return are given up on, oldest first, beyond this many.
const MOST_OPEN: usize = 256;

/// One call. It displays as `name(a0, a1, a2, a3) = result`, with the caller.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoggedCall {
    /// The function's symbol or address; for the kernel, as `B0:0B TestEvent`.
    pub name: String,
    /// The address of the call, going by `ra`.
    pub caller: u32,
    /// `a0` to `a3`.
    pub arguments: [u32; 4],
    /// `v0`, if the function had returned when the log was taken.
    pub result: Option<u32>,
    /// When it was entered.
    pub time: Cycles,
    /// The vertical blanks that had begun by then.
    pub blanks: u64,
}

impl fmt::Display for LoggedCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a0, a1, a2, a3] = self.arguments;
        write!(f, "{}({a0:#x}, {a1:#x}, {a2:#x}, {a3:#x})", self.name)?;
        if let Some(result) = self.result {
            write!(f, " = {result:#x}")?;
        }
        write!(f, " from {:#010x}", self.caller)
    }
}

#[derive(Clone, Default)]
pub(super) struct Log {
    calls: Vec<LoggedCall>,
    /// Calls awaiting their results: the index in `calls`, and `sp` at entry.
    open: Vec<(usize, u32)>,
    /// Calls that were taken before they had returned, each with its `sp`.
    taken_open: Vec<(LoggedCall, u32)>,
    /// Those of them that have returned since.
    late: Vec<LoggedCall>,
    /// The return addresses that each log has hooked.
    returns: BTreeSet<(HookId, u32)>,
}

impl Log {
    /// The program has been put back in time, so what was called will not return.
    pub fn abandon_open_calls(&mut self) {
        self.open.clear();
        self.taken_open.clear();
    }
}

/// Logs. They change no result.
impl Oracle {
    /// Logs each call of the function at `address`, for [`take_calls`](Self::take_calls).
    ///
    /// ```
    /// # use psx_oracle::*;
    /// # let mut psx = Oracle::boot(&Image::from_asm("jal twice; li a0, 21; 1: b 1b; nop; twice: jr ra; sll v0, a0, 1")?);
    /// psx.log_calls(psx.symbol("twice")?)?;
    /// psx.run_blanks(1)?;
    /// let log = psx.take_calls();
    /// assert_eq!(log[0].to_string(), "twice(0x15, 0x0, 0x0, 0x0) = 0x2a from 0x80010000");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn log_calls(&mut self, address: u32) -> Result<HookId> {
        let id = self.hooks.issue_id();
        let name = self
            .name_of(address)
            .unwrap_or_else(|| format!("{address:#010x}"));
        self.add_hook(
            id,
            address,
            Arc::new(move |oracle| oracle.log_entry(id, name.clone())),
        )?;
        Ok(id)
    }

    /// Logs each call through the kernel's three tables.
    pub fn log_kernel_calls(&mut self) -> Result<HookId> {
        let id = self.hooks.issue_id();
        for table in Table::ALL {
            let entry = move |oracle: &mut Oracle| {
                if bios::is_own_call(&oracle.machine) || oracle.is_tail_call_by_rom() {
                    return Action::Continue;
                }
                let number = oracle.reg(Reg::T1);
                oracle.log_entry(
                    id,
                    format!(
                        "{table}:{number:02X} {}",
                        table.name_of(number).unwrap_or("unknown")
                    ),
                )
            };
            self.add_hook(id, table.address(), Arc::new(entry))?;
        }
        Ok(id)
    }

    /// The calls logged since this was last asked, in the order entered. It keeps 1,048,576 at most.
    pub fn take_calls(&mut self) -> Vec<LoggedCall> {
        let Log {
            calls,
            open,
            taken_open,
            late,
            ..
        } = &mut self.log;
        taken_open.extend(open.drain(..).map(|(index, sp)| (calls[index].clone(), sp)));
        taken_open.drain(..taken_open.len().saturating_sub(MOST_OPEN));
        late.clear();
        std::mem::take(calls)
    }

    /// The calls that had no result when they were [taken](Self::take_calls), and have returned
    /// since the last taking.
    pub fn late_results(&self) -> &[LoggedCall] {
        &self.log.late
    }

    /// Whether a user's ROM is ending one of its functions with a jump to another.
    fn is_tail_call_by_rom(&self) -> bool {
        let Some(&(index, sp)) = self.log.open.last() else {
            return false;
        };
        let call = &self.log.calls[index];
        let is_kernels = Table::ALL
            .iter()
            .any(|table| call.name.starts_with(&format!("{table}:")));
        // This one goes back to the interrupted code, and so is left open.
        let returns = !call.name.ends_with("ReturnFromException");
        !self.machine.kernel.is_ours()
            && is_kernels
            && returns
            && sp == self.reg(Reg::SP)
            && call.caller == self.reg(Reg::RA).wrapping_sub(8)
    }

    fn log_entry(&mut self, id: HookId, name: String) -> Action {
        if self.log.calls.len() == MOST_CALLS {
            return Action::Continue;
        }
        if self.log.open.len() == MOST_OPEN {
            self.log.open.remove(0);
        }
        let back = self.reg(Reg::RA);
        let caller = back.wrapping_sub(8);
        let sp = self.reg(Reg::SP);
        // The same call from the same place shows that the earlier one is not going to return.
        self.log.taken_open.retain(|(earlier, earlier_sp)| {
            !(earlier.caller == caller && *earlier_sp == sp && earlier.name == name)
        });
        self.log.open.push((self.log.calls.len(), sp));
        self.log.calls.push(LoggedCall {
            name,
            caller,
            arguments: self.machine.cpu.arguments(),
            result: None,
            time: self.cycles(),
            blanks: self.blanks(),
        });
        if self.log.returns.insert((id, back)) {
            // If `ra` is not code the function cannot return, and so has no result.
            let _ = self.add_hook(id, back, Arc::new(Oracle::log_return));
        }
        Action::Continue
    }

    fn log_return(&mut self) -> Action {
        let call = self.pc().wrapping_sub(8);
        let sp = self.reg(Reg::SP);
        let result = self.reg(Reg::V0);
        let Log {
            calls,
            open,
            taken_open,
            late,
            ..
        } = &mut self.log;
        for (mut earlier, _) in taken_open.extract_if(.., |(earlier, entry_sp)| {
            earlier.caller == call && *entry_sp == sp
        }) {
            earlier.result = Some(result);
            late.push(earlier);
        }
        // A tail call returns for its caller too, so more than one can end here.
        open.retain(|&(index, entry_sp)| {
            let returns = calls[index].caller == call && entry_sp == sp;
            if returns {
                calls[index].result = Some(result);
            }
            !returns
        });
        Action::Continue
    }
}
