//! What the shell does with each input.

use playpen_content::Result;
use playpen_render::{Canvas, Rect};
use playpen_sim::Progress;
use playpen_sim::level::LevelNumber;

use super::menu::{Dial, Item, Menu, Move, Page};
use super::{Mode, Request, Shell, pages};
use crate::input::{Action, Control, Device, Input, Key};
use crate::sound::Effect;
use crate::ui::Layout;
use crate::{Settings, SettingsChange};

/// Seconds for which a card that came up by itself cannot be dismissed, by a press meant for the game.
const GRACE: f32 = 0.35;

impl Shell {
    /// Takes in one thing that has happened.
    pub fn input(&mut self, input: Input) {
        match input {
            Input::Press(control) => self.press(control),
            Input::Focus(true) if self.mode == Mode::Title => self.requests.push(Request::ReadSave),
            Input::Focus(true) => {}
            Input::Release(control) => self.controls.release(control),
            Input::Stick(push) => {
                self.controls.stick = push;
                if push.length() > 0.5 {
                    self.controls.device = Device::Gamepad;
                }
            }
            Input::PadConnected(style) => {
                self.controls.style = style;
                self.tell("A gamepad is plugged in");
            }
            Input::PadDisconnected => {
                self.controls.release_all(Device::Gamepad);
                if self.controls.device == Device::Gamepad {
                    self.controls.device = Device::Keyboard;
                    self.pause();
                }
                self.tell("A gamepad was unplugged");
            }
            Input::Focus(false) => {
                self.controls.release_all(Device::Keyboard);
                self.pause();
            }
            Input::Resized(size) => self.size = size,
            Input::Pointer(pixel) => {
                self.pointer = pixel / self.size.height() as f32 * Canvas::new(self.size).size().y;
                if let Some((row, ..)) = self.row_at_pointer() {
                    self.choose(row);
                }
            }
            Input::Click => self.click(),
            Input::Scroll(up) => self.navigate(if up { Move::Up } else { Move::Down }),
        }
    }

    fn press(&mut self, control: Control) {
        let was_down = self.controls.held().contains(&control);
        self.controls.press(control);
        if was_down {
            return;
        }
        let action = self.kept.settings.bindings.action(control);
        if let Some(menu) = self.menus.last_mut()
            && let Page::Controls(device) = menu.page
            && let Some(action) = menu.listening
        {
            menu.listening = None;
            self.controls.release(control);
            if Control::all(device).contains(&control) {
                self.change_settings(|settings| settings.bindings.rebind(action, control));
            }
        } else if let Some(step) = self.page().and(Move::of(control, &self.kept.settings)) {
            self.navigate(step);
        } else if action == Some(Action::Fullscreen) {
            self.turn(Dial::Fullscreen, 1.0);
        } else if action == Some(Action::Pause) || control == Key::Escape.into() {
            self.pause();
        } else if action == Some(Action::QuickLoad)
            && (self.is_in_play() || self.page() == Some(Page::Results))
        {
            self.quick_load();
        } else if self.is_in_play() {
            match action {
                Some(Action::QuickSave) => self.quick_save(),
                Some(Action::Overlay) => self.overlay ^= true,
                Some(Action::Freeze) => self.playing.frozen ^= true,
                Some(Action::Advance) => self.advance_one_frame(),
                _ => {}
            }
        }
    }

    pub(super) fn is_in_play(&self) -> bool {
        self.menus.is_empty() && self.run().game().exit().is_none()
    }

    fn advance_one_frame(&mut self) {
        // The first press only freezes.
        if !self.playing.frozen {
            self.playing.frozen = true;
            return;
        }
        self.playing.session.assisted = true;
        let stepped = self.playing.step(&mut self.controls, &self.kept.settings);
        let result = stepped.map(|sounds| self.after_steps(sounds));
        self.recover(result);
    }

    fn pause(&mut self) {
        if self.is_in_play() {
            self.open(Page::Pause);
            if self.recording {
                self.keep_progress();
            }
        }
    }

    pub(super) fn open(&mut self, page: Page) {
        self.repeater.ignore_held();
        self.menus.push(Menu::new(page));
    }

    fn close_page(&mut self) {
        self.menus.pop();
        self.controls.keep_only_moves(&self.kept.settings);
    }

