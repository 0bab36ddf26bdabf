//! The draws that make one picture of a scene. Places are measured from the eye, to keep precision.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use playpen_sim::level::Level;

use crate::baked::{Baked, BakedMesh, BlendedTriangle, Tile, Vertex};
use crate::{Camera, Colour, Line, Rooms, Scene, Sprite, Transform, space, visibility};

/// The most shadows in a picture; the nearest are kept. The shader has the same number.
pub(crate) const MAX_SHADOWS: usize = 24;
/// The sky is enlarged to this radius, which is beyond any level.
const SKY_RADIUS: f32 = 3e6;
/// Half a line's thickness at distance 1.
const LINE_HALF_WIDTH: f32 = 0.0011;

/// One placement of a mesh, as the shader reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    rows: [Vec4; 3],
    /// The tint, then 1 if shadows fall on it.
    tint: Vec4,
}

impl Instance {
    fn new(to_world: Affine3A, tint: Vec3, shadowed: bool) -> Self {
        Self {
            rows: [0, 1, 2].map(|row| Mat4::from(to_world).row(row)),
            tint: tint.extend(f32::from(u8::from(shadowed))),
        }
    }
}

/// What to draw, in order.
pub(crate) struct DrawList {
    pub backdrop: Colour,
    /// The first leaves things as they are, for the blended triangles. The rest go with `solids`.
    pub instances: Vec<Instance>,
    pub solids: Vec<Range<u32>>,
    /// Farthest first.
    pub blended: Vec<BlendedTriangle>,
    /// Each shadow's foot and radius.
    pub shadows: Vec<Vec4>,
}

impl DrawList {
    pub fn new(level: &Level, baked: &Baked, scene: &Scene, aspect: f32) -> Self {
        let camera = &scene.camera;
        let count = baked.rooms.len();
        let (seen, backdrop) = match scene.rooms {
            Rooms::Seen => (
                visibility::rooms_seen(level, camera, aspect),
                Colour::from(level.scenery.backdrop),
            ),
            Rooms::All(backdrop) => (vec![true; count], backdrop),
            Rooms::None(backdrop) => (vec![false; count], backdrop),
        };
        let mut list = Self {
            backdrop,
            instances: vec![Instance::new(Affine3A::IDENTITY, Vec3::ONE, false)],
            solids: Vec::new(),
            blended: Vec::new(),
            shadows: shadows(scene, aspect),
        };
        for piece in &scene.pieces {
            let Some(mesh) = baked.models.get(piece.model.index()) else {
                continue;
            };
            let centre = piece.transform.apply(mesh.centre);
            let radius = mesh.radius * piece.transform.scale;
            if camera.sees_ball(centre, radius, aspect)
                && (scene.rooms != Rooms::Seen || !is_out_of_sight(level, &seen, centre, radius))
            {
                list.place(mesh, piece.transform, camera, piece.tint, piece.shadowed);
            }
        }
        let rooms = baked.rooms.iter().zip(&level.scenery.rooms).zip(&seen);
        for ((mesh, room), _) in rooms.filter(|(_, seen)| **seen) {
            let origin = Transform::at(space::point(room.origin));
            list.place(mesh, origin, camera, Vec3::ONE, true);
        }
        if let Some(sky) = &baked.sky
            && scene.rooms == Rooms::Seen
        {
            let about_the_eye = Transform {
                scale: SKY_RADIUS / sky.radius.max(1.0),
                ..Transform::at(camera.eye)
            };
            list.place(sky, about_the_eye, camera, Vec3::ONE, false);
        }
        for sprite in &scene.sprites {
            list.sprite(sprite, baked.atlas.sprite(sprite.shape), camera);
        }
        for line in &scene.lines {
            list.line(line, baked.atlas.plain, camera);
        }
        let ahead = camera.rotation * Vec3::Z;
        let depth = |triangle: &BlendedTriangle| {
            let [a, b, c] = triangle.corners.map(|corner| corner.position);
            (a + b + c).dot(ahead)
        };
        list.blended.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
        list
    }

