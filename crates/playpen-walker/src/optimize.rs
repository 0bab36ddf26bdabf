//! Making a winning run shorter.

use playpen_sim::{Game, Level, Outcome, Random};
use psx_math::{Heading, ONE, Vec3};
use psx_pad::{Buttons, Frame, Pad, Script};

use crate::Walker;
use crate::geometry::{flat_distance, toward};
use crate::goals::Objective;
use crate::pilot::stick;
use crate::plan::{Planner, Strategy};

/// A run's game is kept once in this many frames.
const KEEP_EVERY: usize = 64;
/// One try in this many plans the rest of the level afresh; the others splice.
const REPLAN_EVERY: usize = 150;
const REPLAN_EFFORT: u64 = 120_000;
/// The most frames that a short cut replaces.
const LONGEST_CUT: usize = 60;
/// A splice that loose_objects this far from the run has failed.
const ASTRAY: i32 = 1500;
const STEERING: Buttons =
    Buttons(Buttons::UP.0 | Buttons::DOWN.0 | Buttons::LEFT.0 | Buttons::RIGHT.0);

/// A winning run, with what is needed to play it again from a slightly different game.
struct Record {
    steps: Vec<Step>,
    /// The game before every [`KEEP_EVERY`]th frame.
    games: Vec<Game>,
}

struct Step {
    frame: Frame,
    /// The stick as the world sees it, since the camera will not be quite the same again.
    push: Option<(Heading, i32)>,
    /// Where the player was before the frame, and the camera's heading.
    position: Vec3,
    view: Heading,
}

impl Walker<'_> {
    /// Searches for a shorter way to win than `pad`, for as long as `go_on` says so. That is asked
    /// many times a second, with the frames of the best run so far.
    ///
    /// It cuts corners and drops frames, and plans the rest of the level again from random moments
    /// with every trick allowed. The same number of tries always gives the same run. The result is
    /// never longer than `pad`; there is none if `pad` does not win.
    pub fn optimize(
        &self,
        start: &Game,
        pad: &Script,
        mut go_on: impl FnMut(usize) -> bool,
    ) -> Option<Script> {
        let level = self.level;
        let objective = Objective::win();
        let mut best = Record::of(level, start, pad.frames())?;
        let mut random = Random::POWER_ON;
        let mut planner = Planner::new(level, &objective, &|_| {});
        let mut draw =
            |bound: usize| (0..3).fold(0, |sum, _| sum << 8 | usize::from(random.draw())) % bound;
        for count in 0.. {
            if !go_on(best.steps.len()) {
                break;
            }
            let length = best.steps.len();
            let cut = if count == 0 { 0 } else { draw(length) };
            let game = best.game_before(level, cut);
            let rest = if count % REPLAN_EVERY == 0 {
                let strategy = Strategy {
                    heuristic_weight: 12 + draw(14) as i64,
                    hasty: true,
                    ..Strategy::USUAL
                };
                planner.budget = REPLAN_EFFORT;
                let leg = planner.attempt(&game, strategy);
                leg.map(|leg| leg.pads.into_iter().map(Frame::from).collect())
            } else if count % 2 == 0 {
                best.resume(level, game, Vec::new(), cut + 1 + draw(4).pow(2))
            } else {
                best.cut_corner(level, game, cut, cut + 4 + draw(LONGEST_CUT))
            };
            if let Some(rest) = rest.filter(|rest| cut + rest.len() < length) {
                let frames = best.steps[..cut].iter().map(|step| step.frame).chain(rest);
                best = Record::of(level, start, frames).unwrap_or(best);
            }
        }
        Some(best.steps.iter().map(|step| step.frame).collect())
    }
}

impl Record {
    /// None unless the frames win.
    fn of(level: &Level, start: &Game, frames: impl Iterator<Item = Frame>) -> Option<Self> {
        let mut game = start.clone();
        let mut steps = Vec::new();
        let mut games = Vec::new();
        for frame in frames {
            if steps.len() % KEEP_EVERY == 0 {
                games.push(game.clone());
            }
            steps.push(Step {
                frame,
                push: stick::read(&game, frame.pad),
                position: game.player().position(),
                view: game.camera().stick_heading(),
            });
            game.step(level, frame.pad, frame.dt.into());
            if let Some(exit) = game.exit() {
                return (exit.outcome == Outcome::Won).then_some(Self { steps, games });
            }
        }
        None
    }

    fn game_before(&self, level: &Level, index: usize) -> Game {
        let mut game = self.games[index / KEEP_EVERY].clone();
        for Step { frame, .. } in &self.steps[index - index % KEEP_EVERY..index] {
            game.step(level, frame.pad, frame.dt.into());
        }
        game
    }

    /// Runs straight from where frame `from` began to where `to` began, and goes on from there.
    fn cut_corner(
        &self,
        level: &Level,
        mut game: Game,
        from: usize,
        to: usize,
    ) -> Option<Vec<Frame>> {
        let goal = self.steps.get(to)?.position;
        let mut frames = Vec::new();
        while flat_distance(game.player().position(), goal) > 110 {
            if from + frames.len() + 1 >= to {
                return None;
            }
            let pad = stick::push(&game, toward(game.player().position(), goal), ONE);
            game.step(level, pad, Frame::DEFAULT_DT.into());
            frames.push(pad.into());
        }
        self.resume(level, game, frames, to)
    }

    /// Adds the run's input from frame `from` on to `frames`, if that still wins.
    fn resume(
        &self,
        level: &Level,
        mut game: Game,
        mut frames: Vec<Frame>,
        from: usize,
    ) -> Option<Vec<Frame>> {
        for step in self.steps.get(from..)? {
            if flat_distance(game.player().position(), step.position) > ASTRAY {
                return None;
            }
            let mut frame = step.frame;
            if game.camera().stick_heading() != step.view
                && let Some((heading, strength)) = step.push
            {
                frame.pad = Pad {
                    buttons: frame.pad.buttons.without(STEERING),
                    ..stick::push(&game, heading, strength)
                };
            }
            game.step(level, frame.pad, frame.dt.into());
            frames.push(frame);
            if let Some(exit) = game.exit() {
                return (exit.outcome == Outcome::Won).then_some(frames);
            }
        }
        None
    }
}
