//! From the game's fixed-point space and time to the floats that are drawn.

use glam::{Mat3, Quat, Vec3};
use playpen_sim::Ticks;
use psx_math::{Matrix, ONE};

/// Straight up, since y grows downward.
pub const UP: Vec3 = Vec3::NEG_Y;

/// A point or a vector.
pub fn point(point: psx_math::Vec3) -> Vec3 {
    Vec3::from_array(point.to_array().map(|c| c as f32))
}

/// The unit of the game's space that holds `point`.
pub fn unit_at(point: Vec3) -> psx_math::Vec3 {
    let whole = point.floor().as_ivec3();
    psx_math::Vec3::new(whole.x, whole.y, whole.z)
}

/// An angle of 4096 to the turn, in radians.
pub fn radians(angle: i32) -> f32 {
    angle as f32 * std::f32::consts::TAU / ONE as f32
}

/// A length of time, in seconds.
pub fn seconds(time: Ticks) -> f32 {
    time.0 as f32 / Ticks::SECOND.0 as f32
}

/// The rotation that a matrix stands for, with its rounding errors taken out.
pub fn rotation(matrix: &Matrix) -> Quat {
    let [x, y, z] = matrix.transposed().rows().map(point);
    let z = z.try_normalize().or(x.cross(y).try_normalize());
    let across = z.and_then(|z| Some((y.cross(z).try_normalize()?, z)));
    across.map_or(Quat::IDENTITY, |(x, z)| {
        Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)).normalize()
    })
}

#[cfg(test)]
mod tests {
    use psx_math::Heading;

    use super::*;

    #[test]
    fn a_quarter_turn_of_heading_takes_ahead_to_plus_x() {
        let turned = rotation(&Heading::new(1024).to_world()) * Vec3::Z;
        assert!(turned.abs_diff_eq(Vec3::X, 1e-3), "{turned}");
    }

    #[test]
    fn a_matrix_of_zeros_is_no_rotation() {
        assert_eq!(rotation(&Matrix([[0; 3]; 3])), Quat::IDENTITY);
    }
}
