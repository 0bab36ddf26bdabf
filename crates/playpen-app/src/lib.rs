//! Playpen's window, input, sound, menus and saves.
//!
//! The whole game is the [`Shell`]: a state machine that is given [`Input`](input::Input) and time,
//! and gives back pictures to draw and [`Request`]s. It touches no device and no file. [`play`]
//! connects it to a window, gamepads, a speaker and [`Folders`]. A [`Film`] shows a run without it.
//!
//! This crate is a part of the `playpen` program. It is not published, and is no library for others.

#![forbid(unsafe_code)]

mod desktop;
pub mod input;
mod session;
mod shell;
mod show;
pub mod sound;
mod storage;
mod ui;

pub use desktop::{Launch, PlayError, play};
pub use shell::{Page, Request, Shell, Start, View};
pub use show::Film;
pub use storage::{Folders, Kept, Save, Settings};
