//! `malloc` and its kin, for the program's heap and for the kernel's own.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::strings;
use crate::machine::Machine;
use crate::ram::RAM_MIRRORS_END;

/// The console keeps a word before each block. We keep the gap, so that addresses agree.
const HEADER: u32 = 4;

/// First fit. The books are kept outside RAM, so a program that overruns a block loses only data.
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
    fn allocate(&mut self, size: u32) -> u32 {
        let needed = size.saturating_add(HEADER + 3) & !3;
        let Some((&start, &room)) = self.free.iter().find(|&(_, &room)| room >= needed) else {
            return 0;
        };
        self.free.remove(&start);
        if room > needed {
            self.free.insert(start + needed, room - needed);
        }
        self.used.insert(start, needed);
        start + HEADER
    }

    fn release(&mut self, block: u32) {
        let mut start = block.wrapping_sub(HEADER);
        let Some(mut size) = self.used.remove(&start) else {
            return;
        };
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
    m.pay_for(m.kernel.heap.free.len());
    m.kernel.heap.allocate(size)
}

pub(super) fn free(m: &mut Machine, block: u32) {
    m.kernel.heap.release(block);
}

pub(super) fn calloc(m: &mut Machine, count: u32, each: u32) -> u32 {
    let size = count.saturating_mul(each);
    let block = malloc(m, size);
    strings::memset(m, block, 0, size);
    block
}

pub(super) fn realloc(m: &mut Machine, old: u32, size: u32) -> u32 {
    if old != 0 && size == 0 {
        free(m, old);
        return 0;
    }
    let new = malloc(m, size);
    if old != 0 && new != 0 {
        strings::memmove(m, new, old, size);
        m.kernel.heap.release(old);
    }
    new
}

pub(super) fn init_own(m: &mut Machine, address: u32, size: u32) {
    m.kernel.own_heap = Heap::new(address, size);
}

pub(super) fn allocate_own(m: &mut Machine, size: u32) -> u32 {
    m.pay_for(m.kernel.own_heap.free.len());
    m.kernel.own_heap.allocate(size)
}

pub(super) fn free_own(m: &mut Machine, block: u32) {
    m.kernel.own_heap.release(block);
}
