//! Dust, drops, sparkles and confetti.

use std::f32::consts::TAU;

use glam::Vec3;
use playpen_render::space::{UP, point};
use playpen_render::{Colour, Speck, SpeckShape};
use playpen_sim::level::{Behaviour, Bounds, ObjectId, Surface};
use playpen_sim::{Event, Game, Level, Outcome, State};

use crate::ui::colours::PARTY;

const MOST: usize = 900;
/// Things further than this from the player do not glitter.
const GLITTER_RANGE: u32 = 14_000;

/// A kind of burst. Lengths are in the world's units and times in seconds.
#[derive(Clone, Copy, Debug)]
struct Kind {
    shape: SpeckShape,
    colours: &'static [Colour],
    radius: f32,
    life: f32,
    /// The greatest speed sideways, and upward.
    spread: f32,
    lift: f32,
    gravity: f32,
}

const DUST: Kind = Kind {
    shape: SpeckShape::Puff,
    colours: &[Colour([255, 248, 232, 150])],
    radius: 120.0,
    life: 0.45,
    spread: 900.0,
    lift: 350.0,
    gravity: 0.0,
};
const SMOKE: Kind = Kind {
    radius: 330.0,
    life: 0.7,
    spread: 1300.0,
    lift: 1100.0,
    ..DUST
};
const DROPS: Kind = Kind {
    shape: SpeckShape::Dot,
    colours: &[Colour([120, 200, 245, 220]), Colour([215, 242, 255, 220])],
    radius: 34.0,
    life: 0.6,
    spread: 900.0,
    lift: 2400.0,
    gravity: 8000.0,
};
const SPARKS: Kind = Kind {
    shape: SpeckShape::Sparkle,
    colours: &[
        Colour::hex(0xffd23f),
        Colour::hex(0xffffff),
        Colour::hex(0xffb030),
    ],
    radius: 120.0,
    life: 0.7,
    spread: 1300.0,
    lift: 2000.0,
    gravity: 3000.0,
};
const GLINT: Kind = Kind {
    life: 1.0,
    spread: 60.0,
    lift: 350.0,
    gravity: 0.0,
    ..SPARKS
};
const CONFETTI: Kind = Kind {
    shape: SpeckShape::Confetti,
    colours: &PARTY,
    radius: 55.0,
    life: 3.0,
    spread: 1300.0,
    lift: 1900.0,
    gravity: 1400.0,
};

#[derive(Clone, Debug)]
struct Mote {
    kind: Kind,
    speck: Speck,
    velocity: Vec3,
    age: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Motes {
    motes: Vec<Mote>,
    /// Its own random state, since the game's must not be touched.
    seed: u32,
}

impl Motes {
    /// Starts the burst that goes with an event.
    pub fn raise(&mut self, level: &Level, game: &Game, event: Event) {
        let origin = |id| point(game.object(id).position());
        let foot = |id| {
            game.body(id).map_or(origin(id), |body| {
                origin(id).with_y(body.floor() as f32 - 50.0)
            })
        };
        let player = level.player_object();
        match event {
            Event::Footstep(id, surface) if surface.has(Surface::WATER) => {
                self.burst(DROPS, 7, foot(id))
            }
            Event::Footstep(id, _) if game.body(id).is_some_and(|it| it.state() == State::Run) => {
                self.burst(
                    Kind {
                        spread: 200.0,
                        ..DUST
                    },
                    1,
                    foot(id),
                );
            }
            Event::Landed(id) | Event::Slipped(id) => self.burst(DUST, 8, foot(id)),
            Event::Bounced(id) => self.burst(DUST, 4, origin(id)),
            Event::Bumped(id) | Event::Hurt(id) => self.burst(SPARKS, 5, origin(id) + UP * 700.0),
            Event::Collected(id) => self.burst(SPARKS, 16, origin(id)),
            Event::Tossed(_) => self.burst(DUST, 10, origin(player)),
            Event::Checkpoint => self.burst(SPARKS, 14, origin(player)),
            Event::Defeated(id) => {
                self.burst(SMOKE, 12, origin(id));
                self.burst(SPARKS, 8, origin(id));
            }
            Event::Fired(id) => match game.object(id).kind(level).behaviour {
                // The spray lands as far out as it hurts.
                Behaviour::Emitter(emitter) => {
                    let spread = emitter.reach as f32 / 0.9;
                    self.burst(
                        Kind {
                            spread,
                            life: 0.9,
                            lift: 4200.0,
                            radius: 48.0,
                            ..DROPS
                        },
                        70,
                        origin(id),
                    );
                }
                _ => self.burst(SMOKE, 8, origin(id)),
            },
            Event::Exited(exit) if exit.outcome == Outcome::Won => {
                self.burst(CONFETTI, 160, origin(player) + UP * 900.0);
            }
            _ => {}
        }
    }

