//! The nine holes of golf, levels 23 to 31, which have no rules yet.

use playpen_sim::Level;

use super::{LevelCode, USUAL};

/// What an entrance to the course gives as its level.
pub const COURSE: i16 = 8;
pub const FIRST_HOLE: i16 = 25;
/// The opening cinematic of each hole, from level 23.
const OPENINGS: [u8; 9] = [29, 30, 34, 32, 33, 81, 82, 83, 84];

pub fn code(number: u8) -> LevelCode {
    LevelCode {
        opening: OPENINGS.get(usize::from(number - 23)).copied(),
        set_up,
        ..USUAL
    }
}

fn set_up(level: &mut Level) {
    level.settings.damage = false;
    level.settings.jumping = false;
}
