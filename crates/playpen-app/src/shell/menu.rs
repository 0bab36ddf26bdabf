//! The pages that lie over the game, and moving about on one.

use glam::Vec2;
use playpen_render::Look;

use crate::Settings;
use crate::input::{Action, Button, Control, Controls, Device, Key};
use crate::ui::Setting;

/// Seconds for which a direction is held before it repeats, and between repeats.
const REPEAT_DELAY: f32 = 0.4;
const REPEAT_PERIOD: f32 = 0.1;
/// How far the stick must be pushed to count as a direction.
const FIRM_PUSH: f32 = 0.6;

/// A page over the game. While there is one, play waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    /// The first that a player sees.
    Title,
    /// Asks before a new game replaces the saved one.
    StartAgain,
    /// What is to be done in a level.
    Goal,
    /// The game is paused.
    Pause,
    /// How a level ended.
    Results,
    /// The game has been won.
    Ending,
    /// The settings.
    Options,
    /// What a device's keys or buttons do.
    Controls(Device),
    /// Who made it.
    Credits,
}

/// What a row of a page does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Item {
    Continue,
    NewGame,
    Open(Page),
    Close,
    NextLevel,
    Restart,
    GoHome,
    ToTitle,
    Quit,
    Turn(Dial),
    Bind(Action),
    ResetBindings(Device),
}

/// An open page.
#[derive(Clone, Copy, Debug)]
pub(super) struct Menu {
    pub page: Page,
    pub chosen: usize,
    /// The first row that is shown.
    pub first: usize,
    /// Seconds since it opened.
    pub age: f32,
    /// The next key or button is to be bound to this.
    pub listening: Option<Action>,
}

impl Menu {
    pub fn new(page: Page) -> Self {
        Self {
            page,
            chosen: 0,
            first: 0,
            age: 0.0,
            listening: None,
        }
    }

    /// Chooses a row, and scrolls to it if only `shown` fit.
    pub fn choose(&mut self, row: usize, shown: usize) {
        self.chosen = row;
        self.first = self
            .first
            .clamp((row + 1).saturating_sub(shown.max(1)), row);
    }
}

/// What a control means on a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Move {
    Up,
    Down,
    Left,
    Right,
    Accept,
    Back,
}

impl Move {
    /// The arrows, Enter, Escape and their like always work, whatever has been bound.
    pub fn of(control: Control, settings: &Settings) -> Option<Self> {
        use Control::{Button as B, Key as K};
        Some(match (control, settings.bindings.action(control)) {
            (K(Key::ArrowUp) | B(Button::Up), _) => Self::Up,
            (K(Key::ArrowDown) | B(Button::Down), _) => Self::Down,
            (K(Key::ArrowLeft) | B(Button::Left), _) => Self::Left,
            (K(Key::ArrowRight) | B(Button::Right), _) => Self::Right,
            (K(Key::Enter | Key::NumpadEnter | Key::Space) | B(Button::South), _) => Self::Accept,
            (K(Key::Escape) | B(Button::East), _) | (_, Some(Action::Pause)) => Self::Back,
            (_, Some(Action::Up)) => Self::Up,
            (_, Some(Action::Down)) => Self::Down,
            (_, Some(Action::Left)) => Self::Left,
            (_, Some(Action::Right)) => Self::Right,
            (_, Some(Action::Jump | Action::Use)) => Self::Accept,
            _ => return None,
        })
    }

    fn of_stick(push: Vec2) -> Option<Self> {
        if push.length() <= FIRM_PUSH {
            None
        } else if push.x.abs() > push.y.abs() {
            Some(if push.x > 0.0 {
                Self::Right
            } else {
                Self::Left
            })
        } else {
            Some(if push.x + push.y > 0.0 {
                Self::Down
            } else {
                Self::Up
            })
        }
    }
}

/// Turns a held direction into a run of moves.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Repeater {
    held: Option<Move>,
    wait: f32,
}

impl Repeater {
    pub fn advance(
        &mut self,
        seconds: f32,
        controls: &Controls,
        settings: &Settings,
    ) -> Option<Move> {
        let newest_first = controls.held().iter().rev();
        let mut keys = newest_first.filter_map(|control| Move::of(*control, settings));
        let key = keys.find(|step| !matches!(step, Move::Accept | Move::Back));
        let held = key.or(Move::of_stick(controls.stick));
        if self.held != held {
            self.held = held;
            self.wait = REPEAT_DELAY;
            // A key has moved once already, when it was pressed.
            return if key.is_some() { None } else { held };
        }
        self.wait -= seconds;
        if self.wait > 0.0 {
            return None;
        }
        self.wait = REPEAT_PERIOD;
        held
    }

    /// Ignores the direction that is held now, which was meant for the game.
    pub fn ignore_held(&mut self) {
        self.wait = f32::INFINITY;
    }
}

/// A setting that is changed on the options page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dial {
    Music,
    Sounds,
    Picture,
    Fullscreen,
    DeadZone,
    StickRange,
}

impl Dial {
    const NOTCH: f32 = 5.0;

    /// Its number and the ends of its slider, if it has one.
    fn slider(self, settings: &mut Settings) -> Option<(&mut u8, f32, f32)> {
        let (number, range) = match self {
            Self::Music => (&mut settings.music, Settings::VOLUMES),
            Self::Sounds => (&mut settings.sounds, Settings::VOLUMES),
            Self::DeadZone => (&mut settings.dead_zone, Settings::DEAD_ZONES),
            Self::StickRange => (&mut settings.stick_range, Settings::STICK_RANGES),
            Self::Picture | Self::Fullscreen => return None,
        };
        Some((number, (*range.start()).into(), (*range.end()).into()))
    }

    pub fn shown(self, settings: &Settings) -> Setting {
        match self.slider(&mut settings.clone()) {
            Some((number, lo, hi)) => {
                Setting::Slider((f32::from(*number) - lo) / (hi - lo), *number)
            }
            None if self == Self::Fullscreen => {
                Setting::Word(if settings.fullscreen { "On" } else { "Off" })
            }
            None if settings.picture == Look::Sharp => Setting::Word("Sharp"),
            None => Setting::Word("Dithered"),
        }
    }

    /// Moves a slider by some notches, or flips a switch.
    pub fn turn(self, settings: &mut Settings, notches: f32) {
        if let Some((number, lo, hi)) = self.slider(settings) {
            *number = (f32::from(*number) + notches * Self::NOTCH).clamp(lo, hi) as u8;
        } else if self == Self::Fullscreen {
            settings.fullscreen ^= true;
        } else {
            settings.picture = match settings.picture {
                Look::Sharp => Look::Dithered,
                Look::Dithered => Look::Sharp,
            };
        }
    }

    /// Puts a slider at the notch nearest a share of its length.
    pub fn slide(self, settings: &mut Settings, share: f32) {
        if let Some((number, lo, hi)) = self.slider(settings) {
            *number = (lo + ((hi - lo) * share.clamp(0.0, 1.0) / Self::NOTCH).round() * Self::NOTCH)
                as u8;
        }
    }
}
