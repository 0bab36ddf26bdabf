//! Images of video memory, and the records that point into it.

use playpen_sim::Level;
use playpen_sim::level::*;

use super::Poke;

pub fn texture(texture: Texture) -> Vec<u8> {
    let [a, b, c, d] = texture.uvs;
    [
        a,
        texture.palette.to_le_bytes(),
        b,
        texture.page.to_le_bytes(),
        c,
        d,
    ]
    .concat()
}

/// The lower half of video memory from `left`, as far down as the level has anything.
pub fn video(level: &Level, left: usize, width: usize) -> Vec<u8> {
    let mut bytes = vec![0; 2];
    for block in &level.scenery.video {
        for (index, word) in block.words.iter().enumerate() {
            let x = usize::from(block.x) + index % usize::from(block.width);
            let y = usize::from(block.y) + index / usize::from(block.width);
            if (left..left + width).contains(&x) {
                bytes.put(2 * ((y - 256) * width + x - left), &word.to_le_bytes());
            }
        }
    }
    bytes
}
