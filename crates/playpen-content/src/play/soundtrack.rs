//! Recordings that a [`Library`](crate::Library) brings with a level, and when each is heard.
//!
//! They are kept apart from the level, which has to fit the console and to be cheap to compare.

use std::fmt;
use std::sync::Arc;

use playpen_sim::Event;
use playpen_sim::level::ObjectId;
use psx_math::Vec3;

use crate::{Error, Result};

/// The frames a second of every recording.
pub const RATE: u32 = 44_100;

/// Left and right samples, made as they are wanted. They need not end.
pub type Frames = Box<dyn Iterator<Item = [i16; 2]> + Send>;

/// All that is heard of a level besides the built-in sounds. The default is nothing.
#[derive(Clone, Debug, Default)]
pub struct Soundtrack {
    /// What plays from the start, in place of the level's tune.
    pub song: Option<Sound>,
    /// What starts when. An effect takes the place of the built-in sound of its event.
    pub cues: Vec<(Moment, Cue)>,
    /// The sounds that go on, each at a place.
    pub ambience: Vec<Ambience>,
    /// Why some recordings are left out.
    pub faults: Vec<Error>,
}

/// When a cue is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// This happens.
    Event(Event),
    /// The player comes within this object's trigger radius, in its room.
    Approach(ObjectId),
}

/// Something to start.
#[derive(Clone, Debug)]
pub enum Cue {
    /// A sound that ends, heard from where this object is.
    Effect(Sound, ObjectId),
    /// Music, in place of any other. If it is playing already it goes on.
    Song(Sound),
    /// A line, which is dropped if another is being said.
    Speech(Line),
}

/// A sound that can be started any number of times. It is equal only to its clones.
#[derive(Clone)]
pub struct Sound(Arc<dyn Fn() -> Frames + Send + Sync>);

impl Sound {
    /// `start` and its frames may run on a sound device's thread, so they must never wait.
    pub fn new(start: impl Fn() -> Frames + Send + Sync + 'static) -> Self {
        Self(Arc::new(start))
    }

    /// Its frames from the beginning.
    pub fn start(&self) -> Frames {
        self.0()
    }
}

impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Sound {}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound").finish_non_exhaustive()
    }
}

/// Speech, which is read only when it is to be said. It is equal only to its clones.
#[derive(Clone)]
pub struct Line {
    /// It may be said more than once in a level.
    pub repeats: bool,
    read: Arc<dyn Fn() -> Result<Vec<[i16; 2]>> + Send + Sync>,
}

impl Line {
    /// A line that is said once.
    pub fn new(read: impl Fn() -> Result<Vec<[i16; 2]>> + Send + Sync + 'static) -> Self {
        Self {
            repeats: false,
            read: Arc::new(read),
        }
    }

    /// Its left and right samples.
    ///
    /// # Errors
    /// If where it is kept cannot be read.
    pub fn read(&self) -> Result<Vec<[i16; 2]>> {
        (self.read)()
    }
}

impl PartialEq for Line {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.read, &other.read)
    }
}

impl Eq for Line {}

impl fmt::Debug for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = f.debug_struct("Line");
        line.field("repeats", &self.repeats).finish_non_exhaustive()
    }
}

/// A sound that goes on at a place, and fades with the player's remoteness from it.
///
/// Remoteness is the original's: (dx² >> 14) + (dy² >> 12) + (dz² >> 14), so 64 for a cell along the floor.
#[derive(Clone, Debug)]
pub struct Ambience {
    /// What is heard. It should not end.
    pub sound: Sound,
    /// Where it is.
    pub position: Vec3,
    /// The remoteness up to which it is at its loudest.
    pub near: i32,
    /// The remoteness from which it is not heard.
    pub far: i32,
    /// Multiplies its level.
    pub gain: f32,
}

impl Ambience {
    /// One with a gain of 1.
    pub fn new(sound: Sound, position: Vec3, near: i32, far: i32) -> Self {
        Self {
            sound,
            position,
            near,
            far,
            gain: 1.0,
        }
    }

    /// What multiplies its level for someone at `listener`. It falls evenly from near to far.
    pub fn gain_at(&self, listener: Vec3) -> f32 {
        let [x, y, z] = (self.position - listener).to_array().map(i64::from);
        let remoteness = ((x * x) >> 14) + ((y * y) >> 12) + ((z * z) >> 14);
        let near = i64::from(self.near);
        let far = i64::from(self.far);
        let share = (far - remoteness) as f32 / (far - near).max(1) as f32;
        self.gain * share.clamp(0.0, 1.0)
    }
}
