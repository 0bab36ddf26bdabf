//! The pictures that faces use, decoded from video memory into one image that can be filtered.
//!
//! Palette indices cannot be averaged, so each rectangle in use is decoded once through its palette
//! and given a margin of its own edge, so that its smaller copies do not mix with their neighbours.

use std::collections::BTreeMap;

use glam::Vec2;
use playpen_sim::level::{Blink, CharacterId, Face, Scenery, Texture};

use super::vram::{Page, Vram};
use crate::{GraphicsError, SpriteShape};

/// How many sizes of each picture there are, each half the last.
pub(crate) const MIP_LEVELS: u32 = 4;
/// The margin round a picture, and what its place is a multiple of: one texel of the smallest size.
const MARGIN: u32 = 1 << (MIP_LEVELS - 1);
/// The side of the pictures of sprites.
const SPRITE_SIDE: u32 = 32;
const SPRITE_SHAPES: [SpriteShape; 4] = [
    SpriteShape::Puff,
    SpriteShape::Dot,
    SpriteShape::Sparkle,
    SpriteShape::Confetti,
];

/// Red, green, blue and coverage, the colours already multiplied by the coverage.
type Texel = [u8; 4];

/// Which texels of a picture a face shows. On a blending face the top bit divides them in two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Texels {
    All,
    Solid,
    Blending,
}

impl Texels {
    pub fn of(face: &Face) -> &'static [Self] {
        match (face.blend, face.texture) {
            (None, _) => &[Self::All],
            (Some(_), None) => &[Self::Blending],
            (Some(_), Some(_)) => &[Self::Solid, Self::Blending],
        }
    }

    fn decode(self, word: u16) -> Texel {
        let shown = self == Self::All || (self == Self::Blending) == (word >> 15 == 1);
        let channel = |shift: u16| (u32::from(word >> shift & 31) * 255 / 31) as u8;
        if word == 0 || !shown {
            return [0; 4];
        }
        [channel(0), channel(5), channel(10), 255]
    }
}

/// A rectangle of a page, its last row and column included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Area {
    lo: [u8; 2],
    hi: [u8; 2],
}

impl Area {
    fn of(face: &Face, texture: &Texture) -> Self {
        let point = |uv: &[u8; 2]| Self { lo: *uv, hi: *uv };
        let corners = &texture.uvs[..3 + usize::from(face.quad)];
        corners
            .iter()
            .map(point)
            .fold(point(&corners[0]), Self::union)
    }

    fn union(self, other: Self) -> Self {
        Self {
            lo: [0, 1].map(|i| self.lo[i].min(other.lo[i])),
            hi: [0, 1].map(|i| self.hi[i].max(other.hi[i])),
        }
    }

    fn overlaps(self, other: Self) -> bool {
        (0..2).all(|i| self.lo[i] <= other.hi[i] && other.lo[i] <= self.hi[i])
    }

    fn size(self) -> [u32; 2] {
        [0, 1].map(|i| u32::from(self.hi[i] - self.lo[i]) + 1)
    }
}

/// Where a picture lies in the atlas: left, top, right and bottom, without its margin.
pub(crate) type Tile = [u16; 4];

/// A picture with its margin, at every size.
#[derive(Clone, PartialEq)]
pub(crate) struct Patch {
    pub corner: [u32; 2],
    pub size: [u32; 2],
    pub levels: Vec<Vec<Texel>>,
}

impl Patch {
    fn paint(tile: Tile, texel: impl Fn(u32, u32) -> Texel) -> Self {
        let [left, top, right, bottom] = tile.map(u32::from);
        let width = right - left;
        let height = bottom - top;
        let size = [width, height].map(with_margins);
        let inside = |at: u32, side: u32| at.saturating_sub(MARGIN).min(side - 1);
        let full = (0..size[0] * size[1])
            .map(|i| texel(inside(i % size[0], width), inside(i / size[0], height)));
        let mut levels = vec![full.collect::<Vec<_>>()];
        for level in 1..MIP_LEVELS as usize {
            levels.push(halved(&levels[level - 1], size[0] as usize >> (level - 1)));
        }
        Self {
            corner: [left - MARGIN, top - MARGIN],
            size,
            levels,
        }
    }
}

fn with_margins(side: u32) -> u32 {
    side.next_multiple_of(MARGIN) + 2 * MARGIN
}

