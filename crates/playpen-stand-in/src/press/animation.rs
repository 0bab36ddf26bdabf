//! ANM, FRM and ROT, and the clip tables in the executable.

use playpen_sim::Level;
use playpen_sim::level::*;

use super::{Poke, Press, at};

/// The characters that have clip tables of their own, and the tables' addresses less 0x800b0000.
pub const CLIP_TABLES: [(u8, u32, u32); 12] = [
    (1, 0x9cb4, 0xa824),
    (2, 0x9dbc, 0xa9e4),
    (3, 0x9e40, 0xab6c),
    (4, 0x9d38, 0xa5fc),
    (5, 0x9d38, 0xa5fc),
    (10, 0x9fcc, 0xa7e4),
    (12, 0x9f48, 0xad8c),
    (16, 0xa2e4, 0xa714),
    (22, 0xa578, 0xae3c),
    (41, 0xa3ec, 0xae1c),
    (6, 0x9ec4, 0xac9c),
    (9, 0xa0d4, 0xa754),
];
/// Past the animations that the game edits.
const FIRST_ANIMATION: usize = 240;

impl Press {
    /// Fills the executable's clip tables, and gives the ANM file that they index.
    pub(super) fn clips(&mut self, level: &Level) -> Vec<u8> {
        let mut index = [0xff, 0xff, 0, 0].repeat(1280);
        let mut next = FIRST_ANIMATION;
        // Rows are found by a 16-bit index, so they can lie in a part of the image that is free.
        let mut row = 0x800b_e004;
        for (number, states, rows) in CLIP_TABLES {
            let character = level
                .character_numbered(number)
                .map(|id| &level.characters[id]);
            let Some(character) = character else { continue };
            self.text.shorts(at(0x800b_0000 + states), &[-1; 66]);
            for (clip, tracks) in character.clips.iter().enumerate() {
                let numbers = tracks.map(|animation| {
                    animation.map_or(-1, |Animation { first, count }| {
                        index.shorts(4 * next, &[first.into(), count.into()]);
                        next += 1;
                        next as i32 - 1
                    })
                });
                self.text.shorts(at(row), &numbers);
                let number = (row - 0x800b_0000 - rows) as i32 / 8;
                self.text
                    .shorts(at(0x800b_0000 + states) + 2 * clip, &[number]);
                row += 8;
            }
        }
        index
    }
}

pub fn frames(animations: &Animations) -> (Vec<u8>, Vec<u8>) {
    let mut frames = Vec::new();
    let mut keys = Vec::new();
    let pair = |low: i16, high: i16, high_mask: i32| {
        (i32::from(low) & 0x3fff) | ((i32::from(high) & high_mask) << 14)
    };
    for frame in animations.frames() {
        let first = keys.len() as i32 / 8;
        let [x, y, z] = frame.root;
        keys.words(keys.len(), &[pair(x, y, 0x3fff) | (1 << 29), pair(z, 0, 0)]);
        for channel in 0..32 {
            if let Some(turn) = animations.rotation(frame, channel) {
                // w has 13 bits, which hold −4096 but not 4096. The negative is the same rotation.
                let [x, y, z, w] = if turn.0[3] > 4095 {
                    turn.0.map(|part| -part)
                } else {
                    turn.0
                };
                keys.words(
                    keys.len(),
                    &[
                        pair(x, y, 0x3fff),
                        pair(z, w, 0x1fff) | (i32::from(channel) << 27),
                    ],
                );
            }
        }
        assert_eq!(
            frame.duration % 5,
            0,
            "the format has durations in vertical blanks"
        );
        let count = keys.len() as i32 / 8 - first;
        frames.shorts(
            frames.len(),
            &[
                frame.cues.0 as i32,
                i32::from(frame.duration) / 5,
                first,
                count,
            ],
        );
    }
    (frames, keys)
}
