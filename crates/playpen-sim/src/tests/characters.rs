//! Computer-driven characters, mode by mode.

use std::vec::Vec;

use super::things::{PICK_UP, thing};
use super::yard::*;
use crate::body::State;
use crate::level::*;
use crate::world::Event;

pub fn mind(mode: Mode, habits: Habits) -> Mind {
    Mind {
        mode,
        habits,
        ..Mind::default()
    }
}

/// The original's hovering guard as the 43rd of 51 triggers, with the cursor on the 25th and the
/// player put 1200 directly behind it.
fn waking_guard() -> Play {
    let mut yard = Yard::new();
    let habits = Habits {
        sleeps: true,
        hovers: true,
        attacks: true,
        tied_to_home: true,
        ..Habits::default()
    };
    let beacon = || Template {
        behaviour: Behaviour::Beacon,
        ..Template::default()
    };
    (0..8).for_each(|_| _ = yard.add("", beacon(), place(0, 0, 0, 0)));
    let guard = Mind {
        range: 8000,
        reach: 1536,
        ..mind(Mode::Guard, habits)
    };
    yard.add_npc(
        "guard",
        guard,
        42,
        place(50000, FLOOR - 2083 - 729, 50000, 0),
    );
    (0..42).for_each(|_| _ = yard.add("", beacon(), place(0, 0, 0, 0)));
    // The guard's disc data is not known. This box and first frame bring it level after four updates.
    let skeleton = &mut yard.level.characters[1].skeleton;
    (skeleton.feet, skeleton.body.hi.y) = (-2083, 1200);
    animate(
        &mut yard.level,
        1,
        Clip::TURN_LEFT,
        0,
        &[(30, Cues::NONE, [0; 3]), (99, Cues::NONE, [0; 3])],
    );
    let mut play = yard.play();
    play.set("cursor", 25).put(place(50000, STANDING, 48800, 0));
    play
}

/// Measured.
#[test]
fn the_trigger_pass_tests_five_entries_a_frame_so_a_character_wakes_late() {
    let mut play = waking_guard();
    let rows = play.watch("5 none", |play| {
        play.all(["cursor", "guard.awake", "guard.heading"])
    });
    assert_eq!(
        rows,
        [[30, 0, 0], [35, 0, 0], [40, 0, 0], [45, 1, 0], [50, 1, 672]]
    );
    assert_eq!(play.trace("2 none", "cursor"), [4, 9]);
}

/// Measured.
#[test]
fn a_guard_within_reach_turns_on_the_spot_the_positive_way_round() {
    let mut play = waking_guard();
    let rows = play
        .run("4 none")
        .watch("5 none", |play| play.all(["guard.heading", "guard.clip"]));
    assert_eq!(
        rows,
        [[672, 63], [1344, 63], [2016, 63], [2048, 63], [2048, 0]]
    );
    assert_eq!(play.all(["guard.x", "guard.z"]), [50000, 50000]);
}

/// Fitted.
#[test]
fn a_guard_attacks_every_23_frames() {
    let rows = waking_guard().watch("60 none", |play| {
        play.all(["guard.mode", "guard.clip", "health"])
    });
    let column = |index: usize| runs(&rows.iter().map(|row| row[index]).collect::<Vec<_>>());
    assert_eq!(
        column(0)[..7],
        [(11, 8), (5, 1), (1, 20), (0, 1), (11, 1), (5, 1), (1, 20)]
    );
    assert_eq!([rows[8][1], rows[9][1]], [0, 49]);
    assert_eq!(column(2), [(255, 9), (213, 23), (171, 23), (129, 5)]);
}

#[test]
fn a_sleeping_character_does_nothing_at_all() {
    let mut play = waking_guard();
    play.run("6 none")
        .put(place(5000, STANDING, 5000, 0))
        .run("30 none");
    let rows = play.watch("9 none", |play| {
        play.all(["guard.awake", "guard.track0_left", "guard.heading"])
    });
    assert_eq!((sequence(&rows).len(), rows[0][0]), (1, 0));
}

#[test]
fn a_guard_goes_for_a_player_in_its_zone_and_home_when_he_leaves() {
    let mut yard = Yard::new();
    let habits = Habits {
        attacks: true,
        tied_to_home: true,
        ..Habits::default()
    };
    yard.add_npc(
        "guard",
        Mind {
            range: 6000,
            ..mind(Mode::Guard, habits)
        },
        10,
        place(20000, 0, 25000, 2048),
    );
    let mut play = yard.play();
    assert_eq!(play.steps("3 none", "guard.z"), [0, -80, -80]);
    assert!(play.run("70 none").get("health") < 255);
    assert!(
        (23976..24100).contains(
            &play
                .put(place(9000, STANDING, 9000, 0))
                .run("120 none")
                .get("guard.z")
        )
    );
}

