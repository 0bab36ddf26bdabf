//! Level 18: eggs against the clock.

use playpen_content::Result;
use playpen_sim::level::{Condition, Count, Effect, LevelNumber, Trigger, WORLD_LIMIT};

use super::builder::{all_done, not, these};
use super::{Builder, LevelCode, USUAL};

const EGG: usize = 496;
const BONUS: usize = 1219;

pub const CODE: LevelCode = LevelCode {
    opening: Some(25),
    rules: Some(rules),
    ..USUAL
};

fn rules(builder: &mut Builder<'_>) -> Result<()> {
    builder.level.settings.tries = 1;
    let eggs = builder.of_type(EGG)?;
    let spots = builder.spots_for(EGG)?;
    let bonus = builder.of_type(BONUS)?;
    let first_win = || not(Condition::Won(LevelNumber(18)));

    builder.goal("Collect every egg in time");
    builder.tally(Count::Done(eggs.clone()), eggs.len());
    builder.on(Trigger::Begin).then([Effect::StartClock(170)]);
    // The disc usually scatters them as the level loads.
    builder
        .on(Trigger::Begin)
        .given(not(Condition::Near(eggs.clone(), WORLD_LIMIT)))
        .then([Effect::Scatter(these(&eggs), spots)]);
    builder
        .when(all_done(&eggs))
        .given(first_win())
        .given(all_done(&bonus))
        .then([Effect::Award(1)]);
    builder
        .when(all_done(&eggs))
        .given(first_win())
        .then([Effect::Award(3)]);
    builder.when(all_done(&eggs)).then([Effect::Win]);
    builder.on(Trigger::TimeUp).then([Effect::Lose]);
    Ok(())
}
