//! What the bus and a device know of each other.
//!
//! A device is a plain struct: `Clone`, `Serialize` and `Deserialize`, with no reference to the
//! rest of the console and no host time. The bus calls it by these names:
//!
//! | Method | Contract |
//! |---|---|
//! | `read(offset, wires)`, `write(offset, value, wires)` | One register access of the device's own width. Every event due by `wires.now` has already run |
//! | `next_event()` | When the device next acts by itself, or [`Cycles::NEVER`]. Asked again after every other call |
//! | `run_event(wires)` | Called with `wires.now == next_event()`. It must move `next_event` on |
//! | `steady_until(offset, now)` | Reads of this register before the returned time give one value and change nothing, unless an event or a write comes first. `now` if a read has an effect. Polling loops are skipped on the strength of it |
//! | `dma_wants_words()`, `dma_write(words, wires)` | The request line and the port, from RAM to the device |
//! | `dma_has_words()`, `dma_read(words, wires)` | The same, from the device to RAM |
//!
//! A device's state must depend only on its accesses and events and on their times, and a read
//! that `steady_until` covers must leave even its serialised form alone.

use crate::irq::{Interrupts, Irq};
use crate::time::Cycles;

/// A device's view of the rest of the console during one call.
pub(crate) struct Wires<'a> {
    /// The time of this access or event. It never goes back.
    pub now: Cycles,
    interrupts: &'a mut Interrupts,
}

impl<'a> Wires<'a> {
    pub fn new(now: Cycles, interrupts: &'a mut Interrupts) -> Self {
        Self { now, interrupts }
    }

    /// Signals a rising edge of the device's interrupt line.
    pub fn raise(&mut self, irq: Irq) {
        self.interrupts.raise(irq);
    }
}
