//! The cost of getting to a goal from everywhere, by Dijkstra's method run backward.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use playpen_sim::Game;
use playpen_sim::level::ObjectId;
use psx_math::Vec3;

use super::{Cost, Link, Map, NodeId, Passage};

/// What getting a gate out of the way is taken to cost.
const GATE_COST: Cost = 14_000;
/// What a node costs for each time that the search has come to grief near it.
const SNAG_COST: Cost = 2500;
/// How much further than the player a field is worked out.
const HORIZON: Cost = 16_000;
const UNREACHED: Cost = Cost::MAX;
/// Marks an entry of `next` as the index of a link.
const LINK: u32 = 1 << 31;
const END: u32 = u32::MAX;

/// A node at which the goal can be met, and what meeting it there costs.
pub type Seed = (NodeId, Cost);

/// What a route may not use, or should avoid.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// No gate may be passed, and nothing built.
    pub as_it_is: bool,
    pub barred_gates: Vec<ObjectId>,
    pub no_stacking: bool,
    /// The places where the real game proved the map wrong, each with a radius.
    pub snags: Vec<(Vec3, i32)>,
}

/// One move along a route.
#[derive(Clone, Copy, Debug)]
pub struct Step<'m> {
    pub to: NodeId,
    /// None for a walk.
    pub link: Option<&'m Link>,
}

#[derive(Debug)]
pub struct Field {
    costs: Vec<Cost>,
    next: Vec<u32>,
    /// How many nodes were worked out.
    pub effort: usize,
}

impl Field {
    /// With a game, it stops some way beyond the player.
    pub fn new(map: &Map, seeds: &[Seed], limits: &Limits, until: Option<&Game>) -> Self {
        let mut field = Self {
            costs: vec![UNREACHED; map.len()],
            next: vec![END; map.len()],
            effort: 0,
        };
        let mut snagged: Vec<u8> = Vec::new();
        if !limits.snags.is_empty() {
            snagged.resize(map.len(), 0);
        }
        for (point, radius) in &limits.snags {
            for id in map.around(*point, *radius) {
                let hit = map.gait().floats || (map[id].position.y - point.y).abs() < 400;
                snagged[id.index()] = snagged[id.index()].saturating_add(hit.into());
            }
        }
        let toll = |id: NodeId| {
            let snags = snagged.get(id.index()).copied().unwrap_or(0);
            Cost::from(map[id].toll) + SNAG_COST * Cost::from(snags)
        };
        let is_barred = |id: NodeId| {
            let gate = map[id].gate;
            gate.is_some_and(|gate| limits.as_it_is || limits.barred_gates.contains(&gate))
        };
        let mut open = BinaryHeap::new();
        let offer = |field: &mut Self, open: &mut BinaryHeap<_>, id: NodeId, cost: Cost, next| {
            if cost < field.costs[id.index()] && !is_barred(id) {
                field.costs[id.index()] = cost;
                field.next[id.index()] = next;
                open.push(Reverse(u64::from(cost) << 32 | u64::from(id.0)));
            }
        };
        for (id, cost) in seeds {
            offer(&mut field, &mut open, *id, *cost, END);
        }
        let player: Vec<NodeId> = until
            .iter()
            .flat_map(|game| map.footholds(game, 0).map(|(id, _)| id))
            .collect();
        let mut horizon = UNREACHED;
        // A column's side, and its diagonal.
        let widths = [map.pitch, map.pitch * 181 / 128];
        while let Some(Reverse(entry)) = open.pop() {
            let cost = (entry >> 32) as Cost;
            let id = NodeId(entry as u32);
            if cost > horizon {
                break;
            } else if cost > field.costs[id.index()] {
                continue;
            } else if player.contains(&id) {
                horizon = horizon.min(cost.saturating_add(HORIZON));
            }
            field.effort += 1;
            let node = &map[id];
            let cost = cost.saturating_add(toll(id));
            let from = |other: NodeId, width: Cost| {
                let opens = node.gate.is_some() && map[other].gate != node.gate;
                cost.saturating_add(width + if opens { GATE_COST } else { 0 })
            };
            for (way, other) in node.walks.iter().enumerate() {
                if *other != NodeId::NONE && field.costs[other.index()] > cost {
                    let total = from(*other, widths[way % 2] as Cost);
                    offer(&mut field, &mut open, *other, total, id.0);
                }
            }
            for index in map.first_link[id.index()]..map.first_link[id.index() + 1] {
                let link = &map.links[index as usize];
                if link.kind != Passage::Stack || !(limits.as_it_is || limits.no_stacking) {
                    let total = from(link.from, link.cost);
                    offer(&mut field, &mut open, link.from, total, LINK | index);
                }
            }
        }
        field
    }

    pub fn cost(&self, id: NodeId) -> Option<Cost> {
        Some(self.costs[id.index()]).filter(|cost| *cost != UNREACHED)
    }

    /// The node that stands for where the player is, and the cost from there, if there is a way.
    pub fn locate(&self, map: &Map, game: &Game) -> Option<(NodeId, Cost)> {
        let riding = game.player().standing_on();
        let within = |radius: i32| {
            let footholds = map.footholds(game, radius);
            let known = footholds.filter_map(|(id, off)| Some((id, off, self.cost(id)?)));
            let (id, off, cost) = known.min_by_key(|(id, off, _)| {
                let node = &map[*id];
                (node.gate.is_some(), node.footing.object() != riding, *off)
            })?;
            let walk = if radius == 0 { 0 } else { off as Cost };
            Some((id, cost.saturating_add(walk)))
        };
        [0, map.pitch, 3 * map.pitch].into_iter().find_map(within)
    }

    /// The cheapest route from a node.
    pub fn route<'m>(&self, map: &'m Map, from: NodeId) -> impl Iterator<Item = Step<'m>> {
        let after = move |id: NodeId| match self.next[id.index()] {
            END => None,
            next if next & LINK == 0 => Some(Step {
                to: NodeId(next),
                link: None,
            }),
            next => {
                let link = &map.links[(next & !LINK) as usize];
                Some(Step {
                    to: link.to,
                    link: Some(link),
                })
            }
        };
        std::iter::successors(after(from), move |step| after(step.to))
    }
}
