//! Shortening runs.

use playpen_content::Detail;
use playpen_sim::Level;
use playpen_walker::{Trail, Walker};
use psx_pad::{Pad, Script};

use crate::{skills, start, win};

fn optimized(level: &Level, pad: &Script, mut tries: usize) -> Option<Script> {
    Walker::new(level).optimize(&start(level, 0), pad, |_| {
        tries -= 1;
        tries > 0
    })
}

#[test]
fn its_own_run_gets_shorter_and_still_wins() {
    let level = skills().load("doors", Detail::Rules).unwrap();
    let (pad, _) = win(&level, 0);
    let faster = optimized(&level, &pad, 400).unwrap();
    assert!(
        faster.len() < pad.len() * 9 / 10,
        "{} from {}",
        faster.len(),
        pad.len()
    );
    assert!(Trail::of(&level, &start(&level, 0), &faster).is_won());
    assert_eq!(optimized(&level, &pad, 400), Some(faster));
}

#[test]
fn a_given_run_loses_its_dawdling() {
    let level = skills().load("gaps", Detail::Rules).unwrap();
    let mut slow = Script::default();
    slow.push(200, Pad::IDLE);
    let waited = Trail::of(&level, &start(&level, 0), &slow).game;
    let rest = Walker::new(&level).win(&waited).unwrap();
    slow.extend(rest.frames());
    assert!(optimized(&level, &slow, 50).unwrap().len() <= rest.len() + 1);
}

#[test]
fn a_run_that_does_not_win_is_refused() {
    let level = skills().load("gaps", Detail::Rules).unwrap();
    assert_eq!(optimized(&level, &"30 up".parse().unwrap(), 10), None);
}
