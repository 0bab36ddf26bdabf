//! One frame of one body, in the original's order.

use psx_math::{Turn, Vec3};

use super::probes::Prober;
use super::{Body, State};
use crate::animator::Rig;
use crate::level::{Clip, Cues, Grid, Habits, Motion, ObjectId, Surface};
use crate::math::Turning;
use crate::time::Ticks;
use crate::world::{Event, Frame, Nearby, Space};

/// What the driver asks of a body this frame, besides its speed and way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Intent {
    /// The speed is enough to run.
    pub runs: bool,
    /// The stick is pushed.
    pub pushed: bool,
    /// The turn that is to be acted on the spot.
    pub spot_turn: Turn,
    pub jump: bool,
    pub grab: bool,
    pub action: bool,
    pub jump_held: bool,
    pub grab_held: bool,
    /// The acceleration in the air, in the body's frame.
    pub push: Vec3,
    /// None for the player.
    pub habits: Option<Habits>,
}

/// One update of one body. It is in two halves, between which the player's mechanisms run.
#[doc(alias = "0x8005a068")]
pub(crate) struct Update<'a, 'f> {
    pub body: &'a mut Body,
    pub frame: &'a mut Frame<'f>,
    pub rig: Rig<'f>,
    pub intent: Intent,
    pub(super) nearby: &'a mut Nearby,
    pub(super) cues: Cues,
    /// The move that is added to the position once the state has had its say.
    pub(super) step: Vec3,
    /// Where the body was when the frame began.
    start: Vec3,
    /// Its state then let it turn.
    turns: bool,
}

impl Body {
    /// A whole update, for a body with no mechanisms. Returns the cues that its animation raised.
    pub(crate) fn update(&mut self, frame: &mut Frame, intent: Intent) -> Cues {
        Update::begin(self, frame, intent, &mut Nearby::new()).finish()
    }

    /// Lists the objects that a computer-driven body could meet in a frame with this root move.
    fn find_obstacles(&self, space: Space, root: Vec3, dt: Ticks, nearby: &mut Nearby) {
        let reach = self.bounds.reach();
        let off_ground = self.air.airborne || matches!(self.state, State::Jump | State::Float);
        let longest_probe = reach.x + reach.z + self.speed.abs() * dt.0 + root.rough_flat_length();
        // A heading's matrix can be nearly a hundredth off in scale, and its products are rounded.
        let horizon = (!off_ground).then_some(longest_probe + longest_probe / 16 + 16);
        space.list_nearby(self.object, self.position, reach * 3, horizon, nearby);
        nearby.retain(|id| !space.is_collectible(*id));
    }

    #[doc(alias = "0x8005bbf4")]
    fn turn(&mut self, motion: &Motion, intent: &Intent, dt: Ticks) {
        // A blocked step has by now zeroed the speed, so that turn too is on the spot.
        let on_the_spot = intent.spot_turn != Turn::NONE || (intent.pushed && self.speed == 0);
        let rate = if on_the_spot {
            motion.spot_turn_rate
        } else {
            motion.turn_rate
        };
        self.heading = self.heading.toward(self.wanted, Turn(dt.of_rate(rate)));
    }

    /// A move that ends in the solid is undone on all three axes. The height is never snapped.
    #[doc(alias = "0x800627a0")]
    fn check_floor(&mut self, grid: &Grid, start: Vec3) {
        let mut storey = grid
            .storey_at(self.position)
            .filter(|storey| self.position.y <= storey.floor);
        if storey.is_none() {
            self.position = start;
            storey = grid.storey_at(start);
        }
        if let Some(storey) = storey {
            self.ground = storey.floor;
            self.surface = storey.span.surface;
        }
    }
}

impl<'a, 'f> Update<'a, 'f> {
    /// The first half: the animator, and the move that its root keys make. `nearby` is an empty list.
    #[inline]
    pub fn begin(
        body: &'a mut Body,
        frame: &'a mut Frame<'f>,
        intent: Intent,
        nearby: &'a mut Nearby,
    ) -> Self {
        body.hands.jump_lock.run_down(frame.dt);
        body.squeeze.follow(body.position);
        let played = body.animate(frame.level, frame.dt, intent.habits.is_some());
        match intent.habits {
            None => body.find_nearby(frame.space(), nearby),
            Some(habits) if habits.ignores_objects => {}
            Some(_) => body.find_obstacles(frame.space(), played.root, frame.dt, nearby),
        }
        let mut update = Self {
            rig: body.rig(frame.level),
            start: body.position,
            turns: body.state.turns(),
            cues: played.cues,
            step: Vec3::ZERO,
            body,
            frame,
            intent,
            nearby,
        };
        update.take_root_move(played.root);
        update.sound_footstep();
        update
    }

    /// The second half: the state's handler, the move, the turn and the floor check.
    pub fn finish(&mut self) -> Cues {
        self.release_throw();
        self.run_state();
        let level = self.rig.level;
        let body = &mut *self.body;
        if !body.held_in_place {
            body.position += self.step;
        }
        if self.turns {
            body.turn(&self.rig.character.motion, &self.intent, self.frame.dt);
        }
        body.check_floor(&level.grid, self.start);
        body.moved = body.carried_along || body.position.flat() != self.start.flat();
        body.carried_along = false;
        body.publish(level, &mut self.frame.world.objects);
        self.cues
    }

    /// Enters a state before its handler runs. What the last clip raised is not the new state's to hear.
    pub fn interrupt(&mut self, state: State, clip: Clip) {
        self.body.stop_for(self.rig.level, state, clip);
        self.cues = Cues::NONE;
    }

    pub(super) fn prober(&self) -> Prober<'_> {
        Prober {
            space: self.frame.space(),
            body: self.body,
            nearby: self.nearby,
        }
    }

    pub(super) fn is_player(&self) -> bool {
        self.intent.habits.is_none()
    }

    pub fn emit(&mut self, event: fn(ObjectId) -> Event) {
        self.frame.emit(event(self.body.object));
    }

    /// Root keys add nothing in the air, the take-off frame included. A sideways move that would meet
    /// something is dropped, except in a climb, whose clip goes through the ledge's corner.
    #[doc(alias = "0x80066e60")]
    fn take_root_move(&mut self, root: Vec3) {
        if self.body.air.airborne
            || self.cues.has(Cues::TAKE_OFF)
            || self.body.state == State::Float
        {
            return;
        }
        self.step = root;
        if root.flat() != Vec3::ZERO
            && self.body.state != State::Climb
            && !self.try_move(root.flat()).is_clear()
        {
            self.step = Vec3::down(root.y);
            if self.body.state == State::Lunge {
                self.cues |= Cues::BASE_DONE;
            }
        }
    }

    /// The original draws a random number for each of the player's steps, so later draws depend on them.
    fn sound_footstep(&mut self) {
        if self.cues.has(Cues::FOOTSTEP) && self.body.state != State::Float {
            if self.is_player() {
                self.frame.draw_random();
            }
            let surface = if self.body.support.is_some() {
                Surface::default()
            } else {
                self.body.surface
            };
            self.frame.emit(Event::Footstep(self.body.object, surface));
        }
    }
}
