//! The pace of the game, and going back in it.

use std::sync::Arc;
use std::time::Duration;

use playpen_content::{Detail, Recording, Run, Scenario};
use playpen_sim::Ticks;

use crate::player::*;

#[test]
fn the_game_steps_30_times_a_second_whatever_the_display_does() {
    let played = |gaps: &[u64]| {
        let mut player = Player::in_level("hub");
        player.input(Input::Press(Key::ArrowLeft.into()));
        let start = player.game().time();
        let mut left = 3_000_000;
        for gap in gaps.iter().cycle().map_while(|gap| {
            let gap = left.min(*gap);
            left -= gap;
            (gap > 0).then_some(gap)
        }) {
            player.shell.advance(Duration::from_micros(gap));
        }
        assert_eq!(
            player.game().time().0 - start.0,
            90 * Ticks::FRAME.0,
            "{gaps:?}"
        );
        player.game()
    };
    for gaps in [
        &[6944][..],
        &[20_000],
        &[200_000],
        &[1000, 90_000, 16_000, 333],
    ] {
        assert_eq!(played(gaps), played(&[16_667]));
    }
}

#[test]
fn between_steps_the_picture_moves_evenly() {
    let mut player = Player::in_level("hub");
    player.input(Input::Press(Key::ArrowUp.into()));
    player.wait(4);
    let mut places = Vec::new();
    for _ in 0..12 {
        player.shell.advance(Duration::from_secs(1) / 120);
        places.push(player.shell.view().scene.shadows.last().unwrap().foot.x);
    }
    // A run is 170 units a step.
    assert!(
        places
            .windows(2)
            .all(|pair| (pair[1] - pair[0] - 42.5).abs() < 0.5),
        "{places:?}"
    );
}

#[test]
fn a_tap_between_two_steps_is_not_lost() {
    let mut player = Player::in_level("hub");
    player.tap(Key::Space);
    player.wait(15);
    assert!(player.heard.contains(&Effect::Jump));
}

#[test]
fn rewinding_passes_back_through_the_very_same_moments_and_stops_at_the_start() {
    let mut player = Player::in_level("hub");
    let mut moments = vec![player.game()];
    player.input(Input::Press(Key::ArrowLeft.into()));
    for _ in 0..140 {
        player.wait(1);
        moments.push(player.game());
    }
    player.input(Input::Press(Key::Backspace.into()));
    for moment in moments.iter().rev().step_by(2).skip(1) {
        player.wait(1);
        assert_eq!(&player.game(), moment);
    }
    player.wait(5);
    assert_eq!(player.game(), moments[0]);
}

#[test]
fn a_frozen_game_moves_one_frame_for_each_press() {
    let mut player = Player::in_level("hub");
    player.tap(Key::Period);
    let start = player.game();
    player.input(Input::Press(Key::ArrowUp.into()));
    player.wait(10);
    assert_eq!(player.game(), start);
    player.tap(Key::Period);
    let first = player.game();
    player.tap(Key::Period);
    assert_eq!(
        (
            player.game().time().0 - start.time().0,
            player.game().player().speed()
        ),
        (20, 17)
    );
    player.hold(Key::Backspace, 1);
    assert_eq!(player.game(), first);
    player.tap(Key::Comma);
    player.wait(3);
    assert_eq!(player.game().time().0 - first.time().0, 30);
}

#[test]
fn a_win_with_time_turned_back_sets_no_best_time() {
    let mut player = Player::in_level("race");
    player.wait(10);
    player.hold(Key::Backspace, 2);
    player.run_to_the_line();
    player.sees("with time turned back");
    assert!(player.kept.save.best_times.is_empty());
}

