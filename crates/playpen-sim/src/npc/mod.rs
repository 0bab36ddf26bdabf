//! Computer-driven characters: the player's own body, with a mode in place of a pad.

mod modes;

mod steering;

use psx_math::{ONE, Turn, Vec3};
use serde::{Deserialize, Serialize};

use crate::body::{Body, Intent, State};
use crate::level::{Clip, Cues, Level, Mind, Mode, ObjectId, Place, WaypointId};
use crate::time::Ticks;
use crate::world::{Event, Frame, Route};
use modes::{Next, Thinker};

/// The push that carries a character on in the air.
const AIR_PUSH: Vec3 = Vec3::ahead(12);
/// The speed index from which a character runs.
const RUNNING_INDEX: u8 = 4;
/// How long a blow stuns a character that it cannot hurt.
const STUN: Ticks = Ticks(600);

/// A computer-driven character.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Npc {
    pub(crate) body: Body,
    pub(crate) mode: Mode,
    /// The mode that it goes back to.
    pub(crate) usual: Mode,
    pub(crate) route: Route,
    pub(crate) speed_index: u8,
    /// What is left of a stun, a freeze or an errand; during a wait, the time waited.
    pub(crate) timer: Ticks,
    /// 4096 but while it shrinks away.
    pub(crate) scale: i16,
    home: Place,
    goal: Vec3,
    /// It is reeling from a blow, and cannot be struck again until it recovers.
    staggered: bool,
    /// The toy that it is fetching.
    toy: Option<ObjectId>,
}

impl Npc {
    pub(crate) fn new(
        level: &Level,
        id: ObjectId,
        mind: &Mind,
        home: Place,
        route: Option<WaypointId>,
    ) -> Self {
        let mut body = Body::new(level, id, mind.character, home, mind.habits.hovers);
        body.health = mind.health;
        Self {
            body,
            mode: mind.mode,
            usual: mind.mode,
            route: Route::new(route, level.placements[id].laps),
            speed_index: mind.speed_index,
            timer: Ticks::ZERO,
            scale: ONE as i16,
            home,
            goal: home.position,
            staggered: false,
            toy: None,
        }
    }

    /// Its body.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// What it is doing now.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// What it goes back to doing.
    pub fn usual_mode(&self) -> Mode {
        self.usual
    }

    /// The waypoint that it is making for.
    pub fn waypoint(&self) -> Option<WaypointId> {
        self.route.current
    }

    /// The size to draw it at; 4096 is its own.
    pub fn scale(&self) -> i32 {
        self.scale.into()
    }

    /// Its mode comes first, so a mode sees the height from before this frame's animation. False if it
    /// has nothing more to do.
    #[doc(alias = "0x80084084")]
    pub(crate) fn update(&mut self, frame: &mut Frame, mind: &Mind, player: &mut Body) -> bool {
        self.body.ride(frame);
        let target = mind
            .target
            .filter(|id| frame.world.objects[*id].is_in_room())
            .unwrap_or(player.object);
        let mut intent = Intent {
            habits: Some(mind.habits),
            push: AIR_PUSH,
            ..Intent::default()
        };
        let mut thinker = Thinker {
            npc: self,
            frame,
            mind,
            player,
            target,
        };
        let next = thinker.think();
        match next {
            Next::Skip => return true,
            Next::Sleep => return false,
            Next::Steer { jump } => {
                intent.jump = jump;
                intent.spot_turn = self.steer(frame, mind, target);
            }
            Next::Sidestep(way) => {
                self.body.way = way;
                self.body.wanted = self.home.heading;
            }
            Next::Stay => self.body.speed = 0,
        }
        intent.runs = self.body.speed >= mind.speed_at(RUNNING_INDEX);
        let cues = self.body.update(frame, intent);
        if self.mode == Mode::Act {
            self.after_acting(frame, cues);
        }
        true
    }

    /// What the body's update means for a character that is playing out a clip.
    fn after_acting(&mut self, frame: &mut Frame, cues: Cues) {
        if self.body.health <= 0 && (cues.has(Cues::STUN) || !self.is_acting()) {
            self.mode = Mode::Dying;
        } else if !self.is_acting() {
            self.mode = Mode::Resume;
        } else if cues.has(Cues::STUN) {
            self.timer = Ticks::seconds(1 + (frame.draw_random() & 3));
        }
    }

    /// Whichever way it turns on the spot, it acts the turn to the left.
    fn steer(&mut self, frame: &Frame, mind: &Mind, target: ObjectId) -> Turn {
        if !self.body.is_steerable() && self.body.state != State::Act {
            return Turn::NONE;
        }
        let turning = !mind.habits.no_steering && steering::face(&mut self.body, self.goal);
        let space = frame.space();
        steering::set_way(space, &mut self.body, self.goal, target, mind.habits);
        if turning { Turn(-1) } else { Turn::NONE }
    }

    /// Takes a blow, or with a negative amount is healed.
    #[doc(alias = "0x80077864")]
    pub(crate) fn take_damage(&mut self, frame: &mut Frame, mind: &Mind, amount: i16) {
        if self.staggered || self.mode == Mode::Dying {
            return;
        }
        if !mind.habits.immune {
            let left = self.body.health.saturating_sub(amount);
            self.body.health = left.min(mind.health).max(0);
        }
        if amount <= 0 {
            return;
        }
        frame.emit(Event::Hurt(self.body.object));
        frame.world.wake(self.body.object);
        self.body.drop_thing(frame);
        if mind.habits.immune {
            self.stun(frame, STUN);
        } else {
            self.staggered = true;
            self.act(frame.level, State::Act, Clip::STAGGER);
        }
    }

    /// Has it stand still for a time, during which nothing hurts it.
    pub(crate) fn stun(&mut self, frame: &mut Frame, time: Ticks) {
        // One that is reeling from its last blow must still die of it.
        let is_doomed = self.staggered && self.mode == Mode::Act && self.body.health <= 0;
        if self.mode != Mode::Dying && !is_doomed {
            frame.world.wake(self.body.object);
            self.change_mode(frame.level, Mode::Idle);
            self.staggered = true;
            self.timer = time;
        }
    }

    /// Makes `mode` the one that it is in and goes back to.
    pub(crate) fn set_usual_mode(&mut self, level: &Level, mode: Mode) {
        self.usual = mode;
        if self.mode != Mode::Dying {
            self.staggered = false;
            self.change_mode(level, mode);
        }
    }

    /// Breaks off whatever clip the last mode was playing.
    fn change_mode(&mut self, level: &Level, mode: Mode) {
        if self.is_acting() {
            self.body.stand(level);
        }
        self.enter(mode, Ticks::ZERO);
    }

    fn enter(&mut self, mode: Mode, timer: Ticks) {
        self.mode = mode;
        self.timer = timer;
    }

    /// Plays out a clip. A body in the air or on a ledge cannot, and goes straight on to what follows.
    fn act(&mut self, level: &Level, state: State, clip: Clip) {
        if !self.body.is_airborne() && self.body.state != State::Climb {
            self.body.stop_for(level, state, clip);
        }
        self.enter(Mode::Act, Ticks::ZERO);
    }

    fn is_acting(&self) -> bool {
        matches!(self.body.state, State::Act | State::Lunge)
    }
}
