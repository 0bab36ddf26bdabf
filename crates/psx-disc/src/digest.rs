//! Which sectors of a disc have been read, and what was in them.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

use crate::address::Lba;
use crate::disc::Disc;
use crate::error::Result;
use crate::sector::Sector;
use crate::store::lock;

const NOT_READ: u64 = 0;
const UNREADABLE: u64 = 1;
/// The sector was not the same each time, because its file was written to meanwhile.
const CHANGED: u64 = 2;

/// A hash of each sector, taken as it was read.
pub(crate) struct Reads(Mutex<Vec<u64>>);

impl Reads {
    pub fn new(end: Lba) -> Self {
        Self(Mutex::new(vec![NOT_READ; end.0 as usize]))
    }

    pub fn record(&self, lba: Lba, hash: u64) {
        if let Some(kept) = lock(&self.0).get_mut(lba.0 as usize) {
            *kept = if [NOT_READ, hash].contains(kept) {
                hash
            } else {
                CHANGED
            };
        }
    }
}

/// All that has been learnt from a disc: its tracks, and the sectors that were read. Whatever was
/// worked out from that disc holds for any other that [matches](Self::matches).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest {
    sectors: Vec<Range<u32>>,
    hash: u64,
}

impl Digest {
    /// Whether `disc` has the same tracks, and the same bytes in the sectors that were read.
    /// This reads those sectors, so that the disc's own digest covers them from now on.
    pub fn matches(&self, disc: &Disc) -> bool {
        let is_in_order = self
            .sectors
            .is_sorted_by(|first, next| first.end <= next.start);
        let is_on_disc = |range: &Range<u32>| range.start < range.end && range.end <= disc.end().0;
        if !is_in_order || !self.sectors.iter().all(is_on_disc) {
            return false;
        }
        let mut hasher = hasher_of_tracks(disc);
        for lba in self.sectors.iter().cloned().flatten() {
            hasher.update(&disc.hash_of(Lba(lba), &disc.sector(Lba(lba))).to_le_bytes());
        }
        hasher.digest() == self.hash
    }
}

fn hasher_of_tracks(disc: &Disc) -> Xxh3 {
    let mut hasher = Xxh3::with_seed(disc.has_subchannel().into());
    for track in disc.tracks() {
        for number in [
            track.kind as u32,
            track.pregap.0,
            track.start.0,
            track.end.0,
        ] {
            hasher.update(&number.to_le_bytes());
        }
    }
    hasher
}

impl Disc {
    pub(crate) fn hash_of(&self, lba: Lba, sector: &Result<Sector>) -> u64 {
        match (sector, self.unrecorded_q(lba)) {
            (Ok(sector), Ok(q)) => xxh3_64_with_seed(&sector.0, q.map_or(0, |q| xxh3_64(&q.0))),
            _ => UNREADABLE,
        }
    }

    /// The digest of what this disc and its clones have read so far. It reads nothing itself.
    pub fn digest(&self) -> Digest {
        let mut hasher = hasher_of_tracks(self);
        let mut sectors: Vec<Range<u32>> = Vec::new();
        for (lba, &hash) in (0..).zip(lock(&self.reads.0).iter()) {
            if hash == NOT_READ {
                continue;
            }
            hasher.update(&hash.to_le_bytes());
            match sectors.last_mut() {
                Some(last) if last.end == lba => last.end += 1,
                _ => sectors.push(lba..lba + 1),
            }
        }
        Digest {
            sectors,
            hash: hasher.digest(),
        }
    }

    /// A clone whose [digest](Self::digest) starts from what has been read so far, and then grows apart.
    #[must_use]
    pub fn with_own_digest(&self) -> Self {
        let mut disc = self.clone();
        disc.reads = Arc::new(Reads(Mutex::new(lock(&self.reads.0).clone())));
        disc
    }
}
