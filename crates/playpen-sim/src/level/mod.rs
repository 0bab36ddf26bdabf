//! The immutable data of a level, in the original's model.
//!
//! Text sources compile to it and the retail disc decodes to it; nothing later knows which. The
//! rules read everything here but [`Level::scenery`], which is for drawing and sound alone.
//! Whoever builds a `Level` calls [`Level::check`] before a game is made from it.
//!
//! [`Level`] may gain fields, so start it from its default.

mod animation;
mod character;
mod check;
mod grid;
mod ids;
mod rules;
mod scenery;
mod settings;
mod shape;
mod template;

use alloc::string::String;
use alloc::vec::Vec;

use psx_math::{Angles, Heading, Vec3};
use serde::{Deserialize, Serialize};

pub use animation::{Animation, Animations, CHANNELS, Cues, KeyFrame};
pub use character::{Character, Clip, Motion, Part, Skeleton, TRACKS};
pub use check::{LevelFault, MAX_OBJECTS, MAX_ROOMS, MAX_SPOTS, WORLD_LIMIT};
pub use grid::{CELL, Grid, GridTooLarge, Half, Span, Surface};
pub use ids::{
    CharacterId, CounterId, LevelNumber, MessageId, ModelId, ObjectId, RoomId, SpotGroupId,
    StageId, TemplateId, WaypointId,
};
pub use rules::{
    Button, Condition, Consequence, Count, Effect, Group, Rule, Rules, Stage, Tally, Target,
    Trigger,
};
pub use scenery::{
    Blend, Blink, Face, Mesh, Portal, Rgb, RoomScenery, Scenery, Texture, VideoBlock,
};
pub use settings::{CameraSettings, CameraStyle, Campaign, Reward, Settings};
pub use shape::{Bounds, Shape};
pub use template::{
    Behaviour, Emitter, Flight, Habits, Hinge, Mind, Mode, Prize, Slide, SlideControl, Swing,
    Template, Thing, Travel,
};

use crate::math::ArcCosine;

/// One level. Its lists are indexed by the id types: `level.templates[placement.template]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Level {
    /// The name that commands and scenarios use.
    pub name: String,
    /// The name that a player reads.
    pub title: String,
    /// Its place in the campaign, by which exits and progress refer to it.
    pub number: LevelNumber,
    /// Floors, ceilings and walls.
    pub grid: Grid,
    /// The rooms. Objects are found by room, so all open space should lie in one.
    pub rooms: Vec<Room>,
    /// The skeletons and clips of everyone in the level, playable or not.
    pub characters: Vec<Character>,
    /// The key frames that the characters' clips name.
    pub animations: Animations,
    /// The kinds of object.
    pub templates: Vec<Template>,
    /// The objects. Their order decides the order of the trigger pass.
    pub placements: Vec<Placement>,
    /// The points that routes join.
    pub waypoints: Vec<Waypoint>,
    /// Groups of places over which objects are scattered at random.
    pub spot_groups: Vec<Vec<Spot>>,
    /// Who is played at first.
    pub player: CharacterId,
    /// Where the player starts.
    pub start: Place,
    /// Where the player starts instead on coming back from a given level.
    pub arrivals: Vec<(LevelNumber, Place)>,
    /// What the original varies from level to level.
    pub settings: Settings,
    /// Goals, clocks, stages and rewards.
    pub rules: Rules,
    /// The arc cosine table; a disc brings its own.
    pub arcs: ArcCosine,
    /// What is drawn and heard.
    pub scenery: Scenery,
}

impl Level {
    /// The object that stands for the player, which follows the placed ones.
    pub fn player_object(&self) -> ObjectId {
        ObjectId::new(self.placements.len())
    }

    /// The template that an object is placed with.
    pub fn template_of(&self, id: ObjectId) -> &Template {
        &self.templates[self.placements[id].template]
    }

    /// The template of each placed object, in order.
    pub(crate) fn placed_templates(&self) -> impl Iterator<Item = &Template> {
        self.placements
            .iter()
            .map(|placement| &self.templates[placement.template])
    }

    /// The first object placed under `name`.
    pub fn object_named(&self, name: &str) -> Option<ObjectId> {
        let is_named = |placement: &Placement| !name.is_empty() && placement.name == name;
        self.placements.iter().position(is_named).map(ObjectId::new)
    }

