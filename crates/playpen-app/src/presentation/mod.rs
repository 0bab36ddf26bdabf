//! All that is seen and heard of a game but is no part of it: motion between steps, sparkles,
//! sounds and messages.

mod cues;
mod particles;
mod sound_effects;

use std::collections::VecDeque;

use glam::Vec3;
use playpen_content::Run;
use playpen_render::{Camera, Scene};
use playpen_sim::level::{MessageId, ObjectId};
use playpen_sim::{Event, Ticks};

pub(crate) use self::cues::Cues;
use self::particles::Particles;

/// Seconds for which a hurt body flashes.
const FLASH: f32 = 0.45;
const FLASH_TINT: Vec3 = Vec3::new(1.9, 0.6, 0.55);
/// The most messages that wait to be shown.
const MOST_WAITING: usize = 4;

/// What is seen of one level's play, besides the game itself.
#[derive(Clone, Debug)]
pub(crate) struct Presentation {
    /// The scenes of the last two steps.
    before: Scene,
    now: Scene,
    particles: Particles,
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

impl Presentation {
    pub fn new(run: &Run) -> Self {
        let scene = Scene::of(run.level(), run.game());
        Self {
            before: scene.clone(),
            now: scene,
            particles: Particles::default(),
            hurts: Vec::new(),
            messages: VecDeque::new(),
            message_age: 0.0,
            since_collected: f32::INFINITY,
            last_words: None,
        }
    }

    /// Takes in the step that `run` has just made.
    pub fn follow(&mut self, run: &Run, events: &[Event]) {
        let level = run.level();
        let game = run.game();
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
                    let goal = level
                        .rules
                        .stages
                        .get(stage.index())
                        .and_then(|stage| stage.goal);
                    self.say(goal.and_then(text));
                }
                _ => {}
            }
            self.particles.emit(level, game, *event);
        }
        self.particles.glitter(level, game);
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
    pub fn advance(&mut self, seconds: f32) {
        self.particles.advance(seconds);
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
        let Some(text) = self.messages.front() else {
            return 0.0;
        };
        let life = (2.0 + text.chars().count() as f32 / 13.0).min(14.0);
        if self.messages.len() > 1 {
            life * 0.7
        } else {
            life
        }
    }

    /// The message that is up, and its opacity.
    pub fn message(&self) -> Option<(&str, f32)> {
        let from_either_end = self.message_age.min(self.message_life() - self.message_age);
        let opacity = (from_either_end * 6.0).clamp(0.0, 1.0);
        Some((self.messages.front()?, opacity))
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
            piece.tint = piece.tint.lerp(FLASH_TINT, self.hurt(piece.object));
        }
        scene.sprites = self.particles.sprites();
        scene
    }
}
