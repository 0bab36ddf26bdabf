//! From level to level: arriving, playing, leaving, and what is saved on the way.

use std::sync::Arc;
use std::time::Duration;

use playpen_content::{Departure, Library, Result, Verdict};
use playpen_sim::level::LevelNumber;
use playpen_sim::{Exit, Outcome, Progress};

use super::menu::{Menu, Page};
use super::view::IRIS;
use super::{Mode, Request, Shell, describe};
use crate::input::Controls;
use crate::session::Session;
use crate::sound::Effect;
use crate::{Save, SaveChange, ui};

/// Seconds from a win or a loss to its card.
const AFTERGLOW: f32 = 1.4;
/// Seconds for which a replay shows a card.
const GLANCE: f32 = 2.5;
/// Frames between the times that a recording or new progress is stored: all that a kill can lose.
const AUTOSAVE_FRAMES: usize = 30;

impl Shell {
    /// Takes up a library that has been read again, or shows why it could not be. A recording or a
    /// replay keeps to the levels that it began with.
    pub fn reload(&mut self, library: Result<Arc<dyn Library>>) {
        if self.recording || self.playing.is_replaying() {
            return;
        }
        match library.and_then(|library| self.playing.session.reloaded(library)) {
            Ok(session) => {
                self.library = Arc::clone(session.run().library());
                self.carry_on_in(session);
                self.source_error = None;
                self.tell("Reloaded");
            }
            Err(error) => {
                let words = Some(describe(&error));
                if self.source_error != words {
                    self.source_error = words;
                    self.requests.push(Request::Report(error));
                }
            }
        }
    }

    /// Takes up the save as it is now stored, unless a game is being played.
    pub fn adopt(&mut self, save: Save) {
        if self.mode == Mode::Title {
            self.stored_save = save.clone();
            self.kept.save = save;
        }
    }

    /// Asks for all that should be kept to be stored, and then to quit.
    pub fn close(&mut self) {
        self.keep_progress();
        self.requests.push(Request::Quit);
    }

