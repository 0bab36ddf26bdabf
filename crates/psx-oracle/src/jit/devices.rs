//! Reads of devices that recompiled code can make without leaving: those that change nothing,
//! while no event is due. Polling loops that cannot be skipped are made of them, so each load's
//! last answer is kept where the shared routine finds it without a call.

use crate::cpu::icache;
use crate::cpu::timing::Ticks;
use crate::io::Port;
use crate::machine::Machine;
use crate::ram::{Place, low_bytes};

/// An answer is kept at the top bits of the product of [`HASH`] and its [`Pending`].
pub(super) const ANSWERS: usize = 256;
pub(super) const HASH: u64 = 0x9e37_79b9_7f4a_7c15;

/// One load, and what its block has done and not yet charged for.
#[derive(Clone, Copy)]
pub(super) struct Pending {
    /// The address after the load.
    pub end: u32,
    /// The bytes before that which have come through the instruction cache.
    pub fetched: u16,
    pub ticks: u16,
}

impl Pending {
    pub fn to_bits(self) -> u64 {
        u64::from(self.end) << 32 | u64::from(self.fetched) << 16 | u64::from(self.ticks)
    }

    fn from_bits(bits: u64) -> Self {
        Self {
            end: (bits >> 32) as u32,
            fetched: (bits >> 16) as u16,
            ticks: bits as u16,
        }
    }
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Answer {
    pub generation: u64,
    /// The bits of the load's [`Pending`].
    pub load: u64,
    pub address: u32,
    pub value: u32,
    pub wait: Ticks,
    /// It holds while the budget is above this.
    pub least_budget: i64,
    /// And while the instruction cache has these tags, under this mask, from this line on.
    pub tags: u64,
    pub tag_mask: u64,
    pub first_line: u64,
}

#[repr(C)]
pub(super) struct Reads {
    answers: [Answer; ANSWERS],
    /// Only this generation's answers hold. Another begins with each stay in recompiled code, in
    /// which no device is written.
    pub generation: u64,
}

impl Default for Reads {
    fn default() -> Self {
        Self {
            answers: [Answer::default(); ANSWERS],
            generation: 0,
        }
    }
}

/// `None` if the read is for the interpreter. The CPU's clock holds the horizon meanwhile, and
/// `budget` is the ticks left to it.
pub(super) extern "sysv64" fn read<'a>(
    reads: &'a mut Reads,
    m: &mut Machine,
    address: u32,
    size: u32,
    budget: i64,
    load: u64,
) -> Option<&'a Answer> {
    let pending = Pending::from_bits(load);
    let fetched = pending.end.wrapping_sub(pending.fetched.into())..pending.end;
    let is_cached = icache::lines(fetched.clone()).all(|line| m.cpu.icache.holds(line));
    if !is_cached || !address.is_multiple_of(size) || Place::of(address).is_some() {
        return None;
    }
    let port = Port::of(address)?;
    let with_no_budget = m.cpu.ticks.0.wrapping_add(pending.ticks.into());
    let ticks = Ticks(with_no_budget.wrapping_sub(budget as u64));
    let now = m.overclock.cycles(ticks);
    let wait = m.overclock.ticks(m.io.read_wait(port, size));
    let steady_until = m.overclock.ticks(m.io.steady_until(port, size, now));
    // The check point at the end of the read must have nothing to do.
    let until = steady_until.min(m.deadline - wait);
    if ticks >= until {
        return None;
    }
    let first_line = icache::line(fetched.start);
    let count = icache::lines(fetched.clone()).count();
    // The routine checks eight tags in a row. If that is too few, the answer is used only once.
    let can_be_checked = count <= 8 && first_line + count <= 256;
    let index = load.wrapping_mul(HASH) >> (64 - ANSWERS.ilog2());
    let answer = &mut reads.answers[index as usize];
    *answer = Answer {
        generation: if can_be_checked { reads.generation } else { 0 },
        load,
        address,
        value: m.io.read(port, size, now, &mut m.ram) & low_bytes(size),
        wait,
        least_budget: with_no_budget.wrapping_sub(until.0) as i64,
        tags: u64::from_le_bytes([icache::tag(fetched.start); 8]),
        tag_mask: !u64::MAX.unbounded_shl(8 * count as u32),
        first_line: first_line as u64,
    };
    Some(answer)
}
