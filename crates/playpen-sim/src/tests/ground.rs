//! Standing, turning, running, sliding, bumping and climbing.

use super::yard::*;
use crate::body::State;
use crate::level::*;
use crate::world::{Event, Progress};

#[test]
fn the_first_frame_from_a_standstill_only_changes_the_state() {
    let mut play = Yard::new().play();
    assert_eq!(
        play.watch("2 up", |play| play.all(["state", "z"])),
        [[2, 20000], [2, 20170]]
    );
}

#[test]
fn the_step_comes_before_the_turn() {
    let mut play = Yard::new().play();
    play.run("1 up; 1 right");
    assert_eq!(play.all(["x", "z", "heading"]), [20000, 20170, 160]);
}

#[test]
fn a_step_rounds_toward_zero_so_opposite_runs_are_equal() {
    let travel = |heading| {
        let mut play = Yard::new()
            .start(place(20000, STANDING, 20000, heading))
            .play();
        play.run("11 up").all(["x", "z"]).map(|c| c - 20000)
    };
    assert_eq!((travel(512), travel(2560)), ([1200, 1200], [-1200, -1200]));
}

#[test]
fn a_half_turn_keeps_its_sign_and_is_acted_on_the_spot() {
    let mut right = Yard::new().play();
    assert_eq!(
        right.watch("2 down", |play| play.all(["heading", "clip", "speed"])),
        [[160, 64, 0], [320, 64, 0]]
    );
    let mut left = Yard::new()
        .start(place(20000, STANDING, 20000, 2048))
        .play();
    assert_eq!(left.run("1 down").all(["heading", "clip"]), [1888, 63]);
}

#[test]
fn letting_go_stops_a_turn_at_once_and_asks_for_the_idle() {
    assert_eq!(
        Yard::new()
            .play()
            .run("2 down; 3 none")
            .all(["heading", "clip"]),
        [320, 0]
    );
}

#[test]
fn a_light_push_turns_without_a_step() {
    let mut play = Yard::new().play();
    assert_eq!(
        play.run("9 stick=28,0").all(["x", "z", "heading", "state"]),
        [20000, 20000, 1024, 0]
    );
}

#[test]
fn the_walk_button_and_a_partial_push_walk() {
    assert_eq!(
        Yard::new().play().run("2 up+square").all(["state", "z"]),
        [1, 20080]
    );
    assert_eq!(
        Yard::new()
            .play()
            .run("2 stick=0,-100")
            .all(["state", "speed"]),
        [1, 12]
    );
}

#[test]
fn a_longer_frame_takes_a_longer_step_and_turn() {
    assert_eq!(
        Yard::new()
            .play()
            .run("1 up; 1 right+dt=20")
            .all(["z", "heading"]),
        [20340, 320]
    );
}

#[test]
fn a_slow_character_turns_46_running_and_69_on_the_spot() {
    for number in [6, 34] {
        let mut yard = Yard::new();
        yard.level.characters[0].motion = Motion::of(number);
        assert_eq!(yard.play().trace("2 right", "heading"), [46, 92]);
        assert_eq!(yard.play().trace("2 down", "heading"), [69, 138]);
    }
}

#[test]
fn a_slide_keeps_full_speed_and_the_heading() {
    let mut play = Yard::new()
        .wall([12, 0, 13, 64])
        .start(place(11800, STANDING, 19403, 536))
        .play();
    assert_eq!(play.run("2 up").steps("3 up", "z"), [170; 3]);
    assert_eq!(play.all(["x", "heading", "state"]), [11924, 536, 2]);
}

#[test]
fn a_face_is_head_on_under_384_and_for_the_dog_under_220() {
    let slides = |motion, heading| {
        let mut yard = Yard::new();
        yard.level.characters[0].motion = motion;
        let mut play = yard
            .wall([0, 22, 72, 23])
            .start(place(20000, STANDING, 21000, heading))
            .play();
        !play.trace("20 up", "state").contains(&9)
    };
    assert_eq!(
        [slides(Motion::CHILD, 370), slides(Motion::CHILD, 400)],
        [false, true]
    );
    assert_eq!(
        [slides(Motion::DOG, 205), slides(Motion::DOG, 235)],
        [false, true]
    );
}

#[test]
fn a_run_into_a_wall_bumps_once_and_then_stands() {
    let mut play = Yard::new().wall([0, 21, 72, 22]).play();
    assert_eq!(
        runs(&play.trace("60 up", "state")),
        [(2, 8), (9, 13), (0, 39)]
    );
}

