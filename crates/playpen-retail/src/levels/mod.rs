//! What the game's code adds to each level's files: a file a level, and one for the golf holes.
//!
//! Goals, clocks and rewards are built as [`Rules`](playpen_sim::level::Rules), which the walker
//! can read. The words of goals and messages are ours.

mod builder;
mod golf;
mod hub;
mod level_02;
mod level_03;
mod level_04;
mod level_05;
mod level_06;
mod level_07;
mod level_09;
mod level_10;
mod level_11;
mod level_12;
mod level_13;
mod level_14;
mod level_15;
mod level_16;
mod level_17;
mod level_18;
mod level_20_21;

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{Campaign, LevelNumber, Reward};

pub use self::builder::Builder;
use crate::disc::files::usable_databases;
use crate::format::templates::Type;

/// Classes of things that rules hand to the player.
const PIE: u8 = 9;
const GADGET: u8 = 13;
/// What winning one of the main levels gives.
const EPISODE: Reward = Reward {
    piece: true,
    main: true,
};
/// What winning the hub's opening, or level 15, gives.
const PIECE: Reward = Reward {
    piece: true,
    main: false,
};
/// The field of view of the levels that have a wider one.
const WIDE_VIEW: i32 = 712;
/// The campaign's flags, by the original's bits.
const HUB_SEEN: u8 = 2;
const LEVEL_15_STARTED: u8 = 4;

/// One level's code.
#[derive(Clone, Copy)]
pub struct LevelCode {
    /// The number of the character that it is played as.
    #[doc(alias = "0x80018598")]
    pub player: u8,
    /// The number of its opening cinematic.
    pub opening: Option<u8>,
    /// Types of object that its loader does not make.
    pub omitted: &'static [usize],
    /// Things that its rules hand to the player.
    pub spares: Option<Spares>,
    /// A type that joins the trigger list after loading, and so leads it.
    pub leads_triggers: Option<usize>,
    /// Types that chase the player here, and stand idle elsewhere.
    pub chasers: &'static [usize],
    /// Types that stand guard here, each with its damage.
    pub guards: &'static [(usize, u8)],
    /// Whether a character of this type moves at the slow speeds.
    pub is_slow: fn(&Type) -> bool,
    /// Rooms may choose a follow camera. A fixed one is always obeyed.
    pub room_cameras: bool,
    /// Changes the types before any object is made.
    pub retype: fn(&mut [Type]),
    /// Changes its settings, rooms and characters.
    pub set_up: fn(&mut Level),
    /// Adds its rules. With none it can only be roamed.
    pub rules: Option<fn(&mut Builder<'_>) -> Result<()>>,
    /// What those rules lack that may change how it is won.
    pub lacks: &'static [&'static str],
}

/// So many things of one type. Whether the disc places them or the code makes them is not known, so
/// those that are not placed are made.
#[derive(Clone, Copy)]
pub struct Spares {
    pub kind: usize,
    /// The class that the type must have.
    pub class: u8,
    pub count: usize,
}

const USUAL: LevelCode = LevelCode {
    player: 1,
    opening: None,
    omitted: &[],
    spares: None,
    leads_triggers: None,
    chasers: &[],
    guards: &[],
    is_slow: |_| false,
    room_cameras: true,
    retype: |_| (),
    set_up: |_| (),
    rules: None,
    lacks: &[],
};

/// The code of the level with this number.
pub fn code(number: u8) -> LevelCode {
    match number {
        1 => hub::CODE,
        2 => level_02::CODE,
        3 => level_03::CODE,
        4 => level_04::CODE,
        5 => level_05::CODE,
        6 => level_06::CODE,
        7 => level_07::CODE,
        9 => level_09::CODE,
        10 => level_10::CODE,
        11 => level_11::CODE,
        12 => level_12::CODE,
        13 => level_13::CODE,
        14 => level_14::CODE,
        15 => level_15::CODE,
        16 => level_16::CODE,
        17 => level_17::CODE,
        18 => level_18::CODE,
        20 => level_20_21::CODE_20,
        21 => level_20_21::CODE_21,
        23.. => golf::code(number),
        _ => USUAL,
    }
}

/// The levels that can be played: not the front end, nor the opening's stage.
pub fn playable() -> impl Iterator<Item = u8> {
    usable_databases().filter(|number| ![0, 22].contains(number))
}

/// The levels that return the player beside their entrance in the hub. Training has none.
pub fn with_entrances() -> impl Iterator<Item = u8> {
    playable().filter(|number| ![1, 16].contains(number))
}

/// The level that an object's link leads to.
pub fn linked(link: i16) -> Option<LevelNumber> {
    let link = if link == golf::COURSE {
        golf::FIRST_HOLE
    } else {
        link
    };
    playable()
        .find(|number| i16::from(*number) == link)
        .map(LevelNumber)
}

/// How the levels lead to one another.
pub fn campaign() -> Campaign {
    let bonus_levels = [(2, 20), (3, 15), (5, 21), (7, 17)];
    Campaign {
        pieces: 12,
        keepsakes_per_piece: 15,
        finale: Some(LevelNumber(7)),
        bonus_levels: bonus_levels
            .map(|(wins, level)| (wins, LevelNumber(level)))
            .into(),
    }
}
