//! One instruction at a time. This is the reference that the recompiler is tested against.

use super::cop0::Exception;
use super::cost::Code;
use super::timing::{self, Ticks};
use super::{Cpu, Load, Slot, coprocessors};
use crate::isa::{Instruction, Op, Reg};
use crate::kernel;
use crate::machine::Machine;
use crate::ram::Place;

/// What an instruction leaves for the next one, applied only if it raised no exception.
pub(super) enum Outcome {
    Nothing,
    Write(Reg, u32),
    /// A write that lands after the next instruction.
    Load(Reg, u32),
    Branch(Slot),
    /// The kernel has set the registers and `pc` itself.
    Redirected,
}

impl Machine {
    /// Runs the instruction at `pc`, or enters the exception handler in its place.
    #[inline(always)]
    pub fn step(&mut self) {
        let instruction = match self.fetch(self.cpu.pc) {
            Ok(instruction) => instruction,
            Err(exception) => return self.raise(exception, 0),
        };
        let (next, checks) = match self.cpu.slot {
            Slot::Taken { target, checks } => (target, checks),
            _ => (self.cpu.pc.wrapping_add(4), false),
        };
        let op = instruction.op();
        self.cpu.ticks += Ticks(self.cost(op, instruction).into());
        let outcome = match execute(self, op, instruction, next) {
            Ok(outcome) => outcome,
            Err(exception) => return self.raise(exception, instruction.opcode()),
        };
        let cpu = &mut self.cpu;
        cpu.slot = Slot::None;
        match outcome {
            Outcome::Nothing => cpu.land_load(),
            Outcome::Write(reg, value) => {
                cpu.land_load();
                cpu.regs[reg.index()] = value;
                cpu.regs[0] = 0;
            }
            Outcome::Load(reg, value) => cpu.start_load(reg, value),
            Outcome::Branch(slot) => {
                cpu.land_load();
                if let Some(link) = instruction.link() {
                    cpu.set_reg(link, next.wrapping_add(4));
                }
                cpu.slot = slot;
            }
            Outcome::Redirected => return,
        }
        cpu.pc = next;
        cpu.at_check_point |= checks;
    }

    /// The ticks of the instruction that is about to run, less any wait for a device.
    #[inline(always)]
    fn cost(&self, op: Op, i: Instruction) -> u32 {
        let mut code = Code {
            pc: self.cpu.pc,
            in_delay_slot: self.cpu.slot != Slot::None,
            word_at: |address| self.ram.instruction(address),
        };
        let cost = code.cost(op, i);
        let mut ticks = cost.ticks;
        if cost.wait > 0 {
            let address = self.cpu.reg(i.rs()).wrapping_add(i.signed());
            ticks += cost.wait_at(op, Place::of(address));
        }
        if cost.earlier_stores > 0 {
            ticks += code.row_wait(cost, |reg| self.cpu.settled_reg(reg));
        }
        ticks
    }
}

impl Cpu {
    /// Sends a value on its way. An earlier load to the same register never lands.
    #[inline(always)]
    fn start_load(&mut self, reg: Reg, value: u32) {
        if self.load.reg != reg {
            self.land_load();
        }
        if reg != Reg::ZERO {
            self.load = Load { reg, value };
        }
    }

    fn set_product(&mut self, product: u64) -> Outcome {
        self.set_hi_lo((product >> 32) as u32, product as u32)
    }

    fn set_hi_lo(&mut self, hi: u32, lo: u32) -> Outcome {
        self.hi = hi;
        self.lo = lo;
        Outcome::Nothing
    }
}

