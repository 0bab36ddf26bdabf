//! The ratio of the CPU's clock to the system's.

use std::fmt;
use std::num::NonZeroU8;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::timing::Ticks;
use crate::time::Cycles;

const ONE: u32 = 1000;

/// How many times as fast as a console's the CPU runs: from 0.01 to 255, to the nearest thousandth.
///
/// ```
/// let mut config = psx_oracle::Config::default();
/// config.overclock = "0.75".parse()?;
/// # Ok::<(), psx_oracle::BadOverclock>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Overclock {
    thousandths: u32,
}

/// Something that is no [`Overclock`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("give a number from 0.01 to 255, such as 2 or 0.75")]
pub struct BadOverclock;

impl Overclock {
    /// The first tick by which `cycles` have passed.
    #[inline]
    pub(crate) fn ticks(self, cycles: Cycles) -> Ticks {
        if self.thousandths == ONE {
            return Ticks(cycles.0);
        }
        let scaled = cycles.0.checked_mul(self.thousandths.into());
        scaled.map_or(Ticks::NEVER, |scaled| Ticks(scaled.div_ceil(ONE.into())))
    }

    /// The whole cycles in `ticks`.
    #[inline]
    pub(crate) fn cycles(self, ticks: Ticks) -> Cycles {
        if self.thousandths == ONE {
            return Cycles(ticks.0);
        }
        Cycles(ticks.0.saturating_mul(ONE.into()) / u64::from(self.thousandths))
    }
}

impl Default for Overclock {
    /// A console's speed.
    fn default() -> Self {
        Self { thousandths: ONE }
    }
}

impl From<NonZeroU8> for Overclock {
    fn from(times: NonZeroU8) -> Self {
        let thousandths = u32::from(times.get()) * ONE;
        Self { thousandths }
    }
}

impl TryFrom<f64> for Overclock {
    type Error = BadOverclock;

    fn try_from(times: f64) -> Result<Self, BadOverclock> {
        if !(0.01..=255.0).contains(&times) {
            return Err(BadOverclock);
        }
        let thousandths = (times * f64::from(ONE)).round() as u32;
        Ok(Self { thousandths })
    }
}

impl FromStr for Overclock {
    type Err = BadOverclock;

    fn from_str(text: &str) -> Result<Self, BadOverclock> {
        text.parse::<f64>().map_err(|_| BadOverclock)?.try_into()
    }
}

impl fmt::Display for Overclock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f64::from(self.thousandths) / f64::from(ONE)).fmt(f)
    }
}
