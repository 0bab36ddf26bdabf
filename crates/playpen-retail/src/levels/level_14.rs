//! Level 14. The game has no way into it, and defeating its chaser does nothing.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{Effect, Target, Trigger};

use super::level_09::CHASERS;
use super::{Builder, LevelCode, USUAL, WIDE_VIEW};

pub const CODE: LevelCode = LevelCode {
    chasers: &CHASERS,
    set_up,
    rules: Some(rules),
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.camera.field_of_view = WIDE_VIEW;
}

fn rules(builder: &mut Builder<'_>) -> Result<()> {
    builder.level.settings.tries = 1;
    let chaser = builder.any_of(&CHASERS);
    builder.change_characters(&chaser, |template, mind| {
        template.usable = true;
        mind.health = 100;
        mind.range = 2000;
    })?;

    builder.goal("This level cannot be won");
    builder
        .on(Trigger::Use(chaser))
        .then([Effect::Damage(Target::It, 50)]);
    Ok(())
}
