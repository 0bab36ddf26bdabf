//! The list of objects that are updated each frame.

use serde::{Deserialize, Serialize};

use super::reserved::Reserved;
use crate::level::ObjectId;

/// The object scheduled last runs first.
///
/// The original gives each a period too, but every period known comes to once a frame.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Scheduler(Reserved<ObjectId>);

impl Scheduler {
    pub fn new(room: usize) -> Self {
        Self(Reserved::new(room))
    }

    /// Oldest first.
    pub fn awake(&self) -> &[ObjectId] {
        &self.0
    }

    #[doc(alias = "0x80072b48")]
    pub(super) fn add(&mut self, id: ObjectId) {
        self.0.push(id);
    }

    pub(super) fn remove(&mut self, id: ObjectId) {
        self.0.retain(|awake| *awake != id);
    }
}
