//! From a level's maps to its plan of tiles, and from a plan to the grid, rooms and portals.
//!
//! Sources measure maps in cells, with rows counted down the page and heights upward. The world has
//! z up the page and y downward.

mod grid;
mod legend;
mod map;
mod portals;
mod rooms;
mod site;
mod tiles;

use playpen_sim::level::CELL;
use psx_files::Result;
use psx_files::toml::{Read, Value};

pub(crate) use grid::grid;
pub(crate) use portals::portals;
pub(crate) use site::{Location, Site};

/// A length that a source gives in cells, in world units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cells(pub i32);

impl Read<'_> for Cells {
    fn read(value: &Value) -> Result<Self> {
        let most = f64::from(map::MAX_SIDE);
        let cells = value.within(-most..=most)?;
        Ok(Self((cells * f64::from(CELL)).round() as i32))
    }
}

/// A side of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    North,
    East,
    South,
    West,
}

impl Side {
    const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// A step that way, in x and z.
    pub fn step(self) -> [i32; 2] {
        match self {
            Self::North => [0, 1],
            Self::East => [1, 0],
            Self::South => [0, -1],
            Self::West => [-1, 0],
        }
    }

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    pub fn heading(self) -> psx_math::Heading {
        psx_math::Heading::new(1024 * self as i32)
    }

    /// The cell next to `cell` on this side.
    fn of(self, [x, z]: crate::compile::plan::Cell) -> crate::compile::plan::Cell {
        [x + self.step()[0], z + self.step()[1]]
    }
}

impl Read<'_> for Side {
    fn read(value: &Value) -> Result<Self> {
        let sides = [
            ("north", Self::North),
            ("east", Self::East),
            ("south", Self::South),
            ("west", Self::West),
        ];
        value.choose("side", &sides)
    }
}