fn halved(image: &[Texel], width: usize) -> Vec<Texel> {
    let mean = |i: usize| {
        let first = i / (width / 2) * 2 * width + i % (width / 2) * 2;
        let four = [0, 1, width, width + 1].map(|offset| image[first + offset]);
        [0, 1, 2, 3].map(|c| ((four.iter().map(|t| u32::from(t[c])).sum::<u32>() + 2) / 4) as u8)
    };
    (0..image.len() / 4).map(mean).collect()
}

struct Entry {
    area: Area,
    tile: Tile,
    /// No texel of it shows.
    empty: bool,
}

/// The patches that show each step of a character's blink.
pub(crate) struct Eyes {
    pub character: CharacterId,
    pub steps: Vec<Vec<Patch>>,
}

/// Every picture of a level, and where it lies.
pub(crate) struct Atlas {
    pub size: [u32; 2],
    pub patches: Vec<Patch>,
    pub eyes: Vec<Eyes>,
    /// Mid-grey, which leaves an untextured face the colour of its corners.
    pub plain: Tile,
    sprites: [Tile; 4],
    entries: BTreeMap<(Page, Texels), Vec<Entry>>,
}

impl Atlas {
    /// Decodes what the faces of `scenery` use into an image of at most `max_side` each way.
    pub fn new(scenery: &Scenery, max_side: u32) -> Result<Self, GraphicsError> {
        let mut entries = areas_in_use(scenery);
        let own = [[1, 1]].into_iter().chain([[SPRITE_SIDE; 2]; 4]);
        let sizes = own.chain(entries.values().flatten().map(|entry| entry.area.size()));
        let (size, tiles) = pack(&sizes.collect::<Vec<_>>(), max_side)
            .ok_or(GraphicsError::TooManyTextures { max_side })?;
        let plain = tiles[0];
        let sprites = [tiles[1], tiles[2], tiles[3], tiles[4]];
        let mut patches = vec![Patch::paint(plain, |_, _| [128, 128, 128, 255])];
        for (shape, tile) in SPRITE_SHAPES.into_iter().zip(sprites) {
            patches.push(Patch::paint(tile, |x, y| sprite_texel(shape, x, y)));
        }
        let vram = Vram::new(&scenery.video);
        let mut tiles = tiles.into_iter().skip(patches.len());
        for (key, entries) in &mut entries {
            for (entry, tile) in entries.iter_mut().zip(&mut tiles) {
                entry.tile = tile;
                let patch = decode(&vram, *key, entry);
                entry.empty = patch.levels[0].iter().all(|texel| texel[3] == 0);
                patches.push(patch);
            }
        }
        let eyes = scenery.blinks.iter();
        let eyes = eyes.map(|blink| eyes_of(blink, &vram, &mut entries));
        Ok(Self {
            size,
            patches,
            eyes: eyes.collect(),
            plain,
            sprites,
            entries,
        })
    }

    /// The picture of a sprite.
    pub fn sprite(&self, shape: SpriteShape) -> Tile {
        self.sprites[shape as usize]
    }

    /// A face's picture and its corners' places in the atlas; none if no texel of it shows.
    ///
    /// A picture's first and last texels are stretched to its edges, so that copies side by side meet.
    pub(super) fn locate(&self, face: &Face, texels: Texels) -> Option<(Tile, [Vec2; 4])> {
        let origin = |tile: Tile| Vec2::new(tile[0].into(), tile[1].into());
        let Some(texture) = &face.texture else {
            return Some((self.plain, [origin(self.plain) + 0.5; 4]));
        };
        let key = (Page::new(texture.page, texture.palette), texels);
        let area = Area::of(face, texture);
        let mut entries = self.entries.get(&key)?.iter();
        let entry = entries.find(|entry| entry.area.overlaps(area) && !entry.empty)?;
        let size = entry.area.size().map(|side| side as f32);
        let place = |uv: [u8; 2]| {
            let texel = |i: usize| f32::from(uv[i]) - f32::from(entry.area.lo[i]);
            let along = |i: usize| texel(i) * size[i] / (size[i] - 1.0).max(1.0);
            origin(entry.tile) + Vec2::new(along(0), along(1))
        };
        Some((entry.tile, texture.uvs.map(place)))
    }
}

