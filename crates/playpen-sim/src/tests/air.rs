//! Jumping, falling, landing and floating.

use super::yard::*;
use crate::level::*;

const TAPPED_JUMP: [i32; 13] = [-146, -124, -102, -80, -58, -36, -15, 7, 29, 51, 73, 95, 117];

/// Measured.
#[test]
fn a_standing_jump_leaves_on_the_step_that_the_crouch_gives_way() {
    let mut play = Yard::new().play();
    assert_eq!(
        play.run("1 cross; 9 none").all(["clip", "y", "airborne"]),
        [5, 814, 0]
    );
    assert_eq!(play.steps("13 none", "y"), TAPPED_JUMP);
}

/// Fitted.
#[test]
fn the_landing_frame_does_not_move_and_the_landing_clip_brings_the_body_down() {
    let mut play = Yard::new().play();
    let rows = play
        .run("1 cross; 20 none")
        .watch("4 none", |play| play.all(["y", "state"]));
    assert_eq!(rows, [[508, 5], [625, 5], [625, 10], [STANDING, 10]]);
}

#[test]
fn a_joint_below_the_body_box_lands_the_body_sooner() {
    let mut yard = Yard::new();
    yard.level.characters[0].skeleton.parts.push(Part {
        parent: Some(1),
        offset: v(0, 599, 0),
        ..Part::default()
    });
    let rows = yard
        .play()
        .run("1 cross; 20 none")
        .watch("2 none", |play| play.all(["y", "state"]));
    assert_eq!(rows, [[508, 5], [508, 10]]);
}

#[test]
fn a_running_jump_has_no_crouch_and_is_in_the_air_on_the_frame_after_the_press() {
    let mut play = Yard::new().play();
    assert_eq!(
        play.run("2 up; 1 up+cross").all(["clip", "y", "vz"]),
        [41, STANDING, 680]
    );
    assert_eq!(play.steps("2 up", "y"), TAPPED_JUMP[..2]);
}

#[test]
fn a_walking_jump_crouches_and_goes_twelve_times_its_speed() {
    assert_eq!(
        Yard::new()
            .play()
            .run("2 up+square; 1 up+square+cross")
            .all(["clip", "vz"]),
        [5, 96]
    );
}

#[test]
fn the_launch_is_along_the_heading_before_the_press_frames_turn() {
    let mut play = Yard::new().play();
    assert_eq!(
        play.run("2 up; 1 right+cross").all(["vx", "vz", "heading"]),
        [0, 680, 160]
    );
}

#[test]
fn the_heading_holds_from_the_press_until_standing_again() {
    let mut play = Yard::new().play();
    let rows = play
        .run("2 up; 1 right+cross")
        .watch("22 right", |play| play.all(["state", "heading"]));
    assert_eq!(sequence(&rows), [[5, 160], [10, 160], [0, 160], [2, 320]]);
}

#[test]
fn a_full_stick_just_after_a_landing_runs_and_does_not_turn_in_place() {
    let mut play = Yard::new().play();
    let clips = play.run("1 cross; 25 none").trace("9 right", "clip");
    assert_eq!(sequence(&clips), [8, 0, 3]);
}

/// Fitted, but for the two steps that went unrecorded.
#[test]
fn holding_the_button_lifts_for_a_quarter_second_and_the_stick_pushes_the_jump_on() {
    let mut play = Yard::new()
        .start(place(20000, STANDING, 20000, 1024))
        .play();
    let steps = play.run("1 up; 1 up+cross").steps("14 up+cross; 2 up", "x");
    assert_eq!(
        steps,
        [
            111, 122, 132, 142, 152, 160, 168, 156, 180, 186, 190, 195, 200, 204, 207, 210
        ]
    );
}

#[test]
fn the_lift_cannot_be_had_again_once_let_go() {
    let mut play = Yard::new().play();
    assert_eq!(
        play.run("1 up; 1 up+cross").steps("1 none; 2 cross", "y"),
        TAPPED_JUMP[..3]
    );
}

