//! Squeezing past a character that has shut the player in. The rule is ours.
//!
//! Characters are solid and never make way, so one that follows the player into a corner or a dead
//! end would keep him there for ever. Once he has met one, and tried for long enough to leave that
//! place, he goes through such characters until he has left it.

use psx_math::Vec3;
use serde::{Deserialize, Serialize};

use crate::level::{Mode, ObjectId};
use crate::time::Ticks;
use crate::world::Space;

/// How long he must try: nine seconds, or three of pushing at the character itself.
const TRYING_TIME: Ticks = Ticks(2700);
/// How far from where he began to push he has left the place.
const LEAVING_DISTANCE: i32 = 2048;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Squeeze {
    began_at: Vec3,
    tried_for: Ticks,
}

impl Squeeze {
    pub fn is_through(&self) -> bool {
        self.tried_for >= TRYING_TIME
    }

    fn has_begun(&self) -> bool {
        self.tried_for > Ticks::ZERO
    }

    /// A character that gives way has blocked his step. Such a frame counts twice more.
    pub fn push(&mut self, position: Vec3, dt: Ticks) {
        if !self.has_begun() {
            self.began_at = position;
        }
        self.tried_for += Ticks(2 * dt.0);
    }

    /// Counts a frame in which the stick is pushed, and forgets it all once he has got away.
    pub fn follow(&mut self, position: Vec3, is_trying: bool, dt: Ticks) {
        if !self.has_begun() {
            return;
        }
        if (position - self.began_at).rough_flat_length() > LEAVING_DISTANCE {
            *self = Self::default();
        } else if is_trying {
            self.tried_for += dt;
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
