//! Compiling one block: from an address, past branches that are not taken, to a jump.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::cache::Link;
use super::exit::{Branch, Exit, Target};
use super::host::{Assembler, LOADED, Operand, RAX, Transfer, copy, x64};
use super::loads_and_stores::SlowPath;
use super::routines::Routines;
use super::timing::Miss;
use crate::cpu::cost::Cost;
use crate::cpu::icache::Fetch;
use crate::engine::Next;
use crate::isa::{Instruction, Op, Reg};
use crate::machine::Machine;
use crate::ram::{Place, Ram, mark};

const MOST_INSTRUCTIONS: u32 = 128;
/// On a crowded page, blocks end at multiples of this many bytes, and so share what follows.
const SHORT_BLOCK: u32 = 16;

/// What a block needs to know of the cache that it is for.
pub(super) struct Context<'a> {
    /// Where in the buffer the block will be.
    pub origin: usize,
    pub is_crowded: bool,
    pub routines: Routines,
    /// The address of the table of jumps.
    pub jumps: usize,
    pub is_volatile: &'a dyn Fn(Place) -> bool,
}

pub(super) struct Compiled {
    pub code: Vec<u8>,
    /// Every word that the code depends on, in order.
    pub words: Vec<Place>,
    pub links: Vec<Link>,
}

/// What is known of a guest register's value when the block is compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Knowledge {
    Nothing,
    /// What it is this time, which suggests the kind of memory that it points to.
    Likely(u32),
    Certain(u32),
}

impl Knowledge {
    pub fn value(self) -> Option<u32> {
        match self {
            Self::Nothing => None,
            Self::Likely(value) | Self::Certain(value) => Some(value),
        }
    }
}

/// The guest at one point of the block, as far as it is known.
#[derive(Clone)]
pub(super) struct Point {
    pub pc: u32,
    pub branch: Branch,
    /// The register that a load is in flight to, from [`LOADED`]; `zero` for none.
    pub loading: Reg,
    /// Ticks used and not yet taken off the budget.
    pub uncharged: u32,
    pub regs: [Knowledge; 32],
    /// The block has already made sure that the GTE is on.
    pub gte_is_on: bool,
}

impl Point {
    /// A guest register, as a constant if it is one.
    pub fn operand(&self, reg: Reg) -> Operand {
        match self.regs[reg.index()] {
            Knowledge::Certain(value) => Operand::Constant(value),
            _ => Operand::home(reg),
        }
    }
}

/// Code that is seldom run, and goes after the block.
pub(super) enum Cold {
    Exit(DynamicLabel, Exit),
    SlowPath(SlowPath),
    Miss(Miss),
}

pub(super) struct Compiler<'a> {
    pub ops: Assembler,
    pub at: Point,
    /// The address of the block's first instruction.
    pub start: u32,
    pub fetch: Fetch,
    pub ram: &'a Ram,
    pub context: &'a Context<'a>,
    pub cold: Vec<Cold>,
    exits: &'a mut Vec<Exit>,
    pub words: Vec<Place>,
    links: Vec<Link>,
}

/// Compiles the block at the CPU's `pc`, adding its exits to `exits`.
pub(super) fn compile(m: &Machine, context: &Context<'_>, exits: &mut Vec<Exit>) -> Compiled {
    let mut regs = m.cpu.regs.map(Knowledge::Likely);
    regs[0] = Knowledge::Certain(0);
    let mut compiler = Compiler {
        ops: Assembler::new_with_capacity(0, 2048, 0, 0, 64, 0, 64),
        at: Point {
            pc: m.cpu.pc,
            branch: Branch::None,
            loading: Reg::ZERO,
            uncharged: 0,
            regs,
            gte_is_on: false,
        },
        start: m.cpu.pc,
        fetch: Place::of(m.cpu.pc).map_or(Fetch::Direct(0), |place| {
            Fetch::of(m.cpu.pc, place, m.rom_fetch_wait)
        }),
        ram: &m.ram,
        context,
        cold: Vec::new(),
        exits,
        words: Vec::new(),
        links: Vec::new(),
    };
    compiler.body();
    for cold in std::mem::take(&mut compiler.cold) {
        match cold {
            Cold::Exit(label, exit) => {
                x64!(compiler.ops; =>label);
                compiler.exit(exit);
            }
            Cold::SlowPath(slow_path) => compiler.slow_path(slow_path),
            Cold::Miss(miss) => compiler.miss(miss),
        }
    }
    compiler.words.sort_unstable();
    compiler.words.dedup();
    let code = compiler.ops.finalize();
    Compiled {
        code: code.unwrap_or_else(|error| unreachable!("every label is placed: {error}")),
        words: compiler.words,
        links: compiler.links,
    }
}

