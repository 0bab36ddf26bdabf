//! Dresses a plan's tiles with floors, walls, ceilings and door frames.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};
use playpen_sim::level::Surface;
use psx_files::toml::Value;

use super::style::{Band, Style};
use crate::art::paint::Paint;
use crate::art::shapes::block::Block;
use crate::art::shapes::geometry::{Corner, Geometry, Mass};
use crate::art::shapes::space::{CELL, Tilt, placed, rightward};
use crate::compile::plan::{Cell, Plan, Point, Tile};

/// What is left when neither a cell's style nor its room's gives a paint.
const UNPAINTED: Paint = Paint::plain(Vec3::new(0.85, 0.76, 0.62));
/// The width of the woodwork round a doorway, and how far it stands out from the wall.
const FRAME: [f32; 2] = [230.0, 70.0];

/// The styles of a plan.
pub(crate) struct Looks {
    /// One for each room.
    pub rooms: Vec<Style>,
    /// Those of cells, by the name that their `look` gives.
    pub cells: BTreeMap<String, Style>,
}

impl Looks {
    fn of(&self, look: Option<&Value>) -> Option<&Style> {
        self.cells.get(look?.read::<&str>().ok()?)
    }
}

/// The floors, walls and ceilings of one room.
pub(crate) struct Terrain<'t> {
    plan: &'t Plan<'t>,
    looks: &'t Looks,
    style: &'t Style,
    /// The height of the room's plain floor, from which its bands of wall are measured.
    base: f32,
    capped: BTreeSet<Cell>,
    pub geometry: Geometry,
    /// Its walls and drops, which shade what is beside them.
    pub walls: Vec<Mass>,
}

/// The upright plane over one edge of a tile.
#[derive(Clone, Copy)]
struct Upright {
    edge: [Point; 2],
    ends: [Vec3; 2],
    /// Toward the tile.
    normal: Vec3,
}

/// A height at each end of an edge.
type Heights = [f32; 2];

fn ground([x, z]: Point) -> Vec3 {
    Vec3::new(x as f32, 0.0, z as f32)
}

fn floor_along(tile: &Tile<'_>, edge: [Point; 2]) -> Heights {
    edge.map(|point| -tile.floor_at(point) as f32)
}

/// The part of a convex outline on the side of `height` that `sign` points to.
fn clipped(outline: &[Vec3], height: f32, sign: f32) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (index, a) in outline.iter().enumerate() {
        let b = outline[(index + 1) % outline.len()];
        let [inside_a, inside_b] = [a.y, b.y].map(|y| (y - height) * sign);
        if inside_a >= 0.0 {
            kept.push(*a);
        }
        if inside_a * inside_b < 0.0 {
            kept.push(a.lerp(b, inside_a / (inside_a - inside_b)));
        }
    }
    kept
}

impl<'t> Terrain<'t> {
    pub fn new(plan: &'t Plan<'t>, looks: &'t Looks, room: usize) -> Self {
        Self {
            plan,
            looks,
            style: &looks.rooms[room],
            base: -plan.rooms[room].floor as f32,
            capped: BTreeSet::new(),
            geometry: Geometry::default(),
            walls: Vec::new(),
        }
    }

    pub fn dress(&mut self, tile: &Tile<'_>) {
        if !tile.open_below {
            self.add_floor(tile);
        }
        let ceiling = self.pick(tile.look, |style| style.ceiling);
        if !tile.open_above
            && let Some(paint) = self.lintel(tile).or(ceiling)
        {
            let points = tile.outline().into_iter();
            let outline: Vec<Vec3> = points
                .map(|point| ground(point).with_y(-tile.ceiling as f32))
                .collect();
            self.add_flat(&outline, Vec3::NEG_Y, paint);
        }
        for edge in tile.edges() {
            self.add_edge(tile, edge);
        }
    }

    /// One paint of a cell's style, or else of the room's.
    fn pick(&self, look: Option<&Value>, part: impl Fn(&Style) -> Option<Paint>) -> Option<Paint> {
        self.looks.of(look).and_then(&part).or(part(self.style))
    }

    fn is_indoors(&self) -> bool {
        self.style.ceiling.is_some()
    }