    /// Adds one step's glints to what is waiting to be found or entered, and a crying player's tears.
    pub fn glitter(&mut self, level: &Level, game: &Game) {
        let player = game.player().position();
        for (index, placement) in level.placements.iter().enumerate() {
            let object = game.object(ObjectId::new(index));
            let unwon = placement
                .entrance
                .is_some_and(|to| !game.progress().won.contains(to));
            let chance = match object.kind(level).behaviour {
                Behaviour::Collectible(_) => 0.06,
                _ if unwon && !object.is_locked() => 0.3,
                _ => continue,
            };
            let near = (object.position() - player).largest() < GLITTER_RANGE;
            if object.is_visible() && near && self.draw() < chance {
                let Bounds { lo, hi } = object
                    .kind(level)
                    .shape
                    .outline()
                    .grown(psx_math::Vec3::splat(80));
                let share = Vec3::new(self.draw(), self.draw() * 0.7, self.draw());
                let within = point(lo) + point(hi - lo) * share;
                let turn = playpen_render::space::rotation(&object.angles().to_world());
                self.burst(GLINT, 1, point(object.position()) + turn * within);
            }
        }
        if game.is_crying() && self.draw() < 0.5 {
            self.burst(
                Kind {
                    lift: 1500.0,
                    ..DROPS
                },
                1,
                point(player) + UP * 550.0,
            );
        }
    }

    pub fn pass(&mut self, seconds: f32) {
        self.motes.retain_mut(|mote| {
            mote.age += seconds;
            mote.age < mote.kind.life
        });
    }

    pub fn specks(&self) -> Vec<Speck> {
        let speck = |Mote {
                         kind,
                         speck,
                         velocity,
                         age,
                     }: &Mote| {
            let left = 1.0 - age / kind.life;
            let size = match kind.shape {
                SpeckShape::Puff => 1.7 - left,
                SpeckShape::Sparkle => (left * std::f32::consts::PI).sin(),
                SpeckShape::Dot | SpeckShape::Confetti => 1.0,
            };
            Speck {
                position: speck.position + (*velocity - UP * kind.gravity * age / 2.0) * age,
                radius: speck.radius * size,
                angle: speck.angle * (1.0 + age),
                colour: speck.colour.faded(left * 2.0),
                shape: speck.shape,
            }
        };
        self.motes.iter().map(speck).collect()
    }

    fn burst(&mut self, kind: Kind, count: usize, position: Vec3) {
        for _ in 0..count.min(MOST - self.motes.len()) {
            let (sin, cos) = (self.draw() * TAU).sin_cos();
            let sideways = Vec3::new(sin, 0.0, cos) * kind.spread * self.draw().sqrt();
            let mote = Mote {
                kind,
                speck: Speck {
                    position,
                    radius: kind.radius * (0.7 + 0.6 * self.draw()),
                    angle: (self.draw() - 0.5) * TAU,
                    colour: kind.colours[(self.draw() * kind.colours.len() as f32) as usize],
                    shape: kind.shape,
                },
                velocity: sideways + UP * kind.lift * (0.5 + 0.5 * self.draw()),
                age: 0.0,
            };
            self.motes.push(mote);
        }
    }

    /// A number from 0 up to 1.
    fn draw(&mut self) -> f32 {
        self.seed = self
            .seed
            .wrapping_mul(747_796_405)
            .wrapping_add(2_891_336_453);
        (self.seed >> 16) as f32 / 65_536.0
    }
}
