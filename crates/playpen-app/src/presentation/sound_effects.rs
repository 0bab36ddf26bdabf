//! Which of the built-in sounds go with what happens.

use playpen_render::Camera;
use playpen_render::space::point;
use playpen_sim::level::{Behaviour, Flight, Motion, ObjectId, Prize, Surface};
use playpen_sim::{Event, Game, Level, Outcome, Ticks};
use psx_math::Vec3;

use crate::Request;
use crate::sound::{Effect, Placing};

/// Within this distance of the player a sound is at its full level, and at the next it is gone.
const NEAR: f32 = 2500.0;
const FAR: f32 = 16_000.0;
/// The clock ticks aloud for this many seconds before it runs out.
const COUNTDOWN: i32 = 10;
/// The semitones by which each of a run of tokens is higher than the first: a pentatonic scale.
const SCALE: [f32; 8] = [-5.0, -3.0, 0.0, 2.0, 4.0, 7.0, 9.0, 12.0];

struct Listener<'a> {
    level: &'a Level,
    game: &'a Game,
    camera: &'a Camera,
    heard: Vec<Request>,
}

/// The sounds of one step.
pub(super) fn of(level: &Level, game: &Game, events: &[Event], camera: &Camera) -> Vec<Request> {
    let mut listener = Listener {
        level,
        game,
        camera,
        heard: Vec::new(),
    };
    events.iter().for_each(|event| listener.hear(*event));
    let ticking = |left: Ticks| {
        left.0 <= COUNTDOWN * Ticks::SECOND.0 && left.0 % Ticks::SECOND.0 < Ticks::FRAME.0
    };
    if game.clock().is_some_and(ticking) && !game.is_crying() {
        listener.plain(Effect::Tick);
    }
    listener.heard
}

/// How a sound from an object is heard, if it is: fainter far from the player, and to the side that it
/// is seen on.
pub(super) fn placing(game: &Game, camera: &Camera, source: ObjectId) -> Option<Placing> {
    let place = game.object(source).position();
    let distance = point(place).distance(point(game.player().position()));
    let gain = ((FAR - distance) / (FAR - NEAR)).clamp(0.0, 1.0).powi(2);
    (gain > 0.01).then(|| toward(camera, place, gain))
}

pub(super) fn toward(camera: &Camera, place: Vec3, gain: f32) -> Placing {
    Placing {
        gain,
        pan: camera.to_local(point(place)).normalize_or_zero().x * 0.8,
        ..Placing::PLAIN
    }
}

