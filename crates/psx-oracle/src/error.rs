//! The crate's error.

use miette::Diagnostic;

use crate::asm::AsmError;
use crate::fault::Fault;

/// The result of anything that the oracle can refuse.
pub type Result<T> = std::result::Result<T, Error>;

/// Why the oracle could not do as it was asked. The remedy is the [`Diagnostic`]'s help.
#[derive(Clone, Debug, thiserror::Error, Diagnostic)]
#[non_exhaustive]
pub enum Error {
    /// The program has crashed.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Fault(#[from] Box<Fault>),

    /// A disc or an executable could not be read.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Disc(#[from] psx_disc::Error),

    /// Assembly source is at fault.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Asm(#[from] AsmError),

    /// A file is not what it was given as: a program, symbols or a snapshot.
    #[error("{place}: {cause}")]
    #[non_exhaustive]
    Input {
        /// The file, and the line in it if that helps.
        place: String,
        /// What is wrong.
        cause: String,
        /// What to do about it.
        #[help]
        remedy: String,
    },

    /// An address is not memory of the kind needed.
    #[error("there is no {needed} at {address:#010x}")]
    #[diagnostic(help(
        "RAM is 0x80000000 to 0x801fffff and the scratchpad 0x1f800000 to 0x1f8003ff; code starts on a multiple of 4"
    ))]
    #[non_exhaustive]
    Address {
        /// The first address at fault.
        address: u32,
        /// What should have been there.
        needed: &'static str,
    },

    /// No symbol has the name.
    #[error("no symbol is named `{name}`")]
    #[non_exhaustive]
    UnknownSymbol {
        /// The name asked for.
        name: String,
        /// The nearest name, or how to load some.
        #[help]
        remedy: String,
    },

    /// The name has several addresses, as in overlays.
    #[error("the symbol `{name}` has more than one address")]
    #[non_exhaustive]
    AmbiguousSymbol {
        /// The name asked for.
        name: String,
        /// How to write each of them.
        #[help]
        remedy: String,
    },

    /// An address was not reached, or a function did not return, in the time allowed.
    #[error("{what} within {blanks} blanks; the program is at {at}")]
    #[diagnostic(help(
        "check the address, and that this is the right program; or allow more time"
    ))]
    #[non_exhaustive]
    Timeout {
        /// What did not happen.
        what: String,
        /// The time allowed.
        blanks: u64,
        /// Where the program is instead.
        at: String,
    },

    /// Hooks that call the program have set each other off without end.
    #[error("calls from hooks are nested {0} deep")]
    #[diagnostic(help("a hook that calls the function that it is on must remove itself first"))]
    TooDeep(u32),
}

impl From<Error> for psx_files::Error {
    fn from(error: Error) -> Self {
        use psx_files::ErrorKind;
        let kind = match error {
            Error::Fault(_) | Error::Timeout { .. } | Error::TooDeep(_) => ErrorKind::Original,
            Error::UnknownSymbol { .. } => ErrorKind::Unknown,
            _ => ErrorKind::Invalid,
        };
        Self::from_diagnostic(kind, &error)
    }
}

impl Error {
    pub(crate) fn input(place: impl ToString, cause: impl ToString, remedy: impl ToString) -> Self {
        Self::Input {
            place: place.to_string(),
            cause: cause.to_string(),
            remedy: remedy.to_string(),
        }
    }
}
