//! What a computer-driven character decides on each frame, mode by mode.
//!
//! There is no cooldown between attacks. The cycle is a frame of attack, the clip, a frame to resume,
//! and a frame of the usual mode.

use psx_math::{Heading, ONE, Vec3};

use super::{Npc, RUNNING_INDEX};
use crate::behaviour;
use crate::body::{Body, FULL_HEALTH, State};
use crate::level::{Behaviour, Clip, Mind, Mode, ObjectId, SlideControl};
use crate::math::Turning;
use crate::time::Ticks;
use crate::world::{Event, Frame, Presence};

/// A guard ignores a player this far above or below its home.
const GUARDED_HEIGHT: i32 = 2800;
/// A waiting walker leaves once the player's bearing is this near that of its next waypoint.
const PLAYER_AHEAD: i32 = 768;
/// A blocker's toss, in its own frame.
const TOSS: Vec3 = Vec3::new(0, -1750, 2500);
/// A blocker stands still while the player is this near to straight in front.
const BLOCKER_SLACK: i32 = 256;
const SHRINK_PER_FRAME: i16 = 250;
/// How long a character keeps trying to reach a toy, or to bring it back.
const ERRAND_TIME: Ticks = Ticks(3000);
/// How far beyond its own nose a character picks a toy up; it lets go of it at three times this.
const FETCH_REACH: i32 = 700;
/// How nearly it must face the player to put the toy down for him.
const FACING: i32 = 128;

/// What becomes of the body this frame.
pub enum Next {
    /// It is steered toward the goal at its speed.
    Steer { jump: bool },
    /// It goes this way without turning.
    Sidestep(Vec3),
    /// It is updated, but neither steered nor moved.
    Stay,
    /// It is not updated at all.
    Skip,
    /// It is not updated, and is taken off the scheduler.
    Sleep,
}

const STEER: Next = Next::Steer { jump: false };

pub struct Thinker<'a, 'f> {
    pub npc: &'a mut Npc,
    pub frame: &'a mut Frame<'f>,
    pub mind: &'a Mind,
    pub player: &'a mut Body,
    pub target: ObjectId,
}

impl Thinker<'_, '_> {
    pub fn think(&mut self) -> Next {
        self.notice_thrown_toy();
        match self.npc.mode {
            Mode::Resume => {
                self.npc.mode = self.npc.usual;
                self.npc.staggered = false;
                Next::Skip
            }
            Mode::Act => self.act(),
            Mode::Follow => self.follow(),
            Mode::Block => self.block(),
            Mode::Chase => self.chase(),
            Mode::Attack => self.attack(),
            Mode::Route => self.walk_route(),
            Mode::Wait => self.wait(),
            Mode::Idle => self.idle(),
            Mode::Patrol => self.patrol(),
            Mode::Dying => self.die(),
            Mode::Guard => self.guard(),
            Mode::Fetch => self.fetch(),
            Mode::Bring => self.bring(),
            Mode::GiveUp => {
                self.npc.body.drop_thing(self.frame);
                self.npc.toy = None;
                self.npc.mode = Mode::Resume;
                Next::Stay
            }
        }
    }

    fn position_of(&self, id: ObjectId) -> Vec3 {
        self.frame.world.objects[id].position
    }

    fn distance_to(&self, point: Vec3) -> i32 {
        (point - self.npc.body.position).rough_flat_length()
    }

    fn is_level_with(&self, id: ObjectId) -> bool {
        let other = self
            .frame
            .space()
            .first_box(id)
            .shifted(self.position_of(id));
        self.npc.body.is_level_with(other)
    }

    fn table_speed(&self) -> i32 {
        self.mind.speed_at(self.npc.speed_index)
    }

    fn go(&mut self, goal: Vec3, speed: i32) -> Next {
        self.npc.goal = goal;
        if self.npc.body.is_steerable() {
            self.npc.body.speed = speed;
        }
        STEER
    }

    /// Plays out a clip, or lies still after a blow. Except in a lunge, it still turns toward its goal.
    #[doc(alias = "0x800841cc")]
    fn act(&mut self) -> Next {
        if self.npc.timer > Ticks::ZERO {
            self.npc.timer.run_down(self.frame.dt);
            return Next::Skip;
        }
        STEER
    }

    fn follow(&mut self) -> Next {
        let home = self.npc.home.position;
        let target = self.position_of(self.target);
        let leash = 2 * self.mind.range;
        let follows = (target - home).rough_flat_length() < leash;
        let mut goal = self.npc.goal;
        if follows {
            goal = target;
        } else if self.distance_to(home) > leash {
            goal = home;
        }
        let arrived = self.distance_to(goal) < self.mind.range / 2
            && (!follows || self.is_level_with(self.target));
        self.go(goal, if arrived { 0 } else { self.table_speed() })
    }

