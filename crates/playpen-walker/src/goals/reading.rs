//! What can be told about a level by reading its rules.

use playpen_sim::level::{Condition, Consequence, Effect, ObjectId, Rule, Target, Trigger};
use playpen_sim::{Game, Level};

/// The pattern of the conditions that are not about where the player is, `Not` aside. A match that
/// uses it for its last arm fails to compile when the rules gain a condition.
macro_rules! not_a_place {
    () => {
        Condition::AtLeast(..)
            | Condition::Carrying(_)
            | Condition::InMode(..)
            | Condition::Playing(_)
            | Condition::Won(_)
            | Condition::Flag(_)
            | Condition::Pressing(_)
    };
}
pub(crate) use not_a_place;

pub fn shows(effect: &Effect) -> bool {
    matches!(effect, Effect::Show(_) | Effect::Scatter(..))
}

pub fn is_fatal(effect: &Effect) -> bool {
    effect.consequence() == Consequence::Loss
}

/// Whether a rule's effect does something to an object, or would if the rule were about it.
pub fn acts_on(rule: &Rule, effect: &Effect, id: ObjectId) -> bool {
    match effect.target() {
        Some(Target::Group(group)) => group.contains(&id),
        Some(Target::It) => subjects(rule).contains(&id),
        Some(Target::Player) | None => false,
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
    let of_trigger = rule.trigger.as_ref().and_then(Trigger::group);
    let of_conditions = || rule.conditions.iter().rev().find_map(Condition::group);
    of_trigger.or_else(of_conditions).unwrap_or_default()
}

/// Whether a condition is about where the player is.
pub fn is_place(condition: &Condition) -> bool {
    match condition {
        Condition::Not(inner) => is_place(inner),
        Condition::InRoom(_)
        | Condition::Near(..)
        | Condition::Inside(_)
        | Condition::StandingOn(_) => true,
        not_a_place!() => false,
    }
}

/// Whether firing a rule would cost a try or undo progress.
pub fn is_setback(game: &Game, rule: &Rule) -> bool {
    let is_timed = rule.trigger == Some(Trigger::TimeUp);
    let undoes = |effect: &Effect| {
        is_fatal(effect)
            || matches!(effect, Effect::Stage(_) | Effect::Teleport(_))
            || (is_timed && matches!(effect, Effect::Reset(_) | Effect::Set(_, 0)))
    };
    rule.effects.iter().any(undoes) && !advances(game, rule)
}

/// Whether firing a rule would win, or begin a later stage.
fn advances(game: &Game, rule: &Rule) -> bool {
    rule.effects.iter().any(|effect| {
        effect.wins() || matches!(effect, Effect::Stage(stage) if *stage > game.stage())
    })
}

fn is_met(level: &Level, game: &Game, rule: &Rule) -> bool {
    let mut conditions = rule.conditions.iter();
    conditions.all(|condition| game.holds(level, condition))
}

fn time_up_rules<'a>(level: &'a Level, game: &'a Game) -> impl Iterator<Item = &'a Rule> {
    let rules = game.live_rules(level);
    rules.filter(|rule| rule.trigger == Some(Trigger::TimeUp))
}

/// Whether the clock's running out just now would be a setback, before any rule could win.
pub fn is_time_up_a_setback(level: &Level, game: &Game) -> bool {
    let mut firing = time_up_rules(level, game).filter(|rule| is_met(level, game, rule));
    let decides = |rule: &&Rule| is_setback(game, rule) || rule.effects.iter().any(Effect::wins);
    firing
        .find(decides)
        .is_some_and(|rule| is_setback(game, rule))
}

/// The places where being would now fire a rule that is a setback, or that hurts.
pub fn traps(level: &Level, game: &Game) -> Vec<Condition> {
    let hurts = |effect: &Effect| matches!(effect, Effect::Damage(Target::Player, 1..));
    let may_hold = |condition: &Condition| is_place(condition) || game.holds(level, condition);
    let harmful = game.live_rules(level).filter(|rule| {
        (is_setback(game, rule) || rule.effects.iter().any(hurts))
            && rule.conditions.iter().all(may_hold)
    });
    let place = |rule: &Rule| match rule.trigger {
        Some(Trigger::Enter(room)) => Some(Condition::InRoom(room)),
        Some(_) => None,
        None => rule.conditions.iter().rfind(|last| is_place(last)).cloned(),
    };
    harmful.filter_map(place).collect()
}

/// Whether the clock is one to be beaten: its running out can be a setback, and is no way on.
pub fn is_deadline(level: &Level, game: &Game) -> bool {
    let leads_on = |rule: &Rule| is_met(level, game, rule) && advances(game, rule);
    let closes = |effect: &Effect| matches!(effect, Effect::Open(_, false) | Effect::Lock(_, true));
    let is_feared = |rule: &Rule| is_setback(game, rule) || rule.effects.iter().any(closes);
    time_up_rules(level, game).any(is_feared) && !time_up_rules(level, game).any(leads_on)
}
