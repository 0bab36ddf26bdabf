//! Squeezing past a character that has shut the player in. The rule is ours.
//!
//! Characters are solid and never make way, so one that follows the player into a corner or a dead
//! end would keep him there for ever. Once he has pushed against such characters for long enough in
//! one place, he goes through them until he has left it.

use psx_math::Vec3;
use serde::{Deserialize, Serialize};

use crate::level::{Mode, ObjectId};
use crate::time::Ticks;
use crate::world::Space;

/// How long he must push: three seconds.
const PUSH_TIME: Ticks = Ticks(900);
/// How far from where he began to push he has left the place.
const LEAVING_DISTANCE: i32 = 2048;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Squeeze {
    began_at: Vec3,
    pushed_for: Ticks,
}

impl Squeeze {
    pub fn is_through(&self) -> bool {
        self.pushed_for >= PUSH_TIME
    }

    /// Counts a frame in which a character that gives way has blocked his step.
    pub fn push(&mut self, position: Vec3, dt: Ticks) {
        if self.pushed_for == Ticks::ZERO {
            self.began_at = position;
        }
        self.pushed_for += dt;
    }

    /// Forgets his pushing once he has got away.
    pub fn follow(&mut self, position: Vec3) {
        if (position - self.began_at).rough_flat_length() > LEAVING_DISTANCE {
            *self = Self::default();
        }
    }
}

/// Whether an object can be squeezed past. A blocker, or a character that still stands where it was
/// placed, is in the way because the level's maker meant it to be.
pub(super) fn gives_way(space: Space, id: ObjectId) -> bool {
    space.level.settings.squeezing
        && space
            .template(id)
            .mind()
            .is_some_and(|mind| mind.mode != Mode::Block)
        && space.objects[id].position.flat() != space.level.placements[id].position.flat()
}
