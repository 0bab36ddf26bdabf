//! Running one errand: a best-first search over moves, each tried in a clone of the game.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use playpen_sim::level::{Mode, ObjectId};
use playpen_sim::{Game, Level, Ticks};
use psx_math::Vec3;
use psx_pad::Pad;

use crate::digest::{StateKey, errand_state};
use crate::goals::Errand;
use crate::guide::Guide;
use crate::map::{Limits, Map, placed};
use crate::pilot::{Halt, Move, Pilot, Rollout, Terms, moves};

/// How often the map is corrected and the search begun again.
const ROUNDS: usize = 5;
/// The moves that may be tried in the first round without getting any nearer.
const PATIENCE: usize = 300;
/// The most games that one round holds, which bounds its memory.
const MOST_NODES: usize = 4000;
/// What each move that has been tried from a node adds to its next, in frames.
const SIBLING_COST: i64 = 3;
/// What each earlier visit to a spot adds, so that the search spreads from where it is stuck.
const REVISIT_COST: i64 = 2;
/// What ending the errand on a much lower floor adds, so that falling with the prize is a last resort.
const FALL_COST: i64 = 60;
const FALL_DEPTH: i32 = 1100;
/// About how many frames it takes to finish an errand, once there.
const FINISHING: i64 = 10;
/// The longest wait for the rules to move on when there is no clock, in frames.
const LONGEST_WAIT: i64 = 5400;
/// The length of [`Errand::Pause`], and how long a wait goes on after the clock has run out.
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
    pub heuristic_weight: i64,
    /// The frames that may still be simulated.
    pub budget: &'a mut u64,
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
            let mode = game.npc(id)?.usual_mode();
            let within = BLOCKING * if mode == Mode::Block { 2 } else { 1 };
            let is_suspect = object.is_visible() && mode != Mode::Follow && distance < within;
            is_suspect.then_some((distance, id))
        });
        suspects.min().map(|(_, id)| id)
    }
}

struct Node {
    /// Dropped once every move from it has been tried.
    game: Option<Game>,
    parent: Option<usize>,
    /// The input since its parent.
    pads: Vec<Pad>,
    /// The frames spent since the start, and the penalties.
    cost: i64,
    /// The moves left to try, the next last.
    moves: Vec<Move>,
    ends_leg: bool,
}

impl Node {
    /// Takes the next move to try, with a game to try it in.
    fn take_move(&mut self) -> Option<(Move, Game)> {
        let next = self.moves.pop()?;
        let game = if self.moves.is_empty() {
            self.game.take()
        } else {
            self.game.clone()
        };
        Some((next, game?))
    }
}

/// The nodes of one round.
#[derive(Default)]
struct Tree {
    nodes: Vec<Node>,
    /// The priority and the index of each node that is open, the least first.
    open: BinaryHeap<Reverse<(i64, usize)>>,
    seen: HashSet<StateKey>,
    /// How many nodes have been made in each cube of 512.
    visits: HashMap<Vec3, i64>,
}

impl Tree {
    fn add(&mut self, node: Node, priority: i64) {
        self.open.push(Reverse((priority, self.nodes.len())));
        self.nodes.push(node);
    }

    /// Counts a visit to the player's spot, and returns how many came before it.
    fn visit(&mut self, game: &Game) -> i64 {
        let spot = game.player().position().map(|c| c >> 9);
        let visits = self.visits.entry(spot).or_default();
        *visits += 1;
        *visits - 1
    }

    fn pads_to(&self, end: usize) -> Vec<Pad> {
        let back = std::iter::successors(Some(end), |index| self.nodes[*index].parent);
        let path: Vec<&Node> = back.map(|index| &self.nodes[index]).collect();
        path.iter()
            .rev()
            .flat_map(|node| &node.pads)
            .copied()
            .collect()
    }

    /// The best of the open nodes that end the leg.
    fn best_leg(&mut self) -> Option<Leg> {
        let ends = self
            .open
            .iter()
            .filter(|Reverse((_, index))| self.nodes[*index].ends_leg);
        let Reverse((_, index)) = *ends.max()?;
        let game = self.nodes[index].game.take()?;
        let pads = self.pads_to(index);
        Some(Leg { game, pads })
    }
}

/// The node that has come nearest to the goal.
struct Nearest {
    to_go: i64,
    index: usize,
    game: Game,
}

