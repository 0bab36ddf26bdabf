//! What a line ends on: the terrain, or the nearest of the objects along it.

use arrayvec::ArrayVec;
use psx_math::{ONE, Vec3};

use super::super::object::Object;
use super::{Hit, Obstacle, Space};
use crate::level::{Bounds, MAX_ROOMS, ObjectId, RoomId};
use crate::terrain::Stop;

/// The lengths from a line's start within which a barrier is looked for, in turn.
const STRETCHES: [u32; 4] = [1024, 4096, 12288, u32::MAX];

impl Space<'_> {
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
            let to_terrain = stop.point - from;
            let to_object = hit.stop.point - from;
            (0..3).all(|axis| to_terrain[axis].unsigned_abs() < to_object[axis].unsigned_abs())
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
        let room = self.objects[of].room;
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
                let meets = || {
                    id != of
                        && object.kind(self.level).blocks_sight
                        && object.may_touch(&path)
                        && self
                            .cast(id, from, to)
                            .is_some_and(|hit| hit.fraction < share)
                        && self.rank_of_room(object.room, (from, to), room).is_some()
                };
                if is_barrier(id) {
                    meets_barrier = meets_barrier || meets();
                } else {
                    meets_other = meets_other || meets();
                }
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
