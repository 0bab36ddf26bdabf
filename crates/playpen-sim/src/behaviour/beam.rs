//! Aiming, and a gadget's ray. This ray arrives at once, where the original's travels.

use psx_math::{ONE, Vec3};

use crate::level::Place;
use crate::math::Turning;
use crate::world::{Event, Frame, Happening};

/// How far short of a wall a ray turns, so that its next stretch starts in the open.
const CLEARANCE: i32 = 16;
/// How far from the heading a character can be and still be aimed at.
const AIM_WIDTH: i32 = 512;
/// How far from level it can be.
const AIM_HEIGHT: i32 = 768;

/// The way from `place` to the nearest waking character that is nearly ahead.
#[doc(alias = "0x80059b34")]
pub(crate) fn aim_target(frame: &Frame, place: Place) -> Option<Vec3> {
    let world = &*frame.world;
    let awake = world.scheduler.awake().iter().map(|id| &world.objects[*id]);
    awake
        .filter(|object| object.character.is_some())
        .map(|object| object.position - place.position)
        .filter(|apart| {
            let toward = frame.level.arcs.angles_along(apart.normalized_long());
            place.heading.turn_to(toward.heading).size() < AIM_WIDTH
                && i32::from(toward.pitch).abs() < AIM_HEIGHT
        })
        .min_by_key(|apart| apart.rough_flat_length())
}

/// Sends a ray from the player, who is at `place`.
pub(crate) fn fire_beam(frame: &mut Frame, place: Place, length: i32, bounces: u8) {
    let target = aim_target(frame, place).filter(|apart| apart.rough_flat_length() < length);
    let ahead = place.heading.to_world() * Vec3::ahead(ONE);
    let mut way = target.map_or(ahead, Vec3::normalized_long);
    let mut from = place.position;
    let mut left = length;
    for _ in 0..=bounces {
        let far = from + way.mul_down(left);
        // The terrain comes first, since the usual line test lets a level line see through walls.
        let wall = frame.level.grid.trace(from, far).any_stop();
        let to = wall.map_or(far, |stop| stop.point - way.mul_down(CLEARANCE));
        let met = frame.space().sight(frame.level.player_object(), from, to);
        if let Some(id) = met.and_then(|met| met.object()) {
            frame.emit(Event::Struck(id));
            return frame.post(Happening::Hit(id));
        }
        left -= (to - from).length().max(CLEARANCE);
        let Some(wall) = wall else { return };
        if left <= 0 {
            return;
        }
        let mirrored = way - (wall.normal * wall.normal.dot_down(way)).map(|c| c >> 11);
        from = to;
        way = mirrored.normalized_long();
    }
}
