//! Shapes with flat sides: boxes with softened edges, cards and slabs.

use glam::{Vec2, Vec3};

use super::geometry::{Corner, Geometry, Mass, extent, pieces};
use super::space::{CELL, rightward};
use crate::art::paint::Paint;

/// A box whose base is centred on the origin.
pub(crate) struct Block {
    pub size: Vec3,
    /// How much is cut off each edge. The cut is shaded as if round.
    pub round: f32,
    /// The size of its top over that of its base, along x and z.
    pub taper: Vec2,
    pub edges: Paint,
    /// Right and left, top and bottom, front and back.
    pub sides: [[Paint; 2]; 3],
}

impl Block {
    pub fn plain(size: Vec3, round: f32, paint: Paint) -> Self {
        Self {
            size,
            round,
            taper: Vec2::ONE,
            edges: paint,
            sides: [[paint; 2]; 3],
        }
    }

    pub fn geometry(&self) -> Geometry {
        let half = self.size / 2.0;
        let round = self.round.clamp(0.0, half.min_element());
        let inner = half - round;
        let mut geometry = Geometry::default();
        for (axis, paints) in Vec3::AXES.into_iter().zip(self.sides) {
            for (normal, paint) in [axis, -axis].into_iter().zip(paints) {
                let across = rightward(normal) * inner;
                let down = if axis == Vec3::Y {
                    Vec3::Z
                } else {
                    Vec3::NEG_Y
                } * inner;
                let from = normal * half - across - down;
                geometry.add_panel(from, across * 2.0, down * 2.0, normal, paint);
            }
        }
        if round > 0.0 {
            self.add_edges(&mut geometry, inner, round);
        }
        for corner in geometry
            .polygons
            .iter_mut()
            .flat_map(|polygon| polygon.corners_mut())
        {
            corner.position.y += half.y;
            let scale = Vec2::ONE.lerp(self.taper, corner.position.y / self.size.y);
            corner.position *= Vec3::new(scale.x, 1.0, scale.y);
        }
        let narrowest = self.taper.min(Vec2::ONE).midpoint(Vec2::ONE);
        let core = half * Vec3::new(narrowest.x, 1.0, narrowest.y);
        geometry.masses.push(Mass {
            hides: self.taper == Vec2::ONE,
            ..Mass::upright(
                Vec3::Y * half.y,
                core,
                (round * 2.0 / core.min_element()).min(1.0),
            )
        });
        geometry
    }

    fn add_edges(&self, geometry: &mut Geometry, inner: Vec3, round: f32) {
        let corner = |signs: Vec3, axis: Vec3, place: Vec2| {
            Corner::new(signs * (inner + axis * round), signs * axis, place)
        };
        let width = round / CELL;
        for index in 0..8 {
            let signs = Vec3::from([1, 2, 4].map(|bit| if index & bit == 0 { -1.0 } else { 1.0 }));
            let tip = Vec3::AXES.map(|axis| corner(signs, axis, axis.truncate() * width));
            geometry.add(&tip, self.edges);
            for along in (0..3).filter(|axis| signs[*axis] < 0.0) {
                let far = signs + Vec3::AXES[along] * 2.0;
                let count = pieces(inner[along] * 2.0);
                let length = (inner[along] * 2.0 / CELL).min(count);
                let rail = |side: usize, piece: f32| {
                    let axis = Vec3::AXES[(along + 1 + side) % 3];
                    let place = Vec2::new(0.0, side as f32 * width);
                    corner(signs, axis, place)
                        .lerp(corner(far, axis, place.with_x(length)), piece / count)
                };
                for piece in (0..count as u32).map(|piece| piece as f32) {
                    let strip = [(0, piece), (0, piece + 1.0), (1, piece + 1.0), (1, piece)];
                    geometry.add(&strip.map(|(side, piece)| rail(side, piece)), self.edges);
                }
            }
        }
    }
}

/// A rectangle about the origin that faces +z.
pub(crate) fn card(size: Vec2, paint: Paint) -> Geometry {
    let across = Vec3::NEG_X * size.x;
    let down = Vec3::NEG_Y * size.y;
    let mut geometry = Geometry::default();
    geometry.add_panel(-(across + down) / 2.0, across, down, Vec3::Z, paint);
    geometry
}

/// An outline in x and y, given a `thickness` along z, and swelling by `puff` at its middle.
///
/// All of the outline must be in sight from the mean of its points.
pub(crate) fn slab(
    outline: &[Vec2],
    thickness: f32,
    puff: f32,
    [edge, face]: [Paint; 2],
) -> Geometry {
    let mut geometry = Geometry::default();
    let Some([least, most]) = extent(outline.iter().map(|point| point.extend(0.0))) else {
        return geometry;
    };
    let middle = outline.iter().sum::<Vec2>() / outline.len() as f32;
    let size = (most - least).truncate().max(Vec2::ONE);
    let scale = if face.cells().is_some() {
        Vec2::splat(CELL).max(size)
    } else {
        size
    };
    let point = |index: usize| outline[index % outline.len()];
    for side in [1.0, -1.0] {
        let corner = |point: Vec2, swell: f32| {
            let normal = ((point - middle) / size * (puff * 4.0 / size.min_element())).extend(side);
            let place = (most.truncate() - point) / scale;
            Corner::new(
                point.extend(side * (thickness / 2.0 + swell)),
                normal.normalize(),
                place,
            )
        };
        let stride = if puff > 0.0 { 1 } else { 2 };
        for first in (0..outline.len()).step_by(stride) {
            let rim = (first..=(first + stride).min(outline.len()))
                .map(|index| corner(point(index), 0.0));
            let mut fan: Vec<Corner> = rim.collect();
            // A quad is cut from its second corner to its fourth, which must be a spoke of the fan.
            fan.push(corner(middle, puff));
            geometry.add(&fan, face);
        }
    }
    for index in 0..outline.len() {
        let a = point(index);
        let b = point(index + 1);
        let outward = (b - a).perp().normalize_or_zero();
        let normal = (outward * outward.dot(a - middle).signum()).extend(0.0);
        let corner = |(point, side): (Vec2, f32)| {
            let place = Vec2::new(point.distance(a), (side + 0.5) * thickness) / CELL;
            Corner::new(point.extend(side * thickness), normal, place)
        };
        geometry.add(
            &[(a, -0.5), (b, -0.5), (b, 0.5), (a, 0.5)].map(corner),
            edge,
        );
    }
    let half = (size * 0.35).extend((thickness + puff).max(2.0) / 2.0);
    geometry
        .masses
        .push(Mass::upright(middle.extend(0.0), half, 0.5));
    geometry
}
