//! DBnnLP.BIN: objects, waypoints, looping sounds, rooms' settings and spawn spots.

use playpen_content::Result;
use playpen_sim::level::{MAX_OBJECTS, MAX_SPOTS, Spot, Waypoint, WaypointId};
use psx_math::{Angles, Vec3};

use super::rotation;
use crate::disc::bytes::Bytes;

pub const RECORD_BYTES: usize = 96;
const MAX_SOUNDS: usize = 256;

/// An object, as it is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Object {
    /// Its place among all the file's records.
    pub record: usize,
    /// Its type's number.
    pub kind: usize,
    pub position: Vec3,
    pub angles: Angles,
    /// What cinematics and the level's code know it by; 0 for nothing.
    pub id: u16,
    pub first_waypoint: u8,
    /// The level that using it enters or, for a character, its laps.
    pub link: i16,
    /// Three numbers whose meanings depend on its class.
    pub extra: [u16; 3],
    /// The line of speech that goes with nearing it; 0 for none.
    pub line: u16,
}

/// What entering a room does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RoomSettings {
    pub room: u8,
    pub camera: u8,
    /// The waypoint of a fixed camera.
    pub post: u8,
    pub checkpoint: bool,
    pub sound: Option<RoomSound>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomSound {
    Song(u8),
    Line(u16),
}

/// A sound that goes on at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoopingSound {
    /// Into the level's table of them, in the executable.
    pub index: u16,
    pub position: Vec3,
    pub near: i32,
    pub far: i32,
    pub volume: u16,
}

#[derive(Debug, Default)]
pub struct Placements {
    pub objects: Vec<Object>,
    pub waypoints: Vec<Waypoint>,
    pub sounds: Vec<LoopingSound>,
    pub rooms: Vec<RoomSettings>,
    pub spot_groups: Vec<Vec<Spot>>,
    /// Each record's kind.
    pub kinds: Vec<u32>,
}

/// The waypoint that a file numbers from 1, if it is one of `count`.
pub fn waypoint(number: impl Into<usize>, count: usize) -> Option<WaypointId> {
    number
        .into()
        .checked_sub(1)
        .filter(|index| *index < count)
        .map(WaypointId::new)
}

/// `types` is how many types there are.
pub fn read(file: Bytes<'_>, types: usize) -> Result<Placements> {
    let records = file.records(4, file.u32(0)?, RECORD_BYTES)?;
    file.at_most(0, "records", records.len(), MAX_OBJECTS)?;
    let kinds: Vec<u32> = records
        .clone()
        .map(|record| record.u32(0))
        .collect::<Result<_>>()?;
    let waypoints = kinds.iter().filter(|kind| **kind == 2).count();
    let mut all = Placements::default();
    let mut spots = 0;
    for (index, (record, kind)) in records.zip(&kinds).enumerate() {
        match kind {
            1 => all.objects.push(object(record, index, types)?),
            2 => all.waypoints.push(route_point(record, waypoints)?),
            3 => {
                record.at_most(0, "looping sounds", all.sounds.len() + 1, MAX_SOUNDS)?;
                all.sounds.push(LoopingSound {
                    index: record.u16(6)?,
                    position: record.point(8)?,
                    near: record.i32(0x18)?,
                    far: record.i32(0x1c)?,
                    volume: record.u16(0x20)?,
                });
            }
            6 => all.rooms.push(RoomSettings {
                room: record.u8(4)?,
                camera: record.u8(6)?,
                post: record.u8(7)?,
                checkpoint: record.u8(8)? != 0,
                sound: match record.u8(0x0b)? {
                    0 => None,
                    song @ 1..=4 => Some(RoomSound::Song(song - 1)),
                    line => Some(RoomSound::Line(line.into())),
                },
            }),
            7 => {
                spots = record.at_most(0, "spawn spots", spots + 1, MAX_SPOTS)?;
                let spot = Spot {
                    position: record.point(4)?,
                    percent: record.u8(0x11)?,
                    route: waypoint(record.u8(0x12)?, waypoints),
                };
                // A group is a run of spots that ends at 100 per cent.
                match all.spot_groups.last_mut() {
                    Some(group) if group.last().is_some_and(|previous| previous.percent < 100) => {
                        group.push(spot)
                    }
                    _ => all.spot_groups.push(vec![spot]),
                }
            }
            _ => {}
        }
    }
    Ok(Placements { kinds, ..all })
}

fn object(record: Bytes<'_>, index: usize, types: usize) -> Result<Object> {
    let kind = record.size(4)?;
    if kind >= types {
        return Err(record.fault(
            4,
            format_args!("this names template {kind}, and there are {types}"),
        ));
    }
    let turn = [
        record.i32(0x18)?,
        record.i32(0x1c)?,
        record.i32(0x20)?,
        record.i32(0x24)?,
    ];
    Ok(Object {
        record: index,
        kind,
        position: record.point(8)?,
        angles: rotation::angles(turn),
        id: record.u16(0x2a)?,
        first_waypoint: record.u8(0x40)?,
        link: record.i16(0x42)?,
        extra: record.shorts(0x46)?.map(i16::cast_unsigned),
        line: record.u16(0x4c)?,
    })
}

fn route_point(record: Bytes<'_>, count: usize) -> Result<Waypoint> {
    let flags = record.u32(0x18)?;
    let has = |flag: u32| flags & flag != 0;
    Ok(Waypoint {
        position: record.point(8)?,
        neighbours: record.array(0x14)?.map(|number| waypoint(number, count)),
        end: has(1),
        wait: has(2),
        random: has(4),
        lap: has(0x10),
        goal: has(0x20),
        jump: has(0x40),
        speed_change: i8::from(has(0x80)) - i8::from(has(0x100)),
    })
}
