//! The named numbers of a game, by which it is traced and compared with an original.
//!
//! The player's fields have plain names such as `x`. A placed object's are `name.x`. Named or not, the
//! first object's are also `objects.0.x`, and the first computer-driven character's `npcs.0.speed`. Each
//! is listed once, here, and that one list gives its value, its place in memory and its description.
//!
//! ```
//! # fn show(level: &playpen_sim::Level, game: &playpen_sim::Game) {
//! let heading = playpen_sim::Field::find(level, "gate.heading").expect("the level has a gate");
//! println!("{}", heading.get(game));
//! # }
//! ```

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::offset_of;

use psx_math::Heading;

use crate::animator::TrackPhase;
use crate::body::{Body, State};
use crate::game::Game;
use crate::level::{CharacterId, Clip, Level, LevelNumber, Mode, ObjectId, StageId, Surface};
use crate::math::Random;
use crate::npc::Npc;
use crate::time::Ticks;
use crate::world::{Object, Outcome, Presence};

/// The structure that a field is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Owner {
    /// The [`Game`].
    Game,
    /// A [`Body`]: the player's, or a computer-driven character's.
    Body,
    /// An [`Object`].
    Object,
    /// An [`Npc`].
    Npc,
    /// The array that [`derived`] gives.
    Derived,
}

/// Where a field lies in memory, on the target that this crate was built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Layout {
    /// From the start of its owner.
    pub offset: u32,
    /// In bytes: 1, 2, 4 or 8. It is 0 for the camera's heading, which is worked out from its view.
    pub width: u16,
    /// Whether it is sign-extended.
    pub signed: bool,
    /// What it is part of.
    pub owner: Owner,
}

/// Where the owners of fields lie in memory, on the target that this crate was built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Owners {
    /// The player's body, within the game.
    pub player: u32,
    /// The boxed slice of objects, within the game.
    pub objects: u32,
    /// The size of an object.
    pub object_size: u32,
    /// The boxed slice of computer-driven characters, in the order of their placements.
    pub npcs: u32,
    /// The size of one.
    pub npc_size: u32,
    /// Its body, within it.
    pub npc_body: u32,
    /// The camera's view matrix within the game: nine 16-bit numbers, by rows.
    pub view: u32,
}

/// This build's [`Owners`].
pub const OWNERS: Owners = Owners {
    player: offset_of!(Game, cast.player.body) as u32,
    objects: offset_of!(Game, world.objects.all) as u32,
    object_size: size_of::<Object>() as u32,
    npcs: offset_of!(Game, cast.npcs) as u32,
    npc_size: size_of::<Npc>() as u32,
    npc_body: offset_of!(Npc, body) as u32,
    view: offset_of!(Game, camera.view) as u32,
};

/// A type that a field can have.
trait Scalar: Copy {
    const SIGNED: bool;
    fn get(self) -> i64;
    fn of(value: i64) -> Option<Self>;
}

macro_rules! scalars {
    ($($type:ty, $signed:literal, $get:expr, $of:expr;)*) => {$(
        impl Scalar for $type {
            const SIGNED: bool = $signed;
            fn get(self) -> i64 {
                let get: fn(Self) -> i64 = $get;
                get(self)
            }
            fn of(value: i64) -> Option<Self> {
                let of: fn(i64) -> Option<Self> = $of;
                of(value)
            }
        }
    )*};
}

macro_rules! one_of {
    ($($variant:expr),*) => {
        |value| [$($variant),*].into_iter().find(|variant| variant.get() == value)
    };
}

/// Far beyond any level, and small enough that sums of a few such numbers cannot overflow.
const LARGEST: i64 = 1 << 24;

