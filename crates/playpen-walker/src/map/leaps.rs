//! Joining the nodes that a jump or a springboard leads between.

use playpen_sim::level::ObjectId;
use psx_math::Heading;

use super::links::{SEAM, WALL, link};
use super::{Arc, Cost, Footing, Link, Map, Node, NodeId, Passage};
use crate::geometry::along;

const JUMP_COST: Cost = 3000;
/// For a leap with less than [`SPARE`] to spare.
const TIGHT_COST: Cost = 5000;
const SPARE: i32 = 450;
/// For a leap that only the best luck makes.
const DESPERATE_COST: Cost = 150_000;
const GRAZE_COST: Cost = 700;
/// For a leap that does not follow an axis, so that of two as good the square one is taken.
const SLANT_COST: Cost = 300;

/// Adds the leaps from one node, in 16 directions. `jump` is the usual arc and the longest.
pub fn join(map: &Map, start: NodeId, jump: (&Arc, &Arc), links: &mut Vec<Link>) {
    let node = &map[start];
    let directions = (0..16).map(|turn| Heading::new(256 * turn));
    let mut follow = |heading, (usual, longest): (&Arc, &Arc), kind| {
        Leap {
            map,
            start,
            heading,
            usual,
            longest,
            kind,
        }
        .follow(links);
    };
    if let Footing::Springboard(_, velocity) = node.footing {
        let arc = Arc::toss(velocity);
        directions.for_each(|heading| follow(heading, (&arc, &arc), Passage::Toss));
    } else if node.clearance == 0 && node.gate.is_none() && !node.harmful {
        let outward = directions.filter(|heading| is_brink(map, node, *heading));
        outward.for_each(|heading| follow(heading, jump, Passage::Jump));
    }
}

/// Whether the safe floor ends at a node, going this way.
fn is_brink(map: &Map, node: &Node, heading: Heading) -> bool {
    let ends = |way: i32| {
        let beyond = node.walks[way as usize % 8].some();
        beyond.is_none_or(|id| map[id].harmful || map[id].gate.is_some())
    };
    let axis = heading.get() / 1024 * 2;
    let slants = heading.get() % 1024 != 0;
    ends(axis) || (slants && ends(axis + 2)) || ends(heading.get() / 512)
}

/// The mover or the promised object that a node is the top of, which may not be there to stop a leap.
fn temporary_floor(node: &Node) -> Option<ObjectId> {
    let promised = node
        .gate
        .filter(|gate| Some(*gate) == node.footing.object());
    node.footing.mover().or(promised)
}

/// Whether two nodes, one after the other under a leap, are of different floors.
fn differ(a: &Node, b: &Node) -> bool {
    let slope = |node: &Node| i32::from(node.slope[0]).abs() + i32::from(node.slope[1]).abs();
    (a.position.y - b.position.y).abs() > SEAM + 2 * (slope(a) + slope(b)) || a.harmful != b.harmful
}

struct Leap<'a> {
    map: &'a Map,
    start: NodeId,
    heading: Heading,
    usual: &'a Arc,
    longest: &'a Arc,
    kind: Passage,
}

impl Leap<'_> {
    /// Links the start to each floor that the leap could end on: to its first node clear of the edge.
    fn follow(&self, links: &mut Vec<Link>) {
        let map = self.map;
        let from = &map[self.start];
        let height = map.gait().height;
        let is_jump = self.kind == Passage::Jump;
        let mut under = from;
        let mut ceiling = from.ceiling;
        let mut grazes = 0;
        // The floor that is being crossed needs no link, or has one already.
        let mut settled = true;
        // The link to the floor's very edge, which is used if the floor has no more than that.
        let mut edge: Option<Link> = None;
        let mut boarded: Option<(ObjectId, i32)> = None;
        for count in 1.. {
            let distance = count * map.pitch;
            let Some(most) = self.longest.rise_at(distance) else {
                break;
            };
            let highest = (from.position.y - most).max(ceiling + height);
            let mut below: Option<NodeId> = None;
            for id in map.under(from.position + along(self.heading, distance)) {
                let node = &map[id];
                if node.position.y < highest || node.ceiling + height > under.position.y {
                    continue;
                }
                if let Some(deck) = temporary_floor(node) {
                    let is_first = boarded.is_none_or(|(last, at)| last != deck || at == distance);
                    if is_first && node.clearance > 0 && Some(deck) != from.footing.object() {
                        boarded = Some((deck, distance));
                        links.push(self.landing(id, distance, grazes));
                    }
                } else if node.gate.is_none()
                    && below.is_none_or(|other| map[other].position.y >= node.position.y)
                {
                    below = Some(id);
                }
            }
            let Some(id) = below else { break };
            let node = &map[id];
            if differ(node, under) || (count == 1 && from.footing.mover().is_some()) {
                links.extend(edge.take());
                let plain_drop = is_jump && count <= 2 && node.position.y > under.position.y;
                settled = plain_drop || node.harmful;
            } else if is_jump
                && count == 2
                && settled
                && !node.harmful
                && node.position.y == from.position.y
            {
                break;
            } else if !is_jump && count == 1 {
                settled = node.footing == from.footing;
            }
            if !settled && node.clearance > 0 {
                settled = true;
                edge = None;
                links.push(self.landing(id, distance, grazes));
            } else if !settled && edge.is_none() {
                edge = Some(self.landing(id, distance, grazes + TIGHT_COST));
            }
            if node.position.y > from.position.y - WALL {
                grazes += match node.clearance {
                    _ if node.by_wall => GRAZE_COST,
                    1 => GRAZE_COST / 5,
                    _ => 0,
                };
            }
            under = node;
            ceiling = ceiling.max(node.ceiling);
        }
        links.extend(edge);
    }

    fn landing(&self, to: NodeId, distance: i32, extra: Cost) -> Link {
        let rise = self.map[self.start].position.y - self.map[to].position.y;
        let risk = if self.usual.reaches(distance + SPARE, rise + 40) {
            0
        } else if self.usual.reaches(distance, rise) {
            TIGHT_COST
        } else {
            DESPERATE_COST
        };
        let is_square = self.heading.get() % 1024 == 0;
        let slant = if is_square { 0 } else { SLANT_COST };
        let cost = JUMP_COST + distance as Cost * 5 / 4 + risk + slant + extra;
        link(self.start, to, self.kind, cost)
    }
}
