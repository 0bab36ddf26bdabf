//! What is drawn: textures, props, characters, and the floors, walls and light of rooms.
//!
//! `.kit` files are indexed once into a library of definitions. A [`SceneryBuilder`] reads those that one
//! level uses into geometry, lights it, and packs its textures into video memory.

mod builder;
mod figures;
mod kit;
mod paint;
mod scenery;
mod shapes;
#[cfg(test)]
mod tests;

use playpen_sim::level::{Bounds, RoomId};
use psx_files::{Origin, Result};
use psx_math::{Angles, Vec3};

pub(crate) use self::builder::SceneryBuilder;
use self::figures::character;
use self::kit::library::{Kind, Library};

/// One of the props that a [`SceneryBuilder`] has read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PropId(usize);

/// What the compiler needs to know of a prop.
#[derive(Clone, Debug)]
pub(crate) struct Prop {
    pub id: PropId,
    /// The box round all that is drawn, about its origin. Its front faces +z. Its bottom is what
    /// rests on the floor, which for a window or a picture is well under what is drawn.
    pub outline: Bounds,
    /// What it collides by, unless its source gives `box` or `boxes`; none if it is only decoration.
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

/// A pack's `.kit` files, indexed once for all its levels. It is `Send` and `Sync`.
#[derive(Debug)]
pub(crate) struct Art {
    library: Library,
    cast: Vec<(String, u8)>,
}

impl Art {
    /// Indexes the built-in files and then the pack's own, whose names hide the built-in ones.
    pub fn load(built_in: &[Origin], own: &[Origin]) -> Result<Self> {
        let mut library = Library::index(built_in)?;
        library.overlay(Library::index(own)?);
        for name in library.names(Kind::Clip) {
            character::check_clip_name(&library, name)?;
        }
        let mut cast = Vec::new();
        for name in library.names(Kind::Character) {
            if let Some(mut header) = library.header(Kind::Character, &name.text) {
                cast.push((name.text.clone(), character::number(&mut header)?));
            }
        }
        Ok(Self { library, cast })
    }

    /// The folded name of every prop.
    pub fn props(&self) -> impl Iterator<Item = &str> {
        self.library
            .names(Kind::Prop)
            .map(|name| name.text.as_str())
    }

    /// Whether a prop has this folded name.
    pub fn has_prop(&self, name: &str) -> bool {
        self.library.name(Kind::Prop, name).is_some()
    }

    /// The folded name and the number of every character.
    pub fn cast(&self) -> impl Iterator<Item = (&str, u8)> {
        self.cast
            .iter()
            .map(|(name, number)| (name.as_str(), *number))
    }
}
