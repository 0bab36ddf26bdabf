//! The space that kits are written in: x to the right, y *up* and z ahead, with angles in degrees.
//!
//! Sines come from the engine's table, so that a kit compiles to the same numbers on every machine.

use glam::{Affine3, DQuat, Mat3, Vec2, Vec3};
use playpen_sim::Quaternion;

/// The side of a cell of the grid.
pub(crate) const CELL: f32 = playpen_sim::level::CELL as f32;

/// The cosine and sine of an angle.
pub(crate) fn circle(degrees: f32) -> Vec2 {
    let angle = (degrees * (4096.0 / 360.0)).round() as i32;
    Vec2::new(psx_math::cos(angle) as f32, psx_math::sin(angle) as f32).normalize()
}

/// An orientation: roll lifts the right side, then pitch lifts the front, then turn is to the right.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tilt {
    pub pitch: f32,
    pub turn: f32,
    pub roll: f32,
}

impl Tilt {
    pub fn turned(turn: f32) -> Self {
        Self {
            turn,
            ..Self::default()
        }
    }

    /// As a mirror between left and right shows it.
    pub fn mirrored(self) -> Self {
        Self {
            pitch: self.pitch,
            turn: -self.turn,
            roll: -self.roll,
        }
    }

    fn rotation(self) -> DQuat {
        let about = |axis: Vec3, degrees: f32| {
            let half = circle(degrees / 2.0).as_dvec2();
            let axis = axis.as_dvec3() * half.y;
            DQuat::from_xyzw(axis.x, axis.y, axis.z, half.x)
        };
        about(Vec3::Y, self.turn) * about(Vec3::NEG_X, self.pitch) * about(Vec3::Z, self.roll)
    }

    pub fn matrix(self) -> Mat3 {
        glam::DMat3::from_quat(self.rotation().normalize()).as_mat3()
    }

    /// The same rotation as the engine stores it: in a space whose y points down, and inverted,
    /// since the engine poses with the transpose of a quaternion's matrix.
    pub fn key(self) -> Quaternion {
        let DQuat { x, y, z, w } = self.rotation();
        Quaternion([x, -y, z, w].map(|part| (part * 4096.0).round() as i16))
    }
}

/// A transform that scales, tilts and then moves to `at`.
pub(crate) fn placed(at: Vec3, tilt: Tilt, scale: Vec3) -> Affine3 {
    Affine3::from_mat3_translation(tilt.matrix() * Mat3::from_diagonal(scale), at)
}

/// A point of the engine's world in the kits' space.
pub(crate) fn from_world(point: psx_math::Vec3) -> Vec3 {
    Vec3::new(point.x as f32, -point.y as f32, point.z as f32)
}

/// A point of the kits' space in the engine's world.
pub(crate) fn to_world(point: Vec3) -> psx_math::Vec3 {
    let point = point.round().as_ivec3();
    psx_math::Vec3::new(point.x, point.y.saturating_neg(), point.z)
}

/// The direction of a viewer's right hand when he looks at a side that faces `normal`.
pub(crate) fn rightward(normal: Vec3) -> Vec3 {
    Vec3::new(-normal.z, 0.0, normal.x).normalize_or(Vec3::NEG_X)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_engine_poses_a_key_as_the_kit_tilted_it() {
        let tilt = Tilt {
            pitch: 30.0,
            turn: -70.0,
            roll: 15.0,
        };
        let point = Vec3::new(300.0, -1000.0, 500.0);
        let [x, y, z] = tilt.key().to_parent().rows();
        let posed = [x, y, z].map(|row| row.dot(to_world(point)) as f32 / 4096.0);
        let wanted = tilt.matrix() * point;
        assert!(Vec3::from(posed).abs_diff_eq(wanted * Vec3::new(1.0, -1.0, 1.0), 4.0));
    }

    #[test]
    fn pitch_lifts_the_front_turn_goes_right_and_roll_lifts_the_right() {
        let tilt = |pitch, turn, roll| Tilt { pitch, turn, roll }.matrix();
        assert!((tilt(90.0, 0.0, 0.0) * Vec3::Z).abs_diff_eq(Vec3::Y, 0.001));
        assert!((tilt(0.0, 90.0, 0.0) * Vec3::Z).abs_diff_eq(Vec3::X, 0.001));
        assert!((tilt(0.0, 0.0, 90.0) * Vec3::X).abs_diff_eq(Vec3::Y, 0.001));
    }
}
