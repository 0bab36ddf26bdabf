//! Doors, movers, emitters, collectibles and hazards.

use psx_math::Heading;

use super::things::{PICK_UP, thing};
use super::yard::*;
use crate::level::*;
use crate::world::Frame;
use crate::{Event, Events, Game, Ticks, objects};

fn with(behaviour: Behaviour, template: Template) -> Template {
    Template {
        behaviour,
        ..template
    }
}

fn door(behaviour: Behaviour) -> Template {
    with(behaviour, boxed([0, -2000, -10], [2000, 0, 10]))
}

fn hinged(rate: i32, open: i32, two_way: bool) -> Template {
    door(Behaviour::HingedDoor(Hinge {
        rate,
        open,
        two_way,
    }))
}

/// Uses an object from afar; true if it accepts.
fn operate(play: &mut Play, id: ObjectId, heading: i32) -> bool {
    let (level, world, events) = (&play.level, &mut play.game.world, &mut Events::default());
    objects::operate(
        &mut Frame {
            level,
            world,
            events,
            dt: Ticks::FRAME,
        },
        id,
        Heading::new(heading),
    );
    events.contains(&Event::Used(id))
}

#[test]
fn a_hinged_door_blocks_until_the_action_button_opens_it_away_from_the_player() {
    let mut yard = Yard::new();
    let id = yard.add(
        "door",
        hinged(512, -1024, true),
        place(19000, FLOOR, 21000, 0),
    );
    let mut play = yard.play();
    assert_eq!(play.run("30 up").get("z"), 20680);
    assert_eq!(play.reach().usable, Some(id));
    assert_eq!(
        play.trace("1 triangle; 7 none", "door.heading")[4..],
        [0, 4096 - 17, 4096 - 34, 4096 - 51]
    );
    assert_eq!(
        play.run("70 none").all(["door.heading", "door.awake"]),
        [3072, 0]
    );
    assert!(play.game.object(id).is_open() && play.run("30 up").get("z") > 24000);
}

#[test]
fn the_grab_button_uses_at_once() {
    let mut yard = Yard::new();
    yard.add(
        "door",
        hinged(512, -1024, true),
        place(19000, FLOOR, 20600, 0),
    );
    assert_eq!(
        yard.play().run("1 circle").all(["door.heading", "state"]),
        [4096 - 17, 0]
    );
}

#[test]
fn only_facing_decides_how_a_hinged_door_answers() {
    let mut yard = Yard::new();
    let two_way = yard.add(
        "two",
        hinged(1024, 900, true),
        place(40000, FLOOR, 40000, 0),
    );
    let one_way = yard.add(
        "one",
        hinged(1024, 900, false),
        place(50000, FLOOR, 40000, 0),
    );
    let mut play = yard.play();
    assert_eq!(
        [
            operate(&mut play, two_way, 2048),
            operate(&mut play, one_way, 0)
        ],
        [true, false]
    );
    assert!(operate(&mut play, one_way, 2048));
    assert_eq!(
        play.run("40 none").all(["two.heading", "one.heading"]),
        [4096 - 900, 900]
    );
    assert_eq!(
        [
            operate(&mut play, one_way, 900),
            operate(&mut play, one_way, 2948)
        ],
        [false, true]
    );
    assert_eq!(
        play.run("40 none").all(["one.heading", "one.awake"]),
        [0, 0]
    );
}

/// Measured.
#[test]
fn a_gate_that_lands_on_its_target_jitters_for_ever() {
    let mut yard = Yard::new();
    let gate = yard.add(
        "gate",
        hinged(32, 1250, false),
        place(40000, FLOOR, 40000, 1308),
    );
    let mut play = yard.play();
    let column = Heading::new(2661).to_world().0.map(|row| row[2]);
    assert_eq!(column, [-3309, 0, -2415]);
    assert!(operate(&mut play, gate, 2661));
    assert_eq!(play.steps("3 none", "gate.heading"), [1; 3]);
    assert!(!operate(&mut play, gate, 2661));
    let swings: std::vec::Vec<_> = play
        .run("1245 none")
        .trace("6 none", "gate.heading")
        .iter()
        .map(|h| h - 1308)
        .collect();
    assert_eq!(swings, [1249, 1250, 1249, 1250, 1249, 1250]);
    assert!(!operate(play.run("500 none"), gate, 0));
}

