//! The console edition: `playpen-sim` built for the PlayStation, as an original that everybody has.
//!
//! Comparing with it proves the oracle, the harness and the engine's portability. It says nothing of
//! fidelity to the retail game, since both sides come from one source.
//!
//! The executable is built from the repository's `console` folder by `cargo xtask console`, and is
//! kept in this crate so that nothing else needs a cross-compiler.
//!
//! This crate is a part of the `playpen` program. It is not published, and is no library for others.

#![forbid(unsafe_code)]

mod format;
mod level_file;

use playpen_sim::Level;
use psx_disc::{Disc, DiscBuilder, Exe};

const EXECUTABLE: &[u8] = include_bytes!("../built/playpen.exe");

/// The executable's symbols, in splat's format.
pub const SYMBOLS: &str = include_str!("../built/symbols.txt");

/// The built-in comparison scenarios: each one's name and text.
pub const SUITE: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/suite.rs"));

/// A disc that holds the executable and `levels`, which should have been built with their scenery.
///
/// It starts in level 1. An exit to a level that it lacks leaves the game stopped there.
///
/// # Errors
/// If two levels have one number.
pub fn disc<'l>(levels: impl IntoIterator<Item = &'l Level>) -> psx_disc::Result<Disc> {
    let start = DiscBuilder::new("PLAYPEN").boot("PLAYPEN.EXE", &Exe::parse(EXECUTABLE)?);
    let add = |disc: DiscBuilder, level: &Level| {
        disc.file(
            &String::from_utf8_lossy(&format::file_name(level.number.0)),
            level_file::write(level),
        )
    };
    levels.into_iter().fold(start, add).build()
}

/// The lockstep profile's text, for a disc of the levels with these names and numbers.
pub fn profile<'n>(levels: impl IntoIterator<Item = (&'n str, u8)>) -> String {
    // Debug quoting is TOML's too, for the characters that a level's name can have.
    let names: String = levels
        .into_iter()
        .map(|(name, number)| format!("{name:?} = {number}\n"))
        .collect();
    let (written, generated) = (
        include_str!("profile.toml"),
        include_str!("../built/addresses.toml"),
    );
    format!("{written}\n[names.level]\n{names}\n{generated}")
}
