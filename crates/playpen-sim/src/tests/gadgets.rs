//! The effects of rules that hand the player things, send beams, stun, hold and pause.

use std::boxed::Box;
use std::vec;

use super::things::thing;
use super::yard::*;
use crate::body::State;
use crate::level::*;
use crate::world::{Event, Presence};

const PRESSING: Condition = Condition::Pressing(Button::Action);

fn these(ids: &[ObjectId]) -> Target {
    Target::Group(ids.to_vec())
}

fn beam(yard: &mut Yard, length: i32, bounces: u8) -> Play {
    yard.level.rules.rules.clear();
    yard.rule(None, &[PRESSING], &[Effect::Beam { length, bounces }]);
    let mut play = yard.play();
    play.run("1 triangle; 1 none");
    play
}

#[test]
fn a_press_fires_once_and_a_frame_rule_for_as_long_as_it_is_held() {
    let mut yard = Yard::new();
    let [once, again] = [1, 2].map(MessageId);
    yard.rule(None, &[PRESSING], &[Effect::Say(once)]);
    yard.rule(Some(Trigger::Frame), &[PRESSING], &[Effect::Say(again)]);
    let mut play = yard.play();
    play.run("2 circle; 5 triangle; 2 none");
    assert_eq!(
        [once, again].map(|message| play.saw(Event::Said(message))),
        [1, 5]
    );
}

#[test]
fn a_beam_strikes_the_first_object_within_its_length_and_not_through_a_wall() {
    let mut yard = Yard::new();
    let near = yard.add("", cube(300), place(20000, 724, 24300, 0));
    let far = yard.add("", cube(300), place(20000, 724, 26000, 0));
    let struck = |play: Play| [near, far].map(|id| play.saw(Event::Struck(id)));
    assert_eq!(struck(beam(&mut yard, 3900, 0)), [0, 0]);
    assert_eq!(struck(beam(&mut yard, 9000, 0)), [1, 0]);
    yard.wall([10, 22, 30, 23]);
    assert_eq!(struck(beam(&mut yard, 9000, 0)), [0, 0]);
}

#[test]
fn a_beam_leaves_a_wall_at_the_angle_that_it_came_at() {
    let mut yard = Yard::new();
    yard.wall([10, 22, 40, 23])
        .start(place(20000, STANDING, 20000, 512));
    let round_the_corner = yard.add("", cube(300), place(25056, 724, 20000, 0));
    let struck = |play: Play| play.saw(Event::Struck(round_the_corner));
    assert_eq!(struck(beam(&mut yard, 9000, 0)), 0);
    assert_eq!(struck(beam(&mut yard, 9000, 1)), 1);
    assert_eq!(struck(beam(&mut yard, 6000, 1)), 0);
}

#[test]
fn a_beam_bends_toward_a_character_that_is_nearly_ahead() {
    for (x, hits) in [(21500, 1), (24000, 0)] {
        let mut yard = Yard::new();
        let id = yard.add_npc("", Mind::default(), 0, place(x, 0, 23000, 0));
        assert_eq!(beam(&mut yard, 9000, 0).saw(Event::Struck(id)), hits);
    }
}

#[test]
fn a_stunned_chaser_stands_for_its_time_and_then_comes_on() {
    let mut yard = Yard::new();
    let mind = Mind {
        mode: Mode::Chase,
        ..Mind::default()
    };
    let id = yard.add_npc("chaser", mind, 0, place(20000, 0, 50000, 2048));
    yard.at_start(&[Effect::Stun(these(&[id]), 2)]);
    let mut play = yard.play();
    let z = play.run("1 none").get("chaser.z");
    assert_eq!(play.run("60 none").get("chaser.z"), z);
    assert!(play.run("5 none").get("chaser.z") < z);
}

#[test]
fn giving_takes_the_first_thing_that_is_not_being_thrown() {
    let mut yard = Yard::new();
    let pies = [0, 1].map(|_| yard.add("", thing(100, Flight::Splats), place(5000, 900, 5000, 0)));
    let empty_handed = Condition::Not(Box::new(Condition::Carrying(pies.to_vec())));
    yard.rule(
        Some(Trigger::Frame),
        &[empty_handed],
        &[Effect::Give(these(&pies))],
    );
    let mut play = yard.play();
    assert_eq!(play.run("2 none").game.player().carried(), Some(pies[0]));
    assert_eq!(
        play.run("1 triangle; 20 none").game.player().carried(),
        Some(pies[1])
    );
    let thrown = play.game.object(pies[0]);
    assert!(thrown.presence() == Presence::Flying && thrown.position().z > 21000);
}

#[test]
fn a_dropped_gadget_lies_at_the_players_feet() {
    let mut yard = Yard::new();
    let id = yard.add(
        "gadget",
        thing(100, Flight::Held),
        place(5000, 900, 5000, 0),
    );
    yard.at_start(&[Effect::Give(these(&[id]))]);
    yard.rule(None, &[PRESSING], &[Effect::Drop]);
    let mut play = yard.play();
    assert_eq!(
        play.run("2 none; 1 triangle; 60 none")
            .game
            .player()
            .carried(),
        None
    );
    assert_eq!(play.game.object(id).presence(), Presence::Placed);
    assert!((20000..21500).contains(&play.get("gadget.z")));
}

#[test]
fn a_player_held_at_a_place_stays_off_the_floor() {
    let mut yard = Yard::new();
    yard.at_start(&[Effect::HoldAt(place(9000, 200, 8000, 0))]);
    assert_eq!(
        yard.play().run("30 up").all(["x", "y", "z"]),
        [9000, 200, 8000]
    );
}

#[test]
fn a_pause_stops_the_player_and_the_clock_until_it_runs_out_or_jump_is_pressed() {
    let mut yard = Yard::new();
    yard.at_start(&[Effect::StartClock(9), Effect::Pause(5)]);
    let mut play = yard.play();
    assert_eq!(
        play.run("1 none; 150 up").all(["z", "clock"]),
        [20000, 2700]
    );
    assert_eq!(play.run("2 up").all(["z", "clock"]), [20170, 2680]);
    let mut play = yard.play();
    assert_eq!(play.run("9 none; 4 cross").get("clock"), 2670);
    assert_eq!(play.game.player().state(), State::Stand);
}

#[test]
fn freed_spots_can_be_drawn_again() {
    let places = |free: bool| {
        let mut yard = Yard::new();
        let spot = |x| Spot {
            position: v(x, 600, 5000),
            percent: 100,
            route: None,
        };
        yard.level.spot_groups = vec![vec![spot(1000), spot(2000)]];
        let id = yard.add("toy", cube(100), place(5000, 900, 5000, 0));
        let scatter = Effect::Scatter(these(&[id]), SpotGroupId(0));
        let between = if free {
            Effect::FreeSpots(SpotGroupId(0))
        } else {
            Effect::Drop
        };
        yard.at_start(&[scatter.clone(), between, scatter]);
        yard.play().run("1 none").get("toy.x")
    };
    assert_eq!([false, true].map(places), [2000, 1000]);
}

#[test]
fn each_piece_given_is_a_new_one_until_there_are_none_left() {
    for (given, held) in [(2, 2), (5, 3)] {
        let mut yard = Yard::new();
        yard.level.settings.campaign.pieces = 3;
        yard.at_start(&vec![Effect::GivePiece; given]);
        assert_eq!(
            yard.play()
                .run("1 none")
                .game
                .progress()
                .pieces
                .count_ones(),
            held
        );
    }
}
