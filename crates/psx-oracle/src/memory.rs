//! A large block of memory that is cheap to snapshot.

use std::fmt;

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// `N` elements on the heap, zero at first, and serialised as one run of bytes.
#[derive(PartialEq, Eq)]
pub(crate) struct Memory<T, const N: usize>(Box<[T; N]>);

impl<T: Pod, const N: usize> Memory<T, N> {
    fn from_elements(elements: Vec<T>) -> Self {
        let array = elements.try_into();
        Self(array.unwrap_or_else(|_| unreachable!("callers pass N elements")))
    }

    /// A copy of exactly `N` elements.
    pub fn copy_of(elements: &[T]) -> Self {
        Self::from_elements(elements.to_vec())
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0[..])
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.0[..])
    }
}

impl<T: Pod, const N: usize> Default for Memory<T, N> {
    fn default() -> Self {
        Self::from_elements(vec![T::zeroed(); N])
    }
}

impl<T: Pod, const N: usize> Clone for Memory<T, N> {
    fn clone(&self) -> Self {
        Self::from_elements(self.0.to_vec())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.copy_from_slice(&source.0[..]);
    }
}

impl<T, const N: usize> Deref for Memory<T, N> {
    type Target = [T; N];

    fn deref(&self) -> &[T; N] {
        &self.0
    }
}

impl<T, const N: usize> DerefMut for Memory<T, N> {
    fn deref_mut(&mut self) -> &mut [T; N] {
        &mut self.0
    }
}

impl<T, const N: usize> fmt::Debug for Memory<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Memory({} bytes)", size_of::<[T; N]>())
    }
}

impl<T: Pod, const N: usize> Serialize for Memory<T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.bytes())
    }
}

impl<'de, T: Pod, const N: usize> Deserialize<'de> for Memory<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?;
        if bytes.len() != size_of::<[T; N]>() {
            return Err(D::Error::invalid_length(bytes.len(), &"a whole memory"));
        }
        let mut memory = Self::default();
        memory.bytes_mut().copy_from_slice(bytes);
        Ok(memory)
    }
}
