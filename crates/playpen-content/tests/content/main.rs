//! The compiler, scenarios and the built-in game, through the crate's public interface.

mod cast;
mod compile;
mod files;
mod goals;
mod home;
mod limits;
mod maps;
mod mistakes;
mod objects;
mod play;
mod properties;
mod recordings;
mod rules;
mod scenarios;
