//! The places from which an errand can be finished.

use playpen_sim::level::{Behaviour, Bounds, Condition, Flight, ObjectId};
use playpen_sim::{Game, Level};
use psx_math::Vec3;

use crate::geometry::{Block, along, flat_distance, turned};
use crate::goals::Errand;
use crate::goals::reading::not_a_place;
use crate::map::{Arc, Cost, Footing, Map, Node, Seed};

/// How far beyond its own depth a body reaches.
const ARM: i32 = 1800;
/// How far a lob carries.
const LOB_RANGE: i32 = 3900;
/// From how far a flat throw is tried.
const FLAT_THROW_RANGE: i32 = 14_000;
/// The height at which a throw leaves the hand, about.
const HAND: i32 = 750;
/// A place this far inside a region is safely in it.
const WELL_INSIDE: i32 = 300;
/// What stands less than this above a line of sight is reached or jumped over.
const LOW: i32 = 600;
/// A region larger than this is walked into, and not jumped at.
const LARGEST_MARK: i32 = 5000;
const MARGINAL_COST: Cost = 1500;
/// For a leap at something overhead.
const LEAP_COST: Cost = 6000;
/// For a leap over an edge, at something that is not overhead.
const DIVE_COST: Cost = 20_000;
const THROW_COST: Cost = 8000;
/// For doing something through a wall, which the game allows but which looks wrong.
const UNSEEN_COST: Cost = 40_000;

/// The point that an errand is about.
pub fn focus(level: &Level, game: &Game, errand: &Errand) -> Option<Vec3> {
    let object = errand.subject().map(|id| game.object(id));
    match errand {
        Errand::Stack { site, .. } => Some(*site),
        Errand::Reach(Condition::InRoom(room)) => {
            let bounds = level.rooms[*room].bounds;
            let inset = bounds.size().map(|side| -(side / 2).min(2 * WELL_INSIDE));
            Some(bounds.grown(inset).clamp(game.player().position()))
        }
        Errand::Touch(_)
        | Errand::Strike { .. }
        | Errand::Reach(Condition::Inside(_) | Condition::StandingOn(_)) => {
            Some(Block::outline_of(level, object?).middle())
        }
        _ => Some(object?.position()),
    }
}

/// How near an object's origin must be for the hands to reach it. A small one is not noticed from as
/// far as an arm would reach.
pub fn arms_length(level: &Level, game: &Game, id: ObjectId) -> i32 {
    let body = game.player().bounds().reach();
    let kind = game.object(id).kind(level);
    let size = if kind.mind().is_some() {
        ARM
    } else {
        kind.shape.size()
    };
    (body.z + ARM).min(3 * body.x.max(body.z) + size)
}

/// Whether what the player carries is thrown flat, and not lobbed.
pub fn throws_flat(level: &Level, game: &Game) -> bool {
    let carried = game.player().carried();
    let thing = carried.and_then(|id| game.object(id).kind(level).thing);
    thing.is_some_and(|thing| thing.flight == Flight::Splats)
}

/// How far what the player carries can be thrown.
pub fn throw_range(level: &Level, game: &Game) -> i32 {
    if throws_flat(level, game) {
        FLAT_THROW_RANGE
    } else {
        LOB_RANGE
    }
}

pub fn seeds(level: &Level, map: &Map, game: &Game, errand: &Errand) -> Vec<Seed> {
    let view = View { level, map, game };
    match errand {
        Errand::Reach(condition) => view.region(condition),
        Errand::Touch(id) => view.touch(Block::outline_of(level, game.object(*id))),
        Errand::Use(id) | Errand::PickUp(id) => view.reach(*id, false),
        Errand::Open(id) => view.reach(*id, true),
        Errand::Strike { target, .. } => {
            view.throw(Block::outline_of(level, game.object(*target)), 0)
        }
        Errand::Deliver { at, radius, .. } => view.deliver(*at, *radius),
        Errand::Stack { site, facing } => {
            let carried = game.player().bounds().hi.z;
            let stance = *site - along(*facing, carried);
            view.sift(stance, 500, |node| {
                ((node.position.y - site.y).abs() < 100)
                    .then(|| 4 * flat_distance(node.position, stance) as Cost)
            })
        }
        Errand::Await(Some(id)) => view.region(&Condition::Near(vec![*id], 1400)),
        Errand::Await(None) | Errand::PutDown | Errand::Pause => Vec::new(),
    }
}

struct View<'a> {
    level: &'a Level,
    map: &'a Map,
    game: &'a Game,
}

