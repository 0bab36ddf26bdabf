//! What is drawn and heard. The rules never read it.

use alloc::string::String;
use alloc::vec::Vec;

use psx_math::Vec3;
use serde::{Deserialize, Serialize};

use super::{CharacterId, RoomId};

/// Red, green and blue. On a textured face 128 leaves the texel as it is.
pub type Rgb = [u8; 3];

/// A level's looks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scenery {
    /// Textures and their palettes, as they lie in the console's video memory.
    pub video: Vec<VideoBlock>,
    /// One for each of the level's rooms, in the same order.
    pub rooms: Vec<RoomScenery>,
    /// The models of templates and of skeletons' parts.
    pub models: Vec<Mesh>,
    /// The colour behind everything.
    pub backdrop: Rgb,
    /// A mesh drawn about the eye, before everything else.
    pub sky: Option<Mesh>,
    /// The eyes of characters who blink.
    pub blinks: Vec<Blink>,
    /// The text of goals and messages.
    pub messages: Vec<String>,
    /// The name of the level's music.
    pub music: Option<String>,
}

/// A rectangle of the 1024 × 512 words of video memory.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct VideoBlock {
    /// Its left edge.
    pub x: u16,
    /// Its top edge.
    pub y: u16,
    /// Words in a row.
    pub width: u16,
    /// Its rows, one after another.
    pub words: Vec<u16>,
}

/// Pictures that take turns in one rectangle of video memory.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blink {
    /// Whose eyes they are.
    pub character: CharacterId,
    /// Open, then each step toward shut.
    pub frames: Vec<VideoBlock>,
}

/// What is drawn of a room.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomScenery {
    /// Added to the vertices of its meshes.
    pub origin: Vec3,
    /// Its floors, walls and fixed furniture.
    pub meshes: Vec<Mesh>,
    /// The openings through which other rooms are seen.
    pub portals: Vec<Portal>,
    /// The only rooms that can be seen from it; any, if empty.
    pub sees: Vec<RoomId>,
}

/// An opening into another room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Portal {
    /// Its corners in the world, in order round the outline.
    pub corners: [Vec3; 4],
    /// The room behind it.
    pub to: RoomId,
}

/// Triangles and quads with baked colours.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mesh {
    /// The corners' positions.
    pub vertices: Vec<[i16; 3]>,
    /// The faces. Of two at the same depth the earlier is on top.
    pub faces: Vec<Face>,
}

/// A triangle, or a quad drawn as triangles (0, 1, 2) and (1, 3, 2).
///
/// It is seen from the side on which corners 0, 1 and 2 run clockwise on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Face {
    /// Indices of its vertices. A triangle ignores the fourth of this and every other list.
    pub corners: [u16; 4],
    /// Whether it has four corners.
    pub quad: bool,
    /// The colour of each corner.
    pub colours: [Rgb; 4],
    /// Its texture.
    pub texture: Option<Texture>,
    /// It is seen from both sides.
    pub two_sided: bool,
    /// How it mixes with what is behind. On a textured face only texels with their top bit set do.
    pub blend: Option<Blend>,
}

/// A face's texture, in the console's terms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Texture {
    /// The texel of each corner within the page.
    pub uvs: [[u8; 2]; 4],
    /// The GPU's texture page word: its place and colour depth.
    pub page: u16,
    /// The GPU's palette word.
    pub palette: u16,
}

/// The console's ways of mixing a face F with the background B, in its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blend {
    /// (B + F) / 2.
    Average,
    /// B + F.
    Add,
    /// B − F.
    Subtract,
    /// B + F / 4.
    AddQuarter,
}