#[test]
fn a_walk_into_a_wall_does_not_bump() {
    let mut play = Yard::new().wall([0, 21, 72, 22]).play();
    assert_eq!(sequence(&play.trace("40 up+square", "state")), [1, 0]);
}

#[test]
fn a_bump_ignores_the_stick_up_to_and_including_its_last_frame() {
    let mut play = Yard::new().wall([0, 21, 72, 22]).play();
    let rows = play
        .run("9 up")
        .watch("14 down", |play| play.all(["state", "heading"]));
    assert_eq!(rows[11..], [[9, 0], [0, 0], [0, 160]]);
}

#[test]
fn running_into_a_harmful_fixture_hurts_once() {
    let mut yard = Yard::new();
    yard.add(
        "",
        Template {
            damage: 10,
            ..boxed([-900, -2000, -300], [900, 0, 300])
        },
        place(20000, FLOOR, 22000, 0),
    );
    assert_eq!(yard.play().run("60 up").all(["health", "state"]), [245, 0]);
}

#[test]
fn the_rise_picks_the_climbing_clip_and_one_frame_of_standing_follows() {
    for (rise, clip) in [
        (128, 9),
        (384, 9),
        (512, 10),
        (640, 11),
        (768, 12),
        (896, 13),
        (1024, 14),
    ] {
        let mut play = Yard::new().ledge([0, 21, 72, 30], FLOOR - rise).play();
        let rows = play.watch("30 up", |play| play.all(["state", "clip"]));
        assert_eq!(
            runs(&rows)[2..4],
            [([6, clip], 15), ([0, 0], 1)],
            "rise {rise}"
        );
        assert_eq!(
            play.all(["y", "floor", "state"]),
            [STANDING - rise, FLOOR - rise, 2]
        );
    }
}

#[test]
fn a_rise_over_1033_is_a_wall() {
    let mut play = Yard::new().ledge([0, 21, 72, 30], FLOOR - 1152).play();
    assert_eq!(sequence(&play.trace("30 up", "state")), [2, 9, 0]);
}

#[test]
fn a_climb_snaps_to_the_face_and_turns_square_to_it() {
    let mut play = Yard::new()
        .ledge([0, 21, 72, 30], 512)
        .start(place(20000, STANDING, 21200, 200))
        .play();
    assert_eq!(
        play.run("1 up").all(["state", "z", "wanted"]),
        [6, 21504 - 250, 0]
    );
}

#[test]
fn a_box_is_climbed_from_a_standstill_if_it_is_climbable() {
    for (climbable, y) in [(true, STANDING - 500), (false, STANDING)] {
        let mut yard = Yard::new();
        let id = yard.add(
            "",
            Template {
                climbable,
                ..boxed([-900, -500, -900], [900, 0, 900])
            },
            place(20000, FLOOR, 21200, 0),
        );
        let mut play = yard.play();
        assert_eq!(play.run("1 up; 20 none").get("y"), y);
        assert_eq!(play.game.player().standing_on(), climbable.then_some(id));
    }
}

#[test]
fn a_room_or_a_level_can_forbid_a_climb() {
    let mut yard = Yard::new();
    yard.ledge([0, 21, 72, 30], 0).level.settings.tallest_climb = Clip::CLIMB_5;
    assert_eq!(yard.play().run("40 up").get("y"), STANDING);
    yard.ledge([0, 21, 72, 30], 512).level.rooms[0].no_climbing = true;
    assert_eq!(yard.play().run("40 up").get("y"), STANDING);
}

#[test]
fn a_drop_within_the_step_limit_is_stepped_down() {
    let mut play = Yard::new().ledge([0, 21, 72, 30], FLOOR + 256).play();
    assert_eq!(sequence(&play.trace("20 up", "state")), [2]);
    assert_eq!(play.get("y"), STANDING + 256);
}

#[test]
fn a_slope_is_followed_up_and_down() {
    let mut yard = Yard::new();
    // A rise of a quarter along z.
    yard.floor_normals.push(v(0, -3974, -993));
    yard.spans(
        [0, 21, 72, 22],
        &[Span {
            floor_normal: 1,
            ..Span::level(FLOOR, CEILING)
        }],
    )
    .ledge([0, 22, 72, 40], FLOOR - 256);
    let mut play = yard.play();
    assert_eq!(sequence(&play.trace("25 up", "state")), [2]);
    assert_eq!(play.get("y"), STANDING - 256);
    assert_eq!(
        play.aim(2048).run("50 up").all(["y", "state"]),
        [STANDING, 2]
    );
}

