//! The moves: short stretches of play, steered frame by frame in the real game.

mod air;
mod foot;
mod hands;
mod moves;
mod ride;
pub mod stick;

use playpen_sim::level::ObjectId;
use playpen_sim::{Body, Event, Game, Level, Ticks, Turning};
use psx_math::{Heading, ONE, Vec3};
use psx_pad::{Buttons, Pad};

pub use moves::{Move, moves};

use crate::geometry::{Block, toward};
use crate::goals::{Objective, reading};
use crate::guide::Guide;
use air::Landing;
use moves::{Readiness, Speed, Style, readiness};

/// What a slip, or hurting a bystander, is reckoned to cost in frames.
const PENALTY: i32 = 40;

/// What may and may not happen on the way.
#[derive(Clone, Copy, Debug)]
pub struct Terms<'a> {
    pub objective: &'a Objective,
    /// A try may be lost, and a clock may run out.
    pub lenient: bool,
    /// Frames matter more than looks.
    pub hasty: bool,
}

/// Why a move was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It led nowhere.
    Failed,
    Cried,
    TimeUp,
    /// The level has ended, and not as was wanted.
    Lost,
    /// The level has ended as was wanted.
    Over,
}

type Flow = Result<(), Halt>;

/// A game, and the input that has been played in it since a move began.
#[derive(Clone, Debug)]
pub struct Rollout {
    pub game: Game,
    pub pads: Vec<Pad>,
    /// The errand has been done.
    pub done: bool,
    /// What its mishaps are reckoned to cost, in frames.
    pub penalty: i32,
    /// The last frame's move.
    velocity: Vec3,
    /// The springboard that has just tossed the player.
    board: Option<ObjectId>,
}

impl Rollout {
    pub fn new(game: Game) -> Self {
        Self {
            game,
            pads: Vec::new(),
            done: false,
            penalty: 0,
            velocity: Vec3::ZERO,
            board: None,
        }
    }
}

pub struct Pilot<'a, 'g> {
    pub guide: &'g mut Guide<'a>,
    pub terms: Terms<'a>,
    pub rollout: Rollout,
    /// The frames simulated, kept or not.
    pub spent: u64,
}

