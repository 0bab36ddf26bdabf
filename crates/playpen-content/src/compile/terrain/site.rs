//! Finding the places that a source gives by marks and cells.

use playpen_sim::level::{CELL, RoomId};
use psx_files::toml::{Table, Value};
use psx_files::{Origin, Result, suggest};
use psx_math::Vec3;

use super::map::{Address, Maps};
use super::rooms::{RoomSource, Rooms};
use super::{Cells, Side, tiles};
use crate::compile::plan::{Plan, Point, Tile};

/// The most places that one `at` may give.
const MAX_PLACES: usize = 1024;

/// A level's maps and the plan made of them.
pub(crate) struct Site<'v> {
    maps: Maps<'v>,
    pub rooms: Vec<RoomSource<'v>>,
    pub plan: Plan<'v>,
}

/// A point on the floor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Location {
    pub floor: Vec3,
    pub room: RoomId,
    storey: usize,
}

/// A point on the map of one storey.
#[derive(Clone, Copy, Debug)]
pub(super) struct MapPoint {
    storey: usize,
    point: Point,
}

impl MapPoint {
    pub fn address(&self) -> Address {
        (self.storey, self.point.map(|c| c.div_euclid(CELL)))
    }

    fn moved(self, [x, z]: Point) -> Self {
        Self {
            point: [self.point[0] + x, self.point[1] + z],
            ..self
        }
    }
}

impl<'v> Maps<'v> {
    /// The points that `at` gives: marks, `[column, row]`, or a list of these.
    pub(super) fn points(&self, at: &Value, keys: &mut Table<'v>) -> Result<Vec<MapPoint>> {
        let storey = keys.within("storey", 0..=self.storeys.len() - 1, 0)?;
        let items = at.read::<&[Value]>().unwrap_or_default();
        let several = items
            .first()
            .is_some_and(|item| item.is_list() || item.is_text());
        let mut points = Vec::new();
        for item in if several {
            items
        } else {
            std::slice::from_ref(at)
        } {
            if item.is_text() {
                points.extend(self.marked(item.read()?, &item.origin)?);
            } else if item.is_list() {
                let [Cells(x), Cells(down)] = item.read()?;
                let point = [x + CELL / 2, self.rows * CELL - CELL / 2 - down];
                points.push(MapPoint { storey, point });
            } else {
                return Err(item.mismatch("a mark in quotes, or [column, row]"));
            }
            if points.len() > MAX_PLACES {
                return Err(
                    at.over_limit("this is too many places", format!("keep to {MAX_PLACES}"))
                );
            }
        }
        Ok(points)
    }

    fn marked(&self, mark: &str, origin: &Origin) -> Result<Vec<MapPoint>> {
        let found = mark
            .trim()
            .parse()
            .ok()
            .and_then(|mark| self.marks.get(&mark));
        let found = found.ok_or_else(|| {
            let known = suggest(mark, self.marks.keys().map(char::to_string));
            let remedy = format!("write it as the second character of a cell, or {known}");
            origin.error(format!("the map has no mark `{mark}`"), remedy)
        })?;
        let middle = |&(storey, cell): &Address| MapPoint {
            storey,
            point: cell.map(|c| c * CELL + CELL / 2),
        };
        Ok(found.iter().map(middle).collect())
    }
}

impl<'v> Site<'v> {
    /// Reads a level's `map`, `storeys`, `legend` and `rooms`.
    pub fn read(level: &mut Table<'v>) -> Result<Self> {
        let maps = Maps::read(level)?;
        let rooms = Rooms::read(level, &maps)?;
        let plan = tiles::plan(&maps, &rooms)?;
        Ok(Self {
            maps,
            rooms: rooms.list,
            plan,
        })
    }

    /// The places given by `at` or `amid`, with `storey` and `shift`; none if both are absent.
    pub fn locate(&self, keys: &mut Table<'v>) -> Result<Vec<Location>> {
        let Some((key, source)) = keys.one_of(["at", "amid"])? else {
            return Ok(Vec::new());
        };
        let mut points = self.maps.points(source, keys)?;
        if key == "amid" {
            let mean = |axis: usize| {
                points
                    .iter()
                    .map(|map_point| map_point.point[axis])
                    .sum::<i32>()
                    / points.len() as i32
            };
            points = vec![MapPoint {
                point: [mean(0), mean(1)],
                ..points[0]
            }];
        }
        let [Cells(right), Cells(down)] = keys.or("shift", [Cells(0); 2])?;
        let shifted = points.iter().map(|point| point.moved([right, -down]));
        self.on_the_ground(shifted, &source.origin)
    }

    /// The places that a mark or a `[column, row]` of the first storey gives, standing alone.
    pub fn locate_bare(&self, at: &'v Value) -> Result<Vec<Location>> {
        let points = self.maps.points(at, &mut Table::empty(at))?;
        self.on_the_ground(points, &at.origin)
    }

    /// The places that have a mark.
    pub fn marked(&self, mark: &str, origin: &Origin) -> Result<Vec<Location>> {
        self.on_the_ground(self.maps.marked(mark, origin)?, origin)
    }

    /// The place so far from `from` along x and z, if the floor there is as high.
    pub fn beside(&self, from: Location, offset: Vec3) -> Option<Location> {
        let start = MapPoint {
            storey: from.storey,
            point: [from.floor.x, from.floor.z],
        };
        let to = self.try_ground(start.moved([offset.x, offset.z]))?;
        (to.floor.y == from.floor.y).then_some(to)
    }

    /// How far it is from `from` toward `side` to where the level floor of its room ends.
    pub fn run_to_wall(&self, from: Location, side: Side) -> i32 {
        let [x, z] = side.step();
        let within = (x * x * from.floor.x + z * z * from.floor.z).rem_euclid(CELL);
        let mut run = if x + z > 0 { CELL - within } else { within };
        let beyond = |run: i32| self.beside(from, Vec3::new(x, 0, z).map(|c| c * (run + CELL / 2)));
        while beyond(run).is_some_and(|location| location.room == from.room) {
            run += CELL;
        }
        run
    }

    fn on_the_ground(
        &self,
        points: impl IntoIterator<Item = MapPoint>,
        source: &Origin,
    ) -> Result<Vec<Location>> {
        let solid = |at: MapPoint| {
            let (_, [column, z]) = at.address();
            let row = self.maps.rows - 1 - z;
            source.error(
                format!("the cell at [{column}, {row}] is solid, or off the map"),
                "choose an open cell; columns and rows count from 0 at the top left",
            )
        };
        let ground = |at| self.try_ground(at).ok_or_else(|| solid(at));
        points.into_iter().map(ground).collect()
    }

    /// The floor of a storey at a point; over a hole, the floor that would be there.
    fn try_ground(&self, MapPoint { storey, point }: MapPoint) -> Option<Location> {
        let tile: &Tile<'_> = self
            .plan
            .tiles_over(point)
            .find(|tile| tile.storey == storey)?;
        let floor = Vec3::new(point[0], tile.floor_at(point), point[1]);
        Some(Location {
            floor,
            room: tile.room,
            storey,
        })
    }
}
