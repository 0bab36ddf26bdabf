//! Level 6: two characters in turn. The second goes on from room 11.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{Behaviour, Effect, Trigger};

use super::builder::these;
use super::{Builder, EPISODE, LevelCode, USUAL, WIDE_VIEW};

const SPRING: usize = 1102;
const SWITCH: usize = 355;
const FRIEND: u8 = 1;

pub const CODE: LevelCode = LevelCode {
    player: 2,
    opening: Some(45),
    guards: &[(15, 15), (14, 6)],
    lacks: &["the second stage's starting place"],
    set_up,
    rules: Some(rules),
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.camera.field_of_view = WIDE_VIEW;
    level.settings.reward = EPISODE;
}

fn rules(builder: &mut Builder<'_>) -> Result<()> {
    builder.level.settings.tries = 3;
    let friend = builder.looking_like(FRIEND);
    let second_player = builder.character(FRIEND)?;
    let switch = builder.of_type(SWITCH)?;
    builder.change(&builder.any_of(&[SPRING]), |template| {
        template.behaviour = Behaviour::Springboard {
            velocity: -2000,
            breaks: true,
        };
        template.damage = 5;
    });
    builder.make_usable(&switch);
    let [reach, climb] = builder.stages(["reach", "climb"]);

    builder.stage(reach, "Find your friend");
    builder
        .on_entering(2)?
        .once()
        .then([Effect::Checkpoint(None)]);
    builder.on_entering(11)?.then([
        Effect::Hide(these(&friend)),
        Effect::Become(second_player),
        Effect::Checkpoint(None),
        Effect::Tries(3),
        Effect::Stage(climb),
    ]);

    builder.stage(climb, "Stack boxes to reach the switch");
    builder.on(Trigger::Use(switch)).then([Effect::Win]);
    Ok(())
}
