//! A hash that is the same on every machine, the console included.

use core::hash::Hasher;

use fnv::FnvHasher;
use postcard::ser_flavors::Flavor;
use serde::Serialize;

/// Hashes what the serialiser writes, so that nothing is allocated.
struct Sink(FnvHasher);

impl Flavor for Sink {
    type Output = u64;

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.write_u8(byte);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<u64> {
        Ok(self.0.finish())
    }
}

/// The hash of a value's serialised form.
pub(crate) fn of(value: &impl Serialize) -> u64 {
    // Only a sequence of unknown length fails to serialise, and this crate has none.
    postcard::serialize_with_flavor(value, Sink(FnvHasher::default())).unwrap_or_default()
}
