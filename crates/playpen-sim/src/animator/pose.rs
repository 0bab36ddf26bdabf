//! The rotation of each channel, and the joints that follow from them.
//!
//! The original blends every channel on every step, and a channel that no track keys keeps its last
//! value. The rules read few joints, and seldom, so here a step only notes what it would have
//! blended. A note is worked out when a joint is asked for, or when a step is about to replace it
//! without covering its channels. The results are the same.

use arrayvec::ArrayVec;
use psx_math::{Matrix, Quaternion, Vec3};
use serde::{Deserialize, Serialize};

use super::Rig;
use super::track::{Phase, Track, gone};
use crate::level::{CHANNELS, Part, Skeleton, TRACKS};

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
            let rotation = rig.level.animations.rotation(&rig.frame(frame), channel);
            self.settled[usize::from(channel)] = rotation.unwrap_or_default();
        }
    }

    /// Blends each playing track's channels, later tracks over earlier.
    #[doc(alias = "0x800552bc")]
    #[inline]
    pub fn sample(&mut self, rig: Rig, tracks: &[Track; TRACKS]) {
        let notes = tracks.map(
            |Track {
                 previous,
                 current,
                 left,
                 phase,
                 ..
             }| match phase {
                Phase::Playing => {
                    let channels = rig.frame(previous).channels() & rig.frame(current).channels();
                    Note {
                        channels,
                        previous,
                        current,
                        left,
                    }
                }
                _ => Note::default(),
            },
        );
        let covered =
            |notes: &[Note; TRACKS]| notes.iter().fold(0, |all, note| all | note.channels);
        for channel in channels(covered(&self.notes) & !covered(&notes)) {
            self.settled[usize::from(channel)] = self.rotation(rig, channel);
        }
        self.notes = notes;
    }

    pub fn rotation(&self, rig: Rig, channel: u8) -> Quaternion {
        let key = |frame: i16| {
            rig.level
                .animations
                .rotation(&rig.frame(frame), channel)
                .unwrap_or_default()
        };
        match self
            .notes
            .iter()
            .rfind(|note| note.channels >> channel & 1 != 0)
        {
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
            joints.push(self.attach(rig, index, part, parent, body));
        }
        joints
    }

    /// The origin of the part that `channel` turns, posing only its ancestors; else the body's.
    pub fn joint_position(&self, rig: Rig, body: Joint, channel: u8) -> Vec3 {
        let skeleton = &rig.character.skeleton;
        let part =
            skeleton.channels[usize::from(channel)].map(|part| &skeleton.parts[usize::from(part)]);
        match part {
            Some(Part {
                parent: Some(parent),
                offset,
                ..
            }) => {
                let parent = self.joint(rig, usize::from(*parent), body);
                parent.position + parent.matrix * *offset
            }
            _ => body.position,
        }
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
                let sum: u32 = part
                    .offset
                    .to_array()
                    .iter()
                    .map(|c| c.unsigned_abs())
                    .sum();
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
            let y = parent
                .map_or(body.position, |parent| {
                    parent.position + parent.matrix * part.offset
                })
                .y;
            lowest = lowest.max(y);
            if y.saturating_add(reach[index]) > lowest {
                joints[index] = Some(self.attach(rig, index, part, parent, body));
            }
        }
        lowest
    }

    fn joint(&self, rig: Rig, index: usize, body: Joint) -> Joint {
        let part = &rig.character.skeleton.parts[index];
        let parent = part
            .parent
            .map(|parent| self.joint(rig, parent.into(), body));
        self.attach(rig, index, part, parent, body)
    }

    fn attach(
        &self,
        rig: Rig,
        index: usize,
        part: &Part,
        parent: Option<Joint>,
        body: Joint,
    ) -> Joint {
        let channel = rig
            .character
            .skeleton
            .channels
            .iter()
            .position(|part| *part == Some(index as u8));
        let rotation = channel.map_or(Quaternion::IDENTITY, |channel| {
            self.rotation(rig, channel as u8)
        });
        Joint {
            position: parent.map_or(body.position, |parent| {
                parent.position + parent.matrix * part.offset
            }),
            matrix: parent.unwrap_or(body).matrix * rotation.to_parent(),
        }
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
