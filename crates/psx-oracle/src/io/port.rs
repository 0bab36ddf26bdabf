//! The map of the devices' addresses.

use crate::ram::physical;

/// What answers at an address that is not memory, with the offset from its first register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Port {
    /// Bus timings, the RAM's size and the cache's control: kept, and not obeyed.
    Setting(u32),
    Sio(u32),
    Interrupts(u32),
    Dma(u32),
    Timers(u32),
    Cdrom(u32),
    Gpu(u32),
    Mdec(u32),
    Spu(u32),
    /// The transmitter of a development console's terminal.
    Terminal,

    /// Reads as this and ignores writes.
    Constant(u32),
}

/// The words behind [`Port::Setting`].
pub(super) const SETTINGS: usize = 11;

impl Port {
    /// `None` is a bus error.
    #[inline]
    pub fn of(address: u32) -> Option<Self> {
        if let 0xfffe_0000..0xfffe_0020 | 0xfffe_0100..0xfffe_0140 = address {
            return Some(match address {
                0xfffe_0130 => Self::Setting(40),
                _ => Self::Constant(0),
            });
        }
        let at = physical(address)?;
        Some(match at {
            0x1f00_0000..0x1f80_0000 | 0x1fa0_0000..0x1fc0_0000 => Self::Constant(u32::MAX),
            0x1f80_1000..0x1f80_1024 => Self::Setting(at & 0x3f),
            0x1f80_1040..0x1f80_1050 => Self::Sio(at & 0xf),
            // The link port, with nothing plugged in: always ready to send, never anything to read.
            0x1f80_1054 => Self::Constant(0b101),
            0x1f80_1050..0x1f80_1060 => Self::Constant(0),
            0x1f80_1060..0x1f80_1064 => Self::Setting(36 + (at & 3)),
            0x1f80_1070..0x1f80_1078 => Self::Interrupts(at & 7),
            0x1f80_1080..0x1f80_1100 => Self::Dma(at & 0x7f),
            0x1f80_1100..0x1f80_1130 => Self::Timers(at & 0x3f),
            0x1f80_1130..0x1f80_1140 => Self::Constant(0),
            0x1f80_1800..0x1f80_1804 => Self::Cdrom(at & 3),
            0x1f80_1810..0x1f80_1818 => Self::Gpu(at & 7),
            0x1f80_1820..0x1f80_1828 => Self::Mdec(at & 7),
            0x1f80_1c00..0x1f80_2000 => Self::Spu(at & 0x3ff),
            0x1f80_2023 => Self::Terminal,
            0x1f80_2000..0x1f80_4000 => Self::Constant(u32::MAX),

            _ => return None,
        })
    }

    /// Whether an instruction can be fetched from here.
    pub fn can_hold_code(self) -> bool {
        matches!(self, Self::Dma(_) | Self::Spu(_))
    }
}