impl View<'_> {
    fn sift(&self, centre: Vec3, radius: i32, cost: impl Fn(&Node) -> Option<Cost>) -> Vec<Seed> {
        self.sift_within(Bounds::cube(radius).shifted(centre), cost)
    }

    fn sift_within(&self, area: Bounds, cost: impl Fn(&Node) -> Option<Cost>) -> Vec<Seed> {
        let nodes = self.map.within(area);
        nodes
            .filter_map(|id| Some((id, cost(&self.map[id])?)))
            .collect()
    }

    /// Where the player's origin is on a node: for one who floats, as near to the height `y` as can be.
    fn origin(&self, node: &Node, y: i32) -> Vec3 {
        let gait = self.map.gait();
        let lowest = node.position.y - gait.waist;
        let highest = if gait.floats {
            node.ceiling + gait.height - gait.waist
        } else {
            lowest
        };
        node.position.with_y(y.max(highest).min(lowest))
    }

    /// Whether no wall, and nothing tall, lies between a node and a point of `block`.
    fn sees(&self, node: &Node, point: Vec3, block: &Block) -> bool {
        let map = self.map;
        let eye = self.origin(node, point.y) - Vec3::down(HAND / 2);
        let stop = self
            .level
            .grid
            .trace(eye, point - Vec3::down(60))
            .any_stop();
        let samples = flat_distance(eye, point) / map.pitch;
        let is_open = |sample: i32| {
            let at = eye + (point - eye).map(|c| c * sample / samples);
            let mut floors = map.under(at).map(|id| &map[id]);
            floors.any(|node| {
                node.gate.is_none() && (node.ceiling..node.position.y + LOW).contains(&at.y)
            }) || block.covers(at, map.pitch)
        };
        stop.is_none_or(|stop| (stop.point - point).largest() < 200) && (1..samples).all(is_open)
    }

    fn region(&self, condition: &Condition) -> Vec<Seed> {
        let by_depth = |node: &Node| match self.depth(condition, node) {
            ..=0 => None,
            1..WELL_INSIDE => Some(MARGINAL_COST),
            _ => Some(0),
        };
        let first = |group: &[ObjectId]| self.game.object(group[0]);
        let (mut seeds, mark) = match condition {
            Condition::Near(group, radius) => {
                let centre = first(group).position();
                let zone = Block::cube(centre, *radius).extent();
                (
                    self.sift_within(zone, by_depth),
                    Block::cube(centre, radius / 3),
                )
            }
            Condition::Inside(group) | Condition::StandingOn(group) => {
                let zone = Block::outline_of(self.level, first(group));
                (self.sift_within(zone.extent(), by_depth), zone)
            }
            Condition::InRoom(room) => {
                return self.sift_within(self.level.rooms[*room].bounds, by_depth);
            }
            Condition::Not(_) | not_a_place!() => {
                return self.sift_within(*self.level.grid.bounds(), by_depth);
            }
        };
        if !matches!(condition, Condition::StandingOn(_)) {
            seeds.extend(self.leaps(mark));
        }
        seeds
    }

    /// How far inside the region of a condition a node is; negative outside it.
    fn depth(&self, condition: &Condition, node: &Node) -> i32 {
        let gait = self.map.gait();
        let deepest = |group: &[ObjectId], depth: &dyn Fn(ObjectId) -> i32| {
            let depths = group.iter().map(|id| depth(*id));
            depths.max().unwrap_or(-WELL_INSIDE)
        };
        match condition {
            Condition::Not(inner) => -self.depth(inner, node),
            Condition::InRoom(room) => {
                let bounds = self.level.rooms[*room].bounds;
                let origin = self.origin(node, bounds.middle().y);
                let lo = origin - bounds.lo;
                let hi = bounds.hi - origin;
                let inside = lo.x.min(lo.z).min(hi.x).min(hi.z);
                match self.level.room_at(origin, None) {
                    Some(found) if found == *room => inside,
                    _ if bounds.contains(origin) => 1,
                    _ if lo.y < 0 || hi.y < 0 => -WELL_INSIDE,
                    _ => inside,
                }
            }
            Condition::Near(group, radius) => deepest(group, &|id| {
                let centre = self.game.object(id).position();
                let apart = self.origin(node, centre.y) - centre;
                radius - (apart.dot_wide(apart) as f64).sqrt() as i32
            }),
            Condition::Inside(group) => deepest(group, &|id| {
                let blocks = Block::each_of(self.level, self.game.object(id));
                let depths = blocks.map(|block| {
                    let feet = self.origin(node, block.middle().y).y + gait.waist;
                    match block.gap(node.position) {
                        _ if block.top() > feet || block.bottom() < feet - gait.height => {
                            -WELL_INSIDE
                        }
                        0 if block.covers(node.position, -WELL_INSIDE) => WELL_INSIDE,
                        0 => 1,
                        gap => -gap,
                    }
                });
                depths.max().unwrap_or(-WELL_INSIDE)
            }),
            Condition::StandingOn(group) => match node.footing.object() {
                Some(id) if group.contains(&id) => 1 + WELL_INSIDE * i32::from(node.clearance),
                _ => -WELL_INSIDE,
            },
            not_a_place!() => 0,
        }
    }

    fn touch(&self, block: Block) -> Vec<Seed> {
        let gait = self.map.gait();
        let middle = block.middle();
        let mut seeds = self.sift(middle, block.radius() + gait.depth, |node| {
            let feet = self.origin(node, middle.y).y + gait.waist;
            let level_with = block.top() < feet - 30 && block.bottom() > feet - gait.height + 30;
            let near = block.gap(node.position) <= gait.depth;
            (level_with && near).then(|| 2 * flat_distance(node.position, middle) as Cost)
        });
        seeds.extend(self.leaps(block));
        seeds
    }

    /// The nodes from which a jump or a toss can meet a box.
    fn leaps(&self, block: Block) -> Vec<Seed> {
        let gait = self.map.gait();
        let middle = block.middle();
        if gait.floats || block.radius() > LARGEST_MARK {
            return Vec::new();
        }
        let jump = gait.jump();
        self.sift(middle, block.radius() + jump.range(0).max(2000), |node| {
            let rise = node.position.y - gait.height - block.bottom() + 60;
            let gap = block.gap(node.position);
            let reaches = match node.footing {
                Footing::Springboard(_, velocity) => Arc::toss(velocity).reaches(gap, rise),
                _ => (rise > 0 || node.clearance == 0) && jump.reaches(gap + 200, rise),
            };
            let fits =
                reaches && block.top() < node.position.y + 2000 && self.sees(node, middle, &block);
            let cost = if rise > 0 { LEAP_COST } else { DIVE_COST };
            fits.then(|| cost + 2 * flat_distance(node.position, middle) as Cost)
        })
    }

    /// The nodes from which the hands reach an object's origin.
    fn reach(&self, id: ObjectId, to_open: bool) -> Vec<Seed> {
        let gait = self.map.gait();
        let object = self.game.object(id);
        let origin = object.position();
        let block = Block::outline_of(self.level, object);
        let one_way = matches!(object.kind(self.level).behaviour, Behaviour::HingedDoor(hinge) if !hinge.two_way);
        let best = if to_open { block.middle() } else { origin };
        let reach = arms_length(self.level, self.game, id);
        self.sift(origin, reach, |node| {
            let rise = node.position.y - gait.waist - origin.y;
            let side = turned(node.position - origin, -object.angles().heading.get()).z;
            let fits = flat_distance(node.position, origin) < reach - 80
                && (-470..4000).contains(&rise)
                && node.footing.object() != Some(id)
                && !matches!(node.footing, Footing::Springboard(..))
                && !(to_open && (side.abs() < gait.depth + 100 || (one_way && side < 0)));
            let face = block.nearest(node.position, 0).with_y(block.middle().y);
            fits.then(|| {
                let distance = flat_distance(node.position, best).max(gait.depth + 400);
                let is_seen = self.sees(node, face, &block);
                let cost = 2 * (distance + (rise - gait.height).max(0)) as Cost;
                cost + if is_seen { 0 } else { UNSEEN_COST }
            })
        })
    }

    /// The nodes from which a throw may meet a box.
    fn throw(&self, block: Block, extra: Cost) -> Vec<Seed> {
        let range = throw_range(self.level, self.game);
        let middle = block.middle();
        let lobbed = range == LOB_RANGE;
        self.sift(middle, block.radius() + range.min(7000), |node| {
            let gap = block.gap(node.position).min(range);
            let flight = if lobbed {
                gap * 3 / 8 - gap * gap / 7260
            } else {
                -gap / 25
            };
            let y = node.position.y - HAND - flight;
            let miss = (y - y.clamp(block.top(), block.bottom())).abs();
            let fits = (900..range).contains(&gap) && miss < 600 && self.sees(node, middle, &block);
            fits.then(|| extra + (6 * miss + 2 * (gap - 2000).abs()) as Cost)
        })
    }

    fn deliver(&self, at: ObjectId, radius: i32) -> Vec<Seed> {
        let centre = self.game.object(at).position();
        let held = self.game.player().bounds().hi.z;
        let block = Block::outline_of(self.level, self.game.object(at));
        let mut seeds = self.sift(centre, radius + held, |node| {
            let distance = flat_distance(node.position, centre);
            let drop = node.position.y - 200 - centre.y;
            let apart = Vec3::new((distance - held).max(0), drop, 0);
            let fits =
                apart.dot_wide(apart) < i64::from(radius).pow(2) && self.sees(node, centre, &block);
            fits.then(|| 2 * distance.max(held) as Cost)
        });
        seeds.extend(self.throw(Block::cube(centre, radius.min(1000) / 2), THROW_COST));
        seeds
    }
}
