//! A gadget's ray. How fast the original's travels is not known; this one arrives at once.

use psx_math::{ONE, Vec3};

use crate::Event;
use crate::body::Body;
use crate::world::{Frame, Happening};

/// How far short of a wall a ray turns, so that its next stretch starts in the open.
const CLEARANCE: i32 = 16;

pub(super) fn fire(frame: &mut Frame, player: &Body, length: i32, bounces: u8) {
    frame.emit(Event::Fired(player.carried().unwrap_or(player.object)));
    let target = player
        .aim_target(frame)
        .filter(|apart| apart.rough_flat_length() < length);
    let mut way = target.map_or(player.matrix() * Vec3::ahead(ONE), Vec3::normalized_long);
    let (mut from, mut left) = (player.position, length);
    for _ in 0..=bounces {
        let far = from + way.mul_down(left);
        // The terrain comes first, since the usual line test lets a level line see through walls.
        let wall = frame.level.grid.trace(from, far).any_stop();
        let to = wall.map_or(far, |stop| stop.point - way.mul_down(CLEARANCE));
        let met = frame.space().sight(player.object, from, to);
        if let Some(id) = met.and_then(|it| it.object()) {
            frame.emit(Event::Struck(id));
            return frame.post(Happening::Hit(id));
        }
        left -= (to - from).length().max(CLEARANCE);
        let Some(wall) = wall.filter(|_| left > 0) else {
            return;
        };
        let mirrored = way - (wall.normal * wall.normal.dot_down(way)).map(|c| c >> 11);
        (from, way) = (to, mirrored.normalized_long());
    }
}
