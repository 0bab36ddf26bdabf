//! Settings, bindings and sticks.

use glam::Vec2;
use playpen_render::{Look, Size};

use crate::player::*;

fn in_options() -> Player {
    let mut player = Player::in_level("hub");
    player.tap(Key::Escape);
    player.choose("Options");
    player
}

fn back_to_play(player: &mut Player) {
    while player.shell.page().is_some() {
        player.tap(Key::Escape);
    }
}

/// The greatest speed that a push of the stick gives, which is then taken back.
fn pushed(player: &mut Player, push: Vec2) -> i32 {
    player.input(Input::Stick(push));
    let fastest = (0..14).map(|_| {
        player.wait(1);
        player.game().player().speed()
    });
    let fastest = fastest.max().unwrap();
    player.hold(Key::Backspace, 8);
    fastest
}

#[test]
fn each_option_changes_and_is_kept() {
    let mut player = in_options();
    let loud = player.shell.music().1;
    for key in [
        Key::ArrowLeft,
        Key::ArrowLeft,
        Key::Enter,
        Key::Enter,
        Key::ArrowRight,
        Key::ArrowLeft,
    ] {
        player.tap(key);
        player.tap(Key::ArrowDown);
    }
    let Settings {
        music,
        sounds,
        picture,
        fullscreen,
        dead_zone,
        stick_range,
        ..
    } = player.kept.settings;
    assert_eq!(
        (music, sounds, picture, fullscreen, dead_zone, stick_range),
        (65, 85, Look::Dithered, true, 20, 80)
    );
    assert!(
        player.shell.music().1.music < loud.music && player.shell.music().1.effects < loud.effects
    );
    assert_eq!(player.shell.view().look, Look::Dithered);
    player.tap(Key::F11);
    assert!(!player.kept.settings.fullscreen);
}

#[test]
fn a_held_stick_repeats_until_the_slider_ends() {
    let mut player = in_options();
    player.input(Input::Stick(Vec2::NEG_X));
    player.wait(5);
    assert_eq!(player.kept.settings.music, 65);
    player.wait(90);
    assert_eq!(
        (player.kept.settings.music, player.shell.music().1.music),
        (0, 0.0)
    );
}

#[test]
fn the_pointer_chooses_rows_at_any_size() {
    for size in [Size::new(640, 360), Size::new(1000, 2000)] {
        let mut player = Player::in_level("hub");
        player.input(Input::Resized(size));
        player.tap(Key::Escape);
        let opened = (0..size.height()).step_by(8).rev().find_map(|y| {
            player.input(Input::Pointer(Vec2::new(
                size.width() as f32 / 2.0,
                y as f32,
            )));
            player.input(Input::Click);
            player.shell.page().filter(|page| *page != Page::Pause)
        });
        assert_eq!((player.has_quit, opened), (true, Some(Page::Options)));
    }
}

#[test]
fn a_rebound_key_works_is_shown_and_swaps_with_the_action_that_had_it() {
    let mut player = in_options();
    player.down_and_enter(6);
    player.down_and_enter(4);
    player.sees("Press a key");
    player.tap(Key::KeyP);
    let bindings = &player.kept.settings.bindings;
    assert_eq!(bindings.action(Key::KeyP.into()), Some(Action::Jump));
    assert_eq!(bindings.action(Key::Space.into()), Some(Action::Pause));
    back_to_play(&mut player);
    player.sees("P Jump");
    player.hold(Key::KeyP, 15);
    assert!(player.heard.contains(&Effect::Jump));
}

#[test]
fn a_button_is_rebound_from_the_gamepad_and_all_can_be_put_back() {
    let mut player = in_options();
    player.down_and_enter(7);
    (0..4).for_each(|_| player.tap(Button::Down));
    player.tap(Button::South);
    player.tap(Key::Escape);
    assert_eq!(
        (player.shell.page(), &player.kept),
        (Some(Page::Controls(Device::Gamepad)), &Kept::default())
    );
    player.tap(Button::South);
    player.tap(Button::East);
    let action =
        |player: &Player, button: Button| player.kept.settings.bindings.action(button.into());
    assert_eq!(
        [
            action(&player, Button::East),
            action(&player, Button::South)
        ],
        [Some(Action::Jump), Some(Action::Grab)]
    );
    (0..6).for_each(|_| player.tap(Button::Up));
    player.sees("Put them all back");
    player.tap(Button::South);
    assert_eq!(player.kept, Kept::default());
}

#[test]
fn a_round_stick_reaches_a_full_run_in_every_direction() {
    let mut player = Player::in_level("hub");
    for degrees in (0..360).step_by(3) {
        let push = Vec2::from_angle((degrees as f32).to_radians()) * 0.86;
        assert_eq!(pushed(&mut player, push), 17, "{degrees}°");
    }
}

#[test]
fn a_stick_does_nothing_in_its_dead_zone_and_walks_half_way_out() {
    let mut player = Player::in_level("hub");
    let speeds = [0.14, 0.5, 0.8].map(|push| pushed(&mut player, Vec2::NEG_Y * push));
    assert_eq!(speeds, [0, 8, 16]);
}
