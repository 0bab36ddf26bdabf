//! The numbers by which the game loads its files.

use std::fmt;
use std::ops::Range;

/// An index into the executable's file table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct File(pub u16);

/// One of the files that each level has. The value is that of database 0's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Models = 242,
    Animations = 274,
    Frames = 306,
    Keys = 338,
    Skeletons = 370,
    Placements = 402,
    Rooms = 434,
    Collision = 466,
    Textures = 499,
    Sprites = 553,
    SpeechTable = 585,
    Speech = 617,
}

/// Each part's name, before and after the database's number.
const NAMES: [(Part, &str, &str); 12] = [
    (Part::Models, "DB", "MOD.BIN"),
    (Part::Animations, "DB", "ANM.BIN"),
    (Part::Frames, "DB", "FRM.BIN"),
    (Part::Keys, "DB", "ROT.BIN"),
    (Part::Skeletons, "DB", "HIE.BIN"),
    (Part::Placements, "DB", "LP.BIN"),
    (Part::Rooms, "LEVEL", ".BIN"),
    (Part::Collision, "LEVEL", ".COL"),
    (Part::Textures, "DB", "A.RAW"),
    (Part::Sprites, "DB", "/TEXPOS.DAT"),
    (Part::SpeechTable, "DB", "/SPEECHTB.DAT"),
    (Part::Speech, "DB", ".ISF"),
];

/// The databases that fit the formats: 8 is in an older one, and 19 was cut.
pub fn usable_databases() -> impl Iterator<Item = u8> + Clone {
    (0..32).filter(|number| ![8, 19].contains(number))
}

impl Part {
    pub fn of(self, database: u8) -> File {
        File(self as u16 + u16::from(database))
    }
}

impl File {
    pub const COUNT: u16 = 714;
    pub const FONT: Self = Self(106);
    /// The first bank of sound effects; those before it are for music.
    pub const FIRST_EFFECTS: Self = Self(151);
    pub const MOVIES: Range<u16> = 92..106;
    pub const SONGS: Range<u16> = 211..234;
    const BANKS: Range<u16> = 109..211;
    pub const STILLS: [Self; 5] = [Self(234), Self(235), Self(236), Self(237), Self(238)];
    pub const TEMPLATES: Self = Self(239);
    pub const CHARACTER_TEXTURES: Self = Self(498);
    pub const SPRITE_ANIMATIONS: Self = Self(551);

    /// Each sample bank's samples.
    pub fn banks() -> impl Iterator<Item = Self> {
        Self::BANKS.step_by(2).map(Self)
    }

    /// The header that goes with a bank's samples.
    #[must_use]
    pub fn header(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

impl fmt::Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (part, before, after) in NAMES {
            if let Some(database @ 0..32) = self.0.checked_sub(part as u16) {
                return write!(f, "{before}{database:02}{after}");
            }
        }
        match *self {
            Self::FONT => f.write_str("PHOUSE.FNT"),
            Self::TEMPLATES => f.write_str("TEMPLATE.BIN"),
            Self::CHARACTER_TEXTURES => f.write_str("CHARACTR.RAW"),
            Self::SPRITE_ANIMATIONS => f.write_str("TEXACTRL.DAT"),
            Self(number) => {
                let kind = match number {
                    _ if Self::MOVIES.contains(&number) => " (STR)",
                    _ if Self::BANKS.contains(&number) => {
                        [" (VH)", " (VB)"][usize::from(number % 2)]
                    }
                    _ if Self::SONGS.contains(&number) => " (SEP)",
                    _ if Self::STILLS.contains(self) => " (BS)",
                    _ => "",
                };
                write!(f, "file {number}{kind}")
            }
        }
    }
}
