//! What each key and button does.

use psx_pad::Buttons;

use super::{Button, Control, Device, Key};

macro_rules! actions {
    ($($action:ident $name:literal $label:literal $pad:ident [$($key:ident)*] [$($button:ident)*],)*) => {
        /// Something that a key or a button can be bound to.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
                pub enum Action {
            $(#[doc = $label] $action,)*
        }

        impl Action {
            /// All of them, in the order that they are listed in.
            pub const ALL: &[Self] = &[$(Self::$action),*];

            /// Its name in the settings and in a level's messages.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// What a player is shown.
            pub fn label(self) -> &'static str {
                [$($label),*][self as usize]
            }

            /// The console's button that it holds, if the game sees it at all.
            pub(crate) fn on_pad(self) -> Buttons {
                [$(Buttons::$pad),*][self as usize]
            }
        }

        impl Default for Bindings {
            fn default() -> Self {
                Self(vec![$(vec![$(Key::$key.into(),)* $(Button::$button.into(),)*]),*])
            }
        }
    };
}

actions! {
    Up "up" "Move away" UP [ArrowUp KeyW] [Up],
    Down "down" "Move nearer" DOWN [ArrowDown KeyS] [Down],
    Left "left" "Move left" LEFT [ArrowLeft KeyA] [Left],
    Right "right" "Move right" RIGHT [ArrowRight KeyD] [Right],
    Jump "jump" "Jump" CROSS [Space] [South],
    Grab "grab" "Pick up, put down" CIRCLE [KeyF KeyX] [East],
    Use "use" "Use, throw" TRIANGLE [KeyE KeyC] [North],
    Walk "walk" "Walk" SQUARE [ShiftLeft ShiftRight] [West],
    Camera "camera" "Camera behind" R1 [KeyR KeyV] [RightShoulder],
    LookLeft "look-left" "Look left" L2 [Digit1] [LeftTrigger],
    LookUp "look-up" "Look up" L1 [Digit2] [LeftShoulder],
    LookRight "look-right" "Look right" R2 [Digit3] [RightTrigger],
    Pause "pause" "Pause" NONE [KeyP] [Start],
    Rewind "rewind" "Rewind" NONE [Backspace] [Select],
    QuickSave "quick-save" "Quick save" NONE [F5] [],
    QuickLoad "quick-load" "Quick load" NONE [F9] [],
    Freeze "freeze" "Freeze, unfreeze" NONE [Comma] [],
    Advance "advance" "Advance a frame" NONE [Period] [],
    Overlay "overlay" "Show collision" NONE [F3] [],
    Fullscreen "fullscreen" "Full screen" NONE [F11] [],
}

impl Action {
    pub(crate) const MOVES: [Self; 4] = [Self::Up, Self::Left, Self::Down, Self::Right];
}

/// The controls of each action. No control has two actions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bindings(Vec<Vec<Control>>);

impl Bindings {
    /// An action's controls on one device, the one to tell the player of first.
    pub fn of(&self, action: Action, device: Device) -> impl Iterator<Item = Control> {
        let controls = self.0[action as usize].iter().copied();
        controls.filter(move |control| control.device() == device)
    }

    /// What a control does.
    pub fn action(&self, control: Control) -> Option<Action> {
        let mut actions = Action::ALL.iter().copied();
        actions.find(|action| self.0[*action as usize].contains(&control))
    }

    /// Makes `controls` an action's only ones on `device`, taking them from any other.
    pub fn set(&mut self, action: Action, device: Device, controls: &[Control]) {
        for bound in &mut self.0 {
            bound.retain(|control| !controls.contains(control));
        }
        let bound = &mut self.0[action as usize];
        bound.retain(|control| control.device() != device);
        bound.extend(controls);
        bound.sort_by_key(|control| control.device() == Device::Gamepad);
    }

    /// Makes `control` an action's first. An action that this leaves with none gets the one that it
    /// replaces, so that nothing becomes impossible.
    pub fn rebind(&mut self, action: Action, control: Control) {
        let device = control.device();
        let robbed = self.action(control);
        let mut own: Vec<Control> = self.of(action, device).collect();
        let replaced = (robbed != Some(action) && !own.is_empty()).then(|| own.remove(0));
        own.retain(|other| *other != control);
        own.insert(0, control);
        self.set(action, device, &own);
        if let Some(robbed) = robbed
            && self.of(robbed, device).next().is_none()
        {
            self.set(robbed, device, replaced.as_slice());
        }
    }

    /// Puts a device's controls back as they came.
    pub fn reset(&mut self, device: Device) {
        let usual = Self::default();
        for action in Action::ALL {
            let controls: Vec<_> = usual.of(*action, device).collect();
            self.set(*action, device, &controls);
        }
    }
}
