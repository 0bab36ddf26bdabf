//! What the targets share: seeds from the repository's files, a mutator for text, and ways to use
//! what was read.

pub mod ball;
pub mod retail;
pub mod seeds;
pub mod sparse;
pub mod text;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use libfuzzer_sys::Corpus;
use miette::{Diagnostic, GraphicalReportHandler};
use playpen_content::{Pack, all_fields};
use playpen_sim::{Game, Level, Progress};
use psx_pad::Script;

/// The built-in game.
pub static GAME: LazyLock<Arc<Pack>> = LazyLock::new(|| Arc::new(Pack::built_in().unwrap()));

/// The value, if there is one. An error is drawn as the command line draws it, which can fail too.
pub fn shown<T>(result: Result<T, impl Diagnostic>) -> Option<T> {
    let draw = |error| {
        let mut text = String::new();
        (GraphicalReportHandler::new().render_report(&mut text, error)).unwrap();
    };
    result.as_ref().err().map(|error| error as _).map(draw);
    result.ok()
}

/// Keeps only inputs that were accepted, so that every mutation starts from something valid.
pub fn if_accepted(outcome: Option<()>) -> Corpus {
    outcome.map_or(Corpus::Reject, |()| Corpus::Keep)
}

/// Runs, jumps, picks up and throws for a hundred frames, and then reads every field.
pub fn play(level: &Level) {
    const PAD: &str = "25 up\n1 up+cross\n15 up+left+dt=40\n1 circle\n12 right+dt=5\n1 square\n\
                       20 down+dt=40\n1 r1\n1 square\n23 stick=90,-40+dt=25";
    let mut game = Game::new(level, Progress::seeded(0));
    for frame in PAD.parse::<Script>().unwrap().frames() {
        game.step(level, frame.pad, frame.dt.into());
    }
    all_fields(level).for_each(|field| _ = field.get(&game));
}

/// An empty folder, the same one each time.
pub fn empty_folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> =
        LazyLock::new(|| std::env::temp_dir().join(format!("playpen-fuzz-{}", std::process::id())));
    _ = fs::remove_dir_all(&*FOLDER);
    fs::create_dir(&*FOLDER).unwrap();
    &FOLDER
}

/// The path of a file that holds `bytes`, alone in its folder.
pub fn file_of(bytes: &[u8]) -> PathBuf {
    let path = empty_folder().join("input");
    fs::write(&path, bytes).unwrap();
    path
}
