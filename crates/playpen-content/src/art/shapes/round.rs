//! Round shapes: balls, turned profiles and bent rods.

use glam::{Vec2, Vec3};

use super::geometry::{AROUND, Corner, Geometry, Mass, grid, pieces};
use super::space::{CELL, circle};
use crate::art::paint::Paint;

/// Neighbouring stretches of a profile are shaded as one curve if the cosine between them is above this.
const SMOOTH: f32 = 0.35;

/// How many sides make something of this radius look round.
pub(crate) fn sides_for(radius: f32) -> u32 {
    match radius {
        ..45.0 => 4,
        ..130.0 => 6,
        ..520.0 => 8,
        ..1100.0 => 10,
        _ => 12,
    }
}

/// The direction of a round shape's `side`, counted from its back by way of +x.
fn spoke(side: u32, sides: u32) -> Vec3 {
    // With few sides a flat one faces front; with many, a seam does, and carries a nose or a button.
    let start = if sides <= 4 { 0.5 } else { 0.0 };
    let way = circle((side as f32 + start) * 360.0 / sides as f32);
    Vec3::new(way.y, 0.0, -way.x)
}

/// How many cells of a texture go round a shape: a number that puts each side within one repeat.
fn repeats(radius: f32, sides: u32) -> f32 {
    let girth = radius * std::f32::consts::TAU / CELL;
    let divisors = (1..=sides).filter(|count| sides.is_multiple_of(*count));
    let nearest = divisors.min_by_key(|count| ((*count as f32 - girth).abs() * 100.0) as u32);
    nearest.unwrap_or(1) as f32
}

/// A ball about the origin.
pub(crate) struct Ball {
    pub radii: Vec3,
    pub sides: u32,
    pub rings: u32,
    /// From 0 for a ball to 1 for a box.
    pub boxy: f32,
    /// The angle from the top at which it ends; 180 for all of it.
    pub down_to: f32,
    pub paint: Paint,
}

impl Ball {
    /// A picture is thrown on it from the front, and its back takes the colour of the picture's
    /// top left corner.
    pub fn geometry(&self) -> Geometry {
        let mut geometry = Geometry::default();
        let around = repeats(self.radii.x.max(self.radii.z), self.sides);
        let tall = self.radii.y * std::f32::consts::PI / CELL * self.down_to / 180.0;
        for (side, ring) in grid(self.sides, self.rings) {
            let mut corners = AROUND.map(|(x, y)| {
                let share = (ring + y) as f32 / self.rings as f32;
                let latitude = circle(share * self.down_to);
                let way = spoke(side + x, self.sides) * latitude.y + Vec3::Y * latitude.x;
                let point = way.lerp(way / way.abs().max_element(), self.boxy);
                let place = match self.paint.cells() {
                    Some(_) => {
                        Vec2::new((side + x) as f32 / self.sides as f32 * around, share * tall)
                    }
                    None => 0.5 - point.truncate() / 2.0,
                };
                Corner::new(point * self.radii, (way / self.radii).normalize(), place)
            });
            let behind = corners.iter().map(|corner| corner.position.z).sum::<f32>() < 1.0;
            if behind && self.paint.cells().is_none() {
                corners
                    .iter_mut()
                    .for_each(|corner| corner.place = Vec2::ZERO);
            }
            geometry.add(&corners, self.paint);
        }
        let bottom = circle(self.down_to).x;
        let half = self.radii * Vec3::new(1.0, (1.0 - bottom) / 2.0, 1.0);
        let even = half.max_element() < half.min_element() * 1.35;
        let core = half * if even { 0.8 } else { 0.7 };
        geometry.masses.push(Mass {
            hides: self.down_to >= 180.0 && self.sides >= 6,
            ..Mass::upright(Vec3::Y * (self.radii.y - half.y), core, 1.0)
        });
        geometry
    }
}

/// A profile of radii and heights, turned about y. Listed from the bottom up, it faces outward.
pub(crate) struct Lathe {
    pub profile: Vec<Vec2>,
    pub sides: u32,
    pub paint: Paint,
    /// What closes its first and its last end.
    pub caps: [Option<Paint>; 2],
    /// Each side is shaded as a flat.
    pub faceted: bool,
}

