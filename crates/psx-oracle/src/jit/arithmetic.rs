//! Instructions that touch only registers.

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::block::{Compiler, Knowledge};
use super::host::{HI, LO, Operand, RAX, RCX, combine, copy, in_register, x64};
use crate::isa::{Instruction, Op, Reg};

const EAX: Operand = Operand::Host(RAX);
const ECX: Operand = Operand::Host(RCX);

/// The result of the instructions that constants and pointers are made with.
fn evaluate(op: Op, a: u32, b: u32) -> Option<u32> {
    match op {
        Op::Addu | Op::Addiu => Some(a.wrapping_add(b)),
        Op::Add | Op::Addi => (a as i32).checked_add(b as i32).map(|sum| sum as u32),
        Op::Or | Op::Ori | Op::Lui => Some(a | b),
        Op::And | Op::Andi => Some(a & b),
        Op::Sll => Some(a << b),
        _ => None,
    }
}

impl Compiler<'_> {
    /// Compiles the instruction with its result going to `to`, and says what is known of that.
    pub fn arithmetic(&mut self, i: Instruction, to: Operand) -> Knowledge {
        let op = i.op();
        let register = |reg: Reg| (self.at.operand(reg), self.at.regs[reg.index()]);
        let constant = |value: u32| (Operand::Constant(value), Knowledge::Certain(value));
        let ((a, a_is), (b, b_is)) = match op {
            Op::Sll | Op::Srl | Op::Sra => (register(i.rt()), constant(i.shift())),
            Op::Sllv | Op::Srlv | Op::Srav => (register(i.rt()), register(i.rs())),
            Op::Addi | Op::Addiu | Op::Slti | Op::Sltiu => (register(i.rs()), constant(i.signed())),
            Op::Andi | Op::Ori | Op::Xori => (register(i.rs()), constant(i.unsigned())),
            Op::Lui => (constant(0), constant(i.unsigned() << 16)),
            _ => (register(i.rs()), register(i.rt())),
        };
        let inputs = a_is.value().zip(b_is.value());
        let result = inputs.and_then(|(a, b)| evaluate(op, a, b));
        if let (Some(value), Operand::Constant(_), Operand::Constant(_)) = (result, a, b) {
            copy(&mut self.ops, to, Operand::Constant(value));
            return Knowledge::Certain(value);
        }
        match op {
            Op::Mfhi => copy(&mut self.ops, to, Operand::Memory(HI)),
            Op::Mflo => copy(&mut self.ops, to, Operand::Memory(LO)),
            Op::Mthi => copy(&mut self.ops, Operand::Memory(HI), a),
            Op::Mtlo => copy(&mut self.ops, Operand::Memory(LO), a),
            Op::Mult | Op::Multu => self.multiply(op == Op::Mult, a, b),
            Op::Div | Op::Divu => self.divide(op == Op::Div, a, b),
            Op::Add | Op::Addi | Op::Sub => self.trapping(op == Op::Sub, to, a, b),
            Op::Slt | Op::Slti | Op::Sltu | Op::Sltiu => {
                self.set_if_less(matches!(op, Op::Slt | Op::Slti), to, a, b)
            }
            Op::Sll | Op::Srl | Op::Sra | Op::Sllv | Op::Srlv | Op::Srav => {
                self.shift(op, to, a, b)
            }
            _ => self.binary(op, to, a, b),
        }
        // A pointer plus an unknown index most likely points into the same memory.
        let likely = match op {
            Op::Addu => result.or(a_is.value()).or(b_is.value()),
            _ => result,
        };
        likely.map_or(Knowledge::Nothing, Knowledge::Likely)
    }

    fn binary(&mut self, op: Op, to: Operand, a: Operand, b: Operand) {
        let swap = op != Op::Subu && (b == to || matches!(a, Operand::Constant(_)));
        let (a, b) = if swap { (b, a) } else { (a, b) };
        if b == Operand::Constant(0) && !matches!(op, Op::And | Op::Andi | Op::Nor) {
            return copy(&mut self.ops, to, a);
        }
        let work = if b == to && a != to {
            RAX
        } else {
            to.host_or(RAX)
        };
        if let (Op::Addu | Op::Addiu, Operand::Host(from), Operand::Constant(value)) = (op, a, b)
            && from != work
        {
            x64!(self.ops; lea Rd(work), [Rq(from) + value as i32]);
            return copy(&mut self.ops, to, Operand::Host(work));
        }
        copy(&mut self.ops, Operand::Host(work), a);
        match op {
            Op::Addu | Op::Addiu => combine!(self.ops, add, work, b),
            Op::Subu => combine!(self.ops, sub, work, b),
            Op::And | Op::Andi => combine!(self.ops, and, work, b),
            Op::Xor | Op::Xori => combine!(self.ops, xor, work, b),
            _ => combine!(self.ops, or, work, b),
        }
        if op == Op::Nor {
            x64!(self.ops; not Rd(work));
        }
        copy(&mut self.ops, to, Operand::Host(work));
    }

    fn trapping(&mut self, subtracts: bool, to: Operand, a: Operand, b: Operand) {
        let overflow = self.side_exit();
        copy(&mut self.ops, EAX, a);
        if subtracts {
            combine!(self.ops, sub, RAX, b);
        } else {
            combine!(self.ops, add, RAX, b);
        }
        x64!(self.ops; jo =>overflow);
        copy(&mut self.ops, to, EAX);
    }

    fn set_if_less(&mut self, signed: bool, to: Operand, a: Operand, b: Operand) {
        let first = in_register(&mut self.ops, a, RCX);
        x64!(self.ops; xor eax, eax);
        combine!(self.ops, cmp, first, b);
        if signed {
            x64!(self.ops; setl al);
        } else {
            x64!(self.ops; setb al);
        }
        copy(&mut self.ops, to, EAX);
    }

    /// The host masks a count to five bits just as the guest does.
    fn shift(&mut self, op: Op, to: Operand, value: Operand, count: Operand) {
        let work = to.host_or(RAX);
        if !matches!(count, Operand::Constant(_)) {
            copy(&mut self.ops, ECX, count);
        }
        copy(&mut self.ops, Operand::Host(work), value);
        match (op, count) {
            (Op::Sll | Op::Sllv, Operand::Constant(by)) => x64!(self.ops; shl Rd(work), by as i8),
            (Op::Srl | Op::Srlv, Operand::Constant(by)) => x64!(self.ops; shr Rd(work), by as i8),
            (_, Operand::Constant(by)) => x64!(self.ops; sar Rd(work), by as i8),
            (Op::Sllv, _) => x64!(self.ops; shl Rd(work), cl),
            (Op::Srlv, _) => x64!(self.ops; shr Rd(work), cl),
            _ => x64!(self.ops; sar Rd(work), cl),
        }
        copy(&mut self.ops, to, Operand::Host(work));
    }

    fn multiply(&mut self, signed: bool, a: Operand, b: Operand) {
        copy(&mut self.ops, EAX, a);
        copy(&mut self.ops, ECX, b);
        if signed {
            x64!(self.ops; cdqe; movsxd rcx, ecx);
        }
        x64!(self.ops; imul rax, rcx; mov [BYTE rbp + LO], eax; shr rax, 32; mov [BYTE rbp + HI], eax);
    }

    /// The host traps on a divisor of 0, and can on −1, so those are the interpreter's.
    fn divide(&mut self, signed: bool, a: Operand, b: Operand) {
        let awkward = self.side_exit();
        copy(&mut self.ops, ECX, b);
        x64!(self.ops; lea eax, [rcx + 1]; cmp eax, 1; jbe =>awkward);
        copy(&mut self.ops, EAX, a);
        if signed {
            x64!(self.ops; push rdx; cdq; idiv ecx);
        } else {
            x64!(self.ops; push rdx; xor edx, edx; div ecx);
        }
        x64!(self.ops; mov [BYTE rbp + LO], eax; mov [BYTE rbp + HI], edx; pop rdx);
    }
}
