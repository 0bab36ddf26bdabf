//! Painted polygons before they are lit, and what goes with them.

use glam::{Affine3, Vec2, Vec3};
use playpen_sim::level::Blend;

use super::space::CELL;
use crate::art::paint::{Colour, Paint, SheetId};

/// A corner of a polygon.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    /// Its place on the sheet, from 0 to 1.
    pub place: Vec2,
    pub colour: Colour,
}

impl Corner {
    pub fn new(position: Vec3, normal: Vec3, place: Vec2) -> Self {
        Self {
            position,
            normal,
            place,
            colour: Vec3::ONE,
        }
    }

    pub fn lerp(self, to: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(to.position, share),
            normal: self.normal.lerp(to.normal, share),
            place: self.place.lerp(to.place, share),
            colour: self.colour.lerp(to.colour, share),
        }
    }
}

/// How a polygon is drawn, besides its paint.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Finish {
    /// Light and shadow leave it alone.
    pub glows: bool,
    pub two_sided: bool,
    pub blend: Option<Blend>,
}

/// A triangle or a quad, seen from the side that its corners' normals point to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Polygon {
    /// In order round the outline, either way.
    corners: [Corner; 4],
    count: u8,
    pub sheet: Option<SheetId>,
    pub finish: Finish,
    /// The index of the [`Mass`] whose skin it is, and which therefore does not shade it.
    pub mass: Option<u32>,
}

impl Polygon {
    /// Paints three or four corners, merging any that coincide. Gives none if that leaves no area.
    ///
    /// For a texture their places count cells, and are brought within one repeat.
    pub fn new(outline: &[Corner], paint: Paint) -> Option<Self> {
        let mut polygon = Self {
            corners: [Corner::default(); 4],
            count: 0,
            sheet: paint.sheet,
            finish: Finish::default(),
            mass: None,
        };
        for (index, corner) in outline.iter().enumerate().take(4) {
            let next = outline[(index + 1) % outline.len()];
            if corner.position.distance_squared(next.position) > 0.25 {
                polygon.corners[usize::from(polygon.count)] = Corner {
                    colour: corner.colour * paint.colour,
                    ..*corner
                };
                polygon.count += 1;
            }
        }
        if let Some(cells) = paint.cells() {
            let places = polygon.corners().iter().map(|corner| corner.place / cells);
            let least = places.clone().fold(Vec2::MAX, Vec2::min);
            let span = places.fold(Vec2::MIN, Vec2::max) - least;
            let start = (least - (least + 0.001).floor())
                .min(1.0 - span)
                .max(Vec2::ZERO);
            for corner in polygon.corners_mut() {
                corner.place = start + (corner.place / cells - least) / span.max(Vec2::ONE);
            }
        }
        (polygon.count >= 3).then_some(polygon)
    }

    /// A piece of this polygon, with three or four corners that lie on it.
    pub fn piece(&self, outline: &[Corner]) -> Self {
        let mut piece = *self;
        piece.corners[..outline.len()].copy_from_slice(outline);
        piece.count = outline.len() as u8;
        piece
    }

    pub fn corners(&self) -> &[Corner] {
        &self.corners[..self.count.into()]
    }

    pub fn corners_mut(&mut self) -> &mut [Corner] {
        &mut self.corners[..self.count.into()]
    }

    pub fn middle(&self) -> Vec3 {
        self.corners()
            .iter()
            .map(|corner| corner.position)
            .sum::<Vec3>()
            / f32::from(self.count)
    }

    /// Perpendicular to it by the order of its corners, and twice as long as its area.
    pub fn winding(&self) -> Vec3 {
        let at = |index: usize| self.corners[index % usize::from(self.count)].position;
        (at(2) - at(0)).cross(at(3) - at(1))
    }

    /// The unit vector toward the side from which it is seen.
    pub fn facing(&self) -> Vec3 {
        let winding = self.winding();
        let normals = self.corners().iter().map(|corner| corner.normal);
        winding.normalize_or_zero() * winding.dot(normals.sum()).signum()
    }
}

/// A rounded box that stands for a shape in casting shade.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mass {
    pub middle: Vec3,
    /// Its three unit axes.
    pub axes: [Vec3; 3],
    pub half: Vec3,
    /// The radius of its edges, as a share of its least half size.
    pub roundness: f32,
    /// It lies wholly within its shape, so that whatever is inside it cannot be seen.
    pub hides: bool,
}

impl Mass {
    pub fn upright(middle: Vec3, half: Vec3, roundness: f32) -> Self {
        Self {
            middle,
            axes: Vec3::AXES,
            half,
            roundness,
            hides: false,
        }
    }

    /// How far outside it `point` is; negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        let from = point - self.middle;
        let [x, y, z] = self.axes;
        let radius = self.roundness * self.half.min_element();
        let beyond = Vec3::new(from.dot(x), from.dot(y), from.dot(z)).abs() - self.half + radius;
        beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0) - radius
    }

    /// Half the size of the upright box round it.
    pub fn reach(&self) -> Vec3 {
        let [x, y, z] = self.axes.map(Vec3::abs);
        x * self.half.x + y * self.half.y + z * self.half.z
    }
}