/// `next` is the address of the instruction that runs after this one.
#[inline(always)]
fn execute(m: &mut Machine, op: Op, i: Instruction, next: u32) -> Result<Outcome, Exception> {
    let (s, t) = (m.cpu.reg(i.rs()), m.cpu.reg(i.rt()));
    let (signed_s, signed_t) = (s as i32, t as i32);
    let address = s.wrapping_add(i.signed());
    let to_rd = |value: u32| Outcome::Write(i.rd(), value);
    let to_rt = |value: u32| Outcome::Write(i.rt(), value);
    let loaded = |value: u32| Outcome::Load(i.rt(), value);
    let stored = |result: Result<(), Exception>| result.map(|()| Outcome::Nothing);
    let trapping = |result: Option<i32>| result.map(|sum| sum as u32).ok_or(Exception::Overflow);
    Ok(match op {
        Op::Sll => to_rd(t << i.shift()),
        Op::Srl => to_rd(t >> i.shift()),
        Op::Sra => to_rd((signed_t >> i.shift()) as u32),
        Op::Sllv => to_rd(t << (s & 31)),
        Op::Srlv => to_rd(t >> (s & 31)),
        Op::Srav => to_rd((signed_t >> (s & 31)) as u32),
        Op::Add => to_rd(trapping(signed_s.checked_add(signed_t))?),
        Op::Addu => to_rd(s.wrapping_add(t)),
        Op::Sub => to_rd(trapping(signed_s.checked_sub(signed_t))?),
        Op::Subu => to_rd(s.wrapping_sub(t)),
        Op::And => to_rd(s & t),
        Op::Or => to_rd(s | t),
        Op::Xor => to_rd(s ^ t),
        Op::Nor => to_rd(!(s | t)),
        Op::Slt => to_rd((signed_s < signed_t).into()),
        Op::Sltu => to_rd((s < t).into()),
        Op::Addi => to_rt(trapping(signed_s.checked_add(i.signed() as i32))?),
        Op::Addiu => to_rt(s.wrapping_add(i.signed())),
        Op::Slti => to_rt((signed_s < i.signed() as i32).into()),
        Op::Sltiu => to_rt((s < i.signed()).into()),
        Op::Andi => to_rt(s & i.unsigned()),
        Op::Ori => to_rt(s | i.unsigned()),
        Op::Xori => to_rt(s ^ i.unsigned()),
        Op::Lui => to_rt(i.unsigned() << 16),

        Op::Mfhi => to_rd(m.cpu.hi),
        Op::Mflo => to_rd(m.cpu.lo),
        Op::Mthi => m.cpu.set_hi_lo(s, m.cpu.lo),
        Op::Mtlo => m.cpu.set_hi_lo(m.cpu.hi, s),
        Op::Mult => m
            .cpu
            .set_product((signed_s as i64 * signed_t as i64) as u64),
        Op::Multu => m.cpu.set_product(u64::from(s) * u64::from(t)),
        Op::Div => {
            let (remainder, quotient) = divide(signed_s, signed_t);
            m.cpu.set_hi_lo(remainder as u32, quotient as u32)
        }
        Op::Divu => {
            let quotient = s.checked_div(t).unwrap_or(u32::MAX);
            m.cpu.set_hi_lo(s.checked_rem(t).unwrap_or(s), quotient)
        }

        Op::J | Op::Jal => branch(true, i, next),
        Op::Jr | Op::Jalr => Outcome::Branch(Slot::Taken {
            target: s,
            checks: true,
        }),
        Op::Beq | Op::Bne | Op::Blez | Op::Bgtz | Op::BranchOnSign => {
            branch(i.is_taken(s, t), i, next)
        }

        Op::Lb => loaded(m.load(address, 1)? as i8 as u32),
        Op::Lbu => loaded(m.load(address, 1)?),
        Op::Lh => loaded(m.load(address, 2)? as i16 as u32),
        Op::Lhu => loaded(m.load(address, 2)?),
        Op::Lw => loaded(m.load(address, 4)?),
        // These two merge with a load in flight, so that a pair needs no gap.
        Op::Lwl => {
            let shift = 24 - 8 * (address & 3);
            let kept = m.cpu.settled_reg(i.rt()) & !(u32::MAX << shift);
            loaded(kept | m.load(address & !3, 4)? << shift)
        }
        Op::Lwr => {
            let shift = 8 * (address & 3);
            let kept = m.cpu.settled_reg(i.rt()) & !(u32::MAX >> shift);
            loaded(kept | m.load(address & !3, 4)? >> shift)
        }
        Op::Sb => stored(m.store(address, 1, t))?,
        Op::Sh => stored(m.store(address, 2, t))?,
        Op::Sw => stored(m.store(address, 4, t))?,
        Op::Swl => {
            let bytes = 1 + (address & 3);
            stored(m.store_within_word(address & !3, bytes, t >> (32 - 8 * bytes)))?
        }
        Op::Swr => stored(m.store_within_word(address, 4 - (address & 3), t))?,

        Op::FromGte | Op::ToGte | Op::GteCommand | Op::Lwc2 | Op::Swc2 => {
            coprocessors::gte(m, op, i, address)?
        }
        Op::Coprocessor => coprocessors::other(m, i, address, next)?,
        Op::Syscall => return Err(Exception::Syscall),
        Op::Break => return Err(Exception::Break),
        Op::Host => kernel::enter(m, i).map(|()| Outcome::Redirected)?,
        Op::Reserved => return Err(Exception::Reserved),
    })
}

#[inline(always)]
pub(super) fn branch(taken: bool, instruction: Instruction, slot: u32) -> Outcome {
    if !taken {
        return Outcome::Branch(Slot::NotTaken);
    }
    let target = instruction.target(slot);
    Outcome::Branch(Slot::Taken {
        target,
        checks: timing::branch_checks(slot, target),
    })
}

/// The remainder and the quotient. Dividing by zero raises nothing and gives −1 or 1.
fn divide(dividend: i32, divisor: i32) -> (i32, i32) {
    match divisor {
        0 => (dividend, if dividend < 0 { 1 } else { -1 }),
        _ => (
            dividend.wrapping_rem(divisor),
            dividend.wrapping_div(divisor),
        ),
    }
}
