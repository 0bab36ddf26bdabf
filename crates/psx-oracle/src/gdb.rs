//! Lets `gdb-multiarch` break, step, watch, and read and write registers and memory.
//!
//! ```no_run
//! use psx_oracle::{Image, Oracle, gdb};
//!
//! let mut psx = Oracle::boot(&Image::open("game.cue")?);
//! let listener = std::net::TcpListener::bind("127.0.0.1:3333")?;
//! // gdb-multiarch -ex 'target remote :3333'
//! gdb::serve(&mut psx, &listener, |_, _| gdb::Verdict::RunOn)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::io;
use std::marker::PhantomData;
use std::net::{TcpListener, TcpStream};

use gdbstub::common::Signal;
use gdbstub::conn::ConnectionExt;
use gdbstub::stub::run_blocking::{BlockingEventLoop, Event, WaitForStopReasonError};
use gdbstub::stub::{DisconnectReason, GdbStub, SingleThreadStopReason};
use gdbstub::target::ext::base::BaseOps;
use gdbstub::target::ext::base::singlethread::{
    SingleThreadBase, SingleThreadResume, SingleThreadResumeOps, SingleThreadSingleStep,
    SingleThreadSingleStepOps,
};
use gdbstub::target::ext::breakpoints::{
    Breakpoints, BreakpointsOps, HwWatchpoint, HwWatchpointOps, SwBreakpoint, SwBreakpointOps,
    WatchKind,
};
use gdbstub::target::{Target, TargetError, TargetResult};
use gdbstub_arch::mips::reg::MipsCoreRegs;
use gdbstub_arch::mips::{Mips, MipsBreakpointKind};

use crate::cpu::Slot;
use crate::{Cause, Error, HookId, Oracle, Reg, Stop, Watch};

type StopReason = SingleThreadStopReason<u32>;

/// What the caller of [`serve`] makes of a stop that the debugger did not ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The debugger is not told.
    RunOn,
    /// The debugger gets control.
    Trap,
    /// The debugger is told that the program has exited.
    End,
}

/// How the debugging ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The debugger left the program to run on.
    Detached,
    /// The debugger killed the program.
    Killed,
    /// The caller gave [`Verdict::End`].
    Ended,
}

