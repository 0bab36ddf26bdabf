//! The palette cache.

use serde::{Deserialize, Serialize};

use super::raster::Depth;
use super::vram::Region;

/// Which palette was last used.
///
/// Its colours are read again only for another address, for more colours than were read, or after a
/// flush. Drawing over a palette therefore has no effect on the primitives that go on using it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PaletteCache {
    /// Where the colours came from; no width if there are none.
    source: Region,
}

impl PaletteCache {
    pub fn forget(&mut self) {
        self.source.width = 0;
    }

    /// Takes the palette that a primitive's attribute names. Returns its place if it must be read.
    #[inline]
    pub fn load(&mut self, attribute: u16, depth: Depth) -> Option<Region> {
        let wanted = Region {
            x: (attribute & 0x3f) * 16,
            y: attribute >> 6 & 0x1ff,
            width: match depth {
                Depth::Four => 16,
                Depth::Eight => 256,
                Depth::Fifteen => return None,
            },
            height: 1,
        };
        let held = self.source;
        if (held.x, held.y) == (wanted.x, wanted.y) && held.width >= wanted.width {
            return None;
        }
        self.source = wanted;
        Some(wanted)
    }
}