#[test]
fn a_door_waits_for_whoever_is_in_its_way_and_pushes_nothing() {
    let mut yard = Yard::new();
    let id = yard.add(
        "door",
        hinged(512, 1024, true),
        place(19000, FLOOR, 21000, 0),
    );
    let mut play = yard.play();
    operate(&mut play, id, 0);
    assert!((200..512).contains(&play.run("100 none").get("door.heading")));
    assert_eq!(play.all(["x", "z", "door.awake"]), [20000, 20000, 1]);
    assert_eq!(
        play.put(place(30000, STANDING, 20000, 0))
            .run("60 none")
            .get("door.heading"),
        1024
    );
}

#[test]
fn a_self_swinging_door_goes_to_and_fro_and_hurts_at_most_once_in_51_blanks() {
    let swing = Swing {
        easing: 1000,
        shut: 0,
        open: 1024,
        pause_open: true,
        pause_shut: false,
    };
    let mut yard = Yard::new();
    yard.add(
        "door",
        Template {
            damage: 15,
            ..door(Behaviour::SwingingDoor(swing))
        },
        place(25000, FLOOR, 21000, 0),
    );
    let mut play = yard.play();
    let headings = runs(&play.trace("200 none", "door.heading"));
    assert!(
        headings.contains(&(1024, 32)) && headings[1..].contains(&(0, 1)),
        "{headings:?}"
    );
    let blows = frames_of(
        &play
            .put(place(26000, STANDING, 20000, 0))
            .steps("150 none", "health"),
    );
    assert!(
        blows.len() > 2 && blows.windows(2).all(|pair| pair[1] - pair[0] == 26),
        "{blows:?}"
    );
}

/// Measured.
#[test]
fn a_sliding_door_keeps_its_overshoot() {
    let slide = Slide {
        step: v(40, 0, 0),
        shut: 0,
        open: -2048,
        control: SlideControl::Used,
    };
    let mut yard = Yard::new();
    let id = yard.add(
        "door",
        door(Behaviour::SlidingDoor(slide)),
        place(7155, -1024, 23483, 2048),
    );
    let mut play = yard.play();
    operate(&mut play, id, 0);
    assert_eq!(runs(&play.steps("30 none", "door.x")), [(-80, 26), (0, 4)]);
    assert_eq!(play.get("door.x"), 5075);
    operate(&mut play, id, 0);
    assert_eq!(runs(&play.steps("30 none", "door.x")), [(80, 26), (0, 4)]);
}

#[test]
fn a_cycling_door_rests_15_frames_at_each_end_and_never_stops() {
    let slide = Slide {
        step: v(0, 32, 0),
        shut: 0,
        open: -640,
        control: SlideControl::Cycles,
    };
    let mut yard = Yard::new();
    yard.add(
        "door",
        door(Behaviour::SlidingDoor(slide)),
        place(25000, FLOOR, 25000, 0),
    );
    let mut play = yard.play();
    play.run("1 none").put(place(60000, STANDING, 60000, 0));
    assert_eq!(
        runs(&play.steps("60 none", "door.y")),
        [(64, 10), (0, 15), (-64, 10), (0, 15), (64, 10)]
    );
}

#[test]
fn a_proximity_door_rises_out_of_the_world_and_comes_back() {
    let slide = Slide {
        step: v(0, -256, 0),
        shut: 0,
        open: 5120,
        control: SlideControl::Proximity,
    };
    let mut yard = Yard::new();
    let id = yard.add(
        "door",
        Template {
            trigger_radius: 5000,
            ..door(Behaviour::SlidingDoor(slide))
        },
        place(19000, FLOOR, 24000, 0),
    );
    let mut play = yard.play();
    assert_eq!(
        runs(&play.steps("14 none", "door.y")),
        [(0, 1), (-512, 10), (0, 3)]
    );
    assert!(!play.game.object(id).is_visible());
    assert_eq!(
        play.run("90 up").all(["door.y", "door.presence"]),
        [FLOOR, 1]
    );
}

