//! Kinds of object, and the numbers that set their behaviour.

use alloc::string::String;

use psx_math::Vec3;
use serde::{Deserialize, Serialize};

use super::{CharacterId, ModelId, Shape, TemplateId};

/// What all objects of one kind have in common.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Template {
    /// The name that sources use.
    pub name: String,
    /// What is drawn. A character is drawn from its skeleton instead.
    pub model: Option<ModelId>,
    /// What it collides by: [`Shape::collectible`] for a collectible. A character uses its skeleton.
    pub shape: Shape,
    /// Bodies and flying things meet it. One that is not solid is a volume for rules to test.
    pub solid: bool,
    /// It stops lines of sight, the camera's among them.
    pub blocks_sight: bool,
    /// It can be climbed.
    pub climbable: bool,
    /// What it deals: by attacking, firing, frightening, being thrown or being run into.
    pub damage: u8,
    /// How near the player must be to wake it, if it is of a kind that sleeps.
    pub trigger_radius: i32,
    /// The action button works on it even if it is no door or entrance, raising
    /// [`Trigger::Use`](super::Trigger::Use).
    pub usable: bool,
    /// How it is carried, if it can be picked up.
    pub thing: Option<Thing>,
    /// What it does by itself.
    pub behaviour: Behaviour,
}

impl Template {
    /// A solid prop with no shape.
    pub(crate) const PLAIN: Self = Self {
        name: String::new(),
        model: None,
        shape: Shape::EMPTY,
        solid: true,
        blocks_sight: true,
        climbable: false,
        damage: 0,
        trigger_radius: 15000,
        usable: false,
        thing: None,
        behaviour: Behaviour::Prop,
    };

    /// Whether it is a fixture whose damage, if it has any, is dealt by running into it.
    pub fn is_plain(&self) -> bool {
        self.thing.is_none()
            && matches!(
                self.behaviour,
                Behaviour::Prop | Behaviour::Beacon | Behaviour::Spinner(_)
            )
    }

    /// What drives it, if it is a character.
    pub fn mind(&self) -> Option<&Mind> {
        match &self.behaviour {
            Behaviour::Character(mind) => Some(mind),
            _ => None,
        }
    }

    /// Whether it is a keepsake.
    pub(crate) fn is_keepsake(&self) -> bool {
        matches!(self.behaviour, Behaviour::Collectible(Prize::Keepsake))
    }
}

impl Default for Template {
    fn default() -> Self {
        Self::PLAIN
    }
}

/// Something that can be picked up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thing {
    /// How it moves when let go.
    pub flight: Flight,
    /// The share of its speed that a bounce keeps, under 4096.
    pub bounce: i32,
    /// A character that fetches goes after it when it is thrown.
    pub fetched: bool,
}

/// How a thing moves when let go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flight {
    /// Lobbed, and bounces to rest.
    #[default]
    Bounces,
    /// Drops to the floor and rolls to rest.
    Rolls,
    /// Flies nearly straight, cannot be put down, and goes back to its place at its first hit.
    Splats,
    /// A gadget: held and put down, but never thrown.
    Held,
}

/// What an object does by itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Behaviour {
    /// Nothing.
    Prop,
    /// Nothing, though it takes its turn in the trigger pass; raises an event when the player nears.
    Beacon,
    /// A body driven by the computer.
    Character(Mind),
    /// Adds these to its heading, pitch and roll each vertical blank.
    Spinner([i16; 3]),
    /// A door that turns about its origin.
    HingedDoor(Hinge),
    /// A door that swings to and fro while the player is near.
    SwingingDoor(Swing),
    /// A door or drawer that slides.
    SlidingDoor(Slide),
    /// A platform, raft or lift.
    Mover(Travel),
    /// Hurts whoever is within reach, again and again.
    Emitter(Emitter),
    /// Taken when the player runs or jumps into it.
    Collectible(Prize),
    /// Hurts once when the player comes within its trigger radius.
    Frightening,
    /// Gives way to a body that walks into it, becoming its rubble or vanishing.
    Breakable(Option<TemplateId>),
    /// Tosses a player who stands on it, and deals its damage.
    Springboard {
        /// The vertical velocity given; negative.
        velocity: i32,
        /// It vanishes after one toss.
        breaks: bool,
    },
    /// A toy with no body that follows its placement's route.
    RouteToy {
        /// Units a second.
        speed: i32,
        /// How near a waypoint counts as reaching it.
        reach: i32,
    },
}

/// How a hinged door opens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hinge {
    /// Angle a second.
    pub rate: i32,
    /// The swing when open.
    pub open: i32,
    /// It opens away from the player from either side, and not only from the side that it faces.
    pub two_way: bool,
}

/// How a self-swinging door moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Swing {
    /// Angle a second added at mid-swing to the least rate, 256.
    pub easing: i32,
    /// The swing at one end.
    pub shut: i32,
    /// The swing at the other.
    pub open: i32,
    /// It rests for a second at the open end.
    pub pause_open: bool,
    /// It rests for a second at the shut end.
    pub pause_shut: bool,
}

/// How a sliding door moves. Its position is its placed one less its offset, turned as it is placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slide {
    /// The offset loses twice this each frame while opening, and gains it while shutting.
    pub step: Vec3,
    /// Shutting stops once the offset's components add up to this or more.
    pub shut: i32,
    /// Opening stops once they add up to this or less.
    pub open: i32,
    /// What moves it.
    pub control: SlideControl,
}