scalars! {
    i32, true, i64::from, |value| (value.abs() <= LARGEST).then_some(value as i32);
    i16, true, i64::from, |value| value.try_into().ok();
    u32, false, i64::from, |value| value.try_into().ok();
    u16, false, i64::from, |value| value.try_into().ok();
    u8, false, i64::from, |value| value.try_into().ok();
    bool, false, i64::from, one_of!(false, true);
    Heading, false, |field| field.get().into(), |value| Some(Heading::new(value as i32));
    Random, false, |field| field.0.into(), |value| Some(Random(value as u32));
    Ticks, true, |field| field.0.into(), |value| i32::try_from(value).ok().filter(|ticks| *ticks >= 0).map(Ticks);
    Clip, true, |field| field.0.into(), |value| (-1..Clip::COUNT as i64).contains(&value).then_some(Clip(value as i16));
    StageId, false, |field| field.0.into(), |_| None;
    CharacterId, false, |field| field.0.into(), |_| None;
    Surface, false, |field| field.0.into(), |_| None;
    Presence, false, |field| field as i64, |_| None;
    TrackPhase, false, |field| field as i64, one_of!(TrackPhase::Asked, TrackPhase::Playing, TrackPhase::Finished, TrackPhase::Holding);
    State, false, |field| field as i64, {
        use State::*;
        one_of!(
            Stand, Walk, Run, Skid, Fall, Jump, Climb, PickUp, PutDown, Bump, Land, Use, Tossed, Slip, Slipped,
            Act, Float, Lunge, Bite, Roar
        )
    };
    Mode, false, |field| field as i64, {
        use Mode::*;
        one_of!(
            Resume, Act, Follow, Block, Chase, Attack, Route, Wait, Idle, Patrol, Dying, Guard, Fetch, Bring, GiveUp
        )
    };
}

/// One line of a list of fields.
struct Row<T> {
    name: &'static str,
    about: &'static str,
    layout: Layout,
    get: fn(&T) -> i64,
    set: fn(&mut T, i64) -> Option<()>,
}

const fn layout<T, S: Scalar>(owner: Owner, offset: usize, _: fn(&T) -> &S) -> Layout {
    Layout {
        offset: offset as u32,
        width: size_of::<S>() as u16,
        signed: S::SIGNED,
        owner,
    }
}

const fn item_size<T, I, const N: usize>(_: fn(&T) -> &[I; N]) -> usize {
    size_of::<I>()
}

macro_rules! row {
    ($owner:ident $name:expr, $about:expr, $($path:ident).+ $([$index:literal] $(. $rest:ident)?)?) => {
        Row {
            name: $name,
            about: $about,
            layout: layout::<$owner, _>(
                Owner::$owner,
                offset_of!($owner, $($path).+) + row!(@within $owner ($($path).+) $($index $($rest)?)?),
                |owner| &owner.$($path).+ $([$index] $(.$rest)?)?,
            ),
            get: |owner| Scalar::get(owner.$($path).+ $([$index] $(.$rest)?)?),
            set: |owner, value| Scalar::of(value).map(|value| owner.$($path).+ $([$index] $(.$rest)?)? = value),
        }
    };
    (@within $owner:ident ($($path:tt)+)) => { 0 };
    (@within $owner:ident ($($path:tt)+) $index:literal $($rest:ident)?) => {
        $index * item_size::<$owner, _, _>(|owner| &owner.$($path)+) $(+ offset_of!(crate::animator::Track, $rest))?
    };
}

macro_rules! rows {
    ($owner:ident: $($name:literal = $($path:ident).+ $([$index:literal] $(. $rest:ident)?)?, $about:literal;)* $(.. $($more:expr),*)?) => {
        &[$(row!($owner $name, $about, $($path).+ $([$index] $(.$rest)?)?),)* $($($more),*)?]
    };
}

macro_rules! body_rows {
    ($($track:literal)* ; $($lines:tt)*) => {
        rows!(Body: $($lines)* .. $(
            row!(Body concat!("track", $track, "_clip"), "its clip; -1 for none", animator.tracks[$track].clip),
            row!(Body concat!("track", $track, "_previous"), "the frame blended from", animator.tracks[$track].previous),
            row!(Body concat!("track", $track, "_frame"), "the frame blended toward", animator.tracks[$track].current),
            row!(Body concat!("track", $track, "_left"), "ticks until that frame", animator.tracks[$track].left),
            row!(Body concat!("track", $track, "_phase"), "0 asked, 1 playing, 2 finished, 3 holding", animator.tracks[$track].phase),
            row!(Body concat!("track", $track, "_backward"), "1 when playing backward", animator.tracks[$track].backward)
        ),*)
    };
}

