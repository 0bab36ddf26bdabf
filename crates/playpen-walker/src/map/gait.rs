//! What the player can do just now, as far as the map needs to know.

use playpen_sim::level::{Clip, Flight, Motion};
use playpen_sim::{Game, Level, State, Ticks};

/// The tallest rise of the lowest climbing clip; each of the others reaches 128 higher.
const LOWEST_CLIMB: i32 = 393;
/// The stick's acceleration in the air when it is straight ahead.
const PUSH: i32 = 12;
const DIAGONAL_PUSH: i32 = 16;
const GRAVITY: i32 = 14;
/// What holding the jump button takes from gravity.
const LIFT: i32 = 5;
const LIFT_TICKS: i32 = 75;
/// No leap is followed further down than this.
const DEEPEST_LEAP: i32 = 5000;
/// The distance from one entry of an [`Arc`] to the next.
const ARC_PITCH: i32 = 64;

/// The size and the abilities of the player's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gait {
    pub motion: Motion,
    /// From the floor to the top of the body.
    pub height: i32,
    /// From the floor to the origin.
    pub waist: i32,
    /// How far ahead of the origin it meets things, empty-handed.
    pub depth: i32,
    /// The tallest rise that it can climb.
    pub climb: i32,
    /// The same with empty hands.
    pub free_climb: i32,
    pub jumps: bool,
    pub floats: bool,
}

impl Gait {
    pub fn of(level: &Level, game: &Game) -> Self {
        let player = game.player();
        let character = &level.characters[player.character()];
        let carried = player.carried().map(|id| game.object(id).kind(level));
        let burdened = carried
            .and_then(|kind| kind.thing)
            .is_some_and(|thing| thing.flight != Flight::Held);
        let climb = |most: Clip| match level.settings.tallest_climb.min(most).0 - Clip::CLIMB_1.0 {
            ..0 => 0,
            clips => LOWEST_CLIMB + 128 * i32::from(clips),
        };
        let skeleton = &character.skeleton;
        let free_climb = climb(Clip::CLIMB_6);
        Self {
            motion: character.motion,
            height: -(skeleton.feet + skeleton.body.lo.y),
            waist: -skeleton.feet,
            depth: skeleton.body.reach().z,
            climb: if burdened {
                climb(Clip::CLIMB_2)
            } else {
                free_climb
            },
            free_climb,
            jumps: level.settings.jumping,
            floats: player.state() == State::Float,
        }
    }

    /// The distance covered in a frame at full speed.
    pub fn pace(&self) -> i32 {
        (self.motion.run_speed * Ticks::FRAME.0 / if self.floats { 2 } else { 1 }).max(1)
    }

    /// A running jump, with the stick straight ahead.
    pub fn jump(&self) -> Arc {
        self.jump_with(PUSH)
    }

    /// The longest jump that there is, which needs the camera at a slant.
    pub fn longest_jump(&self) -> Arc {
        self.jump_with(DIAGONAL_PUSH)
    }

    fn jump_with(&self, push: i32) -> Arc {
        let forward = self.motion.jump_factor * self.motion.run_speed;
        if self.jumps {
            Arc::new(forward, self.motion.jump_velocity, push, LIFT_TICKS)
        } else {
            Arc(Vec::new())
        }
    }
}

/// How high the feet can be at each distance from where they left the ground.
#[derive(Clone, Debug)]
pub struct Arc(Vec<i32>);

impl Arc {
    /// The flight from a springboard.
    pub fn toss(velocity: i32) -> Self {
        Self::new(0, velocity, PUSH, 0)
    }

    /// Velocities are in units per 64 ticks. Since a body can be braked, it can be at the top of its
    /// flight anywhere short of where it would get there.
    fn new(mut forward: i32, mut vertical: i32, push: i32, lifted: i32) -> Self {
        let mut across = 0;
        let mut up = 0;
        let mut rises = Vec::new();
        for tick in 0.. {
            forward += push - forward / 128;
            vertical += GRAVITY - if tick < lifted { LIFT } else { 0 };
            across += forward;
            up -= vertical;
            if up / 64 < -DEEPEST_LEAP {
                break;
            }
            rises.resize((across / 64 / ARC_PITCH).max(0) as usize + 1, up / 64);
        }
        for index in (1..rises.len()).rev() {
            rises[index - 1] = rises[index - 1].max(rises[index]);
        }
        Self(rises)
    }

    /// None beyond its end.
    pub fn rise_at(&self, distance: i32) -> Option<i32> {
        self.0.get((distance.max(0) / ARC_PITCH) as usize).copied()
    }

    pub fn reaches(&self, distance: i32, rise: i32) -> bool {
        self.rise_at(distance).is_some_and(|most| most >= rise)
    }

    /// The farthest that it lands, `rise` higher.
    pub fn range(&self, rise: i32) -> i32 {
        self.0.partition_point(|most| *most >= rise) as i32 * ARC_PITCH
    }
}
