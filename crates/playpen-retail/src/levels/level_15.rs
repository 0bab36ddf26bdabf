//! Level 15: six boxes, each with a set of balloons to catch in time.
//!
//! Guesses: the boxes hold the sets in the order placed. The balloons hang still, since how fast they
//! bob is not known.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{CameraSettings, CameraStyle, Count, Effect, Trigger};

use super::builder::{absent, all_done, at_least, these};
use super::{Builder, LEVEL_15_STARTED, LevelCode, PIECE, USUAL};

const BOX: usize = 1102;
const BALLOONS: [usize; 6] = [845, 846, 847, 848, 849, 850];

pub const CODE: LevelCode = LevelCode {
    opening: Some(73),
    set_up,
    rules: Some(rules),
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.camera = CameraSettings {
        height: 512,
        lift: 256,
        style: CameraStyle::Quick,
        ..CameraSettings::default()
    };
    level.settings.reward = PIECE;
}

fn rules(builder: &mut Builder<'_>) -> Result<()> {
    builder.level.settings.tries = 0;
    let boxes = builder.of_type(BOX)?;
    if boxes.len() < BALLOONS.len() {
        return Err(absent("sixth box"));
    }
    let the_box = |set: usize| vec![boxes[set]];
    let balloons = builder.any_of(&BALLOONS);
    builder.make_usable(&boxes);
    builder.start_hidden(&balloons);
    // A box's counter is 1 while its set is finished but not yet secured.
    let [sets, unsecured @ ..] =
        builder.counters(["sets", "box-1", "box-2", "box-3", "box-4", "box-5", "box-6"]);
    let [choose, catching @ ..] = builder.stages([
        "choose", "set-1", "set-2", "set-3", "set-4", "set-5", "set-6",
    ]);
    builder
        .on(Trigger::Begin)
        .once()
        .then([Effect::SetFlag(LEVEL_15_STARTED)]);
    builder.when(at_least(6, sets)).then([Effect::Win]);
    // Progress is secured after the first set and the third.
    for count in [1, 3] {
        builder
            .when(at_least(count, sets))
            .once()
            .then(unsecured.map(|counter| Effect::Set(counter, 0)));
    }
    // Running out of time undoes the sets since then.
    for (set, counter) in unsecured.into_iter().enumerate() {
        builder
            .on(Trigger::TimeUp)
            .given(at_least(1, counter))
            .then([
                Effect::Set(counter, 0),
                Effect::Add(sets, -1),
                Effect::Lock(these(&the_box(set)), false),
            ]);
    }
    builder
        .on(Trigger::TimeUp)
        .then([Effect::Hide(these(&balloons)), Effect::Stage(choose)]);

    builder.stage(choose, "Open a box with {use}");
    builder.tally(Count::Counter(sets), 6);
    for (set, kind) in BALLOONS.into_iter().enumerate() {
        let spots = builder.spots_for(kind)?;
        let balloons = builder.of_type(kind)?;
        builder.on(Trigger::Use(the_box(set))).then([
            Effect::StartClock(90),
            Effect::FreeSpots(spots),
            Effect::Scatter(these(&balloons), spots),
            Effect::Stage(catching[set]),
        ]);
    }

    for (set, kind) in BALLOONS.into_iter().enumerate() {
        let balloons = builder.of_type(kind)?;
        builder.stage(catching[set], "Catch every balloon");
        builder.tally(Count::Done(balloons.clone()), balloons.len());
        builder.when(all_done(&balloons)).then([
            Effect::StopClock,
            Effect::Lock(these(&the_box(set)), true),
            Effect::Set(unsecured[set], 1),
            Effect::Add(sets, 1),
            Effect::Stage(choose),
        ]);
    }
    Ok(())
}
