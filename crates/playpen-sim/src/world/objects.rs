//! All of a level's objects, indexed by room.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use psx_math::Vec3;
use serde::{Deserialize, Serialize};

use super::{Object, Presence};
use crate::Level;
use crate::animator::Joint;
use crate::level::{ObjectId, RoomId};

/// The heads of a room's two lists, which are threaded through the objects, newest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct RoomLists {
    things: Option<ObjectId>,
    characters: Option<ObjectId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Objects {
    /// One for each placement, then the player's.
    pub all: Box<[Object]>,
    rooms: Box<[RoomLists]>,
    /// The joints, as last drawn, of the few characters that collide by their parts.
    posed: Box<[(ObjectId, Box<[Joint]>)]>,
}

impl Objects {
    /// All the objects, absent.
    pub fn new(level: &Level) -> Self {
        let templates = level
            .placements
            .iter()
            .map(|placement| Some(placement.template));
        let all: Box<[Object]> = templates
            .chain([None])
            .map(|it| Object::new(level, it))
            .collect();
        let posed: Vec<_> = all
            .iter()
            .enumerate()
            .filter_map(|(index, object)| {
                let mind = object
                    .kind(level)
                    .mind()
                    .filter(|mind| mind.habits.collides_by_parts)?;
                let parts = level.characters[mind.character].skeleton.parts.len();
                Some((ObjectId::new(index), vec![Joint::default(); parts].into()))
            })
            .collect();
        Self {
            all,
            rooms: vec![RoomLists::default(); level.rooms.len()].into(),
            posed: posed.into(),
        }
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = ObjectId> + use<> {
        (0..self.all.len()).map(ObjectId::new)
    }

    /// Visits a room's things, then its characters.
    #[inline]
    pub fn each_in(&self, room: RoomId, mut visit: impl FnMut(ObjectId, &Object)) {
        let RoomLists { things, characters } = self.rooms[room.index()];
        for mut next in [things, characters] {
            while let Some(id) = next {
                visit(id, &self[id]);
                next = self[id].next_in_room;
            }
        }
    }

    /// Moves an object, into another room if need be. Outside every room it keeps its last.
    pub fn move_to(&mut self, level: &Level, id: ObjectId, position: Vec3) {
        let last = self[id].room;
        self[id].position = position;
        let room = level.room_at(position, last).or(last);
        if room != last {
            self.unlink(id);
            self[id].room = room;
            self.link(id);
        }
    }

    pub fn set_presence(&mut self, id: ObjectId, presence: Presence) {
        self.unlink(id);
        self[id].presence = presence;
        self.link(id);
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
        self.posed
            .iter()
            .find(|(owner, _)| *owner == id)
            .map(|(_, joints)| &**joints)
    }

    pub fn posed_parts_mut(&mut self, id: ObjectId) -> Option<&mut [Joint]> {
        self.posed
            .iter_mut()
            .find(|(owner, _)| *owner == id)
            .map(|(_, joints)| &mut **joints)
    }

    /// The head of the list that an object belongs on.
    fn head(&mut self, id: ObjectId) -> Option<&mut Option<ObjectId>> {
        let object = self[id];
        let lists = &mut self.rooms[object.room.filter(|_| object.is_in_room())?.index()];
        Some(if object.character.is_some() {
            &mut lists.characters
        } else {
            &mut lists.things
        })
    }

    fn link(&mut self, id: ObjectId) {
        self[id].next_in_room = self.head(id).and_then(|head| head.replace(id));
    }

    fn unlink(&mut self, id: ObjectId) {
        let after = self[id].next_in_room.take();
        let Some(head) = self.head(id) else { return };
        if *head == Some(id) {
            *head = after;
            return;
        }
        let mut next = *head;
        while let Some(before) = next {
            next = self[before].next_in_room;
            if next == Some(id) {
                self[before].next_in_room = after;
                return;
            }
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
