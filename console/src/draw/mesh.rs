//! Turning a mesh into GPU commands.

use core::mem::MaybeUninit;

use psx_math::{Matrix, Vec3};

use super::part;
use super::view::{NEAR, View, Window};
use crate::format::{Face, MAX_VERTICES, Mesh};
use crate::hardware::gpu::{DEPTHS, HEIGHT, List, WIDTH};
use crate::hardware::gte::{self, Projected};
use crate::load::Loaded;

/// The distance that one of the list's depths covers, as a power of two.
const DEPTH_SHIFT: u32 = 3;
/// The last two depths are for setting the picture up and for the sky.
const SKY_DEPTH: usize = DEPTHS - 2;
/// How much further than it is the terrain counts as, so that rugs, pictures and feet are drawn over it.
const TERRAIN_BIAS: u32 = 1100;
/// Dithered, with a blend mode still to be added.
const DRAW_MODE: u32 = 0xe100_0600;
const SUBTRACT: u32 = 2 << 5;

/// Which of its corners' depths a face is sorted by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sorting {
    Middle,
    Farthest,
    /// Behind everything.
    Behind,
}

/// A vertex on the screen, and a bit for each side of the screen that it is beyond.
#[derive(Clone, Copy)]
struct Corner {
    xy: u32,
    depth: u16,
    beyond: u16,
}

/// Of [`Corner::beyond`]: it is too near to have been projected.
const TOO_NEAR: u16 = 16;

impl From<Projected> for Corner {
    #[inline(always)]
    fn from(Projected { xy, depth }: Projected) -> Self {
        let x = i32::from(xy as i16);
        let y = xy as i32 >> 16;
        let sides = u16::from(x < 0)
            | u16::from(x >= WIDTH) << 1
            | u16::from(y < 0) << 2
            | u16::from(y >= HEIGHT) << 3;
        Self {
            xy,
            depth: depth as u16,
            beyond: if depth < NEAR as u32 { TOO_NEAR } else { sides },
        }
    }
}

pub struct Painter<'a> {
    pub loaded: &'a Loaded,
    pub view: &'a View,
    pub list: &'a mut List,
}

impl Painter<'_> {
    /// Draws a mesh that is turned by a matrix, if any, and has its origin at a point.
    pub fn mesh(
        &mut self,
        mesh: &Mesh,
        matrix: Option<Matrix>,
        origin: Vec3,
        window: Window,
        sorting: Sorting,
    ) {
        let centre = matrix.map_or(mesh.centre.into(), |matrix| {
            matrix * Vec3::from(mesh.centre)
        });
        let view = self.view;
        if !view.sees(view.to_view(origin + centre), mesh.radius, window) {
            return;
        }
        let turned = matrix.map_or(view.matrix, |matrix| view.matrix * matrix);
        gte::set_transform(turned, view.to_view(origin));
        let mut storage = [const { MaybeUninit::<Corner>::uninit() }; MAX_VERTICES];
        let vertices = part(self.loaded.vertices, mesh.vertices);
        let slots = &mut storage[..vertices.len()];
        for (slot, vertex) in slots.iter_mut().zip(vertices) {
            slot.write(gte::project(*vertex).into());
        }
        // SAFETY: every slot has just been written.
        let corners = unsafe { slots.assume_init_ref() };
        for face in part(self.loaded.faces, mesh.faces) {
            let corner = |index: usize| &corners[usize::from(face.corners[index])];
            self.face(face, [corner(0), corner(1), corner(2), corner(3)], sorting);
        }
    }

    /// There is no clipping: a face with a corner too near the eye is left out.
    #[inline(always)]
    fn face(&mut self, face: &Face, [a, b, c, d]: [&Corner; 4], sorting: Sorting) {
        let [command, flags, ..] = face.colours;
        if a.beyond & b.beyond & c.beyond & d.beyond != 0
            || (a.beyond | b.beyond | c.beyond | d.beyond) & TOO_NEAR != 0
        {
            return;
        }
        if flags & Face::TWO_SIDED == 0
            && !gte::is_clockwise(a.xy, b.xy, c.xy)
            && !gte::is_clockwise(b.xy, d.xy, c.xy)
        {
            return;
        }
        let depths = [a, b, c, d].map(|corner| u32::from(corner.depth));
        let mut distance = match sorting {
            Sorting::Middle => depths.iter().sum::<u32>() / 4,
            _ => depths.into_iter().fold(0, u32::max),
        };
        if flags & Face::TERRAIN != 0 {
            distance += TERRAIN_BIAS;
        }
        let depth = match sorting {
            Sorting::Behind => SKY_DEPTH,
            _ => ((distance >> DEPTH_SHIFT) as usize).min(SKY_DEPTH - 1),
        };
        let [_, b_colour, c_colour, d_colour] = face.colours;
        let [a_texel, b_texel, others] = face.texture;
        let is_quad = command & Face::QUAD != 0;
        if command & Face::TEXTURED != 0 {
            let triangle = [
                command, a.xy, a_texel, b_colour, b.xy, b_texel, c_colour, c.xy, others,
            ];
            let fourth = [d_colour, d.xy, others >> 16];
            self.list
                .add_polygon(depth, triangle, is_quad.then_some(fourth));
        } else {
            let triangle = [command, a.xy, b_colour, b.xy, c_colour, c.xy];
            self.list
                .add_polygon(depth, triangle, is_quad.then_some([d_colour, d.xy]));
            if command & Face::BLENDED != 0 {
                self.list.add(depth, &[DRAW_MODE | b_texel >> 16]);
            }
        }
    }

    /// A soft patch of shade on the floor at `centre`.
    pub fn shadow(&mut self, centre: Vec3, radius: i32) {
        const SHADE: u32 = 0x3248_4848;
        gte::set_transform(self.view.matrix, self.view.to_view(centre));
        let rim = |step: i32| {
            let [x, z] = [psx_math::sin(step * 512), psx_math::cos(step * 512)]
                .map(|c| psx_math::mul_down(c, radius));
            gte::project([u32::from(x as u16), z as u32])
        };
        let middle = gte::project([0, 0]);
        if middle.depth > (NEAR + radius) as u32 {
            let depth = ((middle.depth + radius as u32) >> DEPTH_SHIFT) as usize;
            for step in 0..8 {
                let triangle = [SHADE, middle.xy, 0, rim(step).xy, 0, rim(step + 1).xy];
                self.list.add(depth, &triangle);
            }
            self.list.add(depth, &[DRAW_MODE | SUBTRACT]);
        }
    }
}
