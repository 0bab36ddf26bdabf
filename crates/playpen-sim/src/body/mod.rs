//! A body: what the player and every computer-driven character move with.
//!
//! Whoever drives one sets its wanted heading, speed and way, then calls [`Body::update`].

mod air;
mod ground;
mod hands;
mod move_test;
mod probes;
mod squeeze;
mod state;

use psx_math::{Heading, Matrix, ONE, Turn, Vec3};
use serde::{Deserialize, Serialize};

pub(crate) use hands::touched;
pub use probes::Probe;
pub use state::State;

use crate::animator::{Animator, Joint, Joints, Rig, Stance};
use crate::level::{
    Bounds, CharacterId, Clip, Cues, Grid, Habits, Motion, ObjectId, Place, Surface,
};
use crate::space::{Contact, Nearby, Space};
use crate::world::{Frame, Objects, Presence};
use crate::{Event, Level, Ticks};
use air::Air;
use hands::Hands;
use probes::Prober;
use squeeze::Squeeze;

/// The most health that the player has, and what he starts with.
pub const FULL_HEALTH: i16 = 255;

/// A character's body: where it is, and what it is doing.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Body {
    pub(crate) object: ObjectId,
    pub(crate) character: CharacterId,
    /// Its y includes the animation's root motion.
    pub(crate) position: Vec3,
    pub(crate) heading: Heading,
    pub(crate) wanted: Heading,
    /// Units a tick.
    pub(crate) speed: i32,
    /// The direction of the next step.
    pub(crate) way: Vec3,
    pub(crate) state: State,
    pub(crate) health: i16,
    pub(crate) animator: Animator,
    /// The floor in use: the terrain's, or the top of the support.
    pub(crate) floor: i32,
    /// The terrain's floor under the origin.
    pub(crate) ground: i32,
    pub(crate) surface: Surface,
    pub(crate) support: Option<Support>,
    /// The body box, grown by whatever is carried.
    pub(crate) bounds: Bounds,
    pub(crate) air: Air,
    pub(crate) hands: Hands,
    /// It can turn and throw, but not move.
    pub(crate) held_in_place: bool,
    /// Its x or z changed in its last update.
    pub(crate) moved: bool,
    /// Its support has moved it sideways since its last update.
    carried_along: bool,
    /// The slant of the last face met.
    slant: i32,
    /// The rise of the ledge being climbed, until the floor has been moved up by it.
    rise: i32,
    /// What is left of a skid, or of sitting after it.
    timer: Ticks,
    /// The largest y of any joint as last drawn, where that was below the body box.
    lowest_joint: Option<i32>,
    squeeze: Squeeze,
}

/// The box stood on, and where its object was when the body last followed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Support {
    pub contact: Contact,
    origin: Vec3,
}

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

/// One update of one body.
struct Update<'a, 'f> {
    body: &'a mut Body,
    frame: &'a mut Frame<'f>,
    rig: Rig<'f>,
    intent: Intent,
    nearby: &'a mut Nearby,
    cues: Cues,
    /// The move that is added to the position once the state has had its say.
    step: Vec3,
}

impl Body {
    /// A body standing at `place`: on the floor under it, unless it hovers.
    #[doc(alias = "0x800596e8", alias = "0x800452f8")]
    pub(crate) fn new(
        level: &Level,
        object: ObjectId,
        character: CharacterId,
        place: Place,
        hovers: bool,
    ) -> Self {
        let skeleton = &level.characters[character].skeleton;
        let (animator, drop) = Animator::new(Rig::new(level, character));
        let mut body = Self {
            object,
            character,
            position: place.position,
            heading: place.heading,
            wanted: place.heading,
            speed: 0,
            way: place.heading.to_world() * Vec3::ahead(ONE),
            state: State::Stand,
            health: FULL_HEALTH,
            animator,
            floor: place.position.y - skeleton.feet,
            ground: place.position.y - skeleton.feet,
            surface: Surface::default(),
            support: None,
            bounds: skeleton.body,
            air: Air::default(),
            hands: Hands::default(),
            held_in_place: false,
            moved: false,
            carried_along: false,
            slant: 0,
            rise: 0,
            timer: Ticks::ZERO,
            lowest_joint: None,
            squeeze: Squeeze::default(),
        };
        body.put(&level.grid, place);
        body.position.y = drop
            + if hovers {
                place.position.y
            } else {
                body.floor + skeleton.feet
            };
        body
    }

