//! Running one errand: a best-first search over moves, each tried in a clone of the game.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use playpen_sim::level::{Behaviour, Count, CounterId, Mode, ObjectId};
use playpen_sim::{Game, Level, Object, State, Ticks};
use psx_math::{Turn, Vec3};
use psx_pad::Pad;

use crate::goals::Errand;
use crate::guide::Guide;
use crate::map::{Limits, Map, is_door, is_loose, placed};
use crate::pilot::{Halt, Move, Pilot, Ripeness, Speed, Style, Take, Terms, ripeness};

/// How often the map is corrected and the search begun again.
const ROUNDS: usize = 5;
/// The moves that may be tried in the first round without getting any nearer.
const PATIENCE: usize = 300;
/// The most games that one round holds, which bounds its memory.
const MOST_NODES: usize = 4000;
/// What each move that is passed over adds to the next, in frames.
const RELUCTANCE: i64 = 3;
/// What each earlier visit to a spot adds, so that the search spreads from where it is stuck.
const BOREDOM: i64 = 2;
/// The longest wait for the rules to move on when there is no clock, in frames.
const LONGEST_WAIT: i64 = 5400;
const PAUSE: i64 = 30;
/// A character this near to where a search stops may be the reason. One who blocks tosses from further off.
const BLOCKING: u32 = 2500;
/// Working out this many nodes of a field takes about as long as a frame.
pub const NODES_PER_FRAME: u64 = 25;

/// What a search is given.
pub struct Search<'a> {
    pub level: &'a Level,
    pub map: &'a Map,
    pub errand: &'a Errand,
    pub terms: Terms<'a>,
    /// How much a frame still to go counts against a frame spent, in tenths. More is quicker to find.
    pub greed: i64,
    /// The frames that may still be simulated.
    pub allowance: &'a mut u64,
}

/// An errand that was run, or cut short by a change in the level that calls for a new plan.
pub struct Leg {
    pub game: Game,
    pub pads: Vec<Pad>,
}

/// The nearest that a search came.
pub struct Stuck {
    pub nearest: Leg,
    /// What most often ended its moves, if they did not simply lead nowhere.
    pub halt: Option<Halt>,
    pub snags: Vec<(Vec3, i32)>,
}

impl Stuck {
    /// A character that stands where the search came to a stop.
    pub fn blocker(&self, level: &Level) -> Option<ObjectId> {
        let game = &self.nearest.game;
        let suspects = placed(level, game).filter_map(|(id, object)| {
            let distance = (object.position() - game.player().position()).largest();
            let within = match game.npc(id).filter(|_| object.is_visible())?.usual_mode() {
                Mode::Follow => return None,
                Mode::Block => 2 * BLOCKING,
                _ => BLOCKING,
            };
            (distance < within).then_some((distance, id))
        });
        suspects.min().map(|(_, id)| id)
    }
}

struct Node {
    /// Dropped once every move from it has been tried.
    game: Option<Game>,
    parent: usize,
    pads: Vec<Pad>,
    /// The frames spent and the blemishes.
    cost: i64,
    moves: Vec<Move>,
    /// It ends the leg.
    last: bool,
}

