//! Laying a level out as the console program reads it.

use std::collections::BTreeMap;

use bytemuck::cast_slice;
use playpen_sim::Level;
use playpen_sim::level::{self, Bounds, Rgb, Scenery, VideoBlock};
use psx_math::Vec3;

use super::format::{Face, Header, MAX_VERTICES, Mesh, NO_MESH, Portal, Room, Run, SECTOR, Vertex};

const COPY_TO_VIDEO: u32 = 0xa000_0000;
const SHADED_POLYGON: u32 = 0x3000_0000;
const BLEND_MODE_SHIFT: u32 = 5;

pub fn write(level: &Level) -> Vec<u8> {
    let scenery = &level.scenery;
    let mut lists = Lists::default();
    for room in &scenery.rooms {
        lists.add_room(level, room);
    }
    let sky = match &scenery.sky {
        Some(sky) => lists.add_mesh(sky, &sky.faces, |_| false),
        None => NO_MESH,
    };
    let first_model = lists.meshes.len() as u32;
    for model in &scenery.models {
        lists.add_mesh(model, &model.faces, |_| false);
    }

    let textures: Vec<u32> = scenery.video.iter().flat_map(upload).collect();
    let mut bare = level.clone();
    bare.scenery = Scenery::default();
    // Only a sequence of unknown length fails to serialise, and a level has none.
    let rules = postcard::to_allocvec(&bare).unwrap_or_default();
    let drawn = lists.bytes();
    let header = Header {
        textures: size_of_val(&textures[..]) as u32,
        rules: rules.len() as u32,
        scenery: drawn.len() as u32,
        rooms: lists.rooms.len() as u32,
        portals: lists.portals.len() as u32,
        meshes: lists.meshes.len() as u32,
        vertices: lists.vertices.len() as u32,
        faces: lists.faces.len() as u32,
        first_model,
        sky,
        backdrop: colour(scenery.backdrop),
    };
    let mut file = Vec::new();
    for part in [
        bytemuck::bytes_of(&header),
        cast_slice(&textures),
        &rules,
        &drawn,
    ] {
        file.extend(part);
        file.resize(file.len().next_multiple_of(SECTOR), 0);
    }
    file
}

/// The GPU command that copies a block to its place.
fn upload(block: &VideoBlock) -> Vec<u32> {
    let width = usize::from(block.width);
    let rows = block.words.len().checked_div(width).unwrap_or(0);
    if rows == 0 {
        return Vec::new();
    }
    let size = pair(block.width, rows as u16);
    let mut command = vec![COPY_TO_VIDEO, pair(block.x, block.y), size];
    for two in block.words[..rows * width].chunks(2) {
        command.push(pair(two[0], two.get(1).copied().unwrap_or(0)));
    }
    command
}

#[derive(Default)]
struct Lists {
    rooms: Vec<Room>,
    portals: Vec<Portal>,
    meshes: Vec<Mesh>,
    vertices: Vec<Vertex>,
    faces: Vec<Face>,
}

impl Lists {
    fn bytes(&self) -> Vec<u8> {
        [
            cast_slice::<_, u8>(&self.rooms),
            cast_slice(&self.portals),
            cast_slice(&self.meshes),
            cast_slice(&self.vertices),
            cast_slice(&self.faces),
        ]
        .concat()
    }

    fn add_room(&mut self, level: &Level, room: &level::RoomScenery) {
        let is_terrain = |[a, b, c]: [Vec3; 3]| {
            let u = (b - a).normalized();
            let v = (c - a).normalized();
            let away = Vec3::new(
                u.y * v.z - u.z * v.y,
                u.z * v.x - u.x * v.z,
                u.x * v.y - u.y * v.x,
            );
            let behind = away.normalized_long().mul_toward_zero(4);
            let middle = room.origin + (a + b + c).map(|sum| sum / 3);
            !level.grid.is_open(middle + behind)
        };
        let start = self.meshes.len() as u32;
        for mesh in &room.meshes {
            // A mesh that is too large is cut into parts that fit even if no faces share a corner.
            let most = if mesh.vertices.len() > MAX_VERTICES {
                MAX_VERTICES / 4
            } else {
                usize::MAX
            };
            for faces in mesh.faces.chunks(most) {
                self.add_mesh(mesh, faces, is_terrain);
            }
        }
        let portal = |portal: &level::Portal| Portal {
            corners: portal.corners.map(Vec3::to_array),
            to: portal.to.0.into(),
        };
        self.rooms.push(Room {
            origin: room.origin.to_array(),
            meshes: Run {
                start,
                end: self.meshes.len() as u32,
            },
            portals: append(&mut self.portals, room.portals.iter().map(portal)),
        });
    }

