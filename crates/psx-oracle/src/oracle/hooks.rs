//! Hooks and breakpoints.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Oracle, Stop};
use crate::cpu::timing::Ticks;
use crate::error::{Error, Result};
use crate::isa::Reg;
use crate::kernel::bios;
use crate::ram::{Place, mark};

/// What leaving a function from a hook costs: a jump and its delay slot.
const RETURN: Ticks = Ticks(2);

/// What the program is to do after a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Carry on: with the hooked instruction, unless the hook has [set `pc`](Oracle::set_pc).
    Continue,
    /// At a function's first instruction: return this value, and skip the function.
    Return(u32),
    /// End the run with [`Stop::Breakpoint`].
    Stop,
}

/// Names a hook, a breakpoint, a watchpoint or a log, for [`Oracle::remove`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HookId(u64);

pub(super) type Function = Arc<dyn Fn(&mut Oracle) -> Action + Send + Sync>;

#[derive(Clone, Default)]
pub(super) struct Hooks {
    /// In the order of their ids.
    at: BTreeMap<Place, Vec<(HookId, Function)>>,
    issued: u64,
}

impl Hooks {
    pub fn issue_id(&mut self) -> HookId {
        self.issued += 1;
        HookId(self.issued)
    }
}

/// Hooks. They are on a place in memory, so they hold for every mirror of its address and for
/// whatever code is loaded there later. They are no part of a snapshot, and outlast a restore.
impl Oracle {
    /// Calls `hook` each time that the instruction at `address` is about to run. It may do
    /// anything with the console, even [call](Self::call) the program.
    ///
    /// ```
    /// # use psx_oracle::*;
    /// # use std::sync::mpsc;
    /// # let mut psx = Oracle::boot(&Image::from_asm("jal damage; li a0, 5; 1: b 1b; nop; damage: jr ra; nop")?);
    /// let (seen, hits) = mpsc::channel();
    /// psx.hook(psx.symbol("damage")?, move |psx| {
    ///     seen.send(psx.reg(Reg::A0)).unwrap();
    ///     Action::Continue
    /// })?;
    /// psx.run_blanks(1)?;
    /// assert_eq!(hits.try_iter().collect::<Vec<_>>(), [5]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn hook(
        &mut self,
        address: u32,
        hook: impl Fn(&mut Oracle) -> Action + Send + Sync + 'static,
    ) -> Result<HookId> {
        let id = self.hooks.issue_id();
        self.add_hook(id, address, Arc::new(hook))?;
        Ok(id)
    }

    /// As [`hook`](Self::hook), but only while `condition` holds: for code that shares its
    /// address with other overlays, test a word that only the right one has.
    pub fn hook_if(
        &mut self,
        address: u32,
        condition: impl Fn(&Oracle) -> bool + Send + Sync + 'static,
        hook: impl Fn(&mut Oracle) -> Action + Send + Sync + 'static,
    ) -> Result<HookId> {
        self.hook(address, move |oracle| {
            if condition(oracle) {
                hook(oracle)
            } else {
                Action::Continue
            }
        })
    }

    /// Ends a run each time that the instruction at `address` is about to run.
    pub fn break_at(&mut self, address: u32) -> Result<HookId> {
        self.hook(address, |_| Action::Stop)
    }

    /// Removes a hook, a breakpoint, a watchpoint or a log, if it is still there.
    pub fn remove(&mut self, id: HookId) {
        // The word keeps its mark, so that hooking it again does not recompile it.
        self.hooks.at.retain(|_, hooks| {
            hooks.retain(|(other, _)| *other != id);
            !hooks.is_empty()
        });
        self.remove_watch(id);
        self.stops.retain(|stop| match stop {
            Stop::Breakpoint(by) => *by != id,
            Stop::Watch(access) => access.watch != id,
            Stop::Done => true,
        });
    }

    pub(super) fn add_hook(&mut self, id: HookId, address: u32, function: Function) -> Result<()> {
        let place =
            Place::of(address).filter(|place| *place == place.word() && !place.is_scratchpad());
        let place = place.ok_or(Error::Address {
            address,
            needed: "code",
        })?;
        let hooks = self.hooks.at.entry(place).or_default();
        hooks.insert(
            hooks.partition_point(|(other, _)| *other < id),
            (id, function),
        );
        let ram = &mut self.machine.ram;
        if ram.marks(place) & mark::STOP == 0 {
            ram.invalidate_code(place);
            *ram.marks_mut(place) |= mark::STOP;
        }
        Ok(())
    }

    /// Runs the hooks at `pc` in turn, until one sends the program elsewhere.
    pub(super) fn run_hooks(&mut self) {
        let pc = self.pc();
        bios::follow(&mut self.machine);
        if self.pc() != pc || self.machine.halt.is_some() {
            return self.leave_from_hook();
        }
        let mut last = None;
        // A hook may add and remove hooks, so the next is looked up afresh each time.
        while self.has_started()
            && let Some((id, function)) = self.hook_after(pc, last)
        {
            last = Some(id);
            match function(self) {
                Action::Continue => {}
                Action::Stop => self.stops.push_back(Stop::Breakpoint(id)),
                Action::Return(value) => {
                    self.set_reg(Reg::V0, value);
                    self.set_pc(self.reg(Reg::RA));
                    return self.leave_from_hook();
                }
            }
            if self.pc() != pc {
                return self.leave_from_hook();
            }
        }
        self.hooks_ran_at = Some(self.ticks());
    }

    fn hook_after(&self, address: u32, last: Option<HookId>) -> Option<(HookId, Function)> {
        let hooks = self.hooks.at.get(&Place::of(address)?)?;
        hooks.iter().find(|(id, _)| Some(*id) > last).cloned()
    }

    /// Time passes and is looked at, so that hooks which lead to each other cannot hang a run.
    fn leave_from_hook(&mut self) {
        self.machine.cpu.ticks += RETURN;
        self.machine.cpu.at_check_point = true;
    }
}
