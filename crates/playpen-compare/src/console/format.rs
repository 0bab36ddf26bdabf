//! The layout of a level's file on the console edition's disc. The console program includes this file.
//!
//! A file is a [`Header`] and three parts, each starting on a sector: the textures, as GPU commands;
//! the level without its scenery, serialised by `postcard`; and the scenery, which is drawn from where
//! it is read to. The file belongs to the executable that it was mastered with.

use bytemuck::{Pod, Zeroable};

/// The bytes in a sector.
pub const SECTOR: usize = 2048;
/// Stands for no mesh.
pub const NO_MESH: u32 = u32::MAX;
/// The most vertices in one mesh.
pub const MAX_VERTICES: usize = 2048;

/// The name of level `number`'s file in the disc's root.
pub const fn file_name(number: u8) -> [u8; 11] {
    let mut name = *b"LEVEL00.DAT";
    name[5] += number / 10 % 10;
    name[6] += number % 10;
    name
}

/// The sizes of the three parts in bytes, and what the scenery holds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub textures: u32,
    pub rules: u32,
    pub scenery: u32,
    /// The lengths of the scenery's five lists, which follow one another in this order.
    pub rooms: u32,
    pub portals: u32,
    pub meshes: u32,
    pub vertices: u32,
    pub faces: u32,
    /// The meshes from here on are the level's models, in order.
    pub first_model: u32,
    pub sky: u32,
    pub backdrop: u32,
}

/// Part of one of the scenery's lists.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Run {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Room {
    pub origin: [i32; 3],
    pub meshes: Run,
    pub portals: Run,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Portal {
    pub corners: [[i32; 3]; 4],
    pub to: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Mesh {
    /// A sphere that holds it.
    pub centre: [i32; 3],
    pub radius: i32,
    pub vertices: Run,
    pub faces: Run,
}

/// As the GTE takes it: x and y in one word, and z in the next.
pub type Vertex = [u32; 2];

/// The words of a shaded polygon's GPU command, but for its corners' places on the screen.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Face {
    /// A triangle's fourth repeats its third.
    pub corners: [u16; 4],
    /// The first has the command in its top byte, and the second has the flags below.
    pub colours: [u32; 4],
    /// The first corner's texel with the palette, the second's with the page, and the other two's.
    pub texture: [u32; 3],
}

impl Face {
    /// In the command: it has four corners.
    pub const QUAD: u32 = 0x08 << 24;
    /// In the command: it has a texture.
    pub const TEXTURED: u32 = 0x04 << 24;
    /// In the command: it mixes with what is behind it, as its page says.
    pub const BLENDED: u32 = 0x02 << 24;
    /// A flag: it is seen from both sides.
    pub const TWO_SIDED: u32 = 1 << 24;
    /// A flag: it is one of the terrain's floors, walls or ceilings, and is sorted behind what is on it.
    pub const TERRAIN: u32 = 2 << 24;
}