impl Listener<'_> {
    fn hear(&mut self, event: Event) {
        let Self { level, game, .. } = *self;
        let player = level.player_object();
        let kind = |id| game.object(id).kind(level);
        // No two steps or bounces sound quite alike.
        let varied = 0.9 + (game.time().0 / 10 * 7 % 11) as f32 * 0.02;
        match event {
            Event::Footstep(id, floor) if floor.has(Surface::WATER) => {
                self.at(id, Effect::Splash, varied)
            }
            Event::Footstep(id, floor) if floor.has(Surface::SLIPPERY) => {
                self.at(id, Effect::Squeak, varied)
            }
            Event::Footstep(id, _) => self.at(id, Effect::Step, varied),
            Event::Jumped(id) => {
                self.at(id, Effect::Jump, varied);
                self.voice(id, Effect::Hup, None);
            }
            Event::Tossed(id) => {
                self.at(id, Effect::Spring, 1.0);
                self.voice(player, Effect::Giggle, Some(Effect::Bark));
            }
            Event::Landed(id) => self.at(id, Effect::Land, varied),
            Event::Bumped(id) => self.at(id, Effect::Bump, varied),
            Event::Climbed(id) => {
                self.at(id, Effect::Climb, 1.0);
                self.voice(id, Effect::Hup, None);
            }
            Event::Slipped(id) => self.at(id, Effect::Slip, 1.0),
            Event::PickedUp(id) => self.at(id, Effect::PickUp, 1.0),
            Event::PutDown(id) => self.at(id, Effect::PutDown, 1.0),
            Event::Thrown(id) => self.at(id, Effect::Throw, varied),
            Event::Bounced(id) => match kind(id).thing.map(|thing| thing.flight) {
                Some(Flight::Splats) => self.at(id, Effect::Splash, 0.7),
                _ => self.at(id, Effect::Bounce, varied),
            },
            Event::Collected(id) => match kind(id).behaviour {
                Behaviour::Collectible(Prize::Health(_)) => self.plain(Effect::Health),
                Behaviour::Collectible(Prize::Keepsake) => self.plain(Effect::Keepsake),
                _ => {
                    let taken = game
                        .objects()
                        .iter()
                        .filter(|object| object.is_done())
                        .count();
                    let semitones = SCALE[taken.saturating_sub(1) % SCALE.len()];
                    self.at(player, Effect::Token, (semitones / 12.0).exp2());
                }
            },
            Event::Used(id) => self.at(id, Effect::Use, 1.0),
            Event::Refused(id) => self.at(id, Effect::Locked, 1.0),
            Event::Started(id) => match kind(id).behaviour {
                Behaviour::SlidingDoor(_) => self.at(id, Effect::Slide, 1.0),
                Behaviour::Mover(_) => self.at(id, Effect::Whirr, 1.0),
                _ => self.at(id, Effect::Creak, varied),
            },
            Event::Stopped(id) => self.at(id, Effect::Shut, varied),
            Event::Fired(id) => match kind(id).behaviour {
                Behaviour::Emitter(_) => self.at(id, Effect::Spray, varied),
                Behaviour::Frightening => self.at(id, Effect::Scare, 1.0),
                _ => self.at(id, Effect::Tick, varied),
            },
            Event::Attacked(id) => self.voice(id, Effect::Growl, Some(Effect::Bark)),
            Event::Hurt(id) => self.voice(id, Effect::Ouch, Some(Effect::Yelp)),
            Event::Defeated(id) if game.body(id).is_some() => self.at(id, Effect::Poof, 1.0),
            Event::Defeated(id) => self.at(id, Effect::Crash, varied),
            Event::Cried => self.voice(player, Effect::Cry, Some(Effect::Howl)),
            Event::StageBegan(_) if game.time() > Ticks::LONGEST_FRAME => self.plain(Effect::Stage),
            Event::Said(_) => self.plain(Effect::Message),
            Event::Checkpoint if game.time() > Ticks::LONGEST_FRAME => {
                self.plain(Effect::Checkpoint)
            }
            Event::Exited(exit) => self.plain(match exit.outcome {
                Outcome::Won => Effect::Win,
                Outcome::Lost => Effect::Lose,
                Outcome::Left => Effect::Enter,
            }),
            _ => {}
        }
    }

    fn plain(&mut self, effect: Effect) {
        self.heard.push(Request::Play(effect, Placing::PLAIN));
    }

    fn at(&mut self, source: ObjectId, effect: Effect, pitch: f32) {
        if let Some(mut placing) = placing(self.game, self.camera, source) {
            placing.pitch = pitch;
            self.heard.push(Request::Play(effect, placing));
        }
    }

    /// A body's own voice, which is the higher the shorter it is.
    fn voice(&mut self, source: ObjectId, usual: Effect, of_a_dog: Option<Effect>) {
        /// The height of the body that the voices were made for.
        const CHILD: f32 = 1100.0;
        let Some(body) = self.game.body(source) else {
            return;
        };
        let who = &self.level.characters[body.character()];
        if who.motion != Motion::DOG {
            let own = 1.0 - f32::from(who.number.wrapping_sub(1) % 3) * 0.07;
            let pitch = (CHILD / who.skeleton.body.size().y.max(1) as f32).sqrt() * own;
            self.at(source, usual, pitch.clamp(0.55, 1.4));
        } else if let Some(effect) = of_a_dog {
            self.at(source, effect, 1.0);
        }
    }
}
