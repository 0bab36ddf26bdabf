//! A desktop's window, gamepads, speaker and files, and Playpen's game on them.
//!
//! A [`Display`] runs any [`Program`] in a window, and gives it the keyboard and the gamepads.
//! [`audio`] plays any sound. [`play`] runs the game with both, and with its [`Folders`].
//!
//! This crate is a part of the `playpen` program. It is not published, and is no library for others.

#![forbid(unsafe_code)]

pub mod audio;
mod folders;
mod game;
#[cfg_attr(target_os = "linux", path = "gamepads/evdev.rs")]
#[cfg_attr(not(target_os = "linux"), path = "gamepads/gilrs.rs")]
mod gamepads;
mod recorder;
mod watcher;
mod window;
mod writer;

pub use folders::Folders;
pub use game::{Launch, play};
pub use recorder::{Diversion, Recorder};
pub use window::{Display, Program, Status, WindowError};
