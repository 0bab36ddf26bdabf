//! What has happened in a frame, waiting to be dealt with at its end.

use serde::{Deserialize, Serialize};

use super::reserved::Reserved;
use crate::level::{ObjectId, RoomId};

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
    /// The frame has ended. This one is never queued.
    FrameEnded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Entry {
    happening: Happening,
    times: u32,
}

/// Happenings, oldest first. None is ever dropped.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Queue(Reserved<Entry>);

impl Queue {
    pub fn new(room: usize) -> Self {
        Self(Reserved::new(room))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Rules that set each other off can post faster than the queue is drained. So once it is full,
    /// a happening that is already waiting is counted with that one, and memory stays bounded.
    pub fn push(&mut self, happening: Happening) {
        if self.0.is_full()
            && let Some(entry) = self
                .0
                .iter_mut()
                .rfind(|entry| entry.happening == happening)
        {
            entry.times = entry.times.saturating_add(1);
        } else {
            self.0.push(Entry {
                happening,
                times: 1,
            });
        }
    }

    pub fn pop(&mut self) -> Option<Happening> {
        let Entry { happening, times } = *self.0.first()?;
        if times > 1 {
            self.0[0].times -= 1;
        } else {
            self.0.remove(0);
        }
        Some(happening)
    }

    pub fn forget_damage(&mut self) {
        self.0
            .retain(|entry| !matches!(entry.happening, Happening::Damage(..)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_queue_counts_repeats_and_takes_what_is_new() {
        let mut queue = Queue::new(2);
        let posted = [
            Happening::Began,
            Happening::Retry,
            Happening::Began,
            Happening::TimeUp,
        ];
        posted
            .into_iter()
            .for_each(|happening| queue.push(happening));
        assert_eq!(queue.len(), 3);
        let drained = [
            Happening::Began,
            Happening::Began,
            Happening::Retry,
            Happening::TimeUp,
        ];
        assert!(core::iter::from_fn(|| queue.pop()).eq(drained));
    }
}
