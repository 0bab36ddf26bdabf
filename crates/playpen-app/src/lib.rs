//! Playpen's window, input, sound, menus and saves.
