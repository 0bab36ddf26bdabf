//! The follow camera, and the rooms' own.

use super::yard::*;
use crate::level::*;
use crate::world::Event;

const EYE: [&str; 3] = ["eye_x", "eye_y", "eye_z"];

fn unpinned(yard: &Yard) -> Play {
    let mut play = yard.play();
    play.game.pin_camera(None);
    play
}

/// Fitted.
#[test]
fn turning_round_and_running_at_the_camera() {
    let mut play = unpinned(Yard::new().start(place(5239, STANDING, 18812, 3165)));
    play.game.reset_camera(&play.level, Some(1600));
    assert_eq!(play.run("9 none").all(EYE), [9301, -1589, 18229]);
    let rows = play.watch("17 down", |play| {
        play.all(["x", "z", "heading", "eye_x", "eye_z", "look_x", "look_z"])
    });
    assert_eq!(rows[6], [5239, 18812, 189, 9301, 18229, 5239, 18812]);
    assert_eq!(rows[7], [5239, 18812, 349, 9290, 18224, 5239, 18813]);
    assert_eq!(rows[11], [5751, 19216, 989, 9374, 18263, 5510, 19040]);
    assert_eq!(rows[16], [6586, 19094, 1163, 9753, 18242, 6280, 19090]);
}

#[test]
fn the_stick_is_turned_by_the_last_frames_camera() {
    let mut play = unpinned(&Yard::new());
    play.run("12 right");
    let camera = play.get("camera");
    assert_eq!(play.run("1 right").get("wanted"), camera + 1024);
    assert_ne!(play.get("camera"), camera);
}

#[test]
fn the_eye_keeps_within_its_farthest_distance_and_the_look_at_point_leads() {
    let mut play = unpinned(&Yard::new());
    let behind = play.watch("90 up", |play| play.get("z") - play.get("eye_z"));
    // A unit vector is up to 0.8% too long.
    assert!((4800..=4838).contains(behind.iter().max().unwrap()));
    assert_eq!(play.get("lead"), 150 * 17);
}

#[test]
fn the_eye_orbits_to_the_back_of_a_player_who_has_stopped() {
    let mut play = unpinned(&Yard::new());
    play.run("8 right; 250 none");
    assert!(
        (play.get("camera") - play.get("heading")).abs() < 16,
        "{:?}",
        play.all(["camera", "heading"])
    );
    assert_eq!(
        sequence(&play.watch("20 none", |play| play.all(EYE))).len(),
        1
    );
}

#[test]
fn the_reset_puts_the_eye_behind_or_closer_or_in_front() {
    let eye_z = |wall: u32| {
        let mut play = unpinned(Yard::new().wall([0, wall, 72, wall + 1]));
        play.put(place(30000, STANDING, 20000, 0))
            .run("1 r1")
            .get("eye_z")
    };
    assert_eq!(
        [eye_z(10), eye_z(16), eye_z(18)],
        [20000 - 4096, 20000 - 2048, 20000 + 4096]
    );
}

#[test]
fn a_glance_turns_the_view_and_the_stick_for_84_frames() {
    let mut play = unpinned(&Yard::new());
    let headings = play.trace("1 r2; 100 none", "camera");
    assert_eq!(
        headings.iter().filter(|heading| **heading != 0).count() + 1,
        84
    );
    assert!((341..=360).contains(headings.iter().max().unwrap()));
    assert!(play.run("1 l2; 20 none").get("camera") > 2048);
}

#[test]
fn an_eye_in_the_solid_is_rescued() {
    let mut play = unpinned(Yard::new().wall([22, 0, 30, 72]));
    play.set("eye_x", 23000).set("eye_z", 19000).run("1 up");
    assert!(play.level.grid.is_open(play.game.camera().eye()));
    assert_eq!(play.all(["eye_x", "eye_z"]), [20000 + 2048, 20000]);
}

#[test]
fn a_feeler_keeps_the_eye_off_a_wall() {
    let run = |wall| {
        unpinned(Yard::new().wall([wall, 0, 22, 72]))
            .aim(0)
            .run("60 up")
            .get("eye_x")
    };
    assert_eq!(run(21), 20000);
    assert!(run(20) < 19800);
}

#[test]
fn the_eye_comes_down_under_a_low_ceiling() {
    let mut play = unpinned(Yard::new().spans([0, 24, 72, 72], &[Span::level(FLOOR, -768)]));
    assert!(play.run("120 up").get("eye_y") > -768);
}

#[test]
fn something_in_the_line_of_sight_pushes_the_eye_aside() {
    let mut yard = Yard::new();
    yard.add(
        "",
        boxed([-300, -4000, -300], [300, 0, 300]),
        place(20000, FLOOR, 18000, 300),
    );
    let mut play = unpinned(&yard);
    play.set("eye_x", 20000).set("eye_z", 15904).aim(0);
    assert_ne!(play.run("6 up").get("eye_x"), 20000);
}

#[test]
fn the_eye_dodges_a_player_who_runs_at_it() {
    let mut play = unpinned(&Yard::new());
    play.put(place(20000, STANDING, 17500, 2048)).aim(2048);
    assert!((play.run("8 up").get("eye_x") - 20000).abs() > 500);
}

#[test]
fn entering_a_room_selects_its_camera_once() {
    let mut yard = Yard::new();
    let far = yard.split_at(21000);
    yard.level.rooms[far].camera = Some(RoomCamera::Follow(Some(200)));
    let mut play = yard.play();
    assert_eq!(
        play.run("7 up").all(["camera_height", "eye_y"]),
        [200, -189]
    );
    play.run("30 down; 40 up");
    assert_eq!(
        (play.saw(Event::Entered(far)), play.saw(Event::Cut)),
        (2, 1)
    );
}

#[test]
fn a_post_camera_stays_put_and_watches() {
    let mut yard = Yard::new();
    yard.level.rooms[0].camera = Some(RoomCamera::Post(v(25000, -2000, 25000)));
    let mut play = yard.play();
    play.run("20 up; 1 r1; 20 none");
    assert_eq!(play.all(EYE), [25000, -2000, 25000]);
    assert_eq!(play.all(["look_x", "look_y"]), [20000, STANDING]);
    assert_eq!(play.get("z") - play.get("look_z"), 1);
}
