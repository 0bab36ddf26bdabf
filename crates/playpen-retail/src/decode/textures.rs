//! Filling a level's video memory.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::Blink;

use crate::disc::files::{File, Part};
use crate::disc::image::Image;
use crate::format::video::Area;

/// For each object id with eyes: its bit in a level's mask, the file of frames, and where they go.
const EYES: [(u16, u32, File, Area); 10] = [
    (1492, 0, File(535), Area::new(720, 256, 16, 64)),
    (1776, 2, File(536), Area::new(736, 256, 16, 64)),
    (600, 4, File(537), Area::new(720, 320, 16, 64)),
    (13, 6, File(538), Area::new(832, 384, 8, 32)),
    (15, 8, File(539), Area::new(776, 352, 8, 32)),
    (16, 10, File(541), Area::new(816, 320, 8, 32)),
    (608, 12, File(543), Area::new(720, 384, 16, 64)),
    (609, 12, File(543), Area::new(720, 384, 16, 64)),
    (75, 16, File(547), Area::new(776, 352, 8, 32)),
    (76, 18, File(549), Area::new(816, 384, 8, 32)),
];
/// Open, half shut and shut.
const BLINK_FRAMES: usize = 3;

/// `player` is the id of the object that the player has taken over.
pub fn add(image: &Image, level: &mut Level, player: Option<u16>) -> Result<()> {
    let sheets = [
        (Part::Textures.of(level.number.0), Area::LEVEL),
        (File::CHARACTER_TEXTURES, Area::CHARACTERS),
        (File::FONT, Area::FONT),
    ];
    for (file, area) in sheets {
        level
            .scenery
            .video
            .push(area.filled(&image.read(file)?.data));
    }
    let banks = image.exe.face_banks(level.number.0)?;
    for (id, bit, file, area) in EYES {
        let placed = level.object_named(&format!("id{id}"));
        let mind = placed.and_then(|id| level.templates[level.placements[id].template].mind());
        let owner = (player == Some(id))
            .then_some(level.player)
            .or(mind.map(|mind| mind.character));
        if let Some(character) = owner
            && banks & (1 << bit) != 0
        {
            let frames = area.frames(image.read(file)?.bytes(), BLINK_FRAMES)?;
            if !frames.is_empty() {
                level.scenery.blinks.push(Blink { character, frames });
            }
        }
    }
    Ok(())
}
