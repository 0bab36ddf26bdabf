//! A coarse map of a level: the places where the player can stand, and the ways between them.
//!
//! It only steers the search, and may be wrong. Every move is tried in the real game before it is kept.

mod field;
mod gait;
mod layout;
mod leaps;
mod links;
mod nodes;

use std::ops::Range;

use playpen_sim::level::{Bounds, CELL, ObjectId};
use playpen_sim::{Game, Level};
use psx_math::Vec3;

pub use field::{Field, Limits, Seed};
pub use gait::{Arc, Gait};
pub use layout::{DOOR_TIME, Layout, is_door, is_loose, is_step, placed};

use crate::geometry::flat_distance;

/// The eight ways out of a column, as steps in x and z. The even ones follow the axes.
const COMPASS: [(i32, i32); 8] = [
    (0, 1),
    (1, 1),
    (1, 0),
    (1, -1),
    (0, -1),
    (-1, -1),
    (-1, 0),
    (-1, 1),
];
/// A larger level is mapped more coarsely, to bound the map's memory.
const MOST_COLUMNS: i64 = 400_000;

/// The effort of getting somewhere, as the distance that could be run with it.
pub type Cost = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    const NONE: Self = Self(u32::MAX);

    pub fn index(self) -> usize {
        self.0 as usize
    }

    fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

/// One floor of one column.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// The middle of the column, on the floor.
    pub position: Vec3,
    pub ceiling: i32,
    /// How much lower the floor is half a column on, along x and along z.
    slope: [i16; 2],
    pub footing: Footing,
    /// The object that must be opened, moved or shown before it can be stood on.
    pub gate: Option<ObjectId>,
    /// What crossing it costs besides its width.
    pub toll: u16,
    /// How many columns lie between it and the nearest wall or edge.
    pub clearance: u8,
    /// Standing here does harm, so it is better jumped over.
    pub harmful: bool,
    pub slippery: bool,
    climbable: bool,
    by_wall: bool,
    /// The neighbours that it can walk to and back from, by the [`COMPASS`].
    walks: [NodeId; 8],
}

/// What a node's floor is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    Terrain,
    Top(ObjectId),
    Springboard(ObjectId, i32),
    /// A mover, at times. `calls` if it comes here without being ridden.
    Deck {
        mover: ObjectId,
        calls: bool,
        pace: i32,
    },
}

impl Footing {
    pub fn object(self) -> Option<ObjectId> {
        match self {
            Self::Terrain => None,
            Self::Top(id) | Self::Springboard(id, _) | Self::Deck { mover: id, .. } => Some(id),
        }
    }

    pub fn mover(self) -> Option<ObjectId> {
        match self {
            Self::Deck { mover, .. } => Some(mover),
            _ => None,
        }
    }
}

/// A one-way passage that takes more than walking.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub from: NodeId,
    pub to: NodeId,
    pub kind: Passage,
    cost: Cost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passage {
    Climb,
    Drop,
    Jump,
    /// The flight from a springboard.
    Toss,
    /// Standing on a mover while it rises or sinks.
    Ride,
    /// A rise that needs a step of boxes first.
    Stack,
}

#[derive(Debug)]
pub struct Map {
    pub layout: Layout,
    /// The side of a column.
    pub pitch: i32,
    corner: Vec3,
    /// Columns along x.
    width: i32,
    /// Columns along z.
    depth: i32,
    /// Where each column's nodes begin.
    first_node: Vec<u32>,
    nodes: Vec<Node>,
    /// In the order of the nodes that they lead to.
    links: Vec<Link>,
    first_link: Vec<u32>,
}

impl std::ops::Index<NodeId> for Map {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl Map {
    pub fn new(level: &Level, layout: Layout) -> Self {
        let bounds = level.grid.bounds();
        let size_at = |pitch: i32| (bounds.size().x / pitch + 1, bounds.size().z / pitch + 1);
        let fits = |pitch: &i32| {
            let (width, depth) = size_at(*pitch);
            i64::from(width) * i64::from(depth) <= MOST_COLUMNS
        };
        let pitch = [CELL / 4, CELL / 2].into_iter().find(fits).unwrap_or(CELL);
        let (width, depth) = size_at(pitch);
        let mut map = Self {
            layout,
            pitch,
            corner: bounds.lo.flat(),
            width,
            depth,
            first_node: Vec::new(),
            nodes: Vec::new(),
            links: Vec::new(),
            first_link: Vec::new(),
        };
        nodes::lay(&mut map, level);
        links::join(&mut map, level);
        map
    }

