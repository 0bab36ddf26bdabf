//! The arc cosine, whose table belongs to the game and not to the SDK.

use alloc::vec::Vec;

use psx_math::{Angles, Heading, ONE, Vec3};
use serde::{Deserialize, Serialize};

static ARC_COSINE: [i16; ArcCosine::LEN] = include!(concat!(env!("OUT_DIR"), "/arc_cosine.rs"));

/// An arc cosine table: entry `k` is the angle whose cosine is `(4096 − k) / 4096`.
///
/// The default is computed, rounding to nearest. How the game's own table was rounded is not known,
/// so a reader of its executable should supply that with [`Self::from_table`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ArcCosine {
    /// Empty for the default.
    supplied: Vec<i16>,
}

impl ArcCosine {
    /// The number of entries.
    pub const LEN: usize = 4097;

    /// Uses the given entries.
    pub fn from_table(table: &[i16; Self::LEN]) -> Self {
        Self {
            supplied: if *table == ARC_COSINE {
                Vec::new()
            } else {
                table.to_vec()
            },
        }
    }

    /// The entries in use.
    #[inline]
    pub fn table(&self) -> &[i16; Self::LEN] {
        self.supplied.as_slice().try_into().unwrap_or(&ARC_COSINE)
    }

    /// The angle, 0..=2048, of a cosine clamped to ±4096.
    #[doc(alias = "0x80021500")]
    #[inline]
    pub fn acos(&self, cosine: i32) -> i32 {
        let cosine = cosine.clamp(-ONE, ONE);
        let entry = i32::from(self.table()[(ONE - cosine.abs()) as usize]);
        match cosine {
            1.. => entry,
            0 => 1024,
            _ => 2048 - entry,
        }
    }

    /// The angle, −1024..=1024, of a sine clamped to ±4096.
    #[doc(alias = "0x80021460")]
    #[inline]
    pub fn asin(&self, sine: i32) -> i32 {
        1024 - self.acos(sine)
    }

    /// The angles that look along a unit vector, with no roll.
    #[doc(alias = "0x800760f4")]
    pub fn angles_along(&self, unit: Vec3) -> Angles {
        Angles {
            heading: Heading::of(unit),
            pitch: -self.asin(unit.y) as i16,
            roll: 0,
        }
    }
}
