//! The built-in game.

use std::sync::Arc;

use playpen_content::{Detail, Library, Pack, Scenario};
use playpen_sim::{Level, Outcome, Ticks};
use playpen_walker::Unwalked;
use psx_pad::Pad;

use crate::{campaign, replay, retuned, start, win};

fn library() -> Arc<dyn Library> {
    Arc::new(Pack::built_in().unwrap())
}

/// Every level but the hub.
fn levels(library: &dyn Library) -> Vec<Level> {
    let entries = library
        .levels()
        .iter()
        .filter(|entry| *entry != library.hub().unwrap());
    let levels: Vec<Level> = entries
        .map(|entry| library.load(&entry.name, Detail::Rules).unwrap())
        .collect();
    assert!(levels.iter().all(|level| Unwalked::of(level).is_none()));
    levels
}

#[test]
fn every_level_is_won_with_a_fifth_of_each_clock_to_spare() {
    let library = library();
    for level in levels(&*library) {
        let (pad, trail) = win(&level, 0);
        assert!(
            trail.clock_to_spare.is_none_or(|share| share >= 20),
            "{}: {:?}",
            level.name,
            trail.clock_to_spare
        );
        assert_eq!(trail.tries_lost, 0, "{}", level.name);
        let mut scenario = Scenario::of_level(&level);
        scenario.pad = pad;
        replay(&library, &scenario);
    }
}

#[test]
fn every_level_is_won_with_speed_and_turning_changed_by_a_tenth() {
    for level in levels(&*library()) {
        for percent in [-10, 10] {
            win(&retuned(&level, percent), 0);
        }
    }
}

#[test]
fn ten_minutes_of_doing_nothing_wins_no_level() {
    for level in levels(&*library()) {
        let mut game = start(&level, 0);
        for _ in 0..10 * 60 * 30 {
            game.step(&level, Pad::IDLE, Ticks::FRAME);
        }
        assert_ne!(
            game.exit().map(|exit| exit.outcome),
            Some(Outcome::Won),
            "{}",
            level.name
        );
    }
}

#[test]
fn one_script_plays_from_a_new_game_through_every_level_to_the_ending() {
    let library = library();
    let progress = campaign::confirm(&library, &campaign::visits(&library));
    for level in levels(&*library) {
        assert!(
            progress.won.contains(level.number),
            "{} was passed over",
            level.name
        );
    }
}