impl<'a> Search<'a> {
    /// Searches in rounds. After each that fails, the place where it stuck is made dearer on the map.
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
            for snag in guide.snags(&stuck.nearest.game) {
                limits.snags.push((snag, radius));
            }
            let is_hopeless = stuck.halt == Some(Halt::TimeUp)
                || self.errand.stays_put()
                || start.player().is_held_in_place()
                || stuck.blocker(self.level).is_some();
            let gives_up = is_hopeless && round >= 2 && !self.terms.lenient;
            if round == ROUNDS || *self.budget == 0 || gives_up {
                stuck.snags = limits.snags;
                return Err(stuck);
            }
        }
    }

    fn charge(&mut self, frames: u64) {
        *self.budget = self.budget.saturating_sub(frames);
    }

    /// Expands one move at a time, until the best node ends the leg or `patience` moves in a row gain nothing.
    fn round(
        &mut self,
        guide: &mut Guide<'a>,
        start: &Game,
        patience: usize,
    ) -> Result<Leg, Box<Stuck>> {
        let state = errand_state(self.level, start, self.errand);
        let root = Node {
            game: Some(start.clone()),
            parent: None,
            pads: Vec::new(),
            cost: 0,
            moves: moves(guide, start),
            ends_leg: false,
        };
        let mut nearest = Nearest {
            to_go: self.to_go(guide, start, start).unwrap_or(i32::MAX.into()),
            index: 0,
            game: start.clone(),
        };
        let mut tree = Tree::default();
        tree.add(root, self.weighted(nearest.to_go));
        let mut halts = Vec::new();
        let mut fruitless = 0;
        while let Some(&Reverse((priority, index))) = tree.open.peek() {
            let is_spent =
                fruitless > patience || tree.nodes.len() > MOST_NODES || *self.budget == 0;
            if tree.nodes[index].ends_leg || is_spent {
                break;
            }
            tree.open.pop();
            fruitless += 1;
            let Some((chosen, game)) = tree.nodes[index].take_move() else {
                continue;
            };
            tree.open.push(Reverse((priority + SIBLING_COST, index)));
            let floor = game.player().floor();
            let (rollout, flow) = self.try_move(guide, game, chosen);
            let game = rollout.game;
            let ends_leg = match flow {
                Err(Halt::Over) => true,
                Ok(()) if !rollout.pads.is_empty() => {
                    rollout.done
                        || errand_state(self.level, &game, self.errand) != state
                        || self.has_paused(start, &game)
                }
                Ok(()) | Err(Halt::Failed) => continue,
                Err(halt) => {
                    halts.push(halt);
                    continue;
                }
            };
            let mut node = Node {
                game: None,
                parent: Some(index),
                cost: tree.nodes[index].cost
                    + rollout.pads.len() as i64
                    + i64::from(rollout.penalty),
                pads: rollout.pads,
                moves: Vec::new(),
                ends_leg,
            };
            let mut priority = node.cost;
            if ends_leg {
                let fell = game.exit().is_none() && game.player().floor() > floor + FALL_DEPTH;
                priority += if fell { FALL_COST } else { 0 };
            } else {
                let Some(to_go) = self.to_go(guide, start, &game) else {
                    continue;
                };
                if !tree.seen.insert(StateKey::of(self.level, &game)) {
                    continue;
                }
                priority += self.weighted(to_go);
                if !self.errand.stays_put() {
                    priority += REVISIT_COST * tree.visit(&game);
                }
                if to_go < nearest.to_go {
                    nearest = Nearest {
                        to_go,
                        index: tree.nodes.len(),
                        game: game.clone(),
                    };
                    fruitless = 0;
                }
                node.moves = moves(guide, &game);
            }
            node.game = Some(game);
            tree.add(node, priority);
        }
        tree.best_leg().ok_or_else(|| {
            Box::new(Stuck {
                nearest: Leg {
                    game: nearest.game,
                    pads: tree.pads_to(nearest.index),
                },
                halt: commonest(&halts),
                snags: Vec::new(),
            })
        })
    }

    fn try_move(
        &mut self,
        guide: &mut Guide<'a>,
        game: Game,
        chosen: Move,
    ) -> (Rollout, Result<(), Halt>) {
        let mut pilot = Pilot {
            guide,
            terms: self.terms,
            rollout: Rollout::new(game),
            spent: 1,
        };
        let flow = pilot.make(chosen);
        self.charge(pilot.spent);
        (pilot.rollout, flow)
    }

    fn weighted(&self, to_go: i64) -> i64 {
        self.heuristic_weight * to_go / 10
    }

    /// About how many frames are left; none if there is no way on.
    fn to_go(&self, guide: &mut Guide, start: &Game, game: &Game) -> Option<i64> {
        if matches!(self.errand, Errand::Await(_) | Errand::Pause) {
            let longest = start
                .clock()
                .map_or(LONGEST_WAIT, |left| frames(left) + PAUSE);
            Some(longest - frames_between(start, game)).filter(|left| *left >= 0)
        } else if self.errand.stays_put() || game.player().is_held_in_place() {
            Some(FINISHING)
        } else {
            Some(FINISHING + i64::from(guide.estimate(game)?) / i64::from(self.map.gait().pace()))
        }
    }

    fn has_paused(&self, start: &Game, game: &Game) -> bool {
        *self.errand == Errand::Pause && frames_between(start, game) >= PAUSE
    }
}

fn commonest(halts: &[Halt]) -> Option<Halt> {
    let count = |kind: &Halt| halts.iter().filter(|halt| *halt == kind).count();
    let kinds = [Halt::Lost, Halt::Cried, Halt::TimeUp].into_iter();
    kinds.max_by_key(count).filter(|kind| count(kind) > 0)
}

fn frames(time: Ticks) -> i64 {
    i64::from(time.0 / Ticks::FRAME.0)
}

fn frames_between(start: &Game, game: &Game) -> i64 {
    frames(game.time()) - frames(start.time())
}
