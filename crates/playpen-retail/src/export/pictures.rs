//! Pages of video memory as pictures.

use std::collections::BTreeMap;

use playpen_content::Result;
use playpen_sim::level::{Texture, VideoBlock};

use crate::disc::bytes::bad_image;
use crate::format::video;

/// The most pairs of page and palette in a level.
const MAX_TEXTURES: usize = 4096;
/// The bits of a page's word that give its place and its depth.
const PLACE_AND_DEPTH: u16 = 0x19f;

/// A page seen through a palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sheet {
    page: u16,
    palette: u16,
}

impl From<Texture> for Sheet {
    fn from(texture: Texture) -> Self {
        Self {
            page: texture.page & PLACE_AND_DEPTH,
            palette: texture.palette,
        }
    }
}

/// A level's sheets, each made when it is first asked for.
pub struct Textures {
    memory: Vec<u16>,
    made: BTreeMap<Sheet, Vec<u8>>,
}

impl Textures {
    pub fn new(blocks: &[VideoBlock]) -> Self {
        Self {
            memory: video::memory(blocks),
            made: BTreeMap::new(),
        }
    }

    /// A PNG of 256 by 256.
    pub fn png(&mut self, sheet: Sheet) -> Result<&[u8]> {
        if !self.made.contains_key(&sheet) {
            if self.made.len() == MAX_TEXTURES {
                return Err(bad_image(format!(
                    "a level has over {MAX_TEXTURES} textures"
                )));
            }
            let pixels: Vec<_> = (0..256 * 256)
                .map(|index| self.texel(sheet, index % 256, index / 256))
                .collect();
            self.made.insert(sheet, png(256, &pixels)?);
        }
        Ok(&self.made[&sheet])
    }

    pub fn made(&self) -> impl Iterator<Item = (String, &[u8])> {
        self.made.iter().map(|(sheet, png)| {
            (
                format!("page-{:03x}-palette-{:04x}", sheet.page, sheet.palette),
                &png[..],
            )
        })
    }

    fn texel(&self, sheet: Sheet, u: usize, v: usize) -> [u8; 4] {
        let page = usize::from(sheet.page);
        let palette = usize::from(sheet.palette);
        let word = |x: usize, y: usize| self.memory[1024 * (y % 512) + x % 1024];
        let in_page = |x: usize| word(64 * (page & 15) + x, 256 * ((page >> 4) & 1) + v);
        let in_palette = |index: u16| word(16 * (palette & 63) + usize::from(index), palette >> 6);
        let colour = match page >> 7 {
            0 => in_palette((in_page(u / 4) >> (4 * (u % 4))) & 0xf),
            1 => in_palette((in_page(u / 2) >> (8 * (u % 2))) & 0xff),
            _ => in_page(u),
        };
        let [r, g, b] = [0, 5, 10].map(|low| (((colour >> low) & 31) * 255 / 31) as u8);
        [r, g, b, if colour == 0 { 0 } else { 255 }]
    }
}

pub fn png(width: u16, pixels: &[[u8; 4]]) -> Result<Vec<u8>> {
    psx_media::png(width.into(), pixels).ok_or_else(|| bad_image("a picture has no pixels"))
}
