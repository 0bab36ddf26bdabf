//! The GTE's instructions. Moves go straight to its registers, and a command is a direct call of
//! the function that is specialised for it.

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::block::{Compiler, Knowledge};
use super::host::{GTE, Host, Operand, RAX, RCX, Residents, STATUS, copy, in_register, x64};
use crate::cpu::cop0::status;
use crate::cpu::cost::Cost;
use crate::gte::{Gte, WriteKind};
use crate::isa::{Instruction, Op};

extern "C" fn read(gte: &mut Gte, number: u32) -> u32 {
    gte.read(number)
}

extern "C" fn write(gte: &mut Gte, number: u32, value: u32) {
    gte.write(number, value);
}

fn offset(number: u32) -> i32 {
    GTE + 4 * number as i32
}

impl Compiler<'_> {
    pub fn gte(&mut self, i: Instruction, cost: Cost, to: Operand) -> Knowledge {
        // Only the interpreter changes the status register, so one look does for the block.
        if !self.at.gte_is_on {
            self.at.gte_is_on = true;
            let off = self.side_exit();
            x64!(self.ops; test DWORD [rbp + STATUS], status::GTE_ON as i32; jz =>off);
        }
        let data_register = i.rt().index() as u32;
        match i.op() {
            Op::FromGte => {
                let work = to.host_or(RAX);
                self.read_gte(work, i.gte_register());
                copy(&mut self.ops, to, Operand::Host(work));
            }
            Op::ToGte => self.write_gte(i.gte_register(), self.at.operand(i.rt())),
            Op::Lwc2 => {
                let found = self.find(i, cost);
                self.read(Op::Lw, RAX, found);
                self.write_gte(data_register, Operand::Host(RAX));
            }
            Op::Swc2 => {
                let found = self.find(i, cost);
                self.read_gte(RCX, data_register);
                self.write(4, RCX, found);
            }
            _ => self.call(Gte::handler(i.gte_command()) as *const (), i.gte_command()),
        }
        Knowledge::Nothing
    }

    /// Keeps `rax`, unless that is `to`.
    fn read_gte(&mut self, to: Host, number: u32) {
        if Gte::reads_plainly(number) {
            return x64!(self.ops; mov Rd(to), [rbp + offset(number)]);
        }
        // The lowest words of the stack are the callee's on Windows, so it gets new ones.
        x64!(self.ops; push rax; sub rsp, 40);
        self.call(read as *const (), number);
        x64!(self.ops; mov ecx, eax; add rsp, 40; pop rax; mov Rd(to), ecx);
    }

    fn write_gte(&mut self, number: u32, value: Operand) {
        let from = in_register(&mut self.ops, value, RAX);
        let at = offset(number);
        match Gte::write_kind(number) {
            WriteKind::Plain => x64!(self.ops; mov [rbp + at], Rd(from)),
            WriteKind::SignExtend16 => x64!(self.ops; movsx eax, Rw(from); mov [rbp + at], eax),
            WriteKind::ZeroExtend16 => x64!(self.ops; movzx eax, Rw(from); mov [rbp + at], eax),
            WriteKind::Special => {
                copy(&mut self.ops, Operand::Host(RAX), Operand::Host(from));
                self.call(write as *const (), number);
            }
        }
    }

    /// Calls a C function with the GTE, `argument` and `eax`. Its result is in `eax`.
    fn call(&mut self, function: *const (), argument: u32) {
        Residents::CallerSaved.save(&mut self.ops);
        if cfg!(windows) {
            x64!(self.ops; lea rcx, [rbp + GTE]; mov edx, argument as i32; mov r8d, eax);
        } else {
            x64!(self.ops; lea rdi, [rbp + GTE]; mov esi, argument as i32; mov edx, eax);
        }
        x64!(self.ops; mov rax, QWORD function as i64; call rax);
        Residents::CallerSaved.restore(&mut self.ops);
    }
}
