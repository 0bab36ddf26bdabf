//! Keys and buttons, and what they are called.

use super::Key;

/// A kind of thing to play with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// The keyboard.
    #[default]
    Keyboard,
    /// Any gamepad.
    Gamepad,
}

/// A gamepad's button, by where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named for its place")]
pub enum Button {
    South,
    East,
    West,
    North,
    LeftShoulder,
    RightShoulder,
    LeftTrigger,
    RightTrigger,
    Select,
    Start,
    LeftStick,
    RightStick,
    Up,
    Down,
    Left,
    Right,
}

/// What is printed on a gamepad's buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PadStyle {
    /// A at the south, as on most.
    #[default]
    Letters,
    /// B at the south.
    SwappedLetters,
    /// A cross at the south.
    Shapes,
}

impl PadStyle {
    /// The style of the gamepads of the maker with this USB number.
    pub fn of_vendor(vendor: u16) -> Self {
        match vendor {
            0x054c => Self::Shapes,
            0x057e => Self::SwappedLetters,
            _ => Self::Letters,
        }
    }
}

/// Each button, its name in the settings, and its label in each [`PadStyle`].
const BUTTONS: [(Button, &str, [&str; 3]); 16] = [
    (Button::South, "south", ["A", "B", "✕"]),
    (Button::East, "east", ["B", "A", "○"]),
    (Button::West, "west", ["X", "Y", "□"]),
    (Button::North, "north", ["Y", "X", "△"]),
    (Button::LeftShoulder, "left-shoulder", ["LB", "L", "L1"]),
    (Button::RightShoulder, "right-shoulder", ["RB", "R", "R1"]),
    (Button::LeftTrigger, "left-trigger", ["LT", "ZL", "L2"]),
    (Button::RightTrigger, "right-trigger", ["RT", "ZR", "R2"]),
    (Button::Select, "select", ["Back", "–", "Select"]),
    (Button::Start, "start", ["Start", "+", "Start"]),
    (Button::LeftStick, "left-stick", ["LS", "LS", "L3"]),
    (Button::RightStick, "right-stick", ["RS", "RS", "R3"]),
    (Button::Up, "up", ["↑"; 3]),
    (Button::Down, "down", ["↓"; 3]),
    (Button::Left, "left", ["←"; 3]),
    (Button::Right, "right", ["→"; 3]),
];

macro_rules! keys {
    ($($key:ident)*) => { &[$(Key::$key),*] };
}

/// The keys that can be bound. Escape is not one, so that there is always a way out.
const KEYS: &[Key] = keys! {
    KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM
    KeyN KeyO KeyP KeyQ KeyR KeyS KeyT KeyU KeyV KeyW KeyX KeyY KeyZ
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    ArrowUp ArrowDown ArrowLeft ArrowRight Space Enter Tab Backspace CapsLock
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight
    Backquote Minus Equal BracketLeft BracketRight Backslash IntlBackslash
    Semicolon Quote Comma Period Slash Insert Delete Home End PageUp PageDown Pause
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
    NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
};

/// A key or a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// A key, by its place on the keyboard.
    Key(Key),
    /// A button of any gamepad.
    Button(Button),
}

impl From<Key> for Control {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<Button> for Control {
    fn from(button: Button) -> Self {
        Self::Button(button)
    }
}

impl Control {
    /// All of a device's that can be bound.
    pub fn all(device: Device) -> Vec<Self> {
        match device {
            Device::Keyboard => KEYS.iter().copied().map(Self::Key).collect(),
            Device::Gamepad => BUTTONS.map(|(button, ..)| Self::Button(button)).into(),
        }
    }

    /// What it is part of.
    pub fn device(self) -> Device {
        match self {
            Self::Key(_) => Device::Keyboard,
            Self::Button(_) => Device::Gamepad,
        }
    }

    /// Its name in the settings, such as `w`, `shift-left` or `south`.
    pub fn name(self) -> String {
        match self {
            Self::Key(key) => words(key).join("-").to_lowercase(),
            Self::Button(button) => {
                let (_, name, _) = BUTTONS[button as usize];
                name.to_owned()
            }
        }
    }

    /// What a player is shown.
    pub fn label(self, style: PadStyle) -> String {
        match self {
            Self::Button(button) => {
                let (.., labels) = BUTTONS[button as usize];
                labels[style as usize].to_owned()
            }
            Self::Key(Key::ArrowUp) => "↑".to_owned(),
            Self::Key(Key::ArrowDown) => "↓".to_owned(),
            Self::Key(Key::ArrowLeft) => "←".to_owned(),
            Self::Key(Key::ArrowRight) => "→".to_owned(),
            Self::Key(Key::Escape) => "Esc".to_owned(),
            Self::Key(Key::ShiftLeft) => "Shift".to_owned(),
            Self::Key(Key::ShiftRight) => "Right Shift".to_owned(),
            Self::Key(key) => words(key).join(" "),
        }
    }
}

/// The words of a key's name in the W3C's list of key codes, less those that only classify it.
fn words(key: Key) -> Vec<String> {
    let code = format!("{key:?}");
    let code = ["Key", "Digit", "Arrow"]
        .iter()
        .fold(&*code, |code, class| code.trim_start_matches(class));
    let mut words: Vec<String> = Vec::new();
    for letter in code.chars() {
        match words.last_mut() {
            Some(word) if !letter.is_uppercase() => word.push(letter),
            _ => words.push(letter.into()),
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_control_of_a_device_has_a_name_of_its_own() {
        for device in [Device::Keyboard, Device::Gamepad] {
            let all = Control::all(device);
            let names: std::collections::BTreeSet<_> =
                all.iter().map(|control| control.name()).collect();
            assert_eq!(names.len(), all.len());
        }
        for (index, (button, ..)) in BUTTONS.into_iter().enumerate() {
            assert_eq!(button as usize, index);
        }
        let keys = [
            Key::KeyK,
            Key::Digit7,
            Key::ArrowUp,
            Key::ShiftLeft,
            Key::F10,
        ];
        assert_eq!(
            keys.map(|key| Control::Key(key).name()),
            ["k", "7", "up", "shift-left", "f10"]
        );
    }
}