    /// The paint of the woodwork over a tile, if it is a doorway that is lower than its room.
    fn lintel(&self, tile: &Tile<'_>) -> Option<Paint> {
        let is_low = tile.ceiling > self.plan.rooms[tile.room.index()].ceiling;
        if tile.doorway && is_low {
            self.frame_of(tile)
        } else {
            None
        }
    }

    fn frame_of(&self, doorway: &Tile<'_>) -> Option<Paint> {
        self.pick(doorway.look, |style| style.frame)
    }

    fn add_floor(&mut self, tile: &Tile<'_>) {
        let height = |point: Point| ground(point).with_y(-tile.floor_at(point) as f32);
        let outline: Vec<Vec3> = tile.outline().into_iter().map(height).collect();
        let raised = outline.iter().any(|point| point.y > self.base);
        let paint = self.pick(tile.look, |style| {
            let special = match tile.surface {
                surface if surface.has(Surface::WATER) => style.water,
                surface if surface.has(Surface::SLIPPERY) => style.slippery,
                _ if raised => style.ledge,
                _ => None,
            };
            special.or(style.floor)
        });
        let normal = Vec3::new(tile.slope[0] as f32, CELL, tile.slope[1] as f32).normalize();
        self.add_flat(&outline, normal, paint.unwrap_or(UNPAINTED));
    }

    /// Adds a floor, a ceiling or the top of a wall, within one cell.
    fn add_flat(&mut self, outline: &[Vec3], normal: Vec3, paint: Paint) {
        let place = |point: Vec3| Vec2::new(point.x, -point.z) / CELL;
        let middle = outline.iter().sum::<Vec3>() / outline.len() as f32;
        let origin = paint.cells().map_or(place(middle).floor(), |_| Vec2::ZERO);
        let corner = |point: &Vec3| Corner::new(*point, normal, place(*point) - origin);
        self.geometry
            .add(&outline.iter().map(corner).collect::<Vec<_>>(), paint);
    }

    /// Closes whatever of a tile's edge the tiles beyond it leave closed.
    fn add_edge(&mut self, tile: &Tile<'_>, edge: [Point; 2]) {
        let ends = edge.map(ground);
        let along = (ends[1] - ends[0]).normalize();
        let normal = Vec3::new(along.z, 0.0, -along.x);
        let upright = Upright { edge, ends, normal };
        let top = -tile.ceiling as f32;
        let mut bottom = floor_along(tile, edge);
        let mut below: Option<&Tile<'_>> = None;
        for other in self.plan.across(edge) {
            let floor = floor_along(other, edge);
            let ceiling = -other.ceiling as f32;
            if ceiling <= bottom[0].min(bottom[1]) || floor[0].min(floor[1]) >= top {
                continue;
            }
            if other.storey == tile.storey {
                self.add_drop(upright, other, bottom, floor);
            } else {
                self.add_wall(tile, upright, below, bottom, floor);
            }
            bottom = [ceiling; 2];
            below = Some(other);
        }
        self.add_wall(tile, upright, below, bottom, [top; 2]);
    }

    /// Adds the side of the higher floor of `other`.
    fn add_drop(&mut self, upright: Upright, other: &Tile<'_>, bottom: Heights, top: Heights) {
        let paint = self.pick(other.look, |style| {
            style.side.or(style.ledge).or(style.floor)
        });
        let lowest = bottom[0].min(bottom[1]);
        let highest = top[0].max(top[1]);
        if top[0] > bottom[0] || top[1] > bottom[1] {
            let paint = paint.unwrap_or(UNPAINTED);
            // A texture hangs from the top, where a turf or a nosing can be drawn.
            let rows = ((highest - lowest) / CELL).ceil() * CELL;
            let from = paint.cells().map_or(lowest, |cells| highest - rows * cells);
            self.add_band(upright, [bottom, top], paint, [from, highest]);
            self.add_mass(upright, lowest, top[0].min(top[1]));
        }
    }

