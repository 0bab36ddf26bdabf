//! A small set of indices.

use serde::{Deserialize, Serialize};

/// A set of numbers under 256.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Bits([u32; 8]);

impl Bits {
    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 32] >> (index % 32) & 1 != 0
    }

    pub fn set(&mut self, index: usize, member: bool) {
        let word = &mut self.0[index / 32];
        *word = *word & !(1 << (index % 32)) | u32::from(member) << (index % 32);
    }

    pub fn clear(&mut self, indices: core::ops::Range<usize>) {
        indices.for_each(|index| self.set(index, false));
    }
}