    fn place(
        &mut self,
        mesh: &BakedMesh,
        mut at: Transform,
        camera: &Camera,
        tint: Vec3,
        shadowed: bool,
    ) {
        at.position -= camera.eye;
        let to_world = at.to_affine();
        if !mesh.solid.is_empty() {
            self.instances.push(Instance::new(to_world, tint, shadowed));
            self.solids.push(mesh.solid.clone());
        }
        self.blended
            .extend(mesh.blended.iter().map(|triangle| BlendedTriangle {
                corners: triangle.corners.map(|corner| Vertex {
                    position: to_world.transform_point3(corner.position),
                    colour: [0, 1, 2].map(|c| (f32::from(corner.colour[c]) * tint[c]) as u8),
                    ..corner
                }),
                ..*triangle
            }));
    }

    fn sprite(&mut self, sprite: &Sprite, tile: Tile, camera: &Camera) {
        let middle = camera.to_local(sprite.position);
        let turn = Vec2::from_angle(sprite.angle) * sprite.radius;
        let corners = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
            .map(|corner| middle + turn.rotate(corner.into()).extend(0.0));
        self.quad(corners, tile, sprite.colour, 0, camera);
    }

    fn line(&mut self, line: &Line, tile: Tile, camera: &Camera) {
        let ends = line.ends.map(|end| camera.to_local(end));
        let Some([a, b]) = visibility::ahead_of(ends, camera.near) else {
            return;
        };
        let along = b.truncate() / b.z - a.truncate() / a.z;
        let half_width = LINE_HALF_WIDTH * camera.field_of_view;
        let across = (along.normalize_or(Vec2::X).perp() * half_width).extend(0.0);
        let corners = [(a, -1.0), (b, -1.0), (a, 1.0), (b, 1.0)]
            .map(|(end, side)| end + across * side * end.z);
        // Lines are drawn along the very surfaces that they explain.
        self.quad(corners, tile, line.colour, 24, camera);
    }

    /// Adds a quad given in the camera's space.
    fn quad(&mut self, corners: [Vec3; 4], tile: Tile, colour: Colour, layer: u8, camera: &Camera) {
        let [r, g, b, opacity] = colour.0;
        let vertex = |corner: usize| Vertex {
            position: camera.rotation * corners[corner],
            uv: Vec2::new(tile[corner % 2 * 2].into(), tile[1 + corner / 2 * 2].into()),
            tile,
            colour: [r, g, b],
            layer,
            mix: [opacity; 2],
            unused: [0; 2],
        };
        self.blended
            .extend([[0, 1, 2], [1, 3, 2]].map(|corners| BlendedTriangle {
                corners: corners.map(vertex),
                subtracts: false,
            }));
    }
}

/// Whether a ball touches some room, and none that is seen. A door touches two.
fn is_out_of_sight(level: &Level, seen: &[bool], centre: Vec3, radius: f32) -> bool {
    let centre_unit = space::unit_at(centre);
    let mut touched = level.rooms.iter().zip(seen).filter(|(room, _)| {
        space::point(room.bounds.clamp(centre_unit)).distance(centre) <= radius + 2.0
    });
    touched.clone().next().is_some() && touched.all(|(_, seen)| !seen)
}

fn shadows(scene: &Scene, aspect: f32) -> Vec<Vec4> {
    /// How far below its caster a shadow can still be seen; the shader has the same number.
    const LONGEST_DROP: f32 = 3600.0;
    let camera = &scene.camera;
    let mut shadows: Vec<Vec4> = (scene.shadows.iter())
        .filter(|shadow| {
            let middle = shadow.foot + Vec3::Y * LONGEST_DROP / 2.0;
            camera.sees_ball(middle, LONGEST_DROP / 2.0 + shadow.radius, aspect)
        })
        .map(|shadow| (shadow.foot - camera.eye).extend(shadow.radius))
        .collect();
    let distance = |shadow: &Vec4| shadow.truncate().length_squared();
    shadows.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    shadows.truncate(MAX_SHADOWS);
    shadows
}