macro_rules! game_rows {
    ($($counter:literal)* ; $($lines:tt)*) => {
        rows!(Game: $($lines)* .. CAMERA, $(
            row!(Game concat!("counter", $counter), "the level's counter at that place in its list", director.counters[$counter])
        ),*)
    };
}

const BODY: &[Row<Body>] = body_rows! { 0 1 2 3;
    "x" = position.x, "position";
    "y" = position.y, "position, downward, with the animation's root motion";
    "z" = position.z, "position";
    "heading" = heading, "0 to 4095; 0 looks along +z and 1024 along +x";
    "speed" = speed, "units a tick";
    "health" = health, "0 to 255";
    "state" = state, "the body's state, by the original's number";
    "clip" = animator.tracks[0].clip, "the base track's clip";
    "vx" = air.velocity[0], "air velocity, to the body's right";
    "vy" = air.velocity[1], "air velocity, downward";
    "vz" = air.velocity[2], "air velocity, forward";
    "wanted" = wanted, "the heading being turned toward";
    "floor" = floor, "the floor in use: the terrain's, or an object's top";
    "ground" = ground, "the terrain's floor under the body";
    "airborne" = air.airborne, "1 in a jump or a fall";
    "air_time" = air.time, "ticks in the air since the lift ended";
    "lift_clock" = air.lift_clock, "what is left of a held jump's lift, from 1024";
    "character" = character, "its index among the level's characters";
    "gap" = animator.gap, "the height being made up over a clip's first frame";
    "clip_speed" = animator.speed, "4096 is as authored";
    "fidget" = animator.next_fidget, "the next fidget's clip";
    "fidget_time" = animator.until_fidget, "ticks of standing until it";
    "way_x" = way.x, "the direction of travel along the floor";
    "way_y" = way.y, "the direction of travel along the floor";
    "way_z" = way.z, "the direction of travel along the floor";
    "surface" = surface, "the flags of the floor under the body";
    "air_hit" = air.has_hit, "1 once this jump has met something";
    "float_height" = air.float_height, "how high it floats";
    "float_phase" = air.float_phase, "where it is in a float's bobbing";
    "throwing" = hands.throwing, "1 during a throw";
    "jump_lock" = hands.jump_lock, "ticks until it may jump after a throw";
    "held_in_place" = held_in_place, "1 while a rule keeps it from moving";
};

const CAMERA: Row<Game> = Row {
    name: "camera",
    about: "the camera's heading",
    layout: Layout {
        offset: OWNERS.view,
        width: 0,
        signed: false,
        owner: Owner::Game,
    },
    get: |game| game.camera.heading().get().into(),
    set: |_, _| None,
};

const GAME: &[Row<Game>] = game_rows! { 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15;
    "eye_x" = camera.follow.eye.x, "the camera's eye";
    "eye_y" = camera.follow.eye.y, "the camera's eye";
    "eye_z" = camera.follow.eye.z, "the camera's eye";
    "look_x" = camera.look.point.x, "the point that it looks at";
    "look_y" = camera.look.point.y, "the point that it looks at";
    "look_z" = camera.look.point.z, "the point that it looks at";
    "eye_vx" = camera.follow.velocity.x, "the eye's velocity";
    "eye_vy" = camera.follow.velocity.y, "the eye's velocity";
    "eye_vz" = camera.follow.velocity.z, "the eye's velocity";
    "lead" = camera.look.lead, "how far the look-at point runs ahead";
    "lead_rate" = camera.look.lead_rate, "how fast that changes";
    "camera_height" = camera.height, "the eye's height over the look-at point";
    "random" = world.progress.random, "the random state";
    "cursor" = triggers.cursor, "the trigger list's entry tested last, from 1";
    "time" = world.time, "ticks since the level began";
    "clock" = director.clock, "ticks left; 0 with no clock";
    "tries" = director.tries, "tries left; 0 is unlimited";
    "stage" = director.stage, "the stage, from 0";
    "water_hurts" = director.water_hurts, "1 while water hurts";
    "frightened" = world.frightened, "1 from a fright until the player has left its cause";
    "main_wins" = world.progress.main_wins, "how many main levels have been won";
    "pieces" = world.progress.pieces, "a bit for each piece held";
    "awarded" = world.progress.awarded, "keepsakes that rules have awarded";
    "spent" = world.progress.spent, "keepsakes that have bought pieces";
    "flags" = world.progress.flags, "a bit for each of the campaign's flags";
    "finale_reached" = world.progress.finale_reached, "1 once the last piece has led to the finale";
};

