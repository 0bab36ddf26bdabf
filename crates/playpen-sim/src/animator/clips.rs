//! The properties that each clip has, whoever plays it.

use crate::level::{Clip, Cues};

/// What a track does after a clip's last frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Reverses,
    Loops,
    Holds,
    Finishes,
}

/// The original's table is at 0x800b9c30. Clips that the rules never ask for are known by number alone.
impl Clip {
    pub(super) fn ending(self) -> Ending {
        match self {
            Self::SKID => Ending::Reverses,
            Self::CARRY | Self::WAIT | Self(21 | 40 | 43 | 47 | 56) => Ending::Loops,
            Self::JUMP | Self::FALL | Self::RUNNING_JUMP | Self::SLIPPED | Self::CRY => {
                Ending::Holds
            }
            _ => Ending::Finishes,
        }
    }

    /// Whether its root keys move the body in x and z, as well as in y.
    pub(super) fn travels(self) -> bool {
        matches!(self.0, 5 | 6 | 9..=16 | 20 | 22 | 28..=32 | 37..=39 | 41 | 42 | 52 | 54)
    }

    /// Whether the upper track keeps it while the base plays something else.
    #[doc(alias = "0x80056708")]
    pub(super) fn is_upper(self) -> bool {
        matches!(self, Self::CARRY | Self::THROW | Self(50 | 51 | 53))
    }

    /// Whether on the base it takes the upper track back from an upper clip.
    pub(super) fn overrides_upper(self) -> bool {
        self == Self::PUT_DOWN
    }

    /// The clip that follows it on the base.
    #[doc(alias = "0x80056484")]
    pub(super) fn successor(self) -> Self {
        match self {
            Self::WALK => Self::WALK_2,
            Self::WALK_2 => Self::WALK,
            Self::RUN => Self::RUN_2,
            Self::RUN_2 => Self::RUN,
            Self::CROUCH => Self::JUMP,
            Self::SLIP => Self::SLIPPED,
            Self(17) => Self(18),
            Self(18) => Self(17),
            Self(34) => Self(35),
            Self(35) => Self(34),
            Self(39 | 58) => Self(40),
            _ => Self::IDLE,
        }
    }

    /// What its start raises.
    pub(super) fn starting_cues(self) -> Cues {
        if matches!(self, Self::JUMP | Self::RUNNING_JUMP) {
            Cues::TAKE_OFF
        } else {
            Cues::NONE
        }
    }

    /// What is raised in its place for a character that lacks it, so that no state waits for ever.
    pub(super) fn cues_if_missing(self) -> Cues {
        match self {
            Self::CROUCH | Self::JUMP | Self::RUNNING_JUMP => Cues::TAKE_OFF,
            Self::PICK_UP | Self::PUT_DOWN => Cues::GRAB | Cues::BASE_DONE,
            _ if self.is_upper() => Cues::UPPER_DONE,
            _ => Cues::BASE_DONE,
        }
    }
}
