//! The named numbers of a game, by which it is traced and compared with an original.
//!
//! The player's fields have plain names such as `x`. A placed object's are `name.x`. Each is listed
//! once, here, and that one list gives its value, its place in memory and its description.
//!
//! ```
//! # fn show(level: &playpen_sim::Level, game: &playpen_sim::Game) {
//! let heading = playpen_sim::Field::find(level, "gate.heading").expect("the level has a gate");
//! println!("{}", heading.get(game));
//! # }
//! ```

use alloc::format;
use alloc::string::String;
use core::mem::offset_of;

use psx_math::{Heading, Random};

use crate::animator::Phase;
use crate::level::{CharacterId, Clip, Mode, ObjectId, StageId};
use crate::world::Presence;
use crate::{Body, Game, Level, Npc, Object, State, Ticks};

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
}

/// Where a field lies in memory, on the target that this crate was built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Layout {
    /// From the start of its owner.
    pub offset: u32,
    /// In bytes: 1, 2 or 4. It is 0 for a field that is worked out from others.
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
    u16, false, i64::from, |value| value.try_into().ok();
    u8, false, i64::from, |value| value.try_into().ok();
    bool, false, i64::from, one_of!(false, true);
    Heading, false, |it| it.get().into(), |value| Some(Heading::new(value as i32));
    Random, false, |it| it.0.into(), |value| Some(Random(value as u32));
    Ticks, true, |it| it.0.into(), |value| i32::try_from(value).ok().filter(|ticks| *ticks >= 0).map(Ticks);
    Clip, true, |it| it.0.into(), |value| (-1..Clip::COUNT as i64).contains(&value).then_some(Clip(value as i16));
    StageId, false, |it| it.0.into(), |_| None;
    CharacterId, false, |it| it.0.into(), |_| None;
    Presence, false, |it| it as i64, |_| None;
    Phase, false, |it| it as i64, one_of!(Phase::Asked, Phase::Playing, Phase::Finished, Phase::Holding);
    State, false, |it| it as i64, {
        use State::*;
        one_of!(
            Stand, Walk, Run, Skid, Fall, Jump, Climb, PickUp, PutDown, Bump, Land, Use, Tossed, Slip, Slipped,
            Act, Float, Lunge, Bite, Roar
        )
    };
    Mode, false, |it| it as i64, {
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
                |it| &it.$($path).+ $([$index] $(.$rest)?)?,
            ),
            get: |it| Scalar::get(it.$($path).+ $([$index] $(.$rest)?)?),
            set: |it, value| Scalar::of(value).map(|value| it.$($path).+ $([$index] $(.$rest)?)? = value),
        }
    };
    (@within $owner:ident ($($path:tt)+)) => { 0 };
    (@within $owner:ident ($($path:tt)+) $index:literal $($rest:ident)?) => {
        $index * item_size::<$owner, _, _>(|it| &it.$($path)+) $(+ offset_of!(crate::animator::Track, $rest))?
    };
}

macro_rules! rows {
    ($owner:ident: $($name:literal = $($path:ident).+ $([$index:literal] $(. $rest:ident)?)?, $about:literal;)*) => {
        [$(row!($owner $name, $about, $($path).+ $([$index] $(.$rest)?)?)),*]
    };
}

macro_rules! body_rows {
    ($($track:literal)* ; $($lines:tt)*) => {
        concat_rows!(rows!(Body: $($lines)*), $([
            row!(Body concat!("track", $track, "_clip"), "its clip; -1 for none", animator.tracks[$track].clip),
            row!(Body concat!("track", $track, "_previous"), "the frame blended from", animator.tracks[$track].previous),
            row!(Body concat!("track", $track, "_frame"), "the frame blended toward", animator.tracks[$track].current),
            row!(Body concat!("track", $track, "_left"), "ticks until that frame", animator.tracks[$track].left),
            row!(Body concat!("track", $track, "_phase"), "0 asked, 1 playing, 2 finished, 3 holding", animator.tracks[$track].phase),
            row!(Body concat!("track", $track, "_backward"), "1 when playing backward", animator.tracks[$track].backward),
        ]),*)
    };
}

macro_rules! concat_rows {
    ($($list:expr),*) => { &[$(&$list),*] };
}

type List<T> = &'static [&'static [Row<T>]];

const BODY: List<Body> = body_rows! { 0 1 2 3;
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
};

const GAME: List<Game> = concat_rows!(
    [Row {
        name: "camera",
        about: "the camera's heading",
        layout: Layout {
            offset: OWNERS.view,
            width: 0,
            signed: false,
            owner: Owner::Game
        },
        get: |game| game.camera.heading().get().into(),
        set: |_, _| None,
    }],
    rows! { Game:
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
    }
);

const OBJECT: List<Object> = concat_rows!(rows! { Object:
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
});

const NPC: List<Npc> = concat_rows!(rows! { Npc:
    "mode" = mode, "what it is doing, by the original's number";
    "usual_mode" = usual, "the mode that it goes back to";
    "speed_index" = speed_index, "0 to 5";
    "timer" = timer, "ticks of a stun, a wait or an errand";
    "scale" = scale, "4096 but while it shrinks away";
});

