//! A session as it is being played: the clock that steps it, and where its frames come from.

use std::sync::Arc;
use std::time::Duration;

use playpen_content::{Result, Run};
use playpen_render::Scene;
use playpen_sim::{Event, Ticks};
use psx_pad::{Frame, Script};

use crate::input::{Action, Controls};
use crate::presentation::{Cues, Presentation};
use crate::session::Session;
use crate::sound::{Effect, Placing};
use crate::{Request, Settings};

/// Time is counted in thirds of a nanosecond, in which a tick is a whole number.
const TICK: u128 = 3_000_000_000 / Ticks::SECOND.0 as u128;
/// A longer stall than this, such as a sleeping computer, is not caught up with.
const LONGEST_STALL: Duration = Duration::from_millis(500);

pub(super) struct Playing {
    pub session: Session,
    pub presentation: Presentation,
    pub cues: Cues,
    /// The frames to play, while there are any, in place of the player's.
    replay: Arc<[Frame]>,
    /// Time that has passed since the last step.
    owed: u128,
    /// It steps only when told to.
    pub frozen: bool,
    pub rewinding: bool,
}

impl Playing {
    pub fn new(session: Session, replay: &Script) -> Self {
        Self {
            presentation: Presentation::new(session.run()),
            session,
            cues: Cues::default(),
            replay: replay.frames().collect(),
            owed: 0,
            frozen: false,
            rewinding: false,
        }
    }

    pub fn run(&self) -> &Run {
        self.session.run()
    }

    /// Carries on in another session, and no longer with a replay.
    pub fn switch_to(&mut self, session: Session) {
        *self = Self {
            frozen: self.frozen,
            cues: std::mem::take(&mut self.cues),
            ..Self::new(session, &Script::default())
        };
    }

    pub fn is_replaying(&self) -> bool {
        self.replayed().is_some()
    }

    fn replayed(&self) -> Option<Frame> {
        self.replay.get(self.session.frames()).copied()
    }

    /// Plays the first frame of a level, in which its rules set it up.
    pub fn begin(&mut self) -> Result<Vec<Request>> {
        let events = self.session.step(self.replayed().unwrap_or(Frame::IDLE))?;
        self.presentation = Presentation::new(self.run());
        self.owed = 0;
        self.cues.reset();
        Ok(self.follow(&events))
    }

    /// Makes as many steps as there has been time for, up to the level's end.
    pub fn advance(
        &mut self,
        elapsed: Duration,
        controls: &mut Controls,
        settings: &Settings,
    ) -> Result<Vec<Request>> {
        let mut sounds = Vec::new();
        self.owed += elapsed.min(LONGEST_STALL).as_nanos() * 3;
        while self.session.game().exit().is_none() && self.owed >= self.next_length() {
            self.owed -= self.next_length();
            self.rewinding = controls.wants(Action::Rewind, settings);
            if self.rewinding {
                controls.sample(settings);
                sounds.extend(self.rewind());
            } else if !self.frozen {
                sounds.extend(self.step(controls, settings)?);
            }
        }
        Ok(sounds)
    }

    pub fn step(&mut self, controls: &mut Controls, settings: &Settings) -> Result<Vec<Request>> {
        let own = Frame::from(controls.sample(settings));
        let events = self.session.step(self.replayed().unwrap_or(own))?;
        Ok(self.follow(&events))
    }

    /// Takes in a step, and gives its sounds.
    fn follow(&mut self, events: &[Event]) -> Vec<Request> {
        let run = self.session.run();
        self.presentation.follow(run, events);
        self.cues.follow(run, events, self.presentation.camera())
    }

    /// Goes back at twice the speed of play, or a frame at a time when frozen.
    fn rewind(&mut self) -> Option<Request> {
        let moved = self.session.rewind();
        if !self.frozen {
            self.session.rewind();
        }
        self.presentation.follow(self.session.run(), &[]);
        (moved && self.session.frames() % 8 < 2)
            .then_some(Request::Play(Effect::Rewind, Placing::PLAIN))
    }

    fn next_length(&self) -> u128 {
        TICK * u128::from(self.replayed().unwrap_or(Frame::IDLE).dt)
    }

    /// The scene at this very moment, between the last two steps.
    pub fn scene(&self) -> Scene {
        let still = self.frozen || self.session.game().exit().is_some();
        let share = self.owed as f32 / self.next_length() as f32;
        self.presentation
            .scene(if still { 1.0 } else { share.min(1.0) })
    }
}