fn platform(travel: Travel) -> Template {
    with(
        Behaviour::Mover(travel),
        boxed([-1000, 0, -1000], [1000, 200, 1000]),
    )
}

/// Measured.
#[test]
fn a_lift_overshoots_and_stays_down_while_ridden() {
    let travel = Travel {
        step: v(0, 60, 0),
        range: v(0, 12288, 0),
        starts_on_landing: true,
        lift: true,
        shuttles: false,
    };
    let mut yard = Yard::new();
    yard.ledge([60, 5, 68, 12], 8192)
        .add("lift", platform(travel), place(65540, -4578, 8708, 0));
    let mut play = yard.play();
    play.put(place(65540, -5000, 8708, 0));
    play.game.cast.player.body.fall(&play.level);
    while play.run("1 none").get("state") != 10 {}
    assert_eq!(play.get("lift.y"), -4578 + 60);
    assert_eq!(play.run("203 none").get("lift.y"), 7662);
    assert_eq!(play.run("1 none").get("lift.y"), 7722);
    assert_eq!(
        play.run("750 none").all(["lift.y", "y"]),
        [7722, 7722 - 245]
    );
    assert_eq!(
        play.run("15 up; 250 none").all(["lift.y", "lift.awake"]),
        [-4578, 0]
    );
}

#[test]
fn a_shuttle_carries_its_rider_out_and_back_and_waits_a_frame_at_each_end() {
    let travel = Travel {
        step: v(40, 0, 0),
        range: v(400, 0, 0),
        shuttles: true,
        ..Travel::default()
    };
    let mut yard = Yard::new();
    yard.add(
        "raft",
        Template {
            climbable: true,
            ..platform(travel)
        },
        place(20000, FLOOR - 300, 21300, 0),
    );
    let mut play = yard.play();
    assert_eq!(
        runs(&play.run("1 up; 22 none").steps("22 none", "x")),
        [(40, 10), (0, 1), (-40, 10), (0, 1)]
    );
}

#[test]
fn a_mover_that_does_not_shuttle_stops_at_its_end_and_waits_for_a_player_in_its_way() {
    let travel = Travel {
        step: v(0, 0, -50),
        range: v(0, 0, -4000),
        ..Travel::default()
    };
    let mut yard = Yard::new();
    yard.add(
        "cart",
        platform(travel),
        place(20000, FLOOR - 400, 23000, 0),
    );
    let mut play = yard.play();
    assert_eq!(play.run("100 none").all(["cart.z", "z"]), [21150, 20000]);
    assert_eq!(
        play.put(place(25000, STANDING, 20000, 0))
            .run("100 none")
            .all(["cart.z", "cart.awake"]),
        [19000, 0]
    );
}

#[test]
fn a_spinner_turns_by_the_blank_while_the_player_is_near() {
    let mut yard = Yard::new();
    yard.add(
        "fan",
        with(Behaviour::Spinner([10, 0, -3]), cube(10)),
        place(25000, 0, 20000, 0),
    );
    let mut play = yard.play();
    assert_eq!(
        play.run("2 none; 1 none+dt=20")
            .all(["fan.heading", "fan.roll"]),
        [60, -18]
    );
    assert_eq!(
        play.put(place(60000, STANDING, 20000, 0))
            .run("9 none")
            .get("fan.heading"),
        80
    );
}

