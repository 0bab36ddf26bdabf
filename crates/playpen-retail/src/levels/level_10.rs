//! Level 10: hide and seek.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{Clip, Condition, Count, Effect, Mode, SpotGroupId, Target, Trigger};

use super::builder::{absent, at_least, these, union};
use super::{Builder, EPISODE, LevelCode, USUAL};

const HIDER_IDS: [u16; 3] = [608, 609, 1492];
const HOME: usize = 1032;

pub const CODE: LevelCode = LevelCode {
    player: 2,
    opening: Some(44),
    omitted: &[403],
    is_slow: |_| true,
    set_up,
    rules: Some(rules),
    ..USUAL
};

fn set_up(level: &mut Level) {
    level.settings.tallest_climb = Clip::CLIMB_5;
    level.settings.swerve_width = 2;
    level.settings.reward = EPISODE;
}

fn rules(builder: &mut Builder<'_>) -> Result<()> {
    builder.level.settings.tries = 3;
    if builder.level.spot_groups.is_empty() {
        return Err(absent("group of spots"));
    }
    let hides = SpotGroupId::new(0);
    let each = HIDER_IDS
        .iter()
        .map(|id| builder.with_id(*id))
        .collect::<Result<Vec<_>>>()?;
    let hiders = union(&each);
    let home = builder.of_type(HOME)?;
    builder.change_characters(&hiders, |template, mind| {
        template.usable = true;
        mind.speed_index = 4;
        mind.habits.ignores_objects = true;
    })?;
    builder.change(&home, |template| {
        template.solid = false;
        template.blocks_sight = false;
    });
    let [caught] = builder.counters(["caught"]);
    let [seek, run] = builder.stages(["seek", "run"]);
    builder.on(Trigger::Begin).once().then(
        each.iter()
            .map(|hider| Effect::Scatter(these(hider), hides)),
    );
    builder.when(at_least(3, caught)).then([Effect::Win]);

    builder.stage(seek, "Find someone who is hiding, and press {use}");
    builder.tally(Count::Counter(caught), 3);
    builder
        .on(Trigger::Use(hiders.clone()))
        .then([Effect::SetMode(Target::It, Mode::Route), Effect::Stage(run)]);

    builder.stage(run, "Get home first");
    builder.tally(Count::Counter(caught), 3);
    builder
        .when(Condition::Inside(home))
        .given(Condition::InMode(hiders.clone(), Mode::Route))
        .then([
            Effect::Hide(Target::It),
            Effect::Add(caught, 1),
            Effect::Stage(seek),
        ]);
    builder.on(Trigger::Arrive(hiders)).then([
        Effect::Scatter(Target::It, hides),
        Effect::Stage(seek),
        Effect::LoseTry,
    ]);
    Ok(())
}
