//! The pad, as the rules see it on one frame.

use psx_math::{ONE, Vec3};
use psx_pad::{Buttons, Pad};

use crate::level::Button;

/// An analog byte this near its centre is at rest.
const DEAD_ZONE: i32 = 24;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Input {
    pub held: Buttons,
    /// The buttons that have gone down since the pad was last heeded.
    pub pressed: Buttons,
    /// ±4096 on each axis, with right as +x and up as +z.
    pub stick: Vec3,
}

impl Input {
    pub fn new(pad: Pad, held_before: Buttons) -> Self {
        Self {
            held: pad.buttons,
            pressed: pad.buttons.without(held_before),
            stick: stick(pad),
        }
    }

    pub fn holds(&self, button: Button) -> bool {
        self.held.contains(button.on_pad())
    }

    pub fn presses(&self, button: Button) -> bool {
        self.pressed.contains(button.on_pad())
    }
}

impl Button {
    pub(crate) fn on_pad(self) -> Buttons {
        match self {
            Self::Jump => Buttons::CROSS,
            Self::Walk => Buttons::SQUARE,
            Self::Grab => Buttons::CIRCLE,
            Self::Action => Buttons::TRIANGLE,
        }
    }
}

/// Each axis takes the larger of the analog stick and the direction buttons.
#[doc(alias = "0x8001a888")]
fn stick(pad: Pad) -> Vec3 {
    let axis = |low: Buttons, high: Buttons, analog: i32| {
        let digital =
            ONE * (i32::from(pad.buttons.contains(high)) - i32::from(pad.buttons.contains(low)));
        let live = analog.signum() * (analog.abs() - DEAD_ZONE).max(0);
        let analog = (live * 127 / (127 - DEAD_ZONE) * ONE / 127).clamp(-ONE, ONE);
        if analog.abs() > digital.abs() {
            analog
        } else {
            digital
        }
    };
    let (x, y) = pad.stick.offset();
    Vec3::new(
        axis(Buttons::LEFT, Buttons::RIGHT, x),
        0,
        -axis(Buttons::UP, Buttons::DOWN, y),
    )
}

#[cfg(test)]
mod tests {
    use psx_pad::Stick;

    use super::*;

    fn analog(x: i32, y: i32) -> Pad {
        Pad {
            stick: Stick::from_offset(x, y),
            ..Pad::IDLE
        }
    }

    #[test]
    fn the_analog_stick_has_a_dead_zone_and_reaches_full() {
        assert_eq!(stick(analog(24, -24)), Vec3::ZERO);
        assert_eq!(stick(analog(27, 0)), Vec3::new(96, 0, 0));
        assert_eq!(stick(analog(128, -127)), Vec3::new(4096, 0, 4096));
    }

    #[test]
    fn each_axis_takes_the_larger_of_stick_and_direction_buttons() {
        let pad = Pad {
            buttons: Buttons::DOWN,
            ..analog(-60, -60)
        };
        assert_eq!(stick(pad), Vec3::new(-1419, 0, -4096));
    }
}