#[test]
fn a_recording_made_with_rewind_restart_and_quick_load_replays_exactly() {
    let mut player = Player::new(Start::Title, Kept::default(), true);
    player.hold(Key::ArrowLeft, 7);
    player.hold(Button::Select, 9);
    player.go_to_the_race();
    player.choose("Let's go!");
    player.hold(Key::ArrowRight, 20);
    player.tap(Key::Escape);
    player.choose("Start the level again");
    player.choose("Let's go!");
    player.input(Input::Stick([0.1, -0.6].into()));
    player.wait(9);
    player.input(Input::Stick([0.0; 2].into()));
    player.tap(Key::F5);
    player.wait(9 * 30 + 45);
    player.tap(Key::F9);
    player.hold(Key::Space, 25);
    player.hold(Key::Backspace, 5);
    player.run_to_the_line();
    player.choose("Carry on");
    player.hold(Key::ArrowUp, 5);
    player.shell.close();
    player.serve();
    assert_eq!(player.game().progress().won.count(), 1);
    assert_eq!(player.kept, Kept::default());

    let scenario = Scenario::parse("run.toml", &player.recording).unwrap();
    let mut run = Run::start(Arc::clone(&PACK), &scenario, Detail::Rules).unwrap();
    run.play(&scenario.pad).unwrap();
    assert_eq!(run.game(), &player.game());
    assert_eq!(run.levels_entered(), 3);

    let mut watcher = Player::new(Start::Replay(Box::new(scenario)), Kept::default(), false);
    watcher.input(Input::Press(Key::Space.into()));
    let arrived = (0..1000).any(|_| {
        watcher.wait(1);
        watcher.game() == player.game()
    });
    assert!(arrived);
    watcher.sees("it's your turn");
}

#[test]
fn a_quick_save_outlasts_the_program_but_not_damage_or_a_change_to_its_level() {
    let mut player = Player::in_level("race");
    player.hold(Key::ArrowUp, 12);
    player.tap(Key::F5);
    let loaded = |kept: Kept, library| {
        let mut later = Player::new(Start::Level("hub".into()), kept, false);
        later.shell.reload(library);
        later.tap(Key::F9);
        (later.game() == player.game(), later.reports)
    };
    assert_eq!(
        loaded(player.kept.clone(), Ok(Arc::clone(&PACK))),
        (true, Vec::new())
    );
    let (_, reports) = loaded(player.kept.clone(), edited("clock 8", "clock 9"));
    assert!(reports[0].contains("another build"), "{reports:?}");
    let mut damaged = player.kept.clone();
    damaged.quick_save.as_mut().unwrap()[300] ^= 4;
    assert_eq!(
        loaded(damaged, Ok(Arc::clone(&PACK))).1,
        ["the quick save is damaged"]
    );
}

#[test]
fn the_overlay_shows_collision_and_the_traced_fields() {
    let mut player = Player::in_level("hub");
    assert!(player.shell.view().scene.lines.is_empty());
    player.tap(Key::F3);
    assert!(!player.shell.view().scene.lines.is_empty());
    player.sees(&format!("x {}", player.game().player().position().x));
}

#[test]
fn pausing_writes_the_recording_so_far() {
    let mut player = Player::new(Start::Title, Kept::default(), true);
    player.hold(Key::ArrowLeft, 7);
    player.tap(Key::Escape);
    assert!(player.recording.contains("7 left"), "{}", player.recording);
}

#[test]
fn a_packs_only_level_is_not_played_as_a_campaign() {
    let level =
        "version = 1\nstart = [1, 0]\nmap = '. . . '\nrules = [{ on = 'time-up', do = 'win' }]";
    let pack = playpen_content::Pack::from_files([("levels/only.toml", level)]).unwrap();
    let start = Start::Level("only".into());
    let shell = playpen_app::Shell::new(Arc::new(pack), start, Kept::default(), true).unwrap();
    assert!(!shell.run().is_campaign());
}

#[test]
fn a_replay_says_where_it_departs_when_it_gets_there_and_rewinding_is_no_departure() {
    let replay = |pad: &str| {
        let mut scenario = Scenario::parse("run.toml", "level = 'hub'\npad = '60 left'").unwrap();
        scenario.recorded = Some(Arc::new(Recording::of(&scenario, &PACK).unwrap()));
        scenario.pad = pad.parse().unwrap();
        let mut watcher = Player::new(Start::Replay(Box::new(scenario)), Kept::default(), false);
        watcher.wait(20);
        watcher.hold(Key::Backspace, 5);
        watcher.wait(10);
        assert!(!watcher.words().concat().contains("departs"));
        watcher.wait(60);
        watcher
    };
    replay("60 left").sees("it's your turn");
    replay("40 left\n20 right").sees("departs from its recording at frame 41");
    replay("50 left").sees("departs from its recording at frame 51");
}
