//! Playing a whole level: one errand after another, going back on those that lead nowhere.

mod choice;
mod moment;
mod steps;
mod tour;

use std::rc::Rc;

use playpen_sim::{Game, Level, Presence, Ticks};
use psx_pad::Pad;

use crate::failure::{Cause, Failure};
use crate::goals::{Agenda, Errand, Objective, Options};
use crate::map::{Layout, Limits, Map, placed};
use crate::pilot::Terms;
use crate::search::{Leg, NODES_PER_FRAME, Search, Stuck};
use choice::Choices;
use moment::{Moment, pads_of};

/// The dead ends after which an attempt is given up.
const DEAD_ENDS: usize = 10;
/// The most errands in one run, which bounds the memory of the plan.
const LONGEST_PLAN: usize = 1500;
/// The most pauses in a row.
const PAUSES: u8 = 6;
/// Below this the player looks out for something that heals.
const LOW_HEALTH: i16 = 110;
const MAPS_KEPT: usize = 4;
/// The most things that are put in order; more are taken nearest first.
const LONGEST_TOUR: usize = 100;

/// How one attempt at a level goes about it.
#[derive(Clone, Copy, Debug)]
pub struct Strategy {
    /// See [`Search::heuristic_weight`].
    pub heuristic_weight: i64,
    /// Frames to stand at first, which changes every draw of the random numbers and all timing.
    pub delay: usize,
    /// Things that add time or health are taken whenever they are the nearest.
    pub collects_supplies: bool,
    /// See [`Terms`].
    pub lenient: bool,
    pub hasty: bool,
}

impl Strategy {
    pub const USUAL: Self = Self {
        heuristic_weight: 25,
        delay: 0,
        collects_supplies: false,
        lenient: false,
        hasty: false,
    };
}

pub struct Planner<'a> {
    level: &'a Level,
    objective: &'a Objective,
    /// The frames that may still be simulated.
    pub budget: u64,
    watcher: &'a dyn Fn(&str),
    maps: Vec<Rc<Map>>,
    tour: Vec<Errand>,
    /// The failure that came after the most play, and how many errands that was.
    furthest: Option<(usize, Failure)>,
}

impl<'a> Planner<'a> {
    pub fn new(level: &'a Level, objective: &'a Objective, watcher: &'a dyn Fn(&str)) -> Self {
        Self {
            level,
            objective,
            budget: 0,
            watcher,
            maps: Vec::new(),
            tour: Vec::new(),
            furthest: None,
        }
    }

    /// Why the attempts so far have failed.
    pub fn failure(mut self, start: &Game) -> Failure {
        if let Some((_, failure)) = self.furthest.take() {
            return failure;
        }
        let map = self.map(start);
        let played = (start, Vec::new());
        Failure::new(self.level, &map, played, None, Cause::Beaten, None)
    }

    pub fn attempt(&mut self, start: &Game, strategy: Strategy) -> Option<Leg> {
        // The first stage begins only at the end of the first frame.
        let pads = vec![Pad::IDLE; strategy.delay + usize::from(start.time() == Ticks::ZERO)];
        let mut game = start.clone();
        for pad in &pads {
            game.step(self.level, *pad, Ticks::FRAME);
        }
        self.tour.clear();
        let first = Moment::new(self.level, self.objective, Leg { game, pads }, None, None);
        let mut plan = vec![first];
        let mut dead_ends = 0;
        while dead_ends < DEAD_ENDS && plan.len() < LONGEST_PLAN {
            if let Some(exit) = plan.last()?.leg.game.exit() {
                let pads = pads_of(&plan);
                let game = plan.pop()?.leg.game;
                return self.objective.is_met_by(exit).then_some(Leg { game, pads });
            }
            if self.budget == 0 {
                break;
            } else if let Some(next) = self.advance(&mut plan, strategy) {
                if let Some(old) = plan.len().checked_sub(MAPS_KEPT) {
                    plan[old].choices = None;
                    plan[old].widened = 0;
                }
                plan.push(next);
            } else {
                dead_ends += 1;
                self.retreat(&mut plan, strategy);
            }
        }
        if self.furthest.is_none() || plan.len() == LONGEST_PLAN {
            self.note(&plan, None, Cause::TooLong, None);
        }
        None
    }

