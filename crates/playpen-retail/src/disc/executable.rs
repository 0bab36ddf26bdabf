//! The tables in the game's executable.

use std::sync::Arc;

use playpen_content::Result;
use playpen_sim::ArcCosine;
use playpen_sim::level::{Clip, Place, TRACKS};
use psx_disc::{Exe, Lba};
use psx_math::{Heading, Vec3};

use crate::disc::bytes::{Blob, Bytes};
use crate::disc::files::{File, usable_databases};
use crate::format::sound::Key;

pub const NAME: &str = "SLUS_006.50";
pub const LOAD_ADDRESS: u32 = 0x8001_0000;
pub const ENTRY: u32 = 0x8009_77e8;
pub const TEXT_SIZE: usize = 741_376;

const TRIES: u32 = 0x800b_2920;
const START_POSITIONS: u32 = 0x800b_2940;
const START_ANGLES: u32 = 0x800b_2b40;
const FILES: u32 = 0x800b_2c40;
const CINEMATIC_STREAMS: u32 = 0x800b_4290;
const ARC_COSINES: u32 = 0x800b_4598;
const LEVEL_TITLES: u32 = 0x800b_7d60;
const MENU_SOUND_SET: u32 = 0x800b_8030;
const SOUND_SETS: u32 = 0x800b_82e8;
const LOOPING_SOUNDS: u32 = 0x800b_847c;
const EFFECTS: u32 = 0x800b_84fc;
const HUB_RETURNS: u32 = 0x800b_8718;
const FACE_MASKS: u32 = 0x800b_91a0;
const MOVIES: u32 = 0x800b_ae4c;
const STRINGS: u32 = 0x800b_b4e8;

/// Where a file lies. A stream's size counts 2336 bytes to a sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub lba: Lba,
    pub size: u32,
}

/// The files that a level, or the menu, takes its sounds from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoundSet {
    /// The samples of the bank that songs are played on.
    pub music: File,
    /// Those of the bank of effects.
    pub effects: File,
    pub songs: File,
    /// How many songs there are.
    pub count: u8,
    /// The song that starts at once, where one does.
    pub first: u8,
}

/// The executable's file.
#[derive(Clone, Debug)]
pub struct Executable(Arc<Blob>);

impl Executable {
    pub fn new(exe: &Exe) -> Self {
        Self(Arc::new(Blob {
            name: NAME.into(),
            data: exe.to_bytes(),
        }))
    }

