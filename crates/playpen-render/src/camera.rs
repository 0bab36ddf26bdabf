//! Where a scene is seen from.

use glam::{Mat3, Mat4, Quat, Vec2, Vec3, Vec4};

/// The shape of picture for which a field of view is given.
const DESIGN_ASPECT: f32 = 4.0 / 3.0;

/// An eye and its lens. Its own space is x right, y down and z ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it is.
    pub eye: Vec3,
    /// From its own space to the world's.
    pub rotation: Quat,
    /// The horizontal field of view of a 4:3 picture, in radians. A picture of any other shape shows
    /// all that the 4:3 one does, and more.
    pub field_of_view: f32,
    /// Nothing nearer than this is drawn.
    pub near: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            eye: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            field_of_view: crate::space::radians(612),
            near: 48.0,
        }
    }
}

impl Camera {
    /// An upright camera at `eye` that looks at `target`. Looking straight down, +z is up the picture.
    pub fn looking(eye: Vec3, target: Vec3) -> Self {
        let ahead = (target - eye).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(ahead).normalize_or(Vec3::X);
        Self {
            eye,
            rotation: Quat::from_mat3(&Mat3::from_cols(right, ahead.cross(right), ahead)),
            ..Self::default()
        }
    }

    /// A point of the world in the camera's own space.
    pub fn to_local(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.eye)
    }

    /// Half the width and height of what is seen at distance 1, in a picture of this aspect.
    pub fn spread(&self, aspect: f32) -> Vec2 {
        let half_width = (self.field_of_view / 2.0).tan();
        let half_height = half_width / aspect.min(DESIGN_ASPECT);
        Vec2::new(half_height * aspect, half_height)
    }

    /// Where `point` lands, from (−1, −1) at the top left to (1, 1); none if it is behind the lens.
    pub fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let local = self.to_local(point);
        (local.z >= self.near).then(|| local.truncate() / local.z / self.spread(aspect))
    }

    /// Whether any of a ball can be in the picture.
    pub(crate) fn sees_ball(&self, centre: Vec3, radius: f32, aspect: f32) -> bool {
        let local = self.to_local(centre);
        let within = |offset: f32, spread: f32| {
            offset.abs() - local.z * spread <= radius * spread.hypot(1.0)
        };
        let spread = self.spread(aspect);
        local.z + radius >= self.near && within(local.x, spread.x) && within(local.y, spread.y)
    }

    /// From the world, less the eye, to clip space. Depth is 1 at the near plane and 0 at infinity,
    /// which spends a float's precision evenly.
    pub(crate) fn to_clip(self, aspect: f32) -> Mat4 {
        let spread = self.spread(aspect);
        let lens = Mat4::from_cols(
            Vec4::X / spread.x,
            Vec4::NEG_Y / spread.y,
            Vec4::W,
            Vec4::Z * self.near,
        );
        lens * Mat4::from_quat(self.rotation.inverse())
    }

    /// The camera a share `t` of the way to `next`.
    #[must_use]
    pub fn toward(&self, next: &Self, t: f32) -> Self {
        Self {
            eye: self.eye.lerp(next.eye, t),
            rotation: self.rotation.slerp(next.rotation, t),
            field_of_view: self.field_of_view + (next.field_of_view - self.field_of_view) * t,
            near: next.near,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The original puts a point at (256 + 1.6·H·x/z, 120 + H·y/z) of 512 × 240.
    #[test]
    fn a_four_by_three_picture_is_framed_as_the_original() {
        let h = psx_math::projection_distance(612) as f32;
        let point = Vec3::new(900.0, -500.0, 4096.0);
        let original = Vec2::new(1.6 * h * point.x / 256.0, h * point.y / 120.0) / point.z;
        let ours = Camera::default().project(point, 4.0 / 3.0).unwrap();
        assert!(ours.abs_diff_eq(original, 1.0 / 256.0), "{ours} {original}");
    }

    #[test]
    fn other_shapes_of_picture_show_more_and_never_less() {
        let usual = Camera::default().spread(4.0 / 3.0);
        let [wide, tall] = [2.4, 0.6].map(|aspect| Camera::default().spread(aspect));
        assert!((wide.y - usual.y).abs() < 1e-6 && wide.x > usual.x);
        assert!((tall.x - usual.x).abs() < 1e-6 && tall.y > usual.y);
    }
}
