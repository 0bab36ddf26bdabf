//! Reading TOML, with errors that give the file, the line and the remedy.
//!
//! A file is parsed once into a tree of [`Value`]s, each of which knows where it was written. A
//! [`Table`] remembers which keys were asked for, so any other key is an error that suggests the
//! nearest of them. Keys and names match whatever their case, and `-`, `_` and a space are alike.
//!
//! ```
//! use psx_files::toml::Value;
//!
//! let lamp = Value::parse("lamp.toml", b"height = 900\nshaed = true")?;
//! let read = lamp.table(|keys| {
//!     Ok((keys.require::<i32>("height")?, keys.or("shade", false)?))
//! });
//! let error = read.unwrap_err();
//! assert_eq!(error.to_string(), "lamp.toml:2: `shaed` is not a key here");
//! assert_eq!(error.remedy(), "did you mean `shade`?");
//! # Ok::<(), psx_files::Error>(())
//! ```

mod parse;
mod read;
mod table;
mod value;
mod word;

pub use parse::MAX_FILE_BYTES;
pub use read::{OneOrMany, Read};
pub use table::Table;
pub use value::{Data, Entry, Value};
pub use word::Word;
