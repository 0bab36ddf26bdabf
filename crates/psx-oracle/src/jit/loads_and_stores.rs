//! Loads and stores.
//!
//! Each one bets on a window of memory, going by where its register points when it is compiled.
//! One test checks the window and the alignment together. An address elsewhere takes a slow path
//! through a shared routine.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::block::{Cold, Compiler, Knowledge};
use super::devices::Pending;
use super::host::{Host, LOADED, Operand, RAX, RBX, RCX, RDX, Transfer, copy, in_register, x64};
use crate::cpu::cost::Cost;
use crate::cpu::icache::Fetch;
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
    /// What the access adds in main RAM.
    wait: u32,
    /// For a load, which may turn out to be of a device.
    pending: Option<Pending>,
}

/// The bytes of an access, once found: at `r14` and `place`, plus `rax` if `indexed`.
#[derive(Clone, Copy)]
pub(super) struct Found {
    indexed: bool,
    place: i32,
}

/// The marks that leave a store to the interpreter.
const STORE_MARKS: u8 = mark::CODE | mark::WATCH_WRITES;

impl Compiler<'_> {
    /// Finds what the instruction addresses, or gives it up. Nothing else may give it up afterwards.
    pub fn find(&mut self, i: Instruction, cost: Cost) -> Found {
        let is_load = i.op().is_load();
        let rounding = match i.op() {
            Op::Lwl | Op::Lwr | Op::Swl | Op::Swr => !3,
            _ => u32::MAX,
        };
        let likely = self.likely_address(i).map(|address| address & rounding);
        let marks = if !is_load {
            STORE_MARKS
        } else if self.ram.has_watched_reads {
            mark::WATCH_READS
        } else {
            0
        };
        let found = if let Operand::Constant(_) = self.at.operand(i.rs())
            && let Some(address) = likely
            && address.is_multiple_of(i.op().width())
            && let Some(place) = Place::of(address)
            && !place.is_rom()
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
            self.find_in_window(i, Window::around(likely), rounding, marks, cost.wait)
        };
        if Place(found.place as u32).is_main() {
            self.at.uncharged += cost.wait;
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
        wait: u32,
    ) -> Found {
        let is_load = i.op().is_load();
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
            let slow_path = SlowPath {
                start,
                back,
                side_exit,
                window,
                routine: self.context.routines.find(size, is_load),
                wait,
                pending: is_load.then(|| self.pending()),
            };
            self.cold.push(Cold::SlowPath(slow_path));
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

    /// What has not been charged by the time the present load reads.
    fn pending(&self) -> Pending {
        let fetched = match self.fetch {
            Fetch::Cached => self.at.pc.wrapping_sub(self.start) + 4,
            Fetch::Direct(_) => 0,
        };
        Pending {
            end: self.at.pc.wrapping_add(4),
            fetched: fetched as u16,
            ticks: (self.at.uncharged + self.fetch_wait() + 1) as u16,
        }
    }

    pub fn slow_path(&mut self, slow_path: SlowPath) {
        x64!(self.ops; =>slow_path.start; add eax, slow_path.window.address as i32);
        if let Some(pending) = slow_path.pending {
            x64!(self.ops; mov rcx, QWORD pending.to_bits() as i64);
        }
        self.transfer(Transfer::Call, slow_path.routine);
        x64!(self.ops; jc =>slow_path.side_exit);
        if slow_path.wait > 0 {
            // Once the budget has been put right, a store can no longer be given up.
            if slow_path.pending.is_none() {
                x64!(self.ops; mov ecx, eax; shr ecx, 2; test BYTE [r14 + rcx + MARKS_AT as i32], STORE_MARKS as i8; jnz =>slow_path.side_exit);
            }
            x64!(self.ops; cmp eax, RAM_SIZE as i32);
            if Place(slow_path.window.place).is_main() {
                x64!(self.ops; jb =>slow_path.back; add r15, slow_path.wait as i32);
            } else {
                x64!(self.ops; jae >as_bet; sub r15, slow_path.wait as i32; as_bet:);
            }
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

    pub fn load(&mut self, i: Instruction, cost: Cost, to: Operand) -> Knowledge {
        let op = i.op();
        let found = self.find(i, cost);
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

    pub fn store(&mut self, i: Instruction, cost: Cost) -> Knowledge {
        let op = i.op();
        let found = self.find(i, cost);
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
        self.address(RCX, i);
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
