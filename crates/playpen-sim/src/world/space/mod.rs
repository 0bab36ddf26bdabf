//! Questions about the terrain and the objects together. Nothing here changes anything.

mod lines;
mod nearby;

use psx_math::{Matrix, Vec3};
use serde::{Deserialize, Serialize};

pub use nearby::Nearby;

use super::object::Object;
use super::objects::Objects;
use crate::level::{Behaviour, Bounds, Level, ObjectId, Template};
use crate::terrain::{Stop, segment_box};

/// A level, and where its objects now are.
#[derive(Clone, Copy)]
pub struct Space<'a> {
    pub level: &'a Level,
    pub objects: &'a Objects,
}

/// One box of one object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Contact {
    pub object: ObjectId,
    pub part: u8,
}

/// Where a segment met an object.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub contact: Contact,
    /// The 4.12 fraction of the way; 0 for a start inside.
    pub fraction: i32,
    pub stop: Stop,
}

/// Where a segment met an object or, with none, the terrain.
#[derive(Clone, Copy, Debug, Default)]
pub struct Obstacle {
    pub contact: Option<Contact>,
    pub stop: Stop,
}

impl From<Hit> for Obstacle {
    fn from(hit: Hit) -> Self {
        Self {
            contact: Some(hit.contact),
            stop: hit.stop,
        }
    }
}

impl From<Stop> for Obstacle {
    fn from(stop: Stop) -> Self {
        Self {
            contact: None,
            stop,
        }
    }
}

impl Obstacle {
    pub fn object(&self) -> Option<ObjectId> {
        self.contact.map(|contact| contact.object)
    }
}

impl<'a> Space<'a> {
    pub fn template(self, id: ObjectId) -> &'a Template {
        self.objects[id].kind(self.level)
    }

    pub fn is_collectible(self, id: ObjectId) -> bool {
        matches!(self.template(id).behaviour, Behaviour::Collectible(_))
    }

    /// The boxes of an object, about its origin. A character has one.
    pub fn boxes(self, id: ObjectId) -> &'a [Bounds] {
        self.objects[id].boxes(self.level)
    }

    /// The first of an object's boxes, or a point if it has none.
    pub fn first_box(self, id: ObjectId) -> Bounds {
        self.boxes(id).first().copied().unwrap_or_default()
    }

    /// Casts a segment against one object.
    #[doc(alias = "0x8006a714")]
    #[inline]
    pub fn cast(self, id: ObjectId, from: Vec3, to: Vec3) -> Option<Hit> {
        self.cast_grown(id, from, to, 0)
    }

    /// [`Self::cast`], of a segment that starts outside the box that it meets.
    #[inline]
    pub fn cast_from_outside(self, id: ObjectId, from: Vec3, to: Vec3) -> Option<Hit> {
        self.cast(id, from, to).filter(|hit| hit.fraction > 0)
    }

    /// [`Self::cast`], with the object's boxes grown by `margin`.
    #[inline]
    pub fn cast_grown(self, id: ObjectId, from: Vec3, to: Vec3, margin: i32) -> Option<Hit> {
        let object = &self.objects[id];
        let bound = object.bound(margin);
        if !segment_box::may_meet(&bound, from, to) || self.passes_beside(object, from, to, margin)
        {
            return None;
        }
        // The original tests the bound first, but few segments that meet a box miss it.
        let hit = self.cast_boxes(id, (from, to), margin)?;
        segment_box::enter(&bound, from, to)?;
        Some(hit)
    }

    /// [`Self::cast_grown`] with no short cut.
    #[cfg(test)]
    pub fn cast_plainly(self, id: ObjectId, from: Vec3, to: Vec3, margin: i32) -> Option<Hit> {
        segment_box::enter(&self.objects[id].bound(margin), from, to)?;
        self.cast_boxes(id, (from, to), margin)
    }

    /// A quick test that never errs toward yes: whether a segment misses an upright object.
    /// It spares the work for what is tall or thin, whose radius says little.
    #[inline]
    fn passes_beside(self, object: &Object, from: Vec3, to: Vec3, margin: i32) -> bool {
        let upright = object.angles.pitch == 0 && object.angles.roll == 0;

        let run = to - from;
        if !upright || object.collides_by_parts || run.largest() >= segment_box::SAFE_TO_TURN {
            return false;
        }
        if let Some(who) = object.character {
            let slack = Vec3::splat(margin + object.extent / 32 + 8);
            let body = self.level.characters[who].skeleton.body.grown(slack);
            let from = from - object.position;
            return !segment_box::may_meet_turned(&body, object.angles.heading, from, run);
        }
        let column = object.kind(self.level).shape.column();
        let column = column.grown(Vec3::splat(2 * margin));
        !segment_box::may_meet(&column.shifted(object.position), from, to)
    }

    #[doc(alias = "0x80069c40", alias = "0x8006a008", alias = "0x8006a318")]
    fn cast_boxes(self, id: ObjectId, segment: (Vec3, Vec3), margin: i32) -> Option<Hit> {
        let object = &self.objects[id];
        if !object.collides_by_parts {
            let frame = (object.position, object.angles.to_local());
            return hits(id, object.boxes(self.level), frame, segment, margin).next();
        }
        let parts = &self.level.characters[object.character?].skeleton.parts;
        let posed = parts.iter().zip(self.objects.posed_parts(id)?);
        let all = posed.flat_map(|(part, joint)| {
            let frame = (joint.position, joint.matrix.transposed());
            hits(id, part.shape.boxes(), frame, segment, margin)
        });
        let mut nearest = all.min_by_key(|hit| hit.fraction)?;
        nearest.contact.part = 0;
        Some(nearest)
    }
}

/// Where a segment enters each of an object's `boxes` that it meets, in their order. They are in a
/// frame given by its origin and its matrix from the world.
fn hits(
    object: ObjectId,
    boxes: &[Bounds],
    (origin, to_local): (Vec3, Matrix),
    (from, to): (Vec3, Vec3),
    margin: i32,
) -> impl Iterator<Item = Hit> {
    let from = to_local * (from - origin);
    let to = to_local * (to - origin);
    let numbered = boxes.iter().zip(0..=u8::MAX);
    numbered.filter_map(move |(bounds, part)| {
        let entry = segment_box::enter(&bounds.grown(Vec3::splat(margin)), from, to)?;
        let to_world = to_local.transposed();
        Some(Hit {
            contact: Contact { object, part },
            fraction: entry.fraction,
            stop: Stop {
                point: origin + to_world * entry.point,
                normal: to_world * entry.normal,
            },
        })
    })
}
