//! A character: its skeleton, its clips, and how it moves.

use alloc::string::String;
use alloc::vec::Vec;

use psx_math::Vec3;
use serde::{Deserialize, Serialize};

use super::{Animation, Bounds, CHANNELS, ModelId, Shape};

/// How many animations play at once: the base, the upper body, and two that follow them.
pub const TRACKS: usize = 4;

/// Someone who can be played, or driven by the computer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Character {
    /// The name that sources use.
    pub name: String,
    /// The original's number, by which scenarios choose it.
    pub number: u8,
    /// Its shape.
    pub skeleton: Skeleton,
    /// For each [`Clip`] by number, the animation of each track. A clip that is missing ends at once.
    pub clips: Vec<[Option<Animation>; TRACKS]>,
    /// Its speeds and habits.
    pub motion: Motion,
}

impl Character {
    /// The animation that `clip` plays on `track`.
    #[inline]
    pub fn animation(&self, clip: Clip, track: usize) -> Option<Animation> {
        *self.clips.get(clip.0 as usize)?.get(track)?
    }

    /// Gives `clip` an animation on `track`, which is under [`TRACKS`].
    pub fn set_animation(&mut self, clip: Clip, track: usize, animation: Animation) {
        self.clips.resize(Clip::COUNT, [None; TRACKS]);
        if let Some(tracks) = self.clips.get_mut(clip.0 as usize) {
            tracks[track] = Some(animation);
        }
    }
}

/// A tree of rigid parts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skeleton {
    /// The box by which the body collides, about its origin.
    pub body: Bounds,
    /// The y of the origin less the floor's when standing; negative.
    pub feet: i32,
    /// The parts, each after its parent. The first is the root, and sits at the origin.
    pub parts: Vec<Part>,
    /// The part that each channel turns.
    pub channels: [Option<u8>; CHANNELS],
}

impl Skeleton {
    /// The most parts.
    pub const MAX_PARTS: usize = 48;
    /// The channel of the hand that a carried thing follows.
    pub const HOLDING_HAND: u8 = 15;
    /// The channel of the other hand. A thing is held midway between the two.
    pub const OTHER_HAND: u8 = 12;
}

/// One rigid piece of a skeleton.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    /// The index of its parent; none for the root.
    pub parent: Option<u8>,
    /// Its joint, in the parent's frame. The root's is ignored.
    pub offset: Vec3,
    /// What is drawn for it.
    pub model: Option<ModelId>,
    /// Its boxes, for a character that collides by its parts.
    pub shape: Shape,
}

/// What the original varies from character to character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Motion {
    /// Units a tick at a full push of the stick.
    pub run_speed: i32,
    /// The same with the walk button held.
    pub walk_speed: i32,
    /// The turn in 64 ticks.
    pub turn_rate: i32,
    /// The same when turning on the spot.
    pub spot_turn_rate: i32,
    /// A face met at a smaller slant than this is met head-on, and is not slid along.
    pub head_on_limit: i32,
    /// A drop deeper than this is a fall.
    pub step_limit: i32,
    /// The vertical velocity that a running jump starts with; negative.
    pub jump_velocity: i32,
    /// A moving jump's forward velocity, in multiples of the speed.
    pub jump_factor: i32,
    /// How fast a state's clip plays; 4096 is as authored.
    pub clip_speed: i32,
    /// How far above the origin the camera looks.
    pub camera_aim: i32,
    /// A long fall hurts.
    pub hurt_by_falls: bool,
    /// The upper track plays the carrying arms while a thing is held.
    pub carries_in_arms: bool,
    /// How much further ahead than it was held a thing is put down.
    pub put_down_reach: i32,
    /// The action and grab buttons play [`Clip::BITE`] and [`Clip::ROAR`] in place of their usual work.
    pub monster: bool,
}

impl Motion {
    /// Character 1, and most others.
    pub const CHILD: Self = Self {
        run_speed: 17,
        walk_speed: 8,
        turn_rate: 1025,
        spot_turn_rate: 1025,
        head_on_limit: 384,
        step_limit: 256,
        jump_velocity: -1000,
        jump_factor: 40,
        clip_speed: 4096,
        camera_aim: 768,
        hurt_by_falls: true,
        carries_in_arms: true,
        put_down_reach: 0,
        monster: false,
    };

