//! Finding out why a run goes nowhere.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::{Oracle, hooks};
use crate::backtrace::Backtrace;
use crate::cpu::cop0::status;
use crate::isa::{Instruction, Op, Reg};
use crate::ram::{Place, physical};
use crate::sio::Controller;
use crate::time::Cycles;

/// A program that has given the GPU nothing to do for this long is looked into.
const QUIET: Cycles = Cycles(2 * Cycles::SECOND.0);
/// How long it is then given to draw, print or use the disc after all.
const TRIAL: Cycles = Cycles(Cycles::SECOND.0 / 2);
/// How many of its instructions are followed to see what it reads.
const SAMPLE: usize = 16_000;
/// A loop that reads and writes more places than this is working, and not waiting.
const MOST_VARIABLES: usize = 64;
/// So is one with more instructions than this.
const LONGEST_LOOP: usize = 1000;
const INSERT: &str = "put its disc in the drive, with --insert IMAGE";

/// What a program that is getting nowhere is waiting for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stall {
    /// What it is waiting for, as the end of a sentence.
    pub awaited: String,
    /// Where it waits.
    pub backtrace: Backtrace,
    /// What to try.
    pub remedy: String,
}

impl fmt::Display for Stall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "the program is waiting for {}, at", self.awaited)?;
        write!(f, "{}\nto get further, {}", self.backtrace, self.remedy)
    }
}

/// What a stretch of the program's instructions has read and written.
#[derive(Default)]
struct Sample {
    /// How often each address was loaded from, other than the stack's.
    loads: BTreeMap<u32, usize>,
    stores: BTreeSet<u32>,
    instructions: BTreeSet<u32>,
    /// The last function of the kernel's that was called.
    kernel_call: Option<u32>,
    /// Whether an interrupt could have been taken at any point.
    takes_interrupts: bool,
}

/// Stalls.
impl Oracle {
    /// What the program is waiting for, if it seems to be getting nowhere: it wants a disc that is
    /// not there, or it has stopped drawing and printing and is polling something in vain. This
    /// tries a copy of the console, and changes nothing.
    pub fn stall(&self) -> Option<Stall> {
        let m = &self.machine;
        if self.exit_code().is_some() {
            return None;
        }
        if !self.has_started() {
            let remedy = "run for more frames; a retail ROM starts only discs of its own region";
            return Some(self.stalled("the ROM to start it".into(), remedy));
        }
        if let Some(command) = m.io.cdrom.wanted_disc_for() {
            let (reason, remedy) = if m.io.cdrom.lid_is_open() {
                ("the lid is open", "let the pad script close it")
            } else {
                ("the tray is empty", INSERT)
            };
            let awaited = format!("a disc: the drive has refused {command}, because {reason}");
            return Some(self.stalled(awaited, remedy));
        }
        if m.now() < m.io.gpu.busy_until() + QUIET {
            return None;
        }
        let mut trial = self.clone();
        trial.hooks = hooks::Hooks::default();
        trial.watches.clear();
        trial.stops.clear();
        trial.take_printed();
        trial.run_for(TRIAL).ok()?;
        let io = &trial.machine.io;
        let is_active = io.gpu.busy_until() != m.io.gpu.busy_until() || io.cdrom.is_busy();
        if is_active || !trial.take_printed().is_empty() {
            return None;
        }
        let sample = trial.sample()?;
        trial.explain(&sample)
    }

    fn sample(&mut self) -> Option<Sample> {
        let mut sample = Sample::default();
        for _ in 0..SAMPLE {
            let instruction = Instruction(self.read(self.pc()).ok()?);
            sample.instructions.insert(self.pc());
            let base = instruction.rs();
            let address = self.reg(base).wrapping_add(instruction.signed());
            match instruction.op() {
                // It is the second word of its function.
                Op::Host => sample.kernel_call = Some(self.pc().wrapping_sub(4)),
                _ if base == Reg::SP => {}
                Op::Lb | Op::Lbu | Op::Lh | Op::Lhu | Op::Lw => {
                    *sample.loads.entry(address).or_default() += 1
                }
                Op::Sb | Op::Sh | Op::Sw => _ = sample.stores.insert(address),
                _ => {}
            }
            let m = &self.machine;
            sample.takes_interrupts |=
                m.cpu.cop0.status & status::INTERRUPTS_ON != 0 && m.io.interrupts.mask != 0;
            self.step().ok()?;
        }
        Some(sample)
    }