    /// Adds a stretch of wall. `over` is the opening under it, if it is a lintel.
    fn add_wall(
        &mut self,
        tile: &Tile<'_>,
        upright: Upright,
        over: Option<&Tile<'_>>,
        bottom: Heights,
        top: Heights,
    ) {
        let lowest = bottom[0].min(bottom[1]);
        let highest = top[0].max(top[1]);
        if highest <= lowest {
            return;
        }
        let reveal = self.lintel(tile);
        let own = self.wall_style(tile, upright, over);
        let mut bands = own.map_or(&self.style.wall, |style| &style.wall).clone();
        if reveal.is_some() || bands.is_empty() {
            let paint = reveal.unwrap_or(UNPAINTED);
            let to = None;
            bands = vec![Band { paint, to }];
        }
        if self.is_indoors() {
            // There is no sky to show over a low wall, so the room's own goes on from its top.
            let top = bands.last().and_then(|band| band.to);
            let above = |band: &&Band| top.is_some_and(|top| band.to.is_none_or(|to| to > top));
            bands.extend(self.style.wall.iter().filter(above));
        }
        if lowest < self.base {
            let footing = own.and_then(|style| style.side).or(self.style.side);
            let from = self.base - ((self.base - lowest) / CELL).ceil() * CELL;
            self.add_band(
                upright,
                [bottom, top],
                footing.unwrap_or(bands[0].paint),
                [from, self.base],
            );
        }
        let mut from = self.base;
        for band in bands {
            let to = band.to.map_or(highest, |to| self.base + to);
            self.add_band(upright, [bottom, top], band.paint, [from, to]);
            from = to;
        }
        self.add_mass(upright, lowest, highest.min(from));
        let cap = own.map_or(self.style.cap, |style| style.cap);
        match (over, cap) {
            (Some(doorway), _) if doorway.doorway && !tile.doorway => {
                self.add_frame(upright, doorway)
            }
            (None, Some(cap)) if from < highest => self.add_caps(upright, from, cap),
            _ => {}
        }
    }