    /// Its origin, which bobs with its animation.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// The way it faces.
    pub fn heading(&self) -> Heading {
        self.heading
    }

    /// Its position and heading together.
    pub fn place(&self) -> Place {
        Place {
            position: self.position,
            heading: self.heading,
        }
    }

    /// Its speed along the ground, in units a tick.
    pub fn speed(&self) -> i32 {
        self.speed
    }

    /// What it is doing.
    pub fn state(&self) -> State {
        self.state
    }

    /// The clip of its base track.
    pub fn clip(&self) -> Clip {
        self.animator.clip()
    }

    /// Its health.
    pub fn health(&self) -> i16 {
        self.health
    }

    /// Who it is.
    pub fn character(&self) -> CharacterId {
        self.character
    }

    /// The y of the floor that it stands on or last stood on, which may be an object's top.
    pub fn floor(&self) -> i32 {
        self.floor
    }

    /// The box by which it collides, about its origin, grown by whatever it carries.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The object that it stands on.
    pub fn standing_on(&self) -> Option<ObjectId> {
        self.support.map(|support| support.contact.object)
    }

    /// The thing that it carries.
    pub fn carried(&self) -> Option<ObjectId> {
        self.hands.carried
    }

    /// Whether it has left the ground in a jump or a fall.
    pub fn is_airborne(&self) -> bool {
        self.air.airborne
    }

    /// Whether the stick now steers it: it is standing, walking, running or floating, and not throwing.
    pub fn is_steerable(&self) -> bool {
        (self.state.is_on_foot() || self.state == State::Float) && !self.hands.throwing
    }

    /// Whether a rule holds it in place.
    pub fn is_held_in_place(&self) -> bool {
        self.held_in_place
    }

    /// Where each part of its skeleton is.
    pub fn joints(&self, level: &Level) -> Joints {
        self.animator.pose.joints(self.rig(level), self.origin())
    }

    pub(crate) fn joint_position(&self, level: &Level, channel: u8) -> Vec3 {
        self.animator
            .pose
            .joint_position(self.rig(level), self.origin(), channel)
    }