    /// How far it sidesteps is ours: it keeps within twice its range of home.
    fn block(&mut self) -> Next {
        let level = self.frame.level;
        let home = self.npc.home;
        let above = self.player.floor <= self.npc.body.position.y + self.npc.body.bounds.lo.y;
        if self.distance_to(self.player.position) < self.mind.range
            && !above
            && self.player.state != State::Tossed
        {
            self.player.toss(level, self.npc.body.matrix() * TOSS);
            self.frame.emit(Event::Tossed(self.npc.body.object));
            self.npc.act(level, State::Act, Clip::ATTACK);
            self.npc.goal = self.npc.body.position + home.heading.to_world() * Vec3::ahead(ONE);
            return Next::Skip;
        }
        let across = |point: Vec3| (home.heading.to_local() * (point - home.position)).x;
        let limit = 2 * self.mind.range.abs();
        let to_go =
            across(self.player.position).clamp(-limit, limit) - across(self.npc.body.position);
        let is_in_line = to_go.abs() <= BLOCKER_SLACK;
        self.npc.body.speed = if is_in_line { 0 } else { self.table_speed() };
        Next::Sidestep(home.heading.to_world() * Vec3::new(ONE * to_go.signum(), 0, 0))
    }

    #[doc(alias = "0x80084cd0")]
    fn chase(&mut self) -> Next {
        let level = self.frame.level;
        let range = self.mind.range;
        let own = self.npc.body.position;
        let target = self.position_of(self.target);
        let distance = self.distance_to(target);
        let reachable = distance < range
            && self.npc.body.is_steerable()
            && level.grid.trace(own, target).any_stop().is_none();
        if reachable && self.mind.habits.lunges {
            self.npc.act(level, State::Lunge, Clip::LUNGE);
            self.frame.emit(Event::Attacked(self.npc.body.object));
            return Next::Stay;
        }
        let body = &self.npc.body;
        let ahead = own + body.way.scaled_to(body.bounds.reach().z + 512);
        let touching = || self.frame.space().cast(self.target, own, ahead).is_some();
        if reachable && ((distance < range / 2 && self.is_level_with(self.target)) || touching()) {
            if self.mind.habits.attacks {
                self.npc.mode = Mode::Attack;
            }
            return self.go(target, 0);
        }
        let speed = match distance {
            _ if distance > 2 * range => 2 * self.table_speed(),
            _ if distance >= range / 2 => self.table_speed(),
            _ => self.npc.body.speed,
        };
        self.go(target, speed)
    }

    /// It cannot miss.
    #[doc(alias = "0x800846e4")]
    fn attack(&mut self) -> Next {
        let own = self.npc.body.object;
        self.npc.act(self.frame.level, State::Act, Clip::ATTACK);
        self.frame.emit(Event::Attacked(own));
        self.frame
            .post_damage(self.target, self.frame.template(own).damage);
        Next::Skip
    }

    /// On the frame of arrival the body still steps toward the waypoint just reached.
    fn walk_route(&mut self) -> Next {
        let level = self.frame.level;
        let Some(goal) = self.npc.route.goal(level) else {
            return Next::Stay;
        };
        self.go(goal, self.table_speed());
        if self.distance_to(goal) > self.mind.reach || !self.npc.body.is_steerable() {
            return STEER;
        }
        let Some(reached) = self.npc.route.arrive(self.frame, self.npc.body.object) else {
            return Next::Stay;
        };
        let index = &mut self.npc.speed_index;
        *index = index.saturating_add_signed(reached.speed_change).min(5);
        if self.npc.route.current.is_none() && !reached.end {
            Next::Sleep
        } else if reached.wait {
            self.npc.body.stop_for(level, State::Act, Clip::WAIT);
            self.npc.enter(Mode::Wait, Ticks::ZERO);
            Next::Skip
        } else {
            Next::Steer { jump: reached.jump }
        }
    }

    /// The two bearings are compared without folding, so they never agree across heading 0.
    #[doc(alias = "0x800843f0")]
    fn wait(&mut self) -> Next {
        self.npc.timer += self.frame.dt;
        let bearing = |point: Vec3| Heading::of(point - self.npc.body.position).get();
        let player = self.player.position;
        let next = self.npc.route.goal(self.frame.level);
        if self.npc.timer.blanks() >= self.mind.wait
            || self.distance_to(player) < self.mind.range
            || next.is_some_and(|next| (bearing(player) - bearing(next)).abs() < PLAYER_AHEAD)
        {
            self.npc.change_mode(self.frame.level, Mode::Resume);
        }
        self.go(player, 0)
    }

    #[doc(alias = "0x80084fc4")]
    fn idle(&mut self) -> Next {
        let habits = self.mind.habits;
        let home = self.npc.home.position;
        if self.npc.staggered {
            if self.npc.timer.run_down(self.frame.dt) {
                self.npc.mode = Mode::Resume;
            }
            Next::Stay
        } else if habits.tied_to_home && self.distance_to(home) > self.mind.range / 2 {
            self.go(home, self.table_speed())
        } else if habits.watches {
            self.go(self.player.position, 0)
        } else {
            Next::Stay
        }
    }