impl Lathe {
    pub fn geometry(&self) -> Geometry {
        let mut geometry = Geometry::default();
        let profile = &self.profile;
        let widest = profile.iter().map(|point| point.x).fold(1.0, f32::max);
        let length: f32 = profile
            .windows(2)
            .map(|ends| ends[0].distance(ends[1]))
            .sum();
        let places = match self.paint.cells() {
            Some(_) if length < 0.7 * CELL => Vec2::new(repeats(widest, self.sides), length / CELL),
            Some(_) => Vec2::new(repeats(widest, self.sides), pieces(length)),
            None => Vec2::ONE,
        };
        let outward = |index: usize| {
            let ends = profile.get(index..index.checked_add(2)?)?;
            (ends[0] - ends[1]).perp().try_normalize()
        };
        let mut gone = 0.0;
        for (index, ends) in profile.windows(2).enumerate() {
            let Some(own) = outward(index) else { continue };
            let normals = [index.wrapping_sub(1), index + 1].map(|other| {
                let other = outward(other).filter(|other| other.dot(own) > SMOOTH);
                (own + other.unwrap_or(own)).normalize()
            });
            let stretch = ends[0].distance(ends[1]);
            let count = if self.paint.sheet.is_some() {
                pieces(stretch)
            } else {
                pieces(stretch / 2.0)
            };
            for (side, piece) in grid(self.sides, count as u32) {
                let flat =
                    (spoke(side, self.sides) + spoke(side + 1, self.sides)).normalize_or_zero();
                let corner = |(x, y): (u32, u32)| {
                    let share = (piece + y) as f32 / count;
                    let point = ends[0].lerp(ends[1], share);
                    let normal = normals[0].lerp(normals[1], share);
                    let way = spoke(side + x, self.sides);
                    let place = Vec2::new(
                        (side + x) as f32 / self.sides as f32,
                        1.0 - (gone + stretch * share) / length,
                    );
                    let normal =
                        if self.faceted { flat } else { way } * normal.x + Vec3::Y * normal.y;
                    Corner::new(way * point.x + Vec3::Y * point.y, normal, place * places)
                };
                geometry.add(&AROUND.map(corner), self.paint);
            }
            gone += stretch;
        }
        let ends = [(profile[0], -1.0), (profile[profile.len() - 1], 1.0)];
        for ((end, up), paint) in ends.into_iter().zip(self.caps) {
            if let Some(paint) = paint {
                let rim =
                    (0..self.sides).map(|side| spoke(side, self.sides) * end.x + Vec3::Y * end.y);
                cap(&mut geometry, &rim.collect::<Vec<_>>(), Vec3::Y * up, paint);
            }
        }
        geometry.masses.push(self.mass());
        geometry
    }

    /// A drum as tall as it is, of its mean radius.
    fn mass(&self) -> Mass {
        let rise = |ends: &[Vec2]| (ends[1].y - ends[0].y).max(0.0);
        let stretches = || self.profile.windows(2);
        let height = stretches().map(rise).sum::<f32>().max(1.0);
        let area: f32 = stretches()
            .map(|ends| rise(ends) * ends[0].x.midpoint(ends[1].x))
            .sum();
        let bottom = self
            .profile
            .iter()
            .map(|point| point.y)
            .fold(f32::MAX, f32::min);
        let radius = (area / height * 0.8).max(1.0);
        let half = Vec3::new(radius, height / 2.0, radius);
        Mass::upright(Vec3::Y * (bottom + half.y), half, 0.7)
    }
}

/// Closes a convex `rim` with strips. A sheet is laid on it from above.
fn cap(geometry: &mut Geometry, rim: &[Vec3], normal: Vec3, paint: Paint) {
    let radius = rim
        .iter()
        .map(|point| point.with_y(0.0).length())
        .fold(1.0, f32::max);
    let scale = paint
        .cells()
        .map_or(1.0, |cells| (radius * 2.0 / CELL).min(cells));
    let corner = |index: usize| {
        let place = Vec2::new(-rim[index].x, rim[index].z) / radius / 2.0 + 0.5;
        Corner::new(rim[index], normal, place * scale)
    };
    for near in 0..(rim.len() - 1) / 2 {
        let far = rim.len() - 1 - near;
        geometry.add(&[near, near + 1, far - 1, far].map(corner), paint);
    }
}