impl Search<'_> {
    pub fn run(&mut self, start: &Game) -> Result<Leg, Box<Stuck>> {
        let mut limits = Limits {
            as_it_is: true,
            ..Limits::default()
        };
        let mut round = 0;
        loop {
            let mut guide = Guide::new(self.level, self.map, start, self.errand, limits.clone());
            let result = self.round(&mut guide, start, PATIENCE * (2 + round) / 2);
            self.charge(guide.effort as u64 / NODES_PER_FRAME);
            let Err(mut stuck) = result else {
                return result;
            };
            round += 1;
            let radius = 250 + 150 * round as i32;
            let snags = guide.snags(&stuck.nearest.game);
            limits
                .snags
                .extend(snags.into_iter().map(|it| (it, radius)));
            let hopeless = stuck.halt == Some(Halt::TimeUp)
                || self.errand.stays_put()
                || start.player().is_held_in_place()
                || stuck.blocker(self.level).is_some();
            if round == ROUNDS
                || *self.allowance == 0
                || (hopeless && round >= 2 && !self.terms.lenient)
            {
                stuck.snags = limits.snags;
                return Err(stuck);
            }
        }
    }

    fn charge(&mut self, frames: u64) {
        *self.allowance = self.allowance.saturating_sub(frames);
    }

    fn round<'a>(
        &mut self,
        guide: &mut Guide<'a>,
        start: &Game,
        patience: usize,
    ) -> Result<Leg, Box<Stuck>>
    where
        Self: 'a,
    {
        let watched = self.watched(start);
        let mut nodes = vec![Node {
            game: Some(start.clone()),
            parent: 0,
            pads: Vec::new(),
            cost: 0,
            moves: moves(guide, start),
            last: false,
        }];
        let first = self
            .to_go(guide, start, start)
            .unwrap_or(i64::from(i32::MAX));
        let mut open = BinaryHeap::from([Reverse((self.greed * first / 10, 0))]);
        let (mut seen, mut visits) = (HashSet::new(), HashMap::new());
        let (mut nearest, mut idle, mut halts) = ((first, 0, start.clone()), 0, Vec::new());
        while let Some(Reverse((priority, index))) = open.pop() {
            if nodes[index].last {
                return Ok(leg(&mut nodes, index, None));
            }
            if idle > patience || nodes.len() > MOST_NODES || *self.allowance == 0 {
                break;
            }
            idle += 1;
            let node = &mut nodes[index];
            let chosen = node.moves.pop();
            let game = if node.moves.is_empty() {
                node.game.take()
            } else {
                node.game.clone()
            };
            let (Some(chosen), Some(game)) = (chosen, game) else {
                continue;
            };
            open.push(Reverse((priority + RELUCTANCE, index)));
            let floor = game.player().floor();
            let mut pilot = Pilot {
                guide,
                terms: self.terms,
                take: Take::new(game),
                spent: 1,
            };
            let flow = pilot.make(chosen);
            let Pilot { take, spent, .. } = pilot;
            self.charge(spent);
            let last = match flow {
                Err(Halt::Over) => true,
                Ok(()) if !take.pads.is_empty() => {
                    take.done
                        || self.watched(&take.game) != watched
                        || self.has_paused(start, &take.game)
                }
                Ok(()) | Err(Halt::Balked) => continue,
                Err(halt) => {
                    halts.push(halt);
                    continue;
                }
            };
            let cost = node.cost + take.pads.len() as i64 + i64::from(take.blemish);
            let mut extra = 0;
            let to_go = if last {
                // Falling to a lower floor with the prize is a last resort.
                let fell = take.game.exit().is_none() && take.game.player().floor() > floor + 1100;
                extra += if fell { 60 } else { 0 };
                0
            } else {
                let Some(to_go) = self.to_go(guide, start, &take.game) else {
                    continue;
                };
                if !seen.insert(likeness(self.level, &take.game)) {
                    continue;
                }
                let visited = visits
                    .entry(take.game.player().position().map(|c| c >> 9))
                    .or_insert(0);
                extra += if self.errand.stays_put() {
                    0
                } else {
                    BOREDOM * *visited
                };
                *visited += 1;
                to_go
            };
            if !last && to_go < nearest.0 {
                (nearest, idle) = ((to_go, nodes.len(), take.game.clone()), 0);
            }
            open.push(Reverse((
                cost + extra + self.greed * to_go / 10,
                nodes.len(),
            )));
            nodes.push(Node {
                moves: if last {
                    Vec::new()
                } else {
                    moves(guide, &take.game)
                },
                game: Some(take.game),
                parent: index,
                pads: take.pads,
                cost,
                last,
            });
        }
        let ends = open
            .into_iter()
            .filter(|Reverse((_, index))| nodes[*index].last);
        if let Some(Reverse((_, index))) = ends.max() {
            return Ok(leg(&mut nodes, index, None));
        }
        let count = |halt: &&Halt| halts.iter().filter(|it| it == halt).count();
        let halt = [Halt::Lost, Halt::Cried, Halt::TimeUp]
            .iter()
            .max_by_key(count)
            .filter(|it| count(it) > 0);
        Err(Box::new(Stuck {
            nearest: leg(&mut nodes, nearest.1, Some(nearest.2)),
            halt: halt.copied(),
            snags: Vec::new(),
        }))
    }

    /// About how many frames are left; none if there is no way on.
    fn to_go(&self, guide: &mut Guide, start: &Game, game: &Game) -> Option<i64> {
        let finishing = 10;
        match self.errand {
            Errand::Await(_) | Errand::Pause => {
                let longest = start.clock().map_or(LONGEST_WAIT, |left| frames(left) + 30);
                Some(longest - frames_between(start, game)).filter(|left| *left >= 0)
            }
            _ if self.errand.stays_put() || game.player().is_held_in_place() => Some(finishing),
            _ => Some(
                finishing + i64::from(guide.estimate(game)?) / i64::from(self.map.gait().pace()),
            ),
        }
    }

    fn has_paused(&self, start: &Game, game: &Game) -> bool {
        *self.errand == Errand::Pause && frames_between(start, game) >= PAUSE
    }

    /// A digest of what must stay the same for the errand and its map to make sense.
    fn watched(&self, game: &Game) -> u64 {
        let (mut hasher, player) = (DefaultHasher::new(), game.player());
        let floats = player.state() == State::Float;
        (
            game.stage(),
            player.character(),
            floats,
            player.is_held_in_place(),
            game.water_hurts(),
            game.tries(),
        )
            .hash(&mut hasher);
        for (id, object) in placed(self.level, game) {
            let kind = object.kind(self.level);
            match kind.behaviour {
                _ if Some(id) == self.errand.subject() && !is_door(&kind.behaviour) => {
                    (object.is_visible(), object.is_locked()).hash(&mut hasher);
                }
                _ if is_loose(kind) || kind.thing.is_some() || !kind.solid => {}
                ref door if is_door(door) => {
                    (object.is_open() != object.is_awake(), object.is_visible()).hash(&mut hasher)
                }
                Behaviour::SlidingDoor(_) | Behaviour::Breakable(_) => {
                    object.is_locked().hash(&mut hasher)
                }
                Behaviour::Mover(_) => (
                    object.is_visible(),
                    object.is_locked() && !object.is_awake(),
                )
                    .hash(&mut hasher),
                _ => object.is_visible().hash(&mut hasher),
            }
        }
        if let Errand::Await(_) = self.errand {
            (plot(self.level, game), game.clock().is_some()).hash(&mut hasher);
        }
        hasher.finish()
    }
}

