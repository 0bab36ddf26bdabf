//! Level 13: a race.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{Condition, Effect, LevelNumber, Mode, Trigger};

use super::builder::{all_done, not};
use super::{Builder, LevelCode, USUAL};

const RIVAL_ID: u16 = 600;
const SNACK: usize = 863;
const FINISH: u16 = 20;

pub const CODE: LevelCode = LevelCode {
    opening: Some(6),
    set_up,
    rules: Some(rules),
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.swerve_width = 2;
}

fn rules(builder: &mut Builder<'_>) -> Result<()> {
    builder.level.settings.tries = 1;
    let rival = builder.with_id(RIVAL_ID)?;
    let snacks = builder.of_type(SNACK)?;
    builder.change_characters(&rival, |_, mind| {
        mind.mode = Mode::Route;
        mind.speed_index = 4;
        mind.reach = 1536;
        mind.range = 2000;
        mind.wait = 400;
        mind.habits.ignores_objects = true;
    })?;

    builder.goal("Win the race");
    let first_win = || not(Condition::Won(LevelNumber(13)));
    builder
        .on_entering(FINISH)?
        .given(first_win())
        .then([Effect::Award(2)]);
    builder
        .on_entering(FINISH)?
        .given(first_win())
        .given(all_done(&snacks))
        .then([Effect::Award(2)]);
    builder.on_entering(FINISH)?.then([Effect::Win]);
    builder.on(Trigger::Arrive(rival)).then([Effect::Lose]);
    Ok(())
}
