//! Choosing among errands by the map, and finding what stands in the way of the one chosen.

use std::rc::Rc;

use playpen_sim::level::ObjectId;
use playpen_sim::{Game, Level};

use super::steps;
use crate::geometry::flat_distance;
use crate::goals::{Agenda, Errand, Options, tidy};
use crate::guide::{focus, seeds};
use crate::map::{Field, Limits, Map, Passage};

/// The most gates and steps that may stand one before another.
const DEEPEST: usize = 12;

/// Errands that are equally wanted.
#[derive(Clone, Debug, Default)]
struct Choice {
    errands: Vec<Errand>,
    limits: Limits,
    /// They have failed with the level as it is, so only a way round through a gate is of interest.
    detour: bool,
    /// How many obstacles they are removed from what is really wanted.
    depth: usize,
}

/// The errands that are still to be tried at one moment of the game, the most promising first.
pub struct Choices {
    pub map: Rc<Map>,
    /// The next is last.
    stack: Vec<Choice>,
    /// The errands to which the map has no way, each with the gates that were in it.
    pub unreachable: Vec<(Errand, Vec<ObjectId>)>,
    /// How many nodes of fields have been worked out.
    pub effort: usize,
}

impl Choices {
    pub fn new(map: Rc<Map>) -> Self {
        Self {
            map,
            stack: Vec::new(),
            unreachable: Vec::new(),
            effort: 0,
        }
    }

    /// Puts some options ahead of all that are there.
    pub fn prefer(&mut self, options: Options) {
        self.push(options, &Choice::default());
    }

    /// Has an errand that failed be tried again if its snags can be got round by opening something.
    pub fn reconsider(&mut self, errand: Errand, limits: Limits) {
        self.stack.push(Choice {
            errands: vec![errand],
            limits,
            detour: true,
            depth: 0,
        });
    }

    fn push(&mut self, mut options: Options, like: &Choice) {
        tidy(&mut options);
        for rank in options.chunk_by(|(a, _), (b, _)| a == b).rev() {
            self.stack.push(Choice {
                errands: rank.iter().map(|(_, errand)| errand.clone()).collect(),
                ..like.clone()
            });
        }
    }

    /// The next errand that nothing stands in the way of.
    pub fn next(&mut self, level: &Level, game: &Game, built: &[ObjectId]) -> Option<Errand> {
        let map = Rc::clone(&self.map);
        while let Some(mut choice) = self.stack.pop() {
            if !choice.detour
                && let Some(index) = at_hand(level, game, &choice.errands)
            {
                let errand = choice.errands.remove(index);
                self.stack.push(choice);
                return Some(errand);
            }
            if choice.errands.is_empty() || game.player().is_held_in_place() {
                continue;
            }
            let seeds_of = |errand| seeds(level, &map, game, errand);
            let each: Vec<_> = choice.errands.iter().map(seeds_of).collect();
            let field = Field::new(&map, &each.concat(), &choice.limits, Some(game));
            self.effort += field.effort;
            let Some((start, _)) = field.locate(&map, game) else {
                if !choice.detour {
                    let gates = &choice.limits.barred_gates;
                    let lost = choice
                        .errands
                        .into_iter()
                        .map(|errand| (errand, gates.clone()));
                    self.unreachable.extend(lost);
                }
                continue;
            };
            let mut onward = Choice {
                detour: false,
                depth: choice.depth + 1,
                ..choice.clone()
            };
            let obstacle = field.route(&map, start).find_map(|step| {
                if let Some(rise) = step.link.filter(|link| link.kind == Passage::Stack) {
                    choice.limits.no_stacking = true;
                    let options = steps::build(level, &map, game, rise, built);
                    onward.limits.no_stacking = !matches!(options[..], [(_, Errand::Stack { .. })]);
                    return Some(options);
                }
                let gate = map[step.to].gate?;
                choice.limits.barred_gates.push(gate);
                onward.limits.barred_gates.push(gate);
                Some(Agenda::new(level, game).pass(gate))
            });
            if let Some(first) = obstacle {
                self.stack.push(choice);
                if onward.depth < DEEPEST {
                    self.push(first, &onward);
                }
            } else if !choice.detour {
                let last = field.route(&map, start).last();
                let end = last.map_or(start, |step| step.to);
                let cost_at_end = |index: &usize| {
                    let costs = each[*index].iter().filter(|(id, _)| *id == end);
                    costs.map(|(_, cost)| *cost).min().unwrap_or(u32::MAX)
                };
                let cheapest = (0..each.len()).min_by_key(cost_at_end)?;
                let errand = choice.errands.remove(cheapest);
                self.stack.push(choice);
                return Some(errand);
            }
        }
        None
    }
}

/// The index of an errand that needs no map: the nearest, for a player who is held in place.
fn at_hand(level: &Level, game: &Game, errands: &[Errand]) -> Option<usize> {
    let player = game.player();
    if !player.is_held_in_place() {
        return (!errands.is_empty() && errands.iter().all(Errand::stays_put)).then_some(0);
    }
    let distance = |index: &usize| {
        focus(level, game, &errands[*index])
            .map_or(i32::MAX, |focus| flat_distance(focus, player.position()))
    };
    (0..errands.len()).min_by_key(distance)
}
