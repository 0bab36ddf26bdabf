//! The walker, on levels made for one skill each, on generated mazes and on the built-in game.

mod built_in;
mod campaign;
mod failures;
mod mazes;
mod optimize;
mod skills;

use std::path::Path;
use std::sync::Arc;

use playpen_content::{Detail, Library, Pack, Run, Scenario, Verdict};
use playpen_sim::{Game, Level, Progress};
use playpen_walker::{Trail, Walker};
use psx_pad::Script;

fn skills() -> Arc<dyn Library> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pack");
    Arc::new(Pack::open(&folder).unwrap())
}

fn level_of(source: &str) -> Level {
    let pack = Pack::from_files([("levels/test.toml", source)]);
    let level = pack.and_then(|pack| pack.load("test", Detail::Rules));
    level.unwrap_or_else(|error| panic!("{error:?}\n{source}"))
}

fn start(level: &Level, seed: u32) -> Game {
    Game::new(level, Progress::seeded(seed))
}

/// Wins a level, and checks the run by playing it again.
fn win(level: &Level, seed: u32) -> (Script, Trail) {
    let start = start(level, seed);
    let pad = Walker::new(level).win(&start);
    let pad = pad.unwrap_or_else(|failure| panic!("{}, seed {seed}: {failure}", level.name));
    let trail = Trail::of(level, &start, &pad);
    assert!(trail.is_won(), "{}, seed {seed}", level.name);
    assert_eq!(trail.frames, pad.len(), "the script ends with the win");
    (pad, trail)
}

/// Plays a scenario from the text of its file alone.
fn replay(library: &Arc<dyn Library>, scenario: &Scenario) -> Run {
    let read = Scenario::parse("run.toml", &scenario.to_string()).unwrap();
    assert!(read.put.is_none());
    let mut run = Run::start(Arc::clone(library), &read, Detail::Rules).unwrap();
    run.play(&read.pad).unwrap();
    assert_eq!(run.verdict(), Verdict::Won, "in {}", run.level().name);
    run
}

/// The level with everyone's speeds and turns changed by some percent.
fn retuned(level: &Level, percent: i32) -> Level {
    let mut level = level.clone();
    for motion in level.characters.iter_mut().map(|who| &mut who.motion) {
        for rate in [
            &mut motion.run_speed,
            &mut motion.turn_rate,
            &mut motion.spot_turn_rate,
        ] {
            *rate = (*rate * (100 + percent) + 50) / 100;
        }
    }
    level
}
