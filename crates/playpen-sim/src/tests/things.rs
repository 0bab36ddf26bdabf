//! Picking up, carrying, putting down, throwing and stacking.

use psx_math::{ONE, Vec3};

use super::yard::*;
use crate::behaviour;
use crate::level::*;
use crate::time::Ticks;
use crate::world::{Event, Frame, Presence};

pub const PICK_UP: &str = "1 circle; 26 none";

pub fn thing(half: i32, flight: Flight) -> Template {
    Template {
        thing: Some(Thing {
            flight,
            bounce: 2000,
            fetched: false,
        }),
        climbable: true,
        ..cube(half)
    }
}

/// A yard with a thing called `toy` just ahead of the player.
fn with_toy(half: i32, flight: Flight) -> (Yard, ObjectId) {
    let mut yard = Yard::new();
    let toy = yard.add(
        "toy",
        thing(half, flight),
        place(20000, FLOOR - half, 20400 + half, 0),
    );
    (yard, toy)
}

fn let_fall(play: &mut Play, id: ObjectId, way: Vec3) {
    let (level, world) = (&play.level, &mut play.game.world);
    behaviour::let_fall(
        &mut Frame {
            level,
            world,

            dt: Ticks::FRAME,
        },
        id,
        way,
    );
}

#[test]
fn a_thing_is_taken_at_the_grab_cue_and_held_between_the_hands() {
    let (yard, toy) = with_toy(200, Flight::Bounces);
    let mut play = yard.play();
    assert_eq!(play.reach().portable, Some(toy));
    assert_eq!(
        runs(&play.trace(PICK_UP, "toy.presence")),
        [(1, 12), (2, 15)]
    );
    assert_eq!(
        play.all(["toy.x", "toy.y", "toy.z"]),
        [20000, STANDING - 200, 20000 + 250 + 200]
    );
    assert_eq!(
        play.all(["state", "track0_clip", "track1_clip"]),
        [0, 0, 19]
    );
    assert_eq!(play.game.player().bounds().hi.z, 650);
}

#[test]
fn only_what_is_in_front_is_touched_and_the_nearest_wins() {
    let (mut yard, toy) = with_toy(200, Flight::Bounces);
    let nearer = yard.add("", thing(100, Flight::Bounces), place(20450, 924, 20100, 0));
    let reach = |heading| {
        let mut play = yard.play();
        play.put(place(20000, STANDING, 20000, heading))
            .reach()
            .portable
    };
    assert_eq!(
        [reach(0), reach(3600), reach(2560)],
        [Some(nearer), Some(toy), None]
    );
}

#[test]
fn a_carried_thing_stops_the_body_short_of_a_wall_and_limits_its_climbs() {
    let (mut yard, _) = with_toy(200, Flight::Bounces);
    let mut play = yard.ledge([0, 23, 72, 30], FLOOR - 640).play();
    assert_eq!(
        play.run(PICK_UP).run("60 up").all(["y", "z"]),
        [STANDING, 22890]
    );
    let mut play = yard.ledge([0, 23, 72, 30], FLOOR - 512).play();
    assert_eq!(play.run(PICK_UP).run("50 up").get("y"), STANDING - 512);
}

/// Measured: vy is −653.
#[test]
fn a_throw_leaves_at_its_cue_while_the_base_plays_on_and_locks_the_jump() {
    let (yard, toy) = with_toy(200, Flight::Bounces);
    let mut play = yard.play();
    assert_eq!(
        play.run(PICK_UP)
            .run("1 triangle; 12 none")
            .all(["toy.presence", "clip", "track1_clip"]),
        [2, 0, 26]
    );
    // Its first step, with a frame of gravity, comes in the frame of the release.
    assert_eq!(
        play.run("1 none")
            .game
            .world
            .flights
            .records
            .iter()
            .find(|record| record.thing == toy)
            .map(|record| record.velocity),
        Some(v(0, -653 + 130, 1737))
    );
    assert_eq!(play.run("27 none; 1 cross").get("state"), 0);
    assert_eq!(play.run("1 none; 1 cross").get("state"), 5);
}

#[test]
fn a_thrown_thing_bounces_off_a_wall_and_comes_to_rest_on_the_floor() {
    let (mut yard, toy) = with_toy(200, Flight::Bounces);
    let mut play = yard.wall([0, 22, 72, 23]).play();
    let path = play.run(PICK_UP).trace("1 triangle; 90 none", "toy.z");
    assert!(
        path.iter()
            .max()
            .is_some_and(|far| (22000..22528).contains(far) && far > path.last().unwrap())
    );
    assert_eq!(play.game.object(toy).presence(), Presence::Placed);
    assert!(
        (FLOOR - 201..FLOOR).contains(&play.get("toy.y")) && play.saw(Event::Bounced(toy)) >= 2
    );
}

/// Measured.
#[test]
fn a_box_put_down_rolls_out() {
    let mut yard = Yard::new();
    let id = yard.ledge([0, 0, 72, 72], -1024).add(
        "box",
        thing(256, Flight::Rolls),
        place(42731, -1211, 12892, 0),
    );
    let mut play = yard.start(place(20000, -1269, 20000, 0)).play();
    let_fall(&mut play, id, Vec3::ahead(ONE));
    let rows = play.watch("7 none", |play| {
        (
            play.get("box.z"),
            play.game
                .world
                .flights
                .records
                .iter()
                .find(|record| record.thing == id)
                .map(|record| record.velocity)
                .unwrap()
                .z,
        )
    });
    assert_eq!(
        rows,
        [
            (12909, 94),
            (12923, 79),
            (12935, 64),
            (12945, 49),
            (12952, 34),
            (12957, 19),
            (12959, 4)
        ]
    );
    assert_eq!(
        play.run("1 none")
            .all(["box.x", "box.y", "box.z", "box.presence"]),
        [42731, -1280, 12959, 1]
    );
}

