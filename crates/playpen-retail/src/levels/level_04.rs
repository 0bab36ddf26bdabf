//! Level 4: the dog finds a lost toy.
//!
//! A guess: the hiding places are the first group of six spots.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{Behaviour, Condition, Effect, Trigger};

use super::builder::these;
use super::{Builder, EPISODE, LevelCode, USUAL};

const PATROLLER: usize = 882;
const TOY: usize = 105;
const REACH: i32 = 2000;
const SECONDS: u16 = 130;

pub const CODE: LevelCode = LevelCode {
    player: 6,
    opening: Some(28),
    set_up,
    rules: Some(rules),
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.camera.height = 512;
    level.settings.reward = EPISODE;
}

fn rules(builder: &mut Builder<'_>) -> Result<()> {
    builder.level.settings.tries = 3;
    let hides = builder.spots_of_size(6)?;
    let toy = builder.of_type(TOY)?;
    builder.change_characters(&builder.of_type(PATROLLER)?, |_, mind| {
        mind.habits.immune = true
    })?;
    builder.change(&toy, |template| {
        template.behaviour = Behaviour::Beacon;
        template.trigger_radius = REACH;
    });
    let [cross, search] = builder.stages(["cross", "search"]);
    builder
        .on_entering(26)?
        .once()
        .then([Effect::Checkpoint(None), Effect::WaterHurts(true)]);
    builder
        .on_entering(21)?
        .once()
        .then([Effect::Checkpoint(None)]);

    builder.stage(cross, "Find a way through");
    builder.on(Trigger::Begin).then([Effect::Hide(these(&toy))]);
    builder
        .on_entering(40)?
        .then([Effect::Checkpoint(None), Effect::Stage(search)]);

    builder.stage(search, "Find the lost toy in time");
    let hide = || Effect::Scatter(these(&toy), hides);
    builder
        .on(Trigger::Begin)
        .then([Effect::StartClock(SECONDS), hide()]);
    builder
        .when(Condition::Near(toy.clone(), REACH))
        .then([Effect::Win]);
    builder
        .on(Trigger::TimeUp)
        .then([Effect::StartClock(SECONDS), hide(), Effect::LoseTry]);
    Ok(())
}
