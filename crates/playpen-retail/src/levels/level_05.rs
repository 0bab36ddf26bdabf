//! Level 5: a beam that stuns guards, and then floating.
//!
//! Guesses: the beam arrives at once, goes 16 cells, and bends toward a guard as level 12's does.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{Behaviour, Button, Condition, Count, Effect, Target, Trigger};
use psx_math::Vec3;

use super::builder::{at_least, these};
use super::{Builder, EPISODE, GADGET, LevelCode, Spares, USUAL, WIDE_VIEW};

const BEAM_GUN: usize = 828;
const BATTERY: usize = 87;
const GUARD: usize = 826;
const DOOR: usize = 843;
const LIFT: usize = 855;
const FULL_CHARGE: i16 = 120;

pub const CODE: LevelCode = LevelCode {
    player: 3,
    opening: Some(37),
    spares: Some(Spares {
        kind: BEAM_GUN,
        class: GADGET,
        count: 1,
    }),
    lacks: &[
        "its own kinds of camera",
        "the lift's stop at half way when nobody is on it",
    ],
    set_up,
    rules: Some(rules),
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.putting_down = false;
    level.settings.camera.field_of_view = WIDE_VIEW;
    level.settings.reward = EPISODE;
}

fn rules(builder: &mut Builder<'_>) -> Result<()> {
    builder.level.settings.tries = 3;
    let [gun, batteries, guards, doors, lift] =
        [BEAM_GUN, BATTERY, GUARD, DOOR, LIFT].map(|kind| builder.any_of(&[kind]));
    builder.make_held(&gun);
    builder.change(&lift, |template| {
        if let Behaviour::Mover(travel) = &mut template.behaviour {
            travel.step = Vec3::down(60);
        }
    });
    let [charge] = builder.counters(["charge"]);
    let [walk, float] = builder.stages(["walk", "float"]);
    builder
        .on(Trigger::Begin)
        .once()
        .then([Effect::Set(charge, FULL_CHARGE), Effect::Give(these(&gun))]);
    builder.on(Trigger::Retry).then([Effect::Give(these(&gun))]);
    builder
        .when(Condition::Pressing(Button::Action))
        .given(Condition::Carrying(gun))
        .given(at_least(3, charge))
        .then([
            Effect::Add(charge, -3),
            Effect::Beam {
                length: 16384,
                bounces: 1,
            },
        ]);
    builder
        .on(Trigger::Hit(guards))
        .then([Effect::Stun(Target::It, 20)]);
    builder
        .on(Trigger::Hit(doors))
        .then([Effect::Open(Target::It, true)]);
    builder
        .on(Trigger::Collect(batteries.clone()))
        .then([Effect::Add(charge, 30)]);
    builder
        .on(Trigger::Collect(batteries))
        .given(at_least(i32::from(FULL_CHARGE) + 1, charge))
        .then([Effect::Set(charge, FULL_CHARGE)]);
    builder.on_entering(38)?.then([Effect::Win]);

    builder.stage(walk, "Get past the guards: {use} stuns them");
    builder.tally(Count::Counter(charge), FULL_CHARGE as usize);
    builder
        .on_entering(42)?
        .once()
        .then([Effect::Checkpoint(None)]);
    builder.on_entering(30)?.then([Effect::Stage(float)]);

    builder.stage(float, "Float to the far end: {jump} rises and {grab} sinks");
    builder.tally(Count::Counter(charge), FULL_CHARGE as usize);
    builder
        .on(Trigger::Begin)
        .then([Effect::Tries(1), Effect::Float(true)]);
    builder.on_entering(28)?.then([Effect::LoseTry]);
    Ok(())
}