    /// What is loaded from `address` on.
    pub fn at(&self, address: u32) -> Result<Bytes<'_>> {
        let offset = address.wrapping_sub(LOAD_ADDRESS) as usize;
        self.0.bytes().rest(offset.saturating_add(Exe::HEADER_SIZE))
    }

    /// Entry `index` of a table of `size`-byte entries.
    pub fn entry(&self, table: u32, size: usize, index: impl Into<usize>) -> Result<Bytes<'_>> {
        self.at(table)?.part(index.into() * size, size)
    }

    /// Where a file is, if the disc has it.
    pub fn extent(&self, file: File) -> Result<Option<Extent>> {
        if file.0 >= File::COUNT {
            return Ok(None);
        }
        let entry = self.entry(FILES, 8, file.0)?;
        let lba = Lba(entry.u32(0)?);
        let size = entry.u32(4)?;
        Ok((lba.0 != 0).then_some(Extent { lba, size }))
    }

    /// The tries that a level starts with; 0 is unlimited.
    pub fn tries(&self, level: u8) -> Result<u8> {
        Ok(self.entry(TRIES, 1, level)?.i8(0)?.max(0).unsigned_abs())
    }

    /// Where the player starts in a level that does not place him.
    pub fn start(&self, level: u8) -> Result<Place> {
        Ok(Place {
            position: self.entry(START_POSITIONS, 16, level)?.point(0)?,
            heading: self.entry(START_ANGLES, 8, level)?.u16(0)?.into(),
        })
    }

    /// Where the player stands in the hub on coming back from a level.
    pub fn hub_return(&self, level: u8, heading: Heading) -> Result<Place> {
        let position: Vec3 = self.entry(HUB_RETURNS, 16, level)?.point(0)?;
        Ok(Place { position, heading })
    }

    /// A level's name, if it has one.
    pub fn title(&self, level: u8) -> Option<String> {
        const LONGEST: usize = 64;
        let index = self.entry(LEVEL_TITLES, 2, level).ok()?.u16(0).ok()?;
        let pointer = self.entry(STRINGS, 4, index).ok()?.u32(0).ok()?;
        let text = self
            .at(pointer)
            .ok()?
            .data
            .iter()
            .take(LONGEST)
            .take_while(|byte| **byte != 0);
        let text: String = text
            .map(|byte| {
                if byte.is_ascii_graphic() {
                    char::from(*byte)
                } else {
                    ' '
                }
            })
            .collect();
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// A bit for each bank of face frames that a level loads.
    pub fn face_banks(&self, level: u8) -> Result<u32> {
        self.entry(FACE_MASKS, 4, level)?.u32(0)
    }

    pub fn arc_cosines(&self) -> Result<ArcCosine> {
        let table = self.at(ARC_COSINES)?;
        let entries = table.shorts::<{ ArcCosine::LEN }>(0)?;
        match entries.iter().position(|angle| !(0..=1024).contains(angle)) {
            Some(index) => Err(table.fault(2 * index, "this arc cosine is outside a quarter turn")),
            None => Ok(ArcCosine::from_table(&entries)),
        }
    }

    /// The file that holds a cinematic, and its channel if it shares the file with others.
    pub fn cinematic(&self, number: u8) -> Result<(File, Option<u8>)> {
        let entry = self.entry(CINEMATIC_STREAMS, 4, number)?;
        Ok(match u8::try_from(entry.i8(1)?) {
            Ok(channel) => (File(entry.u16(2)?), Some(channel)),
            Err(_) => (File(number.into()), None),
        })
    }

    /// What each sound effect plays on a level's bank.
    pub fn effects(&self) -> Result<Vec<Key>> {
        let key = |entry: Bytes<'_>| entry.array(0).map(Key::from);
        self.at(EFFECTS)?.records(0, 180, 3)?.map(key).collect()
    }

    /// What one of a level's looping sounds plays, if the level has a table of them.
    pub fn looping_sound(&self, level: u8, index: u16) -> Result<Option<Key>> {
        let Some(table) = self.pointed_to(LOOPING_SOUNDS, level)? else {
            return Ok(None);
        };
        let fields = table.shorts(6 * usize::from(index))?;
        Ok(Some(
            fields
                .map(|field| field.try_into().unwrap_or(u8::MAX))
                .into(),
        ))
    }

    pub fn sound_set(&self, level: u8) -> Result<Option<SoundSet>> {
        let set = self.pointed_to(SOUND_SETS, level)?;
        set.map(sound_set).transpose()
    }

    pub fn menu_sound_set(&self) -> Result<SoundSet> {
        sound_set(self.at(MENU_SOUND_SET)?)
    }

    /// The menu's set, and that of each usable database that has one.
    pub fn sound_sets(&self) -> impl Iterator<Item = Result<SoundSet>> {
        let own = usable_databases().filter_map(|database| self.sound_set(database).transpose());
        std::iter::once(self.menu_sound_set()).chain(own)
    }

    /// What a level's entry in a table of pointers leads to, unless it is 0.
    fn pointed_to(&self, table: u32, level: u8) -> Result<Option<Bytes<'_>>> {
        let entry = self.entry(table, 4, level)?;
        let outside = |_| entry.fault(0, "this points outside the executable");
        match entry.u32(0)? {
            0 => Ok(None),
            address => self.at(address).map(Some).map_err(outside),
        }
    }

    /// A movie's count of frames, and its first sector.
    pub fn movie(&self, number: u8) -> Result<(u32, Lba)> {
        let entry = self.entry(MOVIES, 8, number)?;
        Ok((entry.u32(0)?, Lba(entry.u32(4)?)))
    }

    /// For each of a character's clips, the number of the animation on each track.
    #[doc(alias = "0x8008a42c")]
    pub fn clips(&self, character: u8, level: u8) -> Result<Vec<[Option<u16>; TRACKS]>> {
        let (states, rows) = clip_tables(character, level);
        let clip = |state: Bytes<'_>| match u16::try_from(state.i16(0)?) {
            Ok(row) => Ok(self
                .entry(rows, 8, row)?
                .shorts::<TRACKS>(0)?
                .map(|number| number.try_into().ok())),
            Err(_) => Ok([None; TRACKS]),
        };
        self.at(states)?
            .records(0, Clip::COUNT, 2)?
            .map(clip)
            .collect()
    }
}

fn sound_set(bytes: Bytes<'_>) -> Result<SoundSet> {
    Ok(SoundSet {
        music: File(bytes.u16(0)?),
        effects: File(bytes.u16(2)?),
        songs: File(bytes.u16(4)?),
        count: bytes.u8(6)?,
        first: bytes.u8(7)?,
    })
}

/// The addresses of a character's table of rows by clip, and of those rows.
fn clip_tables(character: u8, level: u8) -> (u32, u32) {
    match character {
        2 => (0x800b_9dbc, 0x800b_a9e4),
        3 | 37 => (0x800b_9e40, 0x800b_ab6c),
        4 | 5 => (0x800b_9d38, 0x800b_a5fc),
        // That 45, which stands in for the dog in level 12, has the dog's tables is a guess.
        6 | 45 => (0x800b_9ec4, 0x800b_ac9c),
        9 if level >= 23 => (0x800b_a158, 0x800c_4584),
        9 => (0x800b_a0d4, 0x800b_a754),
        10 | 11 => (0x800b_9fcc, 0x800b_a7e4),
        12 | 21 => (0x800b_9f48, 0x800b_ad8c),
        16 | 47 => (0x800b_a2e4, 0x800b_a714),
        22 => (0x800b_a578, 0x800b_ae3c),
        23 => (0x800b_a050, 0x800b_a80c),
        33 => (0x800b_a1dc, 0x800b_a6fc),
        34 => (0x800b_a368, 0x800b_ae0c),
        35 => (0x800b_a260, 0x800b_add4),
        39 => (0x800b_a470, 0x800b_ae2c),
        41 => (0x800b_a3ec, 0x800b_ae1c),
        43 => (0x800b_a4f4, 0x800c_458c),
        _ => (0x800b_9cb4, 0x800b_a824),
    }
}
