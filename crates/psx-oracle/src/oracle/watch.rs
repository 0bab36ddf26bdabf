//! Watchpoints.

use std::fmt;

use super::{HookId, Oracle, Stop};
use crate::backtrace::Backtrace;
use crate::error::{Error, Result};
use crate::ram::{Agent, Place, Touch, low_bytes, mark};

/// One transfer can touch every word of a large range. Only this many of them are reported.
const MOST_AT_ONCE: usize = 1024;

/// Which accesses stop a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Watch {
    /// Every write, even of the value that is there.
    Writes,
    /// Writes that change a watched byte.
    Changes,
    /// The CPU's loads.
    Reads,
    /// Both loads and writes.
    Accesses,
}

/// An access that a watchpoint caught.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// The watchpoint.
    pub watch: HookId,
    /// Who made the access.
    pub agent: Agent,
    /// The load or store. For the kernel it is in the ROM, and for DMA wherever the CPU was.
    pub pc: u32,
    /// The first byte accessed, in the mirror that the watchpoint was set in.
    pub address: u32,
    /// One to four bytes.
    pub size: u32,
    /// What those bytes held.
    pub old: u32,
    /// What was written, or `None` for a read.
    pub new: Option<u32>,
    /// From `pc` outwards.
    pub backtrace: Backtrace,
}

/// As `0x80012340: 0x3 -> 0x2 by 0x80010010 hurt+0x8 < 0x80010400 main+0x40`.
impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#010x}: {:#x}", self.address, self.old)?;
        match self.new {
            Some(new) => write!(f, " -> {new:#x}")?,
            None => write!(f, " read")?,
        }
        let mut joint = match self.agent {
            Agent::Cpu | Agent::Kernel => " by ",
            Agent::Dma => " by DMA, during ",
        };
        for frame in &self.backtrace.frames {
            write!(f, "{joint}{frame}")?;
            joint = " < ";
        }
        Ok(())
    }
}

#[derive(Clone)]
pub(super) struct Range {
    id: HookId,
    address: u32,
    start: Place,
    end: Place,
    kind: Watch,
}

impl Range {
    fn catches(&self, touch: &Touch) -> bool {
        let start = touch.place.0.max(self.start.0);
        let end = (touch.place.0 + touch.size).min(self.end.0);
        start < end
            && match (self.kind, touch.new) {
                (Watch::Accesses, _) | (Watch::Writes, Some(_)) | (Watch::Reads, None) => true,
                (Watch::Changes, Some(new)) => {
                    (new ^ touch.old) >> (8 * (start - touch.place.0)) & low_bytes(end - start) != 0
                }
                _ => false,
            }
    }
}

/// Watchpoints.
impl Oracle {
    /// Ends a run with [`Stop::Watch`] after each access to the `size` bytes at `address`.
    /// The user's own [writes](Self::write) are not caught.
    ///
    /// ```
    /// # use psx_oracle::*;
    /// # let mut psx = Oracle::boot(&Image::from_asm("la t0, lives; li t1, 2; hurt: sb t1, 0(t0); lives: .byte 3")?);
    /// psx.watch(psx.symbol("lives")?, 1, Watch::Changes)?;
    /// let Stop::Watch(access) = psx.run_blanks(60)? else { panic!("nothing changed it") };
    /// assert_eq!((access.pc, access.old, access.new), (psx.symbol("hurt")?, 3, Some(2)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn watch(&mut self, address: u32, size: u32, kind: Watch) -> Result<HookId> {
        let start = self.span(address, size.max(1) as usize)?;
        if start.is_rom() {
            return Err(Error::Address {
                address,
                needed: "RAM",
            });
        }
        let id = self.hooks.issue_id();
        self.watches.push(Range {
            id,
            address,
            start,
            end: Place(start.0 + size),
            kind,
        });
        self.mark_watches();
        Ok(id)
    }

    pub(super) fn remove_watch(&mut self, id: HookId) {
        if let Some(index) = self.watches.iter().position(|range| range.id == id) {
            self.watches.remove(index);
            self.machine
                .ram
                .clear_marks(mark::WATCH_READS | mark::WATCH_WRITES);
            self.mark_watches();
        }
    }

    fn mark_watches(&mut self) {
        let mut all = 0;
        for range in &self.watches {
            let marks = match range.kind {
                Watch::Writes | Watch::Changes => mark::WATCH_WRITES,
                Watch::Reads => mark::WATCH_READS,
                Watch::Accesses => mark::WATCH_WRITES | mark::WATCH_READS,
            };
            for word in (range.start.word().0..range.end.0).step_by(4) {
                *self.machine.ram.marks_mut(Place(word)) |= marks;
            }
            all |= marks;
        }
        self.machine.ram.has_watched_reads = all & mark::WATCH_READS != 0;
    }

    /// Turns the touches of watched words, made at `pc`, into stops.
    pub(super) fn report_touches(&mut self, pc: u32) {
        if self.machine.ram.touches.is_empty() {
            return;
        }
        let touches = std::mem::take(&mut self.machine.ram.touches);
        if !self.has_started() {
            return;
        }
        let pairs = touches
            .iter()
            .flat_map(|touch| self.watches.iter().map(move |range| (touch, range)));
        let mut backtrace = None;
        let caught = pairs
            .filter(|(touch, range)| range.catches(touch))
            .take(MOST_AT_ONCE);
        let stops: Vec<Stop> = caught
            .map(|(touch, range)| {
                Stop::Watch(Box::new(Access {
                    watch: range.id,
                    agent: touch.agent,
                    pc,
                    address: range
                        .address
                        .wrapping_add(touch.place.0)
                        .wrapping_sub(range.start.0),
                    size: touch.size,
                    old: touch.old,
                    new: touch.new,
                    backtrace: backtrace
                        .get_or_insert_with(|| self.backtrace_from(pc))
                        .clone(),
                }))
            })
            .collect();
        self.stops.extend(stops);
    }
}
