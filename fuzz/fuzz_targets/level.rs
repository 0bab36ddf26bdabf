//! Levels' sources, with their props and rules: compiled and played.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use playpen_content::{Detail, Pack};
use playpen_fuzz::{GAME, if_accepted, play, seeds, shown, text};
use psx_files::toml::Value;

playpen_fuzz::text_mutator!();

fn seed() {
    let mut samples = seeds::texts("/levels/", ".toml");
    samples.retain(|level| level.len() < 8000);
    samples.extend(seeds::texts("/game/", "pack.toml"));
    text::sow(
        "level",
        &samples,
        &["docs/making-levels.md", "docs/rules.md"],
    );
}

fn run(bytes: &[u8]) -> Option<()> {
    let source = shown(Value::parse("level.toml", bytes))?;
    if source.peek("map").is_none() {
        let manifest = ("pack.toml", source.origin.file_text());
        return shown(Pack::from_files([manifest, ("levels/attic.toml", "")])).map(drop);
    }
    // Scenery takes most of the time.
    let detail = match bytes.len() % 8 {
        0 => Detail::Full,
        _ => Detail::Rules,
    };
    play(&shown(GAME.compile(&source, detail))?);
    Some(())
}

fuzz_target!(init: seed(), |bytes: &[u8]| -> Corpus { if_accepted(run(bytes)) });
