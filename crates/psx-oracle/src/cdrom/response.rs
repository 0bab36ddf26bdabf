//! What the controller says to the console.

use serde::{Deserialize, Serialize};

/// The number of a response's interrupt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Kind {
    /// A sector, or a report on an audio track.
    Data = 1,
    /// A slow command has finished.
    Complete = 2,
    /// A command has been taken.
    Acknowledge = 3,
    /// The end of a track or of the disc.
    End = 4,
    Error = 5,
}

/// The byte that follows the status in an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ErrorCode {
    SeekFailed = 0x04,
    LidOpened = 0x08,
    BadParameter = 0x10,
    ParameterCount = 0x20,
    BadCommand = 0x40,
    NotReady = 0x80,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Response {
    pub kind: Kind,
    pub bytes: Vec<u8>,
}

impl Response {
    pub fn new(kind: Kind, bytes: &[u8]) -> Self {
        Self {
            kind,
            bytes: bytes.to_vec(),
        }
    }
}
