//! Loads and stores.
//!
//! Each one bets on a window of memory, going by where its register points when it is compiled.
//! One test checks the window and the alignment together. An address elsewhere takes a slow path
//! through a shared routine.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::block::{Cold, Compiler, Knowledge};
use super::host::{Host, LOADED, Operand, RAX, RBX, RCX, RDX, Transfer, copy, in_register, x64};
use crate::cpu::timing::RAM_WAIT;
use crate::isa::{Instruction, Op};
use crate::ram::{MARKS_AT, Place, RAM_SIZE, SCRATCHPAD_AT, SCRATCHPAD_SIZE, mark};

/// Addresses that are one stretch of the allocation.
#[derive(Clone, Copy)]
struct Window {
    address: u32,
    size: u32,
    place: u32,
}

impl Window {
    fn around(likely: Option<u32>) -> Self {
        let of = |address: u32, size: u32, place: u32| Self {
            address: address & !(size - 1),
            size,
            place,
        };
        // A small number is more often an index or a null pointer than an address.
        let address = likely
            .filter(|&address| address >= 0x1_0000)
            .unwrap_or(0x8000_0000);
        match Place::of(address) {
            Some(place) if place.is_scratchpad() => of(address, SCRATCHPAD_SIZE, SCRATCHPAD_AT),
            Some(place) if !place.is_rom() => of(address, RAM_SIZE, 0),
            _ => of(0x8000_0000, RAM_SIZE, 0),
        }
    }
}

/// The path for an address outside its window.
pub(super) struct SlowPath {
    start: DynamicLabel,
    back: DynamicLabel,
    side_exit: DynamicLabel,
    window: Window,
    routine: usize,
    /// For a load: the ticks not yet charged, its own cost included, and the wait that was bet on.
    load: Option<(u32, u32)>,
}

/// The bytes of an access, once found: at `r14` and `place`, plus `rax` if `indexed`.
#[derive(Clone, Copy)]
pub(super) struct Found {
    indexed: bool,
    place: i32,
}

fn wait_for(place: Place) -> u32 {
    if place.is_scratchpad() {
        0
    } else {
        RAM_WAIT.0 as u32
    }
}

