//! The console's hardware. Every interrupt is masked, and all of it is polled.

pub mod clock;
mod dma;
pub mod drive;
pub mod gpu;
pub mod gte;
pub mod kernel;
pub mod pad;

use core::marker::PhantomData;

const INTERRUPT_MASK: Port<u32> = port(0x74);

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
        // SAFETY: as above. Only `Channel::start` begins a transfer, and its caller answers for that.
        unsafe { core::ptr::with_exposed_provenance_mut::<T>(self.0).write_volatile(value) }
    }
}

pub fn start() {
    INTERRUPT_MASK.set(0);
    drive::start();
    gte::start();
    gpu::start();
    clock::start();
    pad::start();
}
