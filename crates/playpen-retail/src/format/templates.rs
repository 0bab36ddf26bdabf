//! TEMPLATE.BIN: the types of object, which all levels share.

use playpen_content::Result;

use crate::disc::bytes::Bytes;

/// One type, as it is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Type {
    pub flags: u32,
    pub class: u8,
    /// The game has a routine for using it.
    pub has_use: bool,
    /// The number of its skeleton, or else the id of its model.
    pub shape: u16,
    pub parameters: [i16; 8],
    pub carried: bool,
    /// Besides the seventh parameter, an effect or, for a sliding door, a line of speech.
    pub second_sound: u16,
    pub rolls: bool,
    pub damage: u8,
    pub trigger_radius: u16,
    pub bounce: u16,
}

impl Type {
    pub const SKELETON: u32 = 1;
    pub const NOT_SOLID: u32 = 8;
    pub const SEEN_THROUGH: u32 = 0x10;
    pub const CLIMBABLE: u32 = 0x40;
    pub const COLLIDES_BY_PARTS: u32 = 0x2000;
    pub const FRIGHTENS: u32 = 0x20_0000;
    /// Three flags whose meanings depend on the class.
    pub const OPTIONS: [u32; 3] = [0x1000_0000, 0x2000_0000, 0x4000_0000];

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    pub fn skeleton(&self) -> Option<u8> {
        if self.has(Self::SKELETON) {
            self.shape.try_into().ok()
        } else {
            None
        }
    }
}

pub fn read(file: Bytes<'_>) -> Result<Vec<Type>> {
    let one = |record: Bytes<'_>| {
        Ok(Type {
            flags: record.u32(0)?,
            class: record.u8(4)?,
            has_use: record.u8(7)? != 0,
            shape: record.u16(0x10)?,
            parameters: record.shorts(0x18)?.map(|parameter| parameter.max(-32767)),
            carried: record.u16(0x28)? != 0,
            second_sound: record.u16(0x2e)?,
            rolls: record.u16(0x30)? != 0,
            damage: record.u8(0x32)?,
            trigger_radius: record.u16(0x34)?,
            bounce: record.u16(0x36)?,
        })
    };
    file.all(56)?.map(one).collect()
}