#[test]
fn a_diagonal_wall_is_slid_along() {
    let mut yard = Yard::new();
    for cell in 18..30 {
        let open = Span {
            half: Some(Half::AlongX),
            ..Span::level(FLOOR, CEILING)
        };
        yard.wall([0, cell + 2, cell, cell + 3])
            .spans([cell, cell + 2, cell + 1, cell + 3], &[open]);
    }
    let mut play = yard.play();
    assert_eq!(sequence(&play.trace("40 up", "state")), [2]);
    assert_eq!(
        (play.steps("2 up", "x"), play.get("heading")),
        ([120, 120].into(), 0)
    );
}

#[test]
fn a_body_keeps_to_its_own_storey() {
    let mut yard = Yard::new();
    yard.spans(
        [0, 21, 72, 40],
        &[Span::level(FLOOR, -2048), Span::level(-2304, CEILING)],
    );
    assert_eq!(yard.play().run("20 up").all(["y", "z"]), [STANDING, 23230]);
    assert_eq!(
        yard.play()
            .put(place(20000, -2549, 23000, 0))
            .run("20 up")
            .all(["y", "floor"]),
        [-2549, -2304]
    );
}

#[test]
fn a_put_takes_the_floor_under_it() {
    let mut play = Yard::new().ledge([30, 0, 40, 72], -2048).play();
    play.put(place(35000, -2293, 20000, 0));
    assert_eq!(sequence(&play.trace("20 up", "y")), [-2293]);
}

/// Measured.
#[test]
fn held_in_place_the_heading_is_kept_near_the_cameras() {
    let mut play = Yard::new().at_start(&[Effect::Hold(true)]).play();
    play.run("1 none")
        .put(place(31189, -1750, 8141, 2048))
        .aim(1024);
    assert_eq!(
        play.trace("5 none", "heading"),
        [1888, 1728, 1568, 1536, 1536]
    );
    assert_eq!(
        play.run("9 up; 1 cross; 20 none").all(["x", "y", "z"]),
        [31189, -1750, 8141]
    );
}

#[test]
fn a_run_onto_a_slippery_floor_skids_and_hurts_but_a_walk_does_not() {
    let mut yard = Yard::new();
    yard.spans(
        [0, 21, 72, 23],
        &[Span {
            surface: Surface::SLIPPERY,
            ..Span::level(FLOOR, CEILING)
        }],
    );
    let mut play = yard.play();
    assert_eq!(
        sequence(&play.trace("12 up; 60 none", "state")),
        [2, 3, 17, 18, 0]
    );
    assert_eq!(play.get("health"), 250);
    assert_eq!(
        yard.play().run("60 up+square").all(["state", "health"]),
        [1, 255]
    );
}

#[test]
fn each_of_the_players_footsteps_draws_a_random_number() {
    let mut play = Yard::new().play();
    play.run("17 up+square");
    let mut expected = Progress::default().random;
    (0..2).for_each(|_| _ = expected.draw());
    assert_eq!(
        play.saw(Event::Footstep(play.level.player_object(), Surface(0))),
        2
    );
    assert_eq!(play.game.progress().random, expected);
}

#[test]
fn a_monster_bites_and_roars_with_the_buttons_for_things() {
    let mut yard = Yard::new();
    yard.level.characters[0].motion = Motion::of(9);
    animate(&mut yard.level, 0, Clip::BITE, 0, &still(5));
    let states = yard.play().watch("1 triangle; 11 none; 1 circle", |play| {
        play.game.player().state()
    });
    assert_eq!(
        runs(&states),
        [(State::Bite, 10), (State::Stand, 2), (State::Roar, 1)]
    );
}

#[test]
fn a_slow_character_that_stands_blocked_turns_at_its_rate_on_the_spot() {
    let mut yard = Yard::new();
    yard.level.characters[0].motion = Motion::DOG;
    let mut play = yard
        .wall([0, 20, 72, 21])
        .start(place(20000, STANDING, 20200, 0))
        .play();
    assert_eq!(play.trace("3 right", "heading"), [69, 138, 207]);
}
