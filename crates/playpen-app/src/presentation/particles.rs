//! Dust, drops, sparkles and confetti.

use std::f32::consts::TAU;

use glam::Vec3;
use playpen_render::space::{UP, point};
use playpen_render::{Colour, Sprite, SpriteShape};
use playpen_sim::level::{Behaviour, Bounds, ObjectId, Surface};
use playpen_sim::{Event, Game, Level, Outcome, State};

use crate::ui::colours::PARTY;

const MOST: usize = 900;
/// Things further than this from the player do not glitter.
const GLITTER_RANGE: u32 = 14_000;

/// A kind of burst. Lengths are in the world's units and times in seconds.
#[derive(Clone, Copy, Debug)]
struct Kind {
    shape: SpriteShape,
    colours: &'static [Colour],
    radius: f32,
    life: f32,
    /// The greatest speed sideways, and upward.
    spread: f32,
    lift: f32,
    gravity: f32,
}

const DUST: Kind = Kind {
    shape: SpriteShape::Puff,
    colours: &[Colour([255, 248, 232, 150])],
    radius: 120.0,
    life: 0.45,
    spread: 900.0,
    lift: 350.0,
    gravity: 0.0,
};
const FOOTSTEP_DUST: Kind = Kind {
    spread: 200.0,
    ..DUST
};
const SMOKE: Kind = Kind {
    radius: 330.0,
    life: 0.7,
    spread: 1300.0,
    lift: 1100.0,
    ..DUST
};
const DROPS: Kind = Kind {
    shape: SpriteShape::Dot,
    colours: &[Colour([120, 200, 245, 220]), Colour([215, 242, 255, 220])],
    radius: 34.0,
    life: 0.6,
    spread: 900.0,
    lift: 2400.0,
    gravity: 8000.0,
};
const TEARS: Kind = Kind {
    lift: 1500.0,
    ..DROPS
};
const SPARKS: Kind = Kind {
    shape: SpriteShape::Sparkle,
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
    shape: SpriteShape::Confetti,
    colours: &PARTY,
    radius: 55.0,
    life: 3.0,
    spread: 1300.0,
    lift: 1900.0,
    gravity: 1400.0,
};

#[derive(Clone, Debug)]
struct Particle {
    kind: Kind,
    /// As it was at its birth.
    born: Sprite,
    velocity: Vec3,
    age: f32,
}

impl Particle {
    fn sprite(&self) -> Sprite {
        let Self {
            kind, born, age, ..
        } = self;
        let left = 1.0 - age / kind.life;
        let size = match kind.shape {
            SpriteShape::Puff => 1.7 - left,
            SpriteShape::Sparkle => (left * std::f32::consts::PI).sin(),
            SpriteShape::Dot | SpriteShape::Confetti => 1.0,
        };
        Sprite {
            position: born.position + (self.velocity - UP * kind.gravity * age / 2.0) * age,
            radius: born.radius * size,
            angle: born.angle * (1.0 + age),
            colour: born.colour.faded(left * 2.0),
            shape: born.shape,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Particles {
    particles: Vec<Particle>,
    /// Its own random state, since the game's must not be touched.
    seed: u32,
}

impl Particles {
    /// Starts the burst that goes with an event.
    pub fn emit(&mut self, level: &Level, game: &Game, event: Event) {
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
            Event::Footstep(id, _)
                if game.body(id).is_some_and(|body| body.state() == State::Run) =>
            {
                self.burst(FOOTSTEP_DUST, 1, foot(id));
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
                    let spray = Kind {
                        spread: emitter.reach as f32 / 0.9,
                        life: 0.9,
                        lift: 4200.0,
                        radius: 48.0,
                        ..DROPS
                    };
                    self.burst(spray, 70, origin(id));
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
            if object.is_visible() && near && self.random() < chance {
                let outline = object.kind(level).shape.outline();
                let Bounds { lo, hi } = outline.grown(psx_math::Vec3::splat(80));
                let share = Vec3::new(self.random(), self.random() * 0.7, self.random());
                let within = point(lo) + point(hi - lo) * share;
                let turn = playpen_render::space::rotation(&object.angles().to_world());
                self.burst(GLINT, 1, point(object.position()) + turn * within);
            }
        }
        if game.is_crying() && self.random() < 0.5 {
            self.burst(TEARS, 1, point(player) + UP * 550.0);
        }
    }

    pub fn advance(&mut self, seconds: f32) {
        self.particles.retain_mut(|particle| {
            particle.age += seconds;
            particle.age < particle.kind.life
        });
    }

    pub fn sprites(&self) -> Vec<Sprite> {
        self.particles.iter().map(Particle::sprite).collect()
    }

    fn burst(&mut self, kind: Kind, count: usize, position: Vec3) {
        for _ in 0..count.min(MOST - self.particles.len()) {
            let (sin, cos) = (self.random() * TAU).sin_cos();
            let sideways = Vec3::new(sin, 0.0, cos) * kind.spread * self.random().sqrt();
            let particle = Particle {
                kind,
                born: Sprite {
                    position,
                    radius: kind.radius * (0.7 + 0.6 * self.random()),
                    angle: (self.random() - 0.5) * TAU,
                    colour: kind.colours[(self.random() * kind.colours.len() as f32) as usize],
                    shape: kind.shape,
                },
                velocity: sideways + UP * kind.lift * (0.5 + 0.5 * self.random()),
                age: 0.0,
            };
            self.particles.push(particle);
        }
    }

    /// A number from 0 up to 1.
    fn random(&mut self) -> f32 {
        self.seed = self
            .seed
            .wrapping_mul(747_796_405)
            .wrapping_add(2_891_336_453);
        (self.seed >> 16) as f32 / 65_536.0
    }
}
