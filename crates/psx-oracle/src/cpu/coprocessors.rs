//! The instructions that address a coprocessor.

use super::cop0::Exception;
use super::interpreter::{Outcome, branch};
use crate::isa::{Instruction, Op};
use crate::machine::Machine;

const GTE: u32 = 2;

/// A move, load, store or command of the GTE.
#[inline]
pub(super) fn gte(
    m: &mut Machine,
    op: Op,
    i: Instruction,
    address: u32,
) -> Result<Outcome, Exception> {
    if !m.cpu.cop0.is_enabled(GTE) {
        return Err(Exception::CoprocessorUnusable);
    }
    let data_register = i.rt().index() as u32;
    match op {
        Op::FromGte => return Ok(Outcome::Load(i.rt(), m.gte.read(i.gte_register()))),
        Op::ToGte => m.gte.write(i.gte_register(), m.cpu.reg(i.rt())),
        Op::Lwc2 => {
            let value = m.load(address, 4)?;
            m.gte.write(data_register, value);
        }
        Op::Swc2 => m.store(address, 4, m.gte.read(data_register))?,
        _ => m.gte.execute(i.gte_command()),
    }
    Ok(Outcome::Nothing)
}

/// COP0, the two coprocessors that are not fitted, and the GTE's unused encodings.
#[cold]
pub(super) fn other(
    m: &mut Machine,
    i: Instruction,
    address: u32,
    next: u32,
) -> Result<Outcome, Exception> {
    let unit = i.opcode() & 3;
    let moves_memory = i.opcode() >= 0x30;
    let cop0 = &m.cpu.cop0;
    let privileged = unit == 0 && !moves_memory && !cop0.in_user_mode();
    if !(cop0.is_enabled(unit) || privileged) {
        return Err(Exception::CoprocessorUnusable);
    }
    match (i.opcode(), i.rs().index()) {
        (0x30..0x38, _) => m.load(address, 4).map(|_| Outcome::Nothing),
        (0x38.., _) => m.store(address, 4, 0).map(|()| Outcome::Nothing),
        // No coprocessor drives its condition line, so only "branch if false" is taken.
        (_, 8) => Ok(branch(i.rt().index() & 1 == 0, i, next)),
        (0x10, _) => system(m, i),
        _ => Ok(Outcome::Nothing),
    }
}

fn system(m: &mut Machine, i: Instruction) -> Result<Outcome, Exception> {
    const RFE: u32 = 0x10;
    const TLB_COMMANDS: [u32; 4] = [1, 2, 6, 8];
    m.catch_up();
    let line = m.io.interrupts.line();
    let value = m.cpu.reg(i.rt());
    let cop0 = &mut m.cpu.cop0;
    let mut outcome = Outcome::Nothing;
    match (i.rs().index(), i.0 & 63) {
        (0, _) => outcome = Outcome::Load(i.rt(), cop0.read(i.rd().index(), line)?),
        (2, _) => return Err(Exception::Reserved),
        (4, _) => cop0.write(i.rd().index(), value),
        (16.., RFE) => cop0.leave(),
        (16.., command) if TLB_COMMANDS.contains(&command) => return Err(Exception::Reserved),
        _ => {}
    }
    m.request_check();
    Ok(outcome)
}
