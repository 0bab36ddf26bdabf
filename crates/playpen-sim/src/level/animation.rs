//! Key frames, shared by all the characters of a level.

use alloc::vec::Vec;
use core::ops::{BitOr, BitOrAssign};

use serde::{Deserialize, Serialize};

use crate::math::Quaternion;

/// How many channels an animation can key.
pub const CHANNELS: usize = 32;

/// Every frame of every animation, numbered as on the disc.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Animations {
    frames: Vec<KeyFrame>,
    /// Each frame's rotations in the order of their channels.
    keys: Vec<Quaternion>,
}

/// A run of frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Animation {
    /// The number of its first frame.
    pub first: u16,
    /// How many frames; at least 1.
    pub count: u16,
}

/// A pose to reach, and how long that takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyFrame {
    /// What happens when its time runs out.
    pub cues: Cues,
    /// Its length in ticks of 1/300 s. The disc's are multiples of 5.
    pub duration: u16,
    /// How far the root moves during it. On a clip's first frame y is instead the height to reach,
    /// from the standing height.
    pub root: [i16; 3],
    channels: u32,
    first_key: u32,
}

impl KeyFrame {
    /// A bit for each channel that it keys.
    #[inline]
    pub fn channels(&self) -> u32 {
        self.channels
    }
}

/// Marks that an animation raises as it plays. The low 16 bits come from key frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Cues(pub u32);

impl Cues {
    /// No mark.
    pub const NONE: Self = Self(0);
    /// A throw lets go.
    pub const RELEASE: Self = Self(0x10);
    /// A foot meets the floor.
    pub const FOOTSTEP: Self = Self(0x100);
    /// The hands take hold, let go, or work the object being used.
    pub const GRAB: Self = Self(0x800);
    /// A staggered character lies still for a while.
    pub const STUN: Self = Self(0x2000);
    pub(crate) const BASE_DONE: Self = Self(0x0800_0000);
    pub(crate) const UPPER_DONE: Self = Self(0x1000_0000);
    pub(crate) const TAKE_OFF: Self = Self(0x8000_0000);

    /// Whether any of `cues` is raised.
    #[inline]
    pub const fn has(self, cues: Self) -> bool {
        self.0 & cues.0 != 0
    }
}

impl BitOr for Cues {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Cues {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Animations {
    /// The most frames that a level can have, since tracks number them in 16 signed bits.
    pub const MAX_FRAMES: usize = 32767;

    /// Appends a frame. Of two rotations for one channel the later counts; channels are taken
    /// modulo [`CHANNELS`].
    pub fn push_frame(
        &mut self,
        duration: u16,
        cues: Cues,
        root: [i16; 3],
        rotations: impl IntoIterator<Item = (u8, Quaternion)>,
    ) {
        let mut by_channel = [None; CHANNELS];
        let mut channels = 0;
        for (channel, rotation) in rotations {
            let channel = usize::from(channel) % CHANNELS;
            by_channel[channel] = Some(rotation);
            channels |= 1 << channel;
        }
        let cues = Cues(cues.0 & 0xffff);
        self.frames.push(KeyFrame {
            cues,
            duration,
            root,
            channels,
            first_key: self.keys.len() as u32,
        });
        self.keys.extend(by_channel.into_iter().flatten());
    }

    /// The frames in order.
    #[inline]
    pub fn frames(&self) -> &[KeyFrame] {
        &self.frames
    }

    /// The rotation that `frame` gives to `channel`, if it keys it.
    #[inline]
    pub fn rotation(&self, frame: &KeyFrame, channel: u8) -> Option<Quaternion> {
        let bit = 1_u32.checked_shl(channel.into())?;
        if frame.channels & bit == 0 {
            return None;
        }
        let before = (frame.channels & (bit - 1)).count_ones();
        self.keys
            .get(frame.first_key as usize + before as usize)
            .copied()
    }
}
