//! Playpen's level sources, scenarios and built-in game.
