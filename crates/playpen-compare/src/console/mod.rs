//! The console edition: `playpen-sim` built for the PlayStation, as an original that everybody has.
//!
//! Comparing with it proves the oracle, the harness and the engine's portability. It says nothing of
//! fidelity to the retail game, since both sides come from one source.
//!
//! The executable is built from the repository's `console` folder by `cargo xtask console`, and is
//! kept in this crate so that nothing else needs a cross-compiler.

pub(crate) mod discs;
mod format;
mod level_file;

use playpen_content::LevelEntry;
use playpen_sim::Level;
use psx_disc::{Disc, DiscBuilder, Exe};
use psx_files::FileKind;

const EXECUTABLE: &[u8] = include_bytes!("../../console/built/playpen.exe");

/// What a new console edition may replace: an older one, and no other game's disc.
pub const TRACK_KIND: FileKind = FileKind::new("a disc of the console edition", |_, head| {
    // ISO 9660 has the volume's name 40 bytes into the data of sector 16.
    let name = head.get(16 * 2352 + 24 + 40..).unwrap_or_default();
    name.starts_with(b"PLAYPEN ")
});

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

/// The lockstep profile's text, for a disc of these levels.
pub(crate) fn profile(levels: &[LevelEntry]) -> String {
    // Debug quoting is TOML's too, for the characters that a level's name can have.
    let line = |level: &LevelEntry| format!("{:?} = {}\n", level.name, level.number.0);
    let names: String = levels.iter().map(line).collect();
    let written = include_str!("../../console/profile.toml");
    let generated = include_str!("../../console/built/addresses.toml");
    // The generated part ends among its groups, which these continue.
    let groups = include_str!("../../console/groups.toml");
    format!("{written}\n[names.level]\n{names}\n{generated}{groups}")
}
