//! The console's hardware. Interrupts are off except while the kernel reads the disc; all else is polled.

pub mod clock;
pub mod gpu;
pub mod gte;
pub mod kernel;
pub mod pad;

use core::marker::PhantomData;

/// A hardware register, by its offset from the start of the ports.
#[derive(Clone, Copy)]
struct Port<T>(usize, PhantomData<T>);

const fn port<T>(offset: usize) -> Port<T> {
    Port(0xbf80_1000 + offset, PhantomData)
}

impl<T: Copy> Port<T> {
    fn get(self) -> T {
        // SAFETY: every port in this program is a register of that width.
        unsafe { core::ptr::with_exposed_provenance::<T>(self.0).read_volatile() }
    }

    fn set(self, value: T) {
        // SAFETY: as above. The transfers that a write can start only read memory.
        unsafe { core::ptr::with_exposed_provenance_mut::<T>(self.0).write_volatile(value) }
    }
}

pub fn start() {
    kernel::allow_interrupts(false);
    gte::start();
    gpu::start();
    clock::start();
    pad::start();
}
