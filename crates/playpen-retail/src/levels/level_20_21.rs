//! Levels 20 and 21: eating a snack before a rival takes it.
//!
//! A guess: the rival has caught the player when she is within a cell of him.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{Button, Condition, Count, Effect, Mode, Trigger};

use super::builder::{at_least, not, these};
use super::{Builder, LevelCode, USUAL};

const RIVAL: u8 = 3;

struct Snack {
    kind: usize,
    mouthfuls: i32,
    frames_a_mouthful: i16,
}

const SNACK_20: Snack = Snack {
    kind: 442,
    mouthfuls: 15,
    frames_a_mouthful: 20,
};
const SNACK_21: Snack = Snack {
    kind: 259,
    mouthfuls: 20,
    frames_a_mouthful: 24,
};

pub const CODE_20: LevelCode = LevelCode {
    opening: Some(63),
    rules: Some(|builder| rules(builder, &SNACK_20)),
    ..CODE
};

pub const CODE_21: LevelCode = LevelCode {
    opening: Some(49),
    rules: Some(|builder| rules(builder, &SNACK_21)),
    ..CODE
};

const CODE: LevelCode = LevelCode {
    is_slow: |kind| kind.shape == u16::from(RIVAL),
    room_cameras: false,
    lacks: &["passing the snack to a friend"],
    set_up,
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.putting_down = false;
    level.settings.held_faces_away = false;
}

fn rules(builder: &mut Builder<'_>, snack: &Snack) -> Result<()> {
    builder.level.settings.tries = 2;
    let food = builder.any_of(&[snack.kind]);
    let rival = builder.looking_like(RIVAL);
    let first_win = not(Condition::Won(builder.level.number));
    builder.make_held(&food);
    builder.change_characters(&rival, |_, mind| {
        mind.mode = Mode::Chase;
        mind.speed_index = 2;
        mind.range = 2000;
        mind.habits.lunges = true;
    })?;
    // `chewing` is the frames left of a mouthful.
    let [eaten, chewing] = builder.counters(["eaten", "chewing"]);

    builder.goal("Eat it all with {grab}, and keep away from her");
    builder.tally(Count::Counter(eaten), snack.mouthfuls as usize);
    builder
        .on(Trigger::Begin)
        .then([Effect::Give(these(&food))]);
    builder
        .on(Trigger::Frame)
        .given(at_least(1, chewing))
        .then([Effect::Add(chewing, -1)]);
    for button in [Button::Grab, Button::Walk] {
        builder
            .on(Trigger::Frame)
            .given(Condition::Pressing(button))
            .given(not(at_least(1, chewing)))
            .then([
                Effect::Add(eaten, 1),
                Effect::Set(chewing, snack.frames_a_mouthful),
                Effect::Hold(true),
            ]);
    }
    builder
        .when(not(at_least(1, chewing)))
        .then([Effect::Hold(false)]);
    builder
        .when(at_least(snack.mouthfuls, eaten))
        .given(first_win)
        .then([Effect::Award(3)]);
    builder
        .when(at_least(snack.mouthfuls, eaten))
        .then([Effect::Win]);
    builder
        .when(Condition::Near(rival.clone(), 1024))
        .then([Effect::LoseTry]);
    builder.on(Trigger::Retry).then([
        Effect::Set(eaten, 0),
        Effect::Set(chewing, 0),
        Effect::Reset(these(&rival)),
        Effect::Give(these(&food)),
    ]);
    Ok(())
}