#[test]
fn an_emitter_fires_once_more_than_its_period_has_passed_and_hurts_within_reach() {
    let mut yard = Yard::new();
    let sprinkler = with(
        Behaviour::Emitter(Emitter {
            period: 50,
            reach: 2048,
        }),
        Template {
            damage: 18,
            ..Template::default()
        },
    );
    let id = yard.add("", sprinkler, place(22047, STANDING, 20000, 0));
    let mut play = yard.play();
    assert_eq!(frames_of(&play.steps("60 none", "health")), [28, 55]);
    assert_eq!(
        play.put(place(19999, STANDING, 20000, 0))
            .run("30 none")
            .get("health"),
        255 - 36
    );
    assert_eq!(play.saw(Event::Fired(id)), 3);
}

#[test]
fn a_frightening_toy_hurts_once_until_one_has_been_left() {
    let mut yard = Yard::new();
    for x in [21000, 19000] {
        yard.add(
            "",
            with(
                Behaviour::Frightening,
                Template {
                    damage: 5,
                    trigger_radius: 3000,
                    ..cube(10)
                },
            ),
            place(x, 0, 20000, 0),
        );
    }
    let mut play = yard.play();
    assert_eq!(play.run("30 none").get("health"), 250);
    assert_eq!(
        play.run("30 up")
            .put(place(20000, STANDING, 20000, 0))
            .run("9 none")
            .get("health"),
        245
    );
}

fn collectible(prize: Prize) -> Template {
    Template {
        shape: Shape::collectible(),
        blocks_sight: false,
        behaviour: Behaviour::Collectible(prize),
        ..Template::default()
    }
}

#[test]
fn a_collectible_costs_a_step_on_the_ground_and_none_in_the_air() {
    let mut yard = Yard::new();
    let low = yard.add("", collectible(Prize::Token), place(20000, 600, 21000, 0));
    let high = yard.add("", collectible(Prize::Token), place(20000, -600, 23500, 0));
    let mut play = yard.play();
    assert_eq!(play.steps("6 up", "z"), [0, 170, 170, 0, 170, 170]);
    assert!(!play.steps("8 up; 16 up+cross", "z").contains(&0));
    assert_eq!(
        [
            play.saw(Event::Collected(low)),
            play.saw(Event::Collected(high))
        ],
        [1, 1]
    );
}

#[test]
fn a_probe_that_starts_inside_a_collectible_does_not_meet_it() {
    let mut yard = Yard::new();
    yard.add(
        "coin",
        collectible(Prize::Token),
        place(20000, 600, 20000, 0),
    );
    assert_eq!(yard.play().run("10 up").get("coin.done"), 0);
}

#[test]
fn health_is_capped_and_a_keepsake_stays_found() {
    let mut yard = Yard::new();
    yard.add(
        "",
        collectible(Prize::Health(63)),
        place(20000, 600, 21000, 0),
    );
    yard.add(
        "far",
        collectible(Prize::Keepsake),
        place(50000, 600, 21000, 0),
    );
    yard.add(
        "near",
        collectible(Prize::Keepsake),
        place(20000, 600, 22000, 0),
    );
    let mut play = yard.play();
    assert_eq!(play.set("health", 200).run("20 up").get("health"), 255);
    assert_eq!(play.game.progress().keepsakes_in(play.level.number), 0b10);
    play.game = Game::new(&play.level, play.game.progress().clone());
    assert_eq!(play.all(["far.presence", "near.presence"]), [1, 0]);
}

#[test]
fn a_breakable_gives_way_and_becomes_its_rubble() {
    let mut yard = Yard::new();
    yard.level.templates.push(Template {
        solid: false,
        ..cube(500)
    });
    let id = yard.add(
        "",
        with(Behaviour::Breakable(Some(TemplateId(0))), cube(500)),
        place(20000, 524, 21500, 0),
    );
    let mut play = yard.play();
    assert!(play.run("30 up").get("z") > 24000);
    assert_eq!(
        (
            play.saw(Event::Defeated(id)),
            play.game.object(id).kind(&play.level).solid
        ),
        (1, false)
    );
}

