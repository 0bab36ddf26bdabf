//! A level's scenery, made ready for a graphics adapter.

mod atlas;
mod decals;
mod vram;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use playpen_sim::level::{Blend, Face, Level, Mesh, ModelId, Scenery};

use self::atlas::Texels;
pub(crate) use self::atlas::{Atlas, MIP_LEVELS, Patch, Tile};
use crate::GraphicsError;

/// A corner of a triangle, as the shader reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    pub position: Vec3,
    /// In texels of the atlas.
    pub uv: Vec2,
    pub tile: Tile,
    /// The colour, 128 leaving the texel as it is.
    pub colour: [u8; 3],
    /// How many faces it lies on top of.
    pub layer: u8,
    /// On a blending face, how much of it is added and how much of the background it hides.
    pub mix: [u8; 2],
    pub unused: [u8; 2],
}

/// A triangle that mixes with what is behind it, and so is sorted for each picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BlendedTriangle {
    pub corners: [Vertex; 3],
    pub subtracts: bool,
}

/// A model, a room or the sky.
#[derive(Debug, Default)]
pub(crate) struct BakedMesh {
    /// Its solid triangles' corners, in [`Baked::vertices`].
    pub solid: Range<u32>,
    pub blended: Vec<BlendedTriangle>,
    /// A ball that holds it.
    pub centre: Vec3,
    pub radius: f32,
}

/// All that a level's pictures have in common.
pub(crate) struct Baked {
    pub atlas: Atlas,
    pub vertices: Vec<Vertex>,
    pub rooms: Vec<BakedMesh>,
    pub models: Vec<BakedMesh>,
    pub sky: Option<BakedMesh>,
}

impl Baked {
    pub fn new(scenery: &Scenery, max_texture_side: u32) -> Result<Self, GraphicsError> {
        let atlas = Atlas::new(scenery, max_texture_side)?;
        let mut vertices = Vec::new();
        let mut bake = |meshes: &[Mesh]| bake_meshes(meshes, &atlas, &mut vertices);
        let rooms = scenery.rooms.iter().map(|room| bake(&room.meshes));
        let rooms = rooms.collect();
        let mut bake_one = |mesh| bake(std::slice::from_ref(mesh));
        let models = scenery.models.iter().map(&mut bake_one).collect();
        let sky = scenery.sky.as_ref().map(bake_one);
        Ok(Self {
            atlas,
            vertices,
            rooms,
            models,
            sky,
        })
    }
}

/// The least and greatest corners of a box round a model.
pub(crate) fn model_extent(level: &Level, model: ModelId) -> Option<(Vec3, Vec3)> {
    extent(level.scenery.models.get(model.index())?)
}

fn extent(mesh: &Mesh) -> Option<(Vec3, Vec3)> {
    let points = mesh.vertices.iter().map(position).map(|at| (at, at));
    points.reduce(|(lo, hi), (at, _)| (lo.min(at), hi.max(at)))
}

fn position(vertex: &[i16; 3]) -> Vec3 {
    Vec3::from_array(vertex.map(f32::from))
}

/// The corners of a face's triangles, the back of a two-sided one included.
fn triangles(face: &Face) -> impl Iterator<Item = [usize; 3]> + use<> {
    let fronts = [[0, 1, 2], [1, 3, 2]].into_iter();
    let sides = 1 + usize::from(face.two_sided);
    fronts
        .take(1 + usize::from(face.quad))
        .flat_map(move |[a, b, c]| [[a, b, c], [a, c, b]].into_iter().take(sides))
}

fn bake_meshes(meshes: &[Mesh], atlas: &Atlas, vertices: &mut Vec<Vertex>) -> BakedMesh {
    let faces: Vec<(&Face, [Vec3; 4])> = meshes
        .iter()
        .flat_map(|mesh| {
            let at = |corner: u16| mesh.vertices.get(usize::from(corner));
            let at = move |corner| at(corner).map_or(Vec3::ZERO, position);
            mesh.faces
                .iter()
                .map(move |face| (face, face.corners.map(at)))
        })
        .collect();
    let numbered = faces.iter().enumerate().flat_map(|(index, (face, at))| {
        triangles(face).map(move |corners| (index, corners.map(|corner| at[corner])))
    });
    let layers = decals::layers(faces.len(), numbered);

    let first = vertices.len() as u32;
    let mut blended = Vec::new();
    for ((face, at), layer) in faces.iter().zip(layers).rev() {
        for texels in Texels::of(face) {
            let Some((tile, uvs)) = atlas.locate(face, *texels) else {
                continue;
            };
            let blend = match texels {
                Texels::Blending => face.blend,
                Texels::All | Texels::Solid => None,
            };
            let vertex = |corner: usize| Vertex {
                position: at[corner],
                uv: uvs[corner],
                tile,
                colour: face.colours[corner],
                layer,
                mix: match blend {
                    None => [255, 255],
                    Some(Blend::Average) => [128, 128],
                    Some(Blend::Add | Blend::Subtract) => [255, 0],
                    Some(Blend::AddQuarter) => [64, 0],
                },
                unused: [0; 2],
            };
            let triangles = triangles(face).map(|corners| corners.map(vertex));
            match blend {
                None => vertices.extend(triangles.flatten()),
                Some(blend) => blended.extend(triangles.map(|corners| BlendedTriangle {
                    corners,
                    subtracts: blend == Blend::Subtract,
                })),
            }
        }
    }
    let boxes = meshes.iter().filter_map(extent);
    let (lo, hi) = boxes
        .reduce(|(lo, hi), (other_lo, other_hi)| (lo.min(other_lo), hi.max(other_hi)))
        .unwrap_or_default();
    BakedMesh {
        solid: first..vertices.len() as u32,
        blended,
        centre: lo.midpoint(hi),
        radius: lo.distance(hi) / 2.0,
    }
}
