//! A level's rules as data: stages, and rules made of a trigger, conditions and effects.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{
    CharacterId, CounterId, LevelNumber, MessageId, Mode, ObjectId, Place, RoomCamera, RoomId,
    SpotGroupId, StageId,
};

/// All that makes a level a game. With no stages and no rules it can only be roamed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    /// The stages. Play begins in the first.
    pub stages: Vec<Stage>,
    /// The names of the counters, which all start at 0.
    pub counters: Vec<String>,
    /// The rules, tried in this order.
    pub rules: Vec<Rule>,
}

impl Rules {
    /// The most rules.
    pub const MAX_RULES: usize = 256;
    /// The most counters.
    pub const MAX_COUNTERS: usize = 16;

    /// Whether some rule wins the level.
    pub fn has_goal(&self) -> bool {
        self.effects().any(Effect::wins)
    }

    /// The effects of all the rules.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.rules.iter().flat_map(|rule| &rule.effects)
    }
}

/// A part of a level with a goal of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stage {
    /// The name that sources use.
    pub name: String,
    /// The goal, as the player is told it.
    pub goal: Option<MessageId>,
    /// The count that the player is shown.
    pub tally: Option<Tally>,
}

/// A count toward a target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// What is counted.
    pub count: Count,
    /// How many are wanted.
    pub target: i32,
}

/// When the trigger happens and the conditions hold, the effects follow in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rule {
    /// The stages in which it applies; all, if empty.
    pub stages: Vec<StageId>,
    /// With none, it fires on each frame on which the conditions hold and did not on the one before.
    /// A new stage forgets what held.
    pub trigger: Option<Trigger>,
    /// What must all hold.
    pub conditions: Vec<Condition>,
    /// What then happens.
    pub effects: Vec<Effect>,
    /// It fires at most once in the level.
    pub once: bool,
}

impl Rule {
    /// Whether it applies in a stage.
    pub fn applies_in(&self, stage: StageId) -> bool {
        self.stages.is_empty() || self.stages.contains(&stage)
    }
}

/// Some of the level's objects.
pub type Group = Vec<ObjectId>;

/// Something that happens at one moment. The object concerned is the rule's [`Target::It`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trigger {
    /// A stage begins, the first included.
    Begin,
    /// The player enters the room.
    Enter(RoomId),
    /// The player uses one of them, which must be a door, an entrance or [usable](super::Template::usable).
    Use(Group),
    /// The player takes one of these collectibles.
    Collect(Group),
    /// The player picks one of them up.
    PickUp(Group),
    /// A thrown thing or a beam strikes one of them.
    Hit(Group),
    /// One of these characters is defeated, or one of these breakables broken.
    Defeat(Group),
    /// One of these characters reaches a goal waypoint.
    Arrive(Group),
    /// The clock runs out, and stops.
    TimeUp,
    /// A try has been lost, and the player is back at the checkpoint with some left.
    Retry,
    /// A frame ends. Such a rule fires for as long as its conditions hold.
    Frame,
}

impl Trigger {
    /// The objects that it watches, if it is about objects.
    pub fn group(&self) -> Option<&[ObjectId]> {
        match self {
            Self::Use(group)
            | Self::Collect(group)
            | Self::PickUp(group)
            | Self::Hit(group)
            | Self::Defeat(group)
            | Self::Arrive(group) => Some(group),
            Self::Begin | Self::Enter(_) | Self::TimeUp | Self::Retry | Self::Frame => None,
        }
    }
}

/// A number that rules can test.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Count {
    /// A counter's value.
    Counter(CounterId),
    /// How many of them have been collected, defeated or broken since they were last shown or reset.
    Done(Group),
    /// How many of `things` lie at rest within `radius` of one of `at`, in all three axes.
    Delivered {
        /// The things to bring.
        things: Group,
        /// Where to bring them.
        at: Group,
        /// How near.
        radius: i32,
    },
    /// The tries left; 0 if unlimited.
    Tries,
    /// How many levels of the campaign have been won.
    LevelsWon,
    /// How many of the campaign's pieces are held.
    Pieces,
    /// How many keepsakes have been found in the campaign.
    Keepsakes,
}

/// Something that is so, or not, on a frame.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Condition {
    /// The count has reached the number.
    AtLeast(Count, i32),
    /// The player is in the room.
    InRoom(RoomId),
    /// The player is within this distance, in all three axes, of one of them that is present.
    Near(Group, i32),
    /// The player stands within the boxes of one of them, which are usually not solid.
    Inside(Group),
    /// The player stands on one of them.
    StandingOn(Group),
    /// The player carries one of them.
    Carrying(Group),
    /// One of these characters is present and in the mode, or will go back to it.
    InMode(Group, Mode),
    /// The player is this character.
    Playing(CharacterId),
    /// The level has been won in this campaign.
    Won(LevelNumber),
    /// The campaign's flag, 0..32, is set.
    Flag(u8),
    /// The condition does not hold.
    Not(Box<Condition>),
    /// The player holds the button down.
    Pressing(Button),
}

impl Condition {
    /// The objects that it is about, if it holds of one member of a group.
    pub fn group(&self) -> Option<&[ObjectId]> {
        match self {
            Self::Near(group, _)
            | Self::Inside(group)
            | Self::StandingOn(group)
            | Self::Carrying(group)
            | Self::InMode(group, _) => Some(group),
            Self::AtLeast(..)
            | Self::InRoom(_)
            | Self::Playing(_)
            | Self::Won(_)
            | Self::Flag(_)
            | Self::Not(_)
            | Self::Pressing(_) => None,
        }
    }
}

