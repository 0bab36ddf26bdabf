//! The table of devices, which programs read and add to.

use crate::kernel::Arguments;
use crate::kernel::layout::{DEVICE_SIZE, DEVICES};
use crate::machine::Machine;

/// Lists a program's own device. Its functions are never called.
pub fn add_device(m: &mut Machine, [description, ..]: Arguments) -> u32 {
    let bytes = m.bytes(description, DEVICE_SIZE);
    let free = m
        .blocks(DEVICES, DEVICE_SIZE)
        .find(|&block| m.field(block, 0) == 0);
    free.map(|block| m.set_bytes(block, &bytes))
        .is_some()
        .into()
}

pub fn remove_device(m: &mut Machine, [name, ..]: Arguments) -> u32 {
    let name = m.string(name);
    let listed = m
        .blocks(DEVICES, DEVICE_SIZE)
        .take(16)
        .find(|&block| m.string(m.field(block, 0)) == name);
    listed
        .map(|block| m.set_field(block, 0, 0))
        .is_some()
        .into()
}