const fn len<T>(list: List<T>) -> usize {
    match list {
        [first, rest @ ..] => first.len() + len(rest),
        [] => 0,
    }
}

const fn row<T>(list: List<T>, index: usize) -> &'static Row<T> {
    match list {
        [first, rest @ ..] if index >= first.len() => row(rest, index - first.len()),
        _ => &list[0][index],
    }
}

const FIRST_GAME: usize = len(BODY);
const FIRST_OBJECT: usize = FIRST_GAME + len(GAME);
const FIRST_NPC: usize = FIRST_OBJECT + len(OBJECT);
const ROWS: usize = FIRST_NPC + len(NPC);

/// The name, description and layout of row `index` of all the lists together.
const fn describe(index: usize) -> (&'static str, &'static str, Layout) {
    const fn parts<T>(row: &Row<T>) -> (&'static str, &'static str, Layout) {
        (row.name, row.about, row.layout)
    }
    match index {
        ..FIRST_GAME => parts(row(BODY, index)),
        FIRST_GAME..FIRST_OBJECT => parts(row(GAME, index - FIRST_GAME)),
        FIRST_OBJECT..FIRST_NPC => parts(row(OBJECT, index - FIRST_OBJECT)),
        _ => parts(row(NPC, index - FIRST_NPC)),
    }
}

/// This build's layout of each field, in the order of [`names`].
pub const LAYOUTS: [Layout; ROWS] = {
    let mut layouts = [describe(0).2; ROWS];
    let mut index = 0;
    while index < ROWS {
        layouts[index] = describe(index).2;
        index += 1;
    }
    layouts
};

/// Each field's name within its owner, in the order of [`LAYOUTS`].
pub fn names() -> impl Iterator<Item = &'static str> {
    (0..ROWS).map(|index| describe(index).0)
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

impl Field {
    /// The field called `name`: `x`, or `gate.x` for the object placed as `gate`.
    pub fn find(level: &Level, name: &str) -> Option<Self> {
        let (object, name) = match name.rsplit_once('.') {
            Some((object, name)) => (Some(level.object_named(object)?), name),
            None => (None, name),
        };
        Self::of(level, object).find(|field| describe(field.row).0 == name)
    }

    /// Every field of an object or, with none, of the player and the game.
    pub fn of(level: &Level, object: Option<ObjectId>) -> impl Iterator<Item = Self> + use<> {
        let placement = object.and_then(|id| level.placements.get(id.index()));
        let has_body =
            placement.is_some_and(|placement| level.templates[placement.template].mind().is_some());
        let rows = match placement {
            None => (0..FIRST_OBJECT).chain(0..0),
            Some(_) if has_body => (0..FIRST_GAME).chain(FIRST_OBJECT..ROWS),
            Some(_) => (FIRST_OBJECT..FIRST_NPC).chain(0..0),
        };
        let object = placement.and(object);
        // A body's own position and heading stand in for its object's.
        let shadowed = move |row: usize| {
            has_body
                && row >= FIRST_OBJECT
                && names().take(FIRST_GAME).any(|it| it == describe(row).0)
        };
        rows.filter(move |row| !shadowed(*row))
            .map(move |row| Self { row, object })
    }

    /// The name that [`Self::find`] takes.
    pub fn name(self, level: &Level) -> String {
        let name = describe(self.row).0;
        self.object.map_or(name.into(), |id| {
            format!("{}.{name}", level.placements[id].name)
        })
    }

    /// What it means, in a few words.
    pub fn about(self) -> &'static str {
        describe(self.row).1
    }

    /// Its value.
    pub fn get(self, game: &Game) -> i64 {
        let id = self.object.unwrap_or(game.player().object);
        match self.row {
            index @ ..FIRST_GAME => game.body(id).map_or(0, row(BODY, index).get),
            index @ FIRST_GAME..FIRST_OBJECT => (row(GAME, index - FIRST_GAME).get)(game),
            index @ FIRST_OBJECT..FIRST_NPC => {
                (row(OBJECT, index - FIRST_OBJECT).get)(game.object(id))
            }
            index => game.npc(id).map_or(0, row(NPC, index - FIRST_NPC).get),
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
        let Some(id) = self.object else {
            return match self.row {
                index @ ..FIRST_GAME => (row(BODY, index).set)(&mut game.cast.player.body, value),
                index => (row(GAME, index - FIRST_GAME).set)(game, value),
            }
            .ok_or(Unsettable);
        };
        let (mut object, world) = (game.world.objects[id], &mut game.world);
        let npc = game.cast.npc_mut(&object);
        match self.row {
            index @ ..FIRST_GAME => npc.and_then(|npc| {
                (row(BODY, index).set)(&mut npc.body, value)
                    .map(|()| npc.body.publish(level, &mut world.objects))
            }),
            index @ FIRST_NPC.. => {
                npc.and_then(|npc| (row(NPC, index - FIRST_NPC).set)(npc, value))
            }
            index => (row(OBJECT, index - FIRST_OBJECT).set)(&mut object, value)
                .map(|()| world.adopt(level, id, object)),
        }
        .ok_or(Unsettable)
    }
}
