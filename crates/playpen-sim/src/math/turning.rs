//! Turning from one heading to another.

use psx_math::{Heading, Turn};

/// How the game turns a [`Heading`].
pub trait Turning: Sized {
    /// The turn from `self` to `wanted`, the short way round.
    ///
    /// Exactly half a turn keeps its sign, so a body facing 0 and asked for 2048 turns through 1024.
    #[doc(alias = "0x8005bc80")]
    fn turn_to(self, wanted: Self) -> Turn;

    /// The heading after turning toward `wanted` by at most `limit`.
    #[must_use]
    fn toward(self, wanted: Self, limit: Turn) -> Self;
}

impl Turning for Heading {
    #[inline]
    fn turn_to(self, wanted: Self) -> Turn {
        Turn(match wanted.get() - self.get() {
            difference @ 2049.. => difference - 4096,
            difference @ ..-2048 => difference + 4096,
            difference => difference,
        })
    }

    #[inline]
    fn toward(self, wanted: Self, limit: Turn) -> Self {
        let limit = Turn(limit.size());
        self + self.turn_to(wanted).clamp(-limit, limit)
    }
}
