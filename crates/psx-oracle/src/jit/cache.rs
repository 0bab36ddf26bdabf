//! The blocks that have been compiled: finding, linking and dropping them.

use rustc_hash::FxHashMap;

use super::block::{self, Compiled, Context};
use super::buffer::{self, Buffer};
use super::devices::Reads;
use super::exit::Exit;
use super::host::Assembler;
use super::routines::{Enter, Routines};
use crate::cpu::timing::Ticks;
use crate::engine::{Next, Statistics};
use crate::machine::Machine;
use crate::ram::{Place, Ram, mark};

/// Entries in the table that jumps through registers go by.
pub(super) const JUMPS: usize = 0x2000;
/// Blocks are listed by the pages that they were compiled from.
const PAGE: u32 = 0x400;
/// No block's code is anywhere near this long.
const LONGEST_BLOCK: usize = 0x1_0000;

/// A page whose blocks come to this many words is entered at so many places that they overlap
/// six times over. Its further blocks are kept short.
const CROWDED: usize = 6 * PAGE as usize / 4;
/// When the buffer is full, this many instructions are interpreted before it is emptied. That takes
/// about as long as filling it again, so code that does not fit costs little more than interpreting.
const INTERPRETED_WHEN_FULL: u32 = 1 << 24;

/// A word that changes this often, each time this soon after the last, is left to the interpreter.
const VOLATILE_CHANGES: u8 = 8;
const VOLATILE_WITHIN: Ticks = Ticks(50_000);

/// An entry of the table, at the index that the low bits of `pc` give.
#[derive(Clone, Copy)]
#[repr(C)]
struct Jump {
    pc: u32,
    code: usize,
}

impl Jump {
    fn index(pc: u32) -> usize {
        pc as usize / 4 % JUMPS
    }

    /// Its `pc` belongs to another index, so nothing matches it.
    fn empty(index: usize) -> Self {
        Self {
            pc: !(4 * index as u32),
            code: 0,
        }
    }
}

/// A jump whose last four bytes end at this place in the buffer. With those zero it falls through
/// to an exit; linked, it goes straight to its target's block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Link {
    pub end: usize,
    pub target: u32,
}

struct Block {
    at: usize,
    /// Every word that its code depends on.
    words: Vec<Place>,
    links: Vec<Link>,
}

/// When a word of code last changed, and how many times in quick succession.
#[derive(Default)]
struct Changes {
    last: Ticks,
    count: u8,
}

pub(crate) struct Cache {
    buffer: Buffer,
    routines: Routines,
    /// Where blocks begin in the buffer.
    first_block: usize,
    jumps: Box<[Jump]>,
    exits: Vec<Exit>,
    reads: Reads,
    /// By the address that they start at.
    blocks: FxHashMap<u32, Block>,
    pages: FxHashMap<u32, Vec<u32>>,
    /// By target.
    links: FxHashMap<u32, Vec<Link>>,

    changes: FxHashMap<Place, Changes>,
    /// Whether the blocks' loads look for watched words.
    watches_reads: bool,
    /// The instructions that have been interpreted for want of room.
    turned_away: u32,
}

impl Cache {
    pub fn new(m: &mut Machine) -> Option<Self> {
        let mut buffer = Buffer::new()?;
        let mut ops = Assembler::new(0);
        let routines = Routines::assemble(&mut ops);
        buffer.append(&ops.finalize().ok()?);
        m.ram.clear_marks(mark::CODE);
        Some(Self {
            first_block: buffer.used,
            buffer,
            routines,
            jumps: (0..JUMPS).map(Jump::empty).collect(),
            exits: Vec::new(),
            reads: Reads::default(),
            blocks: FxHashMap::default(),
            pages: FxHashMap::default(),
            links: FxHashMap::default(),
            changes: FxHashMap::default(),
            watches_reads: m.ram.has_watched_reads,
            turned_away: 0,
        })
    }

    #[inline]
    pub fn run(&mut self, m: &mut Machine, horizon: Ticks, statistics: &mut Statistics) -> Next {
        if !m.ram.stale_code.is_empty() || self.watches_reads != m.ram.has_watched_reads {
            self.drop_stale(m);
        }
        let jump = self.jumps[Jump::index(m.cpu.pc)];
        let code = if jump.pc == m.cpu.pc {
            jump.code
        } else if let Some(code) = self.find(m, statistics) {
            code
        } else {
            return Next::Interpret;
        };
        let budget = horizon.0.wrapping_sub(m.cpu.ticks.0) as i64;
        m.cpu.ticks = horizon;
        self.reads.generation += 1;
        let ram = m.ram.as_mut_ptr();
        // SAFETY: the buffer starts with the routine of this type, and `code` is a live block in it.
        // That code touches only the machine's CPU and GTE, the jump table, the reads, and RAM's
        // allocation at places that it has masked or tested, and nothing else refers to those meanwhile.
        let outcome = unsafe {
            let enter = std::mem::transmute::<*const u8, Enter>(self.buffer.address(0));
            enter(m, ram, budget, code as *const u8, &mut self.reads)
        };
        m.cpu.ticks = Ticks(horizon.0.wrapping_sub(outcome.budget as u64));
        self.exits[outcome.exit].apply(&mut m.cpu)
    }

