//! What can be told about a level by reading its rules.

use playpen_sim::level::{Condition, Effect, ObjectId, Rule, Target, Trigger};
use playpen_sim::{Game, Level};

pub fn wins(effect: &Effect) -> bool {
    matches!(effect, Effect::Win | Effect::WinCampaign)
}

pub fn shows(effect: &Effect) -> bool {
    matches!(effect, Effect::Show(_) | Effect::Scatter(..))
}

/// Whether a rule's effect does something to an object, or would if the rule were about it.
pub fn acts_on(rule: &Rule, effect: &Effect, id: ObjectId) -> bool {
    match target(effect) {
        Some(Target::Group(group)) => group.contains(&id),
        Some(Target::It) => subjects(rule).contains(&id),
        _ => false,
    }
}

pub fn target(effect: &Effect) -> Option<&Target> {
    match effect {
        Effect::Show(target)
        | Effect::Hide(target)
        | Effect::Reset(target)
        | Effect::Scatter(target, _)
        | Effect::Lock(target, _)
        | Effect::Open(target, _)
        | Effect::SetMode(target, _)
        | Effect::Give(target)
        | Effect::Stun(target, _)
        | Effect::Damage(target, _) => Some(target),
        _ => None,
    }
}

/// Whether some rule has an effect of the kind that `test` passes on the object.
pub fn is_ever_done_to(level: &Level, id: ObjectId, test: fn(&Effect) -> bool) -> bool {
    level.rules.rules.iter().any(|rule| {
        let mut effects = rule.effects.iter();
        effects.any(|effect| test(effect) && acts_on(rule, effect, id))
    })
}

/// The objects that a rule can be about.
pub fn subjects(rule: &Rule) -> &[ObjectId] {
    match rule.trigger.as_ref().and_then(Trigger::group) {
        Some(group) => group,
        None => rule
            .conditions
            .iter()
            .rev()
            .find_map(group_of)
            .unwrap_or(&[]),
    }
}

pub fn group_of(condition: &Condition) -> Option<&[ObjectId]> {
    match condition {
        Condition::Near(group, _)
        | Condition::Inside(group)
        | Condition::StandingOn(group)
        | Condition::Carrying(group)
        | Condition::InMode(group, _) => Some(group),
        _ => None,
    }
}

/// Whether a condition is about where the player is.
pub fn is_place(condition: &Condition) -> bool {
    match condition {
        Condition::Not(inner) => is_place(inner),
        other => matches!(
            other,
            Condition::InRoom(_)
                | Condition::Near(..)
                | Condition::Inside(_)
                | Condition::StandingOn(_)
        ),
    }
}

/// Whether a rule can still fire in the present stage.
pub fn is_live(game: &Game, index: usize, rule: &Rule) -> bool {
    (rule.stages.is_empty() || rule.stages.contains(&game.stage()))
        && !(rule.once && game.has_fired(index))
}

/// Whether firing a rule would cost a try or undo progress.
pub fn is_setback(game: &Game, rule: &Rule) -> bool {
    let undoes = |effect: &Effect| match effect {
        Effect::Lose | Effect::LoseTry | Effect::Stage(_) | Effect::Teleport(_) => true,
        Effect::Reset(_) | Effect::Set(_, 0) => rule.trigger == Some(Trigger::TimeUp),
        _ => false,
    };
    rule.effects.iter().any(undoes) && !advances(game, rule)
}

/// Whether firing a rule would win, or begin a later stage.
fn advances(game: &Game, rule: &Rule) -> bool {
    rule.effects.iter().any(|effect| {
        wins(effect) || matches!(effect, Effect::Stage(stage) if *stage > game.stage())
    })
}

/// Whether the clock's running out just now would be a setback.
pub fn fears_the_clock(level: &Level, game: &Game) -> bool {
    let mut rules = level
        .rules
        .rules
        .iter()
        .enumerate()
        .filter(|(index, rule)| {
            rule.trigger == Some(Trigger::TimeUp)
                && is_live(game, *index, rule)
                && rule.conditions.iter().all(|it| game.holds(level, it))
        });
    let mut feared = false;
    let welcome = rules.any(|(_, rule)| {
        feared |= is_setback(game, rule);
        !feared && rule.effects.iter().any(wins)
    });
    feared && !welcome
}

/// The places where being would now fire a rule that is a setback, or that hurts.
pub fn traps(level: &Level, game: &Game) -> Vec<Condition> {
    let hurts = |effect: &Effect| matches!(effect, Effect::Damage(Target::Player, 1..));
    let rules = level
        .rules
        .rules
        .iter()
        .enumerate()
        .filter(|(index, rule)| {
            is_live(game, *index, rule)
                && (is_setback(game, rule) || rule.effects.iter().any(hurts))
                && (rule.conditions.iter()).all(|it| is_place(it) || game.holds(level, it))
        });
    rules
        .filter_map(|(_, rule)| match rule.trigger {
            Some(Trigger::Enter(room)) => Some(Condition::InRoom(room)),
            Some(_) => None,
            None => rule
                .conditions
                .iter()
                .rev()
                .find(|it| is_place(it))
                .cloned(),
        })
        .collect()
}

/// Whether the clock is one to be beaten: its running out can be a setback, and is no way on.
pub fn is_deadline(level: &Level, game: &Game) -> bool {
    let rules = || {
        let rules = level.rules.rules.iter().enumerate();
        rules.filter(|(index, rule)| {
            rule.trigger == Some(Trigger::TimeUp) && is_live(game, *index, rule)
        })
    };
    let leads_on = |rule: &Rule| {
        rule.conditions.iter().all(|it| game.holds(level, it)) && advances(game, rule)
    };
    let closes = |effect: &Effect| matches!(effect, Effect::Open(_, false) | Effect::Lock(_, true));
    let is_feared = |rule: &Rule| is_setback(game, rule) || rule.effects.iter().any(closes);
    rules().any(|(_, rule)| is_feared(rule)) && !rules().any(|(_, rule)| leads_on(rule))
}
