//! The DMA channels that the program uses.

use super::{Port, port};

const ENABLED: Port<u32> = port(0xf0);
const BUSY: u32 = 1 << 24;

#[derive(Clone, Copy)]
pub enum Channel {
    Gpu = 2,
    Drive = 3,
    /// Writes an empty list of depths, backward from its last word.
    ClearList = 6,
}

impl Channel {
    fn port(self, offset: usize) -> Port<u32> {
        port(0x80 + 0x10 * self as usize + offset)
    }

    /// Starts a transfer.
    ///
    /// # Safety
    /// The memory that `size` and `mode` cover must be fit for it until the transfer has ended.
    pub unsafe fn start(self, memory: *const u32, size: u32, mode: u32) {
        ENABLED.set(ENABLED.get() | 8 << (4 * self as u32));
        self.port(0).set(memory.expose_provenance() as u32);
        self.port(4).set(size);
        barrier();
        self.port(8).set(mode);
    }

    pub fn wait(self) {
        while self.port(8).get() & BUSY != 0 {}
        barrier();
    }
}

/// Keeps the compiler from moving memory accesses across the start or the end of a transfer.
fn barrier() {
    // SAFETY: it is empty.
    unsafe { core::arch::asm!("", options(nostack)) }
}
