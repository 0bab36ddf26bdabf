//! The game's file on a memory card.

use playpen_content::Result;
use psx_math::Vec3;

use crate::disc::bytes::Bytes;

pub const NAME: &str = "BASLUS-00650Games   ";
/// The slots that the game uses. There is a slot 0 too.
const SLOTS: std::ops::RangeInclusive<u8> = 1..=15;
const SLOT_BYTES: usize = 344;
const RECORD: usize = 0x200;
const FIRST_SLOT: usize = 0x210;
const END: usize = FIRST_SLOT + 16 * SLOT_BYTES;

/// What a game has come to. A set of levels has a bit for each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    pub level: i32,
    pub previous: i32,
    pub main_wins: u8,
    /// Where in the hub it goes on.
    pub respawn: Vec3,
    pub flags: u32,
    pub played: u32,
    pub won: u32,
    /// A bit for each piece of the puzzle that has been earned.
    pub pieces: u16,
    /// For each level, a bit for each bar.
    pub bars_found: [u32; 32],
    pub bars_spent: [u32; 32],
}

impl State {
    pub const INTRODUCED: u32 = 4;
    pub const DOORS_OPEN: u32 = 0x10;
    pub const FINALE_REACHED: u32 = 0x200;
}

#[derive(Debug)]
pub struct Save {
    /// The games, by their slots' numbers. One that is damaged does not spoil the others.
    pub slots: Vec<(u8, Result<State>)>,
    /// The slot last used.
    pub last: u32,
}

pub fn read(file: Bytes<'_>) -> Result<Save> {
    if file.array(0)? != *b"SC" {
        return Err(file.fault(0, "this is not a save"));
    }
    let record = summed(file.part(RECORD, END - RECORD)?)?;
    let used = record.u32(4)?;
    let slot = |number: u8| {
        let slot = file.part(FIRST_SLOT + SLOT_BYTES * usize::from(number), SLOT_BYTES);
        (number, slot.and_then(|slot| state(summed(slot)?.rest(16)?)))
    };
    Ok(Save {
        slots: SLOTS
            .filter(|slot| used & (1 << slot) != 0)
            .map(slot)
            .collect(),
        last: record.u32(12)?,
    })
}

/// Bytes whose first word is the sum of the others.
fn summed(bytes: Bytes<'_>) -> Result<Bytes<'_>> {
    let (words, _) = bytes.rest(4)?.data.as_chunks();
    let words = words.iter().copied().map(u32::from_le_bytes);
    match (bytes.u32(0)?, words.fold(0, u32::wrapping_add)) {
        // The fuzzer could not otherwise change a byte of a save.
        (stored, sum) if stored == sum || cfg!(fuzzing) => Ok(bytes),
        (stored, sum) => Err(bytes.fault(
            0,
            format_args!("the checksum is {stored:#x}, and what follows adds up to {sum:#x}"),
        )),
    }
}

fn state(bytes: Bytes<'_>) -> Result<State> {
    let by_level = |at: usize| -> Result<[u32; 32]> {
        let (words, _) = bytes.part(at, 128)?.data.as_chunks();
        Ok(std::array::from_fn(|index| {
            u32::from_le_bytes(words[index])
        }))
    };
    Ok(State {
        level: bytes.i32(0)?,
        previous: bytes.i32(4)?,
        main_wins: bytes.u8(0x22)?,
        respawn: bytes.point(0x24)?,
        flags: bytes.u32(0x30)?,
        played: bytes.u32(0x34)?,
        won: bytes.u32(0x38)?,
        pieces: bytes.u16(0x44)? & 0xfff,
        bars_found: by_level(0x48)?,
        bars_spent: by_level(0xc8)?,
    })
}
