//! What is drawn: textures, props, characters, and the floors, walls and light of rooms.

use playpen_sim::Level;
use playpen_sim::level::{Animations, Bounds, Character, CharacterId, ModelId, RoomId};
use psx_math::{Angles, Vec3};

use crate::plan::Plan;
use crate::source::{Error, Origin, Result, Table, Value};

/// One of the props that a [`Studio`] has read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PropId(usize);

/// What the compiler needs to know of a prop.
#[derive(Clone, Debug)]
pub(crate) struct Prop {
    pub id: PropId,
    /// The box round all that is drawn, about its origin. Its front faces +z.
    pub outline: Bounds,
    /// What it collides by, unless its source gives `box` or `boxes`.
    pub boxes: Vec<Bounds>,
}

/// A prop that never moves or hides, and so is baked into its room's meshes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fixture {
    pub prop: PropId,
    pub room: RoomId,
    pub position: Vec3,
    pub angles: Angles,
}

/// A pack's `.kit` files, parsed once for all its levels. It is `Send` and `Sync`.
#[derive(Debug)]
pub(crate) struct Art;

impl Art {
    /// Parses the built-in files and then the pack's own, whose names hide the built-in ones.
    pub fn load(_built_in: &[Origin], _own: &[Origin]) -> Result<Self> {
        Ok(Self)
    }

    /// The folded name of every prop.
    pub fn props(&self) -> impl Iterator<Item = &str> {
        std::iter::empty()
    }

    /// The folded name and the number of every character.
    pub fn cast(&self) -> impl Iterator<Item = (&str, u8)> {
        std::iter::empty()
    }
}

/// Gathers one level's art.
pub(crate) struct Studio<'v> {
    art: &'v Art,
}

impl<'v> Studio<'v> {
    pub fn new(art: &'v Art) -> Self {
        Self { art }
    }

    /// One of [`Art::props`], varied by the keys of its placement that say how it looks. The
    /// compiler reads the other keys, and finishes the table.
    pub fn prop(&mut self, _name: &str, _keys: &mut Table<'v>) -> Result<Prop> {
        Ok(self.plain_prop(&[]))
    }

    /// A plain look for an object that is nothing but boxes, as in an arena.
    pub fn plain_prop(&mut self, boxes: &[Bounds]) -> Prop {
        Prop {
            id: PropId(0),
            outline: boxes.first().copied().unwrap_or_default(),
            boxes: boxes.to_vec(),
        }
    }

    /// The model of a prop that can move or hide; the same each time it is asked for.
    pub fn model(&mut self, prop: PropId) -> ModelId {
        ModelId::new(prop.0)
    }

    /// Builds one of [`Art::cast`] as the level's character `id`. It is asked for each once.
    pub fn character(
        &mut self,
        _id: CharacterId,
        name: &str,
        _animations: &mut Animations,
    ) -> Result<Character> {
        Err(Error::new(
            format!("character `{name}` cannot be built"),
            "this build has no character compiler",
        ))
    }

    /// Fills in `level.scenery`, but for its messages, music and rooms' portals. It is not called
    /// when only the rules are wanted, so it changes nothing else. `look` is the level's.
    pub fn finish(
        self,
        _look: Option<&'v Value>,
        _plan: &Plan<'v>,
        _fixtures: &[Fixture],
        _level: &mut Level,
    ) -> Result<()> {
        Ok(())
    }
}
