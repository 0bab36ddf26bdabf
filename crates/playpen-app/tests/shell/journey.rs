//! From the title to the ending.

use playpen_app::sound::{Music, Tune};
use playpen_sim::level::LevelNumber;
use playpen_sim::{Progress, State};

use crate::player::*;

fn in_the_race() -> Player {
    let mut player = Player::at_title(Kept::default());
    player.choose("Play");
    player.go_to_the_race();
    player.choose("Let's go!");
    player
}

#[test]
fn a_new_player_goes_from_the_title_through_a_level_and_home_and_finds_it_saved() {
    let mut player = Player::at_title(Kept::default());
    assert_eq!(player.shell.music().0, Some(Music::Tune(Tune::TITLE)));
    player.choose("Play");
    player.sees("Space Jump");
    player.sees("The Race");
    player.go_to_the_race();
    player.sees("Run to the line with ↑ ← ↓ → and hop with Space");
    player.sees("0:08");
    assert_eq!(
        player.shell.music().0,
        Tune::named("chase").map(Music::Tune)
    );
    player.choose("Let's go!");
    player.run_to_the_line();
    player.sees("Well done! What a runner");
    player.sees("Your best time!");
    let time = player.game().time();
    player.choose("Carry on");
    assert_eq!((player.level(), player.shell.page()), ("hub", None));
    for effect in [Effect::Step, Effect::Enter, Effect::Win] {
        assert!(player.heard.contains(&effect), "{effect:?}");
    }

    assert_eq!(player.kept.save.best_times["race"], time);
    let mut next_day = Player::at_title(player.kept.clone());
    next_day.choose("Continue");
    assert_eq!(next_day.game(), player.game());
    next_day.sees("★ 1 / 2");
}

#[test]
fn an_entrance_in_reach_names_its_level_and_the_button_of_the_device_in_use() {
    let mut player = Player::in_level("hub");
    player.hold(Key::KeyW, 20);
    player.wait(45);
    player.sees("E Play The Race");
    player.input(Input::PadConnected(PadStyle::Shapes));
    player.tap(Button::RightShoulder);
    player.sees("△ Play The Race");
}

#[test]
fn the_clock_waits_for_the_goal_card_and_the_key_that_closes_it_does_not_jump() {
    let mut player = Player::new(Start::Level("race".into()), Kept::default(), false);
    let before = player.game();
    player.wait(300);
    assert_eq!(player.game(), before);
    player.hold(Key::Space, 10);
    assert_eq!(
        (player.shell.page(), player.game().player().state()),
        (None, State::Stand)
    );
}

#[test]
fn a_lost_level_can_be_tried_again_from_its_very_start() {
    let mut player = in_the_race();
    let start = player.game();
    player.wait(9 * 30 + 45);
    player.sees("Never mind!");
    assert!(player.heard.contains(&Effect::Tick) && player.heard.contains(&Effect::Lose));
    player.choose("Try again");
    assert_eq!(player.game(), start);
    assert!(player.kept.save.best_times.is_empty());
}

#[test]
fn a_slower_win_leaves_the_best_time() {
    let mut player = Player::in_level("race");
    player.run_to_the_line();
    let best = player.kept.save.best_times.clone();
    player.choose("Play again");
    player.choose("Let's go!");
    player.wait(30);
    player.run_to_the_line();
    player.sees("Best 0:01");
    assert_eq!(player.kept.save.best_times, best);
    assert_eq!(player.kept.save.game, None);
}

#[test]
fn the_pause_page_goes_home_or_saves_and_leaves() {
    let mut player = in_the_race();
    player.tap(Key::Escape);
    player.choose("Go home");
    assert_eq!(
        (player.level(), player.game().progress().previous),
        ("hub", Some(LevelNumber(2)))
    );
    player.tap(Button::Start);
    player.choose("Save and leave");
    assert_eq!(player.shell.page(), Some(Page::Title));
    player.choose("Quit");
    assert!(player.has_quit);
    assert_eq!(
        player.kept.save.game.unwrap().1.previous,
        Some(LevelNumber(2))
    );
}

