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
use crate::search::{Leg, NODES_PER_FRAME, Search};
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
pub struct Temper {
    /// See [`Search::greed`].
    pub greed: i64,
    /// Frames to stand at first, which changes every draw of the random numbers and all timing.
    pub delay: usize,
    /// Things that add time or health are taken whenever they are the nearest.
    pub provident: bool,
    /// See [`Terms`].
    pub lenient: bool,
    pub hasty: bool,
}

impl Temper {
    pub const USUAL: Self = Self {
        greed: 25,
        delay: 0,
        provident: false,
        lenient: false,
        hasty: false,
    };
}

pub struct Planner<'a> {
    level: &'a Level,
    objective: &'a Objective,
    /// The frames that may still be simulated.
    pub allowance: u64,
    watcher: &'a dyn Fn(&str),
    maps: Vec<Rc<Map>>,
    tour: Vec<Errand>,
    /// The failure that came after the most play, and how many errands that was.
    furthest: Option<(usize, Failure)>,
}

impl<'a> Planner<'a> {
    pub fn new(
        level: &'a Level,
        objective: &'a Objective,
        allowance: u64,
        watcher: &'a dyn Fn(&str),
    ) -> Self {
        Self {
            level,
            objective,
            allowance,
            watcher,
            maps: Vec::new(),
            tour: Vec::new(),
            furthest: None,
        }
    }

    /// Why the attempts so far have failed.
    pub fn failure(mut self, start: &Game) -> Failure {
        self.furthest.take().map_or_else(
            || {
                Failure::new(
                    self.level,
                    &self.map(start),
                    (start, Vec::new()),
                    None,
                    Cause::Beaten,
                    None,
                )
            },
            |(_, failure)| failure,
        )
    }

    pub fn attempt(&mut self, start: &Game, temper: Temper) -> Option<Leg> {
        // The first stage begins only at the end of the first frame.
        let pads = vec![Pad::IDLE; temper.delay + usize::from(start.time() == Ticks::ZERO)];
        let mut game = start.clone();
        for pad in &pads {
            game.step(self.level, *pad, Ticks::FRAME);
        }
        self.tour.clear();
        let mut plan = vec![Moment::new(
            self.level,
            self.objective,
            Leg { game, pads },
            None,
            None,
        )];
        let mut dead_ends = 0;
        while dead_ends < DEAD_ENDS && plan.len() < LONGEST_PLAN {
            if let Some(exit) = plan.last()?.leg.game.exit() {
                let pads = pads_of(&plan);
                let game = plan.pop()?.leg.game;
                return self.objective.is_met_by(exit).then_some(Leg { game, pads });
            }
            if self.allowance == 0 {
                break;
            } else if let Some(next) = self.advance(&mut plan, temper) {
                if let Some(old) = plan.len().checked_sub(MAPS_KEPT) {
                    (plan[old].choices, plan[old].widened) = (None, 0);
                }
                plan.push(next);
            } else {
                dead_ends += 1;
                self.retreat(&mut plan, temper);
            }
        }
        if self.furthest.is_none() || plan.len() == LONGEST_PLAN {
            self.note(&plan, None, Cause::TooLong, None);
        }
        None
    }

    /// Runs errands from the plan's last moment until one is done.
    fn advance(&mut self, plan: &mut [Moment], temper: Temper) -> Option<Moment> {
        while self.allowance > 0 {
            let Some(errand) = self.choose(plan.last_mut()?, temper) else {
                if plan.last()?.widened == 1 {
                    self.note_impasse(plan);
                }
                if self.widen(plan.last_mut()?, temper) {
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
                    lenient: temper.lenient,
                    hasty: temper.hasty,
                },
                greed: temper.greed,
                allowance: &mut self.allowance,
            };
            let result = search.run(&here.leg.game);
            plan.last_mut()?.tried.push(errand.clone());
            match result {
                Ok(leg) => {
                    return Some(Moment::new(
                        self.level,
                        self.objective,
                        leg,
                        Some(errand),
                        plan.last(),
                    ));
                }
                Err(stuck) => {
                    let blocker = stuck
                        .blocker(self.level)
                        .filter(|id| Some(*id) != errand.subject());
                    let cause = if self.allowance == 0 {
                        Cause::TooLong
                    } else {
                        Cause::of(stuck.halt, blocker)
                    };
                    if plan.last()?.widened == 1 {
                        self.note(plan, Some(&errand), cause, Some(&stuck.nearest));
                    }

                    plan.last_mut()?.blocker = blocker;
                    let limits = Limits {
                        snags: [stuck.snags.clone(), stuck.snags].concat(),
                        ..Limits::default()
                    };
                    plan.last_mut()?
                        .choices
                        .as_mut()?
                        .reconsider(errand, limits);
                }
            }
        }
        None
    }

    fn choose(&mut self, here: &mut Moment, temper: Temper) -> Option<Errand> {
        if here.choices.is_none() {
            here.choices = Some(Choices::new(self.map(&here.leg.game)));
            self.widen(here, temper);
        }
        let choices = here.choices.as_mut()?;
        let errand = choices.next(self.level, &here.leg.game, &here.built);
        self.charge(std::mem::take(&mut choices.effort));
        errand
    }

    fn charge(&mut self, nodes: usize) {
        self.allowance = self
            .allowance
            .saturating_sub(nodes as u64 / NODES_PER_FRAME);
    }