#[test]
fn a_springboard_tosses_whoever_stands_on_it() {
    let board = Template {
        climbable: true,
        damage: 5,
        ..boxed([-900, -300, -900], [900, 0, 900])
    };
    let mut yard = Yard::new();
    yard.add(
        "board",
        with(
            Behaviour::Springboard {
                velocity: -2000,
                breaks: true,
            },
            board,
        ),
        place(20000, FLOOR, 21200, 0),
    );
    let mut play = yard.play();
    assert_eq!(
        play.run("1 up; 15 none")
            .all(["state", "vy", "health", "board.presence"]),
        [16, -2000, 250, 0]
    );
    assert!(play.trace("50 none", "y").iter().any(|y| *y < -1500));
}

#[test]
fn water_hurts_every_36_blanks_but_nothing_hurts_a_player_on_an_object() {
    let mut yard = Yard::new();
    yard.spans(
        [0, 0, 72, 72],
        &[Span {
            surface: Surface::WATER,
            ..Span::level(FLOOR, CEILING)
        }],
    );
    assert_eq!(yard.play().run("40 none").get("health"), 255);
    yard.level.settings.water_hurts = true;
    assert_eq!(
        sequence(&yard.play().trace("37 none", "health")),
        [250, 245, 240]
    );
    assert_eq!(sequence(&yard.play().trace("19 up", "health")), [252, 249]);
    yard.add(
        "",
        Template {
            climbable: true,
            ..cube(400)
        },
        place(20000, FLOOR, 20700, 0),
    );
    yard.add(
        "",
        with(
            Behaviour::Emitter(Emitter {
                period: 9,
                reach: 9000,
            }),
            Template {
                damage: 9,
                ..cube(1)
            },
        ),
        place(0, 0, 20000, 0),
    );
    yard.level.placements[1].position.x = 21000;
    assert_eq!(yard.play().run("1 up; 90 none").get("health"), 255);
}

#[test]
fn a_toy_follows_its_route_and_a_beacon_notices_the_player() {
    let mut yard = Yard::new();
    let toy = yard.add(
        "train",
        with(
            Behaviour::RouteToy {
                speed: 3000,
                reach: 200,
            },
            cube(99),
        ),
        place(25000, 900, 20000, 0),
    );
    yard.route(toy, &[(25000, 22000), (27000, 22000)]);
    let beacon = yard.add(
        "",
        with(Behaviour::Beacon, Template::default()),
        place(22000, 0, 20000, 0),
    );
    let mut play = yard.play();
    assert_eq!(play.steps("3 none", "train.z"), [0, 100, 100]);
    assert!((26700..27200).contains(&play.run("90 none").get("train.x")));
    assert_eq!(
        (play.get("train.awake"), play.saw(Event::Neared(beacon))),
        (0, 1)
    );
}

#[test]
fn a_locked_object_refuses_and_a_thrown_thing_takes_a_collectible() {
    let mut yard = Yard::new();
    let id = yard.add("", hinged(512, 1024, true), place(40000, FLOOR, 40000, 0));
    yard.level.placements[id].locked = true;
    yard.add("", thing(200, Flight::Bounces), place(20000, 824, 20600, 0));
    yard.add(
        "coin",
        collectible(Prize::Token),
        place(20000, 300, 22500, 0),
    );
    let mut play = yard.play();
    assert!(!operate(&mut play, id, 0));
    assert_eq!(
        play.run(PICK_UP)
            .run("1 triangle; 30 none")
            .get("coin.done"),
        1
    );
}

#[test]
fn the_object_scheduled_last_runs_first() {
    let mut yard = Yard::new();
    let emitter = || {
        with(
            Behaviour::Emitter(Emitter {
                period: 1,
                reach: 0,
            }),
            Template::default(),
        )
    };
    let ids = [0, 1].map(|_| yard.add("", emitter(), place(21000, 0, 20000, 0)));
    // The trigger list runs last placed first, so the first placed is scheduled last.
    assert_eq!(yard.play().run("3 none").events[1..], ids.map(Event::Fired));
}
