//! A level's open space as tiles: what the grid, the rooms' boxes, the portals and the scenery are
//! all made from. Everything here is in world units, with y growing downward.

use std::collections::BTreeMap;

use playpen_sim::level::{Bounds, CELL, Half, RoomId, Surface};
use psx_files::toml::Value;
use psx_math::Vec3;

/// A cell by its x and z, each divided by [`CELL`].
pub(crate) type Cell = [i32; 2];
/// A point on the ground: x and z.
pub(crate) type Point = [i32; 2];

/// The open space of a level.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan<'v> {
    /// The rooms, in the level's order.
    pub rooms: Vec<PlanRoom<'v>>,
    /// Each open cell's tiles, lowest storey first.
    pub cells: BTreeMap<Cell, Vec<Tile<'v>>>,
    /// The `look` of each solid cell or half cell whose legend entry has one, by storey.
    pub wall_looks: BTreeMap<(Cell, usize), &'v Value>,
}

/// A room of the plan.
#[derive(Clone, Debug, Default)]
pub(crate) struct PlanRoom<'v> {
    /// The box round its tiles.
    pub bounds: Bounds,
    /// The y of its plain floor.
    pub floor: i32,
    /// The y of its plain ceiling.
    pub ceiling: i32,
    /// Its `look`.
    pub look: Option<&'v Value>,
}

/// The open space over one cell, or over half of one, in one storey.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile<'v> {
    pub cell: Cell,
    /// Which storey's map it is on, from 0.
    pub storey: usize,
    pub room: RoomId,
    /// The triangle that it covers, in a split cell.
    pub half: Option<Half>,
    /// The y of its floor at the cell's least x and z.
    pub floor: i32,
    /// What the floor's y gains over a cell's length along x, and along z.
    pub slope: [i32; 2],
    /// The y of its ceiling, which is level.
    pub ceiling: i32,
    /// It is a hole: its floor is only where it meets the tile below.
    pub open_below: bool,
    /// It is under a hole: its ceiling is only where it meets the tile above.
    pub open_above: bool,
    /// It lies between two rooms.
    pub doorway: bool,
    pub surface: Surface,
    /// The `look` of its legend entry.
    pub look: Option<&'v Value>,
}

impl Tile<'_> {
    /// Its three or four corners, clockwise as seen from above.
    pub fn outline(&self) -> Vec<Point> {
        let corners: &[Point] = match self.half {
            None => &[[0, 0], [0, 1], [1, 1], [1, 0]],
            Some(Half::AlongX) => &[[0, 0], [1, 1], [1, 0]],
            Some(Half::Low) => &[[0, 0], [0, 1], [1, 0]],
            Some(Half::AlongZ) => &[[0, 0], [0, 1], [1, 1]],
            Some(Half::High) => &[[0, 1], [1, 1], [1, 0]],
        };
        let place = |[x, z]: &Point| [(self.cell[0] + x) * CELL, (self.cell[1] + z) * CELL];
        corners.iter().map(place).collect()
    }

    /// Its edges, each from one corner of the outline to the next.
    pub fn edges(&self) -> Vec<[Point; 2]> {
        let outline = self.outline();
        let next = outline.iter().cycle().skip(1);
        outline.iter().zip(next).map(|(a, b)| [*a, *b]).collect()
    }

    /// The y of its floor's plane over a point.
    pub fn floor_at(&self, [x, z]: Point) -> i32 {
        let x = x - self.cell[0] * CELL;
        let z = z - self.cell[1] * CELL;
        self.floor + (self.slope[0] * x + self.slope[1] * z) / CELL
    }

    /// The least and the greatest y of its floor.
    pub fn floor_range(&self) -> [i32; 2] {
        [i32::min, i32::max]
            .map(|pick| self.floor + pick(self.slope[0], 0) + pick(self.slope[1], 0))
    }

    /// The box round it.
    pub fn bounds(&self) -> Bounds {
        let [x, z] = self.cell.map(|c| c * CELL);
        let far = Vec3::new(x + CELL - 1, self.floor_range()[1], z + CELL - 1);
        Bounds::between(Vec3::new(x, self.ceiling, z), far)
    }

    /// Whether it and another tile of its cell lie over the same ground.
    pub fn shares_ground(&self, other: &Self) -> bool {
        self.half
            .zip(other.half)
            .is_none_or(|(a, b)| a != b.opposite())
    }

    /// Whether a point of its cell lies in it.
    pub fn covers(&self, point: Point) -> bool {
        let [x, z] = point.map(|c| c.rem_euclid(CELL));
        self.half.is_none_or(|half| match half {
            Half::AlongX => z < x,
            Half::Low => x + z < CELL,
            Half::AlongZ => z >= x,
            Half::High => x + z >= CELL,
        })
    }
}

impl<'v> Plan<'v> {
    /// Every tile.
    pub fn tiles(&self) -> impl Iterator<Item = &Tile<'v>> {
        self.cells.values().flatten()
    }

    /// The tiles of every storey over a point, lowest first.
    pub fn tiles_over(&self, point: Point) -> impl Iterator<Item = &Tile<'v>> {
        let tiles = self.cells.get(&point.map(|c| c.div_euclid(CELL)));
        (tiles.into_iter().flatten()).filter(move |tile| tile.covers(point))
    }

    /// The tiles of every storey on the far side of one of a tile's [edges](Tile::edges), lowest
    /// first. Wherever none of them is open there is a wall.
    pub fn across(&self, edge: [Point; 2]) -> impl Iterator<Item = &Tile<'v>> {
        self.tiles_over(beyond(edge))
    }

    /// The `look` of the solid cell on the far side of one of a tile's edges.
    pub fn wall_look(&self, tile: &Tile<'_>, edge: [Point; 2]) -> Option<&'v Value> {
        let cell = beyond(edge).map(|c| c.div_euclid(CELL));
        self.wall_looks.get(&(cell, tile.storey)).copied()
    }
}

/// A point just outside the middle of an edge of a clockwise outline.
fn beyond([[ax, az], [bx, bz]]: [Point; 2]) -> Point {
    [(ax + bx) / 2 - (bz - az) / 8, (az + bz) / 2 + (bx - ax) / 8]
}
