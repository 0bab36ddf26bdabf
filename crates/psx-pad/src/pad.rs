//! What a controller reports in one sample.

use core::ops::{BitOr, BitOrAssign};

use serde::{Deserialize, Serialize};

/// A set of buttons, numbered as in the controller's reply but with 1 for held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Buttons(pub u16);

macro_rules! buttons {
    ($($constant:ident $name:literal $bit:literal,)*) => {
        impl Buttons {
            $(#[doc = concat!("`", $name, "` in a pad script.")]
            pub const $constant: Self = Self(1 << $bit);)*

            /// Every button with its name in a pad script, in the order that scripts are written.
            pub const NAMED: [(&'static str, Self); 16] = [$(($name, Self::$constant)),*];
        }
    };
}

buttons! {
    UP "up" 4, DOWN "down" 6, LEFT "left" 7, RIGHT "right" 5,
    CROSS "cross" 14, CIRCLE "circle" 13, SQUARE "square" 15, TRIANGLE "triangle" 12,
    L1 "l1" 10, R1 "r1" 11, L2 "l2" 8, R2 "r2" 9, L3 "l3" 1, R3 "r3" 2,
    START "start" 3, SELECT "select" 0,
}

impl Buttons {
    /// Nothing held.
    pub const NONE: Self = Self(0);

    /// Whether all of `other` are in the set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The set less `other`.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The word as the controller sends it, with 0 for held.
    pub const fn active_low(self) -> u16 {
        !self.0
    }
}

impl BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Buttons {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// An analog stick, as the two bytes that the controller sends. Right and down are the high end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stick {
    /// 0 is full left.
    pub x: u8,
    /// 0 is full up.
    pub y: u8,
}

impl Stick {
    /// The stick at rest.
    pub const CENTRE: Self = Self { x: 127, y: 127 };

    /// The stick at an offset from its centre, each axis clamped to −127..=128.
    pub fn from_offset(x: i32, y: i32) -> Self {
        let byte = |offset: i32| (offset.clamp(-127, 128) + 127) as u8;
        Self {
            x: byte(x),
            y: byte(y),
        }
    }

    /// The offset from the centre, each axis −127..=128.
    pub fn offset(self) -> (i32, i32) {
        (i32::from(self.x) - 127, i32::from(self.y) - 127)
    }
}

impl Default for Stick {
    fn default() -> Self {
        Self::CENTRE
    }
}

/// One sample of a controller. A digital pad is one whose sticks stay at the centre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pad {
    /// The buttons held.
    pub buttons: Buttons,
    /// The left stick.
    pub stick: Stick,
    /// The right stick.
    pub right_stick: Stick,
}

impl Pad {
    /// Nothing held, and both sticks at rest.
    pub const IDLE: Self = Self::holding(Buttons::NONE);

    /// `buttons` held, and both sticks at rest.
    pub const fn holding(buttons: Buttons) -> Self {
        Self {
            buttons,
            stick: Stick::CENTRE,
            right_stick: Stick::CENTRE,
        }
    }

    /// Whether either stick is off its centre, which a digital pad cannot report.
    pub fn is_analog(self) -> bool {
        self.stick != Stick::CENTRE || self.right_stick != Stick::CENTRE
    }

    /// Whether a stick is moved or clicked.
    pub fn needs_sticks(self) -> bool {
        self.is_analog() || self.buttons.contains(Buttons::L3) || self.buttons.contains(Buttons::R3)
    }
}

impl From<Buttons> for Pad {
    fn from(buttons: Buttons) -> Self {
        Self::holding(buttons)
    }
}
