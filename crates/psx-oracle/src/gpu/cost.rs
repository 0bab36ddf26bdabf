//! How long commands would keep the hardware busy.
//!
//! The rates are those that the `gpu/bandwidth` program of JaCzekanski/ps1-tests measured on a
//! console. Misses of the texture cache are not charged, so textured polygons take their best
//! time, which is that of a textured rectangle.

use std::ops::Add;

use serde::{Deserialize, Serialize};

use crate::cpu::overclock::Overclock;
use crate::cpu::timing::Ticks;
use crate::time::Cycles;

/// An amount of work, in 256ths of a cycle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work(u64);

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

const FILLED_PIXEL: u64 = 22;
const FLAT_PIXEL: u64 = 136;
/// A flat pixel for which the old one must be read first.
const BLENDED_PIXEL: u64 = 205;
/// A textured pixel, blended or not. A shaded one is taken to cost the same.
const INTERPOLATED_PIXEL: u64 = 272;
const UPLOADED_PIXEL: u64 = 219;
const DOWNLOADED_PIXEL: u64 = 283;
const COPIED_PIXEL: u64 = 343;
/// Decoding a primitive and setting up its edges: an estimate.
const SET_UP: u64 = 16 * 256;

pub fn primitive(pixels: u32, interpolates: bool, reads_back: bool) -> Work {
    let rate = match (interpolates, reads_back) {
        (true, _) => INTERPOLATED_PIXEL,
        (false, true) => BLENDED_PIXEL,
        (false, false) => FLAT_PIXEL,
    };
    Work(SET_UP + u64::from(pixels) * rate)
}

pub fn fill(pixels: u32) -> Work {
    Work(SET_UP + u64::from(pixels) * FILLED_PIXEL)
}

pub fn copy(pixels: u32) -> Work {
    Work(SET_UP + u64::from(pixels) * COPIED_PIXEL)
}

pub fn upload(words: usize) -> Work {
    Work(words as u64 * 2 * UPLOADED_PIXEL)
}

pub fn download(words: usize) -> Work {
    Work(words as u64 * 2 * DOWNLOADED_PIXEL)
}

/// The queue of work, as two moments.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Workload {
    /// When the last command leaves the FIFO.
    pub last_began_at: Cycles,
    /// When it is finished.
    pub done_at: Cycles,
    /// The share of the hardware's time that is charged, in 65536ths.
    share: u32,
}

impl Default for Workload {
    fn default() -> Self {
        Self {
            last_began_at: Cycles::ZERO,
            done_at: Cycles::ZERO,
            share: 1 << 16,
        }
    }
}

impl Workload {
    pub fn set_speed(&mut self, overclock: Overclock) {
        self.share = overclock.cycles(Ticks(1 << 16)).0 as u32;
    }

    #[inline]
    pub fn add(&mut self, work: Work, now: Cycles) {
        self.last_began_at = self.done_at.max(now);
        self.done_at = self.last_began_at + Cycles(work.0.saturating_mul(self.share.into()) >> 24);
    }

    pub fn abandon(&mut self, now: Cycles) {
        self.last_began_at = now;
        self.done_at = now;
    }
}
