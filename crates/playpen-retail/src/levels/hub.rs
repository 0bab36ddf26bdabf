//! The hub. The disc's placements say which level each entrance leads to.
//!
//! Guesses: pieces count as placed when they are earned, so the board is only a prop. The dog stands
//! still when it is left, since the clip in which it lies down is not known.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{Condition, Count, Effect, Mode, Trigger};

use super::builder::{not, these};
use super::{Builder, HUB_SEEN, LEVEL_15_STARTED, LevelCode, PIECE, USUAL};

const DOG: usize = 9;
/// The entrances that are locked until level 15 has been started.
const GATED: [usize; 5] = [441, 105, 473, 836, 881];

pub const CODE: LevelCode = LevelCode {
    opening: Some(7),
    leads_triggers: Some(DOG),
    set_up,
    rules: Some(rules),
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.damage = false;
    level.settings.fall_damage = false;
    level.settings.reward = PIECE;
    if let Some(room) = level.rooms.get_mut(4) {
        room.no_climbing = true;
    }
}

fn rules(builder: &mut Builder<'_>) -> Result<()> {
    builder.level.settings.tries = 0;
    let gated = builder.any_of(&GATED);
    for id in &gated {
        builder.level.placements[*id].locked = true;
    }
    builder.change_characters(&builder.any_of(&[DOG]), |template, mind| {
        mind.mode = Mode::Follow;
        mind.range = 6000;
        mind.habits.fetches = true;
        mind.habits.sleeps = true;
        template.trigger_radius = 30000;
    })?;

    builder.goal("Choose a toy to play with");
    builder.tally(Count::Pieces, 12);
    builder
        .on(Trigger::Begin)
        .given(not(Condition::Flag(HUB_SEEN)))
        .then([Effect::SetFlag(HUB_SEEN), Effect::GivePiece]);
    builder
        .on(Trigger::Begin)
        .given(Condition::Flag(LEVEL_15_STARTED))
        .then([Effect::Lock(these(&gated), false)]);
    Ok(())
}