    /// Adds some of a mesh's faces as a mesh, and returns its index. Faces that would take it past the
    /// most vertices are left out.
    fn add_mesh(
        &mut self,
        mesh: &level::Mesh,
        faces: &[level::Face],
        is_terrain: impl Fn([Vec3; 3]) -> bool,
    ) -> u32 {
        let mut indices: BTreeMap<[i16; 3], u16> = BTreeMap::new();
        let mut points: Vec<Vec3> = Vec::new();
        let faces = faces.iter().map_while(|face| {
            let used = [0, 1, 2, if face.quad { 3 } else { 2 }].map(|corner| face.corners[corner]);
            let vertex = |index: u16| mesh.vertices.get(usize::from(index)).copied();
            let at = used.map(|index| vertex(index).unwrap_or_default());
            let new = at.iter().filter(|point| !indices.contains_key(*point));
            if points.len() + new.count() > MAX_VERTICES {
                return None;
            }
            let corners = at.map(|point| {
                *indices.entry(point).or_insert_with(|| {
                    points.push(point.into());
                    points.len() as u16 - 1
                })
            });
            let is_terrain = is_terrain([0, 1, 2].map(|corner| at[corner].into()));
            Some(polygon(face, corners, is_terrain))
        });
        let faces = append(&mut self.faces, faces);
        let bounds = points
            .iter()
            .map(|point| Bounds::between(*point, *point))
            .reduce(|all, next| all.union(&next));
        let centre = bounds.unwrap_or_default().middle();
        let reach = |point: &Vec3| (*point - centre).dot_wide(*point - centre).isqrt() as i32 + 1;
        let vertex = |point: &Vec3| [pair(point.x as u16, point.y as u16), point.z as u32];
        let vertices = append(&mut self.vertices, points.iter().map(vertex));
        self.meshes.push(Mesh {
            centre: centre.to_array(),
            radius: points.iter().map(reach).max().unwrap_or(0),
            vertices,
            faces,
        });
        self.meshes.len() as u32 - 1
    }
}

fn polygon(face: &level::Face, corners: [u16; 4], is_terrain: bool) -> Face {
    let bit = |set: bool, bit: u32| if set { bit } else { 0 };
    let mut colours = face.colours.map(colour);
    colours[0] |= SHADED_POLYGON
        | bit(face.quad, Face::QUAD)
        | bit(face.texture.is_some(), Face::TEXTURED)
        | bit(face.blend.is_some(), Face::BLENDED);
    colours[1] |= bit(face.two_sided, Face::TWO_SIDED) | bit(is_terrain, Face::TERRAIN);
    let level::Texture { uvs, page, palette } = face.texture.unwrap_or_default();
    let page = face.blend.map_or(page, |blend| {
        page & !(3 << BLEND_MODE_SHIFT) | (blend as u16) << BLEND_MODE_SHIFT
    });
    let [a, b, c, d] = uvs.map(u16::from_le_bytes);
    Face {
        corners,
        colours,
        texture: [pair(a, palette), pair(b, page), pair(c, d)],
    }
}

fn append<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Run {
    let start = list.len() as u32;
    list.extend(items);
    Run {
        start,
        end: list.len() as u32,
    }
}

fn pair(low: u16, high: u16) -> u32 {
    u32::from(low) | u32::from(high) << 16
}

fn colour([red, green, blue]: Rgb) -> u32 {
    u32::from_le_bytes([red, green, blue, 0])
}
