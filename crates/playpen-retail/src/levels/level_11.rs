//! Level 11, which has no rules yet. The dog jumps higher here.

use playpen_sim::Level;

use super::{EPISODE, LevelCode, USUAL};

const DOG: u8 = 6;

pub const CODE: LevelCode = LevelCode {
    player: DOG,
    opening: Some(52),
    set_up,
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.damage = false;
    level.settings.fall_damage = false;
    level.settings.crying = false;
    level.settings.reward = EPISODE;
    if let Some(dog) = level.character_numbered(DOG) {
        let motion = &mut level.characters[dog].motion;
        motion.jump_velocity = -1700;
        motion.jump_factor = 20;
    }
}
