//! Level 17: coins against the clock, with a go for each twin.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{Condition, Count, Effect, Trigger, WORLD_LIMIT};

use super::builder::{all_done, not, these};
use super::{Builder, LevelCode, USUAL};

const COIN: usize = 446;
const BONUS: usize = 1218;
const SECONDS: u16 = 170;

pub const CODE: LevelCode = LevelCode {
    player: 5,
    opening: Some(12),
    set_up,
    rules: Some(rules),
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.damage = false;
}

fn rules(builder: &mut Builder<'_>) -> Result<()> {
    builder.level.settings.tries = 2;
    builder.level.settings.crying = false;
    let coins = builder.of_type(COIN)?;
    let spots = builder.spots_for(COIN)?;
    let bonus = builder.of_type(BONUS)?;
    let other_twin = builder.character(4)?;
    let scatter = || Effect::Scatter(these(&coins), spots);

    builder.goal("Collect every coin in time");
    builder.tally(Count::Done(coins.clone()), coins.len());
    builder
        .on(Trigger::Begin)
        .then([Effect::StartClock(SECONDS)]);
    // The disc usually scatters them as the level loads.
    builder
        .on(Trigger::Begin)
        .given(not(Condition::Near(coins.clone(), WORLD_LIMIT)))
        .then([scatter()]);
    builder
        .when(all_done(&coins))
        .given(all_done(&bonus))
        .then([Effect::Award(1)]);
    builder
        .when(all_done(&coins))
        .then([Effect::Award(3), Effect::Win]);
    builder.on(Trigger::TimeUp).then([Effect::LoseTry]);
    builder.on(Trigger::Retry).then([
        Effect::Become(other_twin),
        Effect::FreeSpots(spots),
        scatter(),
        Effect::StartClock(SECONDS),
    ]);
    Ok(())
}
