//! What to do next: working backward through the rules, from a win to an errand that can be run now.

mod errand;
pub mod reading;

use std::collections::BTreeMap;

use playpen_sim::level::{
    Behaviour, Condition, Consequence, Count, Effect, Flight, Group, Mode, ObjectId, Prize, Rule,
    Target, Trigger,
};
use playpen_sim::{Game, Level, Presence};
use psx_math::Vec3;

pub use errand::{Errand, Objective, name_of};

use crate::map::{is_door, placed};

/// Errands, each with the number of rules that lie between it and what is wanted.
pub type Options = Vec<(u32, Errand)>;

/// How much further off waiting is ranked than doing something.
const WAITING: u32 = 3;

/// Answers "how could this come about?" for one moment of one game.
pub struct Agenda<'a> {
    level: &'a Level,
    game: &'a Game,
    /// What is known of firing a rule about an object. A rule that is being worked on has no options,
    /// so a circle of rules ends.
    known: BTreeMap<(usize, Option<ObjectId>), Options>,
}

impl<'a> Agenda<'a> {
    pub fn new(level: &'a Level, game: &'a Game) -> Self {
        Self {
            level,
            game,
            known: BTreeMap::new(),
        }
    }

    pub fn toward(&mut self, objective: &Objective) -> Options {
        let mut options = self.bring_about(|effect| {
            matches!(effect.consequence(), Consequence::Exit(to) if objective.exits.contains(&to))
                || (objective.win && effect.wins())
        });
        for (index, placement) in self.level.placements.iter().enumerate() {
            if let Some(to) = placement.entrance
                && objective.exits.contains(&to)
            {
                options.extend(further(self.handle(ObjectId::new(index), Errand::Use), 1));
            }
        }
        options
    }

    /// Whatever changes the world, for when the way to the goal is not plain.
    pub fn experiments(&mut self) -> Options {
        let mut options = self.bring_about(|effect| effect.consequence() == Consequence::Ability);
        let rest = self.bring_about(|effect| {
            effect.consequence() == Consequence::Advance
                || effect
                    .target()
                    .is_some_and(|target| *target != Target::Player)
        });
        options.extend(further(rest, 10));
        options
    }

    pub fn more_time(&mut self) -> Options {
        self.bring_about(|effect| matches!(effect, Effect::AddTime(1..)))
    }

    pub fn more_health(&mut self) -> Options {
        self.collect_all(|prize| matches!(prize, Prize::Health(_)))
    }

    fn collect_all(&mut self, wanted: impl Fn(Prize) -> bool) -> Options {
        let prizes = placed(self.level, self.game).filter(|(_, object)| { matches!(object.kind(self.level).behaviour, Behaviour::Collectible(prize) if wanted(prize))
&& object.is_visible() && !object.is_locked() });
        prizes.map(|(id, _)| (0, Errand::Touch(id))).collect()
    }

    /// Getting an object out of the way, or into it if it is to be stood on.
    pub fn pass(&mut self, gate: ObjectId) -> Options {
        let object = self.game.object(gate);
        let kind = object.kind(self.level);
        if !object.is_visible() {
            return self.show(gate);
        }
        let mut options = self.do_to(gate, |effect| {
            matches!(effect, Effect::Open(..) | Effect::Hide(_))
        });
        if object.is_locked() {
            options.extend(self.unlock(gate));
        } else if is_door(&kind.behaviour) {
            options.push((0, Errand::Open(gate)));
        } else if kind.thing.is_some() {
            options.push((0, Errand::PickUp(gate)));
        }
        options
    }

    /// Hitting an object with something thrown.
    pub fn strike(&mut self, target: ObjectId, wound: bool) -> Options {
        let Self { level, game, .. } = *self;
        let is_missile = |id: &ObjectId| {
            let kind = game.object(*id).kind(level);
            *id != target
                && kind.thing.is_some_and(|thing| thing.flight != Flight::Held)
                && (kind.damage > 0 || !wound)
        };
        if !game.object(target).is_visible() {
            self.show(target)
        } else if game.player().carried().is_some_and(|id| is_missile(&id)) {
            vec![(0, Errand::Strike { target, wound })]
        } else {
            let ids = placed(level, game).map(|(id, _)| id);
            let missiles: Group = ids.filter(is_missile).collect();
            self.any(&missiles, Self::pick_up)
        }
    }

    fn bring_about(&mut self, wanted: impl Fn(&Effect) -> bool) -> Options {
        let mut options = Options::new();
        for (index, rule) in self.level.rules.rules.iter().enumerate() {
            if rule.effects.iter().any(&wanted) {
                options.extend(self.fire(index, None));
            }
        }
        options
    }