/// Waits for one debugger on `listener`, and lets it drive the console from where it is.
///
/// `judge` is called with [`Stop::Done`] as each vertical blank begins, which is the time to set
/// the pad, and with the stops of the caller's own breakpoints and watchpoints. A crash of the
/// program reaches the debugger as a signal.
pub fn serve(
    oracle: &mut Oracle,
    listener: &TcpListener,
    mut judge: impl FnMut(&mut Oracle, &Stop) -> Verdict,
) -> io::Result<Ending> {
    let (stream, _) = listener.accept()?;
    let mut session = Session {
        blank: oracle.blanks(),
        oracle,
        judge: &mut judge,
        points: Vec::new(),
        stepping: false,
    };
    let result = GdbStub::new(stream).run_blocking::<Events<'_>>(&mut session);
    for (_, id) in session.points {
        session.oracle.remove(id);
    }
    match result.map_err(|error| io::Error::other(error.to_string()))? {
        DisconnectReason::Disconnect => Ok(Ending::Detached),
        DisconnectReason::Kill => Ok(Ending::Killed),
        _ => Ok(Ending::Ended),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Point {
    Break(u32),
    Watch(u32, u32, WatchKind),
}

struct Session<'a> {
    oracle: &'a mut Oracle,
    judge: &'a mut dyn FnMut(&mut Oracle, &Stop) -> Verdict,
    /// The last blank that `judge` has been told of.
    blank: u64,
    points: Vec<(Point, HookId)>,
    stepping: bool,
}

impl Session<'_> {
    /// Runs for one blank at most, and gives the reason if the debugger is to have control.
    fn advance(&mut self) -> Result<Option<StopReason>, Error> {
        if self.oracle.blanks() > self.blank {
            self.blank = self.oracle.blanks();
            if let Some(reason) = self.consult(&Stop::Done) {
                return Ok(Some(reason));
            }
        }
        let result = match self.stepping {
            true => self.oracle.step(),
            false => self.oracle.run_blanks(1),
        };
        let stop = match result {
            Err(Error::Fault(fault)) => return Ok(Some(StopReason::Signal(signal(&fault.cause)))),
            other => other?,
        };
        let id = match &stop {
            Stop::Breakpoint(id) => *id,
            Stop::Watch(access) => access.watch,
            // A debugger takes a branch and its delay slot as one step.
            Stop::Done => {
                let stepped = self.stepping && self.oracle.machine.cpu.slot == Slot::None;
                return Ok(stepped.then_some(StopReason::DoneStep));
            }
        };
        Ok(match self.points.iter().find(|point| point.1 == id) {
            Some((Point::Break(_), _)) => Some(StopReason::SwBreak(())),
            Some(&(Point::Watch(addr, _, kind), _)) => Some(StopReason::Watch {
                tid: (),
                kind,
                addr,
            }),
            None => self.consult(&stop),
        })
    }

    fn consult(&mut self, stop: &Stop) -> Option<StopReason> {
        match (self.judge)(self.oracle, stop) {
            Verdict::RunOn => None,
            Verdict::Trap => Some(StopReason::Signal(Signal::SIGTRAP)),
            Verdict::End => Some(StopReason::Exited(0)),
        }
    }

    fn add(&mut self, point: Point, id: Result<HookId, Error>) -> TargetResult<bool, Self> {
        Ok(id.map(|id| self.points.push((point, id))).is_ok())
    }

    fn remove(&mut self, point: Point) -> TargetResult<bool, Self> {
        let index = self.points.iter().position(|known| known.0 == point);
        Ok(index
            .map(|index| self.oracle.remove(self.points.remove(index).1))
            .is_some())
    }
}

fn signal(cause: &Cause) -> Signal {
    match cause {
        Cause::Break { .. } => Signal::SIGTRAP,
        Cause::BadAddress { .. } | Cause::BusError => Signal::SIGBUS,
        Cause::BadInstruction { .. } => Signal::SIGILL,
        Cause::UnknownCall { .. } | Cause::SystemError { .. } => Signal::SIGSYS,
    }
}

struct Events<'a>(PhantomData<&'a ()>);

impl<'a> BlockingEventLoop for Events<'a> {
    type Target = Session<'a>;
    type Connection = TcpStream;
    type StopReason = StopReason;

    fn wait_for_stop_reason(
        session: &mut Session<'a>,
        stream: &mut TcpStream,
    ) -> Result<Event<StopReason>, WaitForStopReasonError<Error, io::Error>> {
        loop {
            if ConnectionExt::peek(stream)
                .map_err(WaitForStopReasonError::Connection)?
                .is_some()
            {
                return ConnectionExt::read(stream)
                    .map(Event::IncomingData)
                    .map_err(WaitForStopReasonError::Connection);
            }
            if let Some(reason) = session.advance().map_err(WaitForStopReasonError::Target)? {
                return Ok(Event::TargetStopped(reason));
            }
        }
    }

    fn on_interrupt(_: &mut Session<'a>) -> Result<Option<StopReason>, Error> {
        Ok(Some(StopReason::Signal(Signal::SIGINT)))
    }
}

