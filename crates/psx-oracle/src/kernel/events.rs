//! Events. Their blocks are in RAM, where `TestEvent` and `WaitEvent` poll them.

use super::FAILED;
use super::layout::{EVENT_ARMED, EVENT_DISABLED, EVENT_READY, EVENT_SIZE, EVENT_STATUS, EVENTS};
use crate::machine::Machine;

const CLASS: u32 = 0;
const SPEC: u32 = 8;
const MODE: u32 = 12;
const CALLBACK: u32 = 16;

const FREE: u32 = 0;
const CALLS_BACK: u32 = 0x1000;
pub(super) const BECOMES_READY: u32 = 0x2000;
const FIRST_HANDLE: u32 = 0xf100_0000;

/// Callbacks that never return leave the rest of the queue behind; it stops growing here.
const MOST_QUEUED: usize = 256;

pub(super) fn open(m: &mut Machine, class: u32, spec: u32, mode: u32, callback: u32) -> u32 {
    let number = first_free(m);
    let Some(block) = m.blocks(EVENTS, EVENT_SIZE).nth(number as usize) else {
        return FAILED;
    };
    let fields = [
        (CLASS, class),
        (EVENT_STATUS, EVENT_DISABLED),
        (SPEC, spec),
        (MODE, mode),
        (CALLBACK, callback),
    ];
    for (offset, value) in fields {
        m.set_field(block, offset, value);
    }
    FIRST_HANDLE + number
}

/// The number of the block that `open` would take.
pub(super) fn first_free(m: &mut Machine) -> u32 {
    let free = m
        .blocks(EVENTS, EVENT_SIZE)
        .position(|block| m.field(block, EVENT_STATUS) == FREE);
    free.map_or(FAILED, |number| number as u32)
}

pub(super) fn close(m: &mut Machine, handle: u32) -> u32 {
    set_status(m, handle, FREE)
}

pub(super) fn enable(m: &mut Machine, handle: u32) -> u32 {
    set_status(m, handle, EVENT_ARMED)
}

pub(super) fn disable(m: &mut Machine, handle: u32) -> u32 {
    set_status(m, handle, EVENT_DISABLED)
}

/// Succeeds even for a handle that is not open.
fn set_status(m: &mut Machine, handle: u32, status: u32) -> u32 {
    let block = m.blocks(EVENTS, EVENT_SIZE).nth(handle as usize & 0xffff);
    if let Some(block) = block.filter(|&block| m.field(block, EVENT_STATUS) != FREE) {
        m.set_field(block, EVENT_STATUS, status);
    }
    1
}

fn matches(m: &Machine, block: u32, class: u32, spec: u32, status: u32) -> bool {
    m.field(block, CLASS) == class
        && m.field(block, SPEC) == spec
        && m.field(block, EVENT_STATUS) == status
}

/// Makes matching events ready. Their callbacks run before the present kernel call returns.
pub(super) fn deliver(m: &mut Machine, class: u32, spec: u32) {
    for block in m.blocks(EVENTS, EVENT_SIZE) {
        if !matches(m, block, class, spec, EVENT_ARMED) {
            continue;
        }
        match (m.field(block, MODE), m.field(block, CALLBACK)) {
            (BECOMES_READY, _) => m.set_field(block, EVENT_STATUS, EVENT_READY),
            (CALLS_BACK, callback @ 1..) if m.kernel.callbacks.len() < MOST_QUEUED => {
                m.kernel.callbacks.push_back(callback);
            }
            _ => {}
        }
    }
}

pub(super) fn undeliver(m: &mut Machine, class: u32, spec: u32) {
    for block in m.blocks(EVENTS, EVENT_SIZE) {
        if matches(m, block, class, spec, EVENT_READY) {
            m.set_field(block, EVENT_STATUS, EVENT_ARMED);
        }
    }
}

/// The next callback that is due, or 0.
pub(super) fn next_callback(m: &mut Machine) -> u32 {
    m.kernel.callbacks.pop_front().unwrap_or(0)
}
