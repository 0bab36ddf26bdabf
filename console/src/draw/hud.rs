//! The health bar, the clock and the count.

use playpen_sim::{FULL_HEALTH, Game, Level, Ticks};

use crate::hardware::gpu::{List, WIDTH};

const MARGIN: i32 = 16;
const DOT: i32 = 3;
const CREAM: u32 = 0xd0f0ff;
const RED: u32 = 0x4050e0;
const BROWN: u32 = 0x202838;
/// Three dots by five, the top left in bit 14.
const DIGITS: [u16; 10] = [
    0x7b6f, 0x2c97, 0x73e7, 0x73cf, 0x5bc9, 0x79cf, 0x79ef, 0x7252, 0x7bef, 0x7bcf,
];

pub fn draw(list: &mut List, level: &Level, game: &Game) {
    let health = game.player().health();
    if health < FULL_HEALTH {
        rectangle(list, RED, [MARGIN, MARGIN], [i32::from(health) / 4, 8]);
        let full = i32::from(FULL_HEALTH) / 4;
        rectangle(list, BROWN, [MARGIN - 2; 2], [full + 4, 12]);
    }
    if let Some(left) = game.clock() {
        number(list, WIDTH / 2 + 6 * DOT, left.0 / Ticks::SECOND.0);
    }
    let stage = level.rules.stages.get(game.stage().index());
    if let Some(tally) = stage.and_then(|stage| stage.tally.as_ref()) {
        let to_go = tally.target - game.count(level, &tally.count);
        number(list, WIDTH - MARGIN, to_go.max(0));
    }
}

/// Draws a number that ends at column `right`.
fn number(list: &mut List, right: i32, value: i32) {
    let left = right - 3 * DOT;
    let dots = DIGITS[(value % 10) as usize];
    for dot in (0..15).filter(|dot| dots >> (14 - dot) & 1 != 0) {
        let corner = [left + dot % 3 * DOT, MARGIN + dot / 3 * DOT];
        rectangle(list, CREAM, corner, [DOT; 2]);
    }
    let backing = [3 * DOT + 4, 5 * DOT + 4];
    rectangle(list, BROWN, [left - 2, MARGIN - 2], backing);
    if value >= 10 {
        number(list, left - DOT, value / 10);
    }
}

fn rectangle(list: &mut List, colour: u32, [x, y]: [i32; 2], [width, height]: [i32; 2]) {
    let corner = (y << 16 | x) as u32;
    let size = (height << 16 | width) as u32;
    list.add(0, &[0x6000_0000 | colour, corner, size]);
}
