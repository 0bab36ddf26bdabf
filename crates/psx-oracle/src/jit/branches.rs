//! Branches, jumps and their delay slots.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::block::{Compiler, Knowledge};
use super::cache::JUMPS;
use super::exit::{Branch, Exit, Target};
use super::host::{Operand, PC, RAX, combine, copy, in_register, x64};
use crate::cpu::timing::branch_checks;
use crate::isa::{Instruction, Op, Reg};

const JUMP: &[u8] = &[0xe9];
const JUMP_IF_GREATER: &[u8] = &[0x0f, 0x8f];

impl Compiler<'_> {
    /// Compiles a branch and its slot. Returns whether the block goes on after them.
    ///
    /// The slot is compiled once for each way, so that an exit from it knows which way that is.
    pub fn branch(&mut self, i: Instruction, slot: Instruction) -> bool {
        let (target, checks) = self.target(i);
        let decided = self.decided(i);
        if decided.is_none() {
            let first = in_register(&mut self.ops, self.at.operand(i.rs()), RAX);
            match self.compared_with(i) {
                Operand::Constant(0) => x64!(self.ops; test Rd(first), Rd(first)),
                second => combine!(self.ops, cmp, first, second),
            }
        }
        self.land_load(i.destination());
        let back = self.at.pc.wrapping_add(8);
        let link = Operand::home(i.destination());
        copy(&mut self.ops, link, Operand::Constant(back));
        self.learn(i.destination(), Knowledge::Certain(back));
        self.pass(1);

        if decided != Some(false) {
            let before = self.at.clone();
            let not_taken = self.ops.new_dynamic_label();
            if decided.is_none() {
                self.jump_unless(i, not_taken);
            }
            self.at.branch = Branch::Taken { target, checks };
            self.delay_slot(slot, None);
            self.go(target, checks);
            x64!(self.ops; =>not_taken);
            self.at = before;
        }
        if decided != Some(true) {
            self.at.branch = Branch::NotTaken;
            self.delay_slot(slot, Some(back));
            self.at.branch = Branch::None;
        }
        decided != Some(true)
    }

    fn delay_slot(&mut self, i: Instruction, next: Option<u32>) {
        let cost = self.cost(i);
        let cost = cost.unwrap_or_else(|| unreachable!("a delay slot's cost reads no other word"));
        self.instruction(i, cost, next);
    }

    /// Where the branch goes, and whether arriving is a check point.
    fn target(&mut self, i: Instruction) -> (Target, bool) {
        let slot = self.at.pc.wrapping_add(4);
        match (i.op(), self.at.operand(i.rs())) {
            (Op::Jr | Op::Jalr, Operand::Constant(address)) => (Target::Fixed(address), true),
            (Op::Jr | Op::Jalr, register) => {
                copy(&mut self.ops, Operand::Memory(PC), register);
                (Target::Computed, true)
            }
            _ => {
                let target = i.target(slot);
                (Target::Fixed(target), branch_checks(slot, target))
            }
        }
    }

    fn compared_with(&self, i: Instruction) -> Operand {
        match i.op() {
            Op::Beq | Op::Bne => self.at.operand(i.rt()),
            _ => Operand::Constant(0),
        }
    }

    /// Whether the branch is taken, if that is known now.
    fn decided(&self, i: Instruction) -> Option<bool> {
        match (i.op(), self.at.operand(i.rs()), self.compared_with(i)) {
            (Op::J | Op::Jal | Op::Jr | Op::Jalr, ..) => Some(true),
            (_, Operand::Constant(s), Operand::Constant(t)) => Some(i.is_taken(s, t)),
            (_, s, t) => (s == t).then(|| i.is_taken(0, 0)),
        }
    }

    fn jump_unless(&mut self, i: Instruction, label: DynamicLabel) {
        match i.op() {
            Op::Beq => x64!(self.ops; jne =>label),
            Op::Bne => x64!(self.ops; je =>label),
            Op::Blez => x64!(self.ops; jg =>label),
            Op::Bgtz => x64!(self.ops; jle =>label),
            _ if i.branches_if_positive() => x64!(self.ops; jl =>label),
            _ => x64!(self.ops; jge =>label),
        }
    }

    /// Ends this way through the block. Only a check point looks at the budget.
    pub fn go(&mut self, target: Target, checks: bool) {
        self.charge();
        let arrival = Exit::arrival(target, checks);
        let loading = self.at.loading;
        let fixed = match target {
            Target::Fixed(address) => Some(address),
            Target::Computed => None,
        };
        if self.shows_delay(loading, fixed) {
            return self.exit(Exit { loading, ..arrival });
        }
        match fixed {
            None => self.go_by_table(),
            Some(address) if checks && loading == Reg::ZERO => self.link(JUMP_IF_GREATER, address),
            Some(address) => {
                // A run may end at a check point, and must then find the load still in flight.
                if checks {
                    let spent = self.cold_exit(Exit {
                        loading,
                        ..arrival.clone()
                    });
                    x64!(self.ops; jle =>spent);
                }
                self.land_load(Reg::ZERO);
                self.link(JUMP, address);
            }
        }
        self.exit(arrival);
    }

    /// Jumps to the block for the CPU's `pc` if it is in the table, and otherwise falls through.
    fn go_by_table(&mut self) {
        let out = self.ops.new_dynamic_label();
        x64!(self.ops
            ; jle =>out
            ; mov eax, [BYTE rbp + PC]
            ; and eax, (4 * (JUMPS - 1)) as i32
            ; mov rcx, QWORD self.context.jumps as i64
            ; lea rcx, [rcx + rax * 4]
            ; mov eax, [BYTE rbp + PC]
            ; cmp eax, [rcx]
            ; jne =>out
            ; jmp QWORD [rcx + 8]
            ; =>out
        );
    }
}
