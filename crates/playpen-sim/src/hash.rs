//! A hash that is the same on every machine, the console included.

use postcard::ser_flavors::Flavor;
use serde::Serialize;

/// 64-bit FNV-1a, fed by the serialiser so that nothing is allocated.
struct Fnv(u64);

impl Flavor for Fnv {
    type Output = u64;

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<u64> {
        Ok(self.0)
    }
}

/// The hash of a value's serialised form.
pub(crate) fn of(value: &impl Serialize) -> u64 {
    // Only a sequence of unknown length fails to serialise, and this crate has none.
    postcard::serialize_with_flavor(value, Fnv(0xcbf2_9ce4_8422_2325)).unwrap_or_default()
}
