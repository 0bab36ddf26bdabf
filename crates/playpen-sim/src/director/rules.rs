//! Which of a level's rules fire.

use super::{Judge, Scene};
use crate::level::{ObjectId, Rule, Trigger};
use crate::world::Happening;

impl Scene<'_> {
    /// Tries, in order, the rules that answer to a happening.
    ///
    /// A rule that changes the stage, stops the world or ends the level is the last to hear of it.
    pub(super) fn apply_rules(&mut self, happening: Happening) {
        let stage = self.director.stage;
        for (index, rule) in self.frame.level.rules.rules.iter().enumerate() {
            if self.director.is_stopped() || self.director.stage != stage {
                return;
            }
            if answers_to(rule, happening) && self.director.is_live(index, rule) {
                self.try_rule(index, rule, happening);
            }
        }
    }

    fn try_rule(&mut self, index: usize, rule: &Rule, happening: Happening) {
        let judge = Judge {
            level: self.frame.level,
            world: self.frame.world,
            cast: self.cast,
            director: self.director,
        };
        let holds = rule
            .conditions
            .iter()
            .all(|condition| judge.holds(condition));
        let held_before = rule.trigger.is_none() && self.director.holding.contains(index);
        if !holds || held_before {
            return self.director.holding.set(index, holds);
        }
        let mut conditions = rule.conditions.iter().rev();
        let subject = subject_of(happening)
            .or_else(|| conditions.find_map(|condition| judge.member(condition)));
        self.director.holding.set(index, true);
        self.director.fired.set(index, true);
        for effect in &rule.effects {
            self.apply(effect, subject);
        }
    }
}

fn answers_to(rule: &Rule, happening: Happening) -> bool {
    match (rule.trigger.as_ref().unwrap_or(&Trigger::Frame), happening) {
        (Trigger::Frame, Happening::FrameEnded)
        | (Trigger::Begin, Happening::Began)
        | (Trigger::TimeUp, Happening::TimeUp)
        | (Trigger::Retry, Happening::Retry) => true,
        (Trigger::Enter(room), Happening::Entered(entered)) => *room == entered,
        (Trigger::Use(group), Happening::Used(id))
        | (Trigger::Collect(group), Happening::Collected(id))
        | (Trigger::PickUp(group), Happening::PickedUp(id))
        | (Trigger::Hit(group), Happening::Hit(id))
        | (Trigger::Defeat(group), Happening::Defeated(id))
        | (Trigger::Arrive(group), Happening::Arrived(id)) => group.contains(&id),
        _ => false,
    }
}

/// The object that a happening is about, if it is about one.
fn subject_of(happening: Happening) -> Option<ObjectId> {
    use Happening::{Arrived, Collected, Defeated, Hit, PickedUp, Used};
    match happening {
        Used(id) | Collected(id) | PickedUp(id) | Hit(id) | Defeated(id) | Arrived(id) => Some(id),
        _ => None,
    }
}