    fn do_to(&mut self, id: ObjectId, wanted: impl Fn(&Effect) -> bool) -> Options {
        let mut options = Options::new();
        for (index, rule) in self.level.rules.rules.iter().enumerate() {
            let acts = |effect: &&Effect| wanted(effect) && reading::acts_on(rule, effect, id);
            if let Some(effect) = rule.effects.iter().find(acts) {
                let about = (effect.target() == Some(&Target::It)).then_some(id);
                options.extend(self.fire(index, about));
            }
        }
        options
    }

    fn fire(&mut self, index: usize, about: Option<ObjectId>) -> Options {
        if let Some(known) = self.known.get(&(index, about)) {
            return known.clone();
        }
        self.known.insert((index, about), Options::new());
        let mut options = further(self.work_out(index, about), 1);
        tidy(&mut options);
        self.known.insert((index, about), options.clone());
        options
    }

    fn work_out(&mut self, index: usize, about: Option<ObjectId>) -> Options {
        let Self { level, game, .. } = *self;
        let rule = &level.rules.rules[index];

        if (rule.once && game.has_fired(index)) || rule.effects.iter().any(reading::is_fatal) {
            return Options::new();
        }
        let begins = rule.trigger == Some(Trigger::Begin);
        if !begins && !rule.applies_in(game.stage()) {
            return self.begin_stage(rule);
        }
        let narrow = |condition| narrowed(condition, about);
        let conditions: Vec<Condition> = rule.conditions.iter().map(narrow).collect();
        let unmet = || {
            conditions
                .iter()
                .filter(|condition| !game.holds(level, condition))
        };
        if let Some(first) = unmet().map(urgency).min() {
            let mut options = Options::new();
            for condition in unmet().filter(|condition| urgency(condition) == first) {
                match self.meet(condition) {
                    more if more.is_empty() => return more,
                    more => options.extend(more),
                }
            }
            // Being in the room of something that is to be used comes of going to it.
            let handled = !reading::subjects(rule).is_empty()
                && !matches!(
                    rule.trigger,
                    None | Some(Trigger::Frame | Trigger::Arrive(_) | Trigger::Hit(_))
                );
            if !(handled && unmet().all(reading::is_place)) {
                return options;
            }
        }
        let place = conditions.into_iter().find(reading::is_place);
        let stays = place.is_some();
        let members = |group: &Group| about.map_or_else(|| group.clone(), |id| vec![id]);
        match &rule.trigger {
            None | Some(Trigger::Frame) => match place {
                Some(place) => further(self.meet(&Condition::Not(Box::new(place))), WAITING),
                None => Options::new(),
            },
            Some(Trigger::Begin) => self.begin_stage(rule),
            Some(Trigger::Enter(room)) => {
                let inside = Condition::InRoom(*room);
                if game.holds(level, &inside) {
                    vec![(WAITING, Errand::Reach(Condition::Not(Box::new(inside))))]
                } else {
                    vec![(0, Errand::Reach(inside))]
                }
            }
            Some(Trigger::Use(group)) => {
                self.any(&members(group), |agenda, id| agenda.handle(id, Errand::Use))
            }
            Some(Trigger::Collect(group) | Trigger::Defeat(group)) => {
                self.any(&members(group), Self::finish_off)
            }
            Some(Trigger::PickUp(group)) => self.any(&members(group), Self::pick_up),
            Some(Trigger::Hit(group)) => {
                self.any(&members(group), |agenda, id| agenda.strike(id, false))
            }
            Some(Trigger::Arrive(group)) => {
                self.any(&members(group), |agenda, id| agenda.see_home(id, stays))
            }
            Some(Trigger::TimeUp) if reading::is_setback(game, rule) => Options::new(),
            Some(Trigger::TimeUp) if game.clock().is_some() => vec![(WAITING, Errand::Await(None))],
            Some(Trigger::TimeUp) => {
                self.bring_about(|effect| matches!(effect, Effect::StartClock(_)))
            }
            Some(Trigger::Retry) => Options::new(),
        }
    }

    fn begin_stage(&mut self, rule: &Rule) -> Options {
        self.bring_about(|effect| matches!(effect, Effect::Stage(stage) if rule.applies_in(*stage)))
    }

