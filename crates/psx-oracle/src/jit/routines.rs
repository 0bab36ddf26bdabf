//! The code that all blocks share, at the start of the buffer.

use std::mem::offset_of;

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::devices::{self, ANSWERS, Answer, HASH, Reads};
use super::host::{Assembler, BIAS, ICACHE, Residents, x64};
use crate::cpu::icache::MISS;
use crate::machine::Machine;
use crate::ram::{
    LATCH_AT, RAM_MIRRORS_END, RAM_SIZE, SCRATCHPAD_ADDRESS, SCRATCHPAD_AT, SCRATCHPAD_SIZE,
};

/// What recompiled code hands back.
#[repr(C)]
pub(super) struct Outcome {
    pub exit: usize,
    /// The ticks left to the horizon.
    pub budget: i64,
}

pub(super) type Enter = unsafe extern "sysv64" fn(
    machine: *mut Machine,
    ram: *mut u8,
    budget: i64,
    code: *const u8,
    reads: *mut Reads,
) -> Outcome;

/// Below the saved registers: the 32 bytes that a Windows callee may use, and the [`Reads`].
/// It leaves the stack aligned for a call.
const FRAME: i32 = 40;
const READS_AT: i32 = 32;
const GENERATION: i32 = offset_of!(Reads, generation) as i32;

/// The distance to a field of an [`Answer`].
macro_rules! answer {
    ($field:ident) => {
        offset_of!(Answer, $field) as i32
    };
}

/// Places in the buffer. [`Enter`] is at 0.
#[derive(Clone, Copy)]
pub(super) struct Routines {
    /// Returns to Rust, with the exit's number in `eax`.
    pub leave: usize,
    /// Takes a miss of the instruction cache off the budget for each byte of `eax` that is not zero.
    pub charge_misses: usize,
    /// For stores and then loads, by the logarithm of their size.
    find: [[usize; 3]; 2],
}

impl Routines {
    pub fn assemble(ops: &mut Assembler) -> Self {
        x64!(ops
            ; push rbx; push rbp; push r12; push r13; push r14; push r15
            ; sub rsp, FRAME
            ; mov [rsp + READS_AT], r8
            ; lea rbp, [rdi + BIAS]
            ; mov r14, rsi
            ; mov r15, rdx
        );
        Residents::All.restore(ops);
        x64!(ops; jmp rcx);

        let leave = ops.offset().0;
        Residents::All.save(ops);
        x64!(ops
            ; mov rdx, r15
            ; add rsp, FRAME
            ; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx
            ; ret
        );

        let charge_misses = ops.offset().0;
        x64!(ops
            ; mov ecx, eax; and ecx, 0x7f7f_7f7f; add ecx, 0x7f7f_7f7f; or eax, ecx
            ; shr eax, 7; and eax, 0x0101_0101
            ; imul eax, eax, MISS as i32 * 0x0101_0101; shr eax, 24
            ; sub r15, rax
            ; ret
        );
        Self {
            leave,
            charge_misses,
            find: [false, true].map(|is_load| [1, 2, 4].map(|size| find(ops, size, is_load))),
        }
    }

    /// Turns the address in `eax` into its place in `rax`, or sets the carry flag if the
    /// interpreter must make the access. For a load, `rcx` is its [`Pending`](devices::Pending),
    /// and a device's wait is taken off the budget.
    pub fn find(&self, size: u32, is_load: bool) -> usize {
        self.find[usize::from(is_load)][size.ilog2() as usize]
    }
}

fn find(ops: &mut Assembler, size: u32, is_load: bool) -> usize {
    const CACHED: u32 = 0x7fff_ffff;
    let start = ops.offset().0;
    let unaligned = size - 1;

    let scratchpad_bits = CACHED & !(SCRATCHPAD_SIZE - 1) | unaligned;
    let ram_bits = CACHED & !(RAM_MIRRORS_END - 1) | unaligned;
    x64!(ops
        ; xor eax, SCRATCHPAD_ADDRESS as i32
        ; test eax, scratchpad_bits as i32
        ; jnz >other
        ; and eax, CACHED as i32
        ; or eax, SCRATCHPAD_AT as i32
        ; ret
        ; other:
        ; xor eax, SCRATCHPAD_ADDRESS as i32
        ; test eax, ram_bits as i32
        ; jz >ram
        ; xor eax, 0xa000_0000_u32 as i32
        ; test eax, (ram_bits | !CACHED) as i32
        ; jnz >device
        ; ram:
        ; and eax, (RAM_SIZE - 1) as i32
        ; ret
        ; device:
    );
    if is_load {
        read_device(ops, size);
    }
    x64!(ops; stc; ret);
    start
}

/// Takes the load's last answer if it still holds, and otherwise tries [`devices::read`]. The value
/// goes to the latch, which the load then reads as memory.
fn read_device(ops: &mut Assembler, size: u32) {
    const TO_INDEX: i8 = 64 - ANSWERS.ilog2() as i8;
    const TO_DISTANCE: i8 = size_of::<Answer>().ilog2() as i8;
    x64!(ops
        ; xor eax, 0xa000_0000_u32 as i32
        ; push rdx; push rax
        ; mov rax, [rsp + READS_AT + 24]
        ; mov rdx, QWORD HASH as i64; imul rdx, rcx; shr rdx, TO_INDEX; shl rdx, TO_DISTANCE
        ; add rdx, rax
        ; mov rax, [rax + GENERATION]; cmp rax, [rdx + answer!(generation)]; jne >compared
        ; mov rax, [rdx + answer!(first_line)]; mov rax, [rbp + rax + ICACHE]
        ; xor rax, [rdx + answer!(tags)]; test rax, [rdx + answer!(tag_mask)]
        ; compared:
        ; pop rax
        ; jne >ask
        ; cmp rcx, [rdx + answer!(load)]; jne >ask
        ; cmp eax, [rdx + answer!(address)]; jne >ask
        ; cmp r15, [rdx + answer!(least_budget)]; jle >ask
        ; mov rax, rdx
        ; pop rdx
        ; answered:
        ; sub r15, [rax + answer!(wait)]
        ; mov eax, [rax + answer!(value)]
        ; mov [r14 + LATCH_AT as i32], eax
        ; mov eax, LATCH_AT as i32
        ; clc
        ; ret
        ; ask:
        ; pop rdx
    );
    Residents::CallerSaved.save(ops);
    x64!(ops
        ; mov rdi, [rsp + READS_AT + 8]
        ; lea rsi, [rbp - BIAS]
        ; mov edx, eax
        ; mov r8, r15
        ; mov r9, rcx
        ; mov ecx, size as i32
        ; mov rax, QWORD devices::read as *const () as i64
        ; push rax
        ; call rax
        ; pop rcx
    );
    Residents::CallerSaved.restore(ops);
    x64!(ops; test rax, rax; jnz <answered);
}