    /// The style of the solid cell beyond an edge, or for a lintel that of the wall it is set in.
    fn wall_style(
        &self,
        tile: &Tile<'_>,
        upright: Upright,
        over: Option<&Tile<'_>>,
    ) -> Option<&'t Style> {
        let is_hidden = |style: &Style| style.outside && self.is_indoors();
        let shows = |style: &&Style| !style.wall.is_empty() && !is_hidden(style);
        let walled = |look| self.looks.of(look).filter(shows);
        let Some(opening) = over else {
            return walled(self.plan.wall_look(tile, upright.edge));
        };
        let mut along = (1..=8).map(|cells| shifted(upright.edge, cells));
        let jamb = along.find(|edge| {
            self.plan
                .across(*edge)
                .all(|other| other.storey != tile.storey)
        });
        walled(opening.look).or_else(|| walled(self.plan.wall_look(tile, jamb?)))
    }

    /// Paints what lies between two heights of the wall whose bottom and top are `limits`.
    fn add_band(
        &mut self,
        upright: Upright,
        limits: [Heights; 2],
        paint: Paint,
        [from, to]: [f32; 2],
    ) {
        let Upright { ends, normal, .. } = upright;
        let [bottom, top] = limits;
        let wall = [
            (0, bottom[0]),
            (1, bottom[1]),
            (1, top[1].max(bottom[1])),
            (0, top[0].max(bottom[0])),
        ];
        let wall = wall.map(|(end, y)| ends[end].with_y(y));
        let right = rightward(normal);
        // A diagonal is longer than a cell, but takes as much of a sheet.
        let across = |point: Vec3| point.dot(right) / ends[0].distance(ends[1]);
        let left = across(ends[0]).min(across(ends[1]));
        let (rows, row_height) = match paint.cells() {
            Some(_) => (((to - from) / CELL - 0.01).ceil(), CELL),
            None => (
                ((to - from) / CELL / 1.5).ceil(),
                (to - from) / ((to - from) / CELL / 1.5).ceil(),
            ),
        };
        let place = |point: Vec3| match paint.cells() {
            Some(_) => Vec2::new(across(point) - left + left.round(), (from - point.y) / CELL),
            None => Vec2::new(across(point) - left, (to - point.y) / (to - from)),
        };
        for row in 0..rows as u32 {
            let low = from + row as f32 * row_height;
            let outline = clipped(&clipped(&wall, low, 1.0), (low + row_height).min(to), -1.0);
            let corner = |point: &Vec3| Corner::new(*point, normal, place(*point));
            let corners: Vec<Corner> = outline.iter().map(corner).collect();
            if outline
                .iter()
                .all(|point| (point.y - outline[0].y).abs() <= 1.0)
            {
                continue;
            }
            for first in (1..corners.len() - 1).step_by(2) {
                let rest = &corners[first..corners.len().min(first + 3)];
                self.geometry.add(&[&corners[..1], rest].concat(), paint);
            }
        }
    }

    fn add_mass(&mut self, Upright { ends, normal, .. }: Upright, bottom: f32, top: f32) {
        const DEPTH: f32 = 300.0;
        if top - bottom < 100.0 {
            return;
        }
        let middle = ends[0].midpoint(ends[1]).with_y(bottom.midpoint(top)) - normal * DEPTH;
        let half = Vec3::new(ends[0].distance(ends[1]) / 2.0, (top - bottom) / 2.0, DEPTH);
        self.walls.push(Mass {
            axes: [rightward(normal), Vec3::Y, normal],
            ..Mass::upright(middle, half, 0.0)
        });
    }

    /// Tops the solid cell beyond an edge, and those beside it, which fill the corners.
    fn add_caps(&mut self, upright: Upright, height: f32, paint: Paint) {
        let Upright {
            ends: [a, b],
            normal,
            ..
        } = upright;
        let cell = |point: Vec3| [point.x, point.z].map(|length| (length / CELL).floor() as i32);
        if normal.x != 0.0 && normal.z != 0.0 {
            let apex = a.midpoint(b) - normal * a.distance(b) / 2.0;
            return self.add_flat(
                &[a, b, apex].map(|point| point.with_y(height)),
                Vec3::Y,
                paint,
            );
        }
        for step in [0.0, -1.0, 1.0] {
            let middle = (a.midpoint(b) + (b - a) * step - normal * CELL / 2.0).with_y(height);
            if !self.plan.cells.contains_key(&cell(middle)) && self.capped.insert(cell(middle)) {
                let corner = |(x, z): (f32, f32)| middle + Vec3::new(x, 0.0, z) * CELL / 2.0;
                let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner);
                self.add_flat(&square, Vec3::Y, paint);
            }
        }
    }

    /// Puts woodwork along the top of a doorway's edge, and down each end at which the doorway ends.
    fn add_frame(&mut self, upright: Upright, doorway: &Tile<'_>) {
        let Some(paint) = self.frame_of(doorway) else {
            return;
        };
        let [width, depth] = FRAME;
        let Upright { edge, ends, normal } = upright;
        let floor = floor_along(doorway, edge);
        let top = -doorway.ceiling as f32;
        let along = (ends[1] - ends[0]).normalize();
        let mut add = |base: Vec3, length: f32, height: f32, depth: f32| {
            let size = (along.abs() * length + normal.abs() * depth).with_y(height.max(1.0));
            let at = placed(base + normal * depth / 2.0, Tilt::default(), Vec3::ONE);
            let mut board = Block::plain(size, 0.0, paint).geometry();
            board.masses.clear();
            board
                .polygons
                .retain(|polygon| polygon.facing().dot(normal) > -0.5);
            self.geometry.append(&board, &at);
        };
        add(ends[0].midpoint(ends[1]).with_y(top), CELL, width, depth);
        for (end, way) in [(0, -1), (1, 1)] {
            let mut beside = self.plan.across(shifted(edge, way));
            if !beside.any(|tile| tile.doorway && tile.storey == doorway.storey) {
                let at = ends[end] + along * way as f32 * width / 2.0;
                add(at.with_y(floor[end]), width, top - floor[end], depth);
                add(at.with_y(top), width, width, depth * 1.6);
            }
        }
    }
}

/// An edge moved along itself by so many of its lengths.
fn shifted([a, b]: [Point; 2], by: i32) -> [Point; 2] {
    [a, b].map(|point| [0, 1].map(|axis| point[axis] + (b[axis] - a[axis]) * by))
}
