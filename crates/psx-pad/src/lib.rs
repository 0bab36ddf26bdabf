//! The state of a PlayStation controller, and pad scripts: a text form of a whole run's input.
//!
//! ```
//! use psx_pad::{Buttons, Script};
//!
//! let script: Script = "3 none\n12 up+left # turn\n1 cross+dt=15".parse()?;
//! assert_eq!(script.len(), 16);
//! assert!(script.frames().last().unwrap().pad.buttons.contains(Buttons::CROSS));
//! # Ok::<(), psx_pad::Error>(())
//! ```
//!
//! Without the `script` feature the crate is `no_std`.

#![cfg_attr(not(feature = "script"), no_std)]
#![forbid(unsafe_code)]

#[cfg(feature = "script")]
mod console;
mod pad;
#[cfg(feature = "script")]
mod parse;
#[cfg(feature = "script")]
mod script;

#[cfg(feature = "script")]
pub use console::{ConsoleScript, Controls, DiscChange};
pub use pad::{Buttons, Pad, Stick};
#[cfg(feature = "script")]
pub use psx_files::Error;
#[cfg(feature = "script")]
pub use script::{Frame, Run, Script};
