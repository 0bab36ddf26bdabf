//! A `character`: a build, a body box, and shapes hung on the build's joints.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::{Affine3, Vec3};
use playpen_sim::level::{
    Animation, Animations, Bounds, Character, Clip, ModelId, Motion, Part, Shape, Skeleton,
};
use psx_files::Result;

use super::build::Build;
use super::clip::Keys;
use crate::art::kit::library::{Kind, Library};
use crate::art::kit::syntax::{Line, Word};
use crate::art::paint::{Paints, Swaps};
use crate::art::shapes::geometry::{Extent, Geometry};
use crate::art::shapes::model::{Modeller, check_size};
use crate::art::shapes::space::to_world;

const SCALES: RangeInclusive<f32> = 0.1..=16.0;

/// The animations that a level has so far, by the name of their clip.
pub(crate) type AnimationCache = BTreeMap<String, [Option<Animation>; 2]>;

/// A character as its kit describes it.
#[derive(Clone)]
pub(crate) struct Rig {
    name: Word,
    /// Those whose clips it plays where the build's are not wanted: itself, and whom it is like.
    lineage: Vec<String>,
    build: Build,
    body: Option<Extent>,
    scale: f32,
    parts: Vec<Piece>,
}

/// The shapes under one `part` line.
#[derive(Clone)]
struct Piece {
    joints: Vec<usize>,
    lines: Vec<Line>,
    swaps: Swaps,
}

/// The number on a character's first line.
pub(crate) fn number(header: &mut Line) -> Result<u8> {
    Ok(header.next("a number")?.count(0..=255)? as u8)
}

impl Rig {
    pub fn read(library: &Library, name: &Word, swaps: &Swaps) -> Result<Self> {
        let mut block = library.get(Kind::Character, name)?;
        let header = &mut block.header;
        number(header)?;
        let mut rig = match header.option("like") {
            Some(like) => Self::read(library, &like, &swaps.within(header, library, 0)?)?,
            None => Self {
                name: block.name.clone(),
                lineage: Vec::new(),
                build: Build::read(library, &header.next("a build")?)?,
                body: None,
                scale: 1.0,
                parts: Vec::new(),
            },
        };
        rig.lineage.insert(0, block.name.text.clone());
        rig.name = block.name;
        rig.scale *= header.or("scale", 1.0, Word::size)?;
        block.header.finish()?;
        if !SCALES.contains(&rig.scale) {
            let remedy = format!("keep its scale from {} to {}", SCALES.start(), SCALES.end());
            return Err(rig
                .name
                .fault("this character is too large or too small", remedy));
        }
        let inherited = rig.parts.len();
        for mut line in block.body {
            match line.keyword.text.as_str() {
                "joint" => rig.build.move_joint(&mut line)?,
                "body" => {
                    let [a, b] = [line.next("a corner")?, line.next("the opposite corner")?];
                    rig.body = Some([a.point()?, b.point()?]);
                }
                "part" => rig.parts.push(Piece {
                    joints: rig.build.named(&line.next("a joint")?)?,
                    lines: Vec::new(),
                    swaps: swaps.clone(),
                }),
                _ => match rig.parts[inherited..].last_mut() {
                    Some(part) => {
                        part.lines.push(line);
                        continue;
                    }
                    None => {
                        return Err(line
                            .keyword
                            .unknown("line before a `part`", ["joint", "body", "part"]));
                    }
                },
            }
            line.finish()?;
        }
        Ok(rig)
    }

    /// Its skeleton and clips. The models of its parts are numbered from `first_model`, in the
    /// order of [`Self::models`].
    pub fn character(
        &self,
        library: &Library,
        first_model: usize,
        cache: &mut AnimationCache,
        animations: &mut Animations,
    ) -> Result<Character> {
        let header = library.header(Kind::Character, &self.name.text);
        let number = header.map_or(Ok(0), |mut header| number(&mut header))?;
        let mut character = Character {
            name: self.name.text.clone(),
            number,
            skeleton: self.skeleton(first_model)?,
            clips: Vec::new(),
            motion: Motion::of(number),
        };
        for (act, clip) in Clip::NAMED {
            let owners = self.lineage.iter().chain([&self.build.name.text]);
            let mut names =
                owners.filter_map(|owner| library.name(Kind::Clip, &format!("{owner}.{act}")));
            let Some(name) = names.next() else { continue };
            if !cache.contains_key(&name.text) {
                let keys = Keys::read(library, &self.build, name, 0)?;
                cache.insert(name.text.clone(), keys.compile(&self.build, animations)?);
            }
            for (track, animation) in cache[&name.text].into_iter().enumerate() {
                if let Some(animation) = animation {
                    character.set_animation(*clip, track, animation);
                }
            }
        }
        Ok(character)
    }

