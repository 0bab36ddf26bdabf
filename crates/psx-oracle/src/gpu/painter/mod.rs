//! Video memory, and who paints on it: the console's own thread, or a second.
//!
//! Nothing else that the GPU does depends on pixels, so painting can run behind. Whoever reads or
//! writes video memory first sees every earlier job done, and so the choice changes no result.

mod job;
mod worker;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Options;
use super::vram::Vram;
pub use job::Job;
use job::Surface;
use worker::Worker;

#[derive(Debug)]
pub enum Painter {
    Inline(Surface),
    Threaded(Worker),
}

impl Painter {
    /// Has a job done, now or before anyone next looks.
    #[inline(always)]
    pub fn paint(&mut self, job: Job, options: Options) {
        match self {
            Self::Inline(surface) if !options.second_thread => {
                surface.paint(job, options.rasteriser)
            }
            // A copy made here lets the job stay in registers on the other path.
            _ => self.hand_over(&{ job }, options),
        }
    }

    #[inline(never)]
    fn hand_over(&mut self, job: &Job, options: Options) {
        if let Self::Inline(surface) = self {
            *self = Self::Threaded(Worker::start(std::mem::take(surface), options.rasteriser));
        }
        if let Self::Threaded(worker) = self {
            worker.add(*job);
        }
    }

    #[inline]
    pub fn read<T>(&self, read: impl FnOnce(&Vram) -> T) -> T {
        self.with_surface(|surface| read(&surface.vram))
    }

    #[inline]
    pub fn write<T>(&mut self, write: impl FnOnce(&mut Vram) -> T) -> T {
        match self {
            Self::Inline(surface) => write(&mut surface.vram),
            Self::Threaded(worker) => write(&mut worker.finish().vram),
        }
    }

    #[inline]
    fn with_surface<T>(&self, read: impl FnOnce(&Surface) -> T) -> T {
        match self {
            Self::Inline(surface) => read(surface),
            Self::Threaded(worker) => read(&worker.finish()),
        }
    }
}

impl Default for Painter {
    fn default() -> Self {
        Self::Inline(Surface::default())
    }
}

/// A clone has no thread until it paints, so a snapshot never has one.
impl Clone for Painter {
    fn clone(&self) -> Self {
        Self::Inline(self.with_surface(Surface::clone))
    }
}

impl Serialize for Painter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.with_surface(|surface| surface.serialize(serializer))
    }
}

impl<'de> Deserialize<'de> for Painter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Surface::deserialize(deserializer).map(Self::Inline)
    }
}
