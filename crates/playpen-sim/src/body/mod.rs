//! A body: what the player and every computer-driven character move with.
//!
//! Whoever drives one sets its wanted heading, speed and way, then runs an [`Update`].

mod air;
mod footing;
mod ground;
mod hands;
mod move_test;
mod probes;
mod squeeze;
mod state;
mod update;

use psx_math::{Heading, Matrix, ONE, Vec3};
use serde::{Deserialize, Serialize};

pub use hands::Reach;
pub use probes::Probe;
pub use state::State;
pub(crate) use update::{Intent, Update};

use crate::animator::{Animator, Joint, Joints, Played, Rig, Stance};
use crate::behaviour::PlayerView;
use crate::level::{Bounds, CharacterId, Clip, Grid, Level, Motion, ObjectId, Place, Surface};
use crate::time::Ticks;
use crate::world::{Nearby, Objects, Space};
use air::Air;
use footing::Support;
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
        if !hovers {
            body.position.y = body.floor + skeleton.feet;
        }
        body.position.y += drop;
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
        self.position = place.position;
        self.heading = place.heading;
        self.wanted = place.heading;
        if let Some(storey) = grid.storey_at(place.position) {
            self.floor = storey.floor;
            self.ground = storey.floor;
        }
    }

    /// Plays the animation on, and does nothing else. Only a computer-driven body's keys are `scaled`.
    pub(crate) fn animate(&mut self, level: &Level, dt: Ticks, scaled: bool) -> Played {
        let rig = self.rig(level);
        let standing = self.floor.wrapping_add(rig.character.skeleton.feet);
        let stance = Stance {
            above_standing: standing.wrapping_sub(self.position.y),
            heading: self.heading,
            scaled,
        };
        self.animator.step(rig, dt, stance)
    }

    /// The body as objects see it, if it is the player's.
    pub(crate) fn view(&self) -> PlayerView {
        PlayerView {
            position: self.position,
            bounds: self.bounds,
            standing_on: self.standing_on(),
        }
    }

    /// Lists the objects round the player.
    fn find_nearby(&self, space: Space, nearby: &mut Nearby) {
        let reach = self.bounds.reach() * 3;
        space.list_nearby(self.object, self.position, reach, None, nearby);
        if self.squeeze.is_through() {
            nearby.retain(|id| !squeeze::gives_way(space, *id));
        }
    }

    /// Brings its object, by which everything else meets it, up to date.
    pub(crate) fn publish(&self, level: &Level, objects: &mut Objects) {
        objects.move_to(level, self.object, self.position);
        objects[self.object].angles = self.heading.into();
    }

    /// Does what the original's drawing does for the rules: the next update reads what this leaves.
    pub(crate) fn draw(&mut self, level: &Level, objects: &mut Objects) {
        self.draw_hands(level, objects);
        self.lowest_joint = None;
        if !self.state.is_on_foot() && self.state != State::Land {
            let bottom = self.position.y + self.bounds.hi.y;
            let pose = &self.animator.pose;
            let lowest = pose.lowest_joint(self.rig(level), self.origin(), bottom);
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
