//! Level 16: training.
//!
//! Guesses: which actions bring a message, and that the pies' target is whoever stands in room 4.

use playpen_content::Result;
use playpen_sim::level::{
    Behaviour, Condition, Count, Effect, LevelNumber, Place, RoomCamera, Trigger,
};
use psx_math::{Heading, Vec3};

use super::builder::{at_least, not, these};
use super::{Builder, LevelCode, PIE, Spares, USUAL};

const PIES: usize = 564;
const WAY_HOME: usize = 121;
const SIGNS: [usize; 2] = [111, 441];
const BOX: usize = 1016;
const KEEPSAKE: usize = 835;
const SNACKS: [usize; 2] = [863, 1017];
/// The original was seen to hold the player here, under a camera that faces 1024.
const STAND: Vec3 = Vec3::new(31189, -1750, -8141);
/// The camera's distance is ours.
const BEHIND: Vec3 = Vec3::new(29141, -3030, -8141);

pub const CODE: LevelCode = LevelCode {
    omitted: &[391, 392, 393, 394, 395],
    spares: Some(Spares {
        kind: PIES,
        class: PIE,
        count: 6,
    }),
    rules: Some(rules),
    ..USUAL
};

fn rules(builder: &mut Builder<'_>) -> Result<()> {
    let settings = &mut builder.level.settings;
    settings.tries = 0;
    settings.crying = false;
    settings.respawn_at_start = false;
    let way_home = builder.of_type(WAY_HOME)?;
    let pie_room = builder.room(4)?;
    let target = builder.characters_in(pie_room);
    let [pies, boxes, keepsakes] = [PIES, BOX, KEEPSAKE].map(|kind| builder.any_of(&[kind]));
    let snacks = builder.any_of(&SNACKS);
    builder.make_usable(&way_home);
    builder.change(&builder.any_of(&SIGNS), |template| {
        template.behaviour = Behaviour::Beacon
    });
    builder.change(&pies, |template| template.damage = 50);
    builder.change_characters(&target, |_, mind| mind.health = 250)?;
    let [hits] = builder.counters(["hits"]);
    let [roam, throw] = builder.stages(["roam", "pies"]);

    builder.stage(roam, "Try everything out, and then find the way home");
    explain(
        builder,
        Trigger::PickUp(boxes),
        "{grab} puts it down, and {use} throws it",
    );
    explain(
        builder,
        Trigger::Collect(keepsakes),
        "Fifteen of these buy a piece",
    );
    explain(
        builder,
        Trigger::Collect(snacks),
        "That brings back some health",
    );
    builder
        .on(Trigger::Enter(pie_room))
        .then([Effect::Stage(throw)]);
    builder
        .on(Trigger::Use(way_home))
        .then([Effect::Leave(LevelNumber::HUB)]);

    builder.stage(throw, "Hit the target with five pies");
    builder.tally(Count::Counter(hits), 5);
    builder.on(Trigger::Begin).then([
        Effect::Set(hits, 0),
        Effect::Reset(these(&target)),
        Effect::Show(these(&target)),
        Effect::HoldAt(Place {
            position: STAND,
            heading: Heading::new(2048),
        }),
        Effect::Camera(RoomCamera::Post(BEHIND)),
        Effect::StartClock(30),
    ]);
    explain(builder, Trigger::Begin, "Turn to aim, and throw with {use}");
    builder
        .on(Trigger::Frame)
        .given(not(Condition::Carrying(pies.clone())))
        .then([Effect::Give(these(&pies))]);
    builder
        .on(Trigger::Hit(target))
        .then([Effect::Add(hits, 1)]);
    let finish = [
        Effect::Hide(these(&pies)),
        Effect::Hold(false),
        Effect::Camera(RoomCamera::Follow(None)),
        Effect::Stage(roam),
    ];
    builder
        .when(at_least(5, hits))
        .then([Effect::StopClock].into_iter().chain(finish.clone()));
    builder.on(Trigger::TimeUp).then(finish);
    Ok(())
}

/// Stops for a message, the first time that something happens.
fn explain(builder: &mut Builder<'_>, trigger: Trigger, text: &str) {
    let message = builder.message(text);
    builder
        .on(trigger)
        .once()
        .then([Effect::Say(message), Effect::Pause(5)]);
}
