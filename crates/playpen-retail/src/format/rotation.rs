//! From the quaternions that place objects to the engine's angles.

use std::f64::consts::TAU;

use psx_math::{Angles, Heading};

/// The angles of the textbook rotation of x, y, z, w, which may have any scale. All zeros is no rotation.
pub fn angles(quaternion: [i32; 4]) -> Angles {
    let [x, y, z, w] = quaternion.map(f64::from);
    let square = x * x + y * y + z * z + w * w;
    if square == 0.0 {
        return Angles::default();
    }
    let s = 2.0 / square;
    let angle = |sine: f64, cosine: f64| (sine.atan2(cosine) * 4096.0 / TAU).round() as i32;
    // The matrix is Ry(heading)·Rx(pitch)·Rz(roll), whose last column is the way that it faces.
    let ahead = [
        s * (x * z + w * y),
        s * (y * z - w * x),
        1.0 - s * (x * x + y * y),
    ];
    let pitch = angle(-ahead[1], ahead[0].hypot(ahead[2]));
    let (heading, roll) = if pitch.abs() == 1024 {
        // Facing straight up or down, heading and roll turn about one axis.
        (angle(-s * (x * z - w * y), 1.0 - s * (y * y + z * z)), 0)
    } else {
        (
            angle(ahead[0], ahead[2]),
            angle(s * (x * y + w * z), 1.0 - s * (x * x + z * z)),
        )
    };
    Angles {
        heading: Heading::new(heading),
        pitch: pitch as i16,
        roll: roll as i16,
    }
}