    pub(crate) fn rig<'l>(&self, level: &'l Level) -> Rig<'l> {
        Rig::new(level, self.character)
    }

    pub(crate) fn motion<'l>(&self, level: &'l Level) -> &'l Motion {
        &level.characters[self.character].motion
    }

    /// From its frame to the world's.
    pub(crate) fn matrix(&self) -> Matrix {
        self.heading.to_world()
    }

    /// Whether the two body boxes overlap in height.
    #[doc(alias = "0x80083ff0")]
    pub(crate) fn is_level_with(&self, other: Bounds) -> bool {
        let own = self.bounds.shifted(self.position);
        own.lo.y <= other.hi.y && other.lo.y <= own.hi.y
    }

    fn origin(&self) -> Joint {
        Joint {
            position: self.position,
            matrix: self.matrix(),
        }
    }

    /// Moves it exactly to `place`, and changes nothing else but its floor.
    ///
    /// Left with its old floor, the next clip's first frame would carry it back to that height.
    pub(crate) fn put(&mut self, grid: &Grid, place: Place) {
        (self.position, self.heading, self.wanted) = (place.position, place.heading, place.heading);
        if let Some(storey) = grid.storey_at(place.position) {
            (self.floor, self.ground) = (storey.floor, storey.floor);
        }
    }

    /// One frame, in the original's order. Returns the cues that its animation raised.
    #[doc(alias = "0x8005a068")]
    pub(crate) fn update(&mut self, frame: &mut Frame, intent: Intent) -> Cues {
        let level = frame.level;
        let (start, steers) = (self.position, self.state.turns());
        self.hands.jump_lock.run_down(frame.dt);
        self.squeeze.follow(start);
        let rig = self.rig(level);
        let played = self
            .animator
            .step(rig, frame.dt, self.stance(rig, intent.habits.is_some()));
        let nearby = &mut Nearby::new();
        match intent.habits {
            None => self.find_nearby(frame.space(), nearby),
            Some(habits) if habits.ignores_objects => {}
            Some(_) => self.find_obstacles(frame.space(), played.root, frame.dt, nearby),
        }
        let mut update = Update {
            body: self,
            frame,
            rig,
            intent,
            nearby,
            cues: played.cues,
            step: Vec3::ZERO,
        };
        update.take_root_move(played.root);
        update.sound_footstep();
        update.tend_hands();
        update.run_state();
        let step = update.step;
        if !self.held_in_place {
            self.position += step;
        }
        if steers {
            self.turn(&rig.character.motion, &intent, frame.dt);
        }
        self.check_floor(&level.grid, start);
        self.moved =
            core::mem::take(&mut self.carried_along) || self.position.flat() != start.flat();
        self.publish(level, &mut frame.world.objects);
        played.cues
    }

    /// Plays the animation on and does nothing else, as during a cry.
    pub(crate) fn animate(&mut self, level: &Level, dt: Ticks) -> Cues {
        let rig = self.rig(level);
        self.animator.step(rig, dt, self.stance(rig, false)).cues
    }

    fn stance(&self, rig: Rig, scaled: bool) -> Stance {
        let standing = self.floor.wrapping_add(rig.character.skeleton.feet);
        Stance {
            above_standing: standing.wrapping_sub(self.position.y),
            heading: self.heading,
            scaled,
        }
    }

    /// Lists the objects round the player.
    pub(crate) fn find_nearby(&self, space: Space, nearby: &mut Nearby) {
        space.list_nearby(
            self.object,
            self.position,
            self.bounds.reach() * 3,
            None,
            nearby,
        );
        if self.squeeze.is_through() {
            nearby.retain(|id| !squeeze::gives_way(space, *id));
        }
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
            (self.ground, self.surface) = (storey.floor, storey.span.surface);
        }
    }

    /// Brings its object, by which everything else meets it, up to date.
    pub(crate) fn publish(&self, level: &Level, objects: &mut Objects) {
        objects.move_to(level, self.object, self.position);
        objects[self.object].angles = self.heading.into();
    }

    fn stand_on(&mut self, space: Space, contact: Option<Contact>) {
        self.support = contact.map(|contact| Support {
            contact,
            origin: space.objects[contact.object].position,
        });
    }

    /// Follows the object stood on, and falls if that has gone from under it.
    #[doc(alias = "0x800623a0")]
    pub(crate) fn ride(&mut self, frame: &mut Frame) {
        let Some(support) = self.support else { return };
        let (level, space) = (frame.level, frame.space());
        let object = &space.objects[support.contact.object];
        let moved = object.position - support.origin;
        let stays = if object.presence != Presence::Placed {
            false
        } else if moved == Vec3::ZERO {
            return;
        } else if let Some(storey) = level.grid.storey_at(self.position + moved)
            && self.floor + moved.y <= storey.floor
        {
            self.position += moved;
            (self.floor, self.ground) = (self.floor + moved.y, storey.floor);
            self.carried_along |= moved.flat() != Vec3::ZERO;
            true
        } else {
            let under = self.position.with_y(self.floor + 1);
            moved.y == 0
                && space
                    .cast(support.contact.object, self.position, under)
                    .is_some()
        };
        self.stand_on(space, stays.then_some(support.contact));
        if !stays && self.state != State::Float {
            self.fall(level);
        }
        self.publish(level, &mut frame.world.objects);
    }

    /// Does what the original's drawing does for the rules: the next update reads what this leaves.
    pub(crate) fn draw(&mut self, level: &Level, objects: &mut Objects) {
        self.draw_hands(level, objects);
        self.lowest_joint = None;
        if !self.state.is_on_foot() && self.state != State::Land {
            let bottom = self.position.y + self.bounds.hi.y;
            let lowest = self
                .animator
                .pose
                .lowest_joint(self.rig(level), self.origin(), bottom);
            self.lowest_joint = (lowest > bottom).then_some(lowest);
        }
        if let Some(parts) = objects.posed_parts_mut(self.object) {
            parts.copy_from_slice(&self.joints(level));
        }
    }

    /// The middle, left and right ground probes, as they would be for a step at its present speed.
    pub(crate) fn probes(&self, space: Space) -> [Probe; 3] {
        let mut nearby = Nearby::new();
        self.find_nearby(space, &mut nearby);
        Prober {
            space,
            body: self,
            nearby: &nearby,
        }
        .show(self.speed * Ticks::FRAME.0)
    }
}

impl Update<'_, '_> {
    fn prober(&self) -> Prober<'_> {
        Prober {
            space: self.frame.space(),
            body: self.body,
            nearby: self.nearby,
        }
    }

    fn is_player(&self) -> bool {
        self.intent.habits.is_none()
    }

    fn emit(&mut self, event: fn(ObjectId) -> Event) {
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
            && !self.test_move(root.flat()).is_clear()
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
