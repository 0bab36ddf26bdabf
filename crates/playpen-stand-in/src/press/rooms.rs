//! LEVELnn.BIN.

use playpen_sim::Level;
use playpen_sim::level::*;

use super::video::texture;
use super::{Poke, counted};

/// Each part's length, and then the parts.
fn measured(parts: &[Vec<u8>]) -> Vec<u8> {
    let lengths = parts
        .iter()
        .flat_map(|part| (part.len() as u32).to_le_bytes());
    lengths.chain(parts.concat()).collect()
}

pub fn rooms(level: &Level) -> Vec<u8> {
    let mut portals = vec![];
    let mut records = vec![];
    let mut lists = vec![];
    let mut blocks = vec![];
    let mut textures = vec![];
    for (index, room) in level.rooms.iter().enumerate() {
        let scenery = level.scenery.rooms.get(index).cloned().unwrap_or_default();
        for to in &room.neighbours {
            let mut portal = vec![0; 48];
            let drawn = scenery.portals.iter().find(|portal| portal.to == *to);
            for (corner, point) in drawn.iter().flat_map(|portal| portal.corners).enumerate() {
                portal.shorts(8 * corner, &(point - scenery.origin).to_array());
            }
            portal.shorts(0x0e, &[to.0.into()]);
            portals.push(portal);
        }
        let mut record = vec![0; 112];
        for (slot, point) in [scenery.origin, room.bounds.lo, room.bounds.hi]
            .iter()
            .enumerate()
        {
            record.words(16 * slot, &point.to_array());
        }
        record.words(0x30, &[room.neighbours.len() as i32]);
        records.push(record);
        lists.push(scenery.sees.len() as u8);
        lists.extend(scenery.sees.iter().map(|room| room.0 as u8 + 1));
        // Colours belong to vertices, and a mesh has 256 of those: so 64 faces with four each.
        let runs = scenery
            .meshes
            .iter()
            .flat_map(|mesh| mesh.faces.chunks(64).map(move |run| (mesh, run)));
        let meshes: Vec<_> = runs
            .map(|(mesh, run)| room_mesh(mesh, run, &mut textures))
            .collect();
        blocks.push(
            [
                (meshes.len() as u32).to_le_bytes().to_vec(),
                measured(&meshes),
            ]
            .concat(),
        );
    }
    lists.resize(lists.len() / 4 * 4 + 4, 0);
    [
        vec![0; 4],
        counted(&portals),
        vec![0; 4],
        counted(&records),
        lists,
        measured(&blocks),
        counted(&textures),
    ]
    .concat()
}

fn room_mesh(mesh: &Mesh, faces: &[Face], textures: &mut Vec<Vec<u8>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let groups = 0x1c + 48 * faces.len();
    bytes.words(0x14, &[4 * faces.len() as i32, groups as i32]);
    for (index, face) in faces.iter().enumerate() {
        for corner in 0..3 + usize::from(face.quad) {
            let at = 0x1c + 12 * (4 * index + corner);
            bytes.shorts(
                at,
                &mesh.vertices[usize::from(face.corners[corner])].map(i32::from),
            );
            bytes.put(at + 8, &face.colours[corner]);
        }
        let at = groups + 12 * index;
        let first = 4 * index as u8;
        bytes.shorts(at, &[0x60 + i32::from(face.quad), 1]);
        bytes.put(
            at + 4,
            &[
                first,
                first + 1,
                first + 2,
                if face.quad { first + 3 } else { 0xcd },
            ],
        );
        bytes.shorts(
            at + 8,
            &[textures.len() as i32, 0x200 * i32::from(face.two_sided)],
        );
        textures.push(texture(face.texture.unwrap_or_default()));
    }
    bytes.extend([0xff, 0, 1, 0]);
    bytes
}
