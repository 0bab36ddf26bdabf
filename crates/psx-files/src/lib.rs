//! Users' files: text, TOML that knows its places, errors, writes that are whole or not at all, and hints for slips.
//!
//! ```
//! assert_eq!(psx_files::decode(b"\xff\xfe1\0\r\0\n\0"), "1\n");
//! assert_eq!(psx_files::suggest("corss", ["up", "cross"]), "did you mean `cross`?");
//! ```

#![forbid(unsafe_code)]

mod error;
mod hints;
mod lock;
mod origin;
mod outputs;
pub mod shell;
mod text;
pub mod toml;
mod trace;
mod whole;

pub use error::{Error, ErrorKind, Result};
pub use hints::{fold, nearest, suggest, suggest_key, toml_remedy, typography_remedy};
pub use lock::Lock;
pub use origin::Origin;
pub use outputs::{FileKind, Files, is_same_file};
pub use text::{decode, encoding_remedy, read};
pub use trace::TraceWriter;
pub use whole::{NewFile, write};
