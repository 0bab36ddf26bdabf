//! Questions about the terrain and the objects together. Nothing here changes anything.

mod segment_box;

use core::cmp::Reverse;

use arrayvec::ArrayVec;
use psx_math::{Matrix, ONE, Vec3};
use serde::{Deserialize, Serialize};

use crate::Level;
use crate::level::{Behaviour, Bounds, MAX_OBJECTS, MAX_ROOMS, ObjectId, RoomId, Template};
use crate::terrain::Stop;
use crate::world::{Object, Objects};

/// The lengths from a line's start within which a barrier is looked for, in turn.
const STRETCHES: [u32; 4] = [1024, 4096, 12288, u32::MAX];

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

/// The objects within a body's reach, last scanned first. It has room for all, so pass it by reference.
pub type Nearby = ArrayVec<ObjectId, MAX_OBJECTS>;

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
        let bound = object.bound(margin);
        if !segment_box::may_meet(&bound, from, to) || self.passes_beside(object, from, to, margin)
        {
            return None;
        }
        // The original asks this first, but few segments that meet a box fail it.
        self.cast_boxes(id, object, (from, to), margin)
            .filter(|_| segment_box::enter(&bound, from, to).is_some())
    }

    /// [`Self::cast_grown`] with no short cut.
    #[cfg(test)]
    pub fn cast_plainly(self, id: ObjectId, from: Vec3, to: Vec3, margin: i32) -> Option<Hit> {
        let object = &self.objects[id];
        segment_box::enter(&object.bound(margin), from, to)?;
        self.cast_boxes(id, object, (from, to), margin)
    }

    /// A quick test that never errs toward yes: whether a segment misses an upright object.
    /// It spares the work for what is tall or thin, whose radius says little.
    #[inline]
    fn passes_beside(self, object: &Object, from: Vec3, to: Vec3, margin: i32) -> bool {
        let upright = object.angles.pitch == 0 && object.angles.roll == 0;

        let length = (to - from).largest();
        if let Some(who) = object.character {
            let slack = Vec3::splat(margin + object.extent / 32 + 8);
            let body = self.level.characters[who].skeleton.body.grown(slack);
            return upright
                && !object.collides_by_parts
                && length < segment_box::SAFE_TO_TURN
                && !segment_box::may_meet_turned(
                    &body,
                    object.angles.heading,
                    from - object.position,
                    to - from,
                );
        }
        if !upright || length >= segment_box::SAFE_TO_TURN {
            return false;
        }
        let column = object.kind(self.level).shape.column();
        !segment_box::may_meet(
            &column
                .grown(Vec3::splat(2 * margin))
                .shifted(object.position),
            from,
            to,
        )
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
        let posed = object
            .collides_by_parts
            .then(|| self.objects.posed_parts(id))
            .flatten();
        let Some((who, joints)) = object.character.zip(posed) else {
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

    /// Adds the objects that the original's scan finds within `reach` of `point`, last found first.
    ///
    /// With a `horizon`, those that no segment within it could meet are left out, which spares each of
    /// a crowd from listing all the others.
    #[doc(alias = "0x80062ed4", alias = "0x8006abbc")]
    pub fn list_nearby(
        self,
        of: ObjectId,
        point: Vec3,
        reach: Vec3,
        horizon: Option<i32>,
        nearby: &mut Nearby,
    ) {
        let Some(scan) = self.scan(of, point, reach) else {
            return;
        };
        let near = Bounds::cube(horizon.unwrap_or(reach.x.max(reach.z))).shifted(point);
        let add = |id, object: &Object| {
            if (horizon.is_none() || object.may_touch(&near)) && scan.finds(id, object) {
                nearby.push(id);
            }
        };
        match horizon {
            Some(_) => self.objects.each_near(&near, add),
            None => self.objects.each_near_or_body(&near, add),
        }
        nearby.sort_unstable_by_key(|id| Reverse(scan.order(&self.objects[*id])));
    }

    /// The first object that the scan finds and that is `met`, by a segment within `reach` of `point`.
    pub fn first_around(
        self,
        of: ObjectId,
        point: Vec3,
        reach: Vec3,
        met: impl Fn(ObjectId, &Object) -> bool,
    ) -> Option<ObjectId> {
        let scan = self.scan(of, point, reach)?;
        let near = Bounds::cube(reach.x.max(reach.z)).shifted(point);
        let mut first: Option<ObjectId> = None;
        self.objects.each_near(&near, |id, object| {
            let is_earlier = |other| scan.order(object) < scan.order(&self.objects[other]);
            if scan.finds(id, object) && first.is_none_or(is_earlier) && met(id, object) {
                first = Some(id);
            }
        });
        first
    }

    fn scan(self, of: ObjectId, point: Vec3, reach: Vec3) -> Option<Scan<'a>> {
        let last_room = self.objects[of].room;
        let room = self.level.room_at(point, last_room).or(last_room)?;
        let beside = &self.level.rooms[room].neighbours;
        Some(Scan {
            of,
            point,
            reach,
            room,
            beside,
        })
    }

    /// The nearest hit that `cast` gives among the objects within `margin` of a segment, in the rooms
    /// that it may cross. Of two as near, it is the one that the original's scan comes to first.
    #[inline]
    pub fn nearest_object(
        self,
        (from, to): (Vec3, Vec3),
        near: Option<RoomId>,
        margin: i32,
        cast: impl Fn(ObjectId, &Object) -> Option<Hit>,
    ) -> Option<Hit> {
        let path = Bounds::between(from, to).grown(Vec3::splat(margin));
        let mut nearest: Option<(Hit, (i32, usize, u64))> = None;
        self.objects.each_near(&path, |id, object| {
            if let Some(hit) = cast(id, object)
                && let Some(rank) = self.rank_of_room(object.room, (from, to), near)
            {
                let order = (hit.fraction, rank, object.order_in_room());
                if nearest.is_none_or(|(_, best)| order < best) {
                    nearest = Some((hit, order));
                }
            }
        });
        nearest.map(|(hit, _)| hit)
    }

    /// How many rooms the search along a segment comes to before `room`, if it comes to that at all.
    fn rank_of_room(
        self,
        room: Option<RoomId>,
        (from, to): (Vec3, Vec3),
        near: Option<RoomId>,
    ) -> Option<usize> {
        let path = Bounds::between(from, to);
        let mut rooms: ArrayVec<RoomId, MAX_ROOMS> = ArrayVec::new();
        rooms.extend(self.level.room_at(from, near).or(near));
        let mut rank = 0;
        while Some(*rooms.get(rank)?) != room {
            for beside in &self.level.rooms[rooms[rank]].neighbours {
                if self.level.rooms[*beside].bounds.overlaps(&path) && !rooms.contains(beside) {
                    rooms.push(*beside);
                }
            }
            rank += 1;
        }
        Some(rank)
    }

    /// What ends a segment: `object`, unless the terrain is strictly nearer on all three axes.
    ///
    /// So along a level segment an object is met even through a wall.
    #[inline]
    pub fn object_or_terrain(self, object: Option<Hit>, from: Vec3, to: Vec3) -> Option<Obstacle> {
        if object.is_some_and(|hit| hit.stop.point.y == from.y) {
            return object.map(Obstacle::from);
        }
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
        let object = self.nearest_object((from, to), self.objects[of].room, 0, |id, object| {
            if id != of && object.kind(self.level).blocks_sight {
                self.cast(id, from, to)
            } else {
                None
            }
        });
        self.object_or_terrain(object, from, to)
    }

    /// Whether a character's line of sight ends on the terrain or on a barrier.
    ///
    /// Which barrier is met first makes no difference, so a line that starts in a crowd is not tried
    /// against all of it. Any barrier near the start settles it, if no other object is met as near.
    pub fn is_barred(
        self,
        of: ObjectId,
        from: Vec3,
        to: Vec3,
        is_barrier: impl Fn(ObjectId) -> bool,
    ) -> bool {
        let length = (to - from).flat().largest();
        for stretch in STRETCHES {
            let is_whole = stretch >= length / 2;
            let mut share = i32::MAX;
            let mut path = Bounds::between(from, to);
            if !is_whole {
                share = (stretch * ONE as u32 / length) as i32;
                path =
                    Bounds::between(from, from + (to - from).mul_down(share)).grown(Vec3::splat(1));
            }
            let mut meets_barrier = false;
            let mut meets_other = false;
            self.objects.each_near(&path, |id, object| {
                let meets = if is_barrier(id) {
                    &mut meets_barrier
                } else {
                    &mut meets_other
                };
                *meets = *meets
                    || (id != of
                        && object.kind(self.level).blocks_sight
                        && object.may_touch(&path)
                        && self
                            .cast(id, from, to)
                            .is_some_and(|hit| hit.fraction < share)
                        && self
                            .rank_of_room(object.room, (from, to), self.objects[of].room)
                            .is_some());
            });
            if meets_other {
                break;
            } else if meets_barrier {
                return true;
            } else if is_whole {
                return self.level.grid.trace(from, to).any_stop().is_some();
            }
        }
        self.sight(of, from, to)
            .is_some_and(|met| met.object().is_none_or(is_barrier))
    }

    /// What the camera's line ends on. It sees through characters and whatever is not solid.
    pub fn camera_sight(self, near: Option<RoomId>, from: Vec3, to: Vec3) -> Option<Stop> {
        let object = self.nearest_object((from, to), near, 0, |id, object| {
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

/// The original's search round an object: through its room, and then through the rooms beside that.
struct Scan<'a> {
    of: ObjectId,
    point: Vec3,
    reach: Vec3,
    room: RoomId,
    beside: &'a [RoomId],
}

impl Scan<'_> {
    #[inline]
    fn finds(&self, id: ObjectId, object: &Object) -> bool {
        id != self.of
            && object.is_within(self.point, self.reach)
            && object.is_in_room()
            && self.order(object).is_some()
    }

    /// When the search comes to an object, if it does.
    #[inline]
    fn order(&self, object: &Object) -> Option<(usize, u64)> {
        let mut rooms = core::iter::once(&self.room).chain(self.beside);
        let rank = rooms.position(|room| Some(*room) == object.room)?;
        Some((rank, object.order_in_room()))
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