impl Target for Session<'_> {
    type Arch = Mips;
    type Error = Error;

    fn base_ops(&mut self) -> BaseOps<'_, Mips, Error> {
        BaseOps::SingleThread(self)
    }

    fn support_breakpoints(&mut self) -> Option<BreakpointsOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadBase for Session<'_> {
    fn read_registers(&mut self, regs: &mut MipsCoreRegs<u32>) -> TargetResult<(), Self> {
        let (cpu, line) = (
            &self.oracle.machine.cpu,
            self.oracle.machine.io.interrupts.line(),
        );
        for reg in Reg::all() {
            regs.r[reg.index()] = cpu.settled_reg(reg);
        }
        (regs.hi, regs.lo, regs.pc) = (cpu.hi, cpu.lo, cpu.pc);
        regs.cp0.status = cpu.cop0.status;
        regs.cp0.cause = cpu.cop0.cause_with(line);
        regs.cp0.badvaddr = cpu.cop0.bad_address;
        Ok(())
    }

    /// Only what has changed is set, so that a load or a branch under way is left alone.
    fn write_registers(&mut self, regs: &MipsCoreRegs<u32>) -> TargetResult<(), Self> {
        for reg in Reg::all() {
            if regs.r[reg.index()] != self.oracle.reg(reg) {
                self.oracle.set_reg(reg, regs.r[reg.index()]);
            }
        }
        if regs.pc != self.oracle.pc() {
            self.oracle.set_pc(regs.pc);
        }
        let cpu = &mut self.oracle.machine.cpu;
        (cpu.hi, cpu.lo) = (regs.hi, regs.lo);
        cpu.cop0.write(12, regs.cp0.status);
        Ok(())
    }

    fn read_addrs(&mut self, address: u32, data: &mut [u8]) -> TargetResult<usize, Self> {
        let bytes =
            (0..).map_while(|offset| self.oracle.read::<u8>(address.wrapping_add(offset)).ok());
        match data
            .iter_mut()
            .zip(bytes)
            .map(|(to, byte)| *to = byte)
            .count()
        {
            0 => Err(TargetError::NonFatal),
            count => Ok(count),
        }
    }

    fn write_addrs(&mut self, address: u32, data: &[u8]) -> TargetResult<(), Self> {
        self.oracle
            .write_bytes(address, data)
            .map_err(|_| TargetError::NonFatal)
    }

    fn support_resume(&mut self) -> Option<SingleThreadResumeOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadResume for Session<'_> {
    fn resume(&mut self, _: Option<Signal>) -> Result<(), Error> {
        self.stepping = false;
        Ok(())
    }

    fn support_single_step(&mut self) -> Option<SingleThreadSingleStepOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadSingleStep for Session<'_> {
    fn step(&mut self, _: Option<Signal>) -> Result<(), Error> {
        self.stepping = true;
        Ok(())
    }
}

impl Breakpoints for Session<'_> {
    fn support_sw_breakpoint(&mut self) -> Option<SwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_watchpoint(&mut self) -> Option<HwWatchpointOps<'_, Self>> {
        Some(self)
    }
}

impl SwBreakpoint for Session<'_> {
    fn add_sw_breakpoint(
        &mut self,
        address: u32,
        _: MipsBreakpointKind,
    ) -> TargetResult<bool, Self> {
        let id = self.oracle.break_at(address);
        self.add(Point::Break(address), id)
    }

    fn remove_sw_breakpoint(
        &mut self,
        address: u32,
        _: MipsBreakpointKind,
    ) -> TargetResult<bool, Self> {
        self.remove(Point::Break(address))
    }
}

impl HwWatchpoint for Session<'_> {
    fn add_hw_watchpoint(
        &mut self,
        address: u32,
        size: u32,
        kind: WatchKind,
    ) -> TargetResult<bool, Self> {
        let watch = match kind {
            WatchKind::Write => Watch::Writes,
            WatchKind::Read => Watch::Reads,
            WatchKind::ReadWrite => Watch::Accesses,
        };
        let id = self.oracle.watch(address, size, watch);
        self.add(Point::Watch(address, size, kind), id)
    }

    fn remove_hw_watchpoint(
        &mut self,
        address: u32,
        size: u32,
        kind: WatchKind,
    ) -> TargetResult<bool, Self> {
        self.remove(Point::Watch(address, size, kind))
    }
}