impl Compiler<'_> {
    fn body(&mut self) {
        let length = if self.context.is_crowded {
            SHORT_BLOCK - self.start % SHORT_BLOCK
        } else {
            4 * MOST_INSTRUCTIONS
        };
        while self.at.pc.wrapping_sub(self.start) < length {
            let after = self.at.pc.wrapping_add(4);
            let Some(first) = self.fetch(self.at.pc) else {
                return self.exit(self.before_this());
            };
            if !first.op().is_branch() {
                let Some(cost) = self.cost(first) else {
                    return self.exit(self.before_this());
                };
                self.instruction(first, cost, Some(after));
                continue;
            }
            let Some(slot) = self.fetch(after).filter(|slot| !slot.op().is_branch()) else {
                return self.exit(self.before_this());
            };
            if !self.branch(first, slot) {
                return;
            }
        }
        self.go(Target::Fixed(self.at.pc), false);
    }

    /// The instruction at `address`, unless it is for the interpreter.
    pub fn fetch(&mut self, address: u32) -> Option<Instruction> {
        let place = Place::of(address)
            .filter(|place| address.is_multiple_of(4) && !place.is_scratchpad())?;
        if self.ram.marks(place) & mark::STOP != 0 || (self.context.is_volatile)(place) {
            return None;
        }
        self.words.push(place);
        let instruction = Instruction(self.ram.word(place));
        (!instruction.op().is_system()).then_some(instruction)
    }

    /// Whether the instruction at `next` could tell a load to `reg` from one that lands at once.
    /// The block then depends on that instruction too.
    pub fn shows_delay(&mut self, reg: Reg, next: Option<u32>) -> bool {
        reg != Reg::ZERO
            && next
                .and_then(|next| self.fetch(next))
                .is_none_or(|next| next.sees_load_to(reg))
    }

    /// Compiles an instruction that is not a branch. `next` is the address after it, if it is
    /// safe for a load to land early.
    pub fn instruction(&mut self, i: Instruction, cost: Cost, next: Option<u32>) {
        let op = i.op();
        let written = i.destination();
        let late = op.is_delayed() && self.shows_delay(written, next);
        // The value waits in `eax` while an earlier load still has its place.
        let to = match (late, self.at.loading) {
            (false, _) => Operand::home(written),
            (true, Reg::ZERO) => Operand::Memory(LOADED),
            (true, _) => Operand::Host(RAX),
        };
        let knowledge = match op {
            Op::Lb | Op::Lbu | Op::Lh | Op::Lhu | Op::Lw | Op::Lwl | Op::Lwr => {
                self.load(i, cost, to)
            }
            Op::Sb | Op::Sh | Op::Sw | Op::Swl | Op::Swr => self.store(i, cost),
            Op::FromGte | Op::ToGte | Op::GteCommand | Op::Lwc2 | Op::Swc2 => self.gte(i, cost, to),
            _ => self.arithmetic(i, to),
        };
        self.land_load(written);
        if late {
            copy(&mut self.ops, Operand::Memory(LOADED), to);
            self.at.loading = written;
        } else {
            self.learn(written, knowledge);
        }
        self.charge_changes_of_row(cost);
        self.pass(cost.ticks);
    }

    /// What fetching one instruction adds, apart from any miss of the cache.
    pub fn fetch_wait(&self) -> u32 {
        match self.fetch {
            Fetch::Cached => 0,
            Fetch::Direct(wait) => wait,
        }
    }

    /// Moves on from an instruction that costs `ticks`.
    pub fn pass(&mut self, ticks: u32) {
        self.at.uncharged += self.fetch_wait() + ticks;
        self.at.pc = self.at.pc.wrapping_add(4);
    }

    /// Ends the load in flight, which loses to a write of the same register. Keeps the flags and `eax`.
    pub fn land_load(&mut self, written: Reg) {
        let reg = std::mem::take(&mut self.at.loading);
        if reg != written {
            copy(&mut self.ops, Operand::home(reg), Operand::Memory(LOADED));
            self.learn(reg, Knowledge::Nothing);
        }
    }

    pub fn learn(&mut self, reg: Reg, knowledge: Knowledge) {
        if reg != Reg::ZERO {
            self.at.regs[reg.index()] = knowledge;
        }
    }

    /// The exit that leaves the present instruction to the interpreter.
    pub fn before_this(&self) -> Exit {
        Exit {
            pc: Target::Fixed(self.at.pc),
            branch: self.at.branch,
            loading: self.at.loading,
            uncharged: self.at.uncharged,
            fetched: self.fetched(),
            at_check_point: false,
            next: Next::Interpret,
        }
    }

    /// A label that gives the present instruction up. Nothing may have changed by then.
    pub fn side_exit(&mut self) -> DynamicLabel {
        self.cold_exit(self.before_this())
    }

    pub fn cold_exit(&mut self, exit: Exit) -> DynamicLabel {
        let label = self.ops.new_dynamic_label();
        self.cold.push(Cold::Exit(label, exit));
        label
    }

    pub fn exit(&mut self, exit: Exit) {
        x64!(self.ops; mov eax, self.exits.len() as i32);
        self.transfer(Transfer::Jump, self.context.routines.leave);
        self.exits.push(exit);
    }

    /// Jumps to or calls the routine at `target`, a place in the buffer.
    pub fn transfer(&mut self, how: Transfer, target: usize) {
        self.ops.push(how as u8);
        let end = self.context.origin + self.ops.offset().0 + 4;
        self.ops.push_i32(target.wrapping_sub(end) as i32);
    }

    /// Takes what has been used off the budget, and sets the flags by what is left.
    pub fn charge(&mut self) {
        self.look_up_lines();
        match i8::try_from(self.at.uncharged) {
            Ok(short) => x64!(self.ops; sub r15, BYTE short),
            Err(_) => x64!(self.ops; sub r15, DWORD self.at.uncharged as i32),
        }
        self.at.uncharged = 0;
    }

    /// Emits a jump with this opcode that the cache will aim at the block for `target`. Until
    /// then it goes to the next instruction.
    pub fn link(&mut self, opcode: &[u8], target: u32) {
        self.ops.extend(opcode);
        self.ops.push_i32(0);
        let end = self.context.origin + self.ops.offset().0;
        self.links.push(Link { end, target });
    }
}
