//! What every part of the game shares: the objects, who is awake, and what has happened this frame.

mod activity;
mod bits;
mod events;
mod object;
mod objects;
mod places;
mod progress;
mod queue;
mod reserved;
mod scheduler;
mod space;

use psx_math::Vec3;
use serde::{Deserialize, Serialize};

pub(crate) use activity::{Activity, Door, FlightRecord, Flights, Mover, Route};
pub(crate) use bits::Bits;
pub use events::{Event, Exit, Outcome};
pub use object::{Object, Presence};
pub(crate) use objects::Objects;
pub use progress::{LevelSet, Progress};
pub(crate) use queue::Happening;
pub(crate) use space::{Contact, Nearby, Obstacle, Space};

use crate::level::{Behaviour, Level, ObjectId, Template};
use crate::time::Ticks;
use queue::Queue;
use reserved::Reserved;
use scheduler::Scheduler;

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
        let is_active =
            |kind: &&Template| kind.behaviour != Behaviour::Prop || kind.thing.is_some();
        let active = level.placed_templates().filter(is_active).count();
        Self {
            objects: Objects::new(level),
            scheduler: Scheduler::new(active),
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
        let old = core::mem::replace(&mut self.objects[id], changed);
        self.objects[id].position = old.position;
        self.objects[id].awake = old.awake;
        self.objects.move_to(level, id, changed.position);
        if changed.awake {
            self.wake(id)
        } else {
            self.sleep(id)
        }
    }

    pub fn wake(&mut self, id: ObjectId) {
        if !self.objects[id].awake {
            self.objects[id].awake = true;
            self.scheduler.add(id);
        }
    }

    pub fn sleep(&mut self, id: ObjectId) {
        if self.objects[id].awake {
            self.objects[id].awake = false;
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

impl<'a> Frame<'a> {
    pub fn space(&self) -> Space<'_> {
        self.world.space(self.level)
    }

    /// An object's present template, which outlives any change to the world.
    pub fn template(&self, id: ObjectId) -> &'a Template {
        self.world.objects[id].kind(self.level)
    }

    pub fn move_to(&mut self, id: ObjectId, position: Vec3) {
        self.world.objects.move_to(self.level, id, position);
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
