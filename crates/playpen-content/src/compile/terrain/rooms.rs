//! Which room each cell of the maps is in.

use std::collections::{BTreeMap, VecDeque};

use playpen_sim::level::{CELL, RoomId};
use psx_files::Result;
use psx_files::toml::{Entry, Table, Value};

use super::legend::{Form, Ground};
use super::map::{Address, Maps};
use super::{Cells, Side};
use crate::compile::plan::PlanRoom;

/// The most rooms in a level.
const MAX_ROOMS: usize = 128;
/// A room's height, unless it gives one.
const HEIGHT: Cells = Cells(4 * CELL);

/// What a source says of a room.
#[derive(Clone, Debug)]
pub(crate) struct RoomSource<'v> {
    pub name: &'v str,
    pub camera: Option<&'v Value>,
    pub climbing: bool,
    pub(super) plan: PlanRoom<'v>,
}

/// The rooms, and the room of every open cell that is not cut.
#[derive(Default)]
pub(super) struct Rooms<'v> {
    pub list: Vec<RoomSource<'v>>,
    pub of: BTreeMap<Address, RoomId>,
}

impl<'v> Rooms<'v> {
    /// Spreads each room from its marks as far as walls and borders, and then over the borders.
    pub fn read(level: &mut Table<'v>, maps: &Maps<'v>) -> Result<Self> {
        let mut rooms = Self::default();
        let entries = level.named("rooms")?;
        if let Some(extra) = entries.get(MAX_ROOMS) {
            return Err(extra
                .key
                .over_limit("there are too many rooms", format!("keep to {MAX_ROOMS}")));
        }
        for entry in entries {
            entry.value.table(|keys| rooms.add(entry, keys, maps))?;
        }
        if entries.is_empty() {
            let plan = PlanRoom {
                ceiling: -HEIGHT.0,
                ..PlanRoom::default()
            };
            rooms.list.push(RoomSource {
                name: "main",
                camera: None,
                climbing: true,
                plan,
            });
            let ground_floor = open_cells(maps).filter(|(storey, _)| *storey == 0);
            rooms
                .of
                .extend(ground_floor.map(|address| (address, RoomId(0))));
        }
        let mut cells = vec![VecDeque::new(); rooms.list.len()];
        for (address, room) in &rooms.of {
            cells[room.index()].push_back(*address);
        }
        for (room, cells) in cells.into_iter().enumerate() {
            rooms.spread(RoomId::new(room), cells, maps, true);
        }
        match open_cells(maps).find(|address| !rooms.of.contains_key(address)) {
            None => Ok(rooms),
            Some(lost) => Err(maps.error(
                lost,
                "is in no room",
                "put a mark in this part of the map and name it in [rooms], or fill it with #",
            )),
        }
    }

    fn add(&mut self, entry: &'v Entry, keys: &mut Table<'v>, maps: &Maps<'v>) -> Result<()> {
        let room = RoomId::new(self.list.len());
        let at = keys.require("at")?;
        let seeds: Vec<Address> = (maps.points(at, keys)?.iter())
            .map(|point| point.address())
            .collect();
        let storey = seeds.first().map_or(0, |(storey, _)| *storey);
        for seed in &seeds {
            let ground = maps.ground(*seed);
            if !is_open(ground) || ground.border || seed.0 != storey {
                let remedy = "put it on a whole open cell that is no doorway, in one storey only";
                return Err(at.error(format!("room `{}` cannot start here", entry.name), remedy));
            }
            if let Some(other) = self.of.insert(*seed, room).filter(|other| *other != room) {
                return Err(at.error(
                    format!(
                        "nothing parts `{}` from `{}`",
                        entry.name,
                        self.list[other.index()].name
                    ),
                    "close every gap between them with a wall, a doorway (+) or a border (:)",
                ));
            }
        }
        self.spread(room, seeds.into(), maps, false);
        let floor = -maps.storeys[storey].floor - keys.or("floor", Cells(0))?.0;
        self.list.push(RoomSource {
            name: &entry.name,
            camera: keys.value("camera"),
            climbing: keys.or("climbing", true)?,
            plan: PlanRoom {
                floor,
                ceiling: floor - keys.or("height", HEIGHT)?.0,
                look: keys.value("look"),
                ..PlanRoom::default()
            },
        });
        Ok(())
    }

    /// Claims the free cells that can be reached from `edge` over borders only, or over none.
    fn spread(
        &mut self,
        room: RoomId,
        mut edge: VecDeque<Address>,
        maps: &Maps<'v>,
        borders: bool,
    ) {
        while let Some((storey, cell)) = edge.pop_front() {
            for next in Side::ALL.map(|side| (storey, side.of(cell))) {
                let ground = maps.ground(next);
                if is_open(ground) && ground.border == borders && !self.of.contains_key(&next) {
                    self.of.insert(next, room);
                    edge.push_back(next);
                }
            }
        }
    }
}

fn is_open(ground: Ground<'_>) -> bool {
    !matches!(ground.form, Form::Solid | Form::Cut(_))
}

fn open_cells<'m>(maps: &'m Maps<'_>) -> impl Iterator<Item = Address> + 'm {
    maps.storeys.iter().enumerate().flat_map(|(index, storey)| {
        let open = storey
            .squares
            .iter()
            .filter(|(_, square)| is_open(square.ground));
        open.map(move |(cell, _)| (index, *cell))
    })
}
