//! The game's random numbers.

use serde::{Deserialize, Serialize};

/// The state of a linear congruential generator that yields a byte a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Random(pub u32);

impl Random {
    /// The state at power-on.
    pub const POWER_ON: Self = Self(0x02dc_f1a5);

    /// The next byte.
    #[doc(alias = "0x8002fb7c")]
    pub fn draw(&mut self) -> u8 {
        self.0 = self.0.wrapping_mul(214_013).wrapping_add(2_531_011);
        (self.0 >> 16) as u8
    }
}

impl Default for Random {
    fn default() -> Self {
        Self::POWER_ON
    }
}
