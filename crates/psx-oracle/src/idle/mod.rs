//! Skipping idle loops, with no change to any result.
//!
//! Now and then the engine looks at whatever loop the program is in, by interpreting two passes.
//! The first suggests how much each register and each word of memory moves in a pass: nothing,
//! in a plain wait, or a constant, for a time-out's counter. The second [proves](proof) that, and
//! finds for how many more passes every branch must go the same way. Those passes are then done
//! by multiplication, up to the next event.

mod proof;

use rustc_hash::FxHashMap;

use crate::cpu::timing::Ticks;
use crate::engine::{self, Statistics};
use crate::isa::{Instruction, Op, Reg};
use crate::machine::Machine;
use crate::ram::Place;
use proof::{Drift, Proof};

/// The time between looks.
const INTERVAL: Ticks = Ticks(16_384);
/// A longer loop is not idle.
const MOST_INSTRUCTIONS: usize = 160;
/// Skipping fewer passes than this takes longer than running them.
const WORTHWHILE_PASSES: u64 = 48;
/// An address where looks keep failing is looked at once in this many times.
const LONGEST_BACKOFF: u16 = 512;

/// Why a look ended without a skip.
enum Failure {
    NotIdle,
    /// The run loop is needed, after the instruction at this address.
    Attention(u32),
}

/// How long an address is left alone after a failure.
#[derive(Clone, Copy, Default)]
struct Backoff {
    length: u16,
    left: u16,
}

#[derive(Clone, Default)]
pub(crate) struct Skipper {
    next_look: Ticks,
    backoffs: FxHashMap<u32, Backoff>,
}

impl Skipper {
    /// When to [`look`](Self::look) next.
    #[inline]
    pub fn next_look(&mut self, now: Ticks) -> Ticks {
        // A restored snapshot can put the clock back.
        self.next_look = self.next_look.min(now + INTERVAL);
        self.next_look
    }

    /// Tries to skip the loop at `pc`. Gives the last instruction's address if the run loop is needed.
    #[inline(never)]
    pub fn look(&mut self, m: &mut Machine, statistics: &mut Statistics) -> Option<u32> {
        self.next_look = m.cpu.ticks + INTERVAL;
        let backoff = self.backoffs.entry(m.cpu.pc).or_default();
        if backoff.left > 0 {
            backoff.left -= 1;
            return None;
        }
        match skip(m, statistics) {
            Ok(()) => {
                *backoff = Backoff::default();
                // Most events leave the program waiting, so look again just after this one.
                self.next_look = m.deadline.min(m.cpu.ticks + INTERVAL);
            }
            Err(Failure::NotIdle) => {
                backoff.length = (2 * backoff.length + 1).min(LONGEST_BACKOFF);
                backoff.left = backoff.length;
            }
            Err(Failure::Attention(last)) => return Some(last),
        }
        None
    }
}

fn skip(m: &mut Machine, statistics: &mut Statistics) -> Result<(), Failure> {
    let regs = m.cpu.regs;
    let mut stored = Vec::new();
    pass(m, statistics, |m, instruction| {
        if let Op::Sb | Op::Sh | Op::Sw = instruction.op() {
            let base = m.cpu.reg(instruction.rs());
            let place = Place::of(base.wrapping_add(instruction.signed()))?.word();
            if !stored.iter().any(|&(known, _)| known == place) {
                stored.push((place, m.ram.word(place)));
            }
        }
        Some(())
    })?;
    let drift = Drift {
        regs: std::array::from_fn(|index| m.cpu.regs[index].wrapping_sub(regs[index])),
        words: stored
            .into_iter()
            .map(|(place, old)| (place, m.ram.word(place).wrapping_sub(old)))
            .collect(),
    };

    let mut proof = Proof::new(m, &drift);
    pass(m, statistics, |m, instruction| proof.follow(m, instruction))?;
    let (passes, period) = proof.conclude(m).ok_or(Failure::NotIdle)?;
    if passes < WORTHWHILE_PASSES {
        return Err(Failure::NotIdle);
    }
    // Every check point that is skipped must come before the deadline.
    let passes = passes.min((m.deadline - m.cpu.ticks - Ticks(1)).0 / period.0);
    drift.apply(m, passes as u32);
    let time = Ticks(passes * period.0);
    m.cpu.ticks += time;
    statistics.skipped += m.overclock.cycles(time);
    Ok(())
}

/// Interprets until the CPU is back where it is now, showing `watch` each instruction before it runs.
fn pass(
    m: &mut Machine,
    statistics: &mut Statistics,
    mut watch: impl FnMut(&Machine, Instruction) -> Option<()>,
) -> Result<(), Failure> {
    let head = (m.cpu.pc, m.cpu.reg(Reg::SP));
    for _ in 0..MOST_INSTRUCTIONS {
        let pc = m.cpu.pc;
        let instruction = m.ram.instruction(pc);
        let allowed = instruction.filter(|instruction| proof::can_follow(instruction.op()));
        allowed
            .and_then(|instruction| watch(m, instruction))
            .ok_or(Failure::NotIdle)?;
        engine::step(m, statistics);
        if m.needs_attention() {
            return Err(Failure::Attention(pc));
        }
        if (m.cpu.pc, m.cpu.reg(Reg::SP)) == head && m.cpu.is_settled() {
            return Ok(());
        }
    }
    Err(Failure::NotIdle)
}
