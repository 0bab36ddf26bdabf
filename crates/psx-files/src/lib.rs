//! Users' files: text, writes that are whole or not at all, and hints for slips.
//!
//! ```
//! assert_eq!(psx_files::decode(b"\xff\xfe1\0\r\0\n\0"), "1\n");
//! assert_eq!(psx_files::suggest("corss", ["up", "cross"]), "did you mean `cross`?");
//! ```

#![forbid(unsafe_code)]

mod bulk;
mod hints;
mod lock;
mod outputs;
pub mod shell;
mod text;
mod whole;

pub use bulk::{Excess, check_toml_bulk};
pub use hints::{fold, nearest, suggest, suggest_key, toml_remedy, typography_remedy};
pub use lock::Lock;
pub use outputs::{FileKind, Files, Refusal};
pub use text::{decode, encoding_remedy, read};
pub use whole::{NewFile, write};