/// A field of the game that is no one number in memory.
struct Derived {
    name: &'static str,
    about: &'static str,
    get: fn(&Game) -> i64,
}

macro_rules! derived {
    ($($name:literal = $get:expr, $about:literal;)*) => {
        &[$(Derived { name: $name, about: $about, get: $get }),*]
    };
}

const DERIVED: &[Derived] = derived! {
    "outcome" = outcome, "0 in play, 1 won, 2 lost, 3 left by an entrance";
    "next_level" = |game| level_number(game.exit().and_then(|exit| exit.to)), "where the exit leads; -1 for nowhere";
    "crying" = |game| game.is_crying().into(), "1 while a lost try stops the world";
    "room" = room, "the player's room, from 0; -1 for none";
    "carrying" = |game| object_number(game.player().carried()), "the object in his hands; -1 for none";
    "standing_on" = |game| object_number(game.player().standing_on()), "the object under him; -1 for none";
    "previous_level" = |game| level_number(game.progress().previous), "the level last left; -1 for none";
    "played" = |game| game.progress().played.0 as i64, "a bit for each level played to its end";
    "won" = |game| game.progress().won.0 as i64, "a bit for each level won";
    "keepsakes" = |game| game.progress().keepsakes().into(), "how many have been found or awarded";
    "object_count" = |game| game.objects().len() as i64 - 1, "how many objects are placed";
    "npc_count" = |game| game.cast.npcs.len() as i64, "how many of them are computer-driven characters";
    "events_sum" = |game| checksum(&game.events()), "a checksum of the frame's events";
    "player_sum" = |game| checksum(&game.cast.player), "a checksum of all the player's state, with his pose";
    "npcs_sum" = |game| checksum(&game.cast.npcs), "the same of the computer-driven characters";
    "camera_sum" = |game| checksum(&game.camera), "the same of the camera";
    "rules_sum" = |game| checksum(&game.director), "the same of the rules: which have fired, the checkpoint and so on";
};

fn checksum(part: &impl serde::Serialize) -> i64 {
    (crate::hash::of(part) as u32).into()
}

fn outcome(game: &Game) -> i64 {
    match game.exit().map(|exit| exit.outcome) {
        None => 0,
        Some(Outcome::Won) => 1,
        Some(Outcome::Lost) => 2,
        Some(Outcome::Left) => 3,
    }
}

fn room(game: &Game) -> i64 {
    let room = game.object(game.player().object).room();
    room.map_or(-1, |room| room.0.into())
}

fn level_number(level: Option<LevelNumber>) -> i64 {
    level.map_or(-1, |level| level.0.into())
}

fn object_number(object: Option<ObjectId>) -> i64 {
    object.map_or(-1, |object| object.0.into())
}

/// How many fields [`derived`] gives.
pub const DERIVED_COUNT: usize = DERIVED.len();

/// The fields that are no one number in memory, for a program that must put them where they can be read.
pub fn derived(game: &Game) -> [i64; DERIVED_COUNT] {
    core::array::from_fn(|index| (DERIVED[index].get)(game))
}

const OBJECT: &[Row<Object>] = rows! { Object:
    "x" = position.x, "position";
    "y" = position.y, "position, downward";
    "z" = position.z, "position";
    "heading" = angles.heading, "0 to 4095";
    "pitch" = angles.pitch, "about x";
    "roll" = angles.roll, "about z";
    "presence" = presence, "0 absent, 1 in its room, 2 held, 3 flying, 4 opened out of the world";
    "awake" = awake, "1 while it is scheduled";
    "inside" = inside, "1 once the trigger pass has found the player near";
    "locked" = locked, "1 if it refuses to be used";
    "done" = done, "1 once collected, defeated or broken";
};