/// A button that rules can ask about, by what it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Button {
    /// Cross.
    Jump,
    /// Square.
    Walk,
    /// Circle.
    Grab,
    /// Triangle.
    Action,
}

/// The objects that an effect acts on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    /// The object of the trigger or, failing that, the last one that made a condition hold.
    It,
    /// The player.
    Player,
    /// These.
    Group(Group),
}

/// Something that a rule does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    /// Ends the level as won.
    Win,
    /// Ends the level and the campaign as won.
    WinCampaign,
    /// Ends the level as lost.
    Lose,
    /// Costs a try, as running out of health does.
    LoseTry,
    /// Leaves for another level, with no result.
    Leave(LevelNumber),
    /// Begins a stage, even the present one.
    Stage(StageId),
    /// Starts the clock at this many seconds.
    StartClock(u16),
    /// Adds this many seconds to a running clock.
    AddTime(i16),
    /// Stops and hides the clock.
    StopClock,
    /// Sets the tries left; 0 is unlimited.
    Tries(u8),
    /// Makes this place, or else the one where the player is, the checkpoint.
    Checkpoint(Option<Place>),
    /// Moves the player.
    Teleport(Place),
    /// Makes the player this character.
    Become(CharacterId),
    /// Makes the player float, or lets him fall.
    Float(bool),
    /// Holds the player in place, able only to turn and throw, or frees him.
    Hold(bool),
    /// Makes water hurt, or not.
    WaterHurts(bool),
    /// Selects a camera.
    Camera(RoomCamera),
    /// Adds to a counter.
    Add(CounterId, i16),
    /// Sets a counter.
    Set(CounterId, i16),
    /// Brings them into the world where they last were.
    Show(Target),
    /// Takes them out of the world.
    Hide(Target),
    /// Puts them back as they were placed, hidden and locked or not.
    Reset(Target),
    /// Resets and shows each at a random free spot of the group. Collecting one frees its spot, and a
    /// group with none left is freed whole.
    Scatter(Target, SpotGroupId),
    /// Locks or unlocks them.
    Lock(Target, bool),
    /// Opens doors, and sends movers out; or shuts and recalls them. A lock makes no difference.
    Open(Target, bool),
    /// Wakes these characters and makes this their usual mode.
    SetMode(Target, Mode),
    /// Deals damage; a negative amount heals.
    Damage(Target, i16),
    /// Sets one of the campaign's flags, 0..32.
    SetFlag(u8),
    /// Gives this many keepsakes.
    Award(u8),
    /// Shows a message.
    Say(MessageId),
    /// Stops the player, the world and the clock for this many seconds, or until he presses jump.
    Pause(u8),
    /// Gives one of the campaign's pieces, drawn at random from those not yet held.
    GivePiece,
    /// Puts the first of these things that is not being thrown in the player's hands, if they are empty.
    Give(Target),
    /// Makes the player let go of what he carries.
    Drop,
    /// Holds the player exactly at this place, even off the floor.
    HoldAt(Place),
    /// Sends a ray from the player, ahead or at a character that he nearly faces. The first object in
    /// its way is [hit](Trigger::Hit).
    Beam {
        /// How far it goes in all.
        length: i32,
        /// How many walls it can be reflected by.
        bounces: u8,
    },
    /// These characters stand still for this many seconds.
    Stun(Target, u8),
    /// Makes every spot of the group free.
    FreeSpots(SpotGroupId),
}

/// What an [`Effect`] comes to, for a program that reads the rules to plan its play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consequence<'a> {
    /// It wins the level.
    Win,
    /// It loses the level or a try.
    Loss,
    /// It leaves for this level.
    Exit(LevelNumber),
    /// It changes where the player is able to go.
    Ability,
    /// It moves play on: to another place, stage or state of the campaign.
    Advance,
    /// It acts on these objects.
    Objects(&'a Target),
    /// None of these.
    Other,
}

impl Effect {
    /// What it comes to. Every variant is listed, so a new one does not compile until it is classed.
    pub fn consequence(&self) -> Consequence<'_> {
        match self {
            Self::Win | Self::WinCampaign => Consequence::Win,
            Self::Lose | Self::LoseTry => Consequence::Loss,
            Self::Leave(level) => Consequence::Exit(*level),
            Self::Become(_) | Self::Float(_) | Self::Hold(false) | Self::WaterHurts(false) => {
                Consequence::Ability
            }
            Self::Teleport(_) | Self::Stage(_) | Self::SetFlag(_) => Consequence::Advance,
            Self::Show(target)
            | Self::Hide(target)
            | Self::Reset(target)
            | Self::Scatter(target, _)
            | Self::Lock(target, _)
            | Self::Open(target, _)
            | Self::SetMode(target, _)
            | Self::Damage(target, _)
            | Self::Give(target)
            | Self::Stun(target, _) => Consequence::Objects(target),
            Self::StartClock(_)
            | Self::AddTime(_)
            | Self::StopClock
            | Self::Tries(_)
            | Self::Checkpoint(_)
            | Self::Hold(true)
            | Self::WaterHurts(true)
            | Self::Camera(_)
            | Self::Add(..)
            | Self::Set(..)
            | Self::Award(_)
            | Self::Say(_)
            | Self::Pause(_)
            | Self::GivePiece
            | Self::Drop
            | Self::HoldAt(_)
            | Self::Beam { .. }
            | Self::FreeSpots(_) => Consequence::Other,
        }
    }

    /// Whether it wins the level.
    pub fn wins(&self) -> bool {
        self.consequence() == Consequence::Win
    }

    /// The objects that it acts on, if it acts on any.
    pub fn target(&self) -> Option<&Target> {
        match self.consequence() {
            Consequence::Objects(target) => Some(target),
            _ => None,
        }
    }
}
