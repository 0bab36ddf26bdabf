//! From a game to a scene.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use playpen_sim::level::{Behaviour, CELL, CharacterId, Level, ObjectId};
use playpen_sim::{Body, Game};
use psx_math::ONE;

use crate::{Camera, Piece, Scene, Shadow, Transform, baked, space};

/// How far a collectible floats up from where it lies.
const BOB: f32 = 90.0;
/// A shadow's radius for each unit of its caster's.
const SHADOW_SPREAD: f32 = 1.35;

impl Scene {
    /// The moment that `game` is at, through its own camera.
    pub fn of(level: &Level, game: &Game) -> Self {
        let camera = game.camera();
        let mut scene = Self {
            camera: Camera {
                eye: space::point(camera.eye()),
                rotation: space::rotation(&camera.view().transposed()),
                field_of_view: space::radians(level.settings.camera.field_of_view),
                ..Camera::default()
            },
            eyelids: (level.scenery.blinks.iter())
                .map(|blink| (blink.character, eyelids(game, blink.character)))
                .collect(),
            ..Self::default()
        };
        for id in (0..game.objects().len()).map(ObjectId::new) {
            if !game.object(id).is_visible() {
                continue;
            }
            match game.body(id) {
                Some(body) => {
                    let scale = game.npc(id).map_or(ONE, |npc| npc.scale());
                    scene.add_body(level, id, body, scale as f32 / ONE as f32);
                }
                None => scene.add_object(level, game, id),
            }
        }
        scene
    }

    fn add_body(&mut self, level: &Level, id: ObjectId, body: &Body, scale: f32) {
        let skeleton = &level.characters[body.character()].skeleton;
        let origin = space::point(body.position());
        // The origin bobs, and the feet are then still on the floor.
        let foot = origin.with_y((origin.y - skeleton.feet as f32).min(body.floor() as f32));
        let tint = Vec3::splat(brightness(level, origin));
        let joints = body.joints(level);
        for (index, (part, joint)) in (0..).zip(skeleton.parts.iter().zip(joints.iter())) {
            self.pieces.extend(part.model.map(|model| Piece {
                object: id,
                part: index,
                model,
                transform: Transform {
                    position: foot.lerp(space::point(joint.position), scale),
                    rotation: space::rotation(&joint.matrix),
                    scale,
                },
                tint,
                shadowed: false,
            }));
        }
        let size = space::point(skeleton.body.size());
        let radius = (size.x + size.z) / 4.0 * scale;
        self.cast_shadow(id, foot, radius.max(300.0 * scale));
    }

    fn add_object(&mut self, level: &Level, game: &Game, id: ObjectId) {
        let object = game.object(id);
        let kind = object.kind(level);
        let Some(model) = kind.model else {
            return;
        };
        let mut transform = Transform {
            rotation: space::rotation(&object.angles().to_world()),
            ..Transform::at(space::point(object.position()))
        };
        let collectible = matches!(kind.behaviour, Behaviour::Collectible(_));
        if collectible {
            let turns = space::seconds(game.time()) * 0.35 + f32::from(id.0) * 0.37;
            transform.rotation = Quat::from_rotation_y(turns * TAU) * transform.rotation;
            transform.position.y -= BOB * (1.0 + (turns * 2.0 * TAU).sin()) / 2.0;
        }
        let loose = kind.thing.is_some() || matches!(kind.behaviour, Behaviour::RouteToy { .. });
        if (collectible || loose)
            && let Some((lo, hi)) = baked::model_extent(level, model)
        {
            let foot = transform.apply(lo.midpoint(hi)) + Vec3::Y * (hi - lo).min_element() / 2.0;
            self.cast_shadow(id, foot, (hi.x - lo.x + hi.z - lo.z) / 4.0);
        }
        self.pieces.push(Piece {
            object: id,
            part: 0,
            model,
            transform,
            // What is to be found stands out by keeping its own brightness, and what stands still
            // would be darkened by its own baked shadow.
            tint: Vec3::splat(if loose {
                brightness(level, transform.position)
            } else {
                1.0
            }),
            shadowed: !(collectible || loose),
        });
    }

    fn cast_shadow(&mut self, object: ObjectId, foot: Vec3, radius: f32) {
        let radius = (radius * SHADOW_SPREAD).max(1.0);
        self.shadows.push(Shadow {
            object,
            foot,
            radius,
        });
    }
}

/// How far a character's eyes are shut. Each blinks to its own beat, and a crying player's stay shut.
fn eyelids(game: &Game, who: CharacterId) -> f32 {
    const BLINK: f32 = 0.2;
    if game.is_crying() && game.player().character() == who {
        return 1.0;
    }
    let period = 3.1 + 0.43 * f32::from(who.0 % 4);
    let until_next = period - space::seconds(game.time()) % period;
    (1.5 - (until_next / BLINK * 3.0 - 1.5).abs()).clamp(0.0, 1.0)
}

/// The light at a point, blended between the four cells about it so that it never jumps.
fn brightness(level: &Level, at: Vec3) -> f32 {
    let cell = CELL as f32;
    let share = (at / cell - 0.5).fract_gl();
    let mut sum = 0.0;
    let mut weights = 0.0;
    for (x, across) in [(-0.5, 1.0 - share.x), (0.5, share.x)] {
        for (z, along) in [(-0.5, 1.0 - share.z), (0.5, share.z)] {
            let neighbour = space::unit_at(at + Vec3::new(x, 0.0, z) * cell);
            if let Some(storey) = level.grid.storey_at(neighbour) {
                sum += f32::from(storey.span.shade) / 128.0 * across * along;
                weights += across * along;
            }
        }
    }
    if weights > 0.0 { sum / weights } else { 1.0 }
}