#[test]
fn a_follower_keeps_near_the_player_but_on_its_leash() {
    let mut yard = Yard::new();
    yard.add_npc(
        "dog",
        Mind {
            range: 3000,
            speed_index: 4,
            ..mind(Mode::Follow, Habits::default())
        },
        0,
        place(20000, 0, 15000, 0),
    );
    let mut play = yard.play();
    assert!((18500..18700).contains(&play.run("60 none").get("dog.z")));
    assert!(play.run("150 up").get("dog.z") < 21000);
}

#[test]
fn a_chaser_doubles_its_speed_when_far_and_attacks_when_caught_up() {
    let mut yard = Yard::new();
    let chaser = Mind {
        range: 2000,
        ..mind(
            Mode::Chase,
            Habits {
                attacks: true,
                ..Habits::default()
            },
        )
    };
    yard.add_npc("chaser", chaser, 15, place(20000, 0, 28000, 2048));
    let mut play = yard.play();
    assert_eq!(sequence(&play.trace("80 none", "chaser.speed")), [16, 8, 0]);
    assert_eq!(play.get("health"), 240);
}

#[test]
fn a_lunge_is_carried_by_its_root_keys_and_stops_at_what_it_meets() {
    let mut yard = Yard::new();
    let chaser = Mind {
        range: 2000,
        ..mind(
            Mode::Chase,
            Habits {
                lunges: true,
                ..Habits::default()
            },
        )
    };
    let id = yard.add_npc("chaser", chaser, 0, place(20000, 0, 21900, 2048));
    let mut play = yard.play();
    assert_eq!(
        play.steps("6 none", "chaser.z"),
        [0, -400, -400, -400, 0, 0]
    );
    assert_eq!(play.saw(Event::Attacked(id)), 1);
}

#[test]
fn a_patroller_leaves_its_route_for_a_player_within_range() {
    let mut yard = Yard::new();
    let id = yard.add_npc(
        "rat",
        Mind {
            range: 3000,
            ..mind(Mode::Patrol, Habits::default())
        },
        3,
        place(30000, 0, 20000, 0),
    );
    yard.route(id, &[(30000, 24000), (30000, 20000)]);
    yard.level.waypoints[1].neighbours[0] = Some(WaypointId(0));
    yard.level.characters[1].skeleton.body.hi.z = 600;
    let mut play = yard.play();
    assert!(
        play.trace("200 none", "rat.x")
            .iter()
            .all(|x| (29000..31000).contains(x))
    );
    assert!(
        play.put(place(28000, STANDING, 22000, 0))
            .run("90 none")
            .get("health")
            < 255
    );
}

#[test]
fn a_blocker_sidesteps_toward_the_player_and_tosses_him_back_unhurt() {
    let mut yard = Yard::new();
    yard.add_npc(
        "crab",
        Mind {
            range: 2000,
            ..mind(Mode::Block, Habits::default())
        },
        9,
        place(22000, 0, 25000, 2048),
    );
    let mut play = yard.play();
    assert_eq!(
        play.run("40 none")
            .all(["crab.x", "crab.z", "crab.heading"]),
        [20240, 25000, 2048]
    );
    while play.run("1 up").game.player().state() != State::Tossed {}
    assert_eq!(
        play.all(["vy", "vz", "health", "crab.mode"]),
        [-1750, -2500, 255, 1]
    );
}

#[test]
fn an_idle_character_watches_or_walks_home() {
    let mut yard = Yard::new();
    yard.add_npc(
        "watcher",
        mind(
            Mode::Idle,
            Habits {
                watches: true,
                ..Habits::default()
            },
        ),
        0,
        place(25000, 0, 20000, 0),
    );
    yard.add_npc(
        "homely",
        mind(
            Mode::Idle,
            Habits {
                tied_to_home: true,
                ..Habits::default()
            },
        ),
        0,
        place(40000, 0, 40000, 0),
    );
    let mut play = yard.play();
    play.set("homely.z", 35000).run("90 none");
    assert_eq!(
        play.all(["watcher.heading", "watcher.x", "homely.z"]),
        [3072, 25000, 38040]
    );
}

/// Throws a harmful toy at a character that stands ahead.
fn struck(health: i16, habits: Habits) -> (Play, ObjectId) {
    let mut yard = Yard::new();
    yard.add(
        "",
        Template {
            damage: 50,
            ..thing(200, Flight::Bounces)
        },
        place(20000, 824, 20600, 0),
    );
    let id = yard.add_npc(
        "foe",
        Mind {
            health,
            ..mind(Mode::Guard, habits)
        },
        0,
        place(20000, 0, 22500, 2048),
    );
    yard.level.templates[1].behaviour = Behaviour::Character(Mind {
        reach: 9000,
        ..*yard.level.templates[1].mind().unwrap()
    });
    let mut play = yard.play();
    play.run(PICK_UP).run("1 triangle");
    (play, id)
}

