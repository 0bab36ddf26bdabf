//! The heap. Only loading a level allocates, so nothing is freed until the next level empties it.

use core::alloc::{GlobalAlloc, Layout};
use core::cell::Cell;

unsafe extern "C" {
    static mut heap_start: u8;
    static mut heap_end: u8;
}

/// Allocations grow up from the bottom, and one block at the top holds what is read from the disc.
struct Heap {
    used: Cell<usize>,
    reserved: Cell<usize>,
}

// SAFETY: there is one thread.
unsafe impl Sync for Heap {}

#[global_allocator]
static HEAP: Heap = Heap {
    used: Cell::new(0),
    reserved: Cell::new(0),
};

fn size() -> usize {
    (&raw const heap_end).addr() - (&raw const heap_start).addr()
}

fn at(offset: usize) -> *mut u8 {
    core::ptr::with_exposed_provenance_mut((&raw const heap_start).addr() + offset)
}

// SAFETY: each block lies within the heap, above all earlier ones and below the reserved block. The
// linker aligns the heap to 8, which no type here exceeds.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let start = self.used.get().next_multiple_of(layout.align());
        if layout.size() > (size() - self.reserved.get()).saturating_sub(start) {
            return core::ptr::null_mut();
        }
        self.used.set(start + layout.size());
        at(start)
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

/// Frees everything.
///
/// # Safety
/// Nothing allocated or reserved so far may be used again.
pub unsafe fn empty() {
    HEAP.used.set(0);
    HEAP.reserved.set(0);
}

/// The block at the top, made `bytes` long, which must be a multiple of 4.
///
/// # Safety
/// The block that this last gave may not be used again.
pub unsafe fn reserve(bytes: usize) -> &'static mut [u8] {
    assert!(
        bytes <= size() - HEAP.used.get(),
        "the level does not fit in memory"
    );
    HEAP.reserved.set(bytes);
    // SAFETY: it is within the heap and above every allocation, and the caller has given up the last.
    unsafe { core::slice::from_raw_parts_mut(at(size() - bytes), bytes) }
}
