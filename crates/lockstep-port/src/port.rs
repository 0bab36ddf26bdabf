//! The trait that a port implements.

use psx_pad::Frame;

use crate::Value;

/// Why a port did not do what was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The port understood and declined, as for an unknown field or level. It can still be used.
    #[error("{0}")]
    Refused(String),
    /// The port does not have this optional request.
    #[error("the port does not support `{0}`")]
    Unsupported(String),
    /// The port's program could not start, died, hung or broke the protocol.
    #[error("{cause}")]
    Lost {
        /// What happened, with the end of the program's stderr.
        cause: String,
        /// What to do about it.
        remedy: String,
    },
}

impl Error {
    /// The refusal for a field that the port does not have.
    pub fn no_field(name: &str) -> Self {
        Self::Refused(format!("there is no field `{name}`"))
    }

    /// The refusal to restore a slot in which nothing was saved.
    pub fn empty_slot(slot: Slot) -> Self {
        Self::Refused(format!("nothing is saved in slot {}", slot.index()))
    }
}

impl From<Error> for psx_files::Error {
    fn from(error: Error) -> Self {
        let kind = psx_files::ErrorKind::Port;
        match error {
            Error::Lost { cause, remedy } => kind.error(cause, remedy),
            Error::Unsupported(_) => kind.error(
                error.to_string(),
                "add that request to the port, or take out the step that needs it",
            ),
            Error::Refused(why) => kind.error(
                format!("the port refused: {why}"),
                "the port must know the same fields, parameters and actions as the profile",
            ),
        }
    }
}

/// What a port's methods return.
pub type Result<T> = std::result::Result<T, Error>;

/// One of the settings that a run starts from, such as its level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// Its name in the profile.
    pub name: String,
    /// A word or a decimal number; true and false are 1 and 0.
    pub value: String,
}

/// A place for a saved state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slot(u8);

impl Slot {
    /// How many slots there are.
    pub const COUNT: usize = 16;

    /// The slot with this number, if it is below [`Slot::COUNT`].
    pub fn new(index: usize) -> Option<Self> {
        (index < Self::COUNT).then_some(Self(index as u8))
    }

    /// The slot's number.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A port's screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// Three bytes a pixel, row by row from the top left.
    pub rgb: Vec<u8>,
}

/// A port of a game, as the harness sees it. The same requests must always give the same answers.
pub trait Port {
    /// Starts again from the beginning of the run that `parameters` describe.
    fn reset(&mut self, parameters: &[Parameter]) -> Result<()>;

    /// Plays one frame, whose update acts on this input at once.
    fn step(&mut self, frame: Frame) -> Result<()>;

    /// The value of each of `fields`, in order.
    fn get(&mut self, fields: &[String]) -> Result<Vec<Value>>;

    /// Writes fields in order. This is how state is copied from the original.
    fn set(&mut self, _values: &[(String, Value)]) -> Result<()> {
        Err(Error::Unsupported("set".into()))
    }

    /// Does an action of the port's own, such as putting the player somewhere.
    fn call(&mut self, action: &str, _arguments: &[Value]) -> Result<Value> {
        Err(Error::Unsupported(format!("call {action}")))
    }

    /// Keeps the whole state in `slot`.
    fn save(&mut self, _slot: Slot) -> Result<()> {
        Err(Error::Unsupported("save".into()))
    }

    /// Goes back to the state in `slot`, which stays there.
    fn restore(&mut self, _slot: Slot) -> Result<()> {
        Err(Error::Unsupported("restore".into()))
    }

    /// Draws the present state.
    fn picture(&mut self) -> Result<Picture> {
        Err(Error::Unsupported("picture".into()))
    }

    /// Ends the port after its last request, and gives what the user should know of its run. An
    /// error, such as a failing exit status, takes back the agreement that came before it.
    fn finish(&mut self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}