/// A rod through some points, with a radius at each.
pub(crate) struct Rod {
    pub path: Vec<(Vec3, f32)>,
    pub sides: u32,
    pub ends: Ends,
    pub paint: Paint,
}

/// How a rod ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ends {
    Flat,
    Round,
    Open,
    /// Its last point is its first, and it has none.
    Joined,
}

impl Rod {
    pub fn geometry(&self) -> Geometry {
        let mut geometry = Geometry::default();
        let path = &self.path;
        let last = self.path.len() - 1;
        let stretch = |index: usize| (path[index + 1].0 - path[index].0).normalize_or(Vec3::Y);
        let way = |index: usize| match (index % last, self.ends) {
            (0, Ends::Joined) => (stretch(0) + stretch(last - 1)).normalize_or(Vec3::Y),
            (0, _) => stretch(index.min(last - 1)),
            _ => (stretch(index - 1) + stretch(index)).normalize_or(Vec3::Y),
        };
        let (_, first_radius) = path[0];
        let around = self
            .paint
            .cells()
            .map_or(1.0, |_| repeats(first_radius, self.sides));
        let length: f32 = path
            .windows(2)
            .map(|ends| ends[0].0.distance(ends[1].0))
            .sum();
        let scale = self.paint.cells().map_or(length.max(1.0), |_| CELL);
        let mut across = if way(0).y.abs() > 0.9 {
            Vec3::Z
        } else {
            Vec3::Y
        };
        let mut rings = Vec::<Vec<Corner>>::new();
        let mut gone = 0.0;
        for (index, (point, radius)) in path.iter().copied().enumerate() {
            gone += point.distance(path[index.saturating_sub(1)].0);
            across = across
                .reject_from(way(index))
                .normalize_or(way(index).any_orthonormal_vector());
            let corner = |side: u32| {
                let spoke = spoke(side, self.sides);
                let normal = across * spoke.z + across.cross(way(index)) * spoke.x;
                let place = Vec2::new(side as f32 / self.sides as f32 * around, gone / scale);
                Corner::new(point + normal * radius, normal, place)
            };
            rings.push((0..=self.sides).map(corner).collect());
        }
        for (index, pair) in rings.windows(2).enumerate() {
            let (from, thick) = path[index];
            let (to, thin) = path[index + 1];
            let count =
                pieces(from.distance(to) / if self.paint.sheet.is_some() { 1.0 } else { 2.0 });
            for (side, piece) in grid(self.sides, count as u32) {
                let corner = |(x, y): (u32, u32)| {
                    let side = (side + x) as usize;
                    pair[0][side].lerp(pair[1][side], (piece + y) as f32 / count)
                };
                geometry.add(&AROUND.map(corner), self.paint);
            }
            if last == 1 {
                let (x, z) = stretch(index).any_orthonormal_pair();
                let radius = thick.midpoint(thin).max(1.0) * 0.8;
                let half = Vec3::new(radius, from.distance(to).max(1.0) / 2.0, radius);
                geometry.masses.push(Mass {
                    axes: [x, stretch(index), z],
                    ..Mass::upright(from.midpoint(to), half, 0.8)
                });
            }
        }
        for (index, outward) in [(0, -way(0)), (last, way(last))] {
            self.close(&mut geometry, &rings[index], path[index], outward);
        }
        geometry
    }

    fn close(
        &self,
        geometry: &mut Geometry,
        ring: &[Corner],
        (point, radius): (Vec3, f32),
        outward: Vec3,
    ) {
        match self.ends {
            Ends::Flat => {
                let rim: Vec<Vec3> = ring[1..].iter().map(|corner| corner.position).collect();
                cap(geometry, &rim, outward, self.paint);
            }
            Ends::Round => {
                for pair in ring.windows(2) {
                    let tip = Corner::new(point + outward * radius * 0.65, outward, pair[0].place);
                    geometry.add(&[pair[0], pair[1], tip], self.paint);
                }
            }
            Ends::Open | Ends::Joined => {}
        }
    }
}
