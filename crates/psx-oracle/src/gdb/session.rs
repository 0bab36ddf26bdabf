//! Running the console for a debugger, and saying why it stopped.

use std::io;

use gdbstub::common::Signal;
use gdbstub::conn::ConnectionExt;
use gdbstub::stub::SingleThreadStopReason;
use gdbstub::stub::run_blocking::{BlockingEventLoop, Event, WaitForStopReasonError};
use gdbstub::target::ext::breakpoints::WatchKind;

use super::Verdict;
use super::link::Link;
use super::registers::{PC, Registers};
use crate::cpu::Slot;
use crate::{Agent, Cause, Error, HookId, Oracle, Stop, Watch};

type StopReason = SingleThreadStopReason<u64>;

/// Something that the debugger has set, with its address as the debugger gave it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Point {
    SoftwareBreak(u64),
    HardwareBreak(u64),
    Watch(u64, u64, WatchKind),
}

/// The load or store that a watchpoint caught.
///
/// It has run, and from a delay slot may have led into another function. gdb expects a MIPS to
/// stop before it, and steps over it by itself. So that step does nothing, and the debugger is
/// shown the access's own address until the user moves on.
#[derive(Clone, Copy)]
struct Caught {
    at: u32,
    /// Where the program really is.
    next: u32,
    is_shown: bool,
    awaits_step: bool,
}

pub(super) struct Session<'a> {
    pub oracle: &'a mut Oracle,
    judge: &'a mut dyn FnMut(&mut Oracle, &Stop) -> Verdict,
    /// The last blank that `judge` has been told of.
    blank: u64,
    points: Vec<(Point, HookId)>,
    pub is_stepping: bool,
    caught: Option<Caught>,
}

impl<'a> Session<'a> {
    pub fn new(
        oracle: &'a mut Oracle,
        judge: &'a mut dyn FnMut(&mut Oracle, &Stop) -> Verdict,
    ) -> Self {
        Self {
            blank: oracle.blanks(),
            oracle,
            judge,
            points: Vec::new(),
            is_stepping: false,
            caught: None,
        }
    }

    pub fn registers(&self) -> Registers {
        let mut registers = Registers::of(self.oracle);
        if let Some(caught) = self.caught
            && caught.is_shown
        {
            registers.0[PC] = caught.at;
        }
        registers
    }

    pub fn set_registers(&mut self, mut registers: Registers) {
        // After calling a function, gdb puts back the address that it was shown.
        if let Some(caught) = &mut self.caught {
            caught.is_shown = registers.0[PC] == caught.at;
            if caught.is_shown {
                registers.0[PC] = caught.next;
            }
        }
        registers.store(self.oracle);
    }

    /// Returns whether it could be set.
    pub fn add(&mut self, point: Point) -> bool {
        let id = match point {
            Point::SoftwareBreak(address) | Point::HardwareBreak(address) => {
                self.oracle.break_at(address as u32)
            }
            Point::Watch(address, size, kind) => {
                let watch = match kind {
                    WatchKind::Write => Watch::Writes,
                    WatchKind::Read => Watch::Reads,
                    WatchKind::ReadWrite => Watch::Accesses,
                };
                self.oracle.watch(address as u32, size as u32, watch)
            }
        };
        id.map(|id| self.points.push((point, id))).is_ok()
    }

    /// Returns whether it was there.
    pub fn remove(&mut self, point: Point) -> bool {
        let Some(index) = self.points.iter().position(|(known, _)| *known == point) else {
            return false;
        };
        let (_, id) = self.points.remove(index);
        self.oracle.remove(id);
        true
    }

