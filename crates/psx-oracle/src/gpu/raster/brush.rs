//! What goes into the pixels of a shape.

use super::shape::Point;
use crate::gpu::vram::{Masking, Region};

/// Red, green and blue, 8 bits each.
pub type Colour = [u8; 3];

/// What is added to an 8-bit channel before it loses its low three bits, by row and column.
pub const DITHER: [[i16; 4]; 4] = [
    [-4, 0, -3, 1],
    [2, -2, 3, -1],
    [-3, 1, -4, 0],
    [3, -1, 2, -2],
];

/// A byte that varies evenly over the screen, and wraps. It is held in the top of a word.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plane {
    origin: i32,
    pub per_column: i32,
    pub per_row: i32,
}

impl Plane {
    /// A slope of one a pixel.
    pub const ONE: i32 = 1 << 12;
    /// Takes a slope to the top of a word.
    pub const RAISE: u32 = 12;

    /// The plane that is `value` everywhere.
    #[inline(always)]
    pub fn level(value: u8) -> Self {
        Self::through(Point { x: 0, y: 0 }, value, 0, 0)
    }

    /// The plane that is `value` and a half at `point`.
    #[inline(always)]
    pub fn through(point: Point, value: u8, per_column: i32, per_row: i32) -> Self {
        let mut plane = Self {
            origin: 0,
            per_column: per_column << Self::RAISE,
            per_row: per_row << Self::RAISE,
        };
        plane.origin = (i32::from(value) << 24 | 1 << 23).wrapping_sub(plane.word_at(point));
        plane
    }

    #[inline(always)]
    pub fn word_at(self, point: Point) -> i32 {
        self.origin
            .wrapping_add(self.per_column.wrapping_mul(point.x))
            .wrapping_add(self.per_row.wrapping_mul(point.y))
    }

    #[inline(always)]
    pub fn at(self, point: Point) -> u8 {
        (self.word_at(point) >> 24) as u8
    }
}

/// The bits in a texel. Those of four and eight bits index the palette.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Depth {
    #[default]
    Four,
    Eight,
    Fifteen,
}

/// How one texture coordinate is made to repeat.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    pub keep: u8,
    pub force: u8,
}

impl Window {
    #[inline(always)]
    pub fn apply(self, coordinate: u8) -> usize {
        usize::from(coordinate & self.keep | self.force)
    }
}

/// A page of 256 by 256 texels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Texture {
    /// The top left corner, in halfwords.
    pub x: u16,
    pub y: u16,
    pub depth: Depth,
    /// For u and for v.
    pub window: [Window; 2],
}

impl Texture {
    pub fn region(self) -> Region {
        let width = match self.depth {
            Depth::Four => 64,
            Depth::Eight => 128,
            Depth::Fifteen => 256,
        };
        Region {
            x: self.x,
            y: self.y,
            width,
            height: 256,
        }
    }
}

/// How a semi-transparent pixel in front is mixed with the one behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    Average,
    Add,
    /// Takes the front from the back.
    Subtract,
    /// Adds a quarter of the front to the back.
    AddQuarter,
}

/// The part that the vertices' colours play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tint {
    /// None: the texture is drawn as it is.
    None,
    /// The colour planes are level.
    Flat,
    Shaded,
}

/// Everything that decides a covered pixel.
#[derive(Clone, Copy, Debug)]
pub struct Brush {
    pub tint: Tint,
    pub colour: [Plane; 3],
    /// The texture coordinates, u and v.
    pub texel: [Plane; 2],
    pub texture: Option<Texture>,
    pub dithers: bool,
    pub blend: Option<Blend>,
    pub masking: Masking,
}