impl<'a> Pilot<'a, '_> {
    /// Plays a move to its end, when the player can be steered again.
    pub fn make(&mut self, chosen: Move) -> Flow {
        self.recover(None)?;
        match chosen {
            _ if self.rollout.done => {}
            Move::Follow { wait, style } => {
                self.wait(wait.into())?;
                self.follow(style)?;
            }
            Move::Dash(turn) => {
                let heading = self.bearing() + turn;
                self.dash(heading)?;
            }
            Move::Hop(turn) => {
                let heading = self.bearing() + turn;
                self.hop(heading)?;
            }
            Move::Finish { wait, variant } => {
                self.wait(wait.into())?;
                self.finish(variant)?;
                self.recover(None)?;
                if !self.rollout.done {
                    return Err(Halt::Failed);
                }
            }
            Move::Linger => self.linger()?,
        }
        self.recover(None)
    }

    fn level(&self) -> &'a Level {
        self.guide.level
    }

    fn player(&self) -> &Body {
        self.game().player()
    }

    fn outline(&self, id: ObjectId) -> Block {
        Block::outline_of(self.level(), self.game().object(id))
    }

    fn focus(&self) -> Option<Vec3> {
        self.guide.focus(self.game())
    }

    fn is_ready(&self) -> bool {
        readiness(self.guide, self.game()) == Readiness::Yes
    }

    fn game(&self) -> &Game {
        &self.rollout.game
    }

    fn position(&self) -> Vec3 {
        self.player().position()
    }

    /// The way that the route goes, or else the way that the player faces.
    fn bearing(&mut self) -> Heading {
        if !self.guide.errand.stays_put()
            && let Some(way) = self.guide.way(&self.rollout.game)
        {
            return toward(self.position(), way.aim);
        }
        self.player().heading()
    }

    fn step(&mut self, pad: Pad) -> Flow {
        let level = self.guide.level;
        let errand = self.guide.errand;
        let rollout = &mut self.rollout;
        let last_tick = rollout
            .game
            .clock()
            .is_some_and(|left| left <= Ticks::FRAME);
        let late =
            last_tick && !self.terms.lenient && reading::is_time_up_a_setback(level, &rollout.game);
        let before = rollout.game.player().position();
        let health = rollout.game.player().health();
        rollout.game.step(level, pad, Ticks::FRAME);

        self.spent += 1;
        rollout.pads.push(pad);
        rollout.velocity = rollout.game.player().position() - before;
        rollout.done |= errand.is_done(level, &rollout.game, before);
        let lost = i32::from(health - rollout.game.player().health()).max(0);
        rollout.penalty += lost * if health < 100 { 6 } else { 2 };
        let exit = rollout.game.exit();
        if exit.is_some_and(|exit| self.terms.objective.is_met_by(exit)) {
            return Err(Halt::Over);
        } else if late {
            return Err(Halt::TimeUp);
        } else if exit.is_some() {
            return Err(Halt::Lost);
        }
        let player = level.player_object();
        for event in rollout.game.events() {
            match *event {
                Event::Cried if !self.terms.lenient => return Err(Halt::Cried),
                Event::Cried => rollout.penalty += 10 * PENALTY,
                Event::Bumped(who) if who == player => return Err(Halt::Failed),
                Event::Slipped(who) if who == player => rollout.penalty += PENALTY,
                Event::Hurt(who) if who != player && Some(who) != errand.subject() => {
                    rollout.penalty += PENALTY;
                }
                Event::Tossed(board) => rollout.board = Some(board),
                _ => {}
            }
        }
        Ok(())
    }

    /// The game as it would be after standing for some frames, or until `stop` holds.
    fn look_ahead(&mut self, frames: usize, stop: impl Fn(&Game) -> bool) -> Game {
        let mut game = self.game().clone();
        for _ in 0..frames {
            if stop(&game) {
                break;
            }
            game.step(self.level(), Pad::IDLE, Ticks::FRAME);
            self.spent += 1;
        }
        game
    }

    /// Tries something, and takes it back unless it works.
    fn attempt(&mut self, act: impl FnOnce(&mut Self) -> Result<bool, Halt>) -> Result<bool, Halt> {
        let before = self.rollout.clone();
        match act(self) {
            Err(Halt::Over) => Err(Halt::Over),
            Ok(true) => Ok(true),
            Ok(false) | Err(_) => {
                self.rollout = before;
                Ok(false)
            }
        }
    }

    fn wait(&mut self, frames: usize) -> Flow {
        (0..frames).try_for_each(|_| self.step(Pad::IDLE))
    }

    /// Turns on the spot.
    fn face(&mut self, heading: impl Fn(&Game) -> Heading, tolerance: i32) -> Flow {
        let mut last = None;
        let mut resets = 0;
        for _ in 0..80 {
            let game = self.game();
            let wanted = heading(game);
            let facing = game.player().heading();
            let held = game.player().is_held_in_place();
            let stopped = last == Some(facing);
            last = Some(facing);
            if facing.turn_to(wanted).size() <= tolerance || (stopped && (!held || resets == 4)) {
                break;
            }
            self.step(if held && stopped {
                // One who is held turns only so far from the camera, so the camera is brought round.
                last = None;
                resets += 1;
                Pad::holding(Buttons::R1)
            } else if held {
                stick::push(game, wanted, ONE)
            } else {
                stick::nudge(game, wanted, self.guide.map.gait().motion.walk_speed)
            })?;
        }
        Ok(())
    }

    /// Plays on until the stick steers again, making for `landing` if the player is in the air.
    fn recover(&mut self, mut landing: Option<Landing>) -> Flow {
        for _ in 0..600 {
            if let Some(board) = self.rollout.board.take() {
                let onto = self.guide.landing_from(&self.rollout.game, board);
                let focus = if self.rollout.done {
                    None
                } else {
                    self.focus()
                };
                landing = onto.or(focus).map(Landing::Point);
            }
            if self.player().is_steerable() && !self.game().is_crying() {
                return Ok(());
            }
            self.step(self.air_pad(landing))?;
        }
        Err(Halt::Failed)
    }
}
