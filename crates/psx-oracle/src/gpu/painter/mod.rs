//! Video memory, and who paints on it: the console's own thread, or a second.
//!
//! Nothing else that the GPU does depends on pixels, so painting can run behind. Whoever reads or
//! writes video memory first sees every earlier job done, and so the choice changes no result.

mod helper;
mod job;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Options;
use super::vram::Vram;
use helper::Helper;
pub use job::Job;
use job::Surface;

#[derive(Debug)]
pub enum Painter {
    Alone(Surface),
    Helped(Helper),
}

impl Painter {
    /// Has a job done, now or before anyone next looks.
    #[inline(always)]
    pub fn paint(&mut self, job: Job, options: Options) {
        match self {
            Self::Alone(surface) if !options.second_thread => {
                surface.paint(job, options.rasteriser)
            }
            // A copy made here lets the job stay in registers on the other path.
            _ => self.hand_over(&{ job }, options),
        }
    }

    #[inline(never)]
    fn hand_over(&mut self, job: &Job, options: Options) {
        if let Self::Alone(surface) = self {
            *self = Self::Helped(Helper::start(std::mem::take(surface), options.rasteriser));
        }
        if let Self::Helped(helper) = self {
            helper.add(*job);
        }
    }

    #[inline]
    pub fn read<T>(&self, read: impl FnOnce(&Vram) -> T) -> T {
        self.with_surface(|surface| read(&surface.vram))
    }

    #[inline]
    pub fn write<T>(&mut self, write: impl FnOnce(&mut Vram) -> T) -> T {
        match self {
            Self::Alone(surface) => write(&mut surface.vram),
            Self::Helped(helper) => write(&mut helper.finish().vram),
        }
    }

    #[inline]
    fn with_surface<T>(&self, read: impl FnOnce(&Surface) -> T) -> T {
        match self {
            Self::Alone(surface) => read(surface),
            Self::Helped(helper) => read(&helper.finish()),
        }
    }
}

impl Default for Painter {
    fn default() -> Self {
        Self::Alone(Surface::default())
    }
}

/// A clone has no thread until it paints, so a snapshot never has one.
impl Clone for Painter {
    fn clone(&self) -> Self {
        Self::Alone(self.with_surface(Surface::clone))
    }
}

impl Serialize for Painter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.with_surface(|surface| surface.serialize(serializer))
    }
}

impl<'de> Deserialize<'de> for Painter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Surface::deserialize(deserializer).map(Self::Alone)
    }
}
