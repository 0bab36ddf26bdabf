//! Level 12: a torch in a dark house.
//!
//! Guesses: the guards' spots are the first group of 13, and the dog's the first of six.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{Behaviour, Button, Condition, Count, Effect, Target, Trigger};

use super::builder::{at_least, these};
use super::{Builder, EPISODE, GADGET, LevelCode, Spares, USUAL};
use crate::format::templates::Type;

const TORCH: usize = 933;
const BATTERY: usize = 87;
const GUARD: usize = 934;
const DOORS: [usize; 2] = [226, 227];
const DOG: u8 = 6;
/// The skeleton that stands in for the dog's.
const HIDDEN_DOG: u8 = 45;
const FULL_CHARGE: i16 = 120;
/// The most that the torch holds once it has been picked up again.
const LOWERED_CHARGE: i16 = 100;
const BATTERY_REACH: i32 = 1000;

pub const CODE: LevelCode = LevelCode {
    player: 44,
    opening: Some(66),
    spares: Some(Spares {
        kind: TORCH,
        class: GADGET,
        count: 1,
    }),
    leads_triggers: Some(GUARD),
    retype,
    set_up,
    rules: Some(rules),
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.respawn_at_start = false;
    level.settings.swerve_width = 2;
    level.settings.reward = EPISODE;
    if let Some(room) = level.rooms.get_mut(4) {
        room.no_climbing = true;
    }
}

fn rules(builder: &mut Builder<'_>) -> Result<()> {
    builder.level.settings.tries = 3;
    let haunts = builder.spots_of_size(13)?;
    let hides = builder.spots_of_size(6)?;
    let [torch, batteries, guards] = [TORCH, BATTERY, GUARD].map(|kind| builder.any_of(&[kind]));
    let doors = builder.any_of(&DOORS);
    let dog = builder.looking_like(HIDDEN_DOG);
    builder.make_held(&torch);
    builder.change(&batteries, |template| {
        template.behaviour = Behaviour::Beacon;
        template.solid = false;
        template.blocks_sight = false;
        template.trigger_radius = BATTERY_REACH;
    });
    builder.change_characters(&guards, |_, mind| mind.habits.shrinks = true)?;
    builder.make_usable(&dog);
    builder.start_hidden(&dog);
    let [charge, dropped] = builder.counters(["charge", "dropped"]);
    let [dark, find_dog] = builder.stages(["dark", "dog"]);
    let over = |most: i16| at_least(i32::from(most) + 1, charge);
    builder.on(Trigger::Begin).once().then([
        Effect::Set(charge, FULL_CHARGE),
        Effect::Give(these(&torch)),
    ]);
    builder
        .on(Trigger::Frame)
        .given(Condition::Pressing(Button::Action))
        .given(Condition::Carrying(torch.clone()))
        .given(over(0))
        .then([
            Effect::Add(charge, -1),
            Effect::Beam {
                length: 4096,
                bounces: 0,
            },
        ]);
    builder
        .on(Trigger::Hit(guards.clone()))
        .then([Effect::Damage(Target::It, i16::MAX)]);
    builder.on(Trigger::Defeat(guards)).then([
        Effect::FreeSpots(haunts),
        Effect::Scatter(Target::It, haunts),
    ]);
    builder
        .on(Trigger::PickUp(torch))
        .then([Effect::Set(dropped, 1)]);
    builder
        .on(Trigger::Frame)
        .given(Condition::Near(batteries, BATTERY_REACH))
        .then([Effect::Hide(Target::It), Effect::Add(charge, 30)]);
    builder
        .on(Trigger::Frame)
        .given(over(FULL_CHARGE))
        .then([Effect::Set(charge, FULL_CHARGE)]);
    builder
        .on(Trigger::Frame)
        .given(at_least(1, dropped))
        .given(over(LOWERED_CHARGE))
        .then([Effect::Set(charge, LOWERED_CHARGE)]);

    builder.stage(dark, "Find the door that opens: hold {use} for light");
    builder.tally(Count::Counter(charge), FULL_CHARGE as usize);
    builder.on(Trigger::Use(doors)).then([
        Effect::Drop,
        Effect::Scatter(these(&dog), hides),
        Effect::Stage(find_dog),
    ]);

    builder.stage(find_dog, "Find the dog, and press {use}");
    builder.on(Trigger::Use(dog)).then([Effect::Win]);
    Ok(())
}

fn retype(types: &mut [Type]) {
    for kind in types.iter_mut().filter(|kind| kind.skeleton() == Some(DOG)) {
        kind.shape = HIDDEN_DOG.into();
    }
}
