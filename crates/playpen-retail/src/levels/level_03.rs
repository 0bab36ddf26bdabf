//! Level 3: pies, and then a climb. The player is held where he starts the pie stage.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{Condition, Count, Effect, Mode, Trigger};

use super::builder::{at_least, not, these, union};
use super::{Builder, EPISODE, LevelCode, PIE, Spares, USUAL};

const PIES: usize = 564;
const WALKERS: [usize; 2] = [590, 591];
const PATROLLERS: [usize; 3] = [495, 763, 764];
const STARTER: usize = 567;
const SWITCH: usize = 873;

pub const CODE: LevelCode = LevelCode {
    opening: Some(2),
    spares: Some(Spares {
        kind: PIES,
        class: PIE,
        count: 6,
    }),
    lacks: &["the pie stage's place and camera"],
    set_up,
    rules: Some(rules),
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.reward = EPISODE;
}

fn rules(builder: &mut Builder<'_>) -> Result<()> {
    builder.level.settings.tries = 3;
    let walkers = builder.any_of(&WALKERS);
    let patrollers = builder.any_of(&PATROLLERS);
    let pies = builder.any_of(&[PIES]);
    let starter = builder.any_of(&[STARTER]);
    let switch = builder.of_type(SWITCH)?;
    let pie_room = builder.room(19)?;
    builder.make_usable(&union([&starter, &switch]));
    builder.change_characters(&walkers, |_, mind| {
        mind.health = 200;
        mind.speed_index = 5;
    })?;
    builder.change(&pies, |template| template.damage = 50);
    let [hits] = builder.counters(["hits"]);
    let [find, throw, climb] = builder.stages(["find", "pies", "climb"]);

    builder.stage(find, "Find the pies");
    builder
        .on(Trigger::Use(starter))
        .then([Effect::Stage(throw)]);
    builder
        .when(Condition::InRoom(pie_room))
        .then([Effect::Stage(throw)]);

    builder.stage(throw, "Throw pies with {use} before they get through");
    builder.tally(Count::Counter(hits), 4);
    builder.on(Trigger::Begin).then([
        Effect::Set(hits, 0),
        Effect::Reset(these(&walkers)),
        Effect::Show(these(&walkers)),
        Effect::SetMode(these(&walkers), Mode::Route),
        Effect::Drop,
        Effect::Hold(true),
    ]);
    builder
        .on(Trigger::Frame)
        .given(not(Condition::Carrying(pies.clone())))
        .then([Effect::Give(these(&pies))]);
    // The two share 200 health, which is four pies.
    builder
        .on(Trigger::Hit(walkers.clone()))
        .then([Effect::Add(hits, 1)]);
    builder.when(at_least(4, hits)).then([
        Effect::Hide(these(&union([&walkers, &pies]))),
        Effect::Hold(false),
        Effect::Checkpoint(None),
        Effect::Stage(climb),
    ]);
    builder
        .on(Trigger::Arrive(walkers.clone()))
        .then([Effect::LoseTry]);
    builder.on(Trigger::Retry).then([
        Effect::Hide(these(&pies)),
        Effect::Reset(these(&walkers)),
        Effect::Hold(false),
        Effect::Stage(find),
    ]);

    builder.stage(climb, "Climb to the switch");
    builder.on(Trigger::Use(switch)).then([Effect::Win]);
    builder
        .on(Trigger::Retry)
        .then([Effect::Reset(these(&patrollers))]);
    Ok(())
}
