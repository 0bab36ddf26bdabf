//! Going from waypoint to waypoint.

use psx_math::Vec3;

use crate::level::{Level, ObjectId, Waypoint};
use crate::world::{Frame, Happening, Route};

/// How often an empty slot is drawn again at a random fork.
const MAX_DRAWS: usize = 40;

impl Route {
    pub fn goal(&self, level: &Level) -> Option<Vec3> {
        self.current.map(|id| level.waypoints[id].position)
    }

    /// Goes on from the current waypoint, and returns that one.
    #[doc(alias = "0x80082c78", alias = "0x80082ee0")]
    pub fn arrive<'l>(&mut self, frame: &mut Frame<'l>, walker: ObjectId) -> Option<&'l Waypoint> {
        let here = &frame.level.waypoints[self.current?];
        if here.goal {
            frame.post(Happening::Arrived(walker));
        }
        let [first, second, ..] = here.neighbours;
        let last_lap = here.lap && self.laps_left == 0;
        if here.lap {
            self.laps_left = self.laps_left.checked_sub(1).unwrap_or(self.laps);
        }
        let next = if last_lap {
            second
        } else if here.random {
            (0..MAX_DRAWS).find_map(|_| here.neighbours[usize::from(frame.draw_random() & 3)])
        } else {
            here.neighbours
                .into_iter()
                .flatten()
                .find(|next| Some(*next) != self.previous)
        };
        self.previous = self.current;
        self.current = if here.end { None } else { next.or(first) };
        Some(here)
    }
}
