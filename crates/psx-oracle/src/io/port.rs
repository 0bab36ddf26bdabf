//! The map of the devices' addresses.

use super::memory_control::{CACHE_CONTROL, RAM_SIZE, Region};
use crate::ram::physical;

/// What answers at an address that is not memory, with the offset from its first register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Port {
    MemoryControl(u32),
    Sio(u32),
    Link(u32),
    Interrupts(u32),
    Dma(u32),
    Timers(u32),
    Cdrom(u32),
    Gpu(u32),
    Mdec(u32),
    Spu(u32),
    /// The transmitter of a development console's terminal.
    Terminal,
    /// An expansion region with nothing in it, which reads as all ones.
    Expansion(Region),
    /// Reads as zero and ignores writes.
    Unused,
}

impl Port {
    /// `None` is a bus error.
    #[inline]
    pub fn of(address: u32) -> Option<Self> {
        if let 0xfffe_0000..0xfffe_0020 | 0xfffe_0100..0xfffe_0140 = address {
            return Some(match address {
                0xfffe_0130 => Self::MemoryControl(CACHE_CONTROL),
                _ => Self::Unused,
            });
        }
        let at = physical(address)?;
        Some(match at {
            0x1f00_0000..0x1f80_0000 => Self::Expansion(Region::Expansion1),
            0x1f80_1000..0x1f80_1024 => Self::MemoryControl(at & 0x3f),
            0x1f80_1040..0x1f80_1050 => Self::Sio(at & 0xf),
            0x1f80_1050..0x1f80_1060 => Self::Link(at & 0xf),
            0x1f80_1060..0x1f80_1064 => Self::MemoryControl(RAM_SIZE + (at & 3)),
            0x1f80_1070..0x1f80_1078 => Self::Interrupts(at & 7),
            0x1f80_1080..0x1f80_1100 => Self::Dma(at & 0x7f),
            0x1f80_1100..0x1f80_1130 => Self::Timers(at & 0x3f),
            0x1f80_1130..0x1f80_1140 => Self::Unused,
            0x1f80_1800..0x1f80_1804 => Self::Cdrom(at & 3),
            0x1f80_1810..0x1f80_1818 => Self::Gpu(at & 7),
            0x1f80_1820..0x1f80_1828 => Self::Mdec(at & 7),
            0x1f80_1c00..0x1f80_2000 => Self::Spu(at & 0x3ff),
            0x1f80_2023 => Self::Terminal,
            0x1f80_2000..0x1f80_4000 => Self::Expansion(Region::Expansion2),
            0x1fa0_0000..0x1fc0_0000 => Self::Expansion(Region::Expansion3),
            _ => return None,
        })
    }

    /// Its region, if it is on the external bus and not on the CPU's own chip.
    #[inline]
    pub fn region(self) -> Option<Region> {
        match self {
            Self::Spu(_) => Some(Region::Spu),
            Self::Cdrom(_) => Some(Region::Cdrom),
            Self::Terminal => Some(Region::Expansion2),
            Self::Expansion(region) => Some(region),
            _ => None,
        }
    }

    /// Whether an instruction can be fetched from here.
    pub fn can_hold_code(self) -> bool {
        matches!(self, Self::Dma(_) | Self::Spu(_))
    }
}
