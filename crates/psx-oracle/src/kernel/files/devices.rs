//! The table of devices, which programs read and add to.

use crate::kernel::layout::{DEVICE_SIZE, DEVICES};
use crate::machine::Machine;

/// Lists a program's own device. Its functions are never called.
pub fn add_device(m: &mut Machine, description: u32) -> bool {
    let bytes = m.bytes(description, DEVICE_SIZE);
    let mut blocks = m.blocks(DEVICES, DEVICE_SIZE);
    let Some(block) = blocks.find(|&block| m.field(block, 0) == 0) else {
        return false;
    };
    m.set_bytes(block, &bytes);
    true
}

pub fn remove_device(m: &mut Machine, name: u32) -> bool {
    let name = m.string(name);
    let mut blocks = m.blocks(DEVICES, DEVICE_SIZE).take(16);
    let Some(block) = blocks.find(|&block| m.string(m.field(block, 0)) == name) else {
        return false;
    };
    m.set_field(block, 0, 0);
    true
}