    fn explain(&self, sample: &Sample) -> Option<Stall> {
        // What is read only a few times may belong to an interrupt's handler, and not to the wait.
        let is_polled = |address: &u32| sample.loads[address] > SAMPLE / 500;
        for address in sample.loads.keys() {
            if let Some((device, remedy)) = self.device_at(*address)
                && (is_polled(address) || !sample.takes_interrupts)
            {
                let awaited = format!("{device}, whose register {address:#010x} it keeps reading");
                return Some(self.stalled(awaited, remedy));
            }
        }
        let polled: Vec<u32> = sample.loads.keys().copied().filter(is_polled).collect();
        // A program that has shown something may well be waiting for its player.
        if self
            .screenshot()
            .pixels()
            .iter()
            .any(|&pixel| pixel != [0; 3])
        {
            return None;
        }
        if sample.loads.len() + sample.stores.len() > MOST_VARIABLES
            || sample.instructions.len() > LONGEST_LOOP
        {
            return None;
        }
        let kernel_call = sample.kernel_call.and_then(|address| self.name_of(address));
        let variables = polled
            .iter()
            .filter(|&address| Place::of(*address).is_some() && !sample.stores.contains(address));
        let variables: Vec<String> = variables
            .take(3)
            .map(|&address| self.describe(address))
            .collect();
        let mut awaited = match (kernel_call, polled.first()) {
            (Some(function), _) => format!("another answer from {function}"),
            _ if !variables.is_empty() => format!("a change in {}", variables.join(" or ")),
            (_, Some(&address)) if Place::of(address).is_none() => {
                format!("a change in the register {address:#010x}")
            }
            _ => return None,
        };
        awaited += if sample.takes_interrupts {
            ", with the screen black"
        } else {
            ", with the screen black and interrupts off"
        };
        let mut remedy = String::from(
            "see what it asked for last with --log-kernel, or what should answer it with --watch",
        );
        if self.machine.disc.is_none() {
            remedy = format!("{INSERT}; or {remedy}");
        }
        Some(self.stalled(awaited, &remedy))
    }

    /// The device with a register at `address`, and what to do if it does not answer. Those that
    /// pace every program (the GPU, the counters and the interrupt flags) are left out.
    fn device_at(&self, address: u32) -> Option<(&'static str, &'static str)> {
        const LOOK: &str = "step through how it was set up with --gdb, and try --bios";
        const ABSENT: &str =
            "use a build of the program that does not need it: nothing is connected there";
        Some(match physical(address)? {
            0x1f80_1040..0x1f80_1050
                if self.controller(1) == Controller::None || self.card(1).is_none() =>
            {
                (
                    "a pad or a memory card",
                    "fill the second port, with --controller2 or --card2",
                )
            }
            0x1f80_1040..0x1f80_1050 => ("a pad or a memory card", LOOK),
            0x1f80_1050..0x1f80_1060 => ("the link cable", ABSENT),
            0x1f80_1080..0x1f80_1100 => ("a DMA transfer", LOOK),
            0x1f80_1800..0x1f80_1804 if self.machine.disc.is_none() => ("the empty drive", INSERT),
            0x1f80_1800..0x1f80_1804 => ("the drive", LOOK),
            0x1f80_1820..0x1f80_1828 => ("the MDEC", LOOK),
            0x1f80_1c00..0x1f80_2000 => ("the sound chip", LOOK),
            0x1f00_0000..0x1f80_0000 | 0x1f80_2000..0x1fc0_0000 => ("the expansion port", ABSENT),
            _ => return None,
        })
    }

    fn stalled(&self, awaited: String, remedy: &str) -> Stall {
        Stall {
            awaited,
            backtrace: self.backtrace(),
            remedy: remedy.into(),
        }
    }
}
