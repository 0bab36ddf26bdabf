//! All of a level's objects, indexed by place.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use psx_math::Vec3;
use serde::{Deserialize, Serialize};

use super::object::{Object, Presence};
use super::places::{Footprint, Places};
use crate::animator::Joint;
use crate::level::{Bounds, Level, ObjectId, TemplateId};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Objects {
    /// One for each placement, then the player's.
    pub all: Box<[Object]>,
    places: Places,
    /// How many times an object has joined a room.
    arrivals: u32,
    /// The joints, as last drawn, of the few characters that collide by their parts.
    posed: Box<[(ObjectId, Box<[Joint]>)]>,
}

impl Objects {
    /// All the objects, absent.
    pub fn new(level: &Level) -> Self {
        let templates = level.placements.iter().map(|placed| Some(placed.template));
        let new = |template| Object::new(level, template);
        let all: Box<[Object]> = templates.chain([None]).map(new).collect();
        let mut places = Places::new(level.grid.bounds(), all.len());
        let mut posed = Vec::new();
        for (index, object) in all.iter().enumerate() {
            let Some(who) = object.character else {
                continue;
            };
            places.mark_as_body(ObjectId::new(index));
            if object.collides_by_parts {
                let parts = level.characters[who].skeleton.parts.len();
                posed.push((ObjectId::new(index), vec![Joint::default(); parts].into()));
            }
        }
        Self {
            all,
            places,
            arrivals: 0,
            posed: posed.into(),
        }
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = ObjectId> + use<> {
        (0..self.all.len()).map(ObjectId::new)
    }

    /// Visits, in any order, at least those objects in rooms that a segment within `bounds` can meet.
    #[inline]
    pub fn each_near(&self, bounds: &Bounds, mut visit: impl FnMut(ObjectId, &Object)) {
        self.places
            .each_near(bounds, false, |id| visit(id, &self[id]));
    }

    /// [`Self::each_near`], and every character too, since their radius is far beyond their boxes.
    #[inline]
    pub fn each_near_or_body(&self, bounds: &Bounds, mut visit: impl FnMut(ObjectId, &Object)) {
        self.places
            .each_near(bounds, true, |id| visit(id, &self[id]));
    }

    /// Moves an object, into another room if need be. Outside every room it keeps its last.
    pub fn move_to(&mut self, level: &Level, id: ObjectId, position: Vec3) {
        let last = self[id].room;
        self[id].position = position;
        let room = level.room_at(position, last).or(last);
        if room != last {
            self[id].room = room;
            self.join_room(id);
        }
        self.refile(id);
    }

    pub fn set_presence(&mut self, id: ObjectId, presence: Presence) {
        self[id].presence = presence;
        self.join_room(id);
        self.refile(id);
    }

    pub fn set_template(&mut self, level: &Level, id: ObjectId, template: TemplateId) {
        self[id].set_template(level, template);
        self.refile(id);
    }

    /// Records what a thing rests on.
    pub fn set_support(&mut self, id: ObjectId, support: Option<ObjectId>) {
        if let Some(old) = core::mem::replace(&mut self[id].rests_on, support) {
            self[old].loads = self[old].loads.saturating_sub(1);
        }
        if let Some(new) = support {
            self[new].loads = self[new].loads.saturating_add(1);
        }
    }

    pub fn posed_parts(&self, id: ObjectId) -> Option<&[Joint]> {
        let (_, joints) = &self.posed[self.posed_index(id)?];
        Some(joints)
    }

    pub fn posed_parts_mut(&mut self, id: ObjectId) -> Option<&mut [Joint]> {
        let (_, joints) = &mut self.posed[self.posed_index(id)?];
        Some(joints)
    }

    fn posed_index(&self, id: ObjectId) -> Option<usize> {
        self.posed
            .binary_search_by_key(&id, |(owner, _)| *owner)
            .ok()
    }

    fn join_room(&mut self, id: ObjectId) {
        self.arrivals = self.arrivals.wrapping_add(1);
        self[id].arrival = self.arrivals;
    }

    fn refile(&mut self, id: ObjectId) {
        let object = &mut self.all[id.index()];
        let footprint = if object.is_in_room() && object.room.is_some() {
            self.places
                .footprint(&Bounds::cube(object.extent).shifted(object.position))
        } else {
            Footprint::NOWHERE
        };
        if footprint != object.footprint {
            self.places.shift(id, object.footprint, footprint);
            object.footprint = footprint;
        }
    }
}

impl Index<ObjectId> for Objects {
    type Output = Object;

    #[inline]
    fn index(&self, id: ObjectId) -> &Object {
        &self.all[id.index()]
    }
}

impl IndexMut<ObjectId> for Objects {
    #[inline]
    fn index_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.all[id.index()]
    }
}
