//! Typed indices into a level's lists.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::{Character, Mesh, Placement, Room, Spot, Stage, Template, Waypoint};

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident $(=> $item:ty)?;)*) => {$(
        $(#[$doc])*
        #[derive(
            Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
        )]
        #[repr(transparent)]
        pub struct $id(pub u16);

        impl $id {
            /// The id of a list's item `index`, which [`Level::check`](super::Level::check) keeps
            /// within 16 bits.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(index as u16)
            }

            /// Its position in the list.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        $(impl Index<$id> for Vec<$item> {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self[id.index()]
            }
        }

        impl IndexMut<$id> for Vec<$item> {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self[id.index()]
            }
        })?
    )*};
}

ids! {
    /// One of [`Level::rooms`](super::Level::rooms).
    RoomId => Room;
    /// One of [`Level::characters`](super::Level::characters).
    CharacterId => Character;
    /// One of [`Level::templates`](super::Level::templates).
    TemplateId => Template;
    /// One of [`Level::placements`](super::Level::placements), or the player's own object.
    ObjectId => Placement;
    /// One of [`Level::waypoints`](super::Level::waypoints).
    WaypointId => Waypoint;
    /// One of [`Level::spot_groups`](super::Level::spot_groups).
    SpotGroupId => Vec<Spot>;
    /// One of [`Rules::stages`](super::Rules::stages).
    StageId => Stage;
    /// One of [`Rules::counters`](super::Rules::counters).
    CounterId;
    /// One of [`Scenery::messages`](super::Scenery::messages).
    MessageId;
    /// One of [`Scenery::models`](super::Scenery::models).
    ModelId => Mesh;
}

/// A level's place in a campaign, under [`LevelNumber::COUNT`].
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[repr(transparent)]
pub struct LevelNumber(pub u8);

impl LevelNumber {
    /// How many levels a campaign can have.
    pub const COUNT: usize = 64;
    /// The level that a game starts in and that the others return to.
    pub const HUB: Self = Self(1);
}
