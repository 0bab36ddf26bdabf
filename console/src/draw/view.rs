//! What the camera can see.

use playpen_sim::level::RoomId;
use playpen_sim::{Camera, Level};
use psx_math::{Matrix, Vec3, projection_distance};

use super::part;
use crate::format::Portal;
use crate::hardware::gpu::{HEIGHT, WIDTH};
use crate::hardware::gte;
use crate::load::Loaded;

/// Nothing nearer to the eye than this can be projected.
pub const NEAR: i32 = 200;
const MAX_ROOMS: usize = 256;
/// How many portals deep the search goes.
const MAX_DEPTH: u32 = 6;

/// A band of the screen's columns, counted from its middle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Window {
    left: i16,
    right: i16,
}

impl Window {
    pub const WHOLE: Self = Self {
        left: -WIDTH as i16 / 2,
        right: WIDTH as i16 / 2,
    };
    const SHUT: Self = Self {
        left: Self::WHOLE.right,
        right: Self::WHOLE.left,
    };

    pub fn is_open(self) -> bool {
        self.left < self.right
    }

    fn widened(self, to: Self) -> Self {
        Self {
            left: self.left.min(to.left),
            right: self.right.max(to.right),
        }
    }

    fn narrowed(self, to: Self) -> Self {
        Self {
            left: self.left.max(to.left),
            right: self.right.min(to.right),
        }
    }
}

pub struct View {
    pub matrix: Matrix,
    pub eye: Vec3,
    distance: i32,
}

impl View {
    pub fn new(camera: &Camera, level: &Level) -> Self {
        let distance = projection_distance(level.settings.camera.field_of_view).clamp(1, 2 * NEAR);
        gte::set_screen([WIDTH / 2, HEIGHT / 2], distance);
        Self {
            matrix: camera.view(),
            eye: camera.eye(),
            distance,
        }
    }

    pub fn to_view(&self, point: Vec3) -> Vec3 {
        self.matrix * (point - self.eye)
    }

    /// Whether a sphere, given in the view's frame, may show in a window.
    pub fn sees(&self, centre: Vec3, radius: i32, window: Window) -> bool {
        // A quarter more than the radius covers the slant of the planes at the sides.
        let slack = (radius + radius / 4) * self.distance;
        let x = centre.x * self.distance;
        let y = centre.y * self.distance;
        centre.z + radius > NEAR
            && x + slack > i32::from(window.left) * centre.z
            && x - slack < i32::from(window.right) * centre.z
            && y.abs() - slack < HEIGHT / 2 * centre.z
    }

    /// For each room, the band of the screen in which it shows through the portals from `starts`.
    pub fn rooms_seen(&self, loaded: &Loaded, starts: [Option<RoomId>; 2]) -> [Window; MAX_ROOMS] {
        let mut windows = [Window::SHUT; MAX_ROOMS];
        for room in starts.into_iter().flatten() {
            self.look_into(loaded, room.index(), Window::WHOLE, 0, &mut windows);
        }
        windows
    }

    fn look_into(
        &self,
        loaded: &Loaded,
        index: usize,
        through: Window,
        depth: u32,
        windows: &mut [Window],
    ) {
        let Some((room, seen)) = loaded.rooms.get(index).zip(windows.get_mut(index)) else {
            return;
        };
        if !through.is_open() || seen.widened(through) == *seen || depth > MAX_DEPTH {
            return;
        }
        *seen = seen.widened(through);
        for portal in part(loaded.portals, room.portals) {
            let beyond = through.narrowed(self.window_of(portal));
            self.look_into(loaded, portal.to as usize, beyond, depth + 1, windows);
        }
    }

    fn window_of(&self, portal: &Portal) -> Window {
        let corners = portal.corners.map(|corner| self.to_view(corner.into()));
        match corners.iter().filter(|corner| corner.z > NEAR).count() {
            0 if corners.iter().all(|corner| corner.z < -NEAR) => Window::SHUT,
            4 => corners.iter().fold(Window::SHUT, |window, corner| {
                let x = (corner.x * self.distance / corner.z).clamp(-WIDTH, WIDTH) as i16;
                window.widened(Window {
                    left: x - 1,
                    right: x + 1,
                })
            }),
            _ => Window::WHOLE,
        }
    }
}