    /// The character with the original's number `number`.
    pub fn character_numbered(&self, number: u8) -> Option<CharacterId> {
        self.characters
            .iter()
            .position(|who| who.number == number)
            .map(CharacterId::new)
    }

    /// The numbers of a group's spots, counted through all the groups.
    pub(crate) fn spots_of(&self, group: SpotGroupId) -> core::ops::Range<usize> {
        let first = self.spot_groups[..group.index()].iter().map(Vec::len).sum();
        first..first + self.spot_groups[group].len()
    }

    /// The room that holds `point`: `previous` if it does, else one beside it, else the first.
    #[doc(alias = "0x8002b660")]
    pub fn room_at(&self, point: Vec3, previous: Option<RoomId>) -> Option<RoomId> {
        let holds = |room: &RoomId| self.rooms[*room].bounds.contains(point);
        let beside = |room: RoomId| self.rooms[room].neighbours.iter().copied().find(holds);
        previous
            .and_then(|room| Some(room).filter(holds).or_else(|| beside(room)))
            .or_else(|| (0..self.rooms.len()).map(RoomId::new).find(holds))
    }

    /// A hash of all that can change how the level plays. It is the same on every machine, and new
    /// scenery leaves it alone.
    pub fn fingerprint(&self) -> u64 {
        let Self {
            name: _,
            title: _,
            number,
            grid,
            rooms,
            characters,
            animations,
            templates,
            placements,
            waypoints,
            spot_groups,
            player,
            start,
            arrivals,
            settings,
            rules,
            arcs,
            scenery: _,
        } = self;
        crate::hash::of(&(
            (
                number, grid, rooms, characters, animations, templates, placements, waypoints,
            ),
            (spot_groups, player, start, arrivals, settings, rules, arcs),
        ))
    }
}

/// A spot to stand on. The body is dropped to the floor under `position`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    /// A point in open space.
    pub position: Vec3,
    /// The way to face.
    pub heading: Heading,
}

/// A box of space, by which objects are found and the camera is chosen.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Room {
    /// The name that rules and messages use.
    pub name: String,
    /// Its extent in the world.
    pub bounds: Bounds,
    /// The rooms behind its open portals.
    pub neighbours: Vec<RoomId>,
    /// The camera that entering it selects, if any.
    pub camera: Option<RoomCamera>,
    /// Nothing can be climbed here.
    pub no_climbing: bool,
}

/// A kind of camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RoomCamera {
    /// Follows the player, this far above the look-at point or else at the level's own height.
    Follow(Option<i32>),
    /// Stands at a point and watches the player.
    Post(Vec3),
}

/// One object of the level.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placement {
    /// The name that rules and traces use; may be empty.
    pub name: String,
    /// What it is.
    pub template: TemplateId,
    /// Its origin. A character is dropped to the floor unless it hovers.
    pub position: Vec3,
    /// How it is turned.
    pub angles: Angles,
    /// It is absent until a rule shows it.
    pub hidden: bool,
    /// It refuses to be used, opened or entered until a rule unlocks it.
    pub locked: bool,
    /// Using it leaves for this level.
    pub entrance: Option<LevelNumber>,
    /// The first waypoint of its route.
    pub route: Option<WaypointId>,
    /// How often it passes a lap waypoint before taking the second neighbour.
    pub laps: u8,
}

/// A point on a route.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Waypoint {
    /// Where it is.
    pub position: Vec3,
    /// The next is the first of these that is not the one just left.
    pub neighbours: [Option<WaypointId>; 4],
    /// The route ends here.
    pub end: bool,
    /// The walker waits here for the player.
    pub wait: bool,
    /// The next is drawn at random.
    pub random: bool,
    /// Counts a lap; after the last, the second neighbour is next.
    pub lap: bool,
    /// Arriving raises [`Trigger::Arrive`].
    pub goal: bool,
    /// The walker jumps on arriving.
    pub jump: bool,
    /// Added to the walker's speed index: −1, 0 or 1.
    pub speed_change: i8,
}

/// One of a group of places for [`Effect::Scatter`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    /// Where it is.
    pub position: Vec3,
    /// The cumulative chance of this spot and those before it; the group's last is 100.
    pub percent: u8,
    /// The first waypoint of a character put here.
    pub route: Option<WaypointId>,
}
