//! Saves and settings that another window changes too, and that a kill must not lose.

use playpen_sim::level::LevelNumber;
use playpen_sim::{LevelSet, Progress, Ticks};

use crate::player::*;

fn save(change: impl FnOnce(&mut Progress)) -> Save {
    let mut progress = Progress::default();
    change(&mut progress);
    Save {
        game: Some((LevelNumber::HUB, progress)),
        ..Save::default()
    }
}

fn with_wins(levels: &[u8]) -> Save {
    save(|progress| progress.won = LevelSet(levels.iter().map(|level| 1 << level).sum()))
}

fn progress(save: &Save) -> &Progress {
    let (_, progress) = save.game.as_ref().unwrap();
    progress
}

fn wins(player: &Player) -> Vec<u8> {
    let won = progress(&player.kept.save).won;
    (0..64)
        .filter(|level| won.contains(LevelNumber(*level)))
        .collect()
}

fn at_title(save: Save) -> Player {
    Player::at_title(Kept {
        save,
        ..Kept::default()
    })
}

fn win_the_race_and_close(player: &mut Player) {
    player.go_to_the_race();
    player.choose("Let's go!");
    player.run_to_the_line();
    player.shell.close();
    player.serve();
}

#[test]
fn wins_and_times_from_both_windows_are_kept() {
    let mut player = at_title(with_wins(&[7]));
    player.choose("Continue");
    player.kept.save = with_wins(&[7, 8]);
    player.kept.save.best_times = [("last".into(), Ticks(500)), ("race".into(), Ticks(1))].into();
    let times = player.kept.save.best_times.clone();
    win_the_race_and_close(&mut player);
    assert_eq!(wins(&player), [2, 7, 8]);
    assert_eq!(player.kept.save.best_times, times);
}

#[test]
fn what_a_new_game_erased_elsewhere_is_not_brought_back() {
    let mut player = at_title(with_wins(&[7, 8]));
    player.choose("Continue");
    player.kept.save = with_wins(&[]);
    win_the_race_and_close(&mut player);
    assert_eq!(wins(&player), [2]);
}

#[test]
fn starting_again_erases_the_other_windows_wins_too_but_playing_a_first_game_does_not() {
    let mut player = at_title(with_wins(&[7]));
    player.kept.save = with_wins(&[7, 8]);
    player.choose("New game");
    player.choose("Yes, start again");
    assert_eq!(wins(&player), []);

    let mut player = at_title(Save::default());
    player.kept.save = with_wins(&[8]);
    player.choose("Play");
    assert_eq!(wins(&player), [8]);
}

#[test]
fn a_best_time_in_a_named_level_leaves_the_saved_game_as_another_window_made_it() {
    let mut player = Player::in_level("race");
    player.kept.save = with_wins(&[8]);
    player.run_to_the_line();
    assert_eq!(wins(&player), [8]);
    assert!(player.kept.save.best_times.contains_key("race"));
}

#[test]
fn the_title_takes_up_what_another_window_has_saved() {
    let mut player = at_title(Save::default());
    player.kept.save = with_wins(&[2]);
    player.input(Input::Focus(true));
    player.choose("Continue");
    player.sees("★ 1 / 2");
}

#[test]
fn each_win_keeps_its_reward_and_a_win_in_both_windows_has_one() {
    let winning = |level: u8, piece: u8| {
        save(|progress| {
            progress.won.insert(LevelNumber(level));
            progress.main_wins = 1;
            progress.pieces = 1 << piece;
            progress.find_keepsakes(LevelNumber(2), 1 << piece);
        })
    };
    let merged = |after: Save, pieces: u8| {
        let mut stored = winning(2, 0);
        SaveChange {
            before: save(|_| ()),
            after,
            pieces,
        }
        .apply(&mut stored);
        let progress = progress(&stored);
        (progress.main_wins, progress.pieces, progress.keepsakes())
    };
    assert_eq!(merged(winning(3, 2), 4), (2, 0b101, 2));
    assert_eq!(merged(winning(3, 0), 4), (2, 0b011, 1));
    assert_eq!(merged(winning(3, 0), 1), (2, 0b001, 1));
    assert_eq!(merged(winning(2, 2), 4), (1, 0b001, 2));
}

#[test]
fn an_option_changed_here_leaves_those_changed_elsewhere() {
    let mut player = Player::in_level("hub");
    player.kept.settings.music = 5;
    player
        .kept
        .settings
        .bindings
        .rebind(Action::Jump, Key::KeyJ.into());
    let mut wanted = player.kept.settings.clone();
    player.tap(Key::F11);
    wanted.fullscreen = true;
    assert_eq!(player.kept.settings, wanted);
}

#[test]
fn progress_within_a_level_is_stored_without_waiting_for_a_way_out() {
    let rule = "rules = [{ if = 'inside line', do = 'award 3' }]\nobjects = [{ kind = 'zone', name = 'line', at = 'b', size = [2, 4, 8] }]";
    let mut player = Player::at_title(Kept::default());
    player.choose("Play");
    player.shell.reload(edited(
        "objects = [{ size = [1, 2, 1], at = \"a\", entrance = \"race\" }]",
        rule,
    ));
    player.hold(Key::ArrowUp, 60);
    player.wait(30);
    assert!(player.reports.is_empty(), "{:?}", player.reports);
    assert!(progress(&player.kept.save).awarded >= 3);
}