    /// Making a condition hold that does not.
    fn meet(&mut self, condition: &Condition) -> Options {
        let reach = |agenda: &mut Self, id: ObjectId| {
            if agenda.game.object(id).is_visible() {
                vec![(0, Errand::Reach(narrowed(condition, Some(id))))]
            } else {
                agenda.show(id)
            }
        };
        match condition {
            Condition::AtLeast(count, least) => self.raise(count, *least),
            Condition::InRoom(_) => vec![(0, Errand::Reach(condition.clone()))],
            Condition::Near(group, _) | Condition::Inside(group) | Condition::StandingOn(group) => {
                self.any(group, reach)
            }
            Condition::Carrying(group) => self.any(group, Self::pick_up),
            Condition::InMode(group, mode) => {
                self.any(group, |agenda, id| agenda.set_mode(id, *mode))
            }
            Condition::Playing(who) => self.bring_about(|effect| *effect == Effect::Become(*who)),
            Condition::Flag(flag) => self.bring_about(|effect| *effect == Effect::SetFlag(*flag)),
            Condition::Not(inner) => self.undo(inner),
            Condition::Won(_) | Condition::Pressing(_) => Options::new(),
        }
    }

    /// Making a condition fail that holds.
    fn undo(&mut self, condition: &Condition) -> Options {
        let options = match condition {
            Condition::Not(inner) => return self.meet(inner),
            Condition::Carrying(_) => return vec![(0, Errand::PutDown)],
            Condition::InRoom(_) | Condition::Near(..) | Condition::Inside(_) | Condition::StandingOn(_) => {
let outside = Condition::Not(Box::new(condition.clone()));
return vec![(0, Errand::Reach(outside))]; }
            Condition::AtLeast(Count::Counter(counter), least) => self.bring_about(|effect| { matches!(effect, Effect::Add(which, ..0) if which == counter)
|| matches!(effect, Effect::Set(which, value) if which == counter && i32::from(*value) < *least) }),
            Condition::InMode(group, mode) => self.any(group, |agenda, id| {
                agenda.do_to(id, |effect| { matches!(effect, Effect::SetMode(_, other) if other != mode)
|| matches!(effect, Effect::Hide(_) | Effect::Reset(_) | Effect::Scatter(..)) })
            }),
            Condition::Playing(who) => {
                self.bring_about(|effect| matches!(effect, Effect::Become(other) if other != who)) }
Condition::AtLeast(..) | Condition::Won(_) | Condition::Flag(_) | Condition::Pressing(_) => Options::new(),
        };
        further(options, 1)
    }

    fn raise(&mut self, count: &Count, least: i32) -> Options {
        let game = self.game;
        match count {
            Count::Counter(counter) => self.bring_about(|effect| { matches!(effect, Effect::Add(which, 1..) if which == counter)
|| matches!(effect, Effect::Set(which, value) if which == counter && i32::from(*value) >= least) }),
            Count::Done(group) => {
                let mut left = group.clone();
left.retain(|id| !game.object(*id).is_done());
                self.any(&left, Self::finish_off)
            }
            Count::Delivered { things, at, radius } => self.deliver(count, things, at, *radius),
            Count::Keepsakes => self.collect_all(|prize| prize == Prize::Keepsake),
Count::Tries | Count::LevelsWon | Count::Pieces => Options::new(),
        }
    }

    fn deliver(&mut self, count: &Count, things: &Group, places: &Group, radius: i32) -> Options {
        let Self { level, game, .. } = *self;
        let carried = game.player().carried();
        if carried.is_some_and(|id| things.contains(&id)) {
            let to = |at: &ObjectId| Errand::Deliver {
                at: *at,
                radius,
                count: count.clone(),
            };
            return places.iter().map(|at| (0, to(at))).collect();
        }
        self.any(things, |agenda, id| {
            let object = game.object(id);
            let is_near = |at: &ObjectId| {
                let apart: Vec3 = game.object(*at).position() - object.position();
                apart.dot_wide(apart) < i64::from(radius).pow(2)
            };
            match game.npc(id).map(|npc| npc.usual_mode()) {
                _ if object.presence() == Presence::Placed && places.iter().any(is_near) => {
                    Options::new()
                }
                _ if object.kind(level).thing.is_some() => agenda.pick_up(id),
                Some(Mode::Follow | Mode::Chase) => {
                    let near = Condition::Near(places.clone(), radius / 3 + 500);
                    let behind = Condition::Near(vec![id], 3000);
                    if !game.holds(level, &near) {
                        agenda.meet(&near)
                    } else if game.holds(level, &behind) {
                        vec![(WAITING, Errand::Pause)]
                    } else {
                        vec![(0, Errand::Pause), (WAITING, Errand::Reach(behind))]
                    }
                }
                Some(Mode::Route) => vec![(WAITING, Errand::Await(Some(id)))],
                _ => agenda.do_to(id, |effect| {
                    matches!(effect, Effect::SetMode(..) | Effect::Open(..))
                }),
            }
        })
    }