const NPC: &[Row<Npc>] = rows! { Npc:
    "mode" = mode, "what it is doing, by the original's number";
    "usual_mode" = usual, "the mode that it goes back to";
    "speed_index" = speed_index, "0 to 5";
    "timer" = timer, "ticks of a stun, a wait or an errand";
    "scale" = scale, "4096 but while it shrinks away";
};

const FIRST_GAME: usize = BODY.len();
const FIRST_DERIVED: usize = FIRST_GAME + GAME.len();
const FIRST_OBJECT: usize = FIRST_DERIVED + DERIVED.len();
const FIRST_NPC: usize = FIRST_OBJECT + OBJECT.len();
const ROWS: usize = FIRST_NPC + NPC.len();

/// What every kind of row has.
struct Description {
    name: &'static str,
    about: &'static str,
    layout: Layout,
}

/// Describes row `index` of all the lists together.
const fn describe(index: usize) -> Description {
    const fn of<T>(
        &Row {
            name,
            about,
            layout,
            ..
        }: &Row<T>,
    ) -> Description {
        Description {
            name,
            about,
            layout,
        }
    }
    match index {
        ..FIRST_GAME => of(&BODY[index]),
        FIRST_GAME..FIRST_DERIVED => of(&GAME[index - FIRST_GAME]),
        FIRST_DERIVED..FIRST_OBJECT => {
            let Derived { name, about, .. } = DERIVED[index - FIRST_DERIVED];
            let layout = Layout {
                offset: 8 * (index - FIRST_DERIVED) as u32,
                width: 8,
                signed: true,
                owner: Owner::Derived,
            };
            Description {
                name,
                about,
                layout,
            }
        }
        FIRST_OBJECT..FIRST_NPC => of(&OBJECT[index - FIRST_OBJECT]),
        _ => of(&NPC[index - FIRST_NPC]),
    }
}

/// This build's layout of each field, in the order of [`names`].
pub const LAYOUTS: [Layout; ROWS] = {
    let mut layouts = [describe(0).layout; ROWS];
    let mut index = 0;
    while index < ROWS {
        layouts[index] = describe(index).layout;
        index += 1;
    }
    layouts
};

/// Each field's name within its owner, in the order of [`LAYOUTS`].
pub fn names() -> impl Iterator<Item = &'static str> {
    (0..ROWS).map(|index| describe(index).name)
}

/// One named number of the games of one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    row: usize,
    /// None for the player's and the game's.
    object: Option<ObjectId>,
}

/// A field cannot be set, or not to that value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsettable;

/// A level's computer-driven characters, in the order of their placements.
pub fn npcs(level: &Level) -> impl Iterator<Item = ObjectId> {
    let all = (0..level.placements.len()).map(ObjectId::new);
    all.filter(|id| is_npc(level, *id))
}

fn is_npc(level: &Level, id: ObjectId) -> bool {
    level.template_of(id).mind().is_some()
}

impl Field {
    /// The field called `name`: `x`; `gate.x` for the object placed as `gate`; `objects.3.x` for the
    /// fourth placed; or `npcs.0.speed` for the first computer-driven character.
    pub fn find(level: &Level, name: &str) -> Option<Self> {
        let Some((owner, name)) = name.rsplit_once('.') else {
            return Self::among(0..FIRST_OBJECT, None, name);
        };
        let id = match owner.split_once('.') {
            Some(("objects", number)) => {
                let id = ObjectId(number.parse().ok()?);
                level.placements.get(id.index())?;
                return Self::among(FIRST_OBJECT..FIRST_NPC, Some(id), name);
            }
            Some(("npcs", number)) => npcs(level).nth(number.parse().ok()?)?,
            _ => level.object_named(owner)?,
        };
        Self::find_of(level, id, name)
    }

