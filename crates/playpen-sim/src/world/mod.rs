//! What every part of the game shares: the objects, who is awake, and what has happened this frame.

mod object;
mod objects;
mod places;
mod queue;
mod reserved;
mod scheduler;

use serde::{Deserialize, Serialize};

pub use object::{Object, Presence};
pub(crate) use objects::Objects;
pub(crate) use queue::Happening;
pub(crate) use scheduler::Scheduler;

use crate::bits::Bits;
use crate::level::{Behaviour, Level, ObjectId};
use crate::objects::Flights;
use crate::space::Space;
use crate::{Event, Progress, Ticks};
use queue::Queue;
use reserved::Reserved;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct World {
    pub objects: Objects,
    pub scheduler: Scheduler,
    pub flights: Flights,
    pub queue: Queue,
    /// What the last step had to tell the outside world.
    pub events: Reserved<Event>,
    pub progress: Progress,
    /// The time since the level began.
    pub time: Ticks,
    /// A frightening object has hurt the player, and none will again until he has left one.
    pub frightened: bool,
    /// The spots that objects have been scattered to, counted through all the level's groups.
    pub used_spots: Bits,
}

impl World {
    pub fn new(level: &Level, progress: Progress) -> Self {
        let kinds = level
            .placements
            .iter()
            .map(|placement| &level.templates[placement.template]);
        let active = kinds
            .filter(|kind| kind.behaviour != Behaviour::Prop || kind.thing.is_some())
            .count();
        Self {
            objects: Objects::new(level),
            scheduler: Scheduler::new(level),
            flights: Flights::default(),
            // Room for the player and the rules, and for the busiest frame of each active object.
            queue: Queue::new(64 + 2 * active),
            events: Reserved::new(256 + 6 * active),
            progress,
            time: Ticks::ZERO,
            frightened: false,
            used_spots: Bits::default(),
        }
    }

    pub fn space<'a>(&'a self, level: &'a Level) -> Space<'a> {
        Space {
            level,
            objects: &self.objects,
        }
    }

    /// Takes a changed copy of an object, keeping the index and the scheduler true to it.
    pub fn adopt(&mut self, level: &Level, id: ObjectId, changed: Object) {
        let Object {
            position, awake, ..
        } = self.objects[id];
        self.objects[id] = Object {
            position,
            awake,
            ..changed
        };
        self.objects.move_to(level, id, changed.position);
        if changed.awake {
            self.wake(id)
        } else {
            self.sleep(id)
        }
    }

    pub fn wake(&mut self, id: ObjectId) {
        if !core::mem::replace(&mut self.objects[id].awake, true) {
            self.scheduler.add(id);
        }
    }

    pub fn sleep(&mut self, id: ObjectId) {
        if core::mem::take(&mut self.objects[id].awake) {
            self.scheduler.remove(id);
        }
    }
}

/// The frame being played, as each part sees it.
pub(crate) struct Frame<'a> {
    pub level: &'a Level,
    pub world: &'a mut World,

    pub dt: Ticks,
}

impl Frame<'_> {
    pub fn space(&self) -> Space<'_> {
        self.world.space(self.level)
    }

    pub fn emit(&mut self, event: Event) {
        self.world.events.push(event);
    }

    pub fn post(&mut self, happening: Happening) {
        self.world.queue.push(happening);
    }

    #[doc(alias = "0x800780ac")]
    pub fn post_damage(&mut self, to: ObjectId, amount: u8) {
        if self.level.settings.damage && amount > 0 {
            self.post(Happening::Damage(to, amount.into()));
        }
    }

    pub fn draw_random(&mut self) -> u8 {
        self.world.progress.random.draw()
    }
}