    pub fn gait(&self) -> &Gait {
        &self.layout.gait
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// The nodes of the column that holds `point`.
    pub fn under(&self, point: Vec3) -> impl Iterator<Item = NodeId> + use<> {
        self.column(self.address(point)).map(NodeId)
    }

    /// The nodes of the columns that `area` touches.
    pub fn within(&self, area: Bounds) -> impl Iterator<Item = NodeId> {
        self.addresses(area)
            .flat_map(|address| self.column(address).map(NodeId))
    }

    /// The nodes of the columns up to `radius` from `point` along x and z.
    pub fn around(&self, point: Vec3, radius: i32) -> impl Iterator<Item = NodeId> {
        self.within(Bounds::cube(radius).shifted(point))
    }

    /// The nodes that could stand for where the player is, each with how far off it is.
    pub fn footholds(&self, game: &Game, radius: i32) -> impl Iterator<Item = (NodeId, i32)> {
        let player = game.player();
        let gait = *self.gait();
        let feet = player.position().with_y(player.floor());
        let support = player.standing_on();
        let origin = player.position().y;
        self.around(feet, radius).filter_map(move |id| {
            let node = &self[id];
            let misfit = if gait.floats {
                2 * (origin - origin.clamp(node.ceiling, node.position.y)).abs()
            } else {
                (node.position.y - feet.y).abs()
            };
            let fits = match node.footing.mover() {
                Some(mover) => support == Some(mover) && misfit < 600,
                None => misfit < 300 + radius / 4,
            };
            fits.then(|| (id, flat_distance(node.position, feet) + 2 * misfit))
        })
    }

    /// The nodes that the player could get to, by index.
    pub fn reachable(&self, game: &Game) -> Vec<bool> {
        let mut onward: Vec<&Link> = self.links.iter().collect();
        onward.retain(|link| link.kind != Passage::Stack);
        onward.sort_by_key(|link| link.from);
        let mut seen = vec![false; self.len()];
        let mut open: Vec<NodeId> = self.footholds(game, self.pitch).map(|(id, _)| id).collect();
        while let Some(id) = open.pop() {
            if self[id].gate.is_none() && !seen[id.index()] {
                seen[id.index()] = true;
                let rest = &onward[onward.partition_point(|link| link.from < id)..];
                let links = rest.iter().take_while(|link| link.from == id);
                open.extend(links.map(|link| link.to));
                open.extend(self[id].walks.iter().filter_map(|next| next.some()));
            }
        }
        seen
    }

    /// Whether a straight line from `from`, which is on `start`, keeps to nodes that `accept` passes.
    pub fn is_straight_walk(
        &self,
        (start, from): (NodeId, Vec3),
        end: NodeId,
        accept: impl Fn(&Node) -> bool,
    ) -> bool {
        let line = (self[end].position - from).flat();
        let samples = (line.largest() as i32 / (self.pitch * 3 / 4)) + 1;
        let mut id = start;
        let (mut x, mut z) = self.address(self[start].position);
        for sample in 1..=samples {
            let (next_x, next_z) = self.address(from + line.map(|c| c * sample / samples));
            while (x, z) != (next_x, next_z) {
                let dx = (next_x - x).signum();
                let dz = (next_z - z).signum();
                let way = COMPASS.iter().position(|step| *step == (dx, dz));
                match self[id].walks[way.unwrap_or(0)].some() {
                    Some(beyond) if accept(&self[beyond]) => id = beyond,
                    _ => return false,
                }
                x += dx;
                z += dz;
            }
        }
        id == end
    }

    fn address(&self, point: Vec3) -> (i32, i32) {
        let within = point - self.corner;
        let shift = self.pitch.trailing_zeros();
        (within.x >> shift, within.z >> shift)
    }

    fn addresses(&self, area: Bounds) -> impl Iterator<Item = (i32, i32)> + use<> {
        let (lo_x, lo_z) = self.address(area.lo);
        let (hi_x, hi_z) = self.address(area.hi);
        let rows = lo_z.max(0)..=hi_z.min(self.depth - 1);
        (lo_x.max(0)..=hi_x.min(self.width - 1))
            .flat_map(move |x| rows.clone().map(move |z| (x, z)))
    }

    fn middle_of(&self, (x, z): (i32, i32)) -> Vec3 {
        self.corner + Vec3::new(2 * x + 1, 0, 2 * z + 1) * (self.pitch / 2)
    }

    fn column_index(&self, (x, z): (i32, i32)) -> Option<usize> {
        ((0..self.width).contains(&x) && (0..self.depth).contains(&z))
            .then(|| (x * self.depth + z) as usize)
    }

    fn column(&self, address: (i32, i32)) -> Range<u32> {
        self.column_index(address)
            .map_or(0..0, |at| self.first_node[at]..self.first_node[at + 1])
    }
}
