//! The general registers and their names.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One of the CPU's 32 general registers.
///
/// ```
/// # use psx_oracle::Reg;
/// assert_eq!("$4".parse(), Ok(Reg::A0));
/// assert_eq!(Reg::SP.to_string(), "sp");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reg(u8);

macro_rules! registers {
    ($($constant:ident $name:literal $number:literal,)*) => {
        const NAMES: [&str; 32] = [$($name),*];

        impl Reg {
            $(#[doc = concat!("`", $name, "`, register ", $number, ".")]
            pub const $constant: Self = Self($number);)*
        }
    };
}

registers! {
    ZERO "zero" 0, AT "at" 1, V0 "v0" 2, V1 "v1" 3, A0 "a0" 4, A1 "a1" 5, A2 "a2" 6, A3 "a3" 7,
    T0 "t0" 8, T1 "t1" 9, T2 "t2" 10, T3 "t3" 11, T4 "t4" 12, T5 "t5" 13, T6 "t6" 14, T7 "t7" 15,
    S0 "s0" 16, S1 "s1" 17, S2 "s2" 18, S3 "s3" 19, S4 "s4" 20, S5 "s5" 21, S6 "s6" 22, S7 "s7" 23,
    T8 "t8" 24, T9 "t9" 25, K0 "k0" 26, K1 "k1" 27, GP "gp" 28, SP "sp" 29, FP "fp" 30, RA "ra" 31,
}

impl Reg {
    /// The registers that carry a function's first four arguments.
    pub const ARGUMENTS: [Self; 4] = [Self::A0, Self::A1, Self::A2, Self::A3];

    /// All 32, in the order of their numbers.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..32).map(Self)
    }

    /// The register's number.
    pub const fn index(self) -> usize {
        (self.0 & 31) as usize
    }

    pub(crate) const fn from_field(bits: u32) -> Self {
        Self((bits & 31) as u8)
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[self.index()])
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A name that is no register's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` is not a register; use zero, at, v0-v1, a0-a3, t0-t9, s0-s7, k0-k1, gp, sp, fp, ra or $0-$31"
)]
pub struct UnknownRegister(String);

impl FromStr for Reg {
    type Err = UnknownRegister;

    fn from_str(text: &str) -> Result<Self, UnknownRegister> {
        let lower = text.trim().to_ascii_lowercase();
        let name = lower.strip_prefix('$').unwrap_or(&lower);
        let by_number = || lower.strip_prefix(['$', 'r'])?.parse().ok();
        NAMES
            .iter()
            .position(|&known| known == name)
            .or((name == "s8").then_some(Self::FP.index()))
            .or_else(by_number)
            .filter(|&number| number < 32)
            .map(|number| Self(number as u8))
            .ok_or_else(|| UnknownRegister(text.to_owned()))
    }
}