/// A light that is baked into what is near it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lamp {
    pub position: Vec3,
    pub colour: Colour,
    pub reach: f32,
}

/// The least and greatest corners of an upright box.
pub(crate) type Extent = [Vec3; 2];

pub(crate) fn extent(points: impl IntoIterator<Item = Vec3>) -> Option<Extent> {
    let each = points.into_iter().map(|point| [point, point]);
    each.reduce(|[least, most], [point, _]| [least.min(point), most.max(point)])
}

/// All that a prop, a body part or a room is made of.
#[derive(Clone, Debug, Default)]
pub(crate) struct Geometry {
    pub polygons: Vec<Polygon>,
    pub masses: Vec<Mass>,
    pub lamps: Vec<Lamp>,
    /// What it collides by.
    pub solids: Vec<Extent>,
}

impl Geometry {
    pub fn add(&mut self, outline: &[Corner], paint: Paint) {
        self.polygons.extend(Polygon::new(outline, paint));
    }

    /// Adds a flat rectangle from its top left corner, cut into faces of about a cell.
    ///
    /// A picture is stretched over it, and a texture repeats a whole number of times if it is long.
    pub fn add_panel(&mut self, from: Vec3, across: Vec3, down: Vec3, normal: Vec3, paint: Paint) {
        let size = Vec2::new(across.length(), down.length());
        let pieces = size.map(pieces);
        let places = match paint.cells() {
            Some(_) => Vec2::select(size.cmplt(Vec2::splat(0.7 * CELL)), size / CELL, pieces),
            None => Vec2::ONE,
        };
        for (column, row) in grid(pieces.x as u32, pieces.y as u32) {
            let corner = |(x, y): (u32, u32)| {
                let share = Vec2::new((column + x) as f32, (row + y) as f32) / pieces;
                Corner::new(
                    from + across * share.x + down * share.y,
                    normal,
                    share * places,
                )
            };
            self.add(&AROUND.map(corner), paint);
        }
    }

    /// Adds a copy of `other`, transformed.
    pub fn append(&mut self, other: &Self, transform: &Affine3) {
        let for_normals = transform.matrix3.inverse().transpose();
        let first_mass = self.masses.len() as u32;
        self.polygons.extend(other.polygons.iter().map(|polygon| {
            let mut polygon = *polygon;
            polygon.mass = polygon.mass.map(|mass| first_mass + mass);
            for corner in polygon.corners_mut() {
                corner.position = transform.transform_point3(corner.position);
                corner.normal = (for_normals * corner.normal).normalize_or(Vec3::Y);
            }
            polygon
        }));
        self.masses.extend(other.masses.iter().map(|mass| {
            let axes = mass.axes.map(|axis| transform.matrix3 * axis);
            Mass {
                middle: transform.transform_point3(mass.middle),
                axes: axes.map(Vec3::normalize_or_zero),
                half: mass.half * Vec3::from(axes.map(Vec3::length)),
                ..*mass
            }
        }));
        self.lamps.extend(other.lamps.iter().map(|lamp| Lamp {
            position: transform.transform_point3(lamp.position),
            ..*lamp
        }));
        self.solids.extend(other.solids.iter().filter_map(|ends| {
            let corner = |i: usize| Vec3::new(ends[i & 1].x, ends[i >> 1 & 1].y, ends[i >> 2].z);
            extent((0..8).map(|index| transform.transform_point3(corner(index))))
        }));
    }

    /// The box round its polygons.
    pub fn extent(&self) -> Option<Extent> {
        let corners = self.polygons.iter().flat_map(Polygon::corners);
        extent(corners.map(|corner| corner.position))
    }

    /// Drops the polygons that lie inside another shape.
    pub fn drop_hidden(&mut self) {
        let hiding = || (0..).zip(&self.masses).filter(|(_, mass)| mass.hides);
        let hiding: Vec<(u32, &Mass)> = hiding().collect();
        self.polygons.retain(|polygon| {
            !hiding.iter().any(|(index, mass)| {
                let inside =
                    |corner: &Corner| mass.distance(corner.position + corner.normal * 2.0) < 1.0;
                polygon.mass != Some(*index)
                    && polygon.corners().iter().all(inside)
                    && mass.distance(polygon.middle() + polygon.facing() * 3.0) < 0.0
            })
        });
    }
}

/// The corners of a square of a grid, in order round it.
pub(crate) const AROUND: [(u32, u32); 4] = [(0, 0), (1, 0), (1, 1), (0, 1)];

/// Every column and row.
pub(crate) fn grid(columns: u32, rows: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)))
}

/// How many faces a length is cut into. The console's textures bend on much more than a cell.
pub(crate) fn pieces(length: f32) -> f32 {
    (length / CELL - 0.1).round().max(1.0)
}
