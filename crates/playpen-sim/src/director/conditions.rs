//! Whether a rule's conditions hold.

use psx_math::Vec3;

use super::Director;
use crate::cast::Cast;
use crate::level::{Condition, Count, ObjectId};
use crate::objects::is_within;
use crate::space::Space;
use crate::world::{Presence, World};

/// The channel from whose joint the player's place in a volume is tested.
const FOCUS_CHANNEL: u8 = 16;

pub(crate) struct Judge<'a> {
    pub space: Space<'a>,
    pub world: &'a World,
    pub cast: &'a Cast,
    pub director: &'a Director,
}

impl Judge<'_> {
    /// Whether it holds. If it is about a group, `found` becomes the member that makes it so.
    pub fn holds(&self, condition: &Condition, found: &mut Option<ObjectId>) -> bool {
        let (objects, player) = (self.space.objects, &self.cast.player.body);
        let mut any = |group: &[ObjectId], test: &dyn Fn(ObjectId) -> bool| {
            let member = group
                .iter()
                .copied()
                .find(|id| objects[*id].is_visible() && test(*id));
            *found = member.or(*found);
            member.is_some()
        };
        match condition {
            Condition::AtLeast(count, least) => self.count(count) >= *least,
            Condition::InRoom(room) => objects[player.object].room == Some(*room),
            Condition::Near(group, radius) => any(group, &|id| {
                is_within(objects[id].position - player.position, *radius)
            }),
            Condition::Inside(group) => any(group, &|id| self.is_in_focus(id)),
            Condition::StandingOn(group) => any(group, &|id| self.director.footing == Some(id)),
            Condition::Carrying(group) => any(group, &|id| player.carried() == Some(id)),
            Condition::InMode(group, mode) => any(group, &|id| {
                self.cast
                    .npc(&objects[id])
                    .is_some_and(|npc| npc.mode == *mode || npc.usual == *mode)
            }),
            Condition::Playing(character) => player.character == *character,
            Condition::Won(level) => self.world.progress.won.contains(*level),
            Condition::Flag(flag) => {
                self.world
                    .progress
                    .flags
                    .checked_shr((*flag).into())
                    .unwrap_or(0)
                    & 1
                    != 0
            }
            Condition::Pressing(button) => self.cast.player.is_pressing(*button),
            Condition::Not(inner) => !self.holds(inner, &mut None),
        }
    }

    pub fn count(&self, count: &Count) -> i32 {
        let (objects, progress) = (self.space.objects, &self.world.progress);
        match count {
            Count::Counter(counter) => self
                .director
                .counters
                .get(counter.index())
                .map_or(0, |value| (*value).into()),
            Count::Done(group) => group.iter().filter(|id| objects[**id].done).count() as i32,
            Count::Delivered { things, at, radius } => {
                let resting = things
                    .iter()
                    .map(|id| &objects[*id])
                    .filter(|thing| thing.presence == Presence::Placed);
                let near = |position: Vec3| {
                    at.iter()
                        .any(|id| is_within(objects[*id].position - position, *radius))
                };
                resting.filter(|thing| near(thing.position)).count() as i32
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
        self.space.objects[id].is_within(player.position, reach) && {
            let from = player.joint_position(self.space.level, FOCUS_CHANNEL);
            self.space
                .cast(id, from, from + Vec3::down(reach.y))
                .is_some()
        }
    }
}
