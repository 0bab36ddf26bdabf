//! Joining the nodes: walks, climbs, drops and rides.

use playpen_sim::Level;
use playpen_sim::level::ObjectId;
use psx_math::Vec3;

use super::{COMPASS, Cost, Footing, Link, Map, Node, NodeId, Passage, leaps};

/// Two floors that meet within this are one.
pub const SEAM: i32 = 24;
/// The clearance beyond which there is nothing more to gain.
const MOST_CLEARANCE: u8 = 6;
/// What a column costs for each column of clearance that it lacks.
const CRAMPED_TOLL: u16 = 70;
/// What a gap of one column costs, which the body may not fit through.
const PINCH_TOLL: u16 = 6000;
/// A neighbouring floor this much higher is a wall to a leap.
pub const WALL: i32 = 1100;
/// A fall this deep hurts.
const LONG_FALL: i32 = 3800;
const CLIMB_COST: Cost = 2500;
const LANDING_COST: Cost = 1500;
/// For getting on or off a mover, the wait included.
const BOARDING_COST: Cost = 3000;
/// For each box that a step needs.
const BOX_COST: Cost = 25_000;
/// The most boxes that are stacked.
const TALLEST_STACK: i32 = 3;

pub fn join(map: &mut Map, level: &Level) {
    let mut links = Vec::new();
    for id in map.ids() {
        join_neighbours(map, level, id, &mut links);
    }
    cut_corners(map);
    measure_clearance(map);
    if !map.gait().floats {
        let usual = map.gait().jump();
        let longest = map.gait().longest_jump();
        for id in map.ids() {
            leaps::join(map, id, (&usual, &longest), &mut links);
        }
    }
    links.retain_mut(|link| {
        let from = map[link.from].footing;
        let to = map[link.to].footing;
        if from.mover() != to.mover() {
            link.cost += BOARDING_COST;
        }
        let missed = matches!(to, Footing::Deck { calls: false, .. }) && from.mover() != to.mover();
        !missed && (link.kind == Passage::Toss) == matches!(from, Footing::Springboard(..))
    });
    links.sort_by_key(|link| link.to);
    let mut next = 0;
    for node in 0..=map.len() {
        let rest = links[next..].iter();
        next += rest.take_while(|link| link.to.index() < node).count();
        map.first_link.push(next as u32);
    }
    map.links = links;
}

fn join_neighbours(map: &mut Map, level: &Level, id: NodeId, links: &mut Vec<Link>) {
    let node = map[id];
    let gait = *map.gait();
    let (x, z) = map.address(node.position);
    for (way, (dx, dz)) in COMPASS.into_iter().enumerate().step_by(2) {
        let mut open = false;
        for other in map.column((x + dx, z + dz)).map(NodeId) {
            let next = &map[other];
            if next.position.y.min(node.position.y) - next.ceiling.max(node.ceiling) < gait.height {
                continue;
            }
            let fall = |node: &Node| i32::from(node.slope[0]) * dx + i32::from(node.slope[1]) * dz;
            let rise = (node.position.y + fall(&node)) - (next.position.y - fall(next));
            open |= rise < WALL || gait.floats;
            let mover = node.footing.mover();
            let same_deck = mover.is_some() && mover == next.footing.mover();
            let is_flush = rise.abs() <= SEAM && is_steady(&node) && is_steady(next);
            let walks = gait.floats || is_flush || (same_deck && rise.abs() < 200);
            let taken = map[id].walks[way].some();
            let is_better = |taken: NodeId| map[taken].gate.is_some() || map[taken].harmful;
            if walks && taken.is_none_or(is_better) {
                links.extend(taken.map(|to| link(id, to, Passage::Drop, map.pitch as Cost)));
                map.nodes[id.index()].walks[way] = other;
            } else if walks {
                links.push(link(id, other, Passage::Drop, map.pitch as Cost));
            } else if !same_deck && let Some((kind, cost)) = step(map, level, &node, next, rise) {
                links.push(link(id, other, kind, cost));
            }
        }
        map.nodes[id.index()].by_wall |= !open;
    }
    if let Footing::Deck { mover, pace, .. } = node.footing {
        for other in map.under(node.position) {
            let apart = (map[other].position.y - node.position.y).abs();
            if other != id && map[other].footing.mover() == Some(mover) && apart < 700 {
                let cost = apart * gait.pace() / pace;
                links.push(link(id, other, Passage::Ride, cost as Cost));
            }
        }
    }
}

