//! Giving the maps' cells their heights.

use playpen_sim::level::{Bounds, CELL, Half, RoomId};
use psx_files::Result;
use psx_math::Vec3;

use super::Side;
use super::legend::Form;
use super::map::{Address, Maps};
use super::rooms::Rooms;
use crate::compile::plan::{Plan, Tile};

/// The most cells that a room may span on any axis, since its meshes have 16-bit vertices.
const MAX_ROOM_SIDE: i32 = 60;

/// Makes the plan of the maps.
pub(super) fn plan<'v>(maps: &Maps<'v>, rooms: &Rooms<'v>) -> Result<Plan<'v>> {
    let tiler = Tiler { maps, rooms };
    let mut plan = Plan {
        rooms: rooms.list.iter().map(|room| room.plan.clone()).collect(),
        ..Plan::default()
    };
    for (storey, map) in maps.storeys.iter().enumerate() {
        for cell in map.squares.keys() {
            tiler.lay((storey, *cell), &mut plan)?;
        }
    }
    for stack in plan.cells.values_mut() {
        stack.sort_by_key(|tile| maps.storeys[tile.storey].floor);
        tiler.open_holes(stack)?;
        tiler.check_stack(stack)?;
    }
    tiler.bound_rooms(&mut plan)?;
    Ok(plan)
}

struct Tiler<'m, 'v> {
    maps: &'m Maps<'v>,
    rooms: &'m Rooms<'v>,
}

