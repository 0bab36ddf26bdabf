//! Questions about the terrain and the objects together. Nothing here changes anything.

mod segment_box;

use arrayvec::ArrayVec;
use psx_math::{Matrix, Vec3};
use serde::{Deserialize, Serialize};

use crate::Level;
use crate::level::{Behaviour, Bounds, ObjectId, RoomId, Template};
use crate::terrain::Stop;
use crate::world::{CHARACTER_BOUND, Object, Objects};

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

/// The objects within a body's reach, last scanned first. Any past its capacity are left out.
pub type Nearby = ArrayVec<ObjectId, 96>;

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
        let half = if object.character.is_some() {
            CHARACTER_BOUND
        } else {
            object.size
        };
        let bound = Bounds::cube(half + margin).shifted(object.position);
        if !bound.overlaps(&Bounds::between(from, to)) {
            return None;
        }
        segment_box::enter(&bound, from, to)?;
        self.cast_boxes(id, object, (from, to), margin)
    }

    #[doc(alias = "0x80069c40", alias = "0x8006a008", alias = "0x8006a318")]
    fn cast_boxes(
        self,
        id: ObjectId,
        object: &Object,
        segment: (Vec3, Vec3),
        margin: i32,
    ) -> Option<Hit> {
        let hit = |(part, fraction, stop)| Hit {
            contact: Contact { object: id, part },
            fraction,
            stop,
        };
        let Some((who, joints)) = object.character.zip(self.objects.posed_parts(id)) else {
            let frame = (object.position, object.angles.to_local());
            return entries(object.boxes(self.level), frame, segment, margin)
                .next()
                .map(hit);
        };
        let parts = self.level.characters[who].skeleton.parts.iter().zip(joints);
        parts
            .flat_map(|(part, joint)| {
                entries(
                    part.shape.boxes(),
                    (joint.position, joint.matrix.transposed()),
                    segment,
                    margin,
                )
            })
            .min_by_key(|(_, fraction, _)| *fraction)
            .map(|(_, fraction, stop)| hit((0, fraction, stop)))
    }

    /// The objects of `room` and the rooms beside it that are within three times the reach of
    /// `bounds` about `position`.
    #[doc(alias = "0x80062ed4", alias = "0x8006abbc")]
    pub fn nearby(self, of: ObjectId, position: Vec3, bounds: &Bounds) -> Nearby {
        let reach = bounds.reach() * 3;
        let mut nearby = Nearby::new();
        self.each_around(position, self.objects[of].room, |id, object| {
            if id != of && object.is_within(position, reach) {
                let _ = nearby.try_push(id);
            }
        });
        nearby.reverse();
        nearby
    }

    /// Visits the objects of the room at `point`, or else of `last_room`, and of the rooms beside it.
    #[inline]
    pub fn each_around(
        self,
        point: Vec3,
        last_room: Option<RoomId>,
        mut visit: impl FnMut(ObjectId, &Object),
    ) {
        let Some(room) = self.level.room_at(point, last_room).or(last_room) else {
            return;
        };
        self.objects.each_in(room, &mut visit);
        for beside in &self.level.rooms[room].neighbours {
            self.objects.each_in(*beside, &mut visit);
        }
    }

    /// The nearest hit that `cast` gives among the objects of the rooms that a segment may cross.
    #[inline]
    pub fn nearest_object(
        self,
        (from, to): (Vec3, Vec3),
        near: Option<RoomId>,
        cast: impl Fn(ObjectId, &Object) -> Option<Hit>,
    ) -> Option<Hit> {
        let path = Bounds::between(from, to);
        let mut rooms: ArrayVec<RoomId, 16> = self
            .level
            .room_at(from, near)
            .or(near)
            .into_iter()
            .collect();
        let mut nearest: Option<Hit> = None;
        let mut searched = 0;
        while let Some(&room) = rooms.get(searched) {
            searched += 1;
            self.objects.each_in(room, |id, object| {
                if let Some(hit) = cast(id, object)
                    .filter(|hit| nearest.is_none_or(|it| hit.fraction < it.fraction))
                {
                    nearest = Some(hit);
                }
            });
            for beside in &self.level.rooms[room].neighbours {
                if self.level.rooms[*beside].bounds.overlaps(&path) && !rooms.contains(beside) {
                    let _ = rooms.try_push(*beside);
                }
            }
        }
        nearest
    }

    /// What ends a segment: `object`, unless the terrain is strictly nearer on all three axes.
    ///
    /// So along a level segment an object is met even through a wall.
    #[inline]
    pub fn object_or_terrain(self, object: Option<Hit>, from: Vec3, to: Vec3) -> Option<Obstacle> {
        let terrain = self.level.grid.trace(from, to).any_stop();
        let nearer = |stop: &Stop, hit: &Hit| {
            let (a, b) = (stop.point - from, hit.stop.point - from);
            (0..3).all(|axis| a[axis].unsigned_abs() < b[axis].unsigned_abs())
        };
        match object {
            Some(hit) if !terrain.is_some_and(|stop| nearer(&stop, &hit)) => Some(hit.into()),
            _ => terrain.map(Obstacle::from),
        }
    }

    /// What a character's line of sight ends on.
    #[doc(alias = "0x80090554")]
    pub fn sight(self, of: ObjectId, from: Vec3, to: Vec3) -> Option<Obstacle> {
        let object = self.nearest_object((from, to), self.objects[of].room, |id, object| {
            self.cast(id, from, to)
                .filter(|_| id != of && object.kind(self.level).blocks_sight)
        });
        self.object_or_terrain(object, from, to)
    }

    /// What the camera's line ends on. It sees through characters and whatever is not solid.
    pub fn camera_sight(self, near: Option<RoomId>, from: Vec3, to: Vec3) -> Option<Stop> {
        let object = self.nearest_object((from, to), near, |id, object| {
            if object.hides_view {
                self.cast(id, from, to)
            } else {
                None
            }
        });
        self.object_or_terrain(object, from, to)
            .map(|obstacle| obstacle.stop)
    }
}

/// Each of `boxes` that a segment enters, in order, for boxes in a frame given by its origin and its
/// matrix from the world: the box's index, the fraction of the way, and the stop in the world.
fn entries(
    boxes: &[Bounds],
    (origin, to_local): (Vec3, Matrix),
    (from, to): (Vec3, Vec3),
    margin: i32,
) -> impl Iterator<Item = (u8, i32, Stop)> {
    let (from, to) = (to_local * (from - origin), to_local * (to - origin));
    boxes
        .iter()
        .zip(0..=u8::MAX)
        .filter_map(move |(bounds, index)| {
            let entry = segment_box::enter(&bounds.grown(Vec3::splat(margin)), from, to)?;
            let to_world = to_local.transposed();
            let stop = Stop {
                point: origin + to_world * entry.point,
                normal: to_world * entry.normal,
            };
            Some((index, entry.fraction, stop))
        })
}
