//! LEVELnn.BIN: rooms, their portals and their meshes.

use playpen_content::Result;
use playpen_sim::level::{Face, Mesh, Portal, Room, RoomId, RoomScenery, Texture};
use psx_math::Vec3;

use super::video::{TEXTURE_BYTES, texture};
use crate::disc::bytes::Bytes;

/// The lists of rooms seen number them in a byte, from 1.
const MAX_ROOMS: usize = 255;
const PORTAL_CLOSED: u16 = 2;

#[derive(Debug, Default)]
pub struct Rooms {
    pub rooms: Vec<Room>,
    pub scenery: Vec<RoomScenery>,
    /// The 24-byte records, whose meaning is not known.
    pub unknown_records: usize,
    pub textures: usize,
    /// One more than the highest texture that a face names.
    pub textures_used: usize,
    /// Bytes that nothing accounts for: after a mesh's end, a room's meshes or the last texture.
    pub spare_bytes: usize,
}

/// Reads sections that follow one another.
struct Sections<'a> {
    file: Bytes<'a>,
    at: usize,
}

impl<'a> Sections<'a> {
    fn take(&mut self, length: usize) -> Result<Bytes<'a>> {
        let part = self.file.part(self.at, length)?;
        self.at += length;
        Ok(part)
    }

    /// A count, and that many records.
    fn counted(&mut self, size: usize) -> Result<Bytes<'a>> {
        let count = self.take(4)?.size(0)?;
        self.take(count.saturating_mul(size))
    }

    fn left(&self) -> usize {
        self.file.len() - self.at
    }
}

pub fn read(file: Bytes<'_>) -> Result<Rooms> {
    let mut sections = Sections { file, at: 0 };
    sections.counted(56)?;
    let mut portals = Sections {
        file: sections.counted(48)?,
        at: 0,
    };
    let mut all = Rooms {
        unknown_records: sections.counted(24)?.len() / 24,
        ..Rooms::default()
    };
    let records = sections.counted(112)?;
    let count = records.at_most(0, "rooms", records.len() / 112, MAX_ROOMS)?;
    let lists_start = sections.at;
    for (index, record) in records.all(112)?.enumerate() {
        let origin = record.point(0)?;
        let own = portals.take(record.size(0x30)?.saturating_mul(48))?;
        let portals = open_portals(own, origin, count)?;
        let mut neighbours = Vec::new();
        for portal in &portals {
            if !neighbours.contains(&portal.to) {
                neighbours.push(portal.to);
            }
        }
        let length = sections.take(1)?.u8(0)?;
        let seen = sections
            .take(length.into())?
            .data
            .iter()
            .map(|byte| usize::from(*byte));
        let sees = seen
            .filter(|number| (1..=count).contains(number))
            .map(|number| RoomId::new(number - 1))
            .collect();
        let name = format!("room-{index}");
        let bounds = record.world_box(0x10)?;
        all.rooms.push(Room {
            name,
            bounds,
            neighbours,
            ..Room::default()
        });
        all.scenery.push(RoomScenery {
            origin,
            meshes: Vec::new(),
            portals,
            sees,
        });
    }
    // The padding is 1 to 4 bytes, never none.
    sections.take(4 - (sections.at - lists_start) % 4)?;
    let lengths = sections.take(4 * count)?.all(4)?;
    let blocks: Vec<_> = lengths
        .map(|length| sections.take(length.size(0)?))
        .collect::<Result<_>>()?;
    let textures = sections.counted(TEXTURE_BYTES)?.all(TEXTURE_BYTES)?;
    let textures: Vec<_> = textures.map(texture).collect::<Result<_>>()?;
    all.textures = textures.len();
    all.spare_bytes = sections.left();
    for (index, file) in blocks.into_iter().enumerate() {
        let mut block = Sections { file, at: 0 };
        for length in block.counted(4)?.all(4)? {
            let mesh = mesh(block.take(length.size(0)?)?, &textures, &mut all)?;
            all.scenery[index].meshes.push(mesh);
        }
        all.spare_bytes += block.left();
    }
    Ok(all)
}

/// Those of a room's portals that are open, and that lead to a room.
fn open_portals(records: Bytes<'_>, origin: Vec3, rooms: usize) -> Result<Vec<Portal>> {
    let mut portals = Vec::new();
    for record in records.all(48)? {
        let to = RoomId(record.u16(0x0e)?);
        if record.u16(6)? & PORTAL_CLOSED == 0 && to.index() < rooms {
            let corner = |at| record.short_vector(at).map(|offset| offset + origin);
            portals.push(Portal {
                corners: [corner(0)?, corner(8)?, corner(16)?, corner(24)?],
                to,
            });
        }
    }
    Ok(portals)
}

fn mesh(bytes: Bytes<'_>, textures: &[Texture], all: &mut Rooms) -> Result<Mesh> {
    let mut mesh = Mesh::default();
    let mut colours = Vec::new();
    for vertex in bytes.records(0x1c, bytes.u32(0x14)?, 12)? {
        mesh.vertices.push(vertex.shorts(0)?);
        colours.push(vertex.array::<3>(8)?);
    }
    let mut groups = Sections {
        file: bytes.rest(bytes.size(0x18)?)?,
        at: 0,
    };
    loop {
        let head = groups.take(4)?;
        let quad = match head.u16(0)? {
            0x60 => false,
            0x61 => true,
            0xff => break,
            kind => return Err(head.fault(0, format_args!("{kind:#x} is no kind of room face"))),
        };
        for record in groups.take(8 * usize::from(head.u16(2)?))?.all(8)? {
            let index = usize::from(record.u16(4)?);
            all.textures_used = all.textures_used.max(index + 1);
            let mut face = Face {
                quad,
                texture: Some(*record.pick(4, "texture", textures, index)?),
                two_sided: record.u16(6)? & 0x200 != 0,
                ..Face::default()
            };
            for corner in 0..3 + usize::from(quad) {
                let vertex = record.u8(corner)?;
                face.corners[corner] = vertex.into();
                face.colours[corner] = *record.pick(corner, "vertex", &colours, vertex.into())?;
            }
            mesh.faces.push(face);
        }
    }
    all.spare_bytes += groups.left();
    Ok(mesh)
}