    /// Runs for one blank at most, and gives the reason if the debugger is to have control.
    fn advance(&mut self) -> Result<Option<StopReason>, Error> {
        if let Some(caught) = &mut self.caught
            && caught.is_shown
        {
            if self.is_stepping {
                caught.is_shown = caught.awaits_step;
                caught.awaits_step = false;
                if !caught.is_shown {
                    self.caught = None;
                }
                return Ok(Some(StopReason::DoneStep));
            }
            self.caught = None;
        }
        if self.oracle.blanks() > self.blank {
            self.blank = self.oracle.blanks();
            if let Some(reason) = self.consult(&Stop::Done) {
                return Ok(Some(reason));
            }
        }
        let result = if self.is_stepping {
            self.oracle.step()
        } else {
            self.oracle.run_blanks(1)
        };
        match result {
            Err(Error::Fault(fault)) => Ok(Some(StopReason::Signal(signal(&fault.cause)))),
            other => Ok(self.reason_for(&other?)),
        }
    }

    fn reason_for(&mut self, stop: &Stop) -> Option<StopReason> {
        let id = match stop {
            Stop::Breakpoint(id) => *id,
            Stop::Watch(access) => access.watch,
            // A debugger takes a branch and its delay slot as one step.
            Stop::Done => {
                let has_stepped = self.is_stepping && self.oracle.machine.cpu.slot == Slot::None;
                return has_stepped.then_some(StopReason::DoneStep);
            }
        };
        let Some(&(point, _)) = self.points.iter().find(|(_, known)| *known == id) else {
            return self.consult(stop);
        };
        let pc = self.oracle.pc();
        Some(match (point, stop) {
            (Point::Watch(addr, _, kind), Stop::Watch(access)) => {
                let at = if access.agent == Agent::Cpu {
                    access.pc
                } else {
                    pc
                };
                self.caught = Some(Caught {
                    at,
                    next: pc,
                    is_shown: true,
                    awaits_step: true,
                });
                StopReason::Watch {
                    tid: (),
                    kind,
                    addr,
                }
            }
            (Point::SoftwareBreak(address), _) if address as u32 == pc => StopReason::SwBreak(()),
            (Point::HardwareBreak(address), _) if address as u32 == pc => StopReason::HwBreak(()),
            // The code runs in another mirror of RAM. gdb would take a breakpoint there for one
            // that it has just removed, and carry on.
            _ => StopReason::Signal(Signal::SIGTRAP),
        })
    }

    fn consult(&mut self, stop: &Stop) -> Option<StopReason> {
        match (self.judge)(self.oracle, stop) {
            Verdict::RunOn => None,
            Verdict::Trap => Some(StopReason::Signal(Signal::SIGTRAP)),
            Verdict::End => Some(StopReason::Exited(
                self.oracle.exit_code().unwrap_or(0) as u8
            )),
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        for &(_, id) in &self.points {
            self.oracle.remove(id);
        }
    }
}

fn signal(cause: &Cause) -> Signal {
    match cause {
        Cause::Break { .. } => Signal::SIGTRAP,
        Cause::BadAddress { .. } | Cause::BusError => Signal::SIGBUS,
        Cause::BadInstruction { .. } => Signal::SIGILL,
        Cause::UnknownCall { .. }
        | Cause::SystemError { .. }
        | Cause::NoExecutable { .. }
        | Cause::NotStarted => Signal::SIGSYS,
    }
}

impl BlockingEventLoop for Session<'_> {
    type Target = Self;
    type Connection = Link;
    type StopReason = StopReason;

    fn wait_for_stop_reason(
        session: &mut Self,
        link: &mut Link,
    ) -> Result<Event<StopReason>, WaitForStopReasonError<Error, io::Error>> {
        use WaitForStopReasonError::{Connection, Target};
        loop {
            if link.peek().map_err(Connection)?.is_some() {
                return link.read().map(Event::IncomingData).map_err(Connection);
            }
            if let Some(reason) = session.advance().map_err(Target)? {
                return Ok(Event::TargetStopped(reason));
            }
        }
    }

    fn on_interrupt(_: &mut Self) -> Result<Option<StopReason>, Error> {
        Ok(Some(StopReason::Signal(Signal::SIGINT)))
    }
}
