//! The whole game, played through input events with no window.

mod files;
mod journey;
mod options;
mod player;
mod time;
mod two_windows;
