//! What is where at one moment, as plain data.

use glam::{Affine3A, Quat, Vec3};
use playpen_sim::level::{CharacterId, ModelId, ObjectId};

use crate::{Camera, Colour};

/// A move longer than this in one step is a cut or a respawn, and is not smoothed over.
const LONGEST_SMOOTH_MOVE: f32 = 1500.0;
/// Likewise a camera's turn, in radians.
const LONGEST_SMOOTH_TURN: f32 = 0.6;

/// One moment of a level. The level's own rooms and sky are implied.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// Where it is seen from.
    pub camera: Camera,
    /// Which rooms are drawn.
    pub rooms: Rooms,
    /// The models that are placed in it, in the order of their objects and parts.
    pub pieces: Vec<Piece>,
    /// The soft shadows on its floors, in the order of their objects.
    pub shadows: Vec<Shadow>,
    /// Sparkles, dust and drops.
    pub sprites: Vec<Sprite>,
    /// Lines that explain it.
    pub lines: Vec<Line>,
    /// Who is blinking, and how far: 0 is open and 1 is shut.
    pub eyelids: Vec<(CharacterId, f32)>,
}

/// Which of a level's rooms a scene shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Rooms {
    /// Those that portals lead to from the camera's, or all if the camera is in none; and the sky.
    #[default]
    Seen,
    /// All of them, without the sky, against this colour.
    All(Colour),
    /// None: only the pieces, against this colour.
    None(Colour),
}

/// A place, a turn and a size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Where the origin goes.
    pub position: Vec3,
    /// From the model's space to the world's.
    pub rotation: Quat,
    /// 1 is the model's own size.
    pub scale: f32,
}

impl Transform {
    /// At `position`, unturned.
    pub const fn at(position: Vec3) -> Self {
        Self {
            position,
            rotation: Quat::IDENTITY,
            scale: 1.0,
        }
    }

    /// Where a point of the model goes.
    pub fn apply(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point * self.scale
    }

    pub(crate) fn to_affine(self) -> Affine3A {
        let scale = Vec3::splat(self.scale);
        Affine3A::from_scale_rotation_translation(scale, self.rotation, self.position)
    }
}

/// One rigid model in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// The object that it is of.
    pub object: ObjectId,
    /// Which of that object's parts it is.
    pub part: u8,
    /// What is drawn.
    pub model: ModelId,
    /// Where.
    pub transform: Transform,
    /// Multiplies its red, green and blue.
    pub tint: Vec3,
    /// Whether shadows fall on it.
    pub shadowed: bool,
}

/// A soft round shadow, which falls on whatever faces up beneath it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shadow {
    /// Whose it is.
    pub object: ObjectId,
    /// The lowest point of what casts it.
    pub foot: Vec3,
    /// Where it has faded to nothing.
    pub radius: f32,
}

/// A small picture that always faces the eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    /// Its middle.
    pub position: Vec3,
    /// Half its width.
    pub radius: f32,
    /// Its turn about the line of sight, in radians.
    pub angle: f32,
    /// Its colour and opacity.
    pub colour: Colour,
    /// Its outline.
    pub shape: SpriteShape,
}

/// The outline of a [`Sprite`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpriteShape {
    /// A blur.
    Puff,
    /// A disc.
    Dot,
    /// A four-pointed glint.
    Sparkle,
    /// A square of paper.
    Confetti,
}

/// A line of the same thickness at any distance, hidden by what is in front of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    /// Its ends.
    pub ends: [Vec3; 2],
    /// Its colour and opacity.
    pub colour: Colour,
}

impl Scene {
    /// The moment a share `t` of the way from this scene to `next`, which is one step later.
    ///
    /// It holds what `next` holds. Whatever has just appeared or leapt is already in its new place.
    #[must_use]
    pub fn toward(&self, next: &Self, t: f32) -> Self {
        let smooth = |from: Vec3, to: Vec3| from.distance(to) < LONGEST_SMOOTH_MOVE;
        let mut scene = next.clone();
        let turn = self.camera.rotation.angle_between(next.camera.rotation);
        if smooth(self.camera.eye, next.camera.eye) && turn < LONGEST_SMOOTH_TURN {
            scene.camera = self.camera.toward(&next.camera, t);
        }
        for piece in &mut scene.pieces {
            let key = |piece: &Piece| (piece.object, piece.part);
            let Ok(found) = self.pieces.binary_search_by_key(&key(piece), key) else {
                continue;
            };
            let old = &self.pieces[found];
            let new = piece.transform;
            if old.model == piece.model && smooth(old.transform.position, new.position) {
                piece.tint = old.tint.lerp(piece.tint, t);
                piece.transform = Transform {
                    position: old.transform.position.lerp(new.position, t),
                    rotation: old.transform.rotation.slerp(new.rotation, t),
                    scale: old.transform.scale + (new.scale - old.transform.scale) * t,
                };
            }
        }
        for shadow in &mut scene.shadows {
            let found = self
                .shadows
                .binary_search_by_key(&shadow.object, |old| old.object);
            let old = found.ok().map(|found| self.shadows[found].foot);
            if let Some(old) = old.filter(|old| smooth(*old, shadow.foot)) {
                shadow.foot = old.lerp(shadow.foot, t);
            }
        }
        scene
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scene(places: &[(u16, f32)]) -> Scene {
        let piece = |&(object, x): &(u16, f32)| Piece {
            object: ObjectId(object),
            part: 0,
            model: ModelId(0),
            transform: Transform::at(Vec3::X * x),
            tint: Vec3::ONE,
            shadowed: false,
        };
        Scene {
            pieces: places.iter().map(piece).collect(),
            ..Scene::default()
        }
    }

    #[test]
    fn a_step_is_smoothed_but_a_leap_or_an_arrival_is_not() {
        let before = scene(&[(0, 0.0), (1, 0.0), (2, 0.0)]);
        let after = scene(&[(1, 200.0), (2, 9000.0), (3, 40.0)]);
        let between = scene(&[(1, 50.0), (2, 9000.0), (3, 40.0)]);
        assert_eq!(before.toward(&after, 0.25).pieces, between.pieces);
    }

    #[test]
    fn a_camera_cut_is_not_smoothed() {
        let mut after = Scene::default();
        after.camera.eye.x = 100.0;
        assert_eq!(Scene::default().toward(&after, 0.5).camera.eye.x, 50.0);
        after.camera.rotation = Quat::from_rotation_y(2.0);
        assert_eq!(Scene::default().toward(&after, 0.5).camera, after.camera);
    }
}
