//! The objects round a body or a door, in the order of the original's scan of its rooms.

use core::cmp::Reverse;

use arrayvec::ArrayVec;
use psx_math::Vec3;

use super::super::object::Object;
use super::Space;
use crate::level::{Bounds, MAX_OBJECTS, ObjectId, RoomId};

/// The objects within a body's reach, last scanned first. It has room for all, so pass it by reference.
pub type Nearby = ArrayVec<ObjectId, MAX_OBJECTS>;

impl<'a> Space<'a> {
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
