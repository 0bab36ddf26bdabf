//! Playpen's menus, input, sound and saves, with no device, thread or file.
//!
//! The whole game is the [`Shell`]: a state machine that is given [`Input`](input::Input) and time,
//! and gives back pictures to draw and [`Request`]s. A host connects it to a window, gamepads, a
//! speaker and storage. A [`Playback`] shows a run without the shell, and a [`shot`] draws it.
//!
//! This crate is a part of the `playpen` program. It is not published, and is no library for others.

#![forbid(unsafe_code)]

pub mod input;
mod playback;
mod presentation;
mod session;
mod shell;
pub mod shot;
pub mod sound;
mod storage;
mod ui;

pub use playback::{DEMO, Playback, departure};
pub use shell::{Page, Request, Shell, Start};
pub use storage::{Kept, Save, SaveChange, Settings, SettingsChange, VERSION};