#[test]
fn a_ball_rolls_down_a_slope() {
    let mut yard = Yard::new();
    yard.floor_normals.push(v(0, -3974, -993));
    yard.spans(
        [0, 30, 72, 31],
        &[Span {
            floor_normal: 1,
            ..Span::level(FLOOR, CEILING)
        }],
    );
    let id = yard.add(
        "ball",
        thing(100, Flight::Rolls),
        place(9000, 500, 31500, 0),
    );
    let mut play = yard.play();
    let_fall(&mut play, id, v(ONE, 0, 0));
    assert!(play.run("120 none").get("ball.z") < 30 * CELL);
    assert_eq!(play.all(["ball.y", "ball.presence"]), [FLOOR - 100, 1]);
}

/// Measured.
#[test]
fn a_thing_is_not_put_down_within_its_half_width_of_another() {
    for (z, state) in [(13100, 0), (13400, 0), (13500, 8)] {
        let mut yard = Yard::new();
        yard.ledge([0, 0, 72, 72], -1024)
            .start(place(42741, -1269, 12263, 0));
        let held = Template {
            shape: boxed([-450, -256, -231], [450, 256, 231]).shape,
            ..thing(1, Flight::Rolls)
        };
        yard.add("held", held, place(42741, -1280, 12800, 0));
        yard.add("", cube(256), place(42741, -1280, z, 0));
        let mut play = yard.play();
        assert_eq!(play.run(PICK_UP).get("held.z"), 12744);
        assert_eq!(play.run("1 circle").get("state"), state, "z {z}");
    }
}

#[test]
fn putting_down_takes_the_upper_track_back_and_shrinks_the_body_box() {
    let (yard, _) = with_toy(200, Flight::Rolls);
    let mut play = yard.play();
    play.run(PICK_UP).run("1 circle; 40 none");
    assert_eq!(
        play.all(["toy.presence", "toy.y", "state"]),
        [1, FLOOR - 200, 0]
    );
    assert_ne!(play.get("track1_clip"), 19);
    assert_eq!(play.game.player().bounds().hi.z, 250);
}

#[test]
fn a_gadget_is_never_thrown_and_a_pie_goes_back_to_its_place() {
    let mut play = with_toy(200, Flight::Held).0.play();
    assert_eq!(
        play.run(PICK_UP)
            .run("1 triangle; 30 none")
            .get("toy.presence"),
        2
    );
    let mut play = with_toy(200, Flight::Splats).0.play();
    assert_eq!(
        play.run(PICK_UP)
            .run("1 circle; 30 none")
            .get("toy.presence"),
        2
    );
    assert_eq!(
        play.run("1 triangle; 14 none").steps("2 none", "toy.z"),
        [767; 2]
    );
    assert_eq!(
        play.run("60 none").all(["toy.presence", "toy.z"]),
        [1, 20600]
    );
}

#[test]
fn a_stack_can_be_climbed_and_only_its_top_picked_up() {
    let mut yard = Yard::new();
    let lower = yard.add(
        "",
        Template {
            shape: boxed([-600, -200, -600], [600, 200, 600]).shape,
            ..thing(1, Flight::Bounces)
        },
        place(20000, FLOOR - 200, 21000, 0),
    );
    let upper = yard.add(
        "upper",
        thing(250, Flight::Bounces),
        place(20000, FLOOR - 700, 21100, 0),
    );
    let mut play = yard.play();
    let_fall(&mut play, upper, Vec3::down(ONE));
    assert_eq!(play.run("20 none").game.object(upper).rests_on, Some(lower));
    assert_eq!(
        play.put(place(20000, STANDING, 20100, 0)).reach().portable,
        Some(upper)
    );
    play.run("19 up; 20 none");
    assert_eq!(
        (play.game.player().standing_on(), play.get("floor")),
        (Some(upper), play.get("upper.y") - 250)
    );
}

#[test]
fn what_rested_on_a_thing_falls_when_that_goes() {
    let mut yard = Yard::new();
    let lower = yard.add("", cube(300), place(30000, FLOOR - 300, 30000, 0));
    let upper = yard.add(
        "upper",
        thing(200, Flight::Bounces),
        place(30000, FLOOR - 850, 30000, 0),
    );
    yard.at_start(&[Effect::StartClock(1)]).rule(
        Some(Trigger::TimeUp),
        &[],
        &[Effect::Hide(Target::Group([lower].into()))],
    );
    let mut play = yard.play();
    let_fall(&mut play, upper, Vec3::down(ONE));
    assert_eq!(play.run("25 none").get("upper.y"), FLOOR - 800);
    assert!(play.run("60 none").get("upper.y") >= FLOOR - 200);
}

#[test]
fn an_aimed_throw_turns_toward_a_character_nearly_ahead() {
    for aimed in [false, true] {
        let (mut yard, toy) = with_toy(200, Flight::Bounces);
        yard.level.settings.aimed_throws = aimed;
        yard.add_npc("", Mind::default(), 0, place(22000, 0, 26000, 0));
        let mut play = yard.play();
        let velocity = play
            .run(PICK_UP)
            .run("1 triangle; 13 none")
            .game
            .world
            .flights
            .records
            .iter()
            .find(|record| record.thing == toy)
            .map(|record| record.velocity)
            .unwrap();
        assert_eq!(
            (velocity.x > 400, velocity.y - 130),
            (aimed, if aimed { -136 } else { -653 })
        );
    }
}