#[test]
fn a_thrown_thing_hurts_and_staggers() {
    let (mut play, _) = struck(100, Habits::default());
    let rows = play.watch("60 none", |play| play.all(["foe.mode", "foe.health"]));
    assert_eq!(sequence(&rows), [[11, 100], [1, 50], [0, 50], [11, 50]]);
}

#[test]
fn a_defeated_character_shrinks_away_and_one_that_revives_carries_on() {
    let (mut play, id) = struck(
        50,
        Habits {
            shrinks: true,
            ..Habits::default()
        },
    );
    assert_eq!(
        sequence(&play.trace("60 none", "foe.scale"))[..3],
        [4096, 3846, 3596]
    );
    assert_eq!(
        (
            play.all(["foe.presence", "foe.done"]),
            play.saw(Event::Defeated(id))
        ),
        ([0, 1], 1)
    );
    let (mut play, _) = struck(
        50,
        Habits {
            revives: true,
            ..Habits::default()
        },
    );
    assert_eq!(
        play.run("60 none").all(["foe.health", "foe.mode"]),
        [255, 11]
    );
}

#[test]
fn an_immune_character_is_stunned_for_600_ticks() {
    let (mut play, _) = struck(
        50,
        Habits {
            immune: true,
            ..Habits::default()
        },
    );
    assert_eq!(runs(&play.trace("100 none", "foe.mode"))[1], (8, 60));
    assert_eq!(play.get("foe.health"), 50);
}

#[test]
fn a_stun_cue_freezes_a_stagger_for_a_random_number_of_seconds() {
    let (mut play, _) = struck(100, Habits::default());
    animate(
        &mut play.level,
        1,
        Clip::STAGGER,
        0,
        &[(10, Cues::STUN, [0; 3]), (10, Cues::NONE, [0; 3])],
    );
    // The first draw is 174, so three seconds.
    assert_eq!(runs(&play.trace("150 none", "foe.mode"))[1], (1, 90 + 2));
}

#[test]
fn a_dog_fetches_a_thrown_toy_and_gives_up_on_one_that_it_cannot_have() {
    let mut yard = Yard::new();
    let mut toy = thing(150, Flight::Bounces);
    toy.thing.as_mut().unwrap().fetched = true;
    yard.add("toy", toy, place(20000, 874, 20600, 0));
    let dog = Mind {
        range: 6000,
        ..mind(
            Mode::Follow,
            Habits {
                fetches: true,
                ..Habits::default()
            },
        )
    };
    yard.add_npc("dog", dog, 0, place(22000, 0, 20000, 0));
    let mut play = yard.play();
    assert_eq!(
        sequence(&play.run(PICK_UP).trace("1 triangle; 200 none", "dog.mode")),
        [2, 12, 13, 14, 0, 2]
    );
    assert!(play.get("toy.presence") == 1 && play.get("toy.z") < 22500);
    let mut play = yard.play();
    play.run(PICK_UP)
        .run("1 triangle; 15 none")
        .set("toy.locked", 1);
    assert_eq!(sequence(&play.trace("9 none", "dog.mode")), [14, 0, 2]);
}

#[test]
fn a_character_that_collides_by_its_parts_is_met_where_they_are() {
    for (collides_by_parts, stop) in [(false, 24420), (true, 23060)] {
        let mut yard = Yard::new();
        yard.add_npc(
            "",
            mind(
                Mode::Idle,
                Habits {
                    collides_by_parts,
                    ..Habits::default()
                },
            ),
            0,
            place(20000, 0, 25000, 0),
        );
        yard.level.characters[1].skeleton.parts[0].shape =
            boxed([-400, -400, -1600], [400, 400, 0]).shape;
        assert_eq!(yard.play().run("60 up").get("z"), stop);
    }
}

#[test]
fn a_fetcher_takes_a_large_toy_and_turns_to_the_player_before_putting_it_down() {
    let mut yard = Yard::new();
    let mut toy = thing(500, Flight::Rolls);
    toy.thing.as_mut().unwrap().fetched = true;
    let toy = yard.add("toy", toy, place(20000, 524, 22500, 0));
    let habits = Habits {
        fetches: true,
        ..Habits::default()
    };
    yard.add_npc(
        "dog",
        mind(Mode::Idle, habits),
        0,
        place(20000, 0, 21000, 0),
    );
    let mut play = yard.play();
    play.game.world.flights.to_fetch = Some(toy);
    play.run("120 none");
    assert_eq!(
        (play.saw(Event::PutDown(toy)), play.get("dog.heading")),
        (1, 2048)
    );
}

#[test]
fn a_guards_zone_is_measured_from_the_height_of_its_home() {
    let moves = |home_y| {
        let mut yard = Yard::new();
        yard.add_npc(
            "guard",
            mind(Mode::Guard, Habits::default()),
            0,
            place(20000, home_y, 23000, 2048),
        );
        yard.play().run("9 none").get("guard.z") != 23000
    };
    assert_eq!(
        [moves(STANDING - 2799), moves(STANDING - 2800)],
        [true, false]
    );
}
