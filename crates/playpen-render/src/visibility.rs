//! Which rooms can be seen, through portals.

use std::collections::VecDeque;

use glam::{Vec2, Vec3};
use playpen_sim::level::{Level, Portal, RoomId};

use crate::{Camera, space};

/// An eye this near a portal's box may be looking along it, so the portal narrows nothing.
const CLOSE: f32 = 2048.0;

/// The part of the picture through which a room is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Opening {
    lo: Vec2,
    hi: Vec2,
}

impl Opening {
    const WHOLE: Self = Self {
        lo: Vec2::NEG_ONE,
        hi: Vec2::ONE,
    };

    fn union(self, other: Self) -> Self {
        Self {
            lo: self.lo.min(other.lo),
            hi: self.hi.max(other.hi),
        }
    }

    /// What is left of it behind `portal`.
    fn through(self, portal: &Portal, camera: &Camera, aspect: f32) -> Option<Self> {
        let corners = portal.corners.map(space::point);
        let lo = corners.into_iter().fold(Vec3::INFINITY, Vec3::min);
        let hi = corners.into_iter().fold(Vec3::NEG_INFINITY, Vec3::max);
        if (camera.eye.clamp(lo, hi) - camera.eye).abs().max_element() <= CLOSE {
            return Some(self);
        }
        let local = corners.map(|corner| camera.to_local(corner));
        let edges = (0..4).filter_map(|i| ahead_of([local[i], local[(i + 1) % 4]], 1.0));
        let spread = camera.spread(aspect);
        let outline = edges.flatten().map(|end| end.truncate() / end.z / spread);
        let outline = outline
            .map(|at| Self { lo: at, hi: at })
            .reduce(Self::union)?;
        let lo = self.lo.max(outline.lo);
        let hi = self.hi.min(outline.hi);
        lo.cmple(hi).all().then_some(Self { lo, hi })
    }
}

/// The part of a segment in a camera's space that is at least `near` ahead.
pub(crate) fn ahead_of([a, b]: [Vec3; 2], near: f32) -> Option<[Vec3; 2]> {
    let cut = || a.lerp(b, (near - a.z) / (b.z - a.z));
    match (a.z >= near, b.z >= near) {
        (true, true) => Some([a, b]),
        (true, false) => Some([a, cut()]),
        (false, true) => Some([cut(), b]),
        (false, false) => None,
    }
}

/// For each room, whether it can be seen. From no room, all can.
pub(crate) fn rooms_seen(level: &Level, camera: &Camera, aspect: f32) -> Vec<bool> {
    let rooms = &level.scenery.rooms;
    let eye = space::unit_at(camera.eye);
    // Rooms' boxes can overlap, and the eye may then be in either.
    let homes: Vec<usize> = (0..rooms.len().min(level.rooms.len()))
        .filter(|room| level.rooms[*room].bounds.contains(eye))
        .collect();
    if homes.is_empty() {
        return vec![true; rooms.len()];
    }
    let allowed = |room: RoomId| {
        let mut lists = homes.iter().map(|home| &rooms[*home].sees);
        lists.any(|sees| sees.is_empty() || sees.contains(&room))
    };
    let mut openings: Vec<Option<Opening>> = vec![None; rooms.len()];
    for home in &homes {
        openings[*home] = Some(Opening::WHOLE);
    }
    let mut waiting = VecDeque::from(homes.clone());
    // A room comes round again only when its opening has grown to another portal's edge, of which
    // there are only so many.
    while let Some(room) = waiting.pop_front() {
        for portal in rooms[room]
            .portals
            .iter()
            .filter(|portal| allowed(portal.to))
        {
            let seen = openings[room].and_then(|from| from.through(portal, camera, aspect));
            let (Some(seen), Some(known)) = (seen, openings.get_mut(portal.to.index())) else {
                continue;
            };
            let grown = Some(known.map_or(seen, |known| known.union(seen)));
            if grown != *known {
                *known = grown;
                waiting.push_back(portal.to.index());
            }
        }
    }
    openings.iter().map(Option::is_some).collect()
}

#[cfg(test)]
mod tests {
    use playpen_sim::level::{Bounds, Room, RoomScenery};
    use psx_math::Vec3 as Point;

    use super::*;

    /// Rooms 10,000 deep in a row along z, with a door 1000 wide at each of these x between them.
    fn corridor(doors: &[i32]) -> Level {
        let mut level = Level::default();
        for room in 0..=doors.len() {
            let z = room as i32 * 10_000;
            let bounds =
                Bounds::between(Point::new(-9000, -3000, z), Point::new(9000, 0, z + 9999));
            level.rooms.push(Room {
                bounds,
                ..Room::default()
            });
            level.scenery.rooms.push(RoomScenery::default());
        }
        for (room, x) in doors.iter().enumerate() {
            let z = (room as i32 + 1) * 10_000;
            let corners = [(-500, 0), (500, 0), (500, -2000), (-500, -2000)]
                .map(|(dx, y)| Point::new(x + dx, y, z));
            for (from, to) in [(room, room + 1), (room + 1, room)] {
                let to = RoomId::new(to);
                level.scenery.rooms[from]
                    .portals
                    .push(Portal { corners, to });
            }
        }
        level
    }

    fn seen(level: &Level, z: f32, facing: Vec3) -> Vec<bool> {
        let eye = Vec3::new(0.0, -1000.0, z);
        rooms_seen(level, &Camera::looking(eye, eye + facing), 16.0 / 9.0)
    }

    #[test]
    fn a_door_is_seen_only_through_the_doors_before_it() {
        assert_eq!(seen(&corridor(&[0, 0]), 100.0, Vec3::Z), [true; 3]);
        let staggered = corridor(&[0, 5000]);
        assert_eq!(seen(&staggered, 100.0, Vec3::Z), [true, true, false]);
    }

    #[test]
    fn a_door_behind_the_eye_counts_only_when_close() {
        let level = corridor(&[0]);
        assert_eq!(seen(&level, 5000.0, Vec3::NEG_Z), [true, false]);
        assert_eq!(seen(&level, 9000.0, Vec3::NEG_Z), [true, true]);
    }

    #[test]
    fn a_rooms_list_limits_what_it_sees() {
        let mut level = corridor(&[0, 0]);
        level.scenery.rooms[0].sees = vec![RoomId(1)];
        assert_eq!(seen(&level, 100.0, Vec3::Z), [true, true, false]);
    }

    #[test]
    fn an_eye_in_no_room_sees_them_all() {
        assert_eq!(seen(&corridor(&[0]), -500.0, Vec3::NEG_Z), [true, true]);
    }
}
