//! Level 9: one chaser, and then three.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{Condition, Count, Effect, Target, Trigger};

use super::builder::{these, union};
use super::{Builder, EPISODE, LevelCode, USUAL, WIDE_VIEW};

pub(super) const CHASERS: [usize; 3] = [15, 732, 733];

pub const CODE: LevelCode = LevelCode {
    opening: Some(17),
    chasers: &CHASERS,
    is_slow: |_| true,
    set_up,
    rules: Some(rules),
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.aimed_throws = true;
    level.settings.camera.field_of_view = WIDE_VIEW;
    level.settings.reward = EPISODE;
}

fn rules(builder: &mut Builder<'_>) -> Result<()> {
    builder.level.settings.tries = 3;
    let first = builder.of_type(CHASERS[0])?;
    let others = union([&builder.of_type(CHASERS[1])?, &builder.of_type(CHASERS[2])?]);
    let all = union([&first, &others]);
    builder.change_characters(&all, |template, mind| {
        template.usable = true;
        mind.range = 2000;
    })?;
    builder.change_characters(&first, |_, mind| mind.health = 100)?;
    builder.change_characters(&others, |_, mind| mind.health = 150)?;
    builder.start_hidden(&others);
    let [one, three] = builder.stages(["one", "three"]);
    builder
        .on(Trigger::Use(all.clone()))
        .then([Effect::Damage(Target::It, 50)]);

    builder.stage(one, "Kick the chaser, or throw things at it");
    builder
        .on(Trigger::Defeat(first.clone()))
        .then([Effect::Stage(three)]);

    builder.stage(three, "Beat all three");
    let beaten = || Count::Done(all.clone());
    builder.tally(beaten(), 3);
    builder
        .on(Trigger::Begin)
        .then([Effect::Reset(these(&first)), Effect::Show(these(&others))]);
    builder
        .when(Condition::AtLeast(beaten(), 2))
        .once()
        .then([Effect::Tries(1)]);
    builder
        .when(Condition::AtLeast(beaten(), 3))
        .then([Effect::Win]);
    Ok(())
}
