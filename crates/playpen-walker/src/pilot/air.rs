//! Jumping, and steering in the air.

use playpen_sim::level::ObjectId;
use playpen_sim::{State, Ticks, Turning};
use psx_math::{Heading, ONE, Vec3};
use psx_pad::{Buttons, Pad};

use super::{Flow, Halt, Pilot, Speed, stick};
use crate::geometry::{along, flat_distance, toward, turned};
use crate::guide::Crossing;

/// A frame's gain in speed, in units a frame: from gravity, and from a full push of the stick.
const GRAVITY: f32 = 21.9;
const PUSH: f32 = 18.0;
/// The share of its speed that a body in the air keeps from frame to frame.
const DRAG: f32 = 0.925;
/// A jump starts once the heading is this near the right one.
const ALIGNED: i32 = 90;

/// Where the feet are to come down.
#[derive(Clone, Copy, Debug)]
pub(super) enum Landing {
    Point(Vec3),
    /// On a mover, which makes this move each frame.
    Deck(ObjectId, Vec3),
}

impl Pilot<'_, '_> {
    /// Where a landing will be after some frames.
    pub(super) fn spot(&self, landing: Landing, frames: i32) -> Vec3 {
        match landing {
            Landing::Point(point) => point,
            Landing::Deck(id, pace) => {
                let deck = self.outline(id);
                deck.shifted(pace * frames).nearest(self.position(), 600)
            }
        }
    }

    /// Runs up to a crossing and jumps it, `lead` early.
    pub(super) fn leap(&mut self, crossing: &Crossing, landing: Landing, lead: i32) -> Flow {
        let gait = self.guide.map.gait();
        let jump = toward(crossing.from, crossing.to);
        // A higher ledge is only cleared by a body that has had time to rise.
        let rise = crossing.from.y - crossing.to.y;
        let depth = self.player().bounds().hi.z;
        let needed = if rise > 0 { depth + rise } else { 0 };
        let lead = lead + (needed - flat_distance(crossing.from, crossing.to) + 400).max(0);
        let edge = crossing.from + along(jump, gait.pace() / 2);
        let short_of = |position: Vec3| turned(edge - position, -jump.get()).z;
        for _ in 0..70 {
            let position = self.position();
            let off_line = turned(edge - position, -jump.get()).x.abs();
            let lines_up =
                off_line > 400 && short_of(position) > lead + 500 && self.deck().is_none();
            let aim = if lines_up {
                edge - along(jump, lead + 300)
            } else {
                self.spot(landing, 15)
            };
            let heading = toward(position, aim);
            let player = self.player();
            let aligned = player.heading().turn_to(heading).size() < ALIGNED && !lines_up;
            let due = short_of(position) <= lead + gait.pace() && self.deck().is_none();
            let is_close = short_of(position) < lead + 700;
            let speed = if is_close { Speed::Careful } else { Speed::Run };
            let mut pad = self.drive(heading, speed);
            if due && !aligned {
                pad = stick::nudge(self.game(), heading, gait.motion.walk_speed);
            }
            let moving = matches!(player.state(), State::Run | State::Walk);
            if aligned && moving && (due || self.would_stumble(pad)) {
                return self.jump(stick::push(self.game(), heading, ONE), landing);
            }
            self.step(pad)?;
            if self.rollout.done || !self.player().is_steerable() {
                return self.recover(Some(landing));
            }
        }
        Err(Halt::Failed)
    }

    /// Whether the next two frames of this input would end the run.
    fn would_stumble(&mut self, pad: Pad) -> bool {
        let mut game = self.game().clone();
        (0..2).any(|_| {
            game.step(self.level(), pad, Ticks::FRAME);
            self.spent += 1;
            !game.player().state().is_on_foot()
        })
    }

    /// Jumps at a point in the air: at a run, or straight up if not `running`.
    pub(super) fn jump_at(&mut self, point: Vec3, running: bool) -> Flow {
        let gait = self.guide.map.gait();
        let feet = point + Vec3::down(gait.height / 2);
        let tolerance = if running { 300 } else { 60 };
        self.face(|game| toward(game.player().position(), point), tolerance)?;
        if !running {
            return self.jump(Pad::IDLE, Landing::Point(feet));
        }
        let heading = toward(self.position(), point);
        self.run_and_jump(heading, Landing::Point(feet + along(heading, 500)))
    }

    pub(super) fn hop(&mut self, heading: Heading) -> Flow {
        self.face(|_| heading, 300)?;
        let floor = self.position().with_y(self.player().floor());
        self.run_and_jump(heading, Landing::Point(floor + along(heading, 3000)))
    }

    fn run_and_jump(&mut self, heading: Heading, landing: Landing) -> Flow {
        for _ in 0..2 {
            let player = self.player();
            if player.state() != State::Run || player.heading().turn_to(heading).size() > ALIGNED {
                self.step(stick::push(self.game(), heading, ONE))?;
            }
        }
        self.jump(stick::push(self.game(), heading, ONE), landing)
    }

    fn jump(&mut self, pad: Pad, landing: Landing) -> Flow {
        self.step(stick::with(pad, Buttons::CROSS))?;
        if self.player().is_steerable() && !self.rollout.done {
            return Err(Halt::Failed);
        }
        self.recover(Some(landing))
    }

    /// The push that brings a body in the air down on a landing, and nothing for one on the ground.
    pub(super) fn air_pad(&self, landing: Option<Landing>) -> Pad {
        let velocity = self.rollout.velocity;
        let player = self.player();
        let jumping = player.state() == State::Jump;
        let lifts = jumping && (!player.is_airborne() || velocity.y < -30);
        let lift = if lifts { Buttons::CROSS } else { Buttons::NONE };
        let landing = match landing {
            Some(landing) if player.is_airborne() => landing,
            _ => return Pad::holding(lift),
        };
        let feet = player.position() + Vec3::down(self.guide.map.gait().waist);
        let drop = (self.spot(landing, 5).y - feet.y) as f32;
        let falling = velocity.y as f32;
        let frames =
            ((falling * falling + 2.0 * GRAVITY * drop).max(0.0).sqrt() - falling) / GRAVITY;
        let frames = (frames as i32).clamp(2, 60) + i32::from(lifts);
        // What the present speed comes to by then, and what a steady push of 1 adds.
        let mut coast = 0.0;
        let mut pushed = 0.0;
        let mut kept = 1.0;
        for _ in 0..frames {
            kept *= DRAG;
            coast += kept;
            pushed += 1.0 + coast;
        }
        let miss = self.spot(landing, frames) - feet - velocity.map(|c| (c as f32 * coast) as i32);
        let local = turned(miss.flat(), -player.heading().get());
        // A push to the side counts half.
        let wanted = Vec3::new(2 * local.x, 0, local.z);
        let strength = flat_distance(wanted, Vec3::ZERO) as f32 / pushed / PUSH * ONE as f32;
        let heading = Heading::of(turned(wanted, player.heading().get()));
        stick::with(stick::push(self.game(), heading, strength as i32), lift)
    }
}
