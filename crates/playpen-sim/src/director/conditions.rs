//! Whether a rule's conditions hold.

use psx_math::Vec3;

use super::{Cast, Director};
use crate::behaviour::is_within;
use crate::level::{Condition, Count, Level, ObjectId};
use crate::world::{Presence, World};

/// The channel from whose joint the player's place in a volume is tested.
const FOCUS_CHANNEL: u8 = 16;

pub(crate) struct Judge<'a> {
    pub level: &'a Level,
    pub world: &'a World,
    pub cast: &'a Cast,
    pub director: &'a Director,
}

impl Judge<'_> {
    pub fn holds(&self, condition: &Condition) -> bool {
        let player = &self.cast.player;
        let progress = &self.world.progress;
        match condition {
            Condition::AtLeast(count, least) => self.count(count) >= *least,
            Condition::InRoom(room) => self.world.objects[player.body.object].room == Some(*room),
            Condition::Playing(character) => player.body.character == *character,
            Condition::Won(level) => progress.won.contains(*level),
            Condition::Flag(flag) => progress.flags.unbounded_shr((*flag).into()) & 1 != 0,
            Condition::Pressing(button) => player.held.contains(button.on_pad()),
            Condition::Not(inner) => !self.holds(inner),
            Condition::Near(..)
            | Condition::Inside(_)
            | Condition::StandingOn(_)
            | Condition::Carrying(_)
            | Condition::InMode(..) => self.member(condition).is_some(),
        }
    }

    /// The first member that makes it hold, of a condition that is about a group.
    pub fn member(&self, condition: &Condition) -> Option<ObjectId> {
        let player = &self.cast.player;
        condition.group()?.iter().copied().find(|&id| {
            let object = &self.world.objects[id];
            match condition {
                _ if !object.is_visible() => false,
                Condition::Near(_, radius) => {
                    is_within(object.position - player.body.position, *radius)
                }
                Condition::Inside(_) => self.is_in_focus(id),
                Condition::StandingOn(_) => player.footing == Some(id),
                Condition::Carrying(_) => player.body.carried() == Some(id),
                Condition::InMode(_, mode) => self
                    .cast
                    .npc(object)
                    .is_some_and(|npc| npc.mode == *mode || npc.usual == *mode),
                _ => false,
            }
        })
    }

    pub fn count(&self, count: &Count) -> i32 {
        let World {
            objects, progress, ..
        } = self.world;
        match count {
            Count::Counter(counter) => {
                let value = self.director.counters.get(counter.index());
                value.map_or(0, |value| (*value).into())
            }
            Count::Done(group) => group.iter().filter(|id| objects[**id].done).count() as i32,
            Count::Delivered { things, at, radius } => {
                let is_delivered = |thing: &&ObjectId| {
                    let thing = &objects[**thing];
                    let is_near =
                        |id: &ObjectId| is_within(objects[*id].position - thing.position, *radius);
                    thing.presence == Presence::Placed && at.iter().any(is_near)
                };
                things.iter().filter(is_delivered).count() as i32
            }
            Count::Tries => self.director.tries.into(),
            Count::LevelsWon => progress.won.count() as i32,
            Count::Pieces => progress.pieces.count_ones() as i32,
            Count::Keepsakes => progress.keepsakes() as i32,
        }
    }

    #[doc(alias = "0x8006af4c")]
    fn is_in_focus(&self, id: ObjectId) -> bool {
        let player = &self.cast.player.body;
        let reach = player.bounds.reach();
        if !self.world.objects[id].is_within(player.position, reach) {
            return false;
        }
        let from = player.joint_position(self.level, FOCUS_CHANNEL);
        let space = self.world.space(self.level);
        space.cast(id, from, from + Vec3::down(reach.y)).is_some()
    }
}
