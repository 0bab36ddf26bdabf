//! A `build`: the joints and poses that characters of one kind share.

use glam::Vec3;
use playpen_sim::level::{CHANNELS, Skeleton};
use psx_files::Result;

use crate::art::kit::library::{Kind, Library};
use crate::art::kit::syntax::{Line, Word};
use crate::art::shapes::space::Tilt;

/// A joint, which turns the part of the same name.
#[derive(Clone, Debug)]
pub(crate) struct Joint {
    /// Those of a pair end in `.l` and `.r`.
    pub name: String,
    pub parent: Option<usize>,
    /// Where it is at rest, from the point on the floor under the body.
    pub at: Vec3,
    /// It moves with the upper track, and so can carry and throw while the rest runs.
    pub upper: bool,
    pub channel: u8,
}

impl Joint {
    /// What a line gives for the right side is mirrored for this joint.
    pub fn is_left(&self) -> bool {
        self.name.ends_with(".l")
    }

    /// Where it is, when a line gives `at` for it or for its pair.
    fn place(&mut self, at: Vec3) {
        self.at = if self.is_left() { at.with_x(-at.x) } else { at };
    }
}

/// A tilt for each joint. A left joint's is as its mirror image would have it.
pub(crate) type Pose = Vec<Tilt>;

#[derive(Clone, Debug)]
pub(crate) struct Build {
    pub name: Word,
    /// Each after its parent.
    pub joints: Vec<Joint>,
    poses: Vec<(String, Vec<(usize, Tilt)>)>,
}

impl Build {
    pub fn read(library: &Library, name: &Word) -> Result<Self> {
        let block = library.get(Kind::Build, name)?;
        block.header.finish()?;
        let mut build = Self {
            name: block.name,
            joints: Vec::new(),
            poses: Vec::new(),
        };
        for mut line in block.body {
            match line.keyword.text.as_str() {
                "joint" => build.add_joint(&mut line)?,
                "pose" => {
                    let name = line.next("a name")?.text;
                    let tilts = build.tilts(&mut line)?;
                    build.poses.push((name, tilts));
                }
                _ => return Err(line.keyword.unknown("part of a build", ["joint", "pose"])),
            }
            line.finish()?;
        }
        if build.joints.is_empty() {
            return Err(build
                .name
                .fault("this build has no joints", "add a `joint` line"));
        }
        Ok(build)
    }

    fn add_joint(&mut self, line: &mut Line) -> Result<()> {
        let pair = line.flag("pair");
        let upper = line.flag("upper");
        let holds = line.flag("holds");
        let name = line.next("a name")?;
        let at = line.next("a position")?.point()?;
        let on = line.option("on");
        if on.is_none() != self.joints.is_empty() || (pair && on.is_none()) {
            let remedy = "start with one joint that has no `on=`, and give `on=` to every other";
            return Err(name.fault("a build has one root", remedy));
        }
        let sides: &[&str] = if pair { &[".r", ".l"] } else { &[""] };
        for side in sides {
            let parent = on.as_ref().map(|on| {
                let same_side = self.find(&format!("{}{side}", on.text)).next();
                same_side.map_or_else(|| Ok(self.named(on)?[0]), Ok)
            });
            let parent = parent.transpose()?;
            let hands = [Skeleton::HOLDING_HAND, Skeleton::OTHER_HAND];
            let free = |channel: &u8| {
                hands.contains(channel) == holds
                    && self.joints.iter().all(|joint| joint.channel != *channel)
            };
            let channel = (0..CHANNELS as u8).rev().find(free).ok_or_else(|| {
                let remedy = "keep to 30 joints, and one joint or pair that `holds`";
                name.fault("there is no channel left for this joint", remedy)
            })?;
            let mut joint = Joint {
                name: format!("{}{side}", name.text),
                parent,
                at,
                upper: upper || parent.is_some_and(|parent| self.joints[parent].upper),
                channel,
            };
            joint.place(at);
            self.joints.push(joint);
        }
        Ok(())
    }

    fn find(&self, name: &str) -> impl Iterator<Item = usize> {
        let is_named = move |index: &usize| {
            let side = self.joints[*index].name.strip_prefix(name);
            side.is_some_and(|side| ["", ".l", ".r"].contains(&side))
        };
        (0..self.joints.len()).filter(is_named)
    }

    /// The joint that `name` names, or both of a pair.
    pub fn named(&self, name: &Word) -> Result<Vec<usize>> {
        let found: Vec<usize> = self.find(&name.text).collect();
        if found.is_empty() {
            let names = self
                .joints
                .iter()
                .map(|joint| joint.name.trim_end_matches(".r"));
            return Err(name.unknown("joint", names));
        }
        Ok(found)
    }

    /// Moves a joint, or a pair, as a character's `joint` line says.
    pub fn move_joint(&mut self, line: &mut Line) -> Result<()> {
        let joints = self.named(&line.next("a joint")?)?;
        let at = line.next("a position")?.point()?;
        joints
            .into_iter()
            .for_each(|joint| self.joints[joint].place(at));
        Ok(())
    }

    /// The tilts that the rest of a line gives: those of the poses that it names, and then its own
    /// `joint=pitch,turn,roll`.
    pub fn tilts(&self, line: &mut Line) -> Result<Vec<(usize, Tilt)>> {
        let mut tilts = Vec::new();
        while let Some(name) = line.maybe() {
            let names = || self.poses.iter().map(|(name, _)| name.as_str());
            let pose = self.poses.iter().find(|(known, _)| *known == name.text);
            tilts.extend(&pose.ok_or_else(|| name.unknown("pose", names()))?.1);
        }
        for (name, angles) in line.pairs('=') {
            let (pitch, turn, roll) = match angles.list()?[..] {
                [pitch] => (pitch, 0.0, 0.0),
                [pitch, turn] => (pitch, turn, 0.0),
                _ => angles.numbers::<3>()?.into(),
            };
            let tilt = Tilt { pitch, turn, roll };
            tilts.extend(self.named(&name)?.into_iter().map(|joint| (joint, tilt)));
        }
        // Only each joint's last counts, and poses made of poses must not grow without end.
        let last = |joint| tilts.iter().copied().rfind(|(tilted, _)| *tilted == joint);
        Ok((0..self.joints.len()).filter_map(last).collect())
    }

    /// The pose that a clip starts from: the first that the build defines.
    pub fn rest(&self) -> Pose {
        let mut pose = vec![Tilt::default(); self.joints.len()];
        for (joint, tilt) in self.poses.iter().take(1).flat_map(|(_, tilts)| tilts) {
            pose[*joint] = *tilt;
        }
        pose
    }

    /// `pose` as a mirror shows it.
    pub fn mirrored(&self, pose: &Pose) -> Pose {
        let tilt = |(index, joint): (usize, &Joint)| match joint.name.rsplit_once('.') {
            Some((_, "r")) if index + 1 < pose.len() => pose[index + 1],
            Some((_, "l")) if index > 0 => pose[index - 1],
            _ => pose[index].mirrored(),
        };
        self.joints.iter().enumerate().map(tilt).collect()
    }
}
