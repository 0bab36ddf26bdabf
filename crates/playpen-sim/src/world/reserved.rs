//! A list that a step can fill without allocating.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize};

/// A vector that keeps its capacity when it is cloned or deserialised. Past that it grows, and so
/// loses nothing.
#[derive(Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Reserved<T> {
    room: u16,
    items: Vec<T>,
}

impl<T: Copy> Reserved<T> {
    pub fn new(room: usize) -> Self {
        Self::holding(room.try_into().unwrap_or(u16::MAX), &[])
    }

    #[inline]
    fn holding(room: u16, initial: &[T]) -> Self {
        let mut items = Vec::with_capacity(room.into());
        if !initial.is_empty() {
            items.extend_from_slice(initial);
        }
        Self { room, items }
    }

    /// Whether another item would be past the reserved room.
    pub fn is_full(&self) -> bool {
        self.items.len() >= self.room.into()
    }
}

impl<T: Copy> Clone for Reserved<T> {
    fn clone(&self) -> Self {
        Self::holding(self.room, &self.items)
    }
}

impl<'de, T: Copy + Deserialize<'de>> Deserialize<'de> for Reserved<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (room, items) = <(u16, Vec<T>)>::deserialize(deserializer)?;
        Ok(Self::holding(room, &items))
    }
}

impl<T> Deref for Reserved<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Reserved<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}
