//! Memory that can be both written and run.

use region::{Allocation, Protection};

/// Only the pages that are used are ever backed.
pub(super) const SIZE: usize = 32 << 20;

pub(super) struct Buffer {
    memory: Allocation,
    /// The bytes in use.
    pub used: usize,
}

// SAFETY: the buffer is the only owner of its allocation, which is tied to no thread.
unsafe impl Send for Buffer {}
// SAFETY: nothing is written through a shared reference.
unsafe impl Sync for Buffer {}

impl Buffer {
    pub fn new() -> Option<Self> {
        let memory = region::alloc(SIZE, Protection::READ_WRITE_EXECUTE).ok()?;
        Some(Self { memory, used: 0 })
    }

    pub fn address(&self, at: usize) -> *const u8 {
        self.memory.as_ptr::<u8>().wrapping_add(at)
    }

    pub fn write(&mut self, at: usize, bytes: &[u8]) {
        // SAFETY: the allocation is `SIZE` zeroed, writable bytes, and no code is running in it
        // while the buffer is borrowed mutably.
        let all = unsafe { std::slice::from_raw_parts_mut(self.memory.as_mut_ptr::<u8>(), SIZE) };
        all[at..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Adds code, and leaves the next code aligned for the host's fetching.
    pub fn append(&mut self, code: &[u8]) {
        self.write(self.used, code);
        self.used = (self.used + code.len()).next_multiple_of(32);
    }
}