    /// Character 6.
    pub const DOG: Self = Self {
        run_speed: 20,
        walk_speed: 10,
        turn_rate: 298,
        spot_turn_rate: 447,
        head_on_limit: 220,
        step_limit: 750,
        jump_velocity: -1400,
        jump_factor: 50,
        camera_aim: 400,
        hurt_by_falls: false,
        carries_in_arms: false,
        put_down_reach: 1024,
        ..Self::CHILD
    };

    /// The motion of the original's character `number`.
    pub const fn of(number: u8) -> Self {
        match number {
            6 => Self::DOG,
            9 => Self {
                run_speed: 10,
                walk_speed: 10,
                clip_speed: 2048,
                monster: true,
                ..Self::CHILD
            },
            21 => Self {
                step_limit: 750,
                ..Self::CHILD
            },
            34 => Self {
                run_speed: 20,
                turn_rate: 298,
                spot_turn_rate: 447,
                ..Self::CHILD
            },
            _ => Self::CHILD,
        }
    }
}

impl Default for Motion {
    fn default() -> Self {
        Self::CHILD
    }
}

/// A piece of acting, numbered as in the original. Each character has its own animations for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Clip(pub i16);

macro_rules! clips {
    ($($constant:ident $name:literal $number:literal $doc:literal,)*) => {
        impl Clip {
            $(#[doc = $doc] pub const $constant: Self = Self($number);)*

            /// The clips that the rules ask for, with the names that sources use.
            pub const NAMED: &[(&str, Self)] = &[$(($name, Self::$constant)),*];
        }
    };
}

clips! {
    IDLE "idle" 0 "Standing.",
    WALK "walk" 1 "The first half of the walk cycle.",
    WALK_2 "walk-2" 2 "Its second half.",
    RUN "run" 3 "The first half of the run cycle.",
    RUN_2 "run-2" 4 "Its second half.",
    CROUCH "crouch" 5 "Before a jump from standing or walking.",
    JUMP "jump" 6 "That jump in the air; holds its last frame.",
    FALL "fall" 7 "Falling; holds its last frame.",
    LAND "land" 8 "Landing.",
    CLIMB_1 "climb-1" 9 "Climbing a rise under 394.",
    CLIMB_2 "climb-2" 10 "Under 522.",
    CLIMB_3 "climb-3" 11 "Under 650.",
    CLIMB_4 "climb-4" 12 "Under 778.",
    CLIMB_5 "climb-5" 13 "Under 906.",
    CLIMB_6 "climb-6" 14 "Under 1034.",
    PICK_UP "pick-up" 15 "Picking up; takes hold at its grab cue.",
    PUT_DOWN "put-down" 16 "Putting down; lets go at its grab cue.",
    CARRY "carry" 19 "The carrying arms, looping on the upper track.",
    USE "use" 20 "Working an object, at its grab cue or else at its end.",
    FIDGET "fidget" 23 "Played after standing for 1200 ticks.",
    FIDGET_2 "fidget-2" 24 "Played the time after.",
    THROW "throw" 26 "Throwing, on the upper track at double speed; lets go at its release cue.",
    STAGGER "stagger" 27 "A computer-driven character struck; it may have a stun cue.",
    BUMP "bump" 28 "Running into something.",
    WAIT "wait" 31 "Waiting at a waypoint; loops.",
    SOFT_BUMP "soft-bump" 32 "A bump at less than a run.",
    SKID "skid" 33 "Losing one's footing; plays back and forth.",
    RUNNING_JUMP "running-jump" 41 "A jump from a run; holds its last frame.",
    SLIP "slip" 45 "Slipping over.",
    SLIPPED "slipped" 46 "Sitting after it; holds its last frame.",
    ATTACK "attack" 49 "A computer-driven character's attack.",
    LUNGE "lunge" 54 "A lunge, carried by its root keys.",
    CRY "cry" 60 "Crying; holds its last frame.",
    BITE "bite" 59 "A monster's action button.",
    ROAR "roar" 62 "A monster's grab button.",
    TURN_LEFT "turn-left" 63 "Turning left on the spot.",
    TURN_RIGHT "turn-right" 64 "Turning right on the spot.",
}

impl Clip {
    /// How many clips a character can have.
    pub const COUNT: usize = 65;
    /// The clip of a track that plays nothing.
    pub const NONE: Self = Self(-1);
}