    /// Runs errands from the plan's last moment until one is done.
    fn advance(&mut self, plan: &mut [Moment], strategy: Strategy) -> Option<Moment> {
        while self.budget > 0 {
            let Some(errand) = self.choose(plan.last_mut()?, strategy) else {
                if plan.last()?.widened == 1 {
                    self.note_impasse(plan);
                }
                if self.widen(plan.last_mut()?, strategy) {
                    continue;
                }
                return None;
            };
            let here = plan.last()?;
            let is_a_repeat = plan.windows(2).any(|pair| {
                pair[0].signature == here.signature && pair[1].errand.as_ref() == Some(&errand)
            });
            if is_a_repeat
                || here.tried.contains(&errand)
                || (errand == Errand::Pause && here.pauses >= PAUSES)
            {
                continue;
            }
            (self.watcher)(&errand.describe(self.level));
            let map = self.map(&here.leg.game);
            let mut search = Search {
                level: self.level,
                map: &map,
                errand: &errand,
                terms: Terms {
                    objective: self.objective,
                    lenient: strategy.lenient,
                    hasty: strategy.hasty,
                },
                heuristic_weight: strategy.heuristic_weight,
                budget: &mut self.budget,
            };
            let result = search.run(&here.leg.game);
            plan.last_mut()?.tried.push(errand.clone());
            match result {
                Ok(leg) => {
                    let errand = Some(errand);
                    return Some(Moment::new(
                        self.level,
                        self.objective,
                        leg,
                        errand,
                        plan.last(),
                    ));
                }
                Err(stuck) => self.learn_from(plan, errand, *stuck)?,
            }
        }
        None
    }

    /// Records why an errand failed, and has it tried again by a way that keeps clear of its snags.
    fn learn_from(&mut self, plan: &mut [Moment], errand: Errand, stuck: Stuck) -> Option<()> {
        let blocker = stuck.blocker(self.level);
        let blocker = blocker.filter(|id| Some(*id) != errand.subject());
        let cause = match self.budget {
            0 => Cause::TooLong,
            _ => Cause::of(stuck.halt, blocker),
        };
        if plan.last()?.widened == 1 {
            self.note(plan, Some(&errand), cause, Some(&stuck.nearest));
        }
        let here = plan.last_mut()?;
        here.blocker = blocker;
        // Each snag counts twice, so that a way round through a gate can come out cheaper.
        let limits = Limits {
            snags: stuck.snags.repeat(2),
            ..Limits::default()
        };
        here.choices.as_mut()?.reconsider(errand, limits);
        Some(())
    }

    fn choose(&mut self, here: &mut Moment, strategy: Strategy) -> Option<Errand> {
        if here.choices.is_none() {
            here.choices = Some(Choices::new(self.map(&here.leg.game)));
            self.widen(here, strategy);
        }
        let choices = here.choices.as_mut()?;
        let errand = choices.next(self.level, &here.leg.game, &here.built);
        self.charge(std::mem::take(&mut choices.effort));
        errand
    }

    fn charge(&mut self, nodes: usize) {
        let frames = nodes as u64 / NODES_PER_FRAME;
        self.budget = self.budget.saturating_sub(frames);
    }

    /// Offers the next kind of errand: what the goal asks for; then whatever else changes the level,
    /// and driving off whoever is about; then a pause. False when there is none left.
    fn widen(&mut self, here: &mut Moment, strategy: Strategy) -> bool {
        let game = &here.leg.game;
        let Some(choices) = &mut here.choices else {
            return false;
        };
        let mut agenda = Agenda::new(self.level, game);
        here.widened += 1;
        match here.widened {
            1 => {
                choices.prefer(here.wanted.clone());
                if let Some(blocker) = here.blocker {
                    choices.prefer(agenda.strike(blocker, true));
                    return true;
                }
                let best = best_ranked(&here.wanted);
                if best.first().is_none_or(Errand::stays_put) {
                    return true;
                }
                let next = self.next_of_tour(game, &choices.map, &best);
                let mut supplies = Options::new();
                if strategy.collects_supplies && game.clock().is_some() {
                    supplies.extend(agenda.more_time());
                }
                let wanted_health = LOW_HEALTH * if strategy.collects_supplies { 2 } else { 1 };
                if game.player().health() < wanted_health {
                    supplies.extend(agenda.more_health());
                }
                if next.is_some() || !supplies.is_empty() {
                    let errands = next.map_or(best, |next| vec![next]).into_iter();
                    let errands = errands.chain(supplies.into_iter().map(|(_, errand)| errand));
                    choices.prefer(errands.map(|errand| (0, errand)).collect());
                }
            }
            2 => {
                let mut experiments = agenda.experiments();
                experiments.retain(|(_, errand)| Some(errand) != here.errand.as_ref());
                choices.prefer(experiments);
                if let Some(blocker) = here.blocker {
                    choices.prefer(agenda.strike(blocker, true));
                }
            }
            3 if here.wanted.is_empty() || has_moving_objects(self.level, game) => {
                choices.prefer(vec![(0, Errand::Pause)]);
            }
            _ => return false,
        }
        true
    }

