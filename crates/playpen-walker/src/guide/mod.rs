//! Reading the map for one errand: how far there is to go, and which way.

mod approach;

use std::rc::Rc;

use playpen_sim::level::{Behaviour, ObjectId};
use playpen_sim::{Game, Level};
use psx_math::Vec3;

pub use approach::{arms_length, focus, seeds, throw_range, throws_flat};

use crate::geometry::{along, flat_distance, toward, turned};
use crate::goals::Errand;
use crate::map::{Cost, Field, Footing, Limits, Link, Map, NodeId, Passage, is_loose, placed};

/// The most nodes that are looked ahead.
const SIGHT: usize = 40;
/// The most fields that are kept for a goal that moves.
const MOST_FIELDS: usize = 24;
/// How far a floating body rises in a frame.
const RISE: i32 = 40;
/// The room that it leaves above and below.
const FLOAT_MARGIN: i32 = 200;

pub struct Guide<'a> {
    pub level: &'a Level,
    pub map: &'a Map,
    pub errand: &'a Errand,
    /// The solid objects that are not on the map.
    pub loose_objects: Vec<ObjectId>,
    /// How many nodes its fields have worked out.
    pub effort: usize,
    limits: Limits,
    /// Each with where the errand's subject was when it was made.
    fields: Vec<(Vec3, Rc<Field>)>,
}

/// What lies just ahead.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    /// The farthest point of the route that can be made for in a straight line.
    pub aim: Vec3,
    pub crossing: Option<Crossing>,
    /// Where the route ends, if that is in sight with no crossing before it.
    pub end: Option<Vec3>,
    pub slippery: bool,
    pub cost: Cost,
}

/// The next passage that takes more than walking.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub kind: Passage,
    pub from: Vec3,
    pub to: Vec3,
    /// A safe place a little beyond its end.
    pub onto: Vec3,
    /// The mover that it ends on.
    pub deck: Option<ObjectId>,
    /// The length of the walk to it.
    pub distance: i32,
}

impl<'a> Guide<'a> {
    pub fn new(
        level: &'a Level,
        map: &'a Map,
        game: &Game,
        errand: &'a Errand,
        limits: Limits,
    ) -> Self {
        let loose_objects = placed(level, game).filter(|(id, object)| {
            let kind = object.kind(level);
            let gives_way = matches!(kind.behaviour, Behaviour::Collectible(_));
            kind.solid && is_loose(kind) && !gives_way && Some(*id) != errand.subject()
        });
        Self {
            level,
            map,
            errand,
            loose_objects: loose_objects.map(|(id, _)| id).collect(),
            effort: 0,
            limits,
            fields: Vec::new(),
        }
    }

    pub fn focus(&self, game: &Game) -> Option<Vec3> {
        focus(self.level, game, self.errand)
    }

    fn field(&mut self, game: &Game) -> Rc<Field> {
        let subject = self.errand.subject();
        let anchor = subject.map_or(Vec3::ZERO, |id| game.object(id).position());
        let slack = 400 + flat_distance(anchor, game.player().position()) as u32 / 4;
        let distance = |(at, _): &&(Vec3, Rc<Field>)| (*at - anchor).largest();
        let nearest = self.fields.iter().min_by_key(distance);
        if let Some((_, field)) = nearest.filter(|known| distance(known) < slack) {
            return Rc::clone(field);
        }
        let seeds = seeds(self.level, self.map, game, self.errand);
        let field = Rc::new(Field::new(self.map, &seeds, &self.limits, Some(game)));
        self.effort += field.effort;
        if self.fields.len() == MOST_FIELDS {
            self.fields.remove(1);
        }
        self.fields.push((anchor, Rc::clone(&field)));
        field
    }

    /// The cost of what is left, if the map has a way.
    pub fn estimate(&mut self, game: &Game) -> Option<Cost> {
        let field = self.field(game);
        let gait = self.map.gait();
        let (start, cost) = field.locate(self.map, game)?;
        if !gait.floats {
            return Some(cost);
        }
        let mut y = game.player().position().y;
        let mut climb = 0;
        let goal = self.focus(game).map(|focus| (focus.y, focus.y));
        for (top, bottom) in self.headroom(&field, start).chain(goal) {
            let next = y.max(top).min(bottom);
            climb += (next - y).abs();
            y = next;
        }
        Some(cost.saturating_add((climb * gait.pace() / RISE) as Cost))
    }

    /// The least and the greatest y of a floating player at each node of the route.
    fn headroom(&self, field: &Field, start: NodeId) -> impl Iterator<Item = (i32, i32)> {
        let map = self.map;
        let gait = map.gait();
        let route = field.route(map, start).map(|step| step.to);
        std::iter::once(start).chain(route).map(|id| {
            let top = map[id].ceiling + gait.height - gait.waist;
            let bottom = map[id].position.y - gait.waist;
            let margin = ((bottom - top) / 2).min(FLOAT_MARGIN);
            (top + margin, bottom - margin)
        })
    }

    /// The height that a floating player should make for: the nearest that clears all that lies ahead.
    pub fn float_height(&mut self, game: &Game) -> Option<i32> {
        let field = self.map.gait().floats.then(|| self.field(game))?;
        let (start, _) = field.locate(self.map, game)?;
        let mut highest = i32::MIN;
        let mut lowest = i32::MAX;
        let mut wanted = self.focus(game).unwrap_or(game.player().position()).y;
        for (top, bottom) in self.headroom(&field, start) {
            if top > lowest || bottom < highest {
                wanted = top;
                break;
            }
            highest = highest.max(top);
            lowest = lowest.min(bottom);
        }
        Some(wanted.clamp(highest, lowest))
    }

