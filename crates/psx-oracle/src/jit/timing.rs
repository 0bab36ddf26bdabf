//! The parts of an instruction's cost that are known only when it runs.
//!
//! A block is straight code, so each way out of it has run the instructions from its start to
//! there. Their lines of the instruction cache are all looked up on the way out.

use std::ops::Range;

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::block::{Cold, Compiler};
use super::exit::Branch;
use super::host::{Host, ICACHE, RAX, RCX, Transfer, in_register, x64};
use crate::cpu::cost::{Code, Cost, NEW_ROW, ROW};
use crate::cpu::icache::{self, Fetch, LINE};
use crate::isa::Instruction;
use crate::ram::{LATCH_AT, Place};

/// Four lines of the cache, of which some have missed. `eax` has the tags' differences.
pub(super) struct Miss {
    start: DynamicLabel,
    back: DynamicLabel,
    tags: i32,
}

impl Compiler<'_> {
    /// The cost of the present instruction, unless it depends on a word that keeps changing.
    pub fn cost(&mut self, i: Instruction) -> Option<Cost> {
        let mut is_volatile = false;
        let mut code = Code {
            pc: self.at.pc,
            in_delay_slot: self.at.branch != Branch::None,
            word_at: |address| {
                let place = Place::of(address)?;
                is_volatile |= (self.context.is_volatile)(place);
                self.words.push(place);
                self.ram.instruction(address)
            },
        };
        let cost = code.cost(i.op(), i);
        (!is_volatile).then_some(cost)
    }

    /// The instructions that have come through the cache since the block began.
    pub fn fetched(&self) -> Range<u32> {
        match self.fetch {
            Fetch::Cached => self.start..self.at.pc,
            Fetch::Direct(_) => self.at.pc..self.at.pc,
        }
    }

    /// Charges for the lines of [`fetched`](Self::fetched) that the cache did not hold.
    pub fn look_up_lines(&mut self) {
        let lines: Vec<u32> = icache::lines(self.fetched()).collect();
        for group in lines.chunk_by(|a, b| a / (4 * LINE) == b / (4 * LINE)) {
            let tags = ICACHE + (icache::line(group[0]) & !3) as i32;
            let wanted = i32::from_le_bytes([icache::tag(group[0]); 4]);
            x64!(self.ops; mov eax, [rbp + tags]; xor eax, wanted);
            if group.len() < 4 {
                let bytes = group
                    .iter()
                    .map(|&line| 0xff << (icache::line(line) % 4 * 8));
                x64!(self.ops; and eax, bytes.sum::<u32>() as i32);
            }
            let start = self.ops.new_dynamic_label();
            let back = self.ops.new_dynamic_label();
            x64!(self.ops; jnz =>start; =>back);
            self.cold.push(Cold::Miss(Miss { start, back, tags }));
        }
    }

    pub fn miss(&mut self, miss: Miss) {
        x64!(self.ops; =>miss.start; xor [rbp + miss.tags], eax);
        self.transfer(Transfer::Call, self.context.routines.charge_misses);
        x64!(self.ops; jmp =>miss.back);
    }

    /// After the last of a run of stores: charges as [`Code::row_wait`] does.
    pub fn charge_changes_of_row(&mut self, cost: Cost) {
        let mut code = Code {
            pc: self.at.pc,
            in_delay_slot: false,
            word_at: |address| self.ram.instruction(address),
        };
        let pairs: Vec<_> = code.store_pairs(cost).collect();
        if NEW_ROW * pairs.len() as u32 <= cost.slack {
            return;
        }
        const SUM: i32 = LATCH_AT as i32;
        x64!(self.ops; mov DWORD [r14 + SUM], -(cost.slack as i32));
        for [first, second] in pairs {
            self.address(RAX, first);
            self.address(RCX, second);
            x64!(self.ops; xor eax, ecx; test eax, ROW as i32; jz >same; add DWORD [r14 + SUM], NEW_ROW as i32; same:);
        }
        x64!(self.ops; mov eax, [r14 + SUM]; test eax, eax; js >hidden; sub r15, rax; hidden:);
    }

    /// Puts the address of a load or store in `to`.
    pub fn address(&mut self, to: Host, i: Instruction) {
        let base = in_register(&mut self.ops, self.at.operand(i.rs()), to);
        x64!(self.ops; lea Rd(to), [Rq(base) + i.signed() as i32]);
    }
}
