//! Frames a second, the time to clone a game, and the time to load a level.
//!
//! An empty arena is the baseline for the levels: what it costs is the player and the camera alone.

use divan::Bencher;
use divan::counter::ItemsCount;
use playpen_content::{Detail, Library, Pack, Scenario};
use playpen_sim::{Game, Level};
use psx_pad::Script;

/// Ten seconds of running, turning, jumping and reaching for things.
const PAD: &str = "40 up\n20 up+left\n10 up+cross\n30 up\n1 circle\n29 none\n40 down\n1 triangle\n\
                   39 right\n10 up+cross\n50 up+right\n30 stick=60,-90";

fn main() {
    divan::main();
}

fn names() -> Vec<String> {
    let pack = Pack::built_in().expect("the built-in game is sound");
    let levels = pack.levels().iter().map(|it| it.name.clone());
    ["arena".into()].into_iter().chain(levels).collect()
}

/// All that a command does before frame 1.
fn start(name: &str, detail: Detail) -> (Level, Game) {
    let text = if name == "arena" {
        "[arena]".into()
    } else {
        format!("level = '{name}'")
    };
    let begin = |scenario: Scenario| {
        let level = scenario.build(&Pack::built_in()?, detail)?;
        scenario.begin(&level).map(|game| (level, game))
    };
    Scenario::parse(name, &text)
        .and_then(begin)
        .expect("the built-in game is sound")
}

#[divan::bench(args = names())]
fn step(bencher: Bencher, name: &str) {
    let (level, game) = start(name, Detail::Rules);
    let pad: Script = PAD.parse().expect("the script is sound");
    bencher
        .counter(ItemsCount::new(pad.len()))
        .with_inputs(|| game.clone())
        .bench_refs(|game| {
            for frame in pad.frames() {
                game.step(&level, frame.pad, frame.dt.into());
            }
        });
}

#[divan::bench(args = names())]
fn clone(bencher: Bencher, name: &str) {
    let (_, game) = start(name, Detail::Rules);
    bencher.bench(|| drop(divan::black_box(game.clone())));
}

#[divan::bench(args = names(), sample_count = 10)]
fn load_rules(name: &str) -> (Level, Game) {
    start(name, Detail::Rules)
}

#[divan::bench(args = names(), sample_count = 5)]
fn load_with_scenery(name: &str) -> (Level, Game) {
    start(name, Detail::Full)
}