pub fn link(from: NodeId, to: NodeId, kind: Passage, cost: Cost) -> Link {
    Link {
        from,
        to,
        kind,
        cost,
    }
}

/// Whether it stays put when stood on.
fn is_steady(node: &Node) -> bool {
    matches!(node.footing, Footing::Terrain | Footing::Top(_))
}

/// The way from one node to the next, which is `rise` higher.
fn step(map: &Map, level: &Level, from: &Node, to: &Node, rise: i32) -> Option<(Passage, Cost)> {
    let gait = map.gait();
    if rise <= SEAM {
        let cost = match -rise {
            drop if drop <= gait.motion.step_limit => map.pitch as Cost,
            drop if drop < LONG_FALL => LANDING_COST + drop as Cost / 2,
            _ => 3 * LANDING_COST + LONG_FALL as Cost,
        };
        return Some((Passage::Drop, cost));
    }
    let room = level.room_at(from.position - Vec3::down(gait.waist), None);
    if !to.climbable || room.is_some_and(|room| level.rooms[room].no_climbing) {
        return None;
    }
    if rise <= gait.climb {
        return Some((Passage::Climb, CLIMB_COST + rise as Cost));
    }
    let height = map.layout.step_height.filter(|height| *height > SEAM)?;
    let layers = ((rise - gait.free_climb + height - 1) / height).max(1);
    let is_box = |id: ObjectId| level.template_of(id).thing.is_some();
    let fixed = is_steady(from) && is_steady(to) && !to.footing.object().is_some_and(is_box);
    let boxes = || (layers * (layers + 1) / 2) as Cost;
    (fixed && layers <= TALLEST_STACK).then(|| (Passage::Stack, BOX_COST * boxes()))
}

/// Joins diagonal neighbours where both ways round are walks.
fn cut_corners(map: &mut Map) {
    for id in map.ids() {
        for way in (1..8).step_by(2) {
            let before = way - 1;
            let after = (way + 1) % 8;
            let by = |first: usize, second: usize| {
                let between = map[id].walks[first].some()?;
                let passable = map[between].gate.is_none() && !map[between].harmful;
                if passable {
                    map[between].walks[second].some()
                } else {
                    None
                }
            };
            if let Some(corner) = by(before, after)
                && by(after, before) == Some(corner)
            {
                map.nodes[id.index()].walks[way] = corner;
            }
        }
    }
}

fn measure_clearance(map: &mut Map) {
    let mut ring = Vec::new();
    for id in map.ids() {
        let node = &map[id];
        let ends = |way: usize| {
            let beyond = node.walks[way].some().map(|id| &map[id]);
            beyond.is_none_or(|next| (next.harmful && !node.harmful) || next.gate > node.gate)
        };
        let at_edge = (0..8).any(ends) && !(node.harmful || node.gate.is_some());
        let walled = |way: usize| node.walks[way] == NodeId::NONE;
        let pinched = node.by_wall && [0, 2].into_iter().any(|way| walled(way) && walled(way + 4));
        let at_edge = at_edge || (0..8).step_by(2).any(walled);
        let node = &mut map.nodes[id.index()];
        node.clearance = if at_edge { 0 } else { MOST_CLEARANCE };
        if pinched {
            node.toll = node.toll.saturating_add(PINCH_TOLL);
        }
        ring.extend(at_edge.then_some(id));
    }
    for clearance in 1..MOST_CLEARANCE {
        for id in std::mem::take(&mut ring) {
            for next in map[id].walks.into_iter().filter_map(NodeId::some) {
                if map[next].clearance > clearance {
                    map.nodes[next.index()].clearance = clearance;
                    ring.push(next);
                }
            }
        }
    }
    let wanted = map.wanted_clearance();
    for node in &mut map.nodes {
        let lack = u16::from(wanted.saturating_sub(node.clearance));
        let toll = CRAMPED_TOLL * lack * lack * 2 / u16::from(wanted);
        node.toll = node.toll.saturating_add(toll);
    }
}

impl Map {
    /// The clearance with which the body runs freely.
    pub fn wanted_clearance(&self) -> u8 {
        ((self.gait().depth + 300) / self.pitch).clamp(1, 4) as u8
    }
}
