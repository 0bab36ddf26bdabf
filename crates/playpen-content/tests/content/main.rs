//! The compiler, scenarios and the built-in game, through the crate's public interface.

mod cast;
mod compile;
mod files;
mod maps;
mod measured;
mod mistakes;
mod objects;
mod play;
mod rules;
mod scenarios;
