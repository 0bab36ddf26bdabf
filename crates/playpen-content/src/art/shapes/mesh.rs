//! Turns lit polygons into the level's meshes.

use glam::{Vec2, Vec3};
use playpen_sim::level::{Face, Mesh, Rgb};
use psx_files::Result;
use rustc_hash::FxHashMap;

use super::geometry::Polygon;
use super::space::to_world;
use crate::art::kit::library::Library;
use crate::art::paint::{Colour, Paints};

/// A colour as a plain face has it.
pub(crate) fn rgb(colour: Colour) -> Rgb {
    (colour * 255.0).round().to_array().map(|share| share as u8)
}

/// The mesh of some polygons about `origin`. They have under 65,536 corners, all within 32,767 of it.
pub(crate) fn mesh(
    polygons: &[Polygon],
    origin: Vec3,
    library: &Library,
    paints: &mut Paints,
) -> Result<Mesh> {
    let mut mesh = Mesh::default();
    let mut indices = FxHashMap::default();
    for polygon in polygons {
        let corners = polygon.corners();
        let order = match (corners.len(), polygon.winding().dot(polygon.facing()) > 0.0) {
            (4, true) => [0, 1, 3, 2],
            (4, false) => [0, 3, 1, 2],
            (_, true) => [0, 1, 2, 2],
            (_, false) => [0, 2, 1, 1],
        };
        let corners = order.map(|index| corners[index]);
        let sheet = polygon
            .sheet
            .map(|id| paints.sheet(library, id))
            .transpose()?;
        let full = if sheet.is_some() { 128.0 / 255.0 } else { 1.0 };
        let places: [Vec2; 4] = corners.map(|corner| corner.place);
        mesh.faces.push(Face {
            corners: corners.map(|corner| {
                let vertex = to_world(corner.position - origin)
                    .to_array()
                    .map(|length| length as i16);
                *indices.entry(vertex).or_insert_with(|| {
                    mesh.vertices.push(vertex);
                    (mesh.vertices.len() - 1) as u16
                })
            }),
            quad: polygon.corners().len() == 4,
            colours: corners.map(|corner| rgb(corner.colour * full)),
            texture: sheet.map(|sheet| sheet.texture(places)),
            two_sided: polygon.finish.two_sided,
            blend: polygon.finish.blend,
        });
    }
    Ok(mesh)
}
