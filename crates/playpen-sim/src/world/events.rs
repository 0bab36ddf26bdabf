//! What a step tells the outside world, for sounds, effects and messages.

use serde::{Deserialize, Serialize};

use crate::level::{LevelNumber, MessageId, ObjectId, RoomId, StageId, Surface};

/// Something that happened during a step. Nothing in the game depends on who listens.
///
/// A body is named by its object: [`Level::player_object`](crate::Level::player_object) for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Event {
    /// A body's foot met a floor.
    Footstep(ObjectId, Surface),
    /// A body left the ground in a jump.
    Jumped(ObjectId),
    /// The player was thrown into the air by this object.
    Tossed(ObjectId),
    /// A body landed.
    Landed(ObjectId),
    /// A body ran into something.
    Bumped(ObjectId),
    /// A body began to climb.
    Climbed(ObjectId),
    /// A body lost its footing.
    Slipped(ObjectId),
    /// This thing was picked up.
    PickedUp(ObjectId),
    /// This thing was put down or dropped.
    PutDown(ObjectId),
    /// This thing was thrown.
    Thrown(ObjectId),
    /// This thing struck something in flight.
    Bounced(ObjectId),
    /// This object was struck by a thing in flight or a beam.
    Struck(ObjectId),
    /// This collectible was taken.
    Collected(ObjectId),
    /// This object was used.
    Used(ObjectId),
    /// This object is locked, or is a door that does not open from here or just now.
    Refused(ObjectId),
    /// This door or mover began to move.
    Started(ObjectId),
    /// This door or mover stopped.
    Stopped(ObjectId),
    /// This emitter fired, this frightening object sprang, or this gadget or body sent a beam.
    Fired(ObjectId),
    /// The player came near this beacon.
    Neared(ObjectId),
    /// This character attacked or lunged.
    Attacked(ObjectId),
    /// This body lost health.
    Hurt(ObjectId),
    /// This character was defeated, or this object broken.
    Defeated(ObjectId),
    /// The player lost a try.
    Cried,
    /// The player entered a room.
    Entered(RoomId),
    /// A stage began.
    StageBegan(StageId),
    /// A rule has a message for the player.
    Said(MessageId),
    /// A rule set a checkpoint.
    Checkpoint,
    /// The camera or the player jumped to another place, so nothing should be drawn in between.
    Cut,
    /// The level is over.
    Exited(Exit),
}

/// How a level ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Outcome {
    /// Its goal was reached.
    Won,
    /// The last try was lost, or a rule said so.
    Lost,
    /// The player went through to another level.
    Left,
}

/// The end of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Exit {
    /// How it ended.
    pub outcome: Outcome,
    /// The level that comes next; none when the campaign has been won.
    pub to: Option<LevelNumber>,
}
