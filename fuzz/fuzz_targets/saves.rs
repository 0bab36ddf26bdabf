//! Saves, settings and quick saves. The first two are written and read back the same.
//!
//! Their readers are compiled here from their own files, since `playpen-app` would bring the graphics
//! with it. An enum stands in for what they take from there.

#![no_main]

extern crate self as playpen_render;

#[path = "../../crates/playpen-app/src/input"]
#[allow(
    dead_code,
    unfulfilled_lint_expectations,
    reason = "only a part is used"
)]
mod input {
    mod bindings;
    mod names;

    pub use keyboard_types::Code as Key;

    pub use self::bindings::{Action, Bindings};
    pub use self::names::{Button, Control, Device};
}
#[path = "../../crates/playpen-app/src/storage/quick.rs"]
mod quick;
#[path = "../../crates/playpen-app/src/storage/save.rs"]
mod save;
#[path = "../../crates/playpen-app/src/storage/settings.rs"]
mod settings;

use std::fmt::{Debug, Display};
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use playpen_content::{Detail, Library, Result};
use playpen_fuzz::{GAME, seeds, shown, text};
use playpen_sim::{Game, Level, Progress};
use psx_files::toml::Value;

use self::quick::QuickSave;

playpen_fuzz::text_mutator!();

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Sharp,
    Dithered,
}

static LEVEL: LazyLock<Level> =
    LazyLock::new(|| GAME.load("proving-ground", Detail::Rules).unwrap());

fn seed() {
    let kept = ["save.toml", "settings.toml"];
    let mut samples = kept.map(|name| seeds::texts("/version-1/", name)).concat();
    samples.push(settings::Settings::default().to_string());
    text::sow("saves", &samples, &["docs/playing.md"]);
    let game = Game::new(&LEVEL, Progress::seeded(0));
    let quick = QuickSave::write(&LEVEL, [&game; 2]);
    std::fs::write(seeds::path("fuzz/corpus/saves/seed-quick"), quick).unwrap();
}

fn round_trip<T: Debug + Display + PartialEq>(source: &Value, read: fn(&Value) -> Result<T>) {
    if let Some(kept) = shown(read(source)) {
        let again = Value::parse("again.toml", kept.to_string().as_bytes()).unwrap();
        assert_eq!(read(&again).unwrap(), kept);
    }
}

fuzz_target!(init: seed(), |bytes: &[u8]| {
    if let Ok(quick) = QuickSave::read(bytes) {
        shown(quick.games(&LEVEL));
    } else if let Some(source) = shown(Value::parse("kept.toml", bytes)) {
        round_trip(&source, save::Save::read);
        round_trip(&source, settings::Settings::read);
    }
});
