//! Where a frame of the original ends.

use psx_files::Error;
use psx_oracle::Reg;

use super::{Address, Flow, Session, vsync};
use crate::phrases::counted;
use crate::script::holds;

/// So many frames in one vertical blank, each ending on a call with -1, are `VSync(-1)`'s.
const QUERIES: u32 = 8;

impl Session<'_> {
    /// Runs to the next frame boundary, which must come within `limit` vertical blanks.
    pub(super) fn reach_boundary(&mut self, limit: u64) -> Flow {
        let start = self.guest.blanks();
        let stops = self.boundary_addresses();
        loop {
            let elapsed = self.guest.blanks() - start;
            if self.has_lasted(elapsed)? {
                return Ok(());
            }
            let counts = self.counted_boundaries();
            let counts = counts.map(|blanks| u64::from(blanks).max(elapsed + 1));
            let next = match counts.min() {
                Some(next) if elapsed < limit => next,
                None if elapsed < limit => limit,
                _ => return Err(self.boundary_missed(limit).into()),
            };
            if self.advance(&stops, start + next)? && self.is_at_boundary(start)? {
                self.count_queries(start);
                return Ok(());
            }
        }
    }

    pub(super) fn boundary_addresses(&self) -> Vec<Address> {
        let addresses = self.state.kept.boundaries.iter();
        addresses.flatten().copied().collect()
    }

    /// The blanks of each boundary that has no address.
    pub(super) fn counted_boundaries(&self) -> impl Iterator<Item = u32> {
        let boundaries = self.plan.rules.frame.boundaries.iter();
        let unplaced = boundaries.filter(|boundary| boundary.at.is_none());
        unplaced.map(|boundary| boundary.blanks)
    }

    /// Whether a boundary with no address ends a frame that is `elapsed` blanks long.
    fn has_lasted(&mut self, elapsed: u64) -> Flow<bool> {
        for (index, boundary) in self.plan.rules.frame.boundaries.iter().enumerate() {
            if boundary.at.is_none() && elapsed >= boundary.blanks.into() && self.applies(index)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the frame that began at the blank `start` ends where the original has stopped.
    ///
    /// In a loop that only waits, the original sleeps here until its blanks have passed, as if it
    /// had called `VSync`. So the loop makes one pass a frame, and sees each pad when a game's main
    /// loop would.
    pub(super) fn is_at_boundary(&mut self, start: u64) -> Flow<bool> {
        let mut waits = false;
        for (index, boundary) in self.plan.rules.frame.boundaries.iter().enumerate() {
            let address = self.state.kept.boundaries[index];
            if !address.is_some_and(|address| address.is(self.guest.pc()))
                || !self.applies(index)?
            {
                continue;
            }
            if self.guest.blanks() - start >= boundary.blanks.into() {
                return Ok(true);
            }
            waits = true;
        }
        if waits {
            self.guest.oracle.rest();
        }
        Ok(false)
    }

    /// Whether the conditions of a boundary hold. At `VSync`, with none, it is that the call waits.
    fn applies(&mut self, index: usize) -> Flow<bool> {
        let framing = &self.plan.rules.frame;
        let own = &framing.boundaries[index].when;
        if framing.when.is_none() && own.is_none() {
            let vsync = self.guest.oracle.symbols().get("VSync").map(Address);
            let pair = vsync.zip(self.state.kept.boundaries[index]);
            let is_vsync = pair.is_some_and(|(vsync, boundary)| vsync.is(boundary));
            return Ok(!is_vsync || vsync::waits(self.guest.register(Reg::A0)));
        }
        for when in framing.when.iter().chain(own) {
            if !holds(self.value(when, &[])?) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Notes a boundary that behaves as `VSync` does, where no symbol says that it is.
    fn count_queries(&mut self, start: u64) {
        if self.guest.blanks() > start {
            self.state.queries = 0;
        } else if self.guest.register(Reg::A0) == u32::MAX {
            self.state.queries += 1;
            if self.state.queries == QUERIES {
                self.note(&format!(
                    "frames end many times a vertical blank at {}, with -1 in $a0; if that is VSync, \
                     give the boundary `when = \"$a0 == 0 || s32($a0) > 1\"`",
                    self.guest.describe(self.guest.pc())
                ));
            }
        }
    }

    fn boundary_missed(&self, limit: u64) -> Error {
        let framing = &self.plan.rules.frame;
        let addresses = self.boundary_addresses().into_iter();
        let places: Vec<String> = addresses
            .map(|address| self.guest.describe(address))
            .collect();
        let mut boundary = format!("the frame boundary {}", places.join(" or "))
            .trim_end()
            .to_owned();
        if framing.when.is_some() || framing.boundaries.iter().any(|each| each.when.is_some()) {
            boundary += ", with its `when` holding,";
        }
        let here = self.guest.pc();
        let error = framing.place.error(
            format!(
                "{boundary} was not reached within {}; the original is at {}",
                counted(limit, "vertical blank"),
                self.guest.describe(here),
            ),
            format!(
                "check the address against this image, or raise `limit`; if the game waits for a button \
                 in a loop of its own, add a boundary there, as in `boundary = [..., {{ at = {here}, blanks = 1 }}]`"
            ),
        );
        self.guest.explain_stall(error)
    }
}
