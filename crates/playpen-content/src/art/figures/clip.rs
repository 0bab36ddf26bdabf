//! A `clip`: poses at numbered frames, eased and turned into the engine's key frames.

use glam::Vec3;
use playpen_sim::level::{Animation, Animations, Cues};
use psx_files::Result;

use super::build::{Build, Pose};
use crate::art::kit::library::{Kind, Library};
use crate::art::kit::syntax::{Line, Word};
use crate::art::paint::MAX_DEPTH;
use crate::art::shapes::space::{Tilt, to_world};

/// The ticks in a frame at full speed.
const FRAME_TICKS: u32 = 10;
const MAX_FRAME: u32 = 1000;
const CUES: [(&str, Cues); 4] = [
    ("step", Cues::FOOTSTEP),
    ("grab", Cues::GRAB),
    ("release", Cues::RELEASE),
    ("stun", Cues::STUN),
];

#[derive(Clone, Debug)]
struct Key {
    frame: u32,
    pose: Pose,
    /// The root's height over standing, and how far it has gone since the clip began.
    root: Vec3,
    cues: Cues,
}

/// A clip's keys, in order.
#[derive(Clone, Debug)]
pub(crate) struct Keys {
    name: Word,
    keys: Vec<Key>,
    /// It plays on the upper track alone.
    upper: bool,
}

impl Keys {
    pub fn read(library: &Library, build: &Build, name: &Word, depth: u32) -> Result<Self> {
        let mut block = library.get(Kind::Clip, name)?;
        let header = &mut block.header;
        let mut clip = Self {
            name: block.name,
            keys: Vec::new(),
            upper: header.flag("upper"),
        };
        if let Some(like) = header.option("like") {
            if depth >= MAX_DEPTH {
                return Err(like.fault("this clip is like itself", "name one that has keys"));
            }
            let like = like.part(&format!("{}.{}", build.name.text, like.text));
            let original = Self::read(library, build, &like, depth + 1)?;
            clip.keys = original.keys;
            clip.upper = clip.upper || original.upper;
            clip.vary(header, build)?;
        }
        block.header.finish()?;
        for mut line in block.body {
            if !line.is("key") {
                return Err(line.keyword.unknown("part of a clip", ["key"]));
            }
            clip.add_key(&mut line, build)?;
            line.finish()?;
        }
        if clip.keys.len() < 2 {
            return Err(clip
                .name
                .fault("this clip has under two keys", "add a `key` line"));
        }
        Ok(clip)
    }

    /// Mirrors, retimes or refits a borrowed clip.
    fn vary(&mut self, header: &mut Line, build: &Build) -> Result<()> {
        let Some(last) = self.keys.last().cloned() else {
            return Ok(());
        };
        let mirror = header.flag("mirror");
        let length = header.or("frames", last.frame, |word| {
            word.count(self.keys.len() as u32..=MAX_FRAME)
        })?;
        let mut ratio =
            |key, was: f32| header.or(key, 1.0, |word| Ok(word.number()? / was.abs().max(1.0)));
        let scale = Vec3::new(1.0, ratio("up", last.root.y)?, ratio("ahead", last.root.z)?);
        let count = self.keys.len() as u32;
        let mut earliest = 1;
        for (index, key) in (1..).zip(&mut self.keys) {
            let frame = (key.frame * length + last.frame / 2) / last.frame;
            key.frame = frame.max(earliest).min(length - (count - index));
            earliest = key.frame + 1;
            key.root *= scale;
            if mirror {
                key.pose = build.mirrored(&key.pose);
            }
        }
        Ok(())
    }

    /// Adds a key, which keeps from the one before whatever it does not state.
    fn add_key(&mut self, line: &mut Line, build: &Build) -> Result<()> {
        let mut key = self.keys.last().cloned().unwrap_or_else(|| Key {
            frame: 0,
            pose: build.rest(),
            root: Vec3::ZERO,
            cues: Cues::NONE,
        });
        key.frame = line
            .next("a frame's number")?
            .count(key.frame + 1..=MAX_FRAME)?;
        key.root = Vec3::new(
            0.0,
            line.number("up", key.root.y)?,
            line.number("ahead", key.root.z)?,
        );
        let raised = CUES.into_iter().filter(|(name, _)| line.flag(name));
        key.cues = raised.fold(Cues::NONE, |all, (_, cue)| all | cue);
        if line.flag("mirror") {
            key.pose = build.mirrored(&key.pose);
        }
        for (joint, tilt) in build.tilts(line)? {
            key.pose[joint] = tilt;
        }
        self.keys.push(key);
        Ok(())
    }