#[test]
fn the_sideways_push_is_halved() {
    assert_eq!(
        Yard::new()
            .play()
            .run("1 cross; 9 none; 1 up+right")
            .all(["vx", "vz"]),
        [60, 120]
    );
}

#[test]
fn a_jump_at_a_shelfs_edge_leaves_from_its_height() {
    let mut play = Yard::new()
        .ledge([0, 0, 72, 20], -2048)
        .start(place(20000, -2293, 20400, 0))
        .play();
    assert_eq!(
        play.run("1 up; 1 up+cross; 1 up").all(["state", "y"]),
        [5, -2293 - 146]
    );
}

#[test]
fn walking_off_an_edge_falls_with_forty_times_the_speed() {
    let mut play = Yard::new()
        .ledge([0, 0, 72, 20], 640)
        .start(place(20000, 395, 20400, 0))
        .play();
    assert_eq!(play.run("2 up").all(["state", "vy", "vz"]), [4, 0, 680]);
}

/// Fitted.
#[test]
fn a_landing_hurts_from_an_air_time_of_193() {
    for (air_time, health) in [(192, 255), (193, 250)] {
        let mut play = Yard::new().play();
        play.run("1 cross; 22 none").set("air_time", air_time - 10);
        assert_eq!(
            play.run("1 none").all(["state", "air_time", "health"]),
            [10, air_time, health]
        );
    }
}

#[test]
fn rising_beside_a_wall_near_the_launch_keeps_the_jump() {
    let mut play = Yard::new()
        .wall([0, 20, 72, 21])
        .start(place(20000, STANDING, 20200, 0))
        .play();
    assert_eq!(
        play.run("1 cross; 9 none").steps("6 up", "y"),
        TAPPED_JUMP[..6]
    );
}

#[test]
fn a_ceiling_ends_the_rise() {
    let mut play = Yard::new()
        .spans([0, 0, 72, 72], &[Span::level(FLOOR, -128)])
        .play();
    let top = play
        .trace("1 cross; 30 none", "y")
        .into_iter()
        .min()
        .unwrap();
    assert_eq!((top, play.get("y")), (668, STANDING));
}

#[test]
fn a_jump_lands_on_an_objects_top() {
    let mut yard = Yard::new();
    let id = yard.add(
        "",
        boxed([-2000, -300, -2000], [2000, 0, 2000]),
        place(20000, FLOOR, 23400, 0),
    );
    let mut play = yard.play();
    assert_eq!(
        play.run("1 up; 16 up+cross; 20 none").all(["y", "floor"]),
        [STANDING - 300, FLOOR - 300]
    );
    assert_eq!(play.game.player().standing_on(), Some(id));
    assert_eq!(sequence(&play.trace("60 up", "state")), [2, 4, 10, 0, 2]);
}

/// Measured.
#[test]
fn floating_rises_and_sinks_by_40_a_frame() {
    let mut play = Yard::new().at_start(&[Effect::Float(true)]).play();
    play.run("1 none").put(place(20000, 153, 20000, 0));
    assert_eq!(play.run("20 cross").all(["y", "state"]), [-647, 21]);
    assert_eq!(play.steps("3 circle", "y"), [40; 3]);
}

#[test]
fn floating_moves_at_half_speed_bobs_at_rest_and_stops_at_walls() {
    let mut play = Yard::new()
        .wall([0, 22, 72, 23])
        .at_start(&[Effect::Float(true)])
        .play();
    assert_eq!(play.run("1 none; 30 cross").steps("2 up", "z"), [80, 80]);
    let heights = play.trace("121 none", "y");
    assert_eq!(
        heights.iter().max().unwrap() - heights.iter().min().unwrap(),
        511
    );
    assert!((22100..22528 - 250).contains(&play.run("60 up").get("z")));
}