#[test]
fn a_new_game_asks_before_it_replaces_the_saved_one() {
    let mut kept = Kept::default();
    kept.save.game = Some((LevelNumber(3), Progress::seeded(5)));
    let mut player = Player::at_title(kept.clone());
    player.choose("New game");
    player.tap(Key::Enter);
    assert_eq!(
        (player.shell.page(), &player.kept),
        (Some(Page::Title), &kept)
    );
    player.tap(Key::Enter);
    player.choose("Yes, start again");
    assert_eq!(player.kept.save.game.unwrap().0, LevelNumber::HUB);
}

#[test]
fn winning_the_campaign_shows_the_ending_and_play_can_go_on() {
    let mut kept = Kept::default();
    kept.save.game = Some((LevelNumber(3), Progress::default()));
    let mut player = Player::at_title(kept);
    player.choose("Continue");
    player.choose("Let's go!");
    player.run_to_the_line();
    player.sees("The End");
    assert_eq!(player.shell.music().0, Some(Music::Tune(Tune::ENDING)));
    player.choose("Keep playing");
    assert_eq!(player.level(), "hub");
    assert!(
        player
            .kept
            .save
            .game
            .unwrap()
            .1
            .won
            .contains(LevelNumber(3))
    );
}

#[test]
fn losing_the_focus_or_the_gamepad_pauses_and_lets_go() {
    let cases = [
        (Control::from(Key::ArrowUp), Input::Focus(false)),
        (Button::Up.into(), Input::PadDisconnected),
    ];
    for (control, loss) in cases {
        let mut player = Player::in_level("hub");
        player.input(Input::Press(control));
        player.wait(3);
        player.input(loss);
        let paused = player.game();
        assert_ne!(paused.player().speed(), 0);
        player.wait(30);
        assert_eq!(
            (player.shell.page(), player.game()),
            (Some(Page::Pause), paused)
        );
        player.tap(Key::Escape);
        player.wait(2);
        assert_eq!(
            (player.shell.page(), player.game().player().speed()),
            (None, 0)
        );
    }
}

#[test]
fn a_quick_save_cannot_undo_a_win_of_the_saved_game() {
    let mut player = in_the_race();
    player.tap(Key::F5);
    player.run_to_the_line();
    player.choose("Carry on");
    player.tap(Key::F9);
    player.sees("from before your last win");
    assert_eq!(player.level(), "hub");
}

#[test]
fn a_reload_keeps_the_game_or_at_least_the_players_place_and_a_fault_keeps_the_old_level() {
    let mut player = Player::in_level("race");
    player.hold(Key::ArrowUp, 10);
    let before = player.game();
    player.shell.reload(edited("The Race", "The Dash"));
    assert_eq!(
        (player.shell.run().level().title.as_str(), player.game()),
        ("The Dash", before.clone())
    );

    for _ in 0..3 {
        player.shell.reload(edited("clock 8", "clokc 8"));
    }
    player.serve();
    player.sees("race.toml, line 9");
    assert_eq!((player.reports.len(), player.game()), (1, before.clone()));

    player.shell.reload(edited("clock 8", "clock 50"));
    assert_eq!(
        player.game().player().position(),
        before.player().position()
    );
    player.wait(1);
    player.sees("0:50");
    assert!(!player.words().concat().contains("race.toml"));
}

#[test]
fn a_level_that_cannot_be_built_is_reported_and_the_player_stays_at_home() {
    let mut player = Player::in_level("hub");
    player.shell.reload(edited("clock 8", "clokc 8"));
    player.hold(Key::ArrowUp, 20);
    player.wait(45);
    player.tap(Key::KeyE);
    player.wait(90);
    assert_eq!(
        (player.level(), player.game().exit(), player.reports.len()),
        ("hub", None, 1)
    );
}