    pub fn way(&mut self, game: &Game) -> Option<Way> {
        let field = self.field(game);
        let (start, cost) = field.locate(self.map, game)?;
        Some(self.way_from(&field, start, cost, game.player().position()))
    }

    /// Where to come down from the springboard that has just tossed the player.
    pub fn landing_from(&mut self, game: &Game, board: ObjectId) -> Option<Vec3> {
        let field = self.field(game);
        let map = self.map;
        let nodes = map.around(game.player().position(), 1500);
        let own = nodes.filter(|id| map[*id].footing.object() == Some(board));
        let (cost, start) = own.filter_map(|id| Some((field.cost(id)?, id))).min()?;
        let way = self.way_from(&field, start, cost, map[start].position);
        Some(way.crossing?.onto)
    }

    fn way_from(&self, field: &Field, start: NodeId, cost: Cost, position: Vec3) -> Way {
        let map = self.map;
        let mut walk = vec![start];
        let mut link = None;
        let mut route = field.route(map, start).peekable();
        while let Some(step) =
            route.next_if(|_| walk.len() < SIGHT || map[start].footing.mover().is_some())
        {
            link = step.link.filter(|link| link.kind != Passage::Ride);
            if link.is_some() {
                break;
            }
            walk.push(step.to);
        }
        let last = map[walk[walk.len() - 1]].position;
        let crossing = link.map(|link| self.crossing(field, link, &walk));
        // A ledge must be met squarely, so the last of the way to it is not cut short.
        let run_up = match crossing {
            Some(next) if next.kind == Passage::Climb => (map.gait().depth + 500) / map.pitch,
            _ => 0,
        };
        let end = (link.is_none() && route.peek().is_none()).then_some(last);
        let slippery = walk.iter().take(4).any(|id| map[*id].slippery);
        walk.truncate(walk.len().saturating_sub(run_up as usize).clamp(2, SIGHT));
        Way {
            aim: self.farthest_in_line(&walk, position),
            crossing,
            end,
            slippery,
            cost,
        }
    }

    fn crossing(&self, field: &Field, link: &Link, walk: &[NodeId]) -> Crossing {
        let map = self.map;
        let length = |pair: &[NodeId]| flat_distance(map[pair[0]].position, map[pair[1]].position);
        Crossing {
            kind: link.kind,
            from: map[link.from].position,
            to: map[link.to].position,
            onto: self.safe_landing(field, link),
            deck: map[link.to].footing.mover(),
            distance: walk.windows(2).map(length).sum(),
        }
    }

    /// A place a little beyond a link's end. After a jump it lies straight on, since steering to the side
    /// would take the body into the walls of a narrow passage.
    fn safe_landing(&self, field: &Field, link: &Link) -> Vec3 {
        let map = self.map;
        let end = &map[link.to];
        if end.clearance == 0
            && let Footing::Springboard(id, _) = end.footing
        {
            return self.level.placements[id].position.with_y(end.position.y);
        }
        let mut onto = link.to;
        for step in field.route(map, link.to).take(3) {
            if step.link.is_some() || map[step.to].clearance < map[onto].clearance {
                break;
            }
            onto = step.to;
        }
        let heading = toward(map[link.from].position, end.position);
        let further = turned(map[onto].position - end.position, -heading.get()).z;
        let ahead = end.position + along(heading, further.max(0));
        let is_safe =
            |id: NodeId| map[id].position.y == ahead.y && map[id].clearance >= end.clearance;
        if link.kind == Passage::Jump && map.under(ahead).any(is_safe) {
            ahead
        } else {
            map[onto].position
        }
    }

    /// The last of a walk's nodes that a straight line reaches over ground no worse than the walk's own.
    fn farthest_in_line(&self, walk: &[NodeId], position: Vec3) -> Vec3 {
        let map = self.map;
        let mut end = walk.len() - 1;
        while end > 2 {
            let tolls = walk[2..=end].iter().map(|id| map[*id].toll);
            let worst = tolls.max().unwrap_or(0);
            let near = map[walk[0]].toll.max(worst);
            let is_clear = map.is_straight_walk((walk[0], position), walk[end], |node| {
                let at_start = (node.position - position).flat().largest() < 2 * map.pitch as u32;
                node.gate.is_none() && node.toll <= if at_start { near } else { worst }
            });
            if is_clear {
                break;
            }
            end = end * 3 / 4;
        }
        map[walk[end]].position
    }

    /// Where the route goes next from where the player is stuck.
    pub fn snags(&mut self, game: &Game) -> Vec<Vec3> {
        let field = self.field(game);
        let map = self.map;
        let Some((start, _)) = field.locate(map, game) else {
            return Vec::new();
        };
        let reach = ((map.gait().depth + 1500) / map.pitch) as usize;
        let ahead: Vec<_> = field.route(map, start).take(reach).collect();
        if let Some(link) = ahead.iter().find_map(|step| step.link) {
            return vec![map[link.from].position, map[link.to].position];
        }
        let midway = ahead.get(reach / 2).or(ahead.last());
        vec![map[midway.map_or(start, |step| step.to)].position]
    }
}
