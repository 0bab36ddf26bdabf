//! The stick that the computer holds: turning toward a goal, and swerving round what is in the way.

use psx_math::{Heading, Turn, Vec3};

use crate::body::Body;
use crate::level::{Habits, ObjectId};
use crate::math::Turning;
use crate::world::Space;

/// The most that steering turns in a frame, before the body's own turn.
const STEER: Turn = Turn(512);
/// How far over the floor obstacles are looked for.
const LOOK_HEIGHT: i32 = 384;

/// Turns a body toward `goal`, and says whether it is turning on the spot.
#[doc(alias = "0x800820e0")]
pub fn face(body: &mut Body, goal: Vec3) -> bool {
    body.wanted = Heading::of(goal - body.position);
    let turning = body.speed == 0 && body.heading != body.wanted;
    body.heading = body.heading.toward(body.wanted, STEER);
    turning
}

/// Sets the way. It is made of tiny integers, so a character can travel in only a few directions.
#[doc(alias = "0x80082264")]
pub fn set_way(space: Space, body: &mut Body, goal: Vec3, target: ObjectId, habits: Habits) {
    let mut length = body.speed;
    let swerve = if length == 0 || habits.no_swerving {
        Turn::NONE
    } else {
        swerve(space, body, goal, target)
    };
    if swerve != Turn::NONE {
        body.heading += swerve;
        length += length / 2;
    }
    // Not folded, so it also counts as far off when the two lie either side of heading 0.
    let far_off = (body.heading.get() - body.wanted.get()).abs() > 1024;
    body.way =
        (body.matrix() * Vec3::ahead(if far_off { length / 4 } else { length })).scaled_to(length);
}

#[doc(alias = "0x800825fc")]
fn swerve(space: Space, body: &Body, goal: Vec3, target: ObjectId) -> Turn {
    let matrix = body.matrix();
    let height = body.floor - LOOK_HEIGHT;
    let width = body.bounds.reach().x.clamp(500, 1000);
    let back = (5 * body.bounds.reach().z).clamp(5000, 10000);
    let blocked = |side: i32, end: Vec3| {
        let from = body.position.with_y(height) + matrix * Vec3::new(side, 0, 0);
        space.is_barred(
            body.object,
            from,
            goal.with_y(height) + matrix * end,
            |id| {
                let kind = space.template(id);
                id != target && kind.solid && !kind.climbable
            },
        )
    };
    let parallel = |side: i32| blocked(side, Vec3::new(side, 0, 0));
    if !parallel(0) {
        let left = parallel(-width);
        let right = parallel(width);
        if !(left && right) {
            return Turn(STEER.0 * (i32::from(left) - i32::from(right)));
        }
    }
    let wide = space.level.settings.swerve_width * width;
    if !blocked(-width, Vec3::new(-wide, 0, -back)) {
        if parallel(width) { -STEER } else { Turn::NONE }
    } else if !blocked(width, Vec3::new(wide, 0, -back)) {
        STEER
    } else {
        Turn::NONE
    }
}
