//! The collision grid: for each cell of the ground, the open spans of space above it.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use psx_math::{ONE, Vec3};
use serde::{Deserialize, Serialize};

use super::Bounds;

/// The side of a cell.
pub const CELL: i32 = 1024;

/// The level's terrain. A wall is a cell with no span, or one with a higher floor.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    bounds: Bounds,
    /// Cells in a column along z.
    depth: u32,
    /// For each cell, column by column, its index in `stacks`. Equal cells share a stack.
    cells: Vec<u16>,
    /// For each cell, one more than the number of rings of cells round it that have its own single,
    /// level storey; 0 if it has no such storey.
    clearance: Vec<u8>,
    /// The first span of each stack, and how many it has.
    stacks: Vec<(u32, u8)>,
    spans: Vec<Span>,
    floor_normals: Vec<Vec3>,
    ceiling_normals: Vec<Vec3>,
}

/// One storey of one cell, or of half of one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    /// The y of the floor; for a slope, at the cell's least corner (its greatest for [`Half::High`]).
    pub floor: i32,
    /// The y of the ceiling, likewise.
    pub ceiling: i32,
    /// An index into the floor normals; 0 is level.
    pub floor_normal: u8,
    /// An index into the ceiling normals; 0 is level.
    pub ceiling_normal: u8,
    /// What the floor is like.
    pub surface: Surface,
    /// The brightness of objects that stand here, 128 being their own. The rules ignore it.
    pub shade: u8,
    /// Which half of a diagonally split cell it covers.
    pub half: Option<Half>,
}

impl Span {
    /// A whole cell with a level floor and ceiling.
    pub fn level(floor: i32, ceiling: i32) -> Self {
        Self {
            floor,
            ceiling,
            shade: 128,
            ..Self::default()
        }
    }

    /// Whether it covers a whole cell, with a level floor and ceiling.
    #[inline]
    pub(crate) fn is_level(&self) -> bool {
        self.floor_normal == 0 && self.ceiling_normal == 0 && self.half.is_none()
    }

    /// Whether `space` is strictly between its stored heights.
    #[inline]
    pub(crate) fn holds(&self, space: &Bounds) -> bool {
        self.ceiling < space.lo.y && space.hi.y < self.floor
    }
}

/// A floor's flags, as the disc stores them. The rules read only the two named here.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Surface(pub u8);

impl Surface {
    /// Hurts, in a level whose water does.
    pub const WATER: Self = Self(1);
    /// A runner slips over.
    pub const SLIPPERY: Self = Self(2);

    /// Whether any of `flags` is set.
    pub const fn has(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }
}

/// A triangle of a split cell, by where it lies within the cell. The values are the disc's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Half {
    /// z < x.
    AlongX = 0,
    /// x + z < 1024.
    Low = 1,
    /// z ≥ x.
    AlongZ = 2,
    /// x + z ≥ 1024.
    High = 3,
}

impl Half {
    /// The half across the diagonal.
    #[must_use]
    pub const fn opposite(self) -> Self {
        match self {
            Self::AlongX => Self::AlongZ,
            Self::Low => Self::High,
            Self::AlongZ => Self::AlongX,
            Self::High => Self::Low,
        }
    }
}

/// A grid has more cells, or more kinds of cell, than can be held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridTooLarge;

impl Grid {
    /// The most cells along x, and along z.
    pub const MAX_SIDE: u32 = 512;
    /// The normal of a level floor, which should be the first of the floor normals.
    pub const UP: Vec3 = Vec3::down(-ONE);
    /// The normal of a level ceiling, which should be the first of the ceiling normals.
    pub const DOWN: Vec3 = Vec3::down(ONE);

    /// Builds a grid over `bounds`, asking `spans_of(column, row)` for each cell's spans.
    ///
    /// Columns count along x and rows along z from `bounds.lo`, whose x and z should be multiples of
    /// [`CELL`]. A cell's spans come lowest storey first, one half after the other if it is split.
    ///
    /// # Errors
    /// If a side is over [`Self::MAX_SIDE`] cells, a cell has over 255 spans, or over 65,536 cells differ.
    pub fn new(
        bounds: Bounds,
        floor_normals: Vec<Vec3>,
        ceiling_normals: Vec<Vec3>,
        mut spans_of: impl FnMut(u32, u32) -> Vec<Span>,
    ) -> Result<Self, GridTooLarge> {
        let side = |extent: i32| {
            u32::try_from(extent / CELL + 1)
                .ok()
                .filter(|n| *n <= Self::MAX_SIDE)
        };
        let width = side(bounds.size().x).ok_or(GridTooLarge)?;
        let depth = side(bounds.size().z).ok_or(GridTooLarge)?;
        let mut grid = Self {
            bounds,
            depth,
            floor_normals,
            ceiling_normals,
            ..Self::default()
        };
        let mut known: BTreeMap<Vec<Span>, u16> = BTreeMap::new();
        for cell in 0..width * depth {
            let spans = spans_of(cell / depth, cell % depth);
            if let Some(stack) = known.get(&spans) {
                grid.cells.push(*stack);
                continue;
            }
            let stack = u16::try_from(grid.stacks.len()).or(Err(GridTooLarge))?;
            grid.stacks.push((
                grid.spans.len() as u32,
                spans.len().try_into().or(Err(GridTooLarge))?,
            ));
            grid.spans.extend(&spans);
            grid.cells.push(stack);
            known.insert(spans, stack);
        }
        grid.clearance = grid.measure_clearance();
        Ok(grid)
    }

