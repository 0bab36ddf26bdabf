//! The rotation of each channel, and the joints that follow from them.
//!
//! The original blends every channel on every step, and a channel that no track keys keeps its last
//! value. The rules read few joints, and seldom, so here a step only notes what it would have
//! blended. A note is worked out when a joint is asked for, or when a step is about to replace it
//! without covering its channels. The results are the same.

use arrayvec::ArrayVec;
use psx_math::{Matrix, Vec3};
use serde::{Deserialize, Serialize};

use super::Rig;
use super::track::{Track, TrackPhase, gone};
use crate::level::{CHANNELS, Part, Skeleton, TRACKS};
use crate::math::Quaternion;

/// Where one part of a skeleton is. A vertex `v` of its model is at `matrix * v + position`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Joint {
    /// The part's origin in the world.
    pub position: Vec3,
    /// From the part's frame to the world's.
    pub matrix: Matrix,
}

/// The joints of a skeleton, in the order of its parts.
pub type Joints = ArrayVec<Joint, { Skeleton::MAX_PARTS }>;

/// A blend that has not been worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Note {
    channels: u32,
    previous: i16,
    current: i16,
    left: i16,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pose {
    /// For the channels that no note covers.
    settled: [Quaternion; CHANNELS],
    notes: [Note; TRACKS],
}

impl Pose {
    /// Takes a frame's rotations as they are.
    pub fn apply(&mut self, rig: Rig, frame: i16) {
        for channel in channels(rig.frame(frame).channels()) {
            self.settled[usize::from(channel)] = key(rig, frame, channel);
        }
    }

    /// Blends each playing track's channels, later tracks over earlier.
    #[doc(alias = "0x800552bc")]
    #[inline]
    pub fn sample(&mut self, rig: Rig, tracks: &[Track; TRACKS]) {
        let notes = tracks.map(|track| match track.phase {
            TrackPhase::Playing => Note {
                channels: rig.frame(track.previous).channels()
                    & rig.frame(track.current).channels(),
                previous: track.previous,
                current: track.current,
                left: track.left,
            },
            _ => Note::default(),
        });
        let covered =
            |notes: &[Note; TRACKS]| notes.iter().fold(0, |all, note| all | note.channels);
        for channel in channels(covered(&self.notes) & !covered(&notes)) {
            self.settled[usize::from(channel)] = self.rotation(rig, channel);
        }
        self.notes = notes;
    }

    pub fn rotation(&self, rig: Rig, channel: u8) -> Quaternion {
        let key = |frame: i16| key(rig, frame, channel);
        let mut notes = self.notes.iter();
        match notes.rfind(|note| note.channels >> channel & 1 != 0) {
            Some(note) => {
                let t = gone(rig.duration(note.current), note.left);
                key(note.previous).blend(key(note.current), t, &rig.level.arcs)
            }
            None => self.settled[usize::from(channel)],
        }
    }

    /// Every joint of a body whose origin and matrix are `body`.
    #[doc(alias = "0x8004a5dc")]
    pub fn joints(&self, rig: Rig, body: Joint) -> Joints {
        let mut joints = Joints::new();
        for (index, part) in rig.character.skeleton.parts.iter().enumerate() {
            let parent = part.parent.map(|parent| joints[usize::from(parent)]);
            joints.push(self.attach(rig, index, parent, body));
        }
        joints
    }

    /// The origin of the part that `channel` turns, posing only its ancestors; else the body's.
    pub fn joint_position(&self, rig: Rig, body: Joint, channel: u8) -> Vec3 {
        let skeleton = &rig.character.skeleton;
        let Some(index) = skeleton.channels[usize::from(channel)] else {
            return body.position;
        };
        let part = &skeleton.parts[usize::from(index)];
        let parent = part
            .parent
            .map(|parent| self.joint(rig, parent.into(), body));
        origin_of(part, parent, body)
    }

    /// The largest y of any joint, or `least` if that is larger.
    ///
    /// A limb is posed only as far as its remaining length could still reach below what is known.
    pub fn lowest_joint(&self, rig: Rig, body: Joint, least: i32) -> i32 {
        let parts = &rig.character.skeleton.parts;
        let mut reach = [0; Skeleton::MAX_PARTS];
        for (index, part) in parts.iter().enumerate().rev() {
            if let Some(parent) = part.parent.map(usize::from) {
                // Rounding lets each matrix in a chain stretch by under 2%, and the largest
                // component of an offset plus half of the others is never less than its length.
                let sum = part.offset.map(i32::abs).dot(Vec3::splat(1)) as u32;
                let length = ((sum + part.offset.largest()) / 2) as i32 + 2 + reach[index];
                reach[parent] = reach[parent].max(length + length / 32);
            }
        }
        let mut lowest = least;
        let mut joints = [None; Skeleton::MAX_PARTS];
        for (index, part) in parts.iter().enumerate() {
            let parent: Option<Joint> = match part.parent {
                Some(parent) if joints[usize::from(parent)].is_none() => continue,
                parent => parent.and_then(|parent| joints[usize::from(parent)]),
            };
            let y = origin_of(part, parent, body).y;
            lowest = lowest.max(y);
            if y.saturating_add(reach[index]) > lowest {
                joints[index] = Some(self.attach(rig, index, parent, body));
            }
        }
        lowest
    }

    fn joint(&self, rig: Rig, index: usize, body: Joint) -> Joint {
        let part = &rig.character.skeleton.parts[index];
        let parent = part
            .parent
            .map(|parent| self.joint(rig, parent.into(), body));
        self.attach(rig, index, parent, body)
    }

    fn attach(&self, rig: Rig, index: usize, parent: Option<Joint>, body: Joint) -> Joint {
        let part = &rig.character.skeleton.parts[index];
        let mut turned_parts = rig.character.skeleton.channels.iter();
        let channel = turned_parts.position(|part| *part == Some(index as u8));
        let rotation = channel.map_or(Quaternion::IDENTITY, |channel| {
            self.rotation(rig, channel as u8)
        });
        Joint {
            position: origin_of(part, parent, body),
            matrix: parent.unwrap_or(body).matrix * rotation.to_parent(),
        }
    }
}

/// The rotation that a frame gives to a channel.
fn key(rig: Rig, frame: i16, channel: u8) -> Quaternion {
    let rotation = rig.level.animations.rotation(&rig.frame(frame), channel);
    rotation.unwrap_or_default()
}

/// The origin of a part, which for the root is the body's.
fn origin_of(part: &Part, parent: Option<Joint>, body: Joint) -> Vec3 {
    match parent {
        Some(parent) => parent.position + parent.matrix * part.offset,
        None => body.position,
    }
}

/// The channels of a mask, in order.
fn channels(mut mask: u32) -> impl Iterator<Item = u8> {
    core::iter::from_fn(move || {
        let channel = (mask != 0).then_some(mask.trailing_zeros() as u8);
        mask &= mask.wrapping_sub(1);
        channel
    })
}