fn frames(time: Ticks) -> i64 {
    i64::from(time.0 / Ticks::FRAME.0)
}

fn frames_between(start: &Game, game: &Game) -> i64 {
    frames(game.time()) - frames(start.time())
}

fn leg(nodes: &mut [Node], end: usize, game: Option<Game>) -> Leg {
    let chain = std::iter::successors(Some(end), |index| {
        (*index > 0).then(|| nodes[*index].parent)
    });
    let chain: Vec<usize> = chain.collect();
    Leg {
        pads: chain
            .iter()
            .rev()
            .flat_map(|index| &nodes[*index].pads)
            .copied()
            .collect(),
        game: game
            .or_else(|| nodes[end].game.take())
            .expect("a leg's last node keeps its game"),
    }
}

/// A digest of how far the rules have got.
pub fn plot(level: &Level, game: &Game) -> u64 {
    let mut hasher = DefaultHasher::new();
    game.stage().hash(&mut hasher);
    for counter in (0..level.rules.counters.len()).map(CounterId::new) {
        game.count(level, &Count::Counter(counter))
            .hash(&mut hasher);
    }
    (0..level.rules.rules.len()).for_each(|rule| game.has_fired(rule).hash(&mut hasher));
    hasher.finish()
}

/// The same for two games between which there is nothing to choose. Time counts only near what moves.
fn likeness(level: &Level, game: &Game) -> (Vec3, i32, i64) {
    let player = game.player();
    let is_lively = |(_, object): (_, &Object)| {
        object.is_awake() && (object.position() - player.position()).largest() < 16_000
    };
    let timed = game.clock().is_some() && player.speed() == 0 || placed(level, game).any(is_lively);
    let feet = player.position().with_y(if player.state() == State::Float {
        player.position().y
    } else {
        player.floor()
    });
    (
        feet.map(|c| c >> 7),
        player.heading().get() >> 8,
        if timed || player.speed() == 0 {
            frames(game.time()) / 5
        } else {
            -1
        },
    )
}

/// The moves to try, the most promising last.
fn moves(guide: &Guide, game: &Game) -> Vec<Move> {
    let follow = |wait, speed, lead| Move::Follow {
        wait,
        style: Style { speed, lead },
    };
    let finish = |wait, way| Move::Finish { wait, way };
    let dashes = [400, -400, 1000, -1000, 1500, -1500, 2048].map(|turn| Move::Dash(Turn(turn)));
    let (gait, ripeness) = (guide.map.gait(), ripeness(guide, game));
    let finishes = [0, 1, 2].map(|way| finish(0, way));
    let mut moves = Vec::new();
    if guide.errand.stays_put() {
        moves.push(Move::Linger);
        moves.extend(dashes);
    } else if game.player().is_held_in_place() {
        moves.extend(finishes.into_iter().filter(|_| ripeness == Ripeness::Yes));
        moves.push(Move::Linger);
    } else {
        moves.extend(finishes.into_iter().filter(|_| ripeness == Ripeness::Yes));
        moves.push(follow(0, Speed::Run, 0));
        moves.extend(finishes.into_iter().filter(|_| ripeness == Ripeness::Maybe));
        moves.extend([
            follow(0, Speed::Careful, 500),
            follow(8, Speed::Run, 0),
            follow(0, Speed::Walk, -400),
            follow(20, Speed::Careful, 200),
        ]);
        moves.extend(&dashes[..4]);
        moves.push(follow(45, Speed::Run, 1000));
        if gait.jumps && !gait.floats {
            moves.extend([0, 350, -350].map(|turn| Move::Hop(Turn(turn))));
        }
        moves.extend(&dashes[4..]);
        moves.extend(
            [finish(20, 0), finish(60, 0)]
                .into_iter()
                .filter(|_| ripeness != Ripeness::No),
        );
    }
    moves.reverse();
    moves
}
