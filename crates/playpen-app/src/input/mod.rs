//! What the player does: keys, gamepads and the pointer, and the pad that they add up to.

mod bindings;
mod controls;
mod names;

use glam::Vec2;
pub use keyboard_types::Code as Key;
use playpen_render::Size;

pub use self::bindings::{Action, Bindings};
pub(crate) use self::controls::Controls;
pub use self::names::{Button, Control, Device, PadStyle};

/// One thing that happens to the window or to a gamepad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// A key or a button went down.
    Press(Control),
    /// It came up.
    Release(Control),
    /// The left stick moved. Each axis runs from −1 to 1, right and down being positive.
    Stick(Vec2),
    /// A gamepad was plugged in, or was there at the start.
    PadConnected(PadStyle),
    /// A gamepad was pulled out.
    PadDisconnected,
    /// The pointer moved to this pixel.
    Pointer(Vec2),
    /// Its main button went down.
    Click,
    /// Its wheel turned by one line, up if true.
    Scroll(bool),
    /// The window gained or lost the keyboard.
    Focus(bool),
    /// The window is now this size.
    Resized(Size),
}