    /// The space that the grid covers.
    #[inline]
    pub fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    /// The spans of the cell that holds `point`; none for a solid cell or a point out of bounds.
    #[inline]
    pub fn spans_at(&self, point: Vec3) -> &[Span] {
        if !self.bounds.contains(point) {
            return &[];
        }
        self.spans_of_cell(self.cell_at(point))
    }

    /// The spans of a cell, counted from the least corner.
    #[inline]
    pub(crate) fn spans_in(&self, column: i32, row: i32) -> &[Span] {
        self.spans_of_cell(self.cell_in(column, row))
    }

    /// A quick test that never errs toward yes: whether all of `space`, which is within bounds, is
    /// inside one level storey.
    #[inline]
    pub(crate) fn one_storey_holds(&self, space: &Bounds) -> bool {
        let [lo, hi] =
            [space.lo, space.hi].map(|corner| (corner - self.bounds.lo).map(|c| c >> 10));
        let cell = self.cell_in((lo.x + hi.x) >> 1, (lo.z + hi.z) >> 1);
        let rings = (((hi.x - lo.x).max(hi.z - lo.z) + 1) >> 1) as u32;
        self.clearance
            .get(cell)
            .is_some_and(|clearance| u32::from(*clearance) > rings)
            && matches!(self.spans_of_cell(cell), [span] if span.holds(space))
    }

    #[inline]
    fn cell_at(&self, point: Vec3) -> usize {
        let within = point - self.bounds.lo;
        self.cell_in(within.x >> 10, within.z >> 10)
    }

    #[inline]
    fn cell_in(&self, column: i32, row: i32) -> usize {
        column as usize * self.depth as usize + row as usize
    }

    #[inline]
    fn spans_of_cell(&self, cell: usize) -> &[Span] {
        let stack = self.cells.get(cell).map(|stack| usize::from(*stack));
        let Some(&(first, count)) = stack.and_then(|stack| self.stacks.get(stack)) else {
            return &[];
        };
        let first = first as usize;
        self.spans
            .get(first..first + usize::from(count))
            .unwrap_or_default()
    }

    /// The two-pass chessboard distance to the nearest cell of other heights.
    fn measure_clearance(&self) -> Vec<u8> {
        let heights = |cell: usize| match self.spans_of_cell(cell) {
            [span] if span.is_level() => Some((span.floor, span.ceiling)),
            _ => None,
        };
        let count = self.cells.len();
        let depth = self.depth as isize;
        let mut clearance: Vec<u8> = (0..count)
            .map(|cell| if heights(cell).is_some() { u8::MAX } else { 0 })
            .collect();
        let forward = (0..count).map(|cell| (cell, -1));
        for (cell, side) in forward.chain((0..count).rev().map(|cell| (cell, 1))) {
            for offset in [1, depth - 1, depth, depth + 1] {
                // Past the end of a column this is a cell elsewhere, which can only lower the result.
                let Some(other) = cell
                    .checked_add_signed(side * offset)
                    .filter(|other| *other < count)
                else {
                    continue;
                };
                let beyond = if heights(other) == heights(cell) {
                    clearance[other]
                } else {
                    0
                };
                clearance[cell] = clearance[cell].min(beyond.saturating_add(1));
            }
        }
        clearance
    }

    /// The normals that [`Span::floor_normal`] indexes.
    pub fn floor_normals(&self) -> &[Vec3] {
        &self.floor_normals
    }

    /// The normals that [`Span::ceiling_normal`] indexes.
    pub fn ceiling_normals(&self) -> &[Vec3] {
        &self.ceiling_normals
    }

    /// The normal of a span's floor.
    #[inline]
    pub fn floor_normal(&self, span: &Span) -> Vec3 {
        let index = usize::from(span.floor_normal);
        *self.floor_normals.get(index).unwrap_or(&Self::UP)
    }

    /// The normal of a span's ceiling.
    #[inline]
    pub fn ceiling_normal(&self, span: &Span) -> Vec3 {
        let index = usize::from(span.ceiling_normal);
        *self.ceiling_normals.get(index).unwrap_or(&Self::DOWN)
    }
}
