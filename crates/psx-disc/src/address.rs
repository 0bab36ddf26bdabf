//! The two ways to name a sector.

use std::fmt;
use std::ops::{Add, AddAssign};

use serde::{Deserialize, Serialize};

/// A sector's number, as ISO 9660 counts: 0 is the start of track 1, at 00:02:00.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Lba(pub u32);

impl Lba {
    /// The sector's time from the start of the disc.
    pub fn msf(self) -> Msf {
        Msf::from_sectors(self.0.saturating_add(Msf::LEAD_IN))
    }
}

impl Add<u32> for Lba {
    type Output = Self;

    /// Saturates, so that a number from a damaged directory stays off the disc.
    fn add(self, sectors: u32) -> Self {
        Self(self.0.saturating_add(sectors))
    }
}

impl AddAssign<u32> for Lba {
    fn add_assign(&mut self, sectors: u32) {
        *self = *self + sectors;
    }
}

impl fmt::Display for Lba {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A time in minutes, seconds and sectors, of which a second has 75.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Msf {
    /// 0 to 99.
    pub minute: u8,
    /// 0 to 59.
    pub second: u8,
    /// 0 to 74.
    pub frame: u8,
}

impl Msf {
    /// The sectors that come before [`Lba`] 0.
    pub const LEAD_IN: u32 = 150;

    /// The time that `sectors` take. Minutes wrap at 100.
    pub fn from_sectors(sectors: u32) -> Self {
        Self {
            minute: (sectors / (60 * 75) % 100) as u8,
            second: (sectors / 75 % 60) as u8,
            frame: (sectors % 75) as u8,
        }
    }

    /// The time as a count of sectors.
    pub fn sectors(self) -> u32 {
        (u32::from(self.minute) * 60 + u32::from(self.second)) * 75 + u32::from(self.frame)
    }

    /// The sector at this time, unless it is before 00:02:00.
    pub fn lba(self) -> Option<Lba> {
        self.sectors().checked_sub(Self::LEAD_IN).map(Lba)
    }

    /// Reads the three bytes that sector headers and the drive use, if they are a valid time.
    pub fn from_bcd([minute, second, frame]: [u8; 3]) -> Option<Self> {
        Some(Self {
            minute: from_bcd(minute)?,
            second: from_bcd(second).filter(|&second| second < 60)?,
            frame: from_bcd(frame).filter(|&frame| frame < 75)?,
        })
    }

    /// The three bytes that sector headers and the drive use.
    pub fn to_bcd(self) -> [u8; 3] {
        [self.minute, self.second, self.frame].map(to_bcd)
    }
}

impl fmt::Display for Msf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}:{:02}", self.minute, self.second, self.frame)
    }
}

/// The value of two decimal digits packed in a byte, if both are digits.
pub fn from_bcd(byte: u8) -> Option<u8> {
    (byte >> 4 < 10 && byte & 15 < 10).then(|| (byte >> 4) * 10 + (byte & 15))
}

/// A value's last two decimal digits, packed in a byte.
pub fn to_bcd(value: u8) -> u8 {
    ((value / 10 % 10) << 4) | (value % 10)
}