/// The rectangles that faces use, those that overlap merged into one.
fn areas_in_use(scenery: &Scenery) -> BTreeMap<(Page, Texels), Vec<Entry>> {
    let mut entries: BTreeMap<_, Vec<Entry>> = BTreeMap::new();
    let rooms = scenery.rooms.iter().flat_map(|room| &room.meshes);
    let meshes = rooms.chain(&scenery.models).chain(&scenery.sky);
    for face in meshes.flat_map(|mesh| &mesh.faces) {
        let Some(texture) = &face.texture else {
            continue;
        };
        for texels in Texels::of(face) {
            let page = Page::new(texture.page, texture.palette);
            let known = entries.entry((page, *texels)).or_default();
            let mut area = Area::of(face, texture);
            while let Some(met) = known.iter().position(|entry| entry.area.overlaps(area)) {
                area = area.union(known.swap_remove(met).area);
            }
            known.push(Entry {
                area,
                tile: [0; 4],
                empty: false,
            });
        }
    }
    entries
}

/// Lays pictures out on shelves, tallest first, in the smallest square that takes them.
fn pack(sizes: &[[u32; 2]], max_side: u32) -> Option<([u32; 2], Vec<Tile>)> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|i| std::cmp::Reverse(sizes[*i][1]));
    let sides = (9..=14).map(|power| 1_u32 << power);
    sides.filter(|side| *side <= max_side).find_map(|side| {
        let mut tiles = vec![[0; 4]; sizes.len()];
        let [mut x, mut y, mut bottom] = [0; 3];
        for i in &order {
            let [width, height] = sizes[*i];
            if x + with_margins(width) > side {
                x = 0;
                y = bottom;
            }
            let [left, top] = [x, y].map(|edge| edge + MARGIN);
            tiles[*i] = [left, top, left + width, top + height].map(|edge| edge as u16);
            x += with_margins(width);
            bottom = bottom.max(y + with_margins(height));
        }
        (bottom <= side).then_some(([side, bottom], tiles))
    })
}

fn word_of(vram: &Vram, page: Page, area: Area, x: u32, y: u32) -> u16 {
    vram.texel(page, area.lo[0] + x as u8, area.lo[1] + y as u8)
}

fn decode(vram: &Vram, (page, texels): (Page, Texels), entry: &Entry) -> Patch {
    Patch::paint(entry.tile, |x, y| {
        texels.decode(word_of(vram, page, entry.area, x, y))
    })
}

/// Decodes again, for each step of a blink, the pictures that some step changes.
fn eyes_of(blink: &Blink, vram: &Vram, entries: &mut BTreeMap<(Page, Texels), Vec<Entry>>) -> Eyes {
    let with_frame = |frame| {
        let mut vram = vram.clone();
        vram.copy_in(frame);
        vram
    };
    let states: Vec<Vram> = blink.frames.iter().map(with_frame).collect();
    let mut steps = vec![Vec::new(); states.len()];
    for (&(page, texels), entries) in entries {
        for entry in entries {
            let area = entry.area;
            let [width, height] = area.size();
            let word = |vram, i| word_of(vram, page, area, i % width, i / width);
            let differs = |other| (0..width * height).any(|i| word(other, i) != word(vram, i));
            let near = |frame| page.may_read(area.lo[1]..=area.hi[1], frame);
            if blink.frames.iter().any(near) && states.iter().any(differs) {
                entry.empty = false;
                for (step, vram) in steps.iter_mut().zip(&states) {
                    step.push(decode(vram, (page, texels), entry));
                }
            }
        }
    }
    Eyes {
        character: blink.character,
        steps,
    }
}

fn sprite_texel(shape: SpriteShape, x: u32, y: u32) -> Texel {
    let at = ((Vec2::new(x as f32, y as f32) + 0.5) / SPRITE_SIDE as f32 * 2.0 - 1.0).abs();
    let cover = match shape {
        SpriteShape::Puff => (1.0 - at.length_squared() * 1.1).max(0.0).powi(2) * 1.3,
        SpriteShape::Dot => (0.95 - at.length()) * 8.0,
        SpriteShape::Sparkle => (1.1 - at.x.powf(0.6) - at.y.powf(0.6)) * 5.0,
        SpriteShape::Confetti => (0.95 - at.x).min(0.6 - at.y) * 12.0,
    };
    let cover = cover.clamp(0.0, 1.0);
    let grey = (cover * 128.0) as u8;
    [grey, grey, grey, (cover * 255.0) as u8]
}
