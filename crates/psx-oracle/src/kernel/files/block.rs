//! File control blocks. They are in RAM, where programs and their devices read and change them.

use psx_disc::CardError;
use serde::{Deserialize, Serialize};

use crate::kernel::layout::{FILE_SIZE, FILES};
use crate::machine::Machine;

/// The kernel's error numbers.
#[derive(Clone, Copy, Debug)]
pub enum Errno {
    None = 0,
    NotFound = 2,
    BadHandle = 9,
    Device = 0x10,
    Exists = 0x11,
    AcrossDevices = 0x12,
    UnknownDevice = 0x13,
    Invalid = 0x16,
    NoHandles = 0x18,
    NoBlocks = 0x1c,
}

impl From<CardError> for Errno {
    fn from(error: CardError) -> Self {
        match error {
            CardError::NotFound => Self::NotFound,
            CardError::Exists => Self::Exists,
            CardError::Full => Self::NoBlocks,
            CardError::BadName => Self::Invalid,
            _ => Self::Device,
        }
    }
}

/// A word of a block, as its offset.
#[derive(Clone, Copy)]
pub(super) enum Field {
    /// As given to `open`, or 0 if the block is free.
    Mode = 0x00,
    /// The number after the device's name. The disc's device keeps a checksum of the disc here.
    Port = 0x04,
    /// For a device that has only `in_out`: the buffer and its size.
    Buffer = 0x08,
    Count = 0x0c,
    Position = 0x10,
    DeviceFlags = 0x14,
    Error = 0x18,
    Device = 0x1c,
    Size = 0x20,
    /// The first sector on a disc, and the first entry of a card's directory.
    Start = 0x24,
    Handle = 0x28,
}

/// The address of a file control block.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FileBlock(pub u32);

impl FileBlock {
    pub(super) fn all(m: &Machine) -> impl Iterator<Item = Self> + use<> {
        m.blocks(FILES, FILE_SIZE).map(Self)
    }

    /// The block of a file that is open.
    pub(super) fn of(m: &Machine, handle: u32) -> Result<Self, Errno> {
        let file = Self::all(m).nth(handle as usize);
        file.filter(|file| file.get(m, Field::Mode) != 0)
            .ok_or(Errno::BadHandle)
    }

    pub(super) fn first_free(m: &Machine) -> Result<Self, Errno> {
        let free = Self::all(m).find(|file| file.get(m, Field::Mode) == 0);
        free.ok_or(Errno::NoHandles)
    }

    pub(super) fn get(self, m: &Machine, field: Field) -> u32 {
        m.field(self.0, field as u32)
    }

    pub(super) fn set(self, m: &mut Machine, field: Field, value: u32) {
        m.set_field(self.0, field as u32, value);
    }

    pub fn handle(self, m: &Machine) -> u32 {
        self.get(m, Field::Handle)
    }

    pub fn set_error(self, m: &mut Machine, error: Errno) {
        self.set(m, Field::Error, error as u32);
    }

    pub(super) fn advance(self, m: &mut Machine, bytes: u32) {
        self.set(
            m,
            Field::Position,
            self.get(m, Field::Position).wrapping_add(bytes),
        );
    }

    /// Records how a device's function ended, and gives its result or else `failure`.
    pub(super) fn conclude(self, m: &mut Machine, result: Result<u32, Errno>, failure: u32) -> u32 {
        self.set_error(m, result.err().unwrap_or(Errno::None));
        result.unwrap_or(failure)
    }
}
