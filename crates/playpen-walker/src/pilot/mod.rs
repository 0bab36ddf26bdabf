//! The moves: short stretches of play, steered frame by frame in the real game.

mod air;
mod foot;
mod hands;
mod ride;
pub mod stick;

use playpen_sim::level::{Condition, ObjectId};
use playpen_sim::{Event, Game, Level, Ticks, Turning};
use psx_math::{Heading, ONE, Turn, Vec3};
use psx_pad::{Buttons, Pad};

use crate::geometry::{Block, flat_distance, toward};
use crate::goals::{Errand, Objective, reading};
use crate::guide::{Guide, arms_length, throw_range};
use air::Landing;

/// What a slip, or hurting a bystander, is reckoned to cost in frames.
const BLEMISH: i32 = 40;

/// Something to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// Stand for some frames, then follow the map.
    Follow { wait: u8, style: Style },
    /// Run off at an angle to the route.
    Dash(Turn),
    /// Jump at an angle to the route.
    Hop(Turn),
    /// Stand for some frames, then do the errand from here, in one of several ways.
    Finish { wait: u8, way: u8 },
    /// Let time pass.
    Linger,
}

/// How the map is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub speed: Speed,
    /// How far short of the edge a jump starts.
    pub lead: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    /// Runs, and takes bends wide.
    Run,
    /// Slows for bends.
    Careful,
    Walk,
    /// Just short of a run, at which the body neither bumps nor slips.
    Trot,
}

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
    Balked,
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
pub struct Take {
    pub game: Game,
    pub pads: Vec<Pad>,
    /// The errand has been done.
    pub done: bool,
    /// What its mishaps are reckoned to cost, in frames.
    pub blemish: i32,
    /// The last frame's move.
    velocity: Vec3,
    /// The springboard that has just tossed the player.
    board: Option<ObjectId>,
}

impl Take {
    pub fn new(game: Game) -> Self {
        Self {
            game,
            pads: Vec::new(),
            done: false,
            blemish: 0,
            velocity: Vec3::ZERO,
            board: None,
        }
    }
}

pub struct Pilot<'a, 'g> {
    pub guide: &'g mut Guide<'a>,
    pub terms: Terms<'a>,
    pub take: Take,
    /// The frames simulated, kept or not.
    pub spent: u64,
}

/// How ripe an errand is for [`Move::Finish`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ripeness {
    No,
    /// It might work from here, but nearer is better.
    Maybe,
    Yes,
}

pub fn ripeness(guide: &Guide, game: &Game) -> Ripeness {
    let (level, gait, player) = (guide.level, guide.map.gait(), game.player());
    let Some(focus) = guide.focus(game).filter(|_| !gait.floats) else {
        return Ripeness::No;
    };
    let block = guide
        .errand
        .subject()
        .map(|id| Block::outline_of(level, game.object(id)));
    let distance = flat_distance(player.position(), focus);
    let gap = block.map_or(distance, |it| it.gap(player.position()));
    let rise = player.floor() - focus.y;
    let (maybe, yes) = match guide.errand {
        Errand::Use(id) | Errand::Open(id) | Errand::PickUp(id) => (
            distance <= arms_length(level, game, *id) && (-300..4400).contains(&rise),
            guide
                .level
                .grid
                .trace(player.position(), focus.with_y(player.position().y))
                .any_stop()
                .is_none()
                && gap < gait.depth + 800,
        ),
        Errand::Strike { .. } => {
            let range = throw_range(level, game);
            (gap < range + 1000, gap < range * 3 / 4)
        }
        Errand::Deliver { radius, .. } => (
            distance < throw_range(level, game) + radius,
            distance < radius / 2 + player.bounds().hi.z,
        ),
        Errand::Stack { .. } => (
            distance < 2500 && rise.abs() < 100,
            distance < player.bounds().hi.z + 400,
        ),
        Errand::Touch(_) | Errand::Reach(Condition::Near(..) | Condition::Inside(_)) => {
            let above = block.map_or(rise, |it| player.floor() - it.bottom()) - gait.height;
            (
                gait.jumps && gap < 4000 && above < 1700,
                above > -30 && gap < 1300,
            )
        }
        _ => (false, false),
    };
    match (maybe, yes || player.is_held_in_place()) {
        (false, _) => Ripeness::No,
        (true, false) => Ripeness::Maybe,
        (true, true) => Ripeness::Yes,
    }
}