    pub(super) fn play_on(&mut self, elapsed: Duration, seconds: f32) -> Result<()> {
        let exit = self.run().game().exit();
        let settings = &self.kept.settings;
        if self.mode == Mode::Title {
            self.playing
                .advance(elapsed, &mut Controls::default(), settings)?;
            self.playing.presentation.advance(seconds);
        } else if let Some(exit) = exit {
            self.playing.presentation.advance(seconds);
            self.since_exit += seconds;
            self.see_out(exit)?;
        } else if self.menus.is_empty() {
            let frames = self.playing.session.frames();
            let replaying = self.playing.is_replaying();
            let sounds = self
                .playing
                .advance(elapsed, &mut self.controls, settings)?;
            if !self.playing.frozen {
                self.playing.presentation.advance(seconds);
            }
            self.playing.presentation.read_for(seconds);
            self.after_steps(sounds);
            let is_due =
                frames / AUTOSAVE_FRAMES != self.playing.session.frames() / AUTOSAVE_FRAMES;
            if is_due && (self.recording || self.has_new_progress()) {
                self.keep_progress();
            }
            // Word of a departure matters more.
            let is_quiet = self.notice_left <= 0.0;
            if is_quiet && replaying && !self.playing.is_replaying() && self.is_in_play() {
                self.tell("The replay is over: it's your turn");
            }
            // A pad that stops short departs on the frame after its last.
            let is_reached = |departure: &mut Departure| {
                departure.frame <= self.playing.session.frames() || !self.playing.is_replaying()
            };
            if let Some(departure) = self.departure.take_if(is_reached) {
                self.tell_at_length(&departure.to_string());
            }
        }
        if let [Menu { page, age, .. }] = self.menus[..]
            && self.playing.is_replaying()
            && age > GLANCE
        {
            match page {
                Page::Goal => self.menus.clear(),
                Page::Results if !self.run().is_over() => self.arrive()?,
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn after_steps(&mut self, sounds: Vec<Request>) {
        self.hear(sounds);
        let Some(exit) = self.run().game().exit() else {
            return;
        };
        let name = self.run().level().name.clone();
        let time = self.run().game().time();
        let counts =
            exit.outcome == Outcome::Won && !self.playing.session.assisted && !self.replayed;
        let best = self.kept.save.best_times.get(&name);
        self.new_best = counts && best.is_none_or(|best| time < *best);
        if self.new_best {
            self.kept.save.best_times.insert(name, time);
        }
        self.since_exit = 0.0;
        self.keep_progress();
    }

    /// Once a level's end has been seen for long enough, goes on to its card or the next level.
    fn see_out(&mut self, exit: Exit) -> Result<()> {
        if exit.outcome == Outcome::Left && !self.run().is_over() {
            if self.since_exit >= IRIS {
                self.arrive()?;
            }
        } else if self.menus.is_empty() && self.since_exit >= AFTERGLOW {
            self.open(match exit.to {
                Some(_) => Page::Results,
                None => Page::Ending,
            });
        }
        Ok(())
    }

    /// Begins the level that the session is at the start of, or that its exit leads to.
    pub(super) fn arrive(&mut self) -> Result<()> {
        let sounds = self.playing.begin()?;
        self.menus.clear();
        self.controls.keep_only_moves(&self.kept.settings);
        self.since_arrival = 0.0;
        self.new_best = false;
        if self.mode == Mode::Title {
            self.open(Page::Title);
            return Ok(());
        }

        if self.run().level().rules.has_goal() {
            self.open(Page::Goal);
        } else if self.run().game().progress().previous.is_none() {
            self.playing.presentation.say(ui::goal(self.run()).cloned());
        }
        self.after_steps(sounds);
        self.keep_progress();
        Ok(())
    }

    /// Begins a level of a campaign.
    pub(super) fn travel(
        &mut self,
        mode: Mode,
        level: LevelNumber,
        progress: Progress,
    ) -> Result<()> {
        self.playing
            .switch_to(Session::resume(Arc::clone(&self.library), level, progress)?);
        self.mode = mode;
        self.arrive()
    }

    pub(super) fn go_home(&mut self) -> Result<()> {
        let mut progress = self.run().game().progress().clone();
        progress.previous = Some(self.run().level().number);
        self.travel(self.mode, LevelNumber::HUB, progress)
    }

    pub(super) fn restart(&mut self) -> Result<()> {
        self.playing.session.restart();
        self.arrive()
    }

    /// After a level could not be built, says why and starts the last one again.
    pub(super) fn recover(&mut self, result: Result<()>) {
        let Err(error) = result else { return };
        self.report(error);
        let result = match self.run().game().exit() {
            // Going on from a won level would only fail again, and starting it again would undo the win.
            Some(exit) if exit.outcome == Outcome::Won && !self.recording => self.go_home(),
            Some(_) => self.restart(),
            None => Ok(()),
        };
        self.requests.extend(result.err().map(Request::Report));
    }

    /// Asks for the saved game, the best times and the recording to be stored as they now are.
    pub(super) fn keep_progress(&mut self) {
        let game = self.run().game();
        let next = match game.exit() {
            Some(exit) => exit.to.unwrap_or(LevelNumber::HUB),
            None => self.run().level().number,
        };
        if self.mode == Mode::Saved {
            self.kept.save.game = Some((next, game.progress().clone()));
        }
        self.keep_save();
        if self.recording {
            self.requests.push(Request::KeepRecording {
                scenario: Box::new(self.scenario().clone()),
                won: self.run().verdict() == Verdict::Won,
            });
        }
    }

    /// Asks for whatever has changed in the save to be stored.
    pub(super) fn keep_save(&mut self) {
        if self.stored_save != self.kept.save {
            let change = SaveChange {
                before: std::mem::replace(&mut self.stored_save, self.kept.save.clone()),
                after: self.kept.save.clone(),
                pieces: self.run().level().settings.campaign.pieces,
            };
            self.requests.push(Request::KeepSave(Box::new(change)));
        }
    }

    /// Whether the saved game has moved on, other than in its random state, which is always moving.
    fn has_new_progress(&self) -> bool {
        let Some((_, saved)) = &self.kept.save.game else {
            return false;
        };
        let mut progress = self.run().game().progress().clone();
        progress.random = saved.random;
        self.mode == Mode::Saved && progress != *saved
    }

    pub(super) fn quick_save(&mut self) {
        if self.recording {
            self.bookmark = Some(self.playing.session.clone());
        } else {
            let bytes = self.playing.session.quick_save();
            self.requests.push(Request::KeepQuickSave(bytes.clone()));
            self.kept.quick_save = Some(bytes);
        }
        self.sound(Effect::MenuChoose);
        self.tell("Saved. {quick-load} comes back here");
    }

    pub(super) fn quick_load(&mut self) {
        let found = match &self.kept.quick_save {
            Some(bytes) if !self.recording => Some(self.playing.session.quick_load(bytes)),
            _ => self.bookmark.clone().map(Ok),
        };
        let won = self.run().game().progress().won.0;
        match found {
            None => self.tell("Nothing to come back to. {quick-save} makes a quick save"),
            Some(Err(error)) => self.report(error),
            Some(Ok(session))
                if self.mode == Mode::Saved && won & !session.game().progress().won.0 != 0 =>
            {
                self.tell("That quick save is from before your last win, which it would undo");
            }
            Some(Ok(mut session)) => {
                session.assisted = true;
                self.carry_on_in(session);
                self.sound(Effect::MenuBack);
            }
        }
    }

    /// Takes up another session in the middle of its level.
    fn carry_on_in(&mut self, session: Session) {
        if self.run().game().exit().is_some() && session.game().exit().is_none() {
            self.menus.clear();
        }
        self.playing.switch_to(session);
    }
}
