//! The list of objects that are updated each frame.

use alloc::boxed::Box;
use alloc::vec;

use serde::{Deserialize, Serialize};

use crate::Level;
use crate::level::{Behaviour, ObjectId};

/// The object scheduled last runs first.
///
/// The original gives each a period too, but every period known comes to once a frame.
#[doc(alias = "0x80072bf0")]
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Scheduler {
    /// Room for everything that can be awake, so that a clone need never grow. Oldest first.
    slots: Box<[ObjectId]>,
    len: u16,
}

impl Scheduler {
    pub fn new(level: &Level) -> Self {
        let kinds = level
            .placements
            .iter()
            .map(|placement| &level.templates[placement.template]);
        let lively = kinds
            .filter(|kind| !matches!(kind.behaviour, Behaviour::Prop | Behaviour::Collectible(_)));
        Self {
            slots: vec![ObjectId(0); lively.count()].into(),
            len: 0,
        }
    }

    /// Oldest first.
    pub fn awake(&self) -> &[ObjectId] {
        &self.slots[..self.len.into()]
    }

    #[doc(alias = "0x80072b48")]
    pub(super) fn add(&mut self, id: ObjectId) {
        if let Some(slot) = self.slots.get_mut(usize::from(self.len)) {
            *slot = id;
            self.len += 1;
        }
    }

    pub(super) fn remove(&mut self, id: ObjectId) {
        if let Some(index) = self.awake().iter().position(|awake| *awake == id) {
            self.slots.copy_within(index + 1..self.len.into(), index);
            self.len -= 1;
            self.slots[usize::from(self.len)] = ObjectId(0);
        }
    }
}
