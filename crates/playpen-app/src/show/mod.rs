//! All that is seen and heard of a game but is no part of it: motion between steps, sparkles,
//! sounds and messages.

mod cues;
mod motes;
mod noises;

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;
use playpen_content::{Result, Run};
use playpen_render::{Camera, Canvas, Scene, Size};
use playpen_sim::level::{MessageId, ObjectId};
use playpen_sim::{Event, Ticks};
use psx_pad::Frame;

pub(crate) use self::cues::Cues;
use self::motes::Motes;
use crate::Save;
use crate::ui::{self, Keys};

/// Seconds for which a hurt body flashes.
const FLASH: f32 = 0.45;
/// The most messages that wait to be shown.
const MOST_WAITING: usize = 4;

pub(crate) fn seconds(time: Ticks) -> f32 {
    time.0 as f32 / Ticks::SECOND.0 as f32
}

/// The dressing of one level's play.
#[derive(Clone, Debug)]
pub(crate) struct Show {
    /// The scenes of the last two steps.
    before: Scene,
    now: Scene,
    motes: Motes,
    /// Who has been hurt, and how many seconds ago.
    hurts: Vec<(ObjectId, f32)>,
    messages: VecDeque<String>,
    /// Seconds for which the first message has been up.
    message_age: f32,
    /// Seconds since something was collected.
    pub since_collected: f32,
    /// What was said in the last step.
    pub last_words: Option<String>,
}

impl Show {
    pub fn new(run: &Run) -> Self {
        let scene = Scene::of(run.level(), run.game());
        Self {
            before: scene.clone(),
            now: scene,
            motes: Motes::default(),
            hurts: Vec::new(),
            messages: VecDeque::new(),
            message_age: 0.0,
            since_collected: f32::INFINITY,
            last_words: None,
        }
    }

    /// Takes in the step that `run` has just made.
    pub fn follow(&mut self, run: &Run, events: &[Event]) {
        let (level, game) = (run.level(), run.game());
        self.before = std::mem::replace(&mut self.now, Scene::of(level, game));
        self.last_words = None;
        let text = |id: MessageId| level.scenery.messages.get(id.index()).cloned();
        for event in events {
            match *event {
                Event::Cut => self.before = self.now.clone(),
                Event::Hurt(id) => self.hurts.insert(0, (id, 0.0)),
                Event::Collected(_) => self.since_collected = 0.0,
                Event::Said(id) => {
                    self.last_words = text(id);
                    self.say(text(id));
                }
                // The first stage's goal has a card of its own.
                Event::StageBegan(stage) if game.time() > Ticks::LONGEST_FRAME => {
                    self.say(
                        level
                            .rules
                            .stages
                            .get(stage.index())
                            .and_then(|it| text(it.goal?)),
                    );
                }
                _ => {}
            }
            self.motes.raise(level, game, *event);
        }
        self.motes.glitter(level, game);
    }

    /// Where the last step is seen and heard from.
    pub fn camera(&self) -> &Camera {
        &self.now.camera
    }

    pub fn say(&mut self, text: Option<String>) {
        let wanted = |text: &String| !text.is_empty() && !self.messages.contains(text);
        self.messages.extend(text.filter(wanted));
        if self.messages.len() > MOST_WAITING {
            self.messages.remove(1);
        }
    }

    /// Lets sparkles and flashes age.
    pub fn pass(&mut self, seconds: f32) {
        self.motes.pass(seconds);
        self.since_collected += seconds;
        self.hurts.retain_mut(|(_, age)| {
            *age += seconds;
            *age < FLASH
        });
    }

    /// Counts time in which the message could be read.
    pub fn read_for(&mut self, seconds: f32) {
        self.message_age += seconds;
        if self.message_age >= self.message_life() {
            self.messages.pop_front();
            self.message_age = 0.0;
        }
    }

    /// Long enough for a slow reader, unless another is waiting.
    fn message_life(&self) -> f32 {
        let letters = self
            .messages
            .front()
            .map(|text| text.chars().count() as f32);
        let life = letters.map_or(0.0, |letters| (2.0 + letters / 13.0).min(14.0));
        if self.messages.len() > 1 {
            life * 0.7
        } else {
            life
        }
    }

    /// The message that is up, and its opacity.
    pub fn message(&self) -> Option<(&str, f32)> {
        let from_either_end = self.message_age.min(self.message_life() - self.message_age);
        Some((
            self.messages.front()?,
            (from_either_end * 6.0).clamp(0.0, 1.0),
        ))
    }

    /// From 1 when a body has just been hurt to 0.
    pub fn hurt(&self, body: ObjectId) -> f32 {
        let found = self.hurts.iter().find(|(id, _)| *id == body);
        found.map_or(0.0, |(_, age)| 1.0 - age / FLASH)
    }

    /// The scene a share of the way from the step before last to the last.
    pub fn scene(&self, share: f32) -> Scene {
        let mut scene = self.before.toward(&self.now, share);
        for piece in &mut scene.pieces {
            piece.tint = piece
                .tint
                .lerp(Vec3::new(1.9, 0.6, 0.55), self.hurt(piece.key.0));
        }
        scene.specks = self.motes.specks();
        scene
    }
}

/// A run as a player would see it, with no window.
pub struct Film {
    run: Run,
    show: Show,
}

impl Film {
    /// Starts from where `run` is.
    pub fn new(run: Run) -> Self {
        Self {
            show: Show::new(&run),
            run,
        }
    }

    /// The run so far.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Plays one frame.
    ///
    /// # Errors
    /// As [`Run::step`].
    pub fn step(&mut self, frame: Frame) -> Result<()> {
        let level = Arc::clone(self.run.level());
        let events = self.run.step(frame)?;
        if !Arc::ptr_eq(&level, self.run.level()) {
            self.show = Show::new(&self.run);
        }
        self.show.follow(&self.run, &events);
        self.show.pass(seconds(frame.dt.into()));
        self.show.read_for(seconds(frame.dt.into()));
        Ok(())
    }

    /// The scene after the last frame.
    pub fn scene(&self) -> Scene {
        self.show.scene(1.0)
    }

    /// What the player would be shown over `scene`, with the usual keys.
    pub fn hud(&self, scene: &Scene, size: Size) -> Canvas {
        let mut canvas = Canvas::new(size);
        let usual = crate::input::Bindings::default();
        let hud = ui::Hud {
            run: &self.run,
            show: &self.show,
            save: &Save::default(),
            keys: Keys::of_keyboard(&usual),
        };
        hud.draw(&mut canvas, &scene.camera);
        canvas
    }
}