/// What moves a sliding door.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SlideControl {
    /// The player uses it.
    #[default]
    Used,
    /// Once the player has been near it opens and shuts for ever, resting 15 frames at each end.
    Cycles,
    /// It opens while the player is near. It runs from offset 0 by twice `step` a frame until the
    /// offset's size reaches that of `open`, and is then out of the world.
    Proximity,
}

/// How a mover travels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Travel {
    /// Its outward move each frame, whatever the frame's length.
    pub step: Vec3,
    /// How far it goes on each axis; it may overshoot by less than a step.
    pub range: Vec3,
    /// It turns back at each end, and does not stop.
    pub shuttles: bool,
    /// The player's landing on it starts it, and not his coming near.
    pub starts_on_landing: bool,
    /// A lift: it waits at the far end while ridden, and goes home when left.
    pub lift: bool,
}

/// How an emitter fires.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Emitter {
    /// It fires once more vertical blanks than this have passed.
    pub period: i32,
    /// How near its origin the player is hurt.
    pub reach: i32,
}

/// What taking a collectible gives, besides raising [`Trigger::Collect`](super::Trigger::Collect).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Prize {
    /// Nothing: it is there for rules to count.
    #[default]
    Token,
    /// This much health.
    Health(u8),
    /// A bonus item that stays taken for the rest of the campaign; a level has at most 32.
    Keepsake,
}

/// What a computer-driven character is doing. The values are the original's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum Mode {
    /// Goes back to its usual mode.
    Resume = 0,
    /// Plays out a clip.
    Act = 1,
    /// Follows its target without straying far from home.
    Follow = 2,
    /// Stands in the player's way, and tosses him back.
    Block = 3,
    /// Chases its target.
    Chase = 4,
    /// Strikes its target.
    Attack = 5,
    /// Walks its route.
    Route = 6,
    /// Waits at a waypoint.
    Wait = 7,
    /// Stands about.
    #[default]
    Idle = 8,
    /// Walks its route, and goes for a player who comes near.
    Patrol = 9,
    /// Has been defeated.
    Dying = 10,
    /// Goes for a player who comes near its home.
    Guard = 11,
    /// Runs after a thrown toy.
    Fetch = 12,
    /// Brings the toy to the player.
    Bring = 13,
    /// Gives the toy up.
    GiveUp = 14,
}

/// What drives a computer-driven character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mind {
    /// Its body.
    pub character: CharacterId,
    /// What it starts in and goes back to.
    pub mode: Mode,
    /// Its health at the start.
    pub health: i16,
    /// How far it notices the player; each mode has its own use for it.
    pub range: i32,
    /// How near it must be to attack, or to have reached a waypoint.
    pub reach: i32,
    /// The longest wait at a waypoint, in vertical blanks.
    pub wait: i32,
    /// Its speed as an index, 0..=5, into [`Self::SPEEDS`]. From 4 up it runs.
    pub speed_index: u8,
    /// It uses the slower row of [`Self::SPEEDS`].
    pub slow: bool,
    /// Whom it follows or chases, if not the player.
    pub target: Option<super::ObjectId>,
    /// Its habits.
    pub habits: Habits,
}

impl Mind {
    /// Units a tick by speed index: the usual row, then the slower.
    #[doc(alias = "0x800b9698")]
    pub const SPEEDS: [[i32; 6]; 2] = [[0, 4, 8, 12, 17, 25], [0, 2, 3, 6, 11, 13]];

    /// Its speed at an index into its row of [`Self::SPEEDS`].
    pub(crate) fn speed_at(&self, index: u8) -> i32 {
        Self::SPEEDS[usize::from(self.slow)][usize::from(index.min(5))]
    }
}

impl Default for Mind {
    fn default() -> Self {
        Self {
            character: CharacterId(0),
            mode: Mode::Idle,
            health: 255,
            range: 4000,
            reach: 1024,
            wait: 400,
            speed_index: 2,
            slow: false,
            target: None,
            habits: Habits::default(),
        }
    }
}

/// A computer-driven character's options.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Habits {
    /// It sleeps while the player is outside its trigger radius, and so is on the trigger list.
    pub sleeps: bool,
    /// It goes home when idle, or when the player leaves the zone that it guards.
    pub tied_to_home: bool,
    /// It never turns toward its goal.
    pub no_steering: bool,
    /// It attacks when it has caught up.
    pub attacks: bool,
    /// It lunges when chasing within range.
    pub lunges: bool,
    /// It faces the player when idle.
    pub watches: bool,
    /// It goes after thrown things that are [`Thing::fetched`].
    pub fetches: bool,
    /// It never climbs.
    pub never_climbs: bool,
    /// It walks through objects.
    pub ignores_objects: bool,
    /// It steps on even where its probe is blocked.
    pub passes_blocks: bool,
    /// It does not swerve round obstacles.
    pub no_swerving: bool,
    /// It starts at its placed height, and comes down only once awake.
    pub hovers: bool,
    /// It collides by the boxes of its posed parts, and not by its body box.
    pub collides_by_parts: bool,
    /// Nothing hurts it; a thrown thing stuns it instead.
    pub immune: bool,
    /// When defeated its health refills and it carries on.
    pub revives: bool,
    /// When defeated it shrinks away.
    pub shrinks: bool,
}