    /// When the goal is to collect several things, the next of them in the best order.
    fn next_of_tour(&mut self, game: &Game, map: &Map, errands: &[Errand]) -> Option<Errand> {
        let collects = errands
            .iter()
            .all(|errand| matches!(errand, Errand::Touch(_)));
        if !collects || !(2..=LONGEST_TOUR).contains(&errands.len()) {
            return None;
        }
        if !errands.iter().all(|errand| self.tour.contains(errand)) {
            let (tour, effort) = tour::order(self.level, map, game, errands);
            self.tour = tour;
            self.charge(effort);
        }
        self.tour
            .iter()
            .find(|next| errands.contains(next))
            .cloned()
    }

    /// Goes back from a dead end: to the last moment at which what is now out of reach could be
    /// reached, if there is one, and else by one errand.
    fn retreat(&mut self, plan: &mut Vec<Moment>, strategy: Strategy) {
        let choices = plan.pop().and_then(|moment| moment.choices);
        let unreachable = choices.into_iter().flat_map(|choices| choices.unreachable);
        let lost: Vec<Errand> = unreachable.map(|(errand, _)| errand).collect();
        for index in (0..plan.len()).rev().take(4 * DEAD_ENDS) {
            let here = &mut plan[index];
            let mut missed = here.wanted.clone();
            missed.retain(|(_, errand)| lost.contains(errand) && !here.tried.contains(errand));
            if missed.is_empty() {
                continue;
            }
            let mut probe = Choices::new(self.map(&here.leg.game));
            probe.prefer(missed.clone());
            let found = probe.next(self.level, &here.leg.game, &here.built);
            self.charge(probe.effort);
            if found.is_some_and(|errand| !here.tried.contains(&errand)) {
                here.choices = Some(Choices::new(probe.map));
                here.widened = 0;
                self.widen(here, strategy);
                if let Some(choices) = &mut here.choices {
                    choices.prefer(missed);
                }
                return plan.truncate(index + 1);
            }
        }
        while plan
            .pop_if(|last| last.errand == Some(Errand::Pause))
            .is_some()
        {}
    }

    fn map(&mut self, game: &Game) -> Rc<Map> {
        let layout = Layout::of(self.level, game);
        let map = match self.maps.iter().position(|map| map.layout == layout) {
            Some(index) => self.maps.remove(index),
            None => {
                let map = Map::new(self.level, layout);
                self.charge(3 * map.len());
                Rc::new(map)
            }
        };
        self.maps.truncate(MAPS_KEPT - 1);
        self.maps.insert(0, Rc::clone(&map));
        map
    }

    /// Records that nothing which the goal asks for can be got to.
    fn note_impasse(&mut self, plan: &[Moment]) {
        let Some(here) = plan.last().filter(|here| here.tried.is_empty()) else {
            return;
        };
        let mut unreachable = here.choices.iter().flat_map(|choices| &choices.unreachable);
        match (unreachable.next(), here.wanted.first()) {
            (Some((errand, gates)), _) => {
                let cause = Cause::NoWay(gates.first().copied());
                self.note(plan, Some(errand), cause, None);
            }
            (None, Some((_, errand))) => self.note(plan, Some(errand), Cause::InVain, None),
            (None, None) => self.note(plan, None, Cause::NoRule, None),
        }
    }

    fn note(
        &mut self,
        plan: &[Moment],
        errand: Option<&Errand>,
        cause: Cause,
        nearest: Option<&Leg>,
    ) {
        let is_asked =
            |pair: &&[Moment]| pair[0].widened <= 1 && pair[1].errand != Some(Errand::Pause);
        let progress = plan.windows(2).filter(is_asked).count();
        let Some(here) = plan.last() else { return };
        if matches!(self.furthest, Some((furthest, _)) if furthest >= progress) {
            return;
        }
        let map = self.map(&here.leg.game);
        let played = (&here.leg.game, pads_of(plan));
        let failure = Failure::new(self.level, &map, played, errand, cause, nearest);
        self.furthest = Some((progress, failure));
    }
}

/// Whether anything is on the move that waiting could make a difference to.
fn has_moving_objects(level: &Level, game: &Game) -> bool {
    placed(level, game).any(|(_, object)| {
        object.presence() == Presence::Flying || (object.is_awake() && object.kind(level).solid)
    })
}

/// The errands that share the first rank.
fn best_ranked(options: &Options) -> Vec<Errand> {
    let best = options.chunk_by(|(a, _), (b, _)| a == b).next();
    best.into_iter()
        .flatten()
        .map(|(_, errand)| errand.clone())
        .collect()
}
