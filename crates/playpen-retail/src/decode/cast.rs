//! A level's characters, and the models that they and its objects use.

use std::collections::{BTreeMap, BTreeSet};

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{Animation, Character, Cues, Mesh, ModelId, Motion, Shape};

use crate::disc::files::Part;
use crate::disc::image::Image;
use crate::format::models::Models;
use crate::format::{animation, skeletons};

/// The characters that a rule may have the player become, whether or not they are placed.
const PLAYABLE: [u8; 6] = [1, 2, 3, 4, 5, 6];
/// The animation, the frame of it, and the cues that the game gives that frame in place of the disc's.
#[doc(alias = "0x800573b0")]
const CUE_EDITS: [(usize, u16, Cues); 8] = [
    (5, 2, Cues::NONE),
    (9, 2, Cues::NONE),
    (232, 2, Cues::NONE),
    (233, 2, Cues::NONE),
    (234, 2, Cues::NONE),
    (235, 2, Cues::NONE),
    (9, 3, Cues::FOOTSTEP),
    (234, 8, Cues::GRAB),
];

/// A database's models, numbered as they are asked for.
pub struct Shapes {
    models: Models,
    used: Vec<u16>,
}

impl Shapes {
    pub fn new(models: Models) -> Self {
        Self {
            models,
            used: Vec::new(),
        }
    }

    fn of_part(&mut self, id: u16) -> Option<(ModelId, Shape)> {
        let shape = Shape::new(self.models.by_id.get(&id)?.boxes.clone());
        let index = self
            .used
            .iter()
            .position(|used| *used == id)
            .unwrap_or_else(|| {
                self.used.push(id);
                self.used.len() - 1
            });
        Some((ModelId::new(index), shape))
    }

    /// An object's model. The game takes the file's first for an absent one, and hides the object.
    pub fn of_object(&mut self, id: u16) -> Option<(ModelId, Shape)> {
        self.models.by_id.get(&id).filter(|model| !model.is_first)?;
        self.of_part(id)
    }

    pub fn into_meshes(mut self) -> Vec<Mesh> {
        let mesh = |id| self.models.by_id.remove(id).unwrap_or_default().mesh;
        self.used.iter().map(mesh).collect()
    }
}

/// Adds the level's animations, and those of the `needed` and the playable characters that it has.
pub fn add(
    image: &Image,
    level: &mut Level,
    shapes: &mut Shapes,
    needed: impl Iterator<Item = u8>,
) -> Result<()> {
    let database = level.number.0;
    let read = |part: Part| image.read_or_empty(part.of(database));
    let frames = read(Part::Frames)?;
    let keys = read(Part::Keys)?;
    let index = animation::index(
        read(Part::Animations)?.bytes(),
        frames.bytes().all(8)?.len(),
    )?;
    let numbered = |number: usize| index.get(number).copied().flatten();
    let edit = |(number, frame, cues): (usize, u16, Cues)| {
        let Animation { first, .. } =
            numbered(number).filter(|animation| frame < animation.count)?;
        Some((usize::from(first) + usize::from(frame), cues))
    };
    let edits: BTreeMap<_, _> = CUE_EDITS.into_iter().filter_map(edit).collect();
    level.animations = animation::frames(frames.bytes(), keys.bytes(), &edits)?;

    let file = image.read(Part::Skeletons.of(database))?;
    for number in needed.chain(PLAYABLE).collect::<BTreeSet<_>>() {
        let Some(skeletons::Bones {
            mut skeleton,
            models,
        }) = skeletons::read(file.bytes(), number)?
        else {
            continue;
        };
        for (part, id) in skeleton.parts.iter_mut().zip(models) {
            if let Some((model, shape)) = id.try_into().ok().and_then(|id| shapes.of_part(id)) {
                part.model = Some(model);
                part.shape = shape;
            }
        }
        let motion = Motion::of(if number == 45 { 6 } else { number });
        if number == 6 {
            // The game lengthens the dog to the tip of his nose.
            skeleton.body.hi.z = 1400;
        }
        let tracks = image.exe.clips(number, database)?.into_iter();
        let clips = tracks
            .map(|tracks| tracks.map(|number| numbered(number?.into())))
            .collect();
        level.characters.push(Character {
            name: format!("character-{number}"),
            number,
            skeleton,
            clips,
            motion,
        });
    }
    Ok(())
}
