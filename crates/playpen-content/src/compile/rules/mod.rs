//! A level's stages and rules.

mod phrase;
mod vocabulary;

use playpen_sim::level::{Rule, Rules, Stage, StageId};
use psx_files::toml::{Table, Value, Word};
use psx_files::{Result, fold};

use crate::compile::draft::Draft;

/// The most stages.
const MAX_STAGES: usize = 64;
/// The most conditions, and the most effects, of one rule.
const MAX_PHRASES: usize = 64;

/// Reads `counters`, `goal`, `tally`, `rules` and `stages`.
pub(crate) fn read<'v>(source: &mut Table<'v>, draft: &mut Draft<'v>) -> Result<()> {
    for counter in source.names("counters", Rules::MAX_COUNTERS)? {
        let taken = vocabulary::COUNTS.iter().map(|(name, _)| *name);
        let name = new_name(
            &counter,
            taken.chain(draft.level.rules.counters.iter().map(|counter| &**counter)),
        )?;
        draft.level.rules.counters.push(name);
    }
    let stages = source.list("stages", MAX_STAGES)?;
    for stage in stages {
        let taken = draft.level.rules.stages.iter().map(|stage| &*stage.name);
        let name = new_name(&Table::new(stage)?.require("name")?, taken)?;
        add_stage(name, draft);
    }
    let goal = source.value("goal").or(source.value("tally"));
    match goal {
        Some(goal) if !stages.is_empty() => {
            return Err(goal.error(
                "this level has stages",
                "move this into the stage that it is for",
            ));
        }
        Some(_) => {
            let main = add_stage("main".into(), draft);
            read_goal(source, main, draft)?;
        }
        None => {}
    }
    read_rules(source, None, draft)?;
    let first = draft.level.rules.stages.len() - stages.len();
    for (id, stage) in (first..).map(StageId::new).zip(stages) {
        stage.table(|keys| {
            keys.value("name");
            read_goal(keys, id, draft)?;
            read_rules(keys, Some(id), draft)
        })?;
    }
    Ok(())
}

fn add_stage(name: String, draft: &mut Draft<'_>) -> StageId {
    let stages = &mut draft.level.rules.stages;
    stages.push(Stage {
        name,
        ..Stage::default()
    });
    StageId::new(stages.len() - 1)
}

fn new_name<'n>(word: &Word<'_>, mut taken: impl Iterator<Item = &'n str>) -> Result<String> {
    let name = fold(word.text);
    if taken.any(|other| other == name) {
        return Err(word.error(format!("`{name}` is taken"), "choose another name"));
    }
    Ok(name)
}

fn read_goal<'v>(keys: &mut Table<'v>, stage: StageId, draft: &mut Draft<'v>) -> Result<()> {
    let goal = keys
        .get::<Word<'v>>("goal")?
        .map(|goal| vocabulary::message(&goal, draft));
    let tally = keys.with("tally", |tally| vocabulary::tally(tally, draft))?;
    let stage = &mut draft.level.rules.stages[stage];
    stage.goal = goal.transpose()?;
    stage.tally = tally;
    Ok(())
}

fn read_rules<'v>(
    keys: &mut Table<'v>,
    stage: Option<StageId>,
    draft: &mut Draft<'v>,
) -> Result<()> {
    for source in keys.list("rules", Rules::MAX_RULES)? {
        let rule = source.table(|keys| read_rule(keys, stage, draft))?;
        if draft.level.rules.rules.len() == Rules::MAX_RULES {
            return Err(source.over_limit(
                "there are too many rules",
                format!("keep to {}", Rules::MAX_RULES),
            ));
        }
        draft.level.rules.rules.push(rule);
    }
    Ok(())
}

fn read_rule<'v>(
    keys: &mut Table<'v>,
    stage: Option<StageId>,
    draft: &mut Draft<'v>,
) -> Result<Rule> {
    let mut rule = Rule {
        once: keys.or("once", false)?,
        ..Rule::default()
    };
    rule.stages.extend(stage);
    if stage.is_none() {
        for name in keys.with("in", Value::names)?.unwrap_or_default() {
            rule.stages.push(vocabulary::stage(&name, draft)?);
        }
    }
    rule.trigger = keys.with("on", |phrase| vocabulary::trigger(phrase, draft))?;
    for phrase in phrases(keys, "if")? {
        rule.conditions.push(vocabulary::condition(phrase, draft)?);
    }
    for phrase in phrases(keys, "do")? {
        rule.effects.push(vocabulary::effect(phrase, draft)?);
    }
    if rule.effects.is_empty() {
        return Err(keys.missing("do", "say what happens: `do = \"win\"`"));
    }
    if rule.trigger.is_none() && rule.conditions.is_empty() {
        return Err(keys.missing("on", "say when it happens, with `on`, `if` or both"));
    }
    Ok(rule)
}

fn phrases<'v>(keys: &mut Table<'v>, key: &'static str) -> Result<&'v [Value]> {
    match keys.value(key) {
        Some(one) if !one.is_list() => Ok(std::slice::from_ref(one)),
        _ => keys.list(key, MAX_PHRASES),
    }
}