    /// The field of one of the level's objects that is called `name`, such as `x`.
    pub fn find_of(level: &Level, id: ObjectId, name: &str) -> Option<Self> {
        if is_npc(level, id) {
            // A body's own position and heading stand in for its object's.
            Self::among((0..FIRST_GAME).chain(FIRST_OBJECT..ROWS), Some(id), name)
        } else {
            Self::among(FIRST_OBJECT..FIRST_NPC, Some(id), name)
        }
    }

    fn among(
        mut rows: impl Iterator<Item = usize>,
        object: Option<ObjectId>,
        name: &str,
    ) -> Option<Self> {
        let row = rows.find(|row| describe(*row).name == name)?;
        Some(Self { row, object })
    }

    /// Every field of an object or, with none, of the player and the game.
    pub fn of(level: &Level, object: Option<ObjectId>) -> impl Iterator<Item = Self> + use<> {
        let fields: Vec<Self> = match object {
            Some(id) if id.index() < level.placements.len() => {
                let found =
                    |(row, name)| Self::find_of(level, id, name).filter(|field| field.row == row);
                names().enumerate().filter_map(found).collect()
            }
            _ => (0..FIRST_OBJECT)
                .map(|row| Self { row, object: None })
                .collect(),
        };
        fields.into_iter()
    }

    /// The name that [`Self::find`] takes, if it is of the game, the player or a named object.
    pub fn name(self, level: &Level) -> String {
        let name = describe(self.row).name;
        self.object.map_or(name.into(), |id| {
            format!("{}.{name}", level.placements[id].name)
        })
    }

    /// What it means, in a few words.
    pub fn about(self) -> &'static str {
        describe(self.row).about
    }

    /// The object that it is of, unless it is the player's or the game's.
    pub fn object(self) -> Option<ObjectId> {
        self.object
    }

    /// Its value.
    pub fn get(self, game: &Game) -> i64 {
        let id = self.object.unwrap_or(game.player().object);
        match self.row {
            index @ ..FIRST_GAME => game.body(id).map_or(0, BODY[index].get),
            index @ FIRST_GAME..FIRST_DERIVED => (GAME[index - FIRST_GAME].get)(game),
            index @ FIRST_DERIVED..FIRST_OBJECT => (DERIVED[index - FIRST_DERIVED].get)(game),
            index @ FIRST_OBJECT..FIRST_NPC => (OBJECT[index - FIRST_OBJECT].get)(game.object(id)),
            index => game.npc(id).map_or(0, NPC[index - FIRST_NPC].get),
        }
    }

    /// Overwrites it, to bring a game into step with another. Setting it to the value that it has
    /// always succeeds.
    ///
    /// # Errors
    /// If it is worked out from others, follows from the rules alone, or cannot hold the value.
    pub fn set(self, level: &Level, game: &mut Game, value: i64) -> Result<(), Unsettable> {
        if self.get(game) == value {
            return Ok(());
        }
        let done = match (self.object, self.row) {
            (Some(id), _) => self.set_of_object(level, game, id, value),
            (None, index @ ..FIRST_GAME) => (BODY[index].set)(&mut game.cast.player.body, value),
            (None, index @ FIRST_GAME..FIRST_DERIVED) => {
                (GAME[index - FIRST_GAME].set)(game, value)
            }
            (None, _) => None,
        };
        done.ok_or(Unsettable)
    }

    fn set_of_object(self, level: &Level, game: &mut Game, id: ObjectId, value: i64) -> Option<()> {
        let mut object = game.world.objects[id];
        match self.row {
            index @ ..FIRST_GAME => {
                let body = &mut game.cast.npc_mut(&object)?.body;
                (BODY[index].set)(body, value)?;
                body.publish(level, &mut game.world.objects);
            }
            index @ FIRST_NPC.. => {
                (NPC[index - FIRST_NPC].set)(game.cast.npc_mut(&object)?, value)?
            }
            index => {
                (OBJECT[index - FIRST_OBJECT].set)(&mut object, value)?;
                game.world.adopt(level, id, object);
            }
        }
        Some(())
    }
}