impl<'v> Tiler<'_, 'v> {
    fn lay(&self, address: Address, plan: &mut Plan<'v>) -> Result<()> {
        let (storey, cell) = address;
        let ground = self.maps.ground(address);
        let mut wall_look = None;
        let mut tiles = Vec::new();
        match ground.form {
            Form::Solid => wall_look = ground.look,
            Form::Level | Form::Hole => tiles.extend(self.level(address)),
            Form::Ramp(toward, rise) => tiles.extend(self.ramp(address, toward, rise)?),
            Form::Cut(half) => {
                for half in [half, half.opposite()] {
                    let beside = sides_of(half).map(|side| (storey, side.of(cell)));
                    let like = beside.into_iter().find_map(|address| self.level(address));
                    let half = Some(half);
                    tiles.extend(like.map(|like| Tile { cell, half, ..like }));
                    if like.is_none() {
                        wall_look = ground.look.or(self.maps.ground(beside[0]).look);
                    }
                }
            }
        }
        plan.wall_looks
            .extend(wall_look.map(|look| ((cell, storey), look)));
        if !tiles.is_empty() {
            plan.cells.entry(cell).or_default().extend(tiles);
        }
        Ok(())
    }

    /// The tile of a whole open cell that is no ramp.
    fn level(&self, address: Address) -> Option<Tile<'v>> {
        match self.maps.ground(address).form {
            Form::Ramp(..) => None,
            _ => self.as_if_level(address),
        }
    }

    fn as_if_level(&self, address: Address) -> Option<Tile<'v>> {
        let (storey, cell) = address;
        let room = *self.rooms.of.get(&address)?;
        let ground = self.maps.ground(address);
        let plain = &self.rooms.list[room.index()].plan;
        let floor = plain.floor - ground.floor;
        Some(Tile {
            cell,
            storey,
            room,
            half: None,
            floor,
            slope: [0, 0],
            ceiling: ground.ceiling.map_or(plain.ceiling, |headroom| {
                plain.ceiling.max(floor - headroom)
            }),
            open_below: ground.form == Form::Hole,
            open_above: false,
            doorway: ground.border,
            surface: ground.surface,
            look: ground.look,
        })
    }

    fn ramp(&self, address: Address, toward: Side, rise: Option<i32>) -> Result<Option<Tile<'v>>> {
        let Some(tile) = self.as_if_level(address) else {
            return Ok(None);
        };
        let squares = &self.maps.storeys[tile.storey].squares;
        let symbol = |cell| squares.get(&cell).map(|square| square.symbol);
        let end = |side: Side| {
            let mut cell = side.of(tile.cell);
            let mut passed = 0;
            while symbol(cell) == symbol(tile.cell) {
                cell = side.of(cell);
                passed += 1;
            }
            (self.level((tile.storey, cell)).map(|end| end.floor), passed)
        };
        let (foot, before) = end(toward.opposite());
        let (head, after) = end(toward);
        let (foot, head) = match (rise, foot.zip(head)) {
            (Some(rise), _) => (tile.floor, tile.floor - rise),
            (None, Some(ends)) => ends,
            (None, None) => {
                let remedy = "put level floor at both its ends, or give it a `rise` in [legend]";
                return Err(self
                    .maps
                    .error(address, "is a ramp that joins nothing", remedy));
            }
        };
        let length = before + 1 + after;
        if (head - foot).abs() > length * CELL {
            let remedy = "make it longer: a ramp rises by one cell in one at most";
            return Err(self.maps.error(address, "is too steep a ramp", remedy));
        }
        let [near, far] = [before, before + 1].map(|cells| foot + (head - foot) * cells / length);
        let forward = matches!(toward, Side::North | Side::East);
        let headroom = self.maps.ground(address).ceiling;
        let roof = self.rooms.list[tile.room.index()].plan.ceiling;
        Ok(Some(Tile {
            floor: if forward { near } else { far },
            slope: toward.step().map(|step| step * (far - near)),
            ceiling: headroom.map_or(roof, |headroom| roof.max(near.min(far) - headroom)),
            ..tile
        }))
    }

    /// Raises the ceiling of what lies under each hole to meet it.
    fn open_holes(&self, stack: &mut [Tile<'v>]) -> Result<()> {
        for index in 0..stack.len() {
            let hole = stack[index];
            if !hole.open_below {
                continue;
            }
            let under = |tile: &Tile<'_>| tile.storey != hole.storey && tile.shares_ground(&hole);
            let storey = stack[..index]
                .iter()
                .rfind(|tile| under(tile))
                .map(|tile| tile.storey);
            let below = stack[..index]
                .iter_mut()
                .filter(|tile| under(tile) && Some(tile.storey) == storey);
            let mut halves = 0;
            for tile in below {
                tile.ceiling = hole.floor;
                tile.open_above = true;
                halves += if tile.half == hole.half {
                    2
                } else if hole.half.is_none() {
                    1
                } else {
                    0
                };
            }
            if halves != 2 {
                let remedy = "put open floor of the same shape under it, in the storey below";
                return Err(self.error(&hole, "is a hole over something solid", remedy));
            }
        }
        Ok(())
    }

    fn check_stack(&self, stack: &[Tile<'v>]) -> Result<()> {
        for (index, tile) in stack.iter().enumerate() {
            let headroom = tile.floor_range()[0] - tile.ceiling;
            if headroom < i32::from(!tile.open_above) {
                let remedy = "lower it, give its room more `height`, or put a hole (O) over it";
                return Err(self.error(tile, "has its floor above its ceiling", remedy));
            }
            for lower in &stack[..index] {
                let crossed = |(a, b): (Half, Half)| a != b && a != b.opposite();
                if tile.half.zip(lower.half).is_some_and(crossed) {
                    let remedy = "cut both storeys along the same diagonal here";
                    return Err(self.error(tile, "is cut across the cut below it", remedy));
                }
                let slab = lower.ceiling - tile.floor_range()[1];
                if tile.shares_ground(lower) && slab < i32::from(!lower.open_above) {
                    let remedy =
                        "raise this storey's `floor`, or give the room below less `height`";
                    return Err(self.error(tile, "lies within the storey below", remedy));
                }
            }
        }
        Ok(())
    }

    /// The engine finds a point's room by boxes alone, so no box may hold another room's floor.
    fn bound_rooms(&self, plan: &mut Plan<'v>) -> Result<()> {
        let mut boxes: Vec<Option<Bounds>> = vec![None; plan.rooms.len()];
        let name = |room: RoomId| self.rooms.list[room.index()].name;
        for tile in plan.tiles() {
            let own = tile.bounds();
            let all = boxes[tile.room.index()].map_or(own, |all| all.union(&own));
            boxes[tile.room.index()] = Some(all);
            if all.size().largest() > (MAX_ROOM_SIDE * CELL).unsigned_abs() {
                let cause = format!(
                    "makes `{}` over {MAX_ROOM_SIDE} cells across",
                    name(tile.room)
                );
                return Err(self.error(tile, &cause, "part it into two rooms with a border (:)"));
            }
        }
        let plain = |tile: &&Tile<'_>| {
            tile.half.is_none() && !(tile.doorway || tile.open_above || tile.open_below)
        };
        for tile in plan.tiles().filter(plain) {
            let standing = tile.bounds().middle().with_y(tile.floor_range()[0]) + Vec3::down(-1);
            let holds =
                |room: &RoomId| boxes[room.index()].is_some_and(|bounds| bounds.contains(standing));
            let mut others = (0..boxes.len())
                .map(RoomId::new)
                .filter(|room| *room != tile.room);
            if let Some(other) = others.find(holds).map(name) {
                let cause = format!(
                    "is in `{}`, but within the box round `{other}`",
                    name(tile.room)
                );
                let remedy = format!(
                    "rooms are found by their boxes: part `{other}` into oblong rooms with a border (:)"
                );
                return Err(self.error(tile, &cause, remedy));
            }
        }
        for (room, bounds) in plan.rooms.iter_mut().zip(boxes) {
            room.bounds = bounds.unwrap_or_default();
        }
        Ok(())
    }

    fn error(&self, tile: &Tile<'_>, cause: &str, remedy: impl Into<String>) -> crate::Error {
        self.maps.error((tile.storey, tile.cell), cause, remedy)
    }
}

/// The two sides of a cell that a half of it touches.
fn sides_of(half: Half) -> [Side; 2] {
    match half {
        Half::AlongX => [Side::South, Side::East],
        Half::Low => [Side::South, Side::West],
        Half::AlongZ => [Side::North, Side::West],
        Half::High => [Side::North, Side::East],
    }
}