impl<'a> Pilot<'a, '_> {
    /// Plays a move to its end, when the player can be steered again.
    pub fn make(&mut self, chosen: Move) -> Flow {
        self.recover(None)?;
        match chosen {
            _ if self.take.done => {}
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
            Move::Finish { wait, way } => {
                self.wait(wait.into())?;
                self.finish(way)?;
                self.recover(None)?;
                if !self.take.done {
                    return Err(Halt::Balked);
                }
            }
            Move::Linger => self.linger()?,
        }
        self.recover(None)
    }

    fn level(&self) -> &'a Level {
        self.guide.level
    }

    fn game(&self) -> &Game {
        &self.take.game
    }

    fn position(&self) -> Vec3 {
        self.game().player().position()
    }

    /// The way that the route goes, or else the way that the player faces.
    fn bearing(&mut self) -> Heading {
        let way = (!self.guide.errand.stays_put()).then(|| self.guide.way(&self.take.game));
        way.flatten().map_or(self.game().player().heading(), |way| {
            toward(self.position(), way.aim)
        })
    }

    fn step(&mut self, pad: Pad) -> Flow {
        let (level, take) = (self.guide.level, &mut self.take);
        let last_tick = take.game.clock().is_some_and(|left| left <= Ticks::FRAME);
        let late = last_tick && !self.terms.lenient && reading::fears_the_clock(level, &take.game);
        let (before, health) = (take.game.player().position(), take.game.player().health());
        take.game.step(level, pad, Ticks::FRAME);
        let events = take.game.events();
        self.spent += 1;
        take.pads.push(pad);
        take.velocity = take.game.player().position() - before;
        take.done |= self.guide.errand.is_done(level, &take.game, events, before);
        let lost = i32::from(health - take.game.player().health()).max(0);
        take.blemish += lost * if health < 100 { 6 } else { 2 };
        if let Some(exit) = take.game.exit() {
            let wanted = self.terms.objective.is_met_by(exit);
            return Err(match (wanted, late) {
                (true, _) => Halt::Over,
                (_, true) => Halt::TimeUp,
                _ => Halt::Lost,
            });
        } else if late {
            return Err(Halt::TimeUp);
        }
        let player = level.player_object();
        for event in events.iter() {
            match *event {
                Event::Cried if !self.terms.lenient => return Err(Halt::Cried),
                Event::Cried => take.blemish += 10 * BLEMISH,
                Event::Bumped(who) if who == player => return Err(Halt::Balked),
                Event::Slipped(who) if who == player => take.blemish += BLEMISH,
                Event::Hurt(who) if who != player && Some(who) != self.guide.errand.subject() => {
                    take.blemish += BLEMISH;
                }
                Event::Tossed(board) => take.board = Some(board),
                _ => {}
            }
        }
        Ok(())
    }

    /// The game as it would be after standing for some frames, or until `stop`; and whether that came.
    fn foresee(&mut self, frames: usize, stop: impl Fn(&Game) -> bool) -> (Game, bool) {
        let mut game = self.game().clone();
        for _ in 0..frames {
            if stop(&game) {
                return (game, true);
            }
            game.step(self.level(), Pad::IDLE, Ticks::FRAME);
            self.spent += 1;
        }
        (game, false)
    }

    /// Tries something, and takes it back unless it works.
    fn attempt(&mut self, act: impl FnOnce(&mut Self) -> Result<bool, Halt>) -> Result<bool, Halt> {
        let before = self.take.clone();
        match act(self) {
            Err(Halt::Over) => Err(Halt::Over),
            Ok(true) => Ok(true),
            Ok(false) | Err(_) => {
                self.take = before;
                Ok(false)
            }
        }
    }

    fn wait(&mut self, frames: usize) -> Flow {
        (0..frames).try_for_each(|_| self.step(Pad::IDLE))
    }

    /// Turns on the spot.
    fn face(&mut self, heading: impl Fn(&Game) -> Heading, tolerance: i32) -> Flow {
        let (mut last, mut resets) = (None, 0);
        for _ in 0..80 {
            let (game, wanted) = (self.game(), heading(self.game()));
            let facing = game.player().heading();
            let (held, stopped) = (
                game.player().is_held_in_place(),
                last.replace(facing) == Some(facing),
            );
            if facing.turn_to(wanted).size() <= tolerance || (stopped && (!held || resets == 4)) {
                break;
            }
            self.step(if held && stopped {
                // One who is held turns only so far from the camera, so the camera is brought round.
                (last, resets) = (None, resets + 1);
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
            if let Some(board) = self.take.board.take() {
                let onto = self.guide.landing_from(&self.take.game, board);
                let focus = self.guide.focus(self.game()).filter(|_| !self.take.done);
                landing = onto.or(focus).map(Landing::Point);
            }
            if self.game().player().is_steerable() && !self.game().is_crying() {
                return Ok(());
            }
            self.step(self.air_pad(landing))?;
        }
        Err(Halt::Balked)
    }
}
