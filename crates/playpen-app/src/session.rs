//! A run that can go back: rewinding, restarting and quick saves, with the pad that led to now.

use std::collections::VecDeque;
use std::sync::Arc;

use playpen_content::{Detail, Library, Result, Run, Scenario, Setting};
use playpen_sim::level::LevelNumber;
use playpen_sim::{Event, Game, Level, Progress};
use psx_pad::Frame;

use crate::storage::QuickSave;

/// Frames from one kept game to the next. Those between are played again when they are wanted.
const STRETCH: usize = 60;
/// Ten minutes' worth.
const MOST_STRETCHES: usize = 300;

/// A game, and the frames that were played from it.
#[derive(Clone)]
struct Stretch {
    game: Game,
    frames: Vec<Frame>,
}

#[derive(Clone)]
pub(crate) struct Session {
    run: Run,
    /// What the run began as. Its pad is what has been played and not taken back.
    scenario: Scenario,
    /// The level's first moment.
    start: Game,
    /// The length of the pad then.
    start_frame: usize,
    past: VecDeque<Stretch>,
    /// Time has been tampered with since the level began.
    pub assisted: bool,
}

impl Session {
    /// Sets a scenario up, leaving out its pad and its recording.
    pub fn new(library: Arc<dyn Library>, mut scenario: Scenario) -> Result<Self> {
        scenario.recorded = None;
        let run = Run::start(library, &scenario, Detail::Full)?;
        scenario.pad = Default::default();
        Ok(Self {
            start: run.game().clone(),
            start_frame: 0,
            run,
            scenario,
            past: VecDeque::new(),
            assisted: false,
        })
    }

    /// The start of a level in a campaign that has come this far. No scenario could say as much, so
    /// it cannot be recorded.
    pub fn resume(
        library: Arc<dyn Library>,
        level: LevelNumber,
        progress: Progress,
    ) -> Result<Self> {
        let mut scenario = Scenario::of_campaign();
        // A level that has since left the game leaves the player at home.
        if let Ok(entry) = library.find(&level.0.to_string()) {
            scenario.setting = Setting::Level(entry.name.clone());
        }
        let mut session = Self::new(library, scenario)?;
        session.start = Game::new(session.level(), progress);
        session.restart();
        Ok(session)
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn level(&self) -> &Arc<Level> {
        self.run.level()
    }

    pub fn game(&self) -> &Game {
        self.run.game()
    }

    /// The progress with which the level began.
    pub fn progress_at_start(&self) -> &Progress {
        self.start.progress()
    }

    /// How many frames have been played and not taken back.
    pub fn frames(&self) -> usize {
        self.scenario.pad.len()
    }

    /// The scenario that replays it.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// Plays a frame; after a level's last, the first of the next.
    pub fn step(&mut self, frame: Frame) -> Result<Vec<Event>> {
        let before = self.game().clone();
        let events = self.run.step(frame)?.to_vec();
        if before.exit().is_some() {
            self.start = Game::new(self.level(), before.progress().clone());
            self.start_frame = self.frames();
            self.past.clear();
            self.assisted = false;
        } else if let Some(stretch) = self.past.back_mut()
            && stretch.frames.len() < STRETCH
        {
            stretch.frames.push(frame);
        } else if before != self.start {
            // A level's first frame sets it up, and is never taken back.
            if self.past.len() == MOST_STRETCHES {
                self.past.pop_front();
            }
            self.past.push_back(Stretch {
                game: before,
                frames: vec![frame],
            });
        }
        self.scenario.pad.push(1, frame);
        Ok(events)
    }

    /// Takes back the last frame; false if there is none to take.
    pub fn rewind(&mut self) -> bool {
        let Some(mut stretch) = self.past.pop_back() else {
            return false;
        };
        stretch.frames.pop();
        let mut game = stretch.game.clone();
        for frame in &stretch.frames {
            game.step(self.level(), frame.pad, frame.dt.into());
        }
        *self.run.game_mut() = game;
        if !stretch.frames.is_empty() {
            self.past.push_back(stretch);
        }
        self.scenario.pad.truncate(self.frames() - 1);
        self.assisted = true;
        true
    }

    /// Takes back all of the level.
    pub fn restart(&mut self) {
        *self.run.game_mut() = self.start.clone();
        self.scenario.pad.truncate(self.start_frame);
        self.past.clear();
        self.assisted = false;
    }

    pub fn quick_save(&self) -> Vec<u8> {
        QuickSave::write(self.level(), [&self.start, self.game()])
    }

    /// The session of a quick save, in the same kind of run as this one.
    pub fn quick_load(&self, bytes: &[u8]) -> Result<Self> {
        let save = QuickSave::read(bytes)?;
        let mut session = self.moved_to(Arc::clone(self.run.library()), &save.level)?;
        let [start, now] = save.games(session.level())?;
        session.start = start;
        *session.run.game_mut() = now;
        Ok(session)
    }

    /// The same moment in a library that has been read again. If the level now plays differently it
    /// starts again, with the player where he was if there is still room.
    pub fn reloaded(&self, library: Arc<dyn Library>) -> Result<Self> {
        let mut session = self.moved_to(library, &self.level().name)?;
        let level = Arc::clone(session.level());
        session.start = Game::new(&level, self.progress_at_start().clone());
        let mut game = session.start.clone();
        let place = self.game().player().place();
        if level.fingerprint() == self.level().fingerprint() {
            game = self.game().clone();
        } else if level.grid.is_open(place.position) {
            game.put(&level, place);
            game.reset_camera(&level, None);
        }
        *session.run.game_mut() = game;
        Ok(session)
    }

    fn moved_to(&self, library: Arc<dyn Library>, level: &str) -> Result<Self> {
        let mut scenario = Scenario::of_campaign();
        scenario.setting = Setting::Level(level.to_owned());
        scenario.campaign = self.run.is_campaign();
        let mut session = Self::new(library, scenario)?;
        session.assisted = true;
        Ok(session)
    }
}