    /// One number of the keys at `frame`, which lies between key `index` and the one before.
    ///
    /// The curve is a cubic that never overshoots a key, so poses ease in and out of their extremes.
    fn eased(&self, index: usize, frame: u32, value: impl Fn(&Key) -> f32) -> f32 {
        let slope = |to: usize| {
            let a = self.keys.get(to.checked_sub(1)?)?;
            let b = self.keys.get(to)?;
            Some((value(b) - value(a)) / (b.frame - a.frame) as f32)
        };
        let own = slope(index).unwrap_or_default();
        let tangent = |other: Option<f32>| match other {
            Some(other) if other * own > 0.0 => 2.0 * other * own / (other + own),
            Some(_) => 0.0,
            None => own,
        };
        let from = &self.keys[index - 1];
        let to = &self.keys[index];
        let span = (to.frame - from.frame) as f32;
        let t = (frame - from.frame) as f32 / span;
        let bend =
            (tangent(slope(index - 1)) - own) * (1.0 - t) - (tangent(slope(index + 1)) - own) * t;
        value(from) + span * t * (own + (1.0 - t) * bend)
    }

    /// The keys, with up to two more eased in between each pair, since the engine blends evenly.
    fn with_inbetweens(&self) -> Vec<Key> {
        let mut all = vec![self.keys[0].clone()];
        for (index, key) in self.keys.iter().enumerate().skip(1) {
            let from = self.keys[index - 1].frame;
            let parts = ((key.frame - from).div_ceil(3)).min(3);
            for frame in (1..parts).map(|part| from + (key.frame - from) * part / parts) {
                let tilt = |joint: usize| Tilt {
                    pitch: self.eased(index, frame, |key| key.pose[joint].pitch),
                    turn: self.eased(index, frame, |key| key.pose[joint].turn),
                    roll: self.eased(index, frame, |key| key.pose[joint].roll),
                };
                all.push(Key {
                    frame,
                    pose: (0..key.pose.len()).map(tilt).collect(),
                    root: [0, 1, 2]
                        .map(|axis| self.eased(index, frame, |key| key.root[axis]))
                        .into(),
                    cues: Cues::NONE,
                });
            }
            all.push(key.clone());
        }
        all
    }

    /// Appends its frames, and gives its animations for the base track and the upper.
    ///
    /// A clip of the whole body has one for each, so that carrying can take over the upper alone.
    pub fn compile(
        &self,
        build: &Build,
        animations: &mut Animations,
    ) -> Result<[Option<Animation>; 2]> {
        let keys = self.with_inbetweens();
        if animations.frames().len() + 2 * keys.len() > Animations::MAX_FRAMES {
            let cause = format!(
                "the level's clips need over {} key frames",
                Animations::MAX_FRAMES
            );
            return Err(self
                .name
                .over_limit(cause, "use fewer keys, or fewer builds in one level"));
        }
        let mut track = |upper: bool| {
            let animation = Animation {
                first: animations.frames().len() as u16,
                count: keys.len() as u16,
            };
            let leads = upper == self.upper;
            // A first frame's y is a height, which is its move from a root that starts at 0.
            let mut frame = 0;
            let mut root = psx_math::Vec3::ZERO;
            for key in &keys {
                let joints = build.joints.iter().zip(&key.pose);
                let rotations =
                    joints
                        .filter(|(joint, _)| joint.upper == upper)
                        .map(|(joint, tilt)| {
                            (
                                joint.channel,
                                if joint.is_left() {
                                    tilt.mirrored()
                                } else {
                                    *tilt
                                }
                                .key(),
                            )
                        });
                let reached = if upper { root } else { to_world(key.root) };
                animations.push_frame(
                    ((key.frame - frame) * FRAME_TICKS) as u16,
                    if leads { key.cues } else { Cues::NONE },
                    (reached - root).to_array().map(|length| length as i16),
                    rotations,
                );
                frame = key.frame;
                root = reached;
            }
            animation
        };
        Ok([(!self.upper).then(|| track(false)), Some(track(true))])
    }
}
