//! An arena: one plain room, for trying a rule by itself.

use playpen_sim::level::{Bounds, CELL, Place, RoomId, Surface};
use psx_files::Result;
use psx_files::toml::{Table, Value};
use psx_math::Vec3;

use crate::compile::plan::{Cell, Plan, PlanRoom, Tile};

/// Cells along each side.
const SIDE: i32 = 128;
/// How far the ceiling is over the floor.
const HEIGHT: i32 = 16384;
/// The farthest from 0 that a floor may be.
const MAX_DEPTH: i32 = 1 << 18;
/// The most walls, the most ledges and the most boxes.
const MAX_ITEMS: usize = 1024;
/// How many cells each way from the start are drawn, since a mesh's vertices have 16 bits.
const DRAWN: i32 = 29;

/// A scenario's `[arena]`, with the objects placed in it.
#[derive(Clone, Debug)]
pub struct Arena {
    pub(super) source: Value,
    floor: i32,
    /// Ledges with their floors and then walls; of two on one cell the later counts.
    patches: Vec<([Cell; 2], Option<i32>)>,
    boxes: Vec<Value>,
    start: Option<Place>,
    additions: Value,
}

impl Arena {
    pub(super) fn read(
        keys: &mut Table<'_>,
        start: Option<Place>,
        additions: Value,
    ) -> Result<Self> {
        let floor = keys.within("floor", -MAX_DEPTH..=MAX_DEPTH, 0)?;
        if let Some(source) = keys.value("floor") {
            multiple(source, 128)?;
        }
        let mut patches = Vec::new();
        for ledge in keys.list("ledges", MAX_ITEMS)? {
            let numbers = ledge
                .read()
                .map_err(|_| ledge.mismatch("[x0, z0, x1, z1, y]"));
            let [x0, z0, x1, z1, y]: [&Value; 5] = numbers?;
            let y = y.within(floor - HEIGHT + 1..=MAX_DEPTH)?;
            patches.push((cells([x0, z0, x1, z1])?, Some(y)));
        }
        for wall in keys.list("walls", MAX_ITEMS)? {
            let corners = wall.read().map_err(|_| wall.mismatch("[x0, z0, x1, z1]"))?;
            patches.push((cells(corners)?, None));
        }
        let boxes = keys.list("boxes", MAX_ITEMS)?.to_vec();
        Ok(Self {
            source: keys.source().clone(),
            floor,
            patches,
            boxes,
            start,
            additions,
        })
    }

    pub(crate) fn boxes(&self) -> &[Value] {
        &self.boxes
    }

    /// The scenario's keys that a level's source has too.
    pub(crate) fn additions(&self) -> &Value {
        &self.additions
    }

    /// Where the player is put, or else the middle.
    pub(crate) fn start(&self) -> Place {
        let middle = [SIDE / 2; 2];
        let floor = self.floor_of(middle).unwrap_or(self.floor);
        let position = Vec3::new(middle[0] * CELL, floor - 256, middle[1] * CELL);
        self.start.unwrap_or(Place {
            position,
            ..Place::default()
        })
    }

    pub(crate) fn plan(&self) -> Plan<'static> {
        self.plan_of([0; 2], [SIDE; 2])
    }

    /// The part of the plan about the start.
    pub(crate) fn plan_to_draw(&self) -> Plan<'static> {
        let Vec3 { x, z, .. } = self.start().position;
        let from = [x, z].map(|c| (c / CELL - DRAWN).clamp(0, SIDE - 2 * DRAWN));
        self.plan_of(from, from.map(|c| c + 2 * DRAWN))
    }

    fn floor_of(&self, cell: Cell) -> Option<i32> {
        let covers = |[from, to]: &[Cell; 2]| (0..2).all(|i| (from[i]..to[i]).contains(&cell[i]));
        let patch = self.patches.iter().rfind(|(area, _)| covers(area));
        patch.map_or(Some(self.floor), |(_, floor)| *floor)
    }

    fn plan_of(&self, from: Cell, to: Cell) -> Plan<'static> {
        let ceiling = self.floor - HEIGHT;
        let tile = |cell: Cell| {
            let tile = Tile {
                cell,
                storey: 0,
                room: RoomId(0),
                half: None,
                floor: self.floor_of(cell)?,
                slope: [0, 0],
                ceiling,
                open_below: false,
                open_above: false,
                doorway: false,
                surface: Surface::default(),
                look: None,
            };
            Some((cell, vec![tile]))
        };
        let cells = (from[0]..to[0]).flat_map(|x| (from[1]..to[1]).map(move |z| [x, z]));
        let lowest = self
            .patches
            .iter()
            .filter_map(|(_, floor)| *floor)
            .fold(self.floor, i32::max);
        let bounds = Bounds {
            lo: Vec3::new(from[0] * CELL, ceiling, from[1] * CELL),
            hi: Vec3::new(to[0] * CELL - 1, lowest, to[1] * CELL - 1),
        };
        Plan {
            rooms: vec![PlanRoom {
                bounds,
                floor: self.floor,
                ceiling,
                look: None,
            }],
            cells: cells.filter_map(tile).collect(),
            ..Plan::default()
        }
    }
}

/// The first cell of an area, and the first beyond it.
fn cells([x0, z0, x1, z1]: [&Value; 4]) -> Result<[Cell; 2]> {
    let cell = |edge: &Value| {
        edge.within(0..=SIDE * CELL)?;
        Ok(multiple(edge, CELL)? / CELL)
    };
    let from = [cell(x0)?, cell(z0)?];
    let to = [cell(x1)?, cell(z1)?];
    match (0..2).find(|axis| to[*axis] <= from[*axis]) {
        None => Ok([from, to]),
        Some(axis) => Err([x1, z1][axis].error(
            "this covers no cell",
            "write x0, z0, x1, z1, with x1 above x0 and z1 above z0; x1 and z1 are excluded",
        )),
    }
}

fn multiple(source: &Value, of: i32) -> Result<i32> {
    let number: i32 = source.read()?;
    match number - number.rem_euclid(of) {
        below if below == number => Ok(number),
        below => Err(source.error(
            format!("{number} is not a multiple of {of}"),
            format!("use {below} or {}", below + of),
        )),
    }
}
