//! The whole console, and its one clock.

use psx_disc::Disc;

use crate::cpu::Cpu;
use crate::cpu::cop0::Exception;
use crate::cpu::overclock::Overclock;
use crate::cpu::timing::Ticks;
use crate::gte::Gte;
use crate::io::Io;
use crate::isa::Op;
use crate::kernel::{Halt, Kernel};
use crate::ram::{Place, Ram, mark};
use crate::text::Text;
use crate::time::Cycles;

/// Where a run ends: at the first check point by which either has been reached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    pub blank: u64,
    pub ticks: Ticks,
}

impl Limit {
    pub fn blank(blank: u64) -> Self {
        Self {
            blank,
            ticks: Ticks::NEVER,
        }
    }
}

/// The CPU and the GTE come first, where recompiled code reaches them with short offsets.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct Machine {
    pub cpu: Cpu,
    pub gte: Gte,
    pub ram: Ram,
    pub io: Io,
    pub kernel: Kernel,
    pub overclock: Overclock,
    /// What each instruction from the ROM adds. Our own kernel's add nothing, since they stand for
    /// code that a console runs from cached RAM.
    pub rom_fetch_wait: u32,

    // What follows is no part of the console's state.
    pub disc: Option<Disc>,
    pub text: Text,
    /// Why the kernel cannot go on, until the user is told.
    pub halt: Option<Halt>,
    limit: Limit,
    /// A check point before this time has nothing to do.
    pub deadline: Ticks,
}

impl Machine {
    pub fn new(ram: Ram, disc: Option<Disc>, pal: bool, overclock: Overclock) -> Self {
        Self {
            cpu: Cpu::default(),
            gte: Gte::default(),
            ram,
            io: Io::new(pal, disc.as_ref()),
            kernel: Kernel::default(),
            overclock,
            rom_fetch_wait: 0,
            disc,
            text: Text::default(),
            halt: None,
            limit: Limit::blank(u64::MAX),
            deadline: Ticks(0),
        }
    }

    pub fn now(&self) -> Cycles {
        self.overclock.cycles(self.cpu.ticks)
    }

    pub fn set_limit(&mut self, limit: Limit) {
        self.limit = limit;
        self.plan();
    }

    /// Makes the end of this instruction a check point, after something that may have changed
    /// the next event or the interrupt line.
    pub fn request_check(&mut self) {
        self.cpu.at_check_point = true;
        self.plan();
    }

    fn plan(&mut self) {
        let urgent = self.wants_interrupt()
            || self.io.gpu.blanks() >= self.limit.blank
            || self.held_until() > self.cpu.ticks;
        let next_event = self.overclock.ticks(self.io.next_event());
        self.deadline = if urgent {
            Ticks(0)
        } else {
            next_event.min(self.limit.ticks)
        };
    }

    /// Until when DMA keeps the CPU from running.
    fn held_until(&self) -> Ticks {
        self.overclock.ticks(self.io.dma.holds_cpu_until())
    }

    pub fn wants_interrupt(&self) -> bool {
        self.cpu.cop0.wants_interrupt(self.io.interrupts.line())
    }

    /// Runs every event that is due.
    #[inline]
    pub fn catch_up(&mut self) {
        let now = self.now();
        while self.io.next_event() <= now {
            self.io.run_event(&mut self.ram, self.disc.as_ref());
        }
    }

    /// Holds the CPU until `time`, if that is still to come.
    pub fn stall_until(&mut self, time: Cycles) {
        self.cpu.ticks = self.cpu.ticks.max(self.overclock.ticks(time));
        self.catch_up();
    }

    /// Does the work of a check point, if the CPU is at one. Returns false if the run's limit has
    /// been reached; the rest of the work is then done when the next run starts.
    #[inline]
    pub fn pass_check_point(&mut self) -> bool {
        if self.cpu.at_check_point && self.cpu.ticks >= self.deadline {
            return self.serve();
        }
        self.cpu.at_check_point = false;
        true
    }

    fn serve(&mut self) -> bool {
        let now = self.now();
        while self.io.gpu.blanks() < self.limit.blank && self.io.next_event() <= now {
            self.io.run_event(&mut self.ram, self.disc.as_ref());
        }
        if let Some(note) = self.io.dma.note.take() {
            self.text.note(note);
        }
        if self.io.gpu.blanks() >= self.limit.blank || self.cpu.ticks >= self.limit.ticks {
            return false;
        }
        let mut postponed = false;
        if self.wants_interrupt() {
            // Hardware runs a GTE command that it interrupts, and handlers then step over it.
            // Interrupting one instruction later comes to the same with any handler.
            let next = self.ram.instruction(self.cpu.pc);
            postponed = next.is_some_and(|next| next.op() == Op::GteCommand);
            if !postponed {
                self.cpu.raise(Exception::Interrupt, 0);
            }
        }
        if !postponed {
            self.cpu.ticks = self.cpu.ticks.max(self.held_until());
        }
        self.cpu.at_check_point = postponed;
        self.plan();
        true
    }

    /// Enters the exception handler in place of the instruction at `pc`.
    #[cold]
    pub fn raise(&mut self, exception: Exception, opcode: u32) {
        self.cpu.raise(exception, opcode);
        self.plan();
    }

    /// Whether a hook or a breakpoint may be at `pc`.
    #[inline(always)]
    pub fn is_at_stop(&self) -> bool {
        Place::of(self.cpu.pc).is_some_and(|place| self.ram.marks(place) & mark::STOP != 0)
    }

    /// After an instruction: whether the run loop has anything to do before the next one.
    /// A check point with no work is passed here.
    #[inline(always)]
    pub fn needs_attention(&mut self) -> bool {
        if self.cpu.at_check_point {
            if self.cpu.ticks >= self.deadline || self.halt.is_some() {
                return true;
            }
            self.cpu.at_check_point = false;
        }
        !self.ram.touches.is_empty() || self.is_at_stop()
    }
}
