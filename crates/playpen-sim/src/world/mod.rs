//! What every part of the game shares: the objects, who is awake, and what has happened this frame.

mod object;
mod objects;
mod places;
mod scheduler;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

pub use object::{Object, Presence};
pub(crate) use objects::Objects;
pub(crate) use scheduler::Scheduler;

use crate::bits::Bits;
use crate::level::{Level, ObjectId, RoomId};
use crate::objects::Flights;
use crate::space::Space;
use crate::{Event, Events, Progress, Ticks};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct World {
    pub objects: Objects,
    pub scheduler: Scheduler,
    pub flights: Flights,
    /// What is to be dealt with at the end of the frame, oldest first.
    pub queue: ArrayVec<Happening, 64>,
    pub progress: Progress,
    /// The time since the level began.
    pub time: Ticks,
    /// A frightening object has hurt the player, and none will again until he has left one.
    pub frightened: bool,
    /// The spots that objects have been scattered to, counted through all the level's groups.
    pub used_spots: Bits,
}

/// Something that the rules, or a body's health, hear of at the end of the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Happening {
    Damage(ObjectId, i16),
    Heal(u8),
    Began,
    Entered(RoomId),
    Used(ObjectId),
    Collected(ObjectId),
    PickedUp(ObjectId),
    Hit(ObjectId),
    Defeated(ObjectId),
    Arrived(ObjectId),
    TimeUp,
    Retry,
}

impl World {
    pub fn new(level: &Level, progress: Progress) -> Self {
        Self {
            objects: Objects::new(level),
            scheduler: Scheduler::new(level),
            flights: Flights::default(),
            queue: ArrayVec::new(),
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
    pub events: &'a mut Events,
    pub dt: Ticks,
}

impl Frame<'_> {
    pub fn space(&self) -> Space<'_> {
        self.world.space(self.level)
    }

    pub fn emit(&mut self, event: Event) {
        self.events.push(event);
    }

    /// Queues a happening. Past the queue's capacity, which play does not near, it is dropped.
    pub fn post(&mut self, happening: Happening) {
        let _ = self.world.queue.try_push(happening);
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
