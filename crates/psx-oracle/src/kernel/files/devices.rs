//! The table of devices, which programs read, change and add to.

use super::block::Errno;
use crate::kernel::Flow;
use crate::kernel::firmware::label;
use crate::kernel::layout::{DEVICE_SIZE, DEVICES};
use crate::machine::Machine;

const NAME: u32 = 0;
const FLAGS: u32 = 4;
const SECTOR_SIZE: u32 = 8;
const DESCRIPTION: u32 = 12;

/// A longer name of a device matches nothing.
const LONGEST_NAME: u32 = 64;

/// Bits of a device's flags.
pub(super) const CHARACTERS: u32 = 1;
pub(super) const TERMINAL: u32 = 2;
/// It has `read` and `write`, and not just `in_out`.
pub(super) const FILE_SYSTEM: u32 = 0x10;

/// A function of a device, as the offset of its address.
#[derive(Clone, Copy)]
pub(super) enum Function {
    Init = 0x10,
    Open = 0x14,
    InOut = 0x18,
    Close = 0x1c,
    Ioctl = 0x20,
    Read = 0x24,
    Write = 0x28,
    Erase = 0x2c,
    Undelete = 0x30,
    FirstFile = 0x34,
    NextFile = 0x38,
    Format = 0x3c,
    ChangeDirectory = 0x40,
    Rename = 0x44,
    Remove = 0x48,
    Test = 0x4c,
}

/// The address of a device control block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Device(pub u32);

impl Device {
    fn listed(m: &Machine) -> Vec<Self> {
        let blocks = m.blocks(DEVICES, DEVICE_SIZE);
        blocks
            .filter(|&block| m.field(block, NAME) != 0)
            .map(Self)
            .collect()
    }

    fn named(m: &Machine, name: &[u8]) -> Option<Self> {
        let has_name = |device: &Self| {
            let mut bytes = (0..).zip(name.iter().chain(&[0]));
            bytes
                .all(|(offset, &byte)| m.byte(m.field(device.0, NAME).wrapping_add(offset)) == byte)
        };
        Self::listed(m).into_iter().find(has_name)
    }

    pub fn flags(self, m: &Machine) -> u32 {
        m.field(self.0, FLAGS)
    }

    /// The function's address. One that the device lacks does nothing.
    pub fn function(self, m: &Machine, function: Function) -> u32 {
        match m.field(self.0, function as u32) {
            0 => label("return_0"),
            address => address,
        }
    }
}

/// A name such as `bu10:SAVE`, taken apart.
pub(super) struct Name {
    pub device: Device,
    pub port: u32,
    /// The address of what follows the colon.
    pub path: u32,
}

impl Name {
    pub fn at(m: &Machine, address: u32) -> Result<Self, Errno> {
        let start: Vec<u8> = (0..LONGEST_NAME)
            .map(|offset| m.byte(address.wrapping_add(offset)))
            .collect();
        let colon = start.iter().position(|&byte| byte == b':' || byte == 0);
        let colon = colon
            .filter(|&colon| start[colon] == b':')
            .ok_or(Errno::UnknownDevice)?;
        let device = start[..colon].trim_ascii_start();
        let digit = device.iter().position(u8::is_ascii_digit);
        let (device, port) = device.split_at(digit.unwrap_or(device.len()));
        Ok(Self {
            device: Device::named(m, device).ok_or(Errno::UnknownDevice)?,
            port: u32::from_str_radix(&String::from_utf8_lossy(port), 16).unwrap_or(0),
            path: address.wrapping_add(colon as u32 + 1),
        })
    }
}

/// Lists a device, and calls its `init`.
pub fn add(m: &mut Machine, description: u32) -> Flow {
    let bytes = m.bytes(description, DEVICE_SIZE);
    let mut blocks = m.blocks(DEVICES, DEVICE_SIZE);
    let Some(block) = blocks.find(|&block| m.field(block, NAME) == 0) else {
        return Flow::Return(0);
    };
    m.set_bytes(block, &bytes);
    let init = Device(block).function(m, Function::Init);
    m.call_then(init, &[], "return_1", 0)
}

/// Takes a device off the list, and calls its `remove`.
pub fn remove(m: &mut Machine, name: u32) -> Flow {
    let name = m.string(name);
    let Some(device) = Device::named(m, &name) else {
        return Flow::Return(0);
    };
    m.set_field(device.0, NAME, 0);
    m.call_then(device.function(m, Function::Remove), &[], "return_1", 0)
}

/// Prints a line for each device.
pub fn print(m: &mut Machine) {
    for Device(block) in Device::listed(m) {
        let name = m.string(m.field(block, NAME));
        let description = m.string(m.field(block, DESCRIPTION));
        let size = format!("\t{}\n", m.field(block, SECTOR_SIZE));
        m.text
            .print(&[&name[..], b":\t", &description, size.as_bytes()].concat());
    }
}
