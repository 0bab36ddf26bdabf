//! What an instruction costs, once it has been fetched.
//!
//! A console overlaps loads, stores, the multiplier and the GTE with the instructions that follow.
//! Here each pays at once for the part that the straight code after it will not hide. So a cost
//! depends only on the code and on the addresses used, and the CPU keeps no state for it.
//!
//! The figures are a console's, from `Timing`, `Pipeline` and `GTE` in RobertPeip/PSX.

use crate::gte::Gte;
use crate::isa::{Instruction, Op, Reg};
use crate::ram::{Place, RAM_SIZE};

/// What a load from RAM adds if its value is wanted at once.
const LOAD: u32 = 6;
/// The start of that wait, which nothing hides. Nor do the first so many instructions hide any.
const LOAD_SET_UP: u32 = 2;
/// The middle one of the multiplier's three speeds, which are 6, 9 and 13.
const MULTIPLY: u32 = 9;
const DIVIDE: u32 = 36;
/// A branch and its delay slot. What comes after them is not known, and hides nothing.
const BRANCH: u32 = 2;

/// What a store adds to the write queue's work if it opens another row of RAM.
pub(crate) const NEW_ROW: u32 = 4;
/// The bits of an address that choose the row.
pub(crate) const ROW: u32 = (RAM_SIZE - 1) & !0x3ff;
/// A run of stores is cut at every multiple of this many bytes, which bounds the search for its start.
const LONGEST_RUN: u32 = 256;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub ticks: u32,
    /// What it adds if its address is in main RAM.
    pub wait: u32,
    /// For the last of a run of stores: how many came before it.
    pub earlier_stores: u32,
    /// The ticks of that run's changes of row that later instructions hide.
    pub slack: u32,
}

impl Cost {
    /// What a load or store adds at `place`. The ROM and the devices have their own waits for a
    /// read, and one of those covers the write queue's last tick.
    #[inline(always)]
    pub fn wait_at(self, op: Op, place: Option<Place>) -> u32 {
        match place {
            Some(place) if place.is_main() => self.wait,
            None if op.is_store() => self.wait.saturating_sub(1),
            _ => 0,
        }
    }
}

/// The code around one instruction.
pub(crate) struct Code<F> {
    pub pc: u32,
    pub in_delay_slot: bool,
    /// Reads a neighbour. The cost depends on every word that it is asked for.
    pub word_at: F,
}

impl<F: FnMut(u32) -> Option<Instruction>> Code<F> {
    /// The cost of the instruction at `pc`, which is `i` and does `op`.
    #[inline(always)]
    pub fn cost(&mut self, op: Op, i: Instruction) -> Cost {
        use Op::*;
        let mut cost = Cost {
            ticks: 1,
            ..Cost::default()
        };
        match op {
            Lb | Lh | Lwl | Lw | Lbu | Lhu | Lwr | Lwc2 => cost.wait = self.load_wait(i),
            Sb | Sh | Swl | Sw | Swr | Swc2 => self.drain_write_queue(&mut cost),
            Mult | Multu => cost.ticks += self.unhidden(MULTIPLY, uses_multiplier),
            Div | Divu => cost.ticks += self.unhidden(DIVIDE, uses_multiplier),
            GteCommand => cost.ticks += self.unhidden(Gte::cycles(i.gte_command()), awaits_gte),
            _ => {}
        }
        cost
    }

    fn neighbour(&mut self, distance: i32) -> Option<Instruction> {
        (self.word_at)(self.pc.wrapping_add_signed(4 * distance))
    }

    /// How many instructions, up to `most`, run before the first that `must_wait`.
    #[inline(always)]
    fn overlap(&mut self, most: u32, must_wait: impl Fn(Op, Instruction) -> bool) -> u32 {
        if self.in_delay_slot {
            return BRANCH.min(most);
        }
        for count in 0..most {
            let Some(next) = self.neighbour(count as i32 + 1) else {
                return count;
            };
            let op = next.op();
            if op.is_system() || must_wait(op, next) {
                return count;
            }
            if op.is_branch() {
                return (count + BRANCH).min(most);
            }
        }
        most
    }

    fn unhidden(&mut self, latency: u32, must_wait: fn(Op) -> bool) -> u32 {
        latency - self.overlap(latency, |op, _| must_wait(op))
    }

    fn load_wait(&mut self, load: Instruction) -> u32 {
        let loaded = load.destination();
        let overlap = self.overlap(LOAD, |op, next| {
            let needs_value = match loaded {
                Reg::ZERO => awaits_gte(op),
                reg => next.reads(reg),
            };
            needs_value || op.is_load() || op.is_store()
        });
        LOAD - overlap.saturating_sub(LOAD_SET_UP)
    }

    /// The write queue takes a tick to start and two for each store, so it falls behind a run of
    /// stores. The last of them pays for what is left when a load or a jump comes.
    fn drain_write_queue(&mut self, cost: &mut Cost) {
        let mut earlier = 0;
        if !self.in_delay_slot {
            let index = self.pc % LONGEST_RUN / 4;
            if index + 1 < LONGEST_RUN / 4 && self.is_store(1) {
                return;
            }
            while earlier < index && self.is_store(-1 - earlier as i32) {
                earlier += 1;
            }
        }
        let behind = earlier + 2;
        let overlap = self.overlap(behind + NEW_ROW * earlier, |op, _| op.is_load());
        cost.wait = behind.saturating_sub(overlap);
        cost.slack = overlap.saturating_sub(behind);
        cost.earlier_stores = earlier;
    }

    fn is_store(&mut self, distance: i32) -> bool {
        self.neighbour(distance).is_some_and(|i| i.op().is_store())
    }

    /// The successive stores of the run that may lie in different rows. Those with one base
    /// register are taken to share a row.
    pub fn store_pairs(&mut self, cost: Cost) -> impl Iterator<Item = [Instruction; 2]> {
        (0..cost.earlier_stores as i32)
            .filter_map(|back| Some([self.neighbour(-back - 1)?, self.neighbour(-back)?]))
            .filter(|[first, second]| first.rs() != second.rs())
    }

    /// What the run's changes of row add, given the registers.
    pub fn row_wait(&mut self, cost: Cost, reg: impl Fn(Reg) -> u32) -> u32 {
        let row = |i: Instruction| reg(i.rs()).wrapping_add(i.signed()) & ROW;
        let changes = self.store_pairs(cost).filter(|&[a, b]| row(a) != row(b));
        (NEW_ROW * changes.count() as u32).saturating_sub(cost.slack)
    }
}

fn uses_multiplier(op: Op) -> bool {
    use Op::*;
    matches!(op, Mfhi | Mflo | Mthi | Mtlo | Mult | Multu | Div | Divu)
}

fn awaits_gte(op: Op) -> bool {
    matches!(op, Op::FromGte | Op::GteCommand | Op::Swc2)
}