    /// The items of the page on top, and where its rows are.
    fn laid_out(&self) -> Option<(Menu, Vec<Item>, Layout)> {
        let menu = *self.menus.last().filter(|menu| menu.listening.is_none())?;
        let contents = pages::contents(self, &menu);
        let room = Canvas::new(self.size).size();
        let layout = contents.card.layout(room, menu.first, self.keys());
        Some((menu, contents.items, layout))
    }

    pub(super) fn navigate(&mut self, step: Move) {
        let Some((menu, items, _)) = self.laid_out() else {
            return;
        };
        if matches!(menu.page, Page::Goal | Page::Results | Page::Ending) && menu.age < GRACE {
            return;
        }
        let count = items.len();
        match (step, items[menu.chosen.min(count - 1)]) {
            (Move::Up, _) => self.choose((menu.chosen + count - 1) % count),
            (Move::Down, _) => self.choose((menu.chosen + 1) % count),
            (Move::Left, Item::Turn(dial)) => self.turn(dial, -1.0),
            (Move::Right, Item::Turn(dial)) => self.turn(dial, 1.0),
            (Move::Accept, item) => {
                let result = self.accept(item);
                self.recover(result);
            }
            (Move::Back, _) if items.contains(&Item::Close) => {
                self.sound(Effect::MenuBack);
                self.close_page();
            }
            (Move::Back, _) => self.choose(count - 1),
            (Move::Left | Move::Right, _) => {}
        }
    }

    fn choose(&mut self, row: usize) {
        let shown = self
            .laid_out()
            .map_or(0, |(_, _, layout)| layout.rows.len());
        if let Some(menu) = self.menus.last_mut().filter(|menu| menu.chosen != row) {
            menu.choose(row, shown);
            self.sound(Effect::MenuMove);
        }
    }

    fn row_at_pointer(&self) -> Option<(usize, Rect, Item)> {
        let (_, items, layout) = self.laid_out()?;
        let mut rows = layout.rows.into_iter();
        let (row, rect) = rows.find(|(_, rect)| rect.contains(self.pointer))?;
        Some((row, rect, items[row]))
    }

    fn click(&mut self) {
        let Some((row, rect, item)) = self.row_at_pointer() else {
            return;
        };
        self.choose(row);
        let track = Layout::track(rect);
        let share = (self.pointer.x - track.corner().x) / track.size.x;
        match item {
            Item::Turn(Dial::Picture | Dial::Fullscreen) => self.navigate(Move::Accept),
            Item::Turn(dial) if track.grown(24.0).contains(self.pointer) => {
                self.change_settings(|settings| dial.slide(settings, share));
            }
            Item::Turn(_) => {}
            _ => self.navigate(Move::Accept),
        }
    }

    fn accept(&mut self, item: Item) -> Result<()> {
        if !matches!(item, Item::Turn(_) | Item::ResetBindings(_)) {
            self.sound(Effect::MenuChoose);
        }
        match item {
            Item::Continue if let Some((level, progress)) = self.kept.save.game.clone() => {
                self.travel(Mode::Saved, level, progress)?;
            }
            Item::Continue | Item::NewGame => {
                self.kept.save.game = None;
                self.keep_save();
                self.travel(Mode::Saved, LevelNumber::HUB, Progress::default())?;
            }
            Item::ToTitle => {
                self.keep_progress();
                self.requests.push(Request::ReadSave);
                self.playing.frozen = false;
                self.travel(Mode::Title, LevelNumber::HUB, Progress::default())?;
            }
            Item::NextLevel => self.arrive()?,
            Item::Restart => self.restart()?,
            Item::GoHome => self.go_home()?,
            Item::Quit => self.close(),
            Item::Open(page) => self.open(page),
            Item::Close => self.close_page(),
            Item::Turn(dial) => self.turn(dial, 1.0),
            Item::ResetBindings(device) => {
                self.change_settings(|settings| settings.bindings.reset(device))
            }
            Item::Bind(action) => {
                if let Some(menu) = self.menus.last_mut() {
                    menu.listening = Some(action);
                }
            }
        }
        Ok(())
    }

    fn turn(&mut self, dial: Dial, notches: f32) {
        self.change_settings(|settings| dial.turn(settings, notches));
    }

    fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        let before = self.kept.settings.clone();
        change(&mut self.kept.settings);
        if self.kept.settings != before {
            let after = self.kept.settings.clone();
            let change = Box::new(SettingsChange { before, after });
            self.requests.push(Request::KeepSettings(change));
            self.sound(Effect::MenuMove);
        }
    }
}
