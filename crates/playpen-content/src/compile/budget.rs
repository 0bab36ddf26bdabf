//! Whether a level fits the console.

use playpen_sim::level::{Animation, CELL, Face, Mesh, Placement, TRACKS, Template};
use playpen_sim::{Level, Quaternion};
use psx_files::{ErrorKind, Result};

/// The bytes of the console's main memory that a level takes. Textures go straight to video
/// memory, which has its own limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// The collision grid.
    pub terrain: usize,
    /// Skeletons and key frames.
    pub characters: usize,
    /// Objects with their state in play, routes and rules.
    pub objects: usize,
    /// Meshes and text; next to nothing for a level built with [`Detail::Rules`](crate::Detail::Rules).
    pub scenery: usize,
}

/// What the state of one object adds in play.
const OBJECT_STATE: usize = 96;

impl Budget {
    /// What is left of the console's 2 MiB by the kernel, the program and its drawing buffers.
    pub const LIMIT: usize = 1200 << 10;

    /// Adds up a level. Small lists are counted at twice their serialised size, to cover their
    /// pointers and whole words.
    pub fn of(level: &Level) -> Self {
        let Level {
            grid,
            characters,
            animations,
            scenery,
            ..
        } = level;
        let size = grid.bounds().size();
        let cells = (size.x / CELL + 1) as usize * (size.z / CELL + 1) as usize;
        let keys: u32 = animations
            .frames()
            .iter()
            .map(|frame| frame.channels().count_ones())
            .sum();
        let clips: usize = characters
            .iter()
            .map(|character| character.clips.len())
            .sum();
        let skeletons: usize = characters
            .iter()
            .map(|character| packed(&character.skeleton))
            .sum();
        let rooms = scenery.rooms.iter().flat_map(|room| &room.meshes);
        let meshes = rooms.chain(&scenery.models).chain(&scenery.sky);
        let mesh =
            |mesh: &Mesh| size_of_val(&mesh.vertices[..]) + mesh.faces.len() * size_of::<Face>();
        Self {
            // A cell's index is one byte serialised and two in memory.
            terrain: 2 * packed(grid).max(cells),
            characters: size_of_val(animations.frames())
                + size_of::<Quaternion>() * keys as usize
                + size_of::<[Option<Animation>; TRACKS]>() * clips
                + 2 * skeletons,
            objects: (size_of::<Placement>() + OBJECT_STATE) * level.placements.len()
                + size_of::<Template>() * level.templates.len()
                + 2 * packed(&(
                    &level.templates,
                    &level.rooms,
                    &level.waypoints,
                    &level.spot_groups,
                    &level.rules,
                )),
            scenery: meshes.map(mesh).sum::<usize>()
                + packed(&(&scenery.messages, &scenery.blinks)),
        }
    }

    /// The sum.
    pub fn total(&self) -> usize {
        self.terrain + self.characters + self.objects + self.scenery
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.total() <= Self::LIMIT {
            return Ok(());
        }
        let [total, limit, terrain, characters, objects, scenery] = [
            self.total(),
            Self::LIMIT,
            self.terrain,
            self.characters,
            self.objects,
            self.scenery,
        ]
        .map(|bytes| bytes.div_ceil(1024));
        Err(ErrorKind::Limit.error(
            format!("the level needs {total} KiB, and the console has {limit} KiB for one"),
            format!(
                "cut down the largest part: scenery {scenery} KiB, characters {characters} KiB, \
                 objects {objects} KiB, terrain {terrain} KiB"
            ),
        ))
    }
}

fn packed(data: &impl serde::Serialize) -> usize {
    postcard::experimental::serialized_size(data).unwrap_or_default()
}