    /// Collecting, breaking or defeating an object.
    fn finish_off(&mut self, id: ObjectId) -> Options {
        let object = self.game.object(id);
        match (&object.kind(self.level).behaviour, self.game.npc(id)) {
            _ if !object.is_visible() => self.show(id),
            (Behaviour::Collectible(_), _) => self.handle(id, Errand::Touch),
            (Behaviour::Breakable(_), _) => {
                let mut options = self.handle(id, Errand::Touch);
                options.extend(further(self.strike(id, false), 1));
                options
            }
            (Behaviour::Springboard { .. }, _) => self.meet(&Condition::StandingOn(vec![id])),
            (_, Some(npc)) if npc.body().health() <= 0 => vec![(1, Errand::Pause)],
            (Behaviour::Character(mind), _) if !mind.habits.immune && !mind.habits.revives => {
                let mut options = self.strike(id, true);
                options.extend(self.do_to(id, |effect| matches!(effect, Effect::Damage(_, 1..))));
                options
            }
            _ => Options::new(),
        }
    }

    /// Getting someone to the goal of their route.
    fn see_home(&mut self, id: ObjectId, stays: bool) -> Options {
        let walking = |mode| matches!(mode, Mode::Route | Mode::Patrol);
        match self.game.npc(id) {
            _ if !self.game.object(id).is_visible() => self.show(id),
            Some(npc) if !walking(npc.usual_mode()) => self.set_mode(id, Mode::Route),
            Some(npc) if npc.waypoint().is_none() => Options::new(),
            _ => vec![(WAITING, Errand::Await((!stays).then_some(id)))],
        }
    }

    fn set_mode(&mut self, id: ObjectId, mode: Mode) -> Options {
        let sets = |effect: &Effect| matches!(effect, Effect::SetMode(_, new) if *new == mode);
        self.do_to(id, sets)
    }

    fn pick_up(&mut self, id: ObjectId) -> Options {
        match self.game.object(id).presence() {
            Presence::Held if self.game.player().carried() == Some(id) => {
                vec![(WAITING, Errand::PutDown)]
            }
            Presence::Held | Presence::Flying => vec![(1, Errand::Pause)],
            _ => self.handle(id, Errand::PickUp),
        }
    }

    /// The errand if the object is there and unlocked, or else what would make it so.
    fn handle(&mut self, id: ObjectId, errand: fn(ObjectId) -> Errand) -> Options {
        let object = self.game.object(id);
        if !object.is_visible() {
            self.show(id)
        } else if object.is_locked() {
            self.unlock(id)
        } else {
            vec![(0, errand(id))]
        }
    }

    fn show(&mut self, id: ObjectId) -> Options {
        let restores = !self.level.placements[id].hidden;
        self.do_to(id, |effect| {
            reading::shows(effect) || (restores && matches!(effect, Effect::Reset(_)))
        })
    }

    fn unlock(&mut self, id: ObjectId) -> Options {
        self.do_to(id, |effect| matches!(effect, Effect::Lock(_, false)))
    }

    fn any(
        &mut self,
        group: &[ObjectId],
        mut each: impl FnMut(&mut Self, ObjectId) -> Options,
    ) -> Options {
        let mut options: Options = group.iter().flat_map(|id| each(self, *id)).collect();
        tidy(&mut options);
        options
    }
}

/// Lasting conditions are met before those that other errands would spoil.
fn urgency(condition: &Condition) -> u8 {
    match condition {
        Condition::Not(inner) => urgency(inner),
        Condition::InRoom(_)
        | Condition::Near(..)
        | Condition::Inside(_)
        | Condition::StandingOn(_) => 2,
        Condition::Carrying(_) | Condition::InMode(..) | Condition::Playing(_) => 1,
        Condition::AtLeast(..)
        | Condition::Won(_)
        | Condition::Flag(_)
        | Condition::Pressing(_) => 0,
    }
}

/// The condition, about one member of its group alone.
fn narrowed(condition: &Condition, about: Option<ObjectId>) -> Condition {
    let mut narrowed = condition.clone();
    if let Condition::Near(group, _)
    | Condition::Inside(group)
    | Condition::StandingOn(group)
    | Condition::Carrying(group)
    | Condition::InMode(group, _) = &mut narrowed
        && let Some(id) = about.filter(|id| group.contains(id))
    {
        *group = vec![id];
    }
    narrowed
}

fn further(mut options: Options, by: u32) -> Options {
    options.iter_mut().for_each(|(rank, _)| *rank += by);
    options
}

/// Puts the nearest first, and keeps each errand once.
pub fn tidy(options: &mut Options) {
    options.sort_by_key(|(rank, _)| *rank);
    for (rank, errand) in std::mem::take(options) {
        if options.iter().all(|(_, kept)| *kept != errand) {
            options.push((rank, errand));
        }
    }
}