    fn skeleton(&self, first_model: usize) -> Result<Skeleton> {
        let joints = &self.build.joints;
        let place = |point: Vec3| to_world((point - joints[0].at) * self.scale);
        let [a, b] = self.body.ok_or_else(|| {
            self.name.fault(
                "this character has no `body`",
                "give two corners of the box that it collides by",
            )
        })?;
        let mut skeleton = Skeleton {
            body: Bounds::between(place(a), place(b)),
            feet: -place(Vec3::ZERO).y,
            ..Skeleton::default()
        };
        let mut models = (first_model..).map(ModelId::new);
        for (index, joint) in joints.iter().enumerate() {
            skeleton.channels[usize::from(joint.channel)] = Some(index as u8);
            let from = joint.parent.map_or(joint.at, |parent| joints[parent].at);
            let is_root = joint.parent.is_none();
            skeleton.parts.push(Part {
                parent: joint.parent.map(|parent| parent as u8),
                offset: place(joint.at) - place(from),
                model: self.is_drawn(index).then(|| models.next()).flatten(),
                shape: Shape::new(is_root.then_some(skeleton.body).into_iter().collect()),
            });
        }
        // A mouth is both hands.
        let [holding, other] = [Skeleton::HOLDING_HAND, Skeleton::OTHER_HAND].map(usize::from);
        skeleton.channels[other] = skeleton.channels[other].or(skeleton.channels[holding]);
        Ok(skeleton)
    }

    fn is_drawn(&self, joint: usize) -> bool {
        self.parts.iter().any(|part| part.joints.contains(&joint))
    }

    /// How many of its parts are drawn.
    pub fn model_count(&self) -> usize {
        (0..self.build.joints.len())
            .filter(|joint| self.is_drawn(*joint))
            .count()
    }

    /// The geometry of each part that is drawn, about its joint.
    pub fn models(&self, library: &Library, paints: &mut Paints) -> Result<Vec<Geometry>> {
        let mut models: BTreeMap<usize, Geometry> = BTreeMap::new();
        let mut modeller = Modeller::new(library, paints);
        for part in &self.parts {
            let shapes = modeller.model(part.lines.clone(), &part.swaps)?;
            for index in &part.joints {
                let joint = &self.build.joints[*index];
                let side = Vec3::ONE.with_x(if joint.is_left() { -1.0 } else { 1.0 });
                let transform = Affine3::from_scale(Vec3::splat(self.scale))
                    * Affine3::from_translation(-joint.at)
                    * Affine3::from_scale(side);
                let model = models.entry(*index).or_default();
                model.append(&shapes, &transform);
                check_size(model, &self.name)?;
            }
        }
        Ok(models.into_values().collect())
    }
}

/// Refuses a clip that no character would ever play, as a misspelt one is.
pub(crate) fn check_clip_name(library: &Library, name: &Word) -> Result<()> {
    let (owner, act) = name.text.split_once('.').ok_or_else(|| {
        name.fault(
            "a clip's name has two parts",
            "write its build or character first: `toddler.run`",
        )
    })?;
    let owners = || {
        library
            .names(Kind::Build)
            .chain(library.names(Kind::Character))
    };
    if !owners().any(|known| known.text == owner) {
        return Err(name.part(owner).unknown(
            "build or character",
            owners().map(|known| known.text.as_str()),
        ));
    }
    if !Clip::NAMED.iter().any(|(known, _)| *known == act) {
        return Err(name
            .part(act)
            .unknown("clip", Clip::NAMED.iter().map(|(known, _)| *known)));
    }
    Ok(())
}
