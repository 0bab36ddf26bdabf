//! `malloc` and its kin, for the program's heap and for the kernel's own.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Flow, strings};
use crate::machine::Machine;
use crate::ram::RAM_MIRRORS_END;

/// A word before each block holds its size, with this bit set if it is free.
const FREE: u32 = 1;
const HEADER: u32 = 4;

/// First fit. The headers are written for programs to read, but the books are kept outside RAM, so
/// a program that overruns a block loses only data.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Heap {
    /// Sizes by address, headers included.
    free: BTreeMap<u32, u32>,
    used: BTreeMap<u32, u32>,
}

impl Heap {
    fn new(address: u32, size: u32) -> Self {
        let start = address.saturating_add(3) & !3;
        let size = size.min(RAM_MIRRORS_END).min(u32::MAX - start) & !3;
        Self {
            free: BTreeMap::from([(start, size)]),
            used: BTreeMap::new(),
        }
    }

    /// The new block's address, or 0.
    fn allocate(&mut self, m: &mut Machine, size: u32) -> u32 {
        m.pay_for(self.free.len());
        let needed = size.saturating_add(HEADER + 3) & !3;
        let Some((&start, &room)) = self.free.iter().find(|&(_, &room)| room >= needed) else {
            return 0;
        };
        self.free.remove(&start);
        if room > needed {
            self.free.insert(start + needed, room - needed);
            m.set_field(start, needed, (room - needed - HEADER) | FREE);
        }
        self.used.insert(start, needed);
        m.set_field(start, 0, needed - HEADER);
        start + HEADER
    }

    fn release(&mut self, m: &mut Machine, block: u32) {
        let mut start = block.wrapping_sub(HEADER);
        let Some(mut size) = self.used.remove(&start) else {
            return;
        };
        m.set_field(start, 0, (size - HEADER) | FREE);
        size += self.free.remove(&(start + size)).unwrap_or(0);
        if let Some((&before, &room)) = self.free.range(..start).next_back()
            && before + room == start
        {
            start = before;
            size += room;
        }
        self.free.insert(start, size);
    }
}

pub(super) fn init(m: &mut Machine, address: u32, size: u32) {
    m.kernel.heap = Heap::new(address, size);
}

pub(super) fn malloc(m: &mut Machine, size: u32) -> u32 {
    let mut heap = std::mem::take(&mut m.kernel.heap);
    let block = heap.allocate(m, size);
    m.kernel.heap = heap;
    block
}

pub(super) fn free(m: &mut Machine, block: u32) {
    let mut heap = std::mem::take(&mut m.kernel.heap);
    heap.release(m, block);
    m.kernel.heap = heap;
}

pub(super) fn calloc(m: &mut Machine, count: u32, each: u32) -> Flow {
    let size = count.saturating_mul(each);
    match malloc(m, size) {
        0 => Flow::Return(0),
        block => strings::fill(m, block, 0, size, block),
    }
}

pub(super) fn realloc(m: &mut Machine, old: u32, size: u32) -> u32 {
    if old != 0 && size == 0 {
        free(m, old);
        return 0;
    }
    let new = malloc(m, size);
    if old != 0 && new != 0 {
        strings::memmove(m, new, old, size);
        free(m, old);
    }
    new
}

pub(super) fn init_own(m: &mut Machine, address: u32, size: u32) {
    m.kernel.own_heap = Heap::new(address, size);
}

pub(super) fn allocate_own(m: &mut Machine, size: u32) -> u32 {
    let mut heap = std::mem::take(&mut m.kernel.own_heap);
    let block = heap.allocate(m, size);
    m.kernel.own_heap = heap;
    block
}

pub(super) fn free_own(m: &mut Machine, block: u32) {
    let mut heap = std::mem::take(&mut m.kernel.own_heap);
    heap.release(m, block);
    m.kernel.own_heap = heap;
}
