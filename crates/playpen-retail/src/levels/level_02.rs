//! Level 2, which has no rules yet.

use playpen_sim::Level;

use super::{EPISODE, LevelCode, USUAL};

const GUARD: usize = 443;

pub const CODE: LevelCode = LevelCode {
    opening: Some(1),
    leads_triggers: Some(GUARD),
    set_up,
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.fall_damage = false;
    level.settings.reward = EPISODE;
}
