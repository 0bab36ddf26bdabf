//! Which faces lie on top of others in the same plane.
//!
//! The console sorts faces, and of two at one depth shows the earlier: eyes and prints are made so.
//! A depth buffer would have them flicker, so each such face is given a layer that draws it nearer.

use glam::Vec3;

/// How far apart two faces can be and still be in one plane, their corners being whole numbers.
const THICKNESS: f32 = 2.0;

/// A triangle, with the index of the face that it is part of.
struct Triangle {
    face: usize,
    corners: [Vec3; 3],
    normal: Vec3,
    lo: Vec3,
    hi: Vec3,
}

impl Triangle {
    fn overlaps(&self, other: &Self) -> bool {
        let near = self.lo.cmple(other.hi).all() && other.lo.cmple(self.hi).all();
        let lies_on = |a: &Self, b: &Self| {
            let height = |corner: &Vec3| (*corner - b.corners[0]).dot(b.normal).abs();
            a.corners.iter().all(|corner| height(corner) <= THICKNESS)
        };
        near && self.normal.dot(other.normal) > 0.99
            && (lies_on(self, other) || lies_on(other, self))
            && !self.has_edge_that_excludes(other)
            && !other.has_edge_that_excludes(self)
    }

    fn has_edge_that_excludes(&self, other: &Self) -> bool {
        (0..3).any(|i| {
            let from = self.corners[i];
            let to = self.corners[(i + 1) % 3];
            let inward = self.normal.cross(to - from).normalize_or_zero();
            let outside = |corner: &Vec3| (*corner - from).dot(inward) < 1.0;
            other.corners.iter().all(outside)
        })
    }
}

/// For each of `faces` faces, how many others are stacked under it.
pub(super) fn layers(faces: usize, triangles: impl Iterator<Item = (usize, [Vec3; 3])>) -> Vec<u8> {
    let measure = |(face, [a, b, c]): (usize, [Vec3; 3])| {
        Some(Triangle {
            face,
            corners: [a, b, c],
            normal: (b - a).cross(c - a).try_normalize()?,
            lo: a.min(b).min(c) - THICKNESS / 2.0,
            hi: a.max(b).max(c) + THICKNESS / 2.0,
        })
    };
    let mut triangles: Vec<Triangle> = triangles.filter_map(measure).collect();
    triangles.sort_by(|a, b| a.lo.x.total_cmp(&b.lo.x));
    let mut stacked = Vec::new();
    for (i, a) in triangles.iter().enumerate() {
        for b in triangles[i + 1..].iter().take_while(|b| b.lo.x <= a.hi.x) {
            if a.face != b.face && a.overlaps(b) {
                stacked.push((a.face.min(b.face), a.face.max(b.face)));
            }
        }
    }
    stacked.sort_unstable();
    let mut layers = vec![0_u8; faces];
    for (top, under) in stacked.into_iter().rev() {
        layers[top] = layers[top].max(layers[under].saturating_add(1));
    }
    layers
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Squares as (left, side, z).
    fn layers_of(squares: &[(f32, f32, f32)]) -> Vec<u8> {
        let halves = squares.iter().enumerate().flat_map(|(face, (x, side, z))| {
            let at = |i: f32, j: f32| Vec3::new(x + i * side, j * side, *z);
            [
                (face, [at(0.0, 0.0), at(1.0, 0.0), at(0.0, 1.0)]),
                (face, [at(1.0, 0.0), at(1.0, 1.0), at(0.0, 1.0)]),
            ]
        });
        layers(squares.len(), halves)
    }

    #[test]
    fn a_pupil_on_an_eye_on_a_face_stack_earliest_on_top() {
        let stack = [(20.0, 10.0, 0.0), (10.0, 40.0, 1.0), (0.0, 100.0, 0.0)];
        assert_eq!(layers_of(&stack), [2, 1, 0]);
    }

    #[test]
    fn neighbours_and_faces_apart_are_not_stacked() {
        let apart = [(0.0, 100.0, 0.0), (100.0, 100.0, 0.0), (0.0, 100.0, 9.0)];
        assert_eq!(layers_of(&apart), [0, 0, 0]);
    }
}