    /// The address of the code for `pc`, which is compiled if need be and put in the table.
    #[inline(never)]
    fn find(&mut self, m: &mut Machine, statistics: &mut Statistics) -> Option<usize> {
        let pc = m.cpu.pc;
        let at = match self.blocks.get(&pc) {
            Some(block) => block.at,
            None => {
                self.make_room(&mut m.ram)?;
                statistics.blocks_compiled += 1;
                self.compile(m)
            }
        };
        let code = self.buffer.address(at) as usize;
        self.jumps[Jump::index(pc)] = Jump { pc, code };
        Some(code)
    }

    /// `None` if there is to be no room for a block yet.
    fn make_room(&mut self, ram: &mut Ram) -> Option<()> {
        if self.buffer.used + LONGEST_BLOCK > buffer::SIZE {
            self.turned_away += 1;
            if self.turned_away < INTERPRETED_WHEN_FULL {
                return None;
            }
            self.drop_all(ram);
        }
        Some(())
    }

    fn is_crowded(&self, pc: u32) -> bool {
        let on_page = Place::of(pc).and_then(|place| self.pages.get(&(place.0 / PAGE)));
        let mut words = 0;
        on_page.into_iter().flatten().any(|start| {
            words += self.blocks[start].words.len();
            words >= CROWDED
        })
    }

    fn compile(&mut self, m: &mut Machine) -> usize {
        let pc = m.cpu.pc;
        let at = self.buffer.used;
        let context = Context {
            origin: at,
            is_crowded: self.is_crowded(pc),
            routines: self.routines,
            jumps: self.jumps.as_ptr() as usize,
            is_volatile: &|place| {
                let changes = self.changes.get(&place);
                changes.is_some_and(|changes| changes.count >= VOLATILE_CHANGES)
            },
        };
        let compiled = block::compile(m, &context, &mut self.exits);
        self.buffer.append(&compiled.code);
        for &word in &compiled.words {
            *m.ram.marks_mut(word) |= mark::CODE;
        }
        for page in pages(&compiled.words) {
            self.pages.entry(page).or_default().push(pc);
        }
        for &link in &compiled.links {
            self.links.entry(link.target).or_default().push(link);
            if let Some(target) = self.blocks.get(&link.target) {
                aim(&mut self.buffer, link, target.at);
            }
        }
        for &link in self.links.get(&pc).into_iter().flatten() {
            aim(&mut self.buffer, link, at);
        }
        let Compiled { words, links, .. } = compiled;
        self.blocks.insert(pc, Block { at, words, links });
        at
    }

    #[inline(never)]
    fn drop_stale(&mut self, m: &mut Machine) {
        if self.watches_reads != m.ram.has_watched_reads {
            return self.drop_all(&mut m.ram);
        }
        for word in std::mem::take(&mut m.ram.stale_code) {
            let mut stale = self
                .pages
                .get(&(word.0 / PAGE))
                .cloned()
                .unwrap_or_default();
            stale.retain(|pc| self.blocks[pc].words.contains(&word));
            if !stale.is_empty() {
                let Changes { last, count } = self.changes.entry(word).or_default();
                let soon = *last < m.cpu.ticks && m.cpu.ticks - *last < VOLATILE_WITHIN;
                *count = if soon { count.saturating_add(1) } else { 0 };
                *last = m.cpu.ticks;
            }
            stale.into_iter().for_each(|pc| self.drop_block(pc));
        }
    }

    fn drop_block(&mut self, pc: u32) {
        let Some(block) = self.blocks.remove(&pc) else {
            return;
        };
        self.jumps[Jump::index(pc)] = Jump::empty(Jump::index(pc));
        for page in pages(&block.words) {
            let on_page = self.pages.entry(page).or_default();
            on_page.retain(|&listed| listed != pc);
        }
        for link in block.links {
            let to_target = self.links.entry(link.target).or_default();
            to_target.retain(|&listed| listed != link);
        }
        for &link in self.links.get(&pc).into_iter().flatten() {
            aim(&mut self.buffer, link, link.end);
        }
    }

    fn drop_all(&mut self, ram: &mut Ram) {
        self.buffer.used = self.first_block;
        self.turned_away = 0;
        for (index, jump) in self.jumps.iter_mut().enumerate() {
            *jump = Jump::empty(index);
        }
        self.exits.clear();
        self.blocks.clear();
        self.pages.clear();
        self.links.clear();
        self.changes.clear();
        self.watches_reads = ram.has_watched_reads;
        ram.clear_marks(mark::CODE);
        ram.stale_code.clear();
    }
}

/// The pages of `words`, each once.
fn pages(words: &[Place]) -> Vec<u32> {
    let mut pages: Vec<u32> = words.iter().map(|word| word.0 / PAGE).collect();
    pages.sort_unstable();
    pages.dedup();
    pages
}

fn aim(buffer: &mut Buffer, link: Link, at: usize) {
    let distance = at.wrapping_sub(link.end) as i32;
    buffer.write(link.end - 4, &distance.to_le_bytes());
}