    /// Offers the next kind of errand: what the goal asks for; then whatever else changes the level,
    /// and driving off whoever is about; then a pause. False when there is none left.
    fn widen(&mut self, here: &mut Moment, temper: Temper) -> bool {
        let (game, Some(choices)) = (&here.leg.game, &mut here.choices) else {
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
                let Some((rank, first)) = here.wanted.first().filter(|(_, it)| !it.stays_put())
                else {
                    return true;
                };
                let next = self.next_of_tour(game, &choices.map, &here.wanted);
                let mut supplies = Options::new();
                if temper.provident && game.clock().is_some() {
                    supplies.extend(agenda.more_time());
                }
                let wanted_health = LOW_HEALTH * if temper.provident { 2 } else { 1 };
                if game.player().health() < wanted_health {
                    supplies.extend(agenda.more_health());
                }
                if next.is_some() || !supplies.is_empty() {
                    let equals = here
                        .wanted
                        .iter()
                        .filter(|it| it.0 == *rank && next.is_none());
                    let mut errands: Vec<_> = equals.map(|it| it.1.clone()).collect();
                    errands.extend(next.or_else(|| Some(first.clone())));
                    errands.extend(supplies.into_iter().map(|(_, errand)| errand));
                    choices.prefer(errands.into_iter().map(|errand| (0, errand)).collect());
                }
            }
            2 => {
                let mut experiments = agenda.experiments();
                experiments.retain(|(_, errand)| Some(errand) != here.errand.as_ref());
                choices.prefer(experiments);
                choices.prefer(
                    here.blocker
                        .map_or_else(Options::new, |id| agenda.strike(id, true)),
                );
            }
            3 if here.wanted.is_empty() || is_lively(self.level, game) => {
                choices.prefer(vec![(0, Errand::Pause)]);
            }
            _ => return false,
        }
        true
    }

    /// When the goal is to collect several things, the next of them in the best order.
    fn next_of_tour(&mut self, game: &Game, map: &Map, wanted: &Options) -> Option<Errand> {
        let equals = wanted.iter().take_while(|it| it.0 == wanted[0].0);
        let errands: Vec<Errand> = equals.map(|(_, errand)| errand.clone()).collect();
        let collects = errands.iter().all(|it| matches!(it, Errand::Touch(_)));
        if !collects || !(2..=LONGEST_TOUR).contains(&errands.len()) {
            return None;
        }
        if !errands.iter().all(|errand| self.tour.contains(errand)) {
            let quota = tour::quota(self.level, game, &errands);
            let effort;
            (self.tour, effort) = tour::order(self.level, map, game, &errands, quota);
            self.charge(effort);
        }
        self.tour.iter().find(|it| errands.contains(it)).cloned()
    }

    /// Goes back from a dead end: to the last moment at which what is now out of reach could be
    /// reached, if there is one, and else by one errand.
    fn retreat(&mut self, plan: &mut Vec<Moment>, temper: Temper) {
        let unreachable = plan
            .pop()
            .and_then(|it| it.choices)
            .map(|it| it.unreachable);
        let lost: Vec<Errand> = unreachable
            .into_iter()
            .flatten()
            .map(|(errand, _)| errand)
            .collect();
        for index in (0..plan.len()).rev().take(4 * DEAD_ENDS) {
            let here = &mut plan[index];
            let missed = here
                .wanted
                .iter()
                .filter(|(_, it)| lost.contains(it) && !here.tried.contains(it));
            let missed: Options = missed.cloned().collect();
            if missed.is_empty() {
                continue;
            }
            let mut probe = Choices::new(self.map(&here.leg.game));
            probe.prefer(missed.clone());
            let found = probe.next(self.level, &here.leg.game, &here.built);
            self.charge(probe.effort);
            if found.is_some_and(|it| !here.tried.contains(&it)) {
                (here.choices, here.widened) = (Some(Choices::new(probe.map)), 0);
                self.widen(here, temper);
                here.choices
                    .iter_mut()
                    .for_each(|it| it.prefer(missed.clone()));
                return plan.truncate(index + 1);
            }
        }
        while plan.len() > 1
            && plan
                .last()
                .is_some_and(|it| it.errand == Some(Errand::Pause))
        {
            plan.pop();
        }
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
        let Some(here) = plan.last().filter(|it| it.tried.is_empty()) else {
            return;
        };
        let mut unreachable = here.choices.iter().flat_map(|it| &it.unreachable);
        match (unreachable.next(), here.wanted.first()) {
            (Some((errand, gates)), _) => self.note(
                plan,
                Some(errand),
                Cause::NoWay(gates.first().copied()),
                None,
            ),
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
        let Some(here) = plan
            .last()
            .filter(|_| self.furthest.as_ref().is_none_or(|it| it.0 < progress))
        else {
            return;
        };
        let map = self.map(&here.leg.game);
        let failure = Failure::new(
            self.level,
            &map,
            (&here.leg.game, pads_of(plan)),
            errand,
            cause,
            nearest,
        );
        self.furthest = Some((progress, failure));
    }
}

/// Whether anything is on the move that waiting could make a difference to.
fn is_lively(level: &Level, game: &Game) -> bool {
    placed(level, game)
        .any(|(_, it)| it.presence() == Presence::Flying || (it.is_awake() && it.kind(level).solid))
}
