//! The changing state of one object.

use psx_math::{Angles, Vec3};
use serde::{Deserialize, Serialize};

use super::activity::Activity;
use super::places::Footprint;
use crate::level::{Bounds, CharacterId, Level, ObjectId, RoomId, Template, TemplateId};

/// Half the side of the cube outside which no segment meets a character.
const CHARACTER_BOUND: i32 = 1773;
const CHARACTER_SIZE: i32 = 8192;

/// The kind of the player's own object, which has no placement.
static PLAYER: Template = Template::PLAIN;

/// Whether an object is in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum Presence {
    /// Hidden, collected or defeated.
    Absent = 0,
    /// In its room.
    Placed = 1,
    /// In someone's hands.
    Held = 2,
    /// Thrown or dropped, and not yet at rest.
    Flying = 3,
    /// A door that has opened out of the world.
    Retracted = 4,
}

/// One of a level's objects as it now is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Object {
    pub(crate) position: Vec3,
    pub(crate) angles: Angles,
    /// None for the player.
    pub(crate) template: Option<TemplateId>,
    pub(crate) character: Option<CharacterId>,
    pub(crate) presence: Presence,
    pub(crate) room: Option<RoomId>,
    /// When it last joined its room, counted through all objects' arrivals.
    pub(super) arrival: u32,
    pub(super) footprint: Footprint,
    /// The radius by which it is found, copied from its shape.
    pub(crate) size: i32,
    /// Half the side of the square by which it is indexed, which holds its boxes however it is turned.
    pub(crate) extent: i32,
    /// Whether it stops the camera's lines, worked out from its template.
    pub(crate) hides_view: bool,
    /// It is a character that collides by its posed parts, copied from its template.
    pub(crate) collides_by_parts: bool,
    pub(crate) locked: bool,
    /// It has been collected, defeated or broken.
    pub(crate) done: bool,
    /// The player was within its trigger radius when the trigger pass last came by.
    pub(crate) inside: bool,
    /// It is on the scheduler's list.
    pub(crate) awake: bool,
    pub(crate) rests_on: Option<ObjectId>,
    /// How many things rest on it.
    pub(crate) loads: u16,
    /// The spot that it was scattered to, counted through all the level's groups.
    pub(crate) spot: Option<u8>,
    pub(crate) activity: Activity,
}

impl Object {
    /// An absent object of a template or, with none, the player's.
    pub(super) fn new(level: &Level, template: Option<TemplateId>) -> Self {
        let mut object = Self {
            position: Vec3::ZERO,
            angles: Angles::default(),
            template: None,
            character: Some(level.player),
            presence: Presence::Absent,
            room: None,
            arrival: 0,
            footprint: Footprint::NOWHERE,
            size: CHARACTER_SIZE,
            extent: CHARACTER_SIZE,
            hides_view: false,
            collides_by_parts: false,
            locked: false,
            done: false,
            inside: false,
            awake: false,
            rests_on: None,
            loads: 0,
            spot: None,
            activity: Activity::None,
        };
        if let Some(template) = template {
            object.set_template(level, template);
        }
        object
    }

    pub(super) fn set_template(&mut self, level: &Level, id: TemplateId) {
        let template = &level.templates[id];
        self.template = Some(id);
        self.character = template.mind().map(|mind| mind.character);
        self.size = if self.character.is_some() {
            CHARACTER_SIZE
        } else {
            template.shape.size()
        };
        self.collides_by_parts = template
            .mind()
            .is_some_and(|mind| mind.habits.collides_by_parts);
        self.extent = match template.mind() {
            Some(_) if self.collides_by_parts => CHARACTER_SIZE,
            Some(_) => self.boxes(level)[0].radius(),
            None => template.shape.outline().radius(),
        };
        self.hides_view = self.character.is_none() && template.solid && template.blocks_sight;
    }

    /// Its origin.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// How it is turned.
    pub fn angles(&self) -> Angles {
        self.angles
    }

    /// Its template, which for something broken is its rubble's. The player's is a plain solid.
    #[inline]
    pub fn kind<'l>(&self, level: &'l Level) -> &'l Template {
        self.template
            .map_or(&PLAYER, |template| &level.templates[template])
    }

    /// Its character, if it has a body.
    pub fn character(&self) -> Option<CharacterId> {
        self.character
    }

    /// The boxes by which it collides, about its origin. A character has one.
    #[inline]
    pub fn boxes<'l>(&self, level: &'l Level) -> &'l [Bounds] {
        match self.character {
            Some(who) => core::slice::from_ref(&level.characters[who].skeleton.body),
            None => self.kind(level).shape.boxes(),
        }
    }

    /// Whether it is in the world, and how.
    pub fn presence(&self) -> Presence {
        self.presence
    }

    /// Whether it is to be drawn.
    pub fn is_visible(&self) -> bool {
        !matches!(self.presence, Presence::Absent | Presence::Retracted)
    }

    /// The room that it is in, or was last in.
    pub fn room(&self) -> Option<RoomId> {
        self.room
    }

    /// Whether it refuses to be used.
    pub fn is_locked(&self) -> bool {
        self.locked
    }

    /// Whether it has been collected, defeated or broken.
    pub fn is_done(&self) -> bool {
        self.done
    }

    /// Whether it is updated each frame: a door or mover on the move, a character not asleep.
    pub fn is_awake(&self) -> bool {
        self.awake
    }

    /// Whether it is a door that has finished opening.
    pub fn is_open(&self) -> bool {
        matches!(self.activity, Activity::Door(door) if door.open)
    }

    /// Its index among the computer-driven characters, if it is one.
    pub(crate) fn npc_index(&self) -> Option<usize> {
        match self.activity {
            Activity::Character(index) => Some(index.into()),
            _ => None,
        }
    }

    /// Whether it is on its room's list, where bodies and lines can meet it.
    pub(crate) fn is_in_room(&self) -> bool {
        matches!(self.presence, Presence::Placed | Presence::Flying)
    }

    /// The cube outside which no segment meets it, grown by `margin`.
    #[inline]
    pub(crate) fn bound(&self, margin: i32) -> Bounds {
        let half = if self.character.is_some() {
            CHARACTER_BOUND
        } else {
            self.size
        };
        Bounds::cube(half + margin).shifted(self.position)
    }

    /// Whether, seen from above, its boxes could reach `bounds` if it were turned the right way.
    #[inline]
    pub(crate) fn may_touch(&self, bounds: &Bounds) -> bool {
        (bounds.clamp(self.position) - self.position)
            .flat()
            .largest()
            <= self.extent.unsigned_abs()
    }

    /// Its place on the original's lists of a room: things before characters, and the newest first.
    #[inline]
    pub(crate) fn order_in_room(&self) -> u64 {
        u64::from(self.character.is_some()) << 32 | u64::from(!self.arrival)
    }

    /// Whether its radius reaches the upright cylinder about `centre` that holds `reach`.
    #[inline]
    pub(crate) fn is_within(&self, centre: Vec3, reach: Vec3) -> bool {
        let apart = self.position - centre;
        let radius = i64::from(reach.x.max(reach.z)) + i64::from(self.size);
        apart.flat().dot_wide(apart.flat()) <= radius * radius
            && apart.y.wrapping_abs() <= reach.y.wrapping_add(self.size)
    }
}
