//! The chains of interrupt handlers, the kernel's own handlers in them, and the root counters.

use serde::{Deserialize, Serialize};

use super::firmware::label;
use super::layout::{CHAINS, ENTRY_HOOK, I_STAT};
use super::{cd, events};
use crate::cpu::cop0::status;
use crate::irq::Irq;
use crate::machine::Machine;

/// The interrupts of the three root counters and of the blank, which the kernel counts as a fourth.
const COUNTERS: [Irq; 4] = [Irq::Timer0, Irq::Timer1, Irq::Timer2, Irq::VBlank];
const COUNTER_CLASS: u32 = 0xf200_0000;
pub(super) const BLANK_COUNTER: u32 = 3;

/// The class that each interrupt delivers when no handler has ended it, less 0xf000_0000.
const DEFAULT_CLASSES: [u32; 11] = [1, 2, 3, 4, 5, 6, 6, 8, 11, 9, 10];

/// A chain that seems longer than this has a loop in it.
const LONGEST_CHAIN: usize = 256;

/// The interrupts that the kernel acknowledges, as masks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Settings {
    /// In the counters' handler, which then ends the interrupt.
    by_counters: u32,
    /// In the last handler.
    by_default: u32,
}

pub(super) fn boot(m: &mut Machine) {
    m.kernel.interrupts.by_counters = COUNTERS.iter().map(|irq| irq.bit()).sum();
    enqueue_traps(m, 0);
    enqueue_counters(m, 1);
    enqueue_default(m, 3);
}

fn chain(m: &Machine, priority: u32) -> u32 {
    m.field(CHAINS, 0).wrapping_add(8 * (priority & 3))
}

pub(super) fn enqueue_traps(m: &mut Machine, priority: u32) {
    enqueue(m, priority, label("trap_entry"));
}

pub(super) fn enqueue_counters(m: &mut Machine, priority: u32) {
    enqueue(m, priority, label("counter_entry"));
}

pub(super) fn enqueue_default(m: &mut Machine, priority: u32) {
    enqueue(m, priority, label("default_entry"));
}

/// Puts an entry at the head of its chain. One that is there already moves, and makes no loop.
pub(super) fn enqueue(m: &mut Machine, priority: u32, entry: u32) {
    dequeue(m, priority, entry);
    let head = chain(m, priority);
    m.set_field(entry, 0, m.field(head, 0));
    m.set_field(head, 0, entry);
}

pub(super) fn dequeue(m: &mut Machine, priority: u32, entry: u32) -> u32 {
    let next = |&link: &u32| Some(m.field(link, 0)).filter(|&next| next != 0);
    let mut links = std::iter::successors(Some(chain(m, priority)), next).take(LONGEST_CHAIN);
    let Some(before) = links.find(|link| next(link) == Some(entry)) else {
        return 0;
    };
    m.set_field(before, 0, m.field(entry, 0));
    entry
}

pub(super) fn set_entry_hook(m: &mut Machine, buffer: u32) -> u32 {
    m.set_field(ENTRY_HOOK, 0, buffer);
    buffer
}

pub(super) fn reset_entry_hook(m: &mut Machine) -> u32 {
    set_entry_hook(m, label("default_entry_hook"))
}

pub(super) fn enter_critical_section(m: &mut Machine) {
    m.cpu.cop0.status &= !(status::INTERRUPTS_ON | status::HARDWARE_LINE);
}

pub(super) fn leave_critical_section(m: &mut Machine) {
    m.cpu.cop0.status |= status::INTERRUPTS_ON | status::HARDWARE_LINE;
}

pub(super) fn pending(m: &Machine) -> u32 {
    m.io.interrupts.status & m.io.interrupts.mask
}

pub(super) fn acknowledge(m: &mut Machine, bits: u32) {
    m.output(I_STAT, !bits);
}

/// Delivers the counters' events. Returns the interrupt to acknowledge, if that is to end the
/// exception; the other counters then wait for the next.
pub(super) fn begin_counters(m: &mut Machine) -> u32 {
    for (number, irq) in COUNTERS.into_iter().enumerate().rev() {
        if pending(m) & irq.bit() != 0 {
            events::deliver(m, COUNTER_CLASS + number as u32, 2);
            if m.kernel.interrupts.by_counters & irq.bit() != 0 {
                return irq.bit();
            }
        }
    }
    0
}

pub(super) fn default_interrupts(m: &mut Machine) {
    let pending = pending(m);
    for (bit, class) in DEFAULT_CLASSES.into_iter().enumerate() {
        if pending >> bit & 1 != 0 {
            events::deliver(m, 0xf000_0000 + class, 0x1000);
        }
    }
    // A console's driver takes the drive's and DMA's interrupts before anyone else. Ours takes them
    // only if there is nobody after it, and so never from a program that has not removed it.
    let is_last = m.field(ENTRY_HOOK, 0) == label("default_entry_hook");
    let by_driver = if is_last { cd::INTERRUPTS } else { 0 };
    acknowledge(m, pending & (m.kernel.interrupts.by_default | by_driver));
}

/// Sets or clears `bit`, and returns whether it was set.
fn switch(mask: &mut u32, bit: u32, on: bool) -> u32 {
    let was = *mask & bit != 0;
    *mask = if on { *mask | bit } else { *mask & !bit };
    was.into()
}

fn counter_bit(number: u32) -> u32 {
    COUNTERS.get(number as usize).map_or(0, |irq| irq.bit())
}

pub(super) fn set_counter_acknowledging(m: &mut Machine, number: u32, on: u32) -> u32 {
    let settings = &mut m.kernel.interrupts;
    switch(&mut settings.by_counters, counter_bit(number), on != 0)
}

pub(super) fn set_default_acknowledging(m: &mut Machine, irq: u32, on: u32) -> u32 {
    let settings = &mut m.kernel.interrupts;
    switch(&mut settings.by_default, 1 << (irq & 31), on != 0)
}

pub(super) fn unmask_counter(m: &mut Machine, number: u32) -> bool {
    m.io.interrupts.mask |= counter_bit(number & 0xffff);
    registers(number).is_some()
}

pub(super) fn mask_counter(m: &mut Machine, number: u32) -> u32 {
    m.io.interrupts.mask &= !counter_bit(number & 0xffff);
    1
}

/// The address of a counter's value; its mode and target follow.
fn registers(number: u32) -> Option<u32> {
    let number = number & 0xffff;
    (number < BLANK_COUNTER).then_some(0x1f80_1100 + 16 * number)
}

pub(super) fn init_counter(m: &mut Machine, number: u32, target: u32, flags: u32) -> u32 {
    let Some(counter) = registers(number) else {
        return 0;
    };
    let gated = flags >> 4 & 1;
    let other_clock = !flags & 1;
    let interrupts = flags >> 12 & 1;
    let mode = 0x48 | gated | interrupts << 4 | other_clock << 8;
    m.output(counter + 8, target);
    m.output(counter + 4, mode);
    1
}

pub(super) fn read_counter(m: &mut Machine, number: u32) -> u32 {
    registers(number).map_or(0, |counter| m.input(counter))
}

pub(super) fn restart_counter(m: &mut Machine, number: u32) -> u32 {
    let Some(counter) = registers(number) else {
        return 0;
    };
    m.output(counter, 0);
    1
}
