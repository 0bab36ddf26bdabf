//! Playpen's window, input, sound, menus and saves.

pub mod sound;