impl Compiler<'_> {
    /// Finds what the instruction addresses, or gives it up. Nothing else may give it up afterwards.
    pub fn find(&mut self, i: Instruction, is_load: bool) -> Found {
        let rounding = match i.op() {
            Op::Lwl | Op::Lwr | Op::Swl | Op::Swr => !3,
            _ => u32::MAX,
        };
        let likely = self.likely_address(i).map(|address| address & rounding);
        let marks = if !is_load {
            mark::CODE | mark::WATCH_WRITES
        } else if self.ram.has_watched_reads {
            mark::WATCH_READS
        } else {
            0
        };
        let found = if let Operand::Constant(_) = self.at.operand(i.rs())
            && let Some(address) = likely
            && address.is_multiple_of(i.op().width())
            && let Some(place) = Place::of(address)
            && (is_load || !place.is_rom())
        {
            if marks != 0 {
                let marked = self.side_exit();
                x64!(self.ops; test BYTE [r14 + (MARKS_AT + place.0 / 4) as i32], marks as i8; jnz =>marked);
            }
            Found {
                indexed: false,
                place: place.0 as i32,
            }
        } else {
            self.find_in_window(i, Window::around(likely), rounding, marks, is_load)
        };
        if is_load {
            self.at.uncharged += wait_for(Place(found.place as u32));
        }
        found
    }

    fn likely_address(&self, i: Instruction) -> Option<u32> {
        let base = self.at.regs[i.rs().index()].value()?;
        Some(base.wrapping_add(i.signed()))
    }

    fn find_in_window(
        &mut self,
        i: Instruction,
        window: Window,
        rounding: u32,
        marks: u8,
        is_load: bool,
    ) -> Found {
        let size = i.op().width();
        let side_exit = self.side_exit();
        let base = in_register(&mut self.ops, self.at.operand(i.rs()), RAX);
        x64!(self.ops; lea eax, [Rq(base) + i.signed().wrapping_sub(window.address) as i32]);
        if rounding != u32::MAX {
            x64!(self.ops; and eax, BYTE rounding as i8);
        }
        x64!(self.ops; test eax, (!(window.size - 1) | (size - 1)) as i32);
        if is_load && marks != 0 {
            // The slow path charges for the load, after which it could not be given up.
            x64!(self.ops; jnz =>side_exit);
        } else {
            let (start, back) = (self.ops.new_dynamic_label(), self.ops.new_dynamic_label());
            x64!(self.ops; jnz =>start; =>back);
            self.cold.push(Cold::SlowPath(SlowPath {
                start,
                back,
                side_exit,
                window,
                routine: self.context.routines.find(size, is_load),
                load: is_load.then(|| (self.at.uncharged + 1, wait_for(Place(window.place)))),
            }));
        }
        if marks != 0 {
            let first_mark = (MARKS_AT + window.place / 4) as i32;
            x64!(self.ops; mov rcx, rax; sar rcx, 2; test BYTE [r14 + rcx + first_mark], marks as i8; jnz =>side_exit);
        }
        Found {
            indexed: true,
            place: window.place as i32,
        }
    }

    pub fn slow_path(&mut self, slow_path: SlowPath) {
        x64!(self.ops; =>slow_path.start; add eax, slow_path.window.address as i32);
        if let Some((uncharged, _)) = slow_path.load {
            x64!(self.ops; mov ecx, uncharged as i32);
        }
        self.transfer(Transfer::Call, slow_path.routine);
        x64!(self.ops; jc =>slow_path.side_exit);
        if let Some((_, wait @ 1..)) = slow_path.load {
            x64!(self.ops; add r15, BYTE wait as i8);
        }
        if slow_path.window.place != 0 {
            x64!(self.ops; sub rax, slow_path.window.place as i32);
        }
        x64!(self.ops; jmp =>slow_path.back);
    }

    /// Loads as `op` does, or a whole word.
    pub fn read(&mut self, op: Op, to: Host, Found { indexed, place }: Found) {
        match (op, indexed) {
            (Op::Lb, true) => x64!(self.ops; movsx Rd(to), BYTE [r14 + rax + place]),
            (Op::Lb, false) => x64!(self.ops; movsx Rd(to), BYTE [r14 + place]),
            (Op::Lbu, true) => x64!(self.ops; movzx Rd(to), BYTE [r14 + rax + place]),
            (Op::Lbu, false) => x64!(self.ops; movzx Rd(to), BYTE [r14 + place]),
            (Op::Lh, true) => x64!(self.ops; movsx Rd(to), WORD [r14 + rax + place]),
            (Op::Lh, false) => x64!(self.ops; movsx Rd(to), WORD [r14 + place]),
            (Op::Lhu, true) => x64!(self.ops; movzx Rd(to), WORD [r14 + rax + place]),
            (Op::Lhu, false) => x64!(self.ops; movzx Rd(to), WORD [r14 + place]),
            (_, true) => x64!(self.ops; mov Rd(to), [r14 + rax + place]),
            (_, false) => x64!(self.ops; mov Rd(to), [r14 + place]),
        }
    }

    pub fn write(&mut self, size: u32, from: Host, Found { indexed, place }: Found) {
        match (size, indexed) {
            (1, true) => x64!(self.ops; mov [r14 + rax + place], Rb(from)),
            (1, false) => x64!(self.ops; mov [r14 + place], Rb(from)),
            (2, true) => x64!(self.ops; mov [r14 + rax + place], Rw(from)),
            (2, false) => x64!(self.ops; mov [r14 + place], Rw(from)),
            (_, true) => x64!(self.ops; mov [r14 + rax + place], Rd(from)),
            (_, false) => x64!(self.ops; mov [r14 + place], Rd(from)),
        }
    }

    pub fn load(&mut self, i: Instruction, to: Operand) -> Knowledge {
        let op = i.op();
        let found = self.find(i, true);
        if let Op::Lwl | Op::Lwr = op {
            let kept = if self.at.loading == i.rt() {
                Operand::Memory(LOADED)
            } else {
                self.at.operand(i.rt())
            };
            self.read(op, RAX, found);
            self.count_of_kept_bits(i);
            x64!(self.ops; push rdx);
            copy(&mut self.ops, Operand::Host(RDX), kept);
            self.merge(op, RAX, RDX);
            x64!(self.ops; pop rdx);
            copy(&mut self.ops, to, Operand::Host(RAX));
            return Knowledge::Nothing;
        }
        let work = to.host_or(RAX);
        self.read(op, work, found);
        copy(&mut self.ops, to, Operand::Host(work));
        match self.likely_address(i).and_then(Place::of) {
            Some(place) if op == Op::Lw => Knowledge::Likely(self.ram.word(place)),
            _ => Knowledge::Nothing,
        }
    }

    pub fn store(&mut self, i: Instruction) -> Knowledge {
        let op = i.op();
        let found = self.find(i, false);
        let value = self.at.operand(i.rt());
        if let Op::Swl | Op::Swr = op {
            self.count_of_kept_bits(i);
            x64!(self.ops; push rdx; push rbx);
            copy(&mut self.ops, Operand::Host(RDX), value);
            self.read(op, RBX, found);
            self.merge(op, RDX, RBX);
            self.write(4, RDX, found);
            x64!(self.ops; pop rbx; pop rdx);
        } else {
            let from = in_register(&mut self.ops, value, RCX);
            self.write(op.width(), from, found);
        }
        Knowledge::Nothing
    }

    /// For an unaligned access: puts in `cl` how many bits of the destination stay as they are.
    fn count_of_kept_bits(&mut self, i: Instruction) {
        let base = in_register(&mut self.ops, self.at.operand(i.rs()), RCX);
        x64!(self.ops; lea ecx, [Rq(base) + i.signed() as i32]);
        if let Op::Lwl | Op::Swl = i.op() {
            x64!(self.ops; not ecx);
        }
        x64!(self.ops; shl ecx, 3);
    }

    /// Shifts `new` by `cl` bits, and fills the gap with the same bits of `old`.
    fn merge(&mut self, op: Op, new: Host, old: Host) {
        match op {
            Op::Lwl | Op::Swr => x64!(self.ops; ror Rd(old), cl; shld Rd(new), Rd(old), cl),
            _ => x64!(self.ops; rol Rd(old), cl; shrd Rd(new), Rd(old), cl),
        }
    }
}
