//! A scenario as a player would see it, with no window.

use std::collections::BTreeMap;
use std::sync::Arc;

use playpen_content::{Departure, Detail, Library, Result, Run, Scenario};
use playpen_render::{Size, View, space};
use psx_pad::Frame;

use crate::Save;
use crate::input::Bindings;
use crate::presentation::Presentation;
use crate::ui::{Hud, Keys};

/// A recorded run of the built-in game, as a scenario.
pub const DEMO: &str = include_str!("demo.toml");

/// Where a scenario's whole pad departs from its recording, if it has one and does.
///
/// # Errors
/// If one of its levels cannot be built.
pub fn departure(library: &Arc<dyn Library>, scenario: &Scenario) -> Result<Option<Departure>> {
    if scenario.recorded.is_none() {
        return Ok(None);
    }
    let mut run = Run::start(Arc::clone(library), scenario, Detail::Rules)?;
    run.play(&scenario.pad)?;
    Ok(run.final_departure())
}

/// A run, with its particles and messages.
pub struct Playback {
    run: Run,
    presentation: Presentation,
    pad: Vec<Frame>,
}

impl Playback {
    /// Sets a scenario up.
    ///
    /// # Errors
    /// As [`Run::start`].
    pub fn new(library: Arc<dyn Library>, scenario: &Scenario) -> Result<Self> {
        let run = Run::start(library, scenario, Detail::Full)?;
        Ok(Self {
            presentation: Presentation::new(&run),
            run,
            pad: scenario.pad.frames().collect(),
        })
    }

    /// The run so far.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Plays on until `frames` have been played or the run is over. Past the pad's end nothing is held.
    ///
    /// # Errors
    /// As [`Run::step`].
    pub fn play_to(&mut self, frames: usize) -> Result<()> {
        while self.run.frames() < frames && !self.run.is_over() {
            let frame = self.next_frame(&self.run);
            let level = Arc::clone(self.run.level());
            let events = self.run.step(frame)?.to_vec();
            if !Arc::ptr_eq(&level, self.run.level()) {
                self.presentation = Presentation::new(&self.run);
            }
            let seconds = space::seconds(frame.dt.into());
            self.presentation.follow(&self.run, &events);
            self.presentation.advance(seconds);
            self.presentation.read_for(seconds);
        }
        Ok(())
    }

    /// The frame at which [`Self::play_to`] would stop.
    ///
    /// # Errors
    /// As [`Run::step`].
    pub fn last_frame(&self, frames: usize) -> Result<usize> {
        let mut run = self.run.clone();
        while run.frames() < frames && !run.is_over() {
            run.step(self.next_frame(&run))?;
        }
        Ok(run.frames())
    }

    fn next_frame(&self, run: &Run) -> Frame {
        *self.pad.get(run.frames()).unwrap_or(&Frame::IDLE)
    }

    /// Plays the whole pad, and gives four evenly spaced moments of it, each after its frame's number.
    ///
    /// # Errors
    /// As [`Run::step`].
    pub fn highlights(&mut self, size: Size) -> Result<BTreeMap<usize, View>> {
        let mut views = BTreeMap::new();
        for fifths in 1..5 {
            self.play_to(self.pad.len() * fifths / 5)?;
            let mut view = self.view(size);
            self.add_hud(&mut view);
            views.insert(self.run.frames(), view);
        }
        self.play_to(self.pad.len())?;
        Ok(views)
    }

    /// The moment after the last frame, with nothing over it.
    pub fn view(&self, size: Size) -> View {
        View::new(self.run.level(), self.presentation.scene(1.0), size)
    }

    /// Adds what the player would be shown, with the usual keys.
    pub fn add_hud(&self, view: &mut View) {
        let usual = Bindings::default();
        let hud = Hud {
            run: &self.run,
            presentation: &self.presentation,
            save: &Save::default(),
            keys: Keys::of_keyboard(&usual),
        };
        hud.draw(&mut view.canvas, &view.scene.camera);
    }
}