    fn patrol(&mut self) -> Next {
        let player = self.player.position;
        let range = self.mind.range;
        let distance = self.distance_to(player);
        if distance < 2 * self.npc.body.bounds.reach().z && self.is_level_with(self.player.object) {
            self.npc.mode = Mode::Attack;
            return self.go(player, self.table_speed());
        }
        let waypoint = self.npc.route.goal(self.frame.level);
        let post = waypoint.unwrap_or(self.npc.home.position);
        if self.distance_to(post) < 2 * range && distance < range {
            return self.go(player, self.table_speed());
        }
        self.walk_route()
    }

    fn die(&mut self) -> Next {
        let own = self.npc.body.object;
        if self.mind.habits.revives {
            self.npc.body.health = FULL_HEALTH;
            self.npc.change_mode(self.frame.level, Mode::Resume);
            return Next::Stay;
        }
        self.npc.scale = if self.mind.habits.shrinks {
            self.npc.scale.saturating_sub(SHRINK_PER_FRAME).max(0)
        } else {
            0
        };
        if self.npc.scale > 0 {
            return Next::Skip;
        }
        behaviour::take_out(self.frame, own, Presence::Absent);
        behaviour::defeat(self.frame, own);
        Next::Sleep
    }

    /// Which way it faces is not among the tests for an attack.
    #[doc(alias = "0x80085220")]
    fn guard(&mut self) -> Next {
        let home = self.npc.home.position;
        let player = self.player.position;
        let in_zone = (player - home).rough_flat_length() < self.mind.range
            && (player.y - home.y).abs() < GUARDED_HEIGHT;
        let goal = if in_zone { player } else { home };
        if (in_zone || self.mind.habits.tied_to_home) && self.distance_to(goal) >= self.mind.reach {
            return self.go(goal, self.table_speed());
        }

        if in_zone
            && self.mind.habits.attacks
            && self.is_level_with(self.player.object)
            && self.sees_player()
        {
            self.npc.mode = Mode::Attack;
        }
        self.go(player, 0)
    }

    /// Any object at the end of its line of sight counts as the player, but for a proximity door.
    fn sees_player(&self) -> bool {
        let body = &self.npc.body;
        let space = self.frame.space();
        let met = space.sight(body.object, body.position, self.player.position);
        let Some(id) = met.and_then(|met| met.object()) else {
            return false;
        };
        match space.template(id).behaviour {
            Behaviour::SlidingDoor(door) => door.control != SlideControl::Proximity,
            _ => true,
        }
    }

    /// The rules of the three modes of fetching are ours.
    fn notice_thrown_toy(&mut self) {
        if self.mind.habits.fetches
            && matches!(self.npc.mode, Mode::Follow | Mode::Idle)
            && !self.npc.staggered
            && let Some(toy) = self.frame.world.flights.to_fetch.take()
        {
            self.npc.toy = Some(toy);
            self.npc.enter(Mode::Fetch, ERRAND_TIME);
        }
    }

    fn fetch(&mut self) -> Next {
        if self.npc.body.carried().is_some() {
            self.npc.enter(Mode::Bring, ERRAND_TIME);
            return Next::Stay;
        }
        let space = self.frame.space();
        let Some(toy) = self
            .npc
            .toy
            .filter(|toy| behaviour::can_pick_up(space, *toy))
        else {
            return self.give_up();
        };
        if self.npc.timer.run_down(self.frame.dt) {
            return self.give_up();
        }
        let object = self.frame.world.objects[toy];
        let near = self.distance_to(object.position)
            < self.npc.body.bounds.reach().z + object.size + FETCH_REACH;
        let level_with_it = (object.position.y - self.npc.body.floor).abs() < 2 * FETCH_REACH;
        if near
            && level_with_it
            && object.presence == Presence::Placed
            && self.npc.body.is_steerable()
        {
            self.npc.body.begin_pick_up(self.frame.level, toy);
        }
        self.go(object.position, if near { 0 } else { self.running_speed() })
    }

    fn bring(&mut self) -> Next {
        if self.npc.body.carried().is_none() {
            return self.give_up();
        }
        let character = &self.frame.level.characters[self.npc.body.character];
        let nose = character.skeleton.body.reach().z;
        let near = self.distance_to(self.player.position) < nose + 3 * FETCH_REACH;
        let bearing = Heading::of(self.player.position - self.npc.body.position);
        let facing = self.npc.body.heading.turn_to(bearing).size() < FACING;
        if self.npc.timer.run_down(self.frame.dt) {
            self.npc.mode = Mode::GiveUp;
        } else if near && facing && self.npc.body.is_steerable() {
            self.npc.body.begin_put_down(self.frame.level);
        }
        let speed = if near { 0 } else { self.running_speed() };
        self.go(self.player.position, speed)
    }

    fn give_up(&mut self) -> Next {
        self.npc.mode = Mode::GiveUp;
        Next::Stay
    }

    fn running_speed(&self) -> i32 {
        self.mind.speed_at(self.npc.speed_index.max(RUNNING_INDEX))
    }
}
