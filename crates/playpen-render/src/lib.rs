//! Draws a Playpen level and game.
